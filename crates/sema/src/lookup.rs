//! Finds what a name or a path denotes, and declares names.

use crate::checker::Checker;
use crate::error::{Error, Warning};
use crate::scope::{Entity, ScopeId};
use crate::suggestion::Searched;
use crate::{Type, TypeId};
use hlslc_source::{Span, Symbol};
use hlslc_syntax::{self as ast, Ident};

/// Where a type is expected, a variable of the same name does not hide it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Anything,
    Type,
}

impl Checker<'_> {
    #[inline]
    pub fn lookup(&mut self, name: Symbol, wanted: Wanted) -> Option<Entity> {
        match self.locals.find(name, self.context.locals_floor) {
            Some(local) if wanted == Wanted::Anything || local.entity.is_type_like() => Some(local.entity),
            _ => self.lookup_outwards(self.context.scope, name, wanted),
        }
    }

    fn lookup_outwards(&mut self, mut scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        loop {
            if let Some(entity) = self.lookup_in(scope, name, wanted) {
                return Some(entity);
            }
            scope = self.scopes[scope].parent?;
        }
    }

    /// Looks in `scope` and in what it imports.
    pub fn lookup_in(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let own = self.lookup_own(scope, name, wanted);
        if own.is_some() || self.scopes[scope].imports.is_empty() {
            return own;
        }
        self.scopes.imports(scope).into_iter().find_map(|import| self.lookup_own(import, name, wanted))
    }

    #[inline]
    fn lookup_own(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        if let Some(prefix) = self.scopes[scope].library_prefix {
            self.load_from_library(scope, prefix, name);
        }
        match wanted {
            Wanted::Anything => self.scopes.get(scope, name),
            Wanted::Type => self.scopes.get_type(scope, name),
        }
    }

    /// The scope in which a path's last segment is looked up: `Some(None)` if it has no qualifier,
    /// and `None` after an error.
    pub fn qualifier(&mut self, path: ast::Path, start: Option<ScopeId>) -> Option<Option<ScopeId>> {
        let mut scope = path.global.then_some(ScopeId::GLOBAL);
        for segment in path.segments.split_last()?.1 {
            let segment = self.tree[segment];
            let member = start.filter(|_| scope.is_none());
            let entity = match member.and_then(|start| self.lookup_in(start, segment.name.symbol, Wanted::Type)) {
                Some(entity) => entity,
                None => self.require(scope, segment.name, Wanted::Type)?,
            };
            let inner = match self.apply_arguments(entity, segment)? {
                Entity::Namespace(inner) => Some(inner),
                Entity::Type(qualified) if qualified.ty == TypeId::ERROR => return None,
                Entity::Type(qualified) => self.scope_of(qualified.ty, segment.name.span),
                _ => None,
            };
            if inner.is_none() {
                self.report(segment.name.span, Error::NotAScope(segment.name.symbol));
            }
            scope = Some(inner?);
        }
        Some(scope)
    }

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

    /// What a path's last segment names, before its template arguments are applied.
    pub fn resolve_path(&mut self, path: ast::Path, wanted: Wanted) -> Option<(Entity, ast::Segment)> {
        let scope = self.qualifier(path, None)?;
        let last = self.tree[path.segments.last()?];
        Some((self.require(scope, last.name, wanted)?, last))
    }

    /// Looks `name` up in `scope`, or from here outwards, and reports it if it is missing.
    pub fn require(&mut self, scope: Option<ScopeId>, name: Ident, wanted: Wanted) -> Option<Entity> {
        let entity = match scope {
            Some(ScopeId::GLOBAL) => self.lookup_outwards(ScopeId::GLOBAL, name.symbol, wanted),
            Some(scope) => self.lookup_in(scope, name.symbol, wanted),
            None => self.lookup(name.symbol, wanted),
        };
        if let Some(entity) = entity {
            self.note_use(name, entity);
        } else {
            let error = match (scope.filter(|&scope| scope != ScopeId::GLOBAL), wanted) {
                (Some(scope), _) => Error::NotInScope(name.symbol, self.scopes[scope].name),
                (None, Wanted::Type) => Error::UnknownType(name.symbol),
                (None, Wanted::Anything) => Error::Undeclared(name.symbol),
            };
            self.report_missing(name, scope.map_or(Searched::Here, Searched::Scope), error);
        }
        entity
    }

    /// Declares `name` in the innermost block or scope.
    pub fn declare(&mut self, name: Ident, entity: Entity) {
        if name.is_empty() {
            return;
        }
        if self.options.records_index
            && let Some(item) = self.item(entity)
        {
            self.note(name, item, true);
        }
        if self.context.function.is_none() {
            if let Err(earlier) = self.scopes.declare(self.context.scope, name.symbol, entity) {
                self.report_redefinition(name, earlier);
            }
            return;
        }
        match self.locals.find(name.symbol, self.context.block_start).copied() {
            Some(earlier) if earlier.is_leaked => self.warn(name.span, Warning::LoopVariableRedefined(name.symbol)),
            Some(earlier) if earlier.entity != entity && earlier.entity.is_type_like() == entity.is_type_like() => {
                self.report_redefinition(name, earlier.entity);
            }
            _ => {}
        }
        self.locals.push(name.symbol, entity);
    }

    /// What the innermost block or scope itself declares as the type `name`.
    pub fn declared_here(&self, name: Symbol) -> Option<Entity> {
        match self.context.function {
            Some(_) => self.locals.find(name, self.context.block_start).map(|local| local.entity),
            None => self.scopes.get_type(self.context.scope, name),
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

    pub fn report_redefinition_of(&mut self, name: Ident, earlier: Span) {
        self.report_with(name.span, Error::Redefinition(name.symbol), |diagnostic| match earlier.is_none() {
            true => diagnostic,
            false => diagnostic.with_note(earlier, "the earlier definition is here"),
        });
    }
}
