//! Many compilations over the same files.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::pipeline::compile_sharing;
use crate::prefix::Prefixes;
use crate::{IncludeResolver, Options, Output, SourceText};

/// Compiles on any number of threads at once.
///
/// It reads each file once, and parses and checks once the declarations that
/// shaders and their permutations start with. The results are those of [`compile`](crate::compile).
pub struct Compiler<R> {
    resolver: R,
    /// A file that does not exist is remembered too.
    files: RwLock<FxHashMap<String, Option<SourceText>>>,
    prefixes: Prefixes,
}

impl<R: IncludeResolver> Compiler<R> {
    pub fn new(resolver: R) -> Self {
        Self { resolver, files: RwLock::default(), prefixes: Prefixes::default() }
    }

    /// As [`compile`](crate::compile), with the files that this compiler has seen.
    pub fn compile(&self, name: &str, source: impl Into<SourceText>, options: &Options) -> Output {
        compile_sharing(name, source.into(), options, self, Some(&self.prefixes))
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
}
