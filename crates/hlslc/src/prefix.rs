//! Shares the work on the tokens that compilations of one file start with.
//!
//! The first compilation leaves its tokens. The second finds how many of its own
//! are the same, parses and checks that far, and leaves a snapshot. Later ones go
//! on from a copy of it. Every compilation preprocesses, and tokens are compared
//! with their spans, so nothing has to know which macros or files have changed.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hlslc_preprocess::Preprocessed;
use hlslc_sema::Checkpoint;
use hlslc_source::{Diagnostic, Interner, SourceText};
use hlslc_syntax::Unit;

use crate::Output;

/// How many files are remembered. Each takes a few megabytes.
const CAPACITY: usize = 32;
/// Copying a snapshot of less than this part of the input saves too little.
const LEAST_SHARE: usize = 8;

/// The parser and the checker, part of the way through a file.
#[derive(Clone)]
pub(crate) struct Front {
    pub unit: Unit,
    pub checked: Checkpoint,
}

impl Front {
    pub fn new() -> Self {
        Self { unit: Unit::new(hlslc_sema::builtin_name), checked: Checkpoint::default() }
    }
}

pub(crate) struct Snapshot {
    front: Front,
    warnings: Vec<Diagnostic>,
    snippets: Vec<SourceText>,
}

impl Snapshot {
    /// `None` after an error, because recovery may look past the last declaration.
    /// The first `earlier` diagnostics are not the front end's.
    pub fn new(front: &Front, output: &Output, earlier: usize) -> Option<Self> {
        let warnings = &output.diagnostics[earlier..];
        let snippets = output.sources.snippets().cloned().collect();
        let is_clean = !warnings.iter().any(Diagnostic::is_error);
        is_clean.then(|| Self { front: front.clone(), warnings: warnings.to_vec(), snippets })
    }

    pub fn restore(&self, output: &mut Output) -> Front {
        output.diagnostics.extend_from_slice(&self.warnings);
        for snippet in &self.snippets {
            output.sources.add_snippet(snippet.clone());
        }
        self.front.clone()
    }
}

/// What an earlier compilation left.
struct Basis {
    /// A compilation starts with these, so that equal names are equal symbols.
    names: Interner,
    input: Preprocessed,
    /// Where in `input` a declaration ends.
    ends: Vec<usize>,
    snapshot: Option<Arc<Snapshot>>,
}

type Key = (String, hlslc_sema::Options);

/// The most recently stored is last.
#[derive(Default)]
pub(crate) struct Prefixes(Mutex<VecDeque<(Key, Arc<Basis>)>>);

impl Prefixes {
    pub fn slot(&self, name: &str, options: &hlslc_sema::Options) -> Slot<'_> {
        let key = (name.to_owned(), options.clone());
        let basis = self.entries().iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone());
        Slot { prefixes: self, key, basis }
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<(Key, Arc<Basis>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) enum Plan {
    Start,
    /// Take a snapshot after this many tokens.
    Split(usize),
    Resume(Arc<Snapshot>),
}

/// One compilation's view of the cache.
pub(crate) struct Slot<'a> {
    prefixes: &'a Prefixes,
    key: Key,
    basis: Option<Arc<Basis>>,
}

impl Slot<'_> {
    pub fn names(&self) -> Interner {
        self.basis.as_ref().map_or_else(Interner::new, |basis| basis.names.clone())
    }

    pub fn plan(&self, input: &Preprocessed) -> Plan {
        let Some(basis) = &self.basis else { return Plan::Start };
        let common = basis.input.common_length(input);
        if let Some(snapshot) = basis.snapshot.as_ref().filter(|snapshot| snapshot.front.unit.position() <= common) {
            return Plan::Resume(snapshot.clone());
        }
        match basis.ends[..basis.ends.partition_point(|&end| end <= common)].last() {
            Some(&length) if length * LEAST_SHARE >= input.tokens.len() => Plan::Split(length),
            _ => {
                self.store(None);
                Plan::Start
            }
        }
    }

    /// Keeps the tokens of a first compilation.
    pub fn remember(&self, input: Preprocessed, unit: &Unit, names: &Interner) {
        if self.basis.is_none() {
            self.store(Some(Basis { names: names.clone(), input, ends: unit.ends.clone(), snapshot: None }));
        }
    }

    pub fn save(&self, snapshot: Option<Snapshot>, input: &Preprocessed, names: &Interner) {
        self.store(snapshot.map(|snapshot| Basis {
            names: names.clone(),
            input: input.clone(),
            ends: snapshot.front.unit.ends.clone(),
            snapshot: Some(Arc::new(snapshot)),
        }));
    }

    fn store(&self, basis: Option<Basis>) {
        let mut entries = self.prefixes.entries();
        entries.retain(|entry| entry.0 != self.key);
        entries.extend(basis.map(|basis| (self.key.clone(), Arc::new(basis))));
        if entries.len() > CAPACITY {
            entries.pop_front();
        }
    }
}
