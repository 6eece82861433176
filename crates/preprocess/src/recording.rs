//! Records what reading a header did, and does the same in later compilations without reading it.
//!
//! The result of a header is a function of its text, of the macros that it names, and of the files that its own
//! `#include`s find. A [`Recording`] holds those inputs beside the outputs: tokens, macros, pragmas and the entries of
//! the source map. It is replayed wherever the inputs are the same, whatever else came before:
//!
//! ```hlsl
//! #define SHADOWS 1      // lighting.h tests it, so each of its values gets a recording
//! #define DEBUG_VIEW 3   // lighting.h never names it, so it may differ
//! static const int N = 4;
//! #include "lighting.h"
//! ```
//!
//! A replay leaves exactly the state that reading would, positions included. Nothing later can tell the two apart.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use hlslc_source::{Excerpt, Mark, Span, Symbol, sym};
use rustc_hash::FxHashMap;

use crate::expand::Expander;
use crate::include::{Guard, Header, HeaderId, Searches};
use crate::macros::{Exchange, MacroMark};
use crate::opening::{Opening, Spares};
use crate::reader::{MAX_INCLUDE_DEPTH, Shared};
use crate::record::RecordCounts;
use crate::token::append_shifted;
use crate::{Pragma, Records, Token};

/// How many recordings of one header are kept.
const MAX_VARIANTS: usize = 24;
const FREE_TRIES: usize = 2;
const MISSES_PER_TRY: usize = 8;
/// A header with fewer bytes is read as quickly as it is replayed.
const LEAST_TEXT: usize = 64;
/// A recording repeats those of the headers within it, so it is kept only if this part of its text is in none of them.
const LEAST_NEW_PART: usize = 8;
/// The values of these depend on the place of the `#include`.
const PLACE_MACROS: [Symbol; 3] = [sym::__COUNTER__, sym::__INCLUDE_LEVEL__, sym::__BASE_FILE__];

/// One reading of a header, with all that it includes.
pub struct Recording {
    macros: Exchange,
    searches: Searches,
    sources: Excerpt,
    tokens: Vec<Token>,
    /// Their indices count from the first of `tokens`.
    pragmas: Vec<Pragma>,
    records: Records,
    /// What it cost against the limit on tokens.
    spent: usize,
    was_replayed: AtomicBool,
    /// How often the header has been read while this was its newest recording.
    misses: AtomicUsize,
    /// Room for what a later stage makes of the tokens, which then lasts as long as they do.
    pub summary: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Recording {
    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    fn bytes(&self) -> usize {
        let records = size_of_val(self.records.uses.as_slice()) + size_of_val(self.records.definitions.as_slice());
        size_of_val(self.tokens.as_slice()) + self.macros.bytes() + self.sources.bytes() + records
    }
}

/// Recordings by the paths of their headers, the newest first. A clone shares them.
#[derive(Clone, Default)]
pub struct Recordings {
    by_path: FxHashMap<String, VecDeque<Arc<Recording>>>,
    bytes: usize,
    spares: Spares,
}

impl Recordings {
    pub fn add(&mut self, recording: Recording) {
        let header = recording.searches.header();
        let variants = self.by_path.entry(header.path.clone()).or_default();
        // Those of another text are from before an edit.
        while let Some(old) = variants.back()
            && (variants.len() == MAX_VARIANTS || old.searches.header().text != header.text)
        {
            self.bytes -= old.bytes();
            variants.pop_back();
        }
        self.bytes += recording.bytes();
        variants.push_front(Arc::new(recording));
    }

    /// Whether to record `header` once more. Many a header reads the very macros that make a permutation, so that no
    /// recording of it is ever replayed. After a few of those, it gets another chance only now and then.
    fn wants_more_of(&self, header: &Header) -> bool {
        let Some(variants) = self.by_path.get(&header.path) else { return true };
        let replayed = variants.iter().filter(|variant| variant.was_replayed.load(Relaxed)).count();
        variants.len() - replayed < FREE_TRIES + replayed
            || variants[0].searches.header().text != header.text
            || variants[0].misses.fetch_add(1, Relaxed) >= MISSES_PER_TRY
    }

    /// Roughly how much memory they take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// One compilation's use of the recordings.
pub(crate) struct Recorder<'a> {
    known: &'a Recordings,
    pub recorded: Vec<Recording>,
    pub opening: Option<Opening>,
    /// How many bytes of the files so far are in some recording.
    covered_text: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(known: &'a Recordings) -> Self {
        Self { known, recorded: Vec::new(), opening: None, covered_text: 0 }
    }
}

/// Replays `header` for the `#include` at `span`, if a recording of it fits.
pub(crate) fn replay(header: HeaderId, span: Span, shared: &mut Shared<'_>, expander: &mut Expander<'_>) -> bool {
    let Shared { headers, pragmas, recorder: Some(recorder), .. } = shared else { return false };
    let variants = recorder.known.by_path.get(&headers.get(header).path);
    for recording in variants.into_iter().flatten() {
        // Searching comes last, since only a header that would make the same searches may ask the resolver.
        if expander.macros.satisfy(&recording.macros)
            && recording.spent <= expander.tokens_left
            && expander.include_level + recording.searches.depth() < MAX_INCLUDE_DEPTH
            && let Some(shift) = expander.sources.shift_for(&recording.sources)
            && headers.repeat(&recording.searches, header)
        {
            let inputs = expander.macros.moved_inputs(&recording.macros);
            let moved = |position: u32| match recording.sources.is_after(position) {
                true => {
                    let (then, now) = inputs[inputs.partition_point(|input| input.0 <= position) - 1];
                    now + (position - then)
                }
                false => shift.position(position),
            };
            let spares = &recorder.known.spares;
            let is_opening = expander.output.is_empty() && pragmas.is_empty() && !recording.tokens.is_empty();
            if is_opening {
                recorder.opening = Some(Opening { recording: recording.clone(), shift, spares: spares.clone() });
            }
            let start = expander.sources.mark();
            expander.sources.append(&recording.sources, shift, span, moved);
            expander.records.append(&recording.records, |span| Span::new(moved(span.start()), moved(span.end())));
            expander.macros.replay(&recording.macros, shift);
            pragmas.extend(recording.pragmas.iter().map(|pragma| Pragma {
                token_index: pragma.token_index + expander.output.len(),
                span: shift.span(pragma.span),
                ..pragma.clone()
            }));
            if is_opening && let Some(tokens) = spares.take(recording, shift) {
                expander.output = tokens;
            } else {
                // Whatever follows a header is seldom longer than it, and room that stays unused is never touched.
                expander.output.reserve(recording.tokens.len() * if is_opening { 2 } else { 1 });
                append_shifted(&mut expander.output, &recording.tokens, shift);
            }
            expander.tokens_left -= recording.spent;
            recording.was_replayed.store(true, Relaxed);
            recorder.covered_text += expander.sources.text_since(start);
            return true;
        }
    }
    false
}

/// The state of the preprocessor just before a header that it reads.
pub(crate) struct Start {
    header: HeaderId,
    guard: Guard,
    macros: MacroMark,
    searches: usize,
    sources: Mark,
    tokens: usize,
    pragmas: usize,
    records: RecordCounts,
    diagnostics: usize,
    tokens_left: usize,
    covered_text: usize,
}

impl Start {
    pub fn new(header: HeaderId, shared: &mut Shared<'_>, expander: &mut Expander<'_>) -> Self {
        Self {
            header,
            guard: shared.headers.get(header).guard,
            macros: expander.macros.start_header(),
            searches: shared.headers.search_count(),
            sources: expander.sources.mark(),
            tokens: expander.output.len(),
            pragmas: shared.pragmas.len(),
            records: expander.records.counts(),
            diagnostics: expander.diagnostics.len(),
            tokens_left: expander.tokens_left,
            covered_text: shared.recorder.as_ref().map_or(0, |recorder| recorder.covered_text),
        }
    }

    /// Makes a recording of the header, if it `was_read` without a diagnostic and is worth one.
    pub fn finish(self, was_read: bool, shared: &mut Shared<'_>, expander: &mut Expander<'_>) {
        expander.macros.end_header(&self.macros);
        let Shared { headers, pragmas, recorder: Some(recorder), .. } = shared else { return };
        let text = expander.sources.text_since(self.sources);
        let new_text = text - (recorder.covered_text - self.covered_text);
        let is_quiet = was_read && !expander.aborted && expander.diagnostics.len() == self.diagnostics;
        if !is_quiet || new_text < LEAST_TEXT || new_text * LEAST_NEW_PART < text {
            return;
        }
        if !recorder.known.wants_more_of(headers.get(self.header)) {
            return;
        }
        let macros = expander.macros.exchange(&self.macros);
        if PLACE_MACROS.into_iter().any(|name| macros.reads(name)) {
            return;
        }
        let own = |pragma: &Pragma| Pragma { token_index: pragma.token_index - self.tokens, ..pragma.clone() };
        recorder.covered_text += new_text;
        recorder.recorded.push(Recording {
            macros,
            searches: headers.searches_since(self.searches, self.header, self.guard),
            sources: expander.sources.excerpt(self.sources),
            tokens: expander.output[self.tokens..].to_vec(),
            pragmas: pragmas[self.pragmas..].iter().map(own).collect(),
            records: expander.records.since(self.records),
            spent: self.tokens_left - expander.tokens_left,
            was_replayed: AtomicBool::new(false),
            misses: AtomicUsize::new(0),
            summary: OnceLock::new(),
        });
    }
}
