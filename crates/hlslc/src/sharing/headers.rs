//! Keeps the preprocessor's recordings of headers from one compilation to the next.
//!
//! A recording holds symbols, so it comes with the names that they stand for. A compilation starts with a copy of those
//! names and adds its own. If it has recorded something, its names and recordings become the next *edition*, unless
//! another thread has published one meanwhile. Then its work is dropped, and a later compilation does it again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hlslc_preprocess::{Recording, Recordings};
use hlslc_source::Interner;
use rustc_hash::FxHashMap;

use crate::{Emit, Options, Target};

/// Names and recordings only grow, so an edition with more than this is followed by an empty one.
const MAX_NAMES: usize = 1 << 17;
const MAX_BYTES: usize = 48 << 20;

/// The options that change what the preprocessor makes of a header, besides the macros.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Dialect {
    is_spirv: bool,
    ignores_line_directives: bool,
    has_legacy_expansion: bool,
    keeps_records: bool,
}

#[derive(Default)]
struct Edition {
    names: Interner,
    recordings: Recordings,
}

#[derive(Default)]
pub(crate) struct HeaderCache(Mutex<FxHashMap<Dialect, Arc<Edition>>>);

impl HeaderCache {
    pub fn view(&self, options: &Options) -> HeaderView<'_> {
        let dialect = Dialect {
            is_spirv: options.target == Target::Spirv,
            ignores_line_directives: options.ignore_line_directives,
            has_legacy_expansion: options.legacy_macro_expansion,
            keeps_records: options.emit == Emit::Analysis,
        };
        let edition = self.editions().entry(dialect).or_default().clone();
        HeaderView { cache: self, dialect, edition }
    }

    fn editions(&self) -> MutexGuard<'_, FxHashMap<Dialect, Arc<Edition>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The edition that one compilation works with.
pub(crate) struct HeaderView<'a> {
    cache: &'a HeaderCache,
    dialect: Dialect,
    edition: Arc<Edition>,
}

impl HeaderView<'_> {
    /// The names that the compilation must start with.
    pub fn names(&self) -> Interner {
        self.edition.names.clone_to_extend()
    }

    pub fn recordings(&self) -> &Recordings {
        &self.edition.recordings
    }

    pub fn publish(self, recorded: Vec<Recording>, names: &Interner) {
        if recorded.is_empty() {
            return;
        }
        let mut editions = self.cache.editions();
        let current = editions.entry(self.dialect).or_default();
        if !Arc::ptr_eq(current, &self.edition) {
            return;
        }
        let mut recordings = current.recordings.clone();
        for recording in recorded {
            recordings.add(recording);
        }
        let is_full = names.count() > MAX_NAMES || recordings.bytes() > MAX_BYTES;
        *current = Arc::new(if is_full { Edition::default() } else { Edition { names: names.clone(), recordings } });
    }
}
