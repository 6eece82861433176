//! What names stand for, and where.

use crate::object::Builtin;
use crate::template::TemplateId;
use crate::type_spec::Qualified;
use crate::{FunctionId, StructId, TypeId, VariableId};
use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_source::Symbol;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct ScopeId(u32);
entity_impl!(ScopeId, "scope");

impl ScopeId {
    pub const GLOBAL: Self = Self(0);
    pub const LIBRARY: Self = Self(1);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct OverloadsId(u32);
entity_impl!(OverloadsId, "overloads");

/// What a name denotes. Types, constants and templates are also what template parameters are bound to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Entity {
    Variable(VariableId),
    Field(StructId, u32),
    Functions(OverloadsId),
    Constant(TypeId, u64),
    Type(Qualified),
    /// Of a struct, an alias or a variable.
    Template(TemplateId),
    Builtin(Builtin),
    Namespace(ScopeId),
}

impl Entity {
    /// Whether it can stand where a type or a qualifier is expected.
    pub fn is_type_like(self) -> bool {
        matches!(self, Self::Type(_) | Self::Template(_) | Self::Builtin(_) | Self::Namespace(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callable {
    Function(FunctionId),
    Template(TemplateId),
}

/// A namespace, a struct, an enum, or the arguments of a template's instance.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub name: Symbol,
    pub parent: Option<ScopeId>,
    /// Bases, and namespaces brought in by `using`: searched after this scope and before its parent.
    pub imports: SmallVec<[ScopeId; 2]>,
    pub structure: Option<StructId>,
    pub is_library: bool,
    /// The name of a namespace whose members the stdlib declares on demand.
    pub library_prefix: Option<&'static str>,
    /// Inside an instance of a template, where bodies are checked only if they are used.
    pub is_instance: bool,
}

#[derive(Clone)]
pub(crate) struct Scopes {
    scopes: PrimaryMap<ScopeId, Scope>,
    entities: FxHashMap<(ScopeId, Symbol), Entity>,
    /// Structs and enums that share their name with a variable or function.
    hidden_types: FxHashMap<(ScopeId, Symbol), Entity>,
    pub overloads: PrimaryMap<OverloadsId, SmallVec<[Callable; 2]>>,
}

impl Default for Scopes {
    fn default() -> Self {
        let library = Scope { is_library: true, library_prefix: Some(""), ..Scope::default() };
        let global = Scope { parent: Some(ScopeId::LIBRARY), ..Scope::default() };
        Self {
            scopes: [global, library].into_iter().collect(),
            entities: FxHashMap::default(),
            hidden_types: FxHashMap::default(),
            overloads: PrimaryMap::new(),
        }
    }
}

impl Scopes {
    pub fn add(&mut self, name: Symbol, parent: ScopeId) -> ScopeId {
        let Scope { is_library, is_instance, .. } = self.scopes[parent];
        self.scopes.push(Scope { name, parent: Some(parent), is_library, is_instance, ..Scope::default() })
    }

    /// What `scope` itself declares as `name`.
    #[inline]
    pub fn get(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        self.entities.get(&(scope, name)).copied()
    }

    pub fn get_type(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        match self.get(scope, name)? {
            entity if entity.is_type_like() => Some(entity),
            _ => self.hidden_types.get(&(scope, name)).copied(),
        }
    }

    /// Gives the earlier entity if it clashes with this one.
    pub fn declare(&mut self, scope: ScopeId, name: Symbol, entity: Entity) -> Result<(), Entity> {
        let slot = self.entities.entry((scope, name)).or_insert(entity);
        let hidden = match (*slot, entity) {
            (earlier, _) if earlier == entity => return Ok(()),
            (Entity::Type(_), other) if !other.is_type_like() => std::mem::replace(slot, entity),
            (other, Entity::Type(_)) if !other.is_type_like() => entity,
            (earlier, _) => return Err(earlier),
        };
        self.hidden_types.insert((scope, name), hidden);
        Ok(())
    }

    /// The functions called `name` in `scope`, which are none at first.
    pub fn overloads_in(&mut self, scope: ScopeId, name: Symbol) -> Result<OverloadsId, Entity> {
        if let Some(Entity::Functions(id)) = self.get(scope, name) {
            return Ok(id);
        }
        let id = self.overloads.push(SmallVec::new());
        self.declare(scope, name, Entity::Functions(id)).map(|()| id)
    }

    /// What `scope` itself declares, in no particular order. This reads every scope's names.
    pub fn members(&self, scope: ScopeId) -> impl Iterator<Item = (Symbol, Entity)> {
        self.entities.iter().filter(move |((owner, _), _)| *owner == scope).map(|(&(_, name), &entity)| (name, entity))
    }

    /// What `scope` imports, directly or not, nearest first. Namespaces may import each other.
    pub fn imports(&self, scope: ScopeId) -> SmallVec<[ScopeId; 2]> {
        let mut reached = self.scopes[scope].imports.clone();
        let mut next = 0;
        while let Some(&import) = reached.get(next) {
            for &further in &self.scopes[import].imports {
                if !reached.contains(&further) {
                    reached.push(further);
                }
            }
            next += 1;
        }
        reached
    }

    /// The names of `scope` and those around it, outermost first.
    pub fn path(&self, scope: ScopeId) -> Vec<Symbol> {
        let mut names: Vec<_> = self
            .enclosing(scope)
            .map(|scope| self.scopes[scope].name)
            .filter(|&name| name != Symbol::default())
            .collect();
        names.reverse();
        names
    }

    /// `scope` and those around it, innermost first.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id]
    }
}

impl std::ops::IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Local {
    pub name: Symbol,
    pub entity: Entity,
    /// Declared by a `for` loop before HLSL 2021, so it outlives the loop and may be declared again.
    pub is_leaked: bool,
    /// One more than the position of the local that this one hides, or 0.
    hides: u32,
}

/// The names declared in open blocks: a stack, with each name's innermost entry one index away.
#[derive(Clone, Default)]
pub(crate) struct Locals {
    stack: Vec<Local>,
    /// By symbol: one more than a position in the stack, or 0.
    innermost: Vec<u32>,
}

impl Locals {
    pub fn count(&self) -> usize {
        self.stack.len()
    }

    /// The innermost local called `name`, unless it lies below `floor`.
    #[inline]
    pub fn find(&self, name: Symbol, floor: usize) -> Option<&Local> {
        let above = *self.innermost.get(name.index())? as usize;
        (above > floor).then(|| &self.stack[above - 1])
    }

    pub fn push(&mut self, name: Symbol, entity: Entity) {
        if self.innermost.len() <= name.index() {
            self.innermost.resize(name.index() + 256, 0);
        }
        let hides = std::mem::replace(&mut self.innermost[name.index()], self.stack.len() as u32 + 1);
        self.stack.push(Local { name, entity, is_leaked: false, hides });
    }

    pub fn above(&mut self, floor: usize) -> &mut [Local] {
        &mut self.stack[floor..]
    }

    pub fn truncate(&mut self, count: usize) {
        for local in self.stack.drain(count..).rev() {
            self.innermost[local.name.index()] = local.hides;
        }
    }
}
