//! A library's functions, and the resources that each uses.
//!
//! These come from the `RDAT` part, whose table of resources is in the order of [`Resources::bindings`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Resources, requirements};
use crate::Result;
use crate::budget::Budget;
use crate::bytes::Fields;
use crate::entry::Entry;
use crate::module::Module;
use crate::runtime_data::{FUNCTIONS, MALFORMED, RuntimeData};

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
        let data = RuntimeData::parse(runtime_data)?;
        let flags: FxHashMap<_, _> = Entry::all(module).map(|entry| (entry.symbol(), entry.flags())).collect();
        let buffers: FxHashMap<_, _> = resources.buffers.iter().map(|buffer| &buffer.name).zip(0..).collect();

        let mut functions = Vec::new();
        for record in data.records(FUNCTIONS)? {
            let word = |offset| record.word(offset).ok_or(MALFORMED);
            let text = |offset| budget.name(data.text(word(offset)?).as_deref());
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
            for index in data.list(word(RESOURCES_AT)?)?.into_iter().map(|index| index as usize) {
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
