//! Finds a name in the scopes, as they were at the context's position.

use super::scope::Import;
use super::{Context, Entity, Position, ScopeId};
use crate::error::Error;
use crate::{Type, TypeId};
use hlslc_source::{Span, Symbol};
use hlslc_syntax::Ident;
use smallvec::SmallVec;

/// Where a type is expected, a variable of the same name does not hide it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Anything,
    Type,
}

impl Context<'_, '_> {
    /// Looks for an unqualified name in `scope` and those around it. Gives the one that leads to it too.
    #[inline]
    pub fn lookup_outwards(&mut self, mut scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<(Entity, ScopeId)> {
        loop {
            if let Some(entity) = self.lookup_own(scope, name, wanted) {
                return Some((entity, scope));
            }
            if !self.scopes[scope].imports.is_empty()
                && let Some(entity) = self.lookup_imported(scope, name, wanted, false)
            {
                return Some((entity, scope));
            }
            scope = self.scopes[scope].parent?;
        }
    }

    /// Looks for a member of `scope`, or of what it imports.
    pub fn lookup_in(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        self.lookup_own(scope, name, wanted).or_else(|| self.lookup_imported(scope, name, wanted, true))
    }

    fn lookup_imported(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted, is_qualified: bool) -> Option<Entity> {
        self.imports(scope, is_qualified).into_iter().find_map(|import| self.lookup_own(import, name, wanted))
    }

    /// The scopes whose names `scope` has imported by now.
    pub fn imports(&self, scope: ScopeId, is_qualified: bool) -> SmallVec<[ScopeId; 4]> {
        let position = self.visible_until(scope);
        let is_followed = |import: &Import| import.position <= position && (is_qualified || !import.is_dependent);
        self.scopes.imports(scope, is_followed)
    }

    /// Looks in `scope` alone.
    #[inline]
    pub fn lookup_own(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        if let Some(entity) = self.scopes.get(scope, name, wanted, self.visible_until(scope)) {
            return Some(entity);
        }
        let prefix = self.scopes[scope].library_prefix?;
        if !self.load_from_library(scope, prefix, name) {
            return None;
        }
        self.scopes.get(scope, name, wanted, Position::START)
    }

    /// A template sees namespaces as they were where it was written, and the structs that are its arguments as they
    /// are where it is used.
    #[inline]
    pub fn visible_until(&self, scope: ScopeId) -> Position {
        if self.scopes[scope].is_namespace { self.env.position } else { self.env.point }
    }

    /// The scope of a type's members, if it can have any.
    pub fn scope_of(&mut self, ty: TypeId, span: Span) -> Option<ScopeId> {
        match self.kind_of(ty) {
            Type::Struct(id) => {
                self.instantiate_struct(id, span);
                Some(self.structs[id].scope)
            }
            Type::Enum(id) => Some(self.enum_scopes[id]),
            Type::Object(object) => Some(self.static_methods(object.kind)),
            _ => None,
        }
    }

    pub fn report_redefinition(&mut self, name: Ident, earlier: Entity) {
        let earlier = match earlier {
            Entity::Variable(id) => self.program.variables[id].span,
            Entity::Field(id, index) => self.program.types.structs[id].fields[index as usize].span,
            _ => Span::NONE,
        };
        self.report_redefinition_of(name, earlier);
    }

    pub(super) fn report_redefinition_of(&mut self, name: Ident, earlier: Span) {
        self.report_with(name.span, Error::Redefinition(name.symbol), |diagnostic| {
            if earlier.is_none() { diagnostic } else { diagnostic.with_note(earlier, "the earlier definition is here") }
        });
    }
}
