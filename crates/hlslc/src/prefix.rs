//! Shares the work on the tokens that compilations start with.
//!
//! A compilation leaves its tokens. One that finds many of its own to be the same
//! parses and checks that far, and leaves a snapshot. Later ones go on from a copy
//! of it. Every compilation preprocesses, and tokens are compared with their spans,
//! so nothing has to know which macros or files differ.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hlslc_preprocess::Preprocessed;
use hlslc_sema::Checkpoint;
use hlslc_source::{Diagnostic, Interner, SourceText};
use hlslc_syntax::Unit;

use crate::Output;

/// How many sets of options are remembered, and how many entries for each. An entry takes a few megabytes.
const MAX_FAMILIES: usize = 16;
const MAX_ENTRIES: usize = 12;
/// A family's names only grow, so it starts afresh with this many.
const MAX_NAMES: usize = 1 << 16;
/// Sharing less than this part of the input saves too little.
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
struct Entry {
    input: Preprocessed,
    /// Where in `input` a declaration ends.
    ends: Vec<usize>,
    /// The front end at the last of `ends`.
    snapshot: Option<Snapshot>,
}

impl Entry {
    /// How many tokens of whole declarations `input` starts with too.
    fn shared(&self, input: &Preprocessed) -> usize {
        let common = self.input.common_length(input);
        self.last_end(|end| end <= common)
    }

    /// No less than that and nearly always the same, since a token's span tells much of what came before. It is far quicker.
    fn likely_shared(&self, input: &Preprocessed) -> usize {
        self.last_end(|end| input.tokens.get(end - 1) == self.input.tokens.get(end - 1))
    }

    fn last_end(&self, is_shared: impl Fn(usize) -> bool) -> usize {
        self.ends[..self.ends.partition_point(|&end| is_shared(end))].last().copied().unwrap_or(0)
    }
}

/// The compilations that check by the same options.
#[derive(Clone)]
struct Family {
    options: hlslc_sema::Options,
    /// Those of every entry. A compilation starts with them, so that equal names are equal symbols.
    names: Arc<Interner>,
    entries: VecDeque<Arc<Entry>>,
}

/// Here and in each family, the most recently used is first.
#[derive(Default)]
pub(crate) struct Prefixes(Mutex<VecDeque<Family>>);

impl Prefixes {
    pub fn view(&self, options: &hlslc_sema::Options) -> CacheView<'_> {
        let mut families = self.families();
        let known =
            families.iter().position(|family| family.options == *options).and_then(|index| families.remove(index));
        let family = known.filter(|family| family.names.count() < MAX_NAMES).unwrap_or_else(|| Family {
            options: options.clone(),
            names: Arc::default(),
            entries: VecDeque::new(),
        });
        families.push_front(family.clone());
        families.truncate(MAX_FAMILIES);
        CacheView { prefixes: self, family }
    }

    fn families(&self) -> MutexGuard<'_, VecDeque<Family>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How a compilation gets through its first tokens.
#[derive(Default)]
pub(crate) struct Plan {
    start: Option<Arc<Entry>>,
    /// After how many tokens to take a snapshot.
    pub split: Option<usize>,
}

impl Plan {
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.start.as_ref()?.snapshot.as_ref()
    }
}

/// One compilation's view of the cache.
pub(crate) struct CacheView<'a> {
    prefixes: &'a Prefixes,
    family: Family,
}

impl CacheView<'_> {
    pub fn names(&self) -> Interner {
        Interner::clone(&self.family.names)
    }

    pub fn plan(&self, input: &Preprocessed) -> Plan {
        let mut candidates: Vec<_> =
            self.family.entries.iter().map(|entry| (entry.likely_shared(input), entry)).collect();
        candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.0));
        let start = candidates.iter().find(|&&(likely, entry)| {
            entry.snapshot.is_some() && entry.ends.last() == Some(&likely) && entry.shared(input) == likely
        });
        let (resumed, start) = start.map_or((0, None), |&(length, entry)| (length, Some(entry.clone())));
        let is_gain = |length: &usize| is_worth_sharing(length.saturating_sub(resumed), input);
        let split = candidates
            .iter()
            .filter(|candidate| is_gain(&candidate.0))
            .map(|candidate| candidate.1.shared(input))
            .find(is_gain);
        if let Some(start) = &start {
            self.update(|family| {
                family.entries.retain(|entry| !Arc::ptr_eq(entry, start));
                family.entries.push_front(start.clone());
            });
        }
        Plan { start, split }
    }

    /// Keeps the tokens of a compilation, if a good part of them was not shared.
    pub fn remember(&mut self, input: Preprocessed, shared: usize, unit: &Unit, names: &Interner) {
        if is_worth_sharing(input.tokens.len() - shared, &input) {
            self.add(Entry { input, ends: unit.ends.clone(), snapshot: None }, names);
        }
    }

    pub fn save(&mut self, snapshot: Snapshot, input: &Preprocessed, names: &Interner) {
        let unit = &snapshot.front.unit;
        let (tokens, pragmas) = (input.tokens[..unit.position()].to_vec(), input.pragmas.clone());
        let input = Preprocessed { tokens, pragmas, ..Preprocessed::default() };
        self.add(Entry { input, ends: unit.ends.clone(), snapshot: Some(snapshot) }, names);
    }

    fn add(&mut self, entry: Entry, names: &Interner) {
        let (entry, names) = (Arc::new(entry), Arc::new(names.clone()));
        self.update(|family| {
            family.names = names.clone();
            family.entries.push_front(entry);
            if family.entries.len() > MAX_ENTRIES {
                // Tokens come with most compilations, and must not crowd out the snapshots.
                let oldest = family.entries.iter().rposition(|entry| entry.snapshot.is_none());
                family.entries.remove(oldest.filter(|&index| index > 0).unwrap_or(MAX_ENTRIES));
            }
        });
        self.family.names = names;
    }

    /// Changes the family, unless another compilation has since given its symbols other names than this one has.
    fn update(&self, change: impl FnOnce(&mut Family)) {
        let mut families = self.prefixes.families();
        if let Some(family) = families.iter_mut().find(|family| Arc::ptr_eq(&family.names, &self.family.names)) {
            change(family);
        }
    }
}

fn is_worth_sharing(tokens: usize, input: &Preprocessed) -> bool {
    tokens * LEAST_SHARE >= input.tokens.len()
}
