//! Declares globals and static members.

use super::Declarer;
use crate::declarations::{Entity, ScopeId};
use crate::error::{Error, Warning};
use crate::resolver::{Builtin, Search, Site};
use crate::*;
use hlslc_ir::Shape;
use hlslc_syntax::{self as ast, Ident, Modifiers};

impl Declarer<'_, '_> {
    pub(super) fn variable_declaration(&mut self, id: ast::Id<ast::Variable>) {
        let syntax = self.cx.tree()[id];
        let is_static = self.cx.tree()[syntax.ty].modifiers.contains(Modifiers::STATIC);
        match (self.resolver().scope_of_declaration(syntax.name), self.owner()) {
            (None, _) => {}
            (Some(Search::In(owner_scope)), _) => self.inside(owner_scope).define_static_member(syntax, owner_scope),
            (Some(Search::Outwards), Some(owner)) if !is_static => self.field_declaration(syntax, owner),
            (Some(Search::Outwards), _) => _ = self.global(syntax),
        }
    }

    pub fn global(&mut self, syntax: ast::Variable) -> VariableId {
        let name = syntax.name.ident;
        let site = if self.block.is_some() { Site::BlockMember } else { Site::Global };
        let modifiers = self.cx.tree()[syntax.ty].modifiers;
        let (declared, early_value) = self.resolver().variable_type(syntax);
        let mut annotations =
            self.annotator(site).declarator(syntax.ty, declared, syntax.annotations, syntax.attributes);
        let is_compile_time = self.cx.program.types.is_compile_time(declared.ty);
        let storage = if modifiers.contains(Modifiers::GROUPSHARED) {
            Storage::GroupShared
        } else if modifiers.contains(Modifiers::STATIC) || is_compile_time {
            Storage::Static
        } else {
            Storage::Uniform(self.block.map(|(block, _)| block))
        };
        self.check_global(name, declared.ty, storage);
        if !matches!(storage, Storage::Uniform(_)) {
            annotations.registers.clear();
        }
        if let Some(width) = syntax.bit_width {
            self.cx.report(self.cx.tree()[width].span, Error::AnnotationMisplaced("a bit width", site.name()));
        }
        let ty = self.resolver().storable(declared.ty, name, site);
        let is_const = declared.is_const || is_compile_time;
        let variable = Variable { annotations, is_const, ..Variable::new(name, ty, storage) };
        let id = self.cx.db.program.variables.push(variable);
        self.declare(name, Entity::Variable(id));
        let outside = self.block.map_or(ScopeId::GLOBAL, |(_, scope)| scope);
        if matches!(storage, Storage::Uniform(_)) && self.cx.env.scope != outside {
            let owners = self.cx.scopes.path(self.cx.env.scope).split_off(self.cx.scopes.path(outside).len());
            self.cx.db.program.uniform_owners.insert(id, owners);
        }
        if self.owner().is_some() {
            self.cx.db.static_members.insert(id);
        }
        match (early_value, syntax.init) {
            (Some(value), _) => self.initialize(id, value, name),
            (None, Some(init)) => {
                let value = self.resolver().expressions().initializer(init, ty);
                self.initialize(id, value, name);
            }
            (None, None) => self.check_without_value(id, name),
        }
        if self.cx.program.types.is_empty_array(ty) {
            // A member of a constant buffer is there even if nothing uses it.
            if matches!(storage, Storage::Uniform(_)) && self.cx.program.types.is_data(ty) {
                self.cx.report(name.span, Error::ArrayLength(0));
            }
            return id;
        }
        if let Some((block, _)) = self.block
            && (storage == Storage::Uniform(Some(block)) || storage == Storage::GroupShared)
        {
            self.cx.db.program.blocks[block].members.push(id);
        }
        self.cx.db.program.globals.push(id);
        id
    }

    fn check_global(&mut self, name: Ident, ty: TypeId, storage: Storage) {
        if matches!(Builtin::from_name(self.cx.names().name(name.symbol)), Some(Builtin::Heap { .. }))
            && self.cx.env.scope == ScopeId::GLOBAL
            && self.cx.options().profile.model.minor >= 6
        {
            self.cx.report(name.span, Error::Redefinition(name.symbol));
        }
        let is_per_call =
            |object: Object| matches!(object.kind.shape(), Shape::HitObject | Shape::NodeRecord | Shape::NodeOutput);
        let is_per_thread = |object: Object| {
            matches!(object.kind.shape(), Shape::RayQuery | Shape::LinAlgMatrix | Shape::Stream | Shape::Patch)
        };
        let types = &self.cx.program.types;
        if types.holds_object(ty, is_per_call) || storage != Storage::Static && types.holds_object(ty, is_per_thread) {
            self.cx.report(name.span, Error::InvalidVariableType(ty, "this global variable"));
        }
    }

    fn initialize(&mut self, id: VariableId, value: ExprId, name: Ident) {
        let variable = &self.cx.program.variables[id];
        let is_unsized = matches!(self.cx.kind_of(variable.ty), Type::Array(_, None));
        match variable.storage {
            Storage::GroupShared if !is_unsized => {
                return self.cx.warn(name.span, Warning::IgnoredInitializer("a groupshared variable"));
            }
            Storage::Uniform(_) if !variable.annotations.attributes.has(AttributeKind::ConstantId) => {
                self.cx.warn(name.span, Warning::UniformInitializer);
            }
            _ => {}
        }
        if is_unsized {
            self.cx.db.program.variables[id].ty = self.frame.code.exprs[value].ty;
        }
        self.frame.initializers.push((id, value));
        self.cx.link(&mut self.frame, None);
    }

    fn check_without_value(&mut self, id: VariableId, name: Ident) {
        let Variable { ty, storage, .. } = self.cx.program.variables[id];
        match self.cx.kind_of(ty) {
            // An array of resources may be unbounded, and a static member may get its length with its value.
            _ if matches!(storage, Storage::Uniform(_)) && !self.cx.program.types.is_data(ty) => {}
            Type::Array(_, None) if self.owner().is_none() => {
                self.cx.report(name.span, Error::LengthMissing(name.symbol));
                self.cx.db.program.variables[id].ty = TypeId::ERROR;
            }
            Type::Text => self.cx.report(name.span, Error::InitializerMissing(name.symbol)),
            _ => {}
        }
    }

    /// `int S::count = 1;`, where `owner_scope` is the scope of `S`.
    pub(super) fn define_static_member(&mut self, syntax: ast::Variable, owner_scope: ScopeId) {
        let name = syntax.name.ident;
        let Some(Entity::Variable(id)) = self.cx.scopes.member(owner_scope, name.symbol) else {
            return self.cx.report(name.span, Error::NoMatchingDeclaration(name.symbol));
        };
        self.cx.note(name, Item::Variable(id), true);
        let ty = self.resolver().resolve_type(syntax.ty).ty;
        let Variable { ty: declared, initializer, span, .. } = self.cx.program.variables[id];
        let Some(init) = syntax.init else { return };
        let value = self.resolver().expressions().initializer(init, ty);
        // A value that comes from a template gives way to a specialisation.
        let is_specialization = self.cx.scopes[owner_scope].is_instance && self.cx.env.scope == owner_scope;
        if initializer.is_some() && !(is_specialization && self.cx.late_initializers.contains_key(&id)) {
            return self.cx.report_redefinition_of(name, span);
        }
        let value = self.resolver().expressions().convert_initializer(value, declared);
        self.initialize(id, value, name);
        let db = &mut *self.cx.db;
        db.late_initializers.insert(id, self.cx.env.position);
        // Statics are initialised in the order of their definitions.
        let globals = &mut db.program.globals;
        if let Some(at) = globals.iter().rposition(|&other| other == id) {
            globals[at..].rotate_left(1);
            for block in db.program.blocks.values_mut().filter(|block| block.position > at) {
                block.position -= 1;
            }
        }
    }
}
