//! A library's functions, and the resources that each uses.
//!
//! These come from the `RDAT` part, whose sections are a pool of strings, a pool of lists, and tables of records that
//! refer to both by offset. Its table of resources is in the order of [`Resources::bindings`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::shader::FLAGS_TAG;
use super::{Budget, Resources, requirements};
use crate::bytes::Fields;
use crate::module::Module;
use crate::{Malformed, Part, Result};

const MALFORMED: Malformed = Malformed("the library's runtime data");

/// The kinds of section.
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const FUNCTIONS: u32 = 4;

/// The offsets of the fields of a function's record.
const SYMBOL_AT: usize = 0;
const NAME_AT: usize = 4;
const RESOURCES_AT: usize = 8;
const KIND_AT: usize = 16;
const FEATURES_AT: usize = 28;

/// A feature that only decides which stages may call a function.
const USES_DERIVATIVES: u64 = 1 << 40;

#[derive(Debug)]
pub struct Library {
    pub resources: Resources,
    /// Sorted by name.
    pub functions: Vec<Function>,
}

#[derive(Debug)]
pub struct Function {
    /// It is mangled, unless the function is an entry point of a stage that pipelines have too.
    pub name: String,
    /// As that of a [`Shader`](super::Shader).
    pub version: u32,
    pub requirements: u64,
    /// Indices into [`Resources::bindings`].
    pub bindings: Vec<usize>,
    /// Indices into [`Resources::buffers`].
    pub buffers: Vec<usize>,
}

impl Library {
    pub(super) fn read(
        module: &Module,
        version: u32,
        runtime_data: Option<&[u8]>,
        resources: Resources,
        budget: &Budget,
    ) -> Result<Self> {
        let sections = runtime_data.map_or(Some(Vec::new()), |data| Part::list(data, 4)).ok_or(MALFORMED)?;
        let section = |kind: u32| {
            let found = sections.iter().find(|section| section.name == kind.to_le_bytes());
            found.map_or(&[][..], |section| section.bytes)
        };
        let entries = module.list("dx.entryPoints");
        let flags: FxHashMap<_, _> =
            entries.map(|entry| (entry.at(1).text(), entry.at(4).tagged(FLAGS_TAG).long_number())).collect();
        let buffers: FxHashMap<_, _> = resources.buffers.iter().map(|buffer| &buffer.name).zip(0..).collect();

        let mut functions = Vec::new();
        for record in records(section(FUNCTIONS)).ok_or(MALFORMED)? {
            let word = |offset| record.word(offset).ok_or(MALFORMED);
            let text = |offset| budget.name(section(STRINGS).text(word(offset)? as usize).as_deref());
            let features = u64::from(word(FEATURES_AT)?) | u64::from(word(FEATURES_AT + 4)?) << 32;
            let name = text(SYMBOL_AT)?;
            let own_flags = flags.get(&Some(&name)).or(flags.get(&Some(&text(NAME_AT)?))).copied();
            let mut function = Function {
                version: word(KIND_AT)? << 16 | version & 0xffff,
                requirements: requirements(features & !USES_DERIVATIVES, own_flags.unwrap_or(0)),
                name,
                bindings: Vec::new(),
                buffers: Vec::new(),
            };
            let mut seen = FxHashSet::default();
            for index in list(section(LISTS), word(RESOURCES_AT)?).ok_or(MALFORMED)? {
                let name = budget.name(Some(&resources.bindings.get(index).ok_or(MALFORMED)?.0))?;
                if seen.insert(index) {
                    function.bindings.push(index);
                    function.buffers.extend(buffers.get(&name));
                }
            }
            functions.push(function);
        }
        functions.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { resources, functions })
    }
}

/// A table starts with the number of its records and the length of each.
fn records(table: &[u8]) -> Option<Vec<&[u8]>> {
    if table.is_empty() {
        return Some(Vec::new());
    }
    let length = table.size(4).filter(|&length| length > 0)?;
    Some(table.get(8..)?.chunks_exact(length).take(table.size(0)?).collect())
}

/// A list starts with its length. `start` counts words, and is all ones for no list.
fn list(pool: &[u8], start: u32) -> Option<Vec<usize>> {
    if start == u32::MAX {
        return Some(Vec::new());
    }
    let list = pool.get((start as usize).checked_mul(4)?..)?;
    (1..=list.size(0)?).map(|index| list.size(4 * index)).collect()
}
