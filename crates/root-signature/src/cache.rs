//! Remembers the last few root signatures, since the shaders of an engine all name the same long one.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use hlslc_source::{Diagnostic, Span};

use crate::{Compiled, RootSignature, Scope, Version};

const MAX_ENTRIES: usize = 16;

struct Entry {
    text: String,
    version: Version,
    scope: Scope,
    compiled: Arc<Compiled>,
}

/// Valid signatures by their text, the newest first. Any number of threads may use it.
#[derive(Default)]
pub struct Cache(Mutex<VecDeque<Entry>>);

impl Cache {
    /// [`RootSignature::parse`] and then [`RootSignature::compile`], unless that has been done.
    pub fn compile(&self, text: &str, span: Span, version: Version, scope: Scope) -> Result<Arc<Compiled>, Diagnostic> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = entries().iter().find(|it| it.version == version && it.scope == scope && it.text == text) {
            return Ok(known.compiled.clone());
        }
        let compiled = Arc::new(RootSignature::parse(text, span, version, scope)?.compile());
        let mut entries = entries();
        entries.truncate(MAX_ENTRIES - 1);
        entries.push_front(Entry { text: text.to_owned(), version, scope, compiled: compiled.clone() });
        Ok(compiled)
    }
}
