//! The searches for files that a header makes, and whether another compilation's have the same results.
//!
//! A recorded header's searches are made again, in order. So the resolver hears the same questions as if the header
//! were read, and a file that has changed, or that now hides another, is noticed.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Guard, Header, HeaderId, Headers};

/// One `#include` or `__has_include`.
pub(crate) struct Search {
    pub name: Box<str>,
    pub angled: bool,
    /// The files that were being read, the outermost first.
    pub open: SmallVec<[HeaderId; 8]>,
    /// Each with the guard that it had at the time.
    pub found: SmallVec<[(HeaderId, Guard); 1]>,
}

/// The searches within one header. Their ids are indices into `files`, and `open` starts with that header.
pub(crate) struct Searches {
    /// The header and each file that it found, as they were when it first did.
    files: Vec<Header>,
    /// Their guards after the header.
    final_guards: Vec<Guard>,
    searches: Vec<Search>,
}

impl Searches {
    /// The header itself.
    pub fn header(&self) -> &Header {
        &self.files[0]
    }

    /// How many files are open at most, with the header.
    pub fn depth(&self) -> usize {
        self.searches.iter().map(|search| search.open.len()).max().unwrap_or(0) + 1
    }
}

impl Headers<'_> {
    pub fn search_count(&self) -> usize {
        self.log.as_ref().map_or(0, Vec::len)
    }

    /// The searches from number `first` on, which were made within `header`. That had `guard` before it was read.
    pub fn searches_since(&self, first: usize, header: HeaderId, guard: Guard) -> Searches {
        let mut result = Searches { files: Vec::new(), final_guards: Vec::new(), searches: Vec::new() };
        let mut numbers = FxHashMap::default();
        let mut number = |id: HeaderId, guard: Guard| {
            *numbers.entry(id).or_insert_with(|| {
                result.files.push(Header { guard, ..self.headers[id.0].clone() });
                result.final_guards.push(self.headers[id.0].guard);
                HeaderId(result.files.len() - 1)
            })
        };
        number(header, guard);
        for search in self.log.iter().flat_map(|log| &log[first..]) {
            // A file is found before it is opened, so it has its number and the guard is not used.
            let open = search.open[self.open.len()..].iter().map(|&id| number(id, Guard::Never)).collect();
            let found = search.found.iter().map(|&(id, guard)| (number(id, guard), guard)).collect();
            result.searches.push(Search { name: search.name.clone(), angled: search.angled, open, found });
        }
        result
    }

    /// Makes the `recorded` searches from within `header`. If all have the same results, the files' guards become what
    /// reading the header would make them.
    pub fn repeat(&mut self, recorded: &Searches, header: HeaderId) -> bool {
        let outer_files = self.open.len();
        let outer_searches = self.search_count();
        let mut ids = Vec::with_capacity(recorded.files.len());
        let is_same = self.identify(header, HeaderId(0), recorded, &mut ids)
            && recorded.searches.iter().all(|search| {
                self.open.truncate(outer_files);
                self.open.extend(search.open.iter().map(|number| ids[number.0]));
                let found = self.find(&search.name, search.angled);
                found.len() == search.found.len()
                    && found.iter().zip(&search.found).all(|(&id, then)| self.identify(id, then.0, recorded, &mut ids))
            });
        self.open.truncate(outer_files);
        if is_same {
            for (id, &guard) in ids.into_iter().zip(&recorded.final_guards) {
                self.headers[id.0].guard = guard;
            }
        } else if let Some(log) = &mut self.log {
            log.truncate(outer_searches);
        }
        is_same
    }

    /// Whether `id` is the recorded file with this `number`. `ids` has those of the numbers so far.
    fn identify(&self, id: HeaderId, number: HeaderId, recorded: &Searches, ids: &mut Vec<HeaderId>) -> bool {
        if let Some(&known) = ids.get(number.0) {
            return known == id;
        }
        ids.push(id);
        let now = &self.headers[id.0];
        let then = &recorded.files[number.0];
        now.guard == then.guard && now.path == then.path && now.text == then.text
    }
}
