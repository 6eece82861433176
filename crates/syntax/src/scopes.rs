//! Which names are types and templates where.
//!
//! Variables and functions are recorded only when they hide such a name, so most
//! look-ups end at one array access.

use hlslc_source::{Interner, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{BuiltinNames, NameKind, ScalarKeyword, Shape};

/// Bounds the search of imports, which may form long chains and cycles.
const MAX_SEARCHED: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct ScopeId(u32);

impl ScopeId {
    pub const GLOBAL: Self = Self(0);
}

/// A type carries the scope of its members, if they are known.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Meaning {
    /// A variable, a function, or nothing at all.
    Value,
    Numeric(ScalarKeyword, Shape),
    Type(Option<ScopeId>),
    TypeTemplate(Option<ScopeId>),
    /// A function or variable template.
    ValueTemplate,
    Namespace(ScopeId),
}

impl Meaning {
    pub fn is_type(self) -> bool {
        matches!(self, Self::Numeric(..) | Self::Type(_) | Self::TypeTemplate(_))
    }

    pub fn is_template(self) -> bool {
        matches!(self, Self::TypeTemplate(_) | Self::ValueTemplate)
    }

    pub fn scope(self) -> Option<ScopeId> {
        match self {
            Self::Type(scope) | Self::TypeTemplate(scope) => scope,
            Self::Namespace(scope) => Some(scope),
            Self::Value | Self::Numeric(..) | Self::ValueTemplate => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
enum Builtin {
    #[default]
    NotAsked,
    No,
    Numeric(ScalarKeyword, Shape),
    Named(NameKind),
}

#[derive(Clone, Copy, Default)]
struct SymbolFacts {
    builtin: Builtin,
    /// Whether any scope has an entry for it.
    declared: bool,
    /// Whether any scope has a template of this name.
    template: bool,
}

#[derive(Clone)]
struct Scope {
    parent: Option<ScopeId>,
    /// Holds template parameters only: what the template declares goes to the parent.
    is_template: bool,
    /// Whether it has neither entries nor imports.
    is_empty: bool,
}

#[derive(Clone)]
pub(crate) struct Scopes {
    builtins: BuiltinNames,
    facts: Vec<SymbolFacts>,
    scopes: Vec<Scope>,
    entries: FxHashMap<(ScopeId, Symbol), Meaning>,
    /// Base structs, and the namespaces of `using namespace`.
    imports: FxHashMap<ScopeId, SmallVec<[ScopeId; 2]>>,
    pub current: ScopeId,
}

impl Scopes {
    pub fn new(builtins: BuiltinNames) -> Self {
        let scopes = vec![Scope { parent: None, is_template: false, is_empty: true }];
        let (facts, entries, imports) = Default::default();
        Self { builtins, facts, scopes, entries, imports, current: ScopeId::GLOBAL }
    }

    /// Enters a new scope, and returns the one to go back to.
    pub fn open(&mut self) -> ScopeId {
        self.scopes.push(Scope { parent: Some(self.current), is_template: false, is_empty: true });
        std::mem::replace(&mut self.current, ScopeId(self.scopes.len() as u32 - 1))
    }

    pub fn open_template(&mut self) -> ScopeId {
        let outer = self.open();
        self.scopes[self.current.0 as usize].is_template = true;
        outer
    }

    /// Whether the next declaration is that of a template.
    pub fn in_template_head(&self) -> bool {
        self.scopes[self.current.0 as usize].is_template
    }

    fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = (ScopeId, &Scope)> {
        let ids = std::iter::successors(Some(scope), |scope| self.scopes[scope.0 as usize].parent);
        ids.map(|id| (id, &self.scopes[id.0 as usize]))
    }

    /// The scope that a declaration here belongs to.
    pub fn declaring(&self) -> ScopeId {
        self.enclosing(self.current).find(|(_, scope)| !scope.is_template).map_or(ScopeId::GLOBAL, |(id, _)| id)
    }

    /// Makes the names of `imported` visible in `scope`.
    pub fn import(&mut self, scope: ScopeId, imported: ScopeId) {
        self.scopes[scope.0 as usize].is_empty = false;
        let imports = self.imports.entry(scope).or_default();
        // A template may have thousands of specialisations, and no search goes through them all.
        if imports.len() < MAX_SEARCHED && !imports.contains(&imported) {
            imports.push(imported);
        }
    }

    /// Makes visible here whatever is visible in `owner_scope`, for a member defined outside it.
    pub fn import_surroundings(&mut self, owner_scope: ScopeId) {
        let surroundings: SmallVec<[ScopeId; 4]> = self.enclosing(owner_scope).map(|(id, _)| id).collect();
        for scope in surroundings.into_iter().filter(|&scope| scope != ScopeId::GLOBAL) {
            self.import(self.current, scope);
        }
    }

    #[inline]
    fn facts(&mut self, name: Symbol, names: &Interner) -> SymbolFacts {
        match self.facts.get(name.index()) {
            None | Some(SymbolFacts { builtin: Builtin::NotAsked, .. }) => self.ask(name, names),
            Some(&facts) => facts,
        }
    }

    #[inline(never)]
    fn ask(&mut self, name: Symbol, names: &Interner) -> SymbolFacts {
        if self.facts.len() <= name.index() {
            self.facts.resize(names.count() + 64, SymbolFacts::default());
        }
        let text = names.name(name);
        let builtin = match ScalarKeyword::decode(text) {
            Some((scalar, shape)) => Builtin::Numeric(scalar, shape),
            None => (self.builtins)(text).map_or(Builtin::No, Builtin::Named),
        };
        let template = matches!(builtin, Builtin::Named(NameKind::TypeTemplate | NameKind::FunctionTemplate));
        self.facts[name.index()] = SymbolFacts { builtin, declared: false, template };
        self.facts[name.index()]
    }

    pub fn declare(&mut self, name: Symbol, meaning: Meaning, names: &Interner) {
        self.declare_in(self.declaring(), name, meaning, names);
    }

    pub fn declare_in(&mut self, scope: ScopeId, name: Symbol, meaning: Meaning, names: &Interner) {
        self.facts(name, names);
        let facts = &mut self.facts[name.index()];
        facts.declared = true;
        facts.template |= meaning.is_template();
        self.scopes[scope.0 as usize].is_empty = false;
        self.entries.insert((scope, name), meaning);
    }

    #[inline]
    pub fn declare_variable(&mut self, name: Symbol, names: &Interner) {
        if self.lookup(name, names) != Meaning::Value {
            self.declare(name, Meaning::Value, names);
        }
    }

    /// A function hides a type, but only overloads a template.
    pub fn declare_function(&mut self, name: Symbol, names: &Interner) {
        if self.lookup(name, names).is_type() {
            self.declare(name, Meaning::Value, names);
        }
    }

    #[inline(always)]
    pub fn lookup(&mut self, name: Symbol, names: &Interner) -> Meaning {
        match self.facts.get(name.index()) {
            Some(SymbolFacts { builtin: Builtin::No, declared: false, .. }) => Meaning::Value,
            Some(&SymbolFacts { builtin: Builtin::Numeric(scalar, shape), declared: false, .. }) => {
                Meaning::Numeric(scalar, shape)
            }
            _ => self.search(name, names),
        }
    }

    #[inline(never)]
    fn search(&mut self, name: Symbol, names: &Interner) -> Meaning {
        let facts = self.facts(name, names);
        facts.declared.then(|| self.find_visible(name)).flatten().unwrap_or(facts.builtin.meaning())
    }

    /// What `name` means after `qualifier::`.
    pub fn lookup_in(&mut self, qualifier: Meaning, name: Symbol, names: &Interner) -> Meaning {
        let builtin = if qualifier.is_type() { Meaning::Value } else { self.facts(name, names).builtin.meaning() };
        qualifier.scope().and_then(|scope| self.find_member(scope, name)).unwrap_or(builtin)
    }

    /// The entry for `name` in the scope that a declaration here belongs to.
    pub fn declared_here(&self, name: Symbol) -> Option<Meaning> {
        self.entries.get(&(self.declaring(), name)).copied()
    }

    /// Whether `name` may be a template in a scope that the parser cannot know, as after `.`.
    pub fn may_be_template(&mut self, name: Symbol, names: &Interner) -> bool {
        self.facts(name, names).template
    }

    fn find_visible(&self, name: Symbol) -> Option<Meaning> {
        self.enclosing(self.current).filter(|(_, scope)| !scope.is_empty).find_map(|(id, _)| self.find_member(id, name))
    }

    #[inline]
    fn find_member(&self, scope: ScopeId, name: Symbol) -> Option<Meaning> {
        self.entries
            .get(&(scope, name))
            .copied()
            .or_else(|| self.imports.get(&scope).and_then(|imports| self.find_imported(imports, name)))
    }

    fn find_imported(&self, imports: &[ScopeId], name: Symbol) -> Option<Meaning> {
        let mut queue = SmallVec::<[ScopeId; 8]>::from_slice(imports);
        for next in 0..MAX_SEARCHED {
            let scope = *queue.get(next)?;
            if let Some(&meaning) = self.entries.get(&(scope, name)) {
                return Some(meaning);
            }
            for &import in self.imports.get(&scope).into_iter().flatten() {
                if !queue.contains(&import) {
                    queue.push(import);
                }
            }
        }
        None
    }
}

impl Builtin {
    #[inline]
    fn meaning(self) -> Meaning {
        match self {
            Self::NotAsked | Self::No => Meaning::Value,
            Self::Numeric(scalar, shape) => Meaning::Numeric(scalar, shape),
            Self::Named(NameKind::Type) => Meaning::Type(None),
            Self::Named(NameKind::TypeTemplate) => Meaning::TypeTemplate(None),
            Self::Named(NameKind::FunctionTemplate) => Meaning::ValueTemplate,
        }
    }
}
