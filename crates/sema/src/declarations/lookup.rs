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

/// What an unqualified name denotes.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub entity: Entity,
    /// The scope in which the search ended.
    pub scope: ScopeId,
    /// A `using namespace` has put something else of that name beside it.
    pub is_ambiguous: bool,
}

impl Context<'_, '_> {
    /// Looks for an unqualified name in `start` and the scopes around it.
    #[inline]
    pub fn lookup_outwards(&mut self, start: ScopeId, name: Symbol, wanted: Wanted) -> Option<Found> {
        if self.scopes.has_directives {
            let (scope, entities) = self.lookup_with_directives(start, name, wanted)?;
            let are_functions = entities.iter().all(|entity| matches!(entity, Entity::Functions(_)));
            return Some(Found { entity: entities[0], scope, is_ambiguous: entities.len() > 1 && !are_functions });
        }
        let mut scope = start;
        loop {
            if let Some(entity) = self.lookup_inherited(scope, name, wanted) {
                return Some(Found { entity, scope, is_ambiguous: false });
            }
            scope = self.scopes[scope].parent?;
        }
    }

    /// Everything called `name` in the first scope around `start` that has anything.
    ///
    /// As in C++, `using namespace` puts names into the innermost namespace that holds both the directive and the
    /// namespace that it names. So here `f` gives 1, and if `b::x` were global it would be ambiguous:
    ///
    /// ```hlsl
    /// namespace a { static const int x = 2; }
    /// namespace b { static const int x = 1; int f() { using namespace a; return x; } }
    /// ```
    pub fn lookup_with_directives(
        &mut self,
        start: ScopeId,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<(ScopeId, SmallVec<[Entity; 2]>)> {
        let mut nominated = SmallVec::<[ScopeId; 4]>::new();
        let mut entities = SmallVec::new();
        let mut scope = start;
        loop {
            entities.extend(self.lookup_inherited(scope, name, wanted));
            if !self.scopes[scope].imports.is_empty() {
                nominated
                    .extend(self.imports(scope, false).into_iter().filter(|&import| self.scopes[import].is_namespace));
            }
            for &namespace in &nominated {
                if self.scopes[scope].is_namespace
                    && self.scopes.enclosing(namespace).any(|outer| outer == scope)
                    && let Some(entity) = self.lookup_own(namespace, name, wanted)
                    && !entities.contains(&entity)
                {
                    entities.push(entity);
                }
            }
            if !entities.is_empty() {
                return Some((scope, entities));
            }
            scope = self.scopes[scope].parent?;
        }
    }

    /// Looks in `scope`, and then in its bases and the stdlib's namespaces that it uses.
    #[inline(always)]
    fn lookup_inherited(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let own = self.lookup_own(scope, name, wanted);
        if own.is_some() || self.scopes[scope].imports.is_empty() {
            return own;
        }
        self.lookup_in_bases(scope, name, wanted)
    }

    fn lookup_in_bases(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let mut imports = self.imports(scope, false);
        imports.retain(|import| !self.scopes[*import].is_namespace);
        imports.into_iter().find_map(|import| self.lookup_own(import, name, wanted))
    }

    /// Looks for a member of `scope`, or of what it imports.
    pub fn lookup_in(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let own = self.lookup_own(scope, name, wanted);
        own.or_else(|| self.imports(scope, true).into_iter().find_map(|import| self.lookup_own(import, name, wanted)))
    }

    /// The scopes whose names `scope` has imported by now.
    pub fn imports(&self, scope: ScopeId, is_qualified: bool) -> SmallVec<[ScopeId; 4]> {
        let position = self.visible_until(scope);
        let is_followed = |import: &Import| import.position <= position && (is_qualified || !import.is_dependent);
        self.scopes.imports(scope, is_followed)
    }

    /// Looks in `scope` alone.
    #[inline(always)]
    pub fn lookup_own(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        if let Some(entity) = self.scopes.get(scope, name, wanted, self.visible_until(scope)) {
            return Some(entity);
        }
        let prefix = self.scopes[scope].library_prefix?;
        self.lookup_in_library(scope, prefix, name, wanted)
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
