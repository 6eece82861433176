//! Gathers the functions that a call may mean.

use crate::declarations::{Callable, Context, Entity, OverloadsId, Position, ScopeId, Wanted};
use crate::resolver::Search;
use crate::{Form, Type, TypeId};
use hlslc_source::Symbol;
use smallvec::SmallVec;

type Namespaces = SmallVec<[ScopeId; 4]>;

/// Sets of overloads, each with how many of its functions had been declared at the call.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Candidates(SmallVec<[(OverloadsId, u32); 2]>);

impl Candidates {
    pub fn of_methods(cx: &Context, set: OverloadsId) -> Self {
        let mut candidates = Self::default();
        candidates.add(cx, set, Position::END);
        candidates
    }

    /// Those of a call without a dot, where an ordinary look-up of `name` has `found` these functions.
    pub fn of_call(
        cx: &mut Context,
        name: Symbol,
        search: Search,
        found: Option<OverloadsId>,
        arguments: impl Iterator<Item = TypeId>,
        is_dependent: bool,
    ) -> Self {
        let mut candidates = Self::default();
        if let Some(set) = found {
            candidates.add(cx, set, cx.env.position);
            // Methods hide everything else.
            if cx.scopes.overloads[set].is_member {
                return candidates;
            }
        }
        if cx.env.is_library {
            return candidates;
        }
        match search {
            Search::In(scope) => candidates.add_imported(cx, name, scope),
            Search::Outwards => {
                if cx.scopes.has_directives {
                    candidates.add_nominated(cx, name);
                }
                // In a template, this is the one way to a function that is declared later.
                let position = if is_dependent { cx.env.point } else { cx.env.position };
                candidates.add_associated(cx, name, arguments, position);
            }
        }
        // The shader's own functions do not hide the intrinsics.
        let may_be_intrinsic = matches!(search, Search::Outwards | Search::In(ScopeId::GLOBAL));
        if may_be_intrinsic
            && (found.is_none_or(|set| !cx.scopes.overloads[set].is_library) || cx.scopes.has_directives)
        {
            candidates.add_own(cx, name, ScopeId::LIBRARY);
        }
        candidates
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn callables(&self, cx: &Context) -> SmallVec<[Callable; 16]> {
        self.0.iter().flat_map(|&(set, count)| cx.scopes.overloads[set].callables().take(count as usize)).collect()
    }

    /// The candidate, if there is just one.
    pub fn only(&self, cx: &Context) -> Option<Callable> {
        let [(set, 1)] = self.0[..] else { return None };
        cx.scopes.overloads[set].callables().next()
    }

    #[inline]
    fn add(&mut self, cx: &Context, set: OverloadsId, position: Position) {
        let count = cx.scopes.overloads[set].count_at(position) as u32;
        match self.0.iter_mut().find(|known| known.0 == set) {
            Some(known) => known.1 = known.1.max(count),
            None => self.0.push((set, count)),
        }
    }

    /// Adds the functions that `scope` itself has.
    fn add_own(&mut self, cx: &mut Context, name: Symbol, scope: ScopeId) {
        if let Some(Entity::Functions(set)) = cx.lookup_own(scope, name, Wanted::Anything) {
            self.add(cx, set, cx.env.position);
        }
    }

    /// `n::f` means the functions of all the namespaces that `n` uses, unless it has its own.
    fn add_imported(&mut self, cx: &mut Context, name: Symbol, scope: ScopeId) {
        if cx.scopes[scope].imports.is_empty() {
            return;
        }
        let has_own = cx.lookup_own(scope, name, Wanted::Anything).is_some();
        for import in cx.imports(scope, true) {
            if !has_own || cx.scopes[import].is_library {
                self.add_own(cx, name, import);
            }
        }
    }

    /// Adds the functions that `using namespace` makes visible. Nothing hides those of the stdlib's namespaces.
    fn add_nominated(&mut self, cx: &mut Context, name: Symbol) {
        let start = cx.env.scope;
        for entity in cx.lookup_with_directives(start, name, Wanted::Anything).into_iter().flat_map(|found| found.1) {
            if let Entity::Functions(set) = entity {
                self.add(cx, set, cx.env.position);
            }
        }
        let used = cx.scopes.enclosing(start).flat_map(|scope| cx.imports(scope, false));
        for namespace in used.filter(|&scope| cx.scopes[scope].is_library).collect::<Namespaces>() {
            self.add_own(cx, name, namespace);
        }
    }

    /// Argument-dependent look-up: adds the functions that the namespaces of the arguments have at `position`.
    fn add_associated(
        &mut self,
        cx: &Context,
        name: Symbol,
        arguments: impl Iterator<Item = TypeId>,
        position: Position,
    ) {
        let mut namespaces = Namespaces::new();
        for ty in arguments {
            match cx.kind_of(ty) {
                Type::Numeric(_, Form::Scalar) => {}
                // The ordinary look-up has been through the global namespace, if it started there.
                Type::Numeric(..) if cx.env.scope == ScopeId::GLOBAL => {}
                _ => associated_namespaces(cx, ty, &mut namespaces),
            }
        }
        for namespace in namespaces {
            if let Some(Entity::Functions(set)) = cx.scopes.get(namespace, name, Wanted::Anything, position) {
                self.add(cx, set, position);
            }
        }
    }
}

/// Adds the namespaces that an argument of type `ty` brings into a call: its own, and those of its bases and of its
/// template's arguments.
fn associated_namespaces(cx: &Context, ty: TypeId, namespaces: &mut Namespaces) {
    let types = &cx.program.types;
    let mut pending = SmallVec::<[TypeId; 4]>::from_slice(&[ty]);
    let mut next = 0;
    while let Some(&ty) = pending.get(next) {
        next += 1;
        let mut follow = |ty| {
            if !pending.contains(&ty) {
                pending.push(ty);
            }
        };
        let scope = match types[types.innermost(ty)] {
            Type::Struct(id) => {
                if let Some(base) = types.base_of(id) {
                    follow(cx.structs[base].ty);
                }
                for argument in cx.template_of(cx.structs[id].ty).map_or(&[][..], |(_, arguments)| arguments) {
                    if let Entity::Type(argument) = argument {
                        follow(argument.ty);
                    }
                }
                cx.structs[id].scope
            }
            Type::Enum(id) => cx.enum_scopes[id],
            // DXC declares vectors, matrices and resources as templates of the global namespace.
            Type::Object(object) => {
                follow(object.element);
                ScopeId::GLOBAL
            }
            Type::Numeric(_, Form::Vector(_) | Form::Matrix(..)) => ScopeId::GLOBAL,
            _ => continue,
        };
        let namespace =
            cx.scopes.enclosing(scope).find(|&scope| cx.scopes[scope].is_namespace).unwrap_or(ScopeId::GLOBAL);
        if !namespaces.contains(&namespace) {
            namespaces.push(namespace);
        }
    }
}
