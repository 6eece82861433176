//! Many compilations over the same files.

use std::sync::{PoisonError, RwLock};

use hlslc_dxil::RootSignatureCache;
use rustc_hash::FxHashMap;

use crate::pipeline::compile_sharing;
use crate::session::SpareStacks;
use crate::sharing::{CleanSet, HeaderCache, Sharing};
use crate::{CheckStore, Gate, IncludeResolver, Options, Output, SourceText};

/// Compiles on any number of threads at once.
///
/// It reads each file once, preprocesses a header once for each set of values of the macros that it uses, and checks
/// once the declarations that a shader does not reach. The results are those of [`compile`](crate::compile).
pub struct Compiler<R> {
    resolver: R,
    /// A file that does not exist is remembered too.
    files: RwLock<FxHashMap<String, Option<SourceText>>>,
    headers: HeaderCache,
    clean: CleanSet,
    root_signatures: RootSignatureCache,
    stacks: SpareStacks,
}

impl<R: IncludeResolver> Compiler<R> {
    pub fn new(resolver: R) -> Self {
        Self {
            resolver,
            files: RwLock::default(),
            headers: HeaderCache::default(),
            clean: CleanSet::default(),
            root_signatures: RootSignatureCache::default(),
            stacks: SpareStacks::default(),
        }
    }

    /// A compiler that also shares what it has checked with other processes, through `store`.
    pub fn with_store(resolver: R, store: impl CheckStore + 'static) -> Self {
        Self { clean: CleanSet::with_store(store, 0), ..Self::new(resolver) }
    }

    /// As [`compile`](crate::compile), with the files that this compiler has seen.
    pub fn compile(&self, name: &str, source: impl Into<SourceText>, options: &Options) -> Output {
        self.compile_with(name, source.into(), options, self, &mut |_| true)
    }

    /// For a caller with a cache of results. `resolver` is asked for every path that this compilation looks for.
    /// If the preprocessor reports nothing, `gate` may be asked too, once, and its refusal gives an output without an object.
    pub fn compile_with(
        &self,
        name: &str,
        source: SourceText,
        options: &Options,
        resolver: &dyn IncludeResolver,
        gate: Gate,
    ) -> Output {
        let sharing = Sharing {
            headers: Some(&self.headers),
            clean: Some(&self.clean),
            root_signatures: Some(&self.root_signatures),
            stacks: Some(&self.stacks),
        };
        compile_sharing(name, source, options, resolver, sharing, gate)
    }

    /// Forgets every file, so that changes to them are seen.
    pub fn forget_files(&self) {
        self.files.write().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

impl<R: IncludeResolver> IncludeResolver for Compiler<R> {
    fn load(&self, path: &str) -> Option<SourceText> {
        if let Some(known) = self.files.read().unwrap_or_else(PoisonError::into_inner).get(path) {
            return known.clone();
        }
        let text = self.resolver.load(path);
        self.files.write().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_insert(text).clone()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.resolver.list(folder)
    }

    fn is_link(&self, folder: &str) -> Option<bool> {
        self.resolver.is_link(folder)
    }
}
