//! Who includes whom, by file name alone and whatever the conditions. Checking a shader tells for sure.

use std::collections::VecDeque;

use hlslc_manifest::is_header;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::{Files, name_of};
use crate::lexical::included_names;

pub(crate) struct IncludeGraph {
    /// Sorted.
    pub paths: Vec<String>,
    /// By the lower-case name that they include.
    includers: FxHashMap<String, Vec<usize>>,
}

impl IncludeGraph {
    pub fn new(mut paths: Vec<String>, files: &Files) -> Self {
        paths.sort();
        paths.dedup();
        let mut includers = FxHashMap::<_, Vec<_>>::default();
        for (index, path) in paths.iter().enumerate() {
            for name in included_names(&files.glance_at(path).unwrap_or("".into())) {
                includers.entry(name_of(name).to_lowercase()).or_default().push(index);
            }
        }
        Self { paths, includers }
    }

    /// The nearest first.
    pub fn shaders_above(&self, path: &str) -> Vec<&str> {
        let (mut pending, mut seen, mut shaders) = (VecDeque::from([path]), FxHashSet::default(), Vec::new());
        while let Some(included) = pending.pop_front() {
            let includers = self.includers.get(&name_of(included).to_lowercase()).into_iter().flatten();
            for includer in includers.filter(|&&index| seen.insert(index)).map(|&index| self.paths[index].as_str()) {
                pending.push_back(includer);
                shaders.extend(Some(includer).filter(|&includer| !is_header(includer) && includer != path));
            }
        }
        shaders
    }
}
