//! Declares parts of the stdlib when a shader first names them.

use crate::checker::Checker;
use crate::object::Builtin;
use crate::scope::{Callable, Entity, OverloadsId, ScopeId};
use crate::vulkan::VulkanTemplate;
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
pub(crate) struct Library {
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

impl Checker<'_> {
    /// Declares in `scope` whatever the stdlib has under `name` there, once.
    pub fn load_from_library(&mut self, scope: ScopeId, prefix: &str, name: Symbol) {
        if !self.library.asked.insert((scope, name)) {
            return;
        }
        let find = |key: &str| (Builtin::from_name(key), hlslc_stdlib::declarations(key).collect::<SmallVec<[_; 8]>>());
        let (builtin, texts) = with_key(prefix, self.names.name(name), find);
        let entity = builtin.map(Entity::Builtin);
        let entity = entity.or_else(|| self.library_namespace(name).filter(|_| prefix.is_empty()));
        if let Some(entity) = entity {
            return self
                .within(scope, |checker| checker.declare(ast::Ident { symbol: name, ..Default::default() }, entity));
        }
        for text in texts {
            for decl in self.parse_snippet(text) {
                match self.library_function(scope, decl) {
                    // The key may be a builtin's name rather than the function's own.
                    Some(callable) => {
                        let overloads = self.scopes.overloads_in(scope, name).ok().expect("a stdlib name has one kind");
                        self.scopes.overloads[overloads].push(callable);
                    }
                    None => self.within(scope, |checker| checker.declaration(decl)),
                }
            }
        }
    }

    fn library_namespace(&mut self, name: Symbol) -> Option<Entity> {
        if name == sym::hlsl {
            return Some(Entity::Namespace(ScopeId::LIBRARY));
        }
        let prefix = NAMESPACES.into_iter().find(|&namespace| namespace == self.names.name(name))?;
        if name == sym::vk && self.options.target != Target::Spirv {
            return None;
        }
        let scope = self.scopes.add(name, ScopeId::LIBRARY);
        self.scopes[scope].library_prefix = Some(prefix);
        Some(Entity::Namespace(scope))
    }

    /// The overloads of a built-in class's method.
    pub fn library_methods(&mut self, kind: ResourceKind, name: Symbol) -> Option<OverloadsId> {
        if let Some(&overloads) = self.library.methods.get(&(kind, name)) {
            return overloads;
        }
        let texts: Vec<_> = hlslc_stdlib::methods(kind.name(), self.names.name(name)).collect();
        let mut callables = SmallVec::new();
        for text in texts {
            for decl in self.parse_snippet(text) {
                callables.extend(self.library_function(ScopeId::LIBRARY, decl));
            }
        }
        let overloads = (!callables.is_empty()).then(|| self.scopes.overloads.push(callables));
        self.library.methods.insert((kind, name), overloads);
        overloads
    }

    /// The scope of a built-in class's static methods, which the stdlib keys as `dx::HitObject::MakeNop`.
    pub fn static_methods(&mut self, kind: ResourceKind) -> ScopeId {
        *self.library.classes.entry(kind).or_insert_with(|| {
            let scope = self.scopes.add(self.names.intern(kind.name()), ScopeId::LIBRARY);
            self.scopes[scope].library_prefix = Some(kind.name());
            scope
        })
    }

    fn parse_snippet(&mut self, text: &'static str) -> ast::List<ast::Decl> {
        self.library.parser.parse(text, self.tree, self.sources, self.names, self.diagnostics)
    }

    /// Every stdlib function counts as a template, so that only the overloads that are tried get a signature.
    fn library_function(&mut self, scope: ScopeId, decl: ast::DeclId) -> Option<Callable> {
        let (parameters, decl) = match self.tree[decl].kind {
            ast::DeclKind::Template { params, decl } => (params, decl),
            _ => (ast::List::EMPTY, decl),
        };
        let is_function = matches!(self.tree[decl].kind, ast::DeclKind::Function(_));
        is_function.then(|| Callable::Template(self.templates.add(parameters, decl, scope)))
    }
}
