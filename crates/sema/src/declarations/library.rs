//! Declares parts of the stdlib when a shader first names them.

use super::scope::Overloads;
use super::template::Pattern;
use super::{Callable, Context, Declarer, Entity, OverloadsId, Position, ScopeId, Surroundings, Wanted};
use crate::resolver::{Builtin, VulkanTemplate};
use hlslc_ir::{ResourceKind, Target};
use hlslc_source::{Symbol, sym};
use hlslc_syntax::{self as ast, NameKind, SnippetParser};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

const NAMESPACES: [&str; 3] = ["vk", "dx", "std"];

/// How the stdlib lists `name` when it is in `namespace`, which may be empty.
fn with_key<T>(namespace: &str, name: &str, work: impl FnOnce(&str) -> T) -> T {
    if namespace.is_empty() {
        return work(name);
    }
    let key: SmallVec<[u8; 64]> = [namespace, "::", name].into_iter().flat_map(str::bytes).collect();
    work(str::from_utf8(&key).expect("joined strings are a string"))
}

#[derive(Clone)]
pub(super) struct Library {
    parser: SnippetParser,
    asked: FxHashSet<(ScopeId, Symbol)>,
    classes: FxHashMap<ResourceKind, ScopeId>,
    methods: FxHashMap<(ResourceKind, Symbol), Option<OverloadsId>>,
}

impl Default for Library {
    fn default() -> Self {
        Self {
            parser: SnippetParser::new(library_name),
            asked: FxHashSet::default(),
            classes: FxHashMap::default(),
            methods: FxHashMap::default(),
        }
    }
}

/// Tells the parser which undeclared names are types and templates. A qualified name is asked for by
/// its last part.
pub fn builtin_name(name: &str) -> Option<NameKind> {
    // Most names are the author's, and these are told apart without building a key.
    let in_namespace = || match name {
        "is_same" => Some(Builtin::IsSame),
        _ if name.starts_with("SampledTexture") => with_key("vk", name, Builtin::from_name),
        "HitObject" => with_key("dx", name, Builtin::from_name),
        _ => VulkanTemplate::from_name(name).map(Builtin::Vulkan),
    };
    match Builtin::from_name(name).or_else(in_namespace) {
        Some(builtin) => builtin.name_kind(),
        None => hlslc_stdlib::is_type(name).then_some(NameKind::Type),
    }
}

/// The same inside the stdlib, which has more.
fn library_name(name: &str) -> Option<NameKind> {
    Builtin::from_private_name(name).map_or_else(|| builtin_name(name), Builtin::name_kind)
}

impl Context<'_, '_> {
    /// Looks for a name that a scope of the stdlib does not have yet.
    pub(super) fn lookup_in_library(
        &mut self,
        scope: ScopeId,
        prefix: &str,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity> {
        if !self.db.library.asked.insert((scope, name)) {
            return None;
        }
        Loader::new(self, scope).declare(prefix, name);
        self.scopes.get(scope, name, wanted, Position::START)
    }

    /// The overloads of a built-in class's method.
    pub fn library_methods(&mut self, kind: ResourceKind, name: Symbol) -> Option<OverloadsId> {
        if let Some(&overloads) = self.library.methods.get(&(kind, name)) {
            return overloads;
        }
        let overloads = Loader::new(self, ScopeId::LIBRARY).methods(kind, name);
        self.db.library.methods.insert((kind, name), overloads);
        overloads
    }

    /// The scope of a built-in class's static methods, which the stdlib keys as `dx::HitObject::MakeNop`.
    pub(super) fn static_methods(&mut self, kind: ResourceKind) -> ScopeId {
        if let Some(&scope) = self.library.classes.get(&kind) {
            return scope;
        }
        let name = self.inputs.names.intern(kind.name());
        let scope = Loader::new(self, ScopeId::LIBRARY).add_scope(name, kind.name());
        self.db.library.classes.insert(kind, scope);
        scope
    }
}

/// Parses and declares parts of the stdlib, in the scope of its context.
struct Loader<'l, 'a> {
    cx: Context<'l, 'a>,
}

impl<'l, 'a> Loader<'l, 'a> {
    fn new(cx: &'l mut Context<'_, 'a>, scope: ScopeId) -> Self {
        Self { cx: cx.within(Surroundings { scope, position: Position::START }) }
    }

    /// Declares whatever the stdlib has under `name` in the namespace `prefix`.
    #[inline(never)]
    fn declare(&mut self, prefix: &str, name: Symbol) {
        let find = |key: &str| (Builtin::from_name(key), hlslc_stdlib::declarations(key).collect::<SmallVec<[_; 8]>>());
        let (builtin, texts) = with_key(prefix, self.cx.names().name(name), find);
        let mut entity = builtin.map(Entity::Builtin);
        if entity.is_none() && prefix.is_empty() {
            entity = self.namespace(name).map(Entity::Namespace);
        }
        let at = self.cx.surroundings();
        if let Some(entity) = entity {
            return self.cx.db.scopes.bind(at.scope, name, entity);
        }
        for text in texts {
            for decl in self.parse(text) {
                match self.function(decl) {
                    // The key may be a builtin's name rather than the function's own.
                    Some(callable) => {
                        self.cx.db.scopes.add_overload(at, name, callable).ok().expect("a stdlib name has one kind")
                    }
                    None => Declarer::new(self.cx.fork()).declaration(decl),
                }
            }
        }
    }

    fn methods(&mut self, kind: ResourceKind, name: Symbol) -> Option<OverloadsId> {
        let texts: Vec<_> = hlslc_stdlib::methods(kind.name(), self.cx.names().name(name)).collect();
        let mut methods = Overloads { is_member: true, is_library: true, ..Overloads::default() };
        for text in texts {
            for decl in self.parse(text) {
                methods.functions.extend(self.function(decl).map(|callable| (callable, Position::START)));
            }
        }
        if methods.functions.is_empty() { None } else { Some(self.cx.db.scopes.overloads.push(methods)) }
    }

    fn namespace(&mut self, name: Symbol) -> Option<ScopeId> {
        if name == sym::hlsl {
            return Some(ScopeId::LIBRARY);
        }
        let prefix = NAMESPACES.into_iter().find(|&namespace| namespace == self.cx.names().name(name))?;
        if name == sym::vk && self.cx.options().target != Target::Spirv {
            return None;
        }
        Some(self.add_scope(name, prefix))
    }

    fn add_scope(&mut self, name: Symbol, prefix: &'static str) -> ScopeId {
        let scope = self.cx.db.scopes.add(name, ScopeId::LIBRARY);
        self.cx.db.scopes[scope].library_prefix = Some(prefix);
        scope
    }

    fn parse(&mut self, text: &'static str) -> ast::List<ast::Decl> {
        let inputs = &mut *self.cx.inputs;
        self.cx.db.library.parser.parse(text, inputs.tree, inputs.sources, inputs.names, inputs.diagnostics)
    }

    /// Every stdlib function counts as a template, so that only the overloads that are tried get a signature.
    fn function(&mut self, decl: ast::DeclId) -> Option<Callable> {
        let (parameters, decl) = match self.cx.tree()[decl].kind {
            ast::DeclKind::Template { params, decl } => (params, decl),
            _ => (ast::List::EMPTY, decl),
        };
        let ast::DeclKind::Function(_) = self.cx.tree()[decl].kind else { return None };
        let pattern = Pattern { parameters, decl, at: self.cx.surroundings() };
        Some(Callable::Template(self.cx.db.templates.add(pattern)))
    }
}
