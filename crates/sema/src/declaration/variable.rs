//! Checks variables and parameters.

use super::annotation::Site;
use crate::checker::Checker;
use crate::error::{Error, Warning};
use crate::object::Builtin;
use crate::scope::{Entity, ScopeId};
use crate::type_spec::Qualified;
use crate::*;
use hlslc_ir::Shape;
use hlslc_syntax::{self as ast, Ident, Modifiers};

impl Variable {
    pub(crate) fn new(name: Ident, ty: TypeId, storage: Storage) -> Self {
        Self {
            name: name.symbol,
            span: name.span,
            ty,
            storage,
            annotations: Annotations::default(),
            initializer: None,
            is_const: false,
            is_modified: false,
            is_referenced: false,
        }
    }
}

impl Checker<'_> {
    pub fn variable_declaration(&mut self, id: ast::Id<ast::Variable>) -> Option<VariableId> {
        let syntax = self.tree[id];
        if let Some(path) = syntax.name.path
            && let Some(home) = self.qualifier(self.tree[path], None)?
        {
            self.within(home, |checker| checker.define_static_member(syntax, home));
            return None;
        }
        if let Some(owner) = self.owner()
            && !self.tree[syntax.ty].modifiers.contains(Modifiers::STATIC)
        {
            self.field_declaration(syntax, owner);
            return None;
        }
        Some(self.variable(syntax))
    }

    pub fn variable(&mut self, syntax: ast::Variable) -> VariableId {
        let name = syntax.name.ident;
        let site = if self.context.function.is_some() { Site::Local } else { Site::Global };
        let modifiers = self.tree[syntax.ty].modifiers;
        let (declared, early_value) = self.declared_type(syntax);
        let mut annotations = self.annotations_of(site, (syntax.ty, declared), syntax.annotations, syntax.attributes);
        let is_text = self.is_compile_time(declared.ty);
        let storage = match site {
            Site::Local if modifiers.contains(Modifiers::STATIC) => Storage::StaticLocal,
            Site::Local => Storage::Local,
            _ if modifiers.contains(Modifiers::GROUPSHARED) => Storage::GroupShared,
            _ if modifiers.contains(Modifiers::STATIC) || is_text => Storage::Static,
            _ => Storage::Uniform(self.context.block),
        };
        if site == Site::Global {
            self.check_global(name, declared.ty, storage, &mut annotations);
        }
        if let Some(width) = syntax.bit_width {
            self.report(self.tree[width].span, Error::AnnotationMisplaced("a bit width", site.name()));
        }
        let ty = self.storable(declared.ty, name, site);
        let is_const = declared.is_const || is_text;
        let id = self.program.variables.push(Variable { annotations, is_const, ..Variable::new(name, ty, storage) });
        self.declare(name, Entity::Variable(id));

        let value = early_value.or_else(|| syntax.init.map(|init| self.initializer(init, ty)));
        self.initialize(id, value, name);
        if let Storage::Uniform(Some(block)) = storage {
            self.program.blocks[block].members.push(id);
        }
        if storage != Storage::Local {
            self.program.globals.push(id);
        }
        if site == Site::Local {
            self.emit(StmtKind::Declare(id), name.span);
        }
        id
    }

    /// Strings and subobjects exist only while compiling.
    fn is_compile_time(&self, ty: TypeId) -> bool {
        match self.kind_of(ty) {
            Type::Struct(id) => self.program.types.structs[id].attributes.has(AttributeKind::Subobject),
            other => other == Type::Text,
        }
    }

    /// The type, and for `auto` the initialiser that it comes from.
    fn declared_type(&mut self, syntax: ast::Variable) -> (Qualified, Option<ExprId>) {
        let spec = self.tree[syntax.ty];
        match (spec.kind, syntax.init) {
            (ast::TypeSpecKind::Auto, Some(init)) => {
                let value = self.expression(init);
                let value = self.settle_literal(value);
                if self.is_compile_time(self.type_of(value)) {
                    self.report(spec.span, Error::InvalidVariableType(self.type_of(value), "an 'auto' variable"));
                }
                let is_const = spec.modifiers.contains(Modifiers::CONST);
                (Qualified { is_const, ..self.type_of(value).into() }, Some(value))
            }
            _ => (self.resolve_type(syntax.ty), None),
        }
    }

    /// `ty`, if something at `site` can hold it.
    pub fn storable(&mut self, ty: TypeId, name: Ident, site: Site) -> TypeId {
        let is_valid = match self.kind_of(ty) {
            Type::Void | Type::HeapElement { .. } | Type::SpirvConstant { .. } => false,
            _ if self.is_compile_time(ty) => site == Site::Global || self.context.is_library,
            Type::Struct(id) if self.structs[id].is_interface => false,
            _ => true,
        };
        if !is_valid {
            self.report(name.span, Error::InvalidVariableType(ty, site.name()));
        }
        if is_valid && self.require_complete(ty, name.span) { ty } else { TypeId::ERROR }
    }

    fn check_global(&mut self, name: Ident, ty: TypeId, storage: Storage, annotations: &mut Annotations) {
        if matches!(Builtin::from_name(self.names.name(name.symbol)), Some(Builtin::Heap { .. }))
            && self.context.scope == ScopeId::GLOBAL
            && self.options.profile.model.minor >= 6
        {
            self.report(name.span, Error::Redefinition(name.symbol));
        }
        let inner = self.program.types.innermost(ty);
        let object = match self.kind_of(inner) {
            Type::Error => return,
            Type::Object(object) => Some(object),
            _ => None,
        };

        let is_per_call =
            |object: Object| matches!(object.kind.shape(), Shape::HitObject | Shape::NodeRecord | Shape::NodeOutput);
        let is_per_thread =
            |object: Object| matches!(object.kind.shape(), Shape::RayQuery | Shape::Stream | Shape::Patch);
        let types = &self.program.types;
        if types.holds_object(ty, is_per_call) || storage != Storage::Static && types.holds_object(ty, is_per_thread) {
            return self.report(name.span, Error::InvalidVariableType(ty, "this global variable"));
        }
        match (storage, object) {
            (Storage::Uniform(_), Some(object)) => {
                self.check_register_class(annotations, object.register_class(), name)
            }
            (Storage::Uniform(_), None) => {}
            _ => annotations.registers.clear(),
        }
    }

    fn initialize(&mut self, id: VariableId, value: Option<ExprId>, name: Ident) {
        let Variable { ty, storage, .. } = self.program.variables[id];
        let is_unsized = matches!(self.kind_of(ty), Type::Array(_, None));
        match (value, storage) {
            (Some(_), Storage::GroupShared) if !is_unsized => {
                self.warn(name.span, Warning::IgnoredInitializer("a groupshared variable"))
            }
            (Some(value), _) => {
                let given = self.type_of(value);
                if matches!(storage, Storage::Uniform(_))
                    && !self.program.variables[id].annotations.attributes.has(AttributeKind::ConstantId)
                {
                    self.warn(name.span, Warning::IgnoredInitializer("a global that is not static"));
                }
                let variable = &mut self.program.variables[id];
                variable.initializer = Some(value);
                if is_unsized {
                    variable.ty = given;
                }
            }
            (None, Storage::Uniform(_)) if !self.program.types.is_data(ty) => {}
            (None, _) if is_unsized && self.owner().is_none() => {
                self.report(name.span, Error::LengthMissing(name.symbol));
                self.program.variables[id].ty = TypeId::ERROR;
            }
            (None, _) if self.kind_of(ty) == Type::Text => {
                self.report(name.span, Error::InitializerMissing(name.symbol));
            }
            (None, _) => {}
        }
    }

    /// `int S::count = 1;`, where `home` is the scope of `S`.
    pub fn define_static_member(&mut self, syntax: ast::Variable, home: ScopeId) {
        let name = syntax.name.ident;
        let Some(Entity::Variable(id)) = self.scopes.get(home, name.symbol) else {
            return self.report(name.span, Error::NoMatchingDeclaration(name.symbol));
        };
        self.note(name, Item::Variable(id), true);
        let ty = self.resolve_type(syntax.ty).ty;
        let Variable { ty: declared, initializer, span, .. } = self.program.variables[id];
        let Some(value) = syntax.init.map(|init| self.initializer(init, ty)) else { return };
        if initializer.is_some() {
            return self.report_redefinition_of(name, span);
        }
        let value = self.convert_initializer(value, declared);
        self.initialize(id, Some(value), name);
        // Statics are initialised in the order of their definitions.
        self.program.globals.retain(|&other| other != id);
        self.program.globals.push(id);
    }

    pub fn parameter(&mut self, syntax: ast::Variable) -> VariableId {
        let name = syntax.name.ident;
        let modifiers = self.tree[syntax.ty].modifiers;
        let declared = self.resolve_type(syntax.ty);
        let annotations =
            self.annotations_of(Site::Parameter, (syntax.ty, declared), syntax.annotations, syntax.attributes);
        let is_referenced = [AttributeKind::Reference, AttributeKind::SpirvReference]
            .into_iter()
            .any(|kind| annotations.attributes.has(kind))
            || modifiers.contains(Modifiers::GROUPSHARED);
        let passing = match () {
            () if is_referenced => Passing::Reference,
            () if modifiers.contains(Modifiers::INOUT) => Passing::InOut,
            () if modifiers.contains(Modifiers::OUT) => Passing::Out,
            () => Passing::In,
        };
        let ty = match self.kind_of(declared.ty) {
            // A prototype may name a struct that is defined later.
            Type::Struct(_) => declared.ty,
            Type::Array(_, None) if self.program.types.is_data(declared.ty) => {
                self.report(name.span, Error::LengthMissing(name.symbol));
                TypeId::ERROR
            }
            _ => self.storable(declared.ty, name, Site::Parameter),
        };
        // In a template, a default that does not fit these arguments matters only to a call that needs it.
        let initializer = syntax.init.map(|init| match self.scopes[self.context.scope].is_instance {
            true => self.trial(|checker| Some(checker.initializer(init, ty))).unwrap_or_else(|| self.poison(name.span)),
            false => self.initializer(init, ty),
        });
        self.program.variables.push(Variable {
            annotations,
            initializer,
            is_const: declared.is_const,
            is_modified: passing != Passing::In,
            is_referenced,
            ..Variable::new(name, ty, Storage::Parameter(passing))
        })
    }
}
