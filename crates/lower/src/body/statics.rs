//! Static and groupshared variables, which are made when code first reaches them.

use super::Body;
use crate::context::{Context, Home, Pending};
use crate::effects::EffectSearch;
use crate::error::Error;
use crate::inline_spirv::{self, PRIVATE};
use crate::types::innermost;
use hlslc_ir::{Function, Global, GlobalId, Hint, Module, Storage, Type, TypeId, Value};
use hlslc_sema::{self as sema, ExprId, Variable, VariableId};
use hlslc_source::sym;

/// How many initialisers may be evaluated within each other. Deeper ones run at start-up, and the optimiser folds them.
const MAX_CONSTANT_DEPTH: u32 = 32;

/// The value of `expr`, if it is a constant.
pub fn constant_value(context: &mut Context, module: &mut Module, expr: ExprId) -> Option<Value> {
    evaluate(context, module, expr, 0)
}

fn evaluate(context: &mut Context, module: &mut Module, expr: ExprId, constant_depth: u32) -> Option<Value> {
    let scratch = Function::new(sym::EMPTY, context.program.bodies.exprs[expr].span, TypeId::VOID);
    let mut body = Body { constant_depth, ..Body::new(context, module, scratch) };
    let value = body.value(expr);
    let function = body.finish(value);
    crate::constant::run(module, &function, &[])
}

pub fn reach_statics_with_effects(body: &mut Body) {
    let program = body.context.program;
    let mut search = EffectSearch::new(program);
    for &id in &program.globals {
        let variable = &program.variables[id];
        if variable.storage == sema::Storage::Static
            && variable.initializer.is_some_and(|value| search.has_effects(value))
        {
            body.reach(id);
        }
    }
}

/// A function that gives a static its first value.
pub(super) fn initializer(context: &mut Context, module: &mut Module, id: VariableId) -> Function {
    let variable = &context.program.variables[id];
    let mut body = Body::new(context, module, Function::new(variable.name, variable.span, TypeId::VOID));
    match body.context.root.statics[&id] {
        None => body.initialize(id),
        Some(flag) if variable.storage == sema::Storage::StaticLocal => body.set_flag(flag, false),
        // The entry point that an export runs for may be in another library, and then cannot see the static.
        Some(flag) if body.context.root.is_export => body.initialize_once(id, flag),
        Some(flag) => {
            body.initialize(id);
            body.set_flag(flag, true);
        }
    }
    body.finish(Value::ABSENT)
}

impl Body<'_, '_> {
    pub(super) fn reach(&mut self, id: VariableId) -> Home {
        let variable = &self.context.program.variables[id];
        let home = self.context.homes[id].clone().unwrap_or_else(|| self.make_home(id));
        inline_spirv::note_needs(self.context, &variable.annotations.attributes);
        let Home::Global(global) = home else { return home };
        let is_new = !self.context.root.statics.contains_key(&id);
        match self.emit.module.globals[global].storage {
            Storage::Private if is_new => self.plan_initialization(id, global),
            Storage::Spirv { class, .. } if is_new && (class == PRIVATE || variable.initializer.is_some()) => {
                self.plan_initialization(id, global);
            }
            _ => self.use_built_in(global),
        }
        home
    }

    fn plan_initialization(&mut self, id: VariableId, global: GlobalId) {
        let variable = &self.context.program.variables[id];
        self.context.root.statics.insert(id, None);
        let ty = self.ty(variable.ty);
        let is_local = variable.storage == sema::Storage::StaticLocal;
        let is_in_library = self.context.options.profile.stage.is_none();
        let persists = self.context.root.is_export && variable.is_modified;
        if self.context.root.is_export
            && !variable.is_const
            && self.holds_resource(ty)
            && variable.initializer.is_some()
        {
            self.context.fail(variable.span, Error::Rule("a static resource that an export uses", "must be const"));
        }
        let mut first = None;
        if (is_local || is_in_library && variable.is_modified) && variable.initializer.is_some() {
            first = self.first_constant(variable);
            if first.is_none() {
                let flag = self.ready_flag(id);
                self.context.root.statics.insert(id, Some(flag));
            }
        }
        if persists {
            let first = first.unwrap_or_else(|| self.emit.module.zero(ty));
            self.context.root.persistent.push((global, first));
            let Some(flag) = self.context.root.statics[&id] else { return };
            self.context.root.persistent.push((flag, self.emit.module.constants.bool(false)));
            if is_local {
                return;
            }
        }
        self.context.root.pending.push(Pending::Initializer(id));
    }

    fn ready_flag(&mut self, id: VariableId) -> GlobalId {
        if let Some(&flag) = self.context.ready_flags.get(&id) {
            return flag;
        }
        let flag = self.add_global(&self.context.program.variables[id], TypeId::BOOL, Storage::Private);
        self.context.ready_flags.insert(id, flag);
        flag
    }

    fn holds_resource(&self, ty: TypeId) -> bool {
        matches!(self.emit.module.types[innermost(&self.emit.module.types, ty)], Type::Resource(_))
    }

    /// The first value of a static, if that is a constant.
    fn first_constant(&mut self, variable: &Variable) -> Option<Value> {
        let initializer = variable.initializer.filter(|_| self.constant_depth < MAX_CONSTANT_DEPTH)?;
        evaluate(self.context, self.emit.module, initializer, self.constant_depth + 1)
    }

    fn make_home(&mut self, id: VariableId) -> Home {
        let variable = &self.context.program.variables[id];
        let ty = self.ty(variable.ty);
        let is_shared = variable.storage == sema::Storage::GroupShared;
        // An initialiser that names its own variable must not start another attempt to evaluate it.
        self.context.homes[id] = Some(Home::Constant(self.emit.module.zero(ty)));
        let home = if let Some(global) = inline_spirv::declare_variable(self.context, self.emit.module, variable, ty) {
            Home::Global(global)
        } else if is_shared {
            Home::Global(self.add_global(variable, ty, Storage::Workgroup))
        } else if !variable.is_modified
            && let Some(constant) = self.first_constant(variable)
        {
            Home::Constant(constant)
        } else {
            Home::Global(self.add_global(variable, ty, Storage::Private))
        };
        self.context.homes[id] = Some(home.clone());
        home
    }

    fn add_global(&mut self, variable: &Variable, ty: TypeId, storage: Storage) -> GlobalId {
        let Variable { name, span, .. } = *variable;
        self.emit.module.globals.push(Global { name, span, ty, order: variable.annotations.order, storage })
    }

    fn set_flag(&mut self, flag: GlobalId, value: bool) {
        let flag = self.emit.module.address(flag);
        let value = self.emit.module.constants.bool(value);
        self.emit.store(flag, value);
    }

    fn initialize(&mut self, id: VariableId) {
        let variable = &self.context.program.variables[id];
        let ty = self.ty(variable.ty);
        let value = match variable.initializer {
            Some(initializer) => self.value(initializer),
            None if self.holds_resource(ty) => return,
            None => self.emit.module.zero(ty),
        };
        let home = self.reach(id);
        let value = self.held(variable.annotations.qualifiers, value);
        self.home(home).store(&mut self.emit, value);
    }

    /// Runs a static local's initialiser, the first time that control gets here.
    pub(super) fn declare_static(&mut self, id: VariableId) {
        self.reach(id);
        if let Some(&Some(flag)) = self.context.root.statics.get(&id) {
            self.initialize_once(id, flag);
        }
    }

    fn initialize_once(&mut self, id: VariableId, flag: GlobalId) {
        let address = self.emit.module.address(flag);
        let is_done = self.emit.load(address);
        self.branch(is_done, TypeId::VOID, Hint::None, |body, is_done| {
            if !is_done {
                body.initialize(id);
                body.set_flag(flag, true);
            }
            Value::ABSENT
        });
    }
}
