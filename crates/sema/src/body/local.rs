//! Checks the declarations in a body.

use super::{BodyChecker, Use};
use crate::declarations::{Entity, Wanted};
use crate::error::{Error, Warning};
use crate::resolver::{Annotator, Site};
use crate::*;
use hlslc_source::Symbol;
use hlslc_syntax::{self as ast, DeclKind, Ident, Modifiers};

impl BodyChecker<'_, '_> {
    pub(super) fn declaration(&mut self, id: ast::DeclId) {
        let ast::Decl { kind, span } = self.cx.tree()[id];
        match kind {
            DeclKind::Variable(variable) => _ = self.variable(variable),
            DeclKind::Struct(structure) => _ = self.local_type(id, self.cx.tree()[structure].name.ident),
            DeclKind::Enum(enumeration) => self.enumeration(id, self.cx.tree()[enumeration]),
            DeclKind::Alias { name, ty, attributes } => {
                let earlier = self.frame.dependent_names;
                let aliased = self.resolver().aliased_type(ty, attributes);
                self.declare(name, Entity::Type(aliased), self.frame.dependent_names != earlier);
            }
            DeclKind::UsingNamespace(path) => {
                if let Some(namespace) = self.resolver().namespace(path) {
                    self.cx.use_namespace_locally(namespace);
                }
            }
            DeclKind::Using(path) => {
                if let Some((entity, last)) = self.resolver().resolve_path(path, Wanted::Anything) {
                    self.declare(last.name, entity, false);
                }
            }
            DeclKind::StaticAssert { condition, message } => self.resolver().static_assertion(condition, message, span),
            DeclKind::Function(prototype) => self.cx.local_prototype(prototype),
            // The parser refuses these.
            DeclKind::Buffer(_) | DeclKind::Namespace { .. } => {}
            DeclKind::Template { .. } | DeclKind::Instantiation(_) => {}
        }
    }

    /// Declares `name` in the innermost block.
    pub(super) fn declare(&mut self, name: Ident, entity: Entity, is_dependent: bool) {
        if name.is_empty() {
            return;
        }
        self.cx.note_declaration(name, entity);
        match self.frame.locals.find(name.symbol, self.block.first_local).copied() {
            Some(earlier) if earlier.is_leaked => self.cx.warn(name.span, Warning::LoopVariableRedefined(name.symbol)),
            Some(earlier) if self.block.may_hide && !earlier.entity.is_type_like() => {
                self.cx.warn(name.span, Warning::HiddenByLoopVariable(name.symbol));
            }
            Some(earlier) if earlier.entity != entity && earlier.entity.is_type_like() == entity.is_type_like() => {
                self.cx.report_redefinition(name, earlier.entity);
            }
            _ => {}
        }
        self.frame.locals.push(name.symbol, entity, is_dependent);
    }

    pub(super) fn variable(&mut self, id: ast::Id<ast::Variable>) -> VariableId {
        let syntax = self.cx.tree()[id];
        let name = syntax.name.ident;
        if syntax.name.path.is_some() {
            self.cx.report(name.span, Error::Rule("a local variable", "cannot have a qualified name"));
        }
        let earlier = self.frame.dependent_names;
        let (declared, mut value) = self.resolver().variable_type(syntax);
        let is_dependent = self.frame.dependent_names != earlier;
        let annotations = Annotator::new(self.resolver(), Site::Local).declarator(
            syntax.ty,
            declared,
            syntax.annotations,
            syntax.attributes,
        );
        let mut ty = self.resolver().storable(declared.ty, name, Site::Local);
        // An array may get its length from its initialiser, which then cannot name it.
        if let Type::Array(_, None) = self.cx.kind_of(ty) {
            value = value.or_else(|| Some(self.expressions().initializer(syntax.init?, ty)));
            if value.is_none() {
                self.cx.report(name.span, Error::LengthMissing(name.symbol));
            }
            ty = value.map_or(TypeId::ERROR, |value| self.frame.code.exprs[value].ty);
        }
        let is_static = self.cx.tree()[syntax.ty].modifiers.contains(Modifiers::STATIC);
        let storage = if is_static { Storage::StaticLocal } else { Storage::Local };
        let is_const = declared.is_const || self.cx.program.types.is_compile_time(ty);
        let id = self.cx.add_local(Variable { annotations, is_const, ..Variable::new(name, ty, storage) });
        self.declare(name, Entity::Variable(id), is_dependent);

        if let Some(value) = value.or_else(|| Some(self.expressions().initializer(syntax.init?, ty))) {
            self.frame.initializers.push((id, value));
            self.block.has_initializer |= !is_static;
            if is_const {
                self.frame.constants.insert(id, value);
            }
        }
        if self.cx.program.types.is_empty_array(ty) {
            return id;
        }
        if is_static {
            self.frame.uses.push(Use::StaticLocal(id));
        }
        self.emit(StmtKind::Declare(id), name.span);
        id
    }

    /// Takes a local's initialiser away from its declaration.
    pub(super) fn take_initializer(&mut self, id: VariableId) -> Option<ExprId> {
        let at = self.frame.initializers.iter().rposition(|&(variable, _)| variable == id)?;
        Some(self.frame.initializers.swap_remove(at).1)
    }

    fn local_type(&mut self, decl: ast::DeclId, name: Ident) -> TypeId {
        let earlier = self.frame.locals.find(name.symbol, self.block.first_local).map(|local| local.entity);
        let ty = self.cx.local_type(decl, earlier, &self.captured_locals());
        self.frame.last_definition = Some(ty);
        self.declare(name, Entity::Type(ty.into()), self.cx.scopes[self.cx.env.scope].is_dependent);
        ty
    }

    fn enumeration(&mut self, decl: ast::DeclId, syntax: ast::Enum) {
        let ty = self.local_type(decl, syntax.name);
        let Type::Enum(id) = self.cx.kind_of(ty) else { return };
        for enumerator in syntax.enumerators.filter(|_| !syntax.scoped).unwrap_or_default() {
            let name = self.cx.tree()[enumerator].name;
            if let Some(value) = self.cx.scopes.member(self.cx.enum_scopes[id], name.symbol) {
                self.declare(name, value, false);
            }
        }
    }

    /// The locals that a type declared here may name: other types, static variables and constants.
    fn captured_locals(&self) -> Vec<(Symbol, Entity)> {
        let captured = self.frame.locals.innermost_first().filter_map(|local| {
            let Entity::Variable(id) = local.entity else { return Some((local.name, local.entity)) };
            let Variable { ty, storage, .. } = self.cx.program.variables[id];
            match self.frame.constants.get(&id).map(|&value| self.frame.code.exprs[value].kind) {
                Some(ExprKind::Constant(bits)) => Some((local.name, Entity::Constant(ty, bits))),
                _ if storage == Storage::StaticLocal => Some((local.name, local.entity)),
                _ => None,
            }
        });
        captured.collect()
    }
}
