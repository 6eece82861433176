//! What names stand for, where, and since when.

use super::{TemplateId, Wanted};
use crate::resolver::{Builtin, Qualified};
use crate::{FunctionId, StructId, TypeId, VariableId};
use cranelift_entity::packed_option::PackedOption;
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

/// Counts the declarations that stand directly in a file, a namespace or a `cbuffer`. A struct's members have the
/// position of the struct.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Position(u32);

impl Position {
    /// Before the first declaration. The stdlib is declared here.
    pub const START: Self = Self(0);
    pub const END: Self = Self(u32::MAX);

    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// Where a declaration stands, which says what each name in it means.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    pub scope: ScopeId,
    pub position: Position,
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

/// The functions of one name in one scope.
#[derive(Clone, Default)]
pub(crate) struct Overloads {
    /// In source order.
    pub functions: SmallVec<[(Callable, Position); 2]>,
    pub is_member: bool,
    pub is_library: bool,
}

impl Overloads {
    /// How many of the functions have been declared at `position`.
    #[inline]
    pub fn count_at(&self, position: Position) -> usize {
        if self.is_member {
            return self.functions.len();
        }
        self.functions.partition_point(|&(_, declared)| declared <= position)
    }

    pub fn callables(&self) -> impl Iterator<Item = Callable> {
        self.functions.iter().map(|&(callable, _)| callable)
    }
}

/// A base or a nameless member of a struct, or the namespace of a `using namespace`.
#[derive(Clone, Copy)]
pub(crate) struct Import {
    pub scope: ScopeId,
    pub position: Position,
    /// A base that depends on a template's arguments. Only a qualified name or `this` reaches its members.
    pub is_dependent: bool,
}

/// A namespace, a struct, an enum, or the arguments of a template's instance.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub name: Symbol,
    pub parent: Option<ScopeId>,
    /// These are searched after this scope and before its parent.
    pub imports: Vec<Import>,
    pub structure: Option<StructId>,
    /// The file, or a namespace in it.
    pub is_namespace: bool,
    pub is_library: bool,
    /// The name of a namespace whose members the stdlib declares on demand.
    pub library_prefix: Option<&'static str>,
    /// Inside an instance or a specialisation of a template, where bodies are checked only if they are used.
    pub is_instance: bool,
    /// Inside a template's parameters, on whose arguments the names here may depend.
    pub is_dependent: bool,
}

/// A name in a scope.
#[derive(Clone, Copy)]
struct Entry {
    scope: ScopeId,
    name: Symbol,
    entity: Entity,
    position: Position,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct EntryId(u32);
entity_impl!(EntryId, "entry");

#[derive(Clone)]
pub(crate) struct Scopes {
    scopes: PrimaryMap<ScopeId, Scope>,
    entries: PrimaryMap<EntryId, Entry>,
    /// Most look-ups end in the global scope or the stdlib's, so their entries are found by symbol, without a hash.
    outermost: Vec<[PackedOption<EntryId>; 2]>,
    inner: FxHashMap<(ScopeId, Symbol), PackedOption<EntryId>>,
    /// Structs and enums that share their name with a variable or function.
    hidden_types: FxHashMap<(ScopeId, Symbol), Entry>,
    pub overloads: PrimaryMap<OverloadsId, Overloads>,
    /// Whether there is a `using namespace` anywhere. Without one, a call's candidates are found sooner.
    pub has_directives: bool,
}

impl Default for Scopes {
    fn default() -> Self {
        let library = Scope { is_library: true, library_prefix: Some(""), ..Scope::default() };
        let global = Scope { parent: Some(ScopeId::LIBRARY), is_namespace: true, ..Scope::default() };
        Self {
            scopes: [global, library].into_iter().collect(),
            entries: PrimaryMap::new(),
            outermost: Vec::new(),
            inner: FxHashMap::default(),
            hidden_types: FxHashMap::default(),
            overloads: PrimaryMap::new(),
            has_directives: false,
        }
    }
}

impl Scopes {
    /// Makes room for about this many more names.
    pub(super) fn reserve(&mut self, names: usize) {
        self.entries.reserve(2 * names);
        self.inner.reserve(names);
    }

    pub(super) fn add(&mut self, name: Symbol, parent: ScopeId) -> ScopeId {
        let Scope { is_library, is_instance, is_dependent, .. } = self.scopes[parent];
        let parent = Some(parent);
        self.scopes.push(Scope { name, parent, is_library, is_instance, is_dependent, ..Scope::default() })
    }

    /// Puts the scope of a struct inside `parent`, which binds the arguments of its template.
    pub(super) fn move_into(&mut self, scope: ScopeId, parent: ScopeId) {
        let Scope { is_instance, is_dependent, .. } = self.scopes[parent];
        let scope = &mut self.scopes[scope];
        scope.parent = Some(parent);
        scope.is_instance = is_instance;
        scope.is_dependent = is_dependent;
    }

    /// What `scope` itself has declared as `name` at `position`.
    #[inline(always)]
    pub fn get(&self, scope: ScopeId, name: Symbol, wanted: Wanted, position: Position) -> Option<Entity> {
        let id = match scope {
            ScopeId::GLOBAL | ScopeId::LIBRARY => self.outermost.get(name.index())?[scope.0 as usize].expand()?,
            _ => self.inner_entry(scope, name)?,
        };
        let entry = &self.entries[id];
        if entry.position <= position && (wanted == Wanted::Anything || entry.entity.is_type_like()) {
            return Some(entry.entity);
        }
        self.hidden_type(scope, name, position)
    }

    fn inner_entry(&self, scope: ScopeId, name: Symbol) -> Option<EntryId> {
        self.inner.get(&(scope, name))?.expand()
    }

    #[cold]
    fn hidden_type(&self, scope: ScopeId, name: Symbol, position: Position) -> Option<Entity> {
        let hidden = self.hidden_types.get(&(scope, name))?;
        (hidden.position <= position).then_some(hidden.entity)
    }

    /// What `scope` itself declares as `name`, anywhere.
    pub fn member(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        self.get(scope, name, Wanted::Anything, Position::END)
    }

    /// Gives the earlier entity if it clashes with this one.
    pub(super) fn declare(&mut self, at: Surroundings, name: Symbol, entity: Entity) -> Result<(), Entity> {
        let Surroundings { scope, position } = at;
        let entry = Entry { scope, name, entity, position };
        let id = match scope {
            ScopeId::GLOBAL | ScopeId::LIBRARY => {
                if self.outermost.len() <= name.index() {
                    self.outermost.resize(name.index() + 256, Default::default());
                }
                &mut self.outermost[name.index()][scope.0 as usize]
            }
            _ => self.inner.entry((scope, name)).or_default(),
        };
        let Some(earlier) = id.expand() else {
            *id = self.entries.push(entry).into();
            return Ok(());
        };
        let slot = &mut self.entries[earlier];
        let hidden = match (slot.entity, entity) {
            (earlier, _) if earlier == entity => return Ok(()),
            (Entity::Type(_), other) if !other.is_type_like() => std::mem::replace(slot, entry),
            (other, Entity::Type(_)) if !other.is_type_like() => entry,
            (earlier, _) => return Err(earlier),
        };
        self.hidden_types.insert((scope, name), hidden);
        Ok(())
    }

    /// Gives `name` a meaning throughout `scope`, unless it has one.
    pub(super) fn bind(&mut self, scope: ScopeId, name: Symbol, entity: Entity) {
        _ = self.declare(Surroundings { scope, position: Position::START }, name, entity);
    }

    /// Adds to the functions called `name`. Gives the earlier entity if that name is something else.
    pub(super) fn add_overload(&mut self, at: Surroundings, name: Symbol, callable: Callable) -> Result<(), Entity> {
        let set = match self.member(at.scope, name) {
            Some(Entity::Functions(set)) => set,
            _ => {
                let Scope { structure, is_library, .. } = self.scopes[at.scope];
                let is_member = structure.is_some();
                let set = self.overloads.push(Overloads { is_member, is_library, ..Overloads::default() });
                self.declare(at, name, Entity::Functions(set))?;
                set
            }
        };
        self.overloads[set].functions.push((callable, at.position));
        Ok(())
    }

    pub(super) fn remove_overload(&mut self, scope: ScopeId, name: Symbol, callable: Callable) {
        if let Some(Entity::Functions(set)) = self.member(scope, name) {
            self.overloads[set].functions.retain(|function| function.0 != callable);
        }
    }

    /// Makes the names of `imported` visible from `at` on.
    pub(super) fn import(&mut self, at: Surroundings, imported: ScopeId, is_dependent: bool) {
        let imports = &mut self.scopes[at.scope].imports;
        if !imports.iter().any(|import| import.scope == imported) {
            imports.push(Import { scope: imported, position: at.position, is_dependent });
        }
        self.has_directives |= self.scopes[imported].structure.is_none();
    }

    /// What `scope` itself has declared at `position`, in source order. This reads every scope's names.
    pub fn members(&self, scope: ScopeId, position: Position) -> impl Iterator<Item = (Symbol, Entity)> {
        let entries = self.entries.values().filter(move |entry| entry.scope == scope && entry.position <= position);
        entries.map(|entry| (entry.name, entry.entity))
    }

    /// What `scope` imports, directly or not, nearest first. Namespaces may import each other.
    pub fn imports(&self, scope: ScopeId, is_followed: impl Fn(&Import) -> bool) -> SmallVec<[ScopeId; 4]> {
        let mut reached = SmallVec::new();
        let mut importer = Some(scope);
        let mut next = 0;
        while let Some(scope) = importer {
            for import in &self.scopes[scope].imports {
                if is_followed(import) && !reached.contains(&import.scope) {
                    reached.push(import.scope);
                }
            }
            importer = reached.get(next).copied();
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
