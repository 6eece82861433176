//! Attributes. A function or a call has a list of groups, each of which is on the function, its result or a parameter.

use rustc_hash::FxHashMap;

use super::text;
use crate::codes::attribute::{FLAG, FLAG_AND_NUMBER, KEY, KEY_AND_TEXT};

/// By their numbers in bitcode.
#[rustfmt::skip]
const WORDS: [&str; 46] = [
    "", "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias", "nobuiltin",
    "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind",
    "optsize", "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq",
    "sspstrong", "sret", "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
    "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent",
    "safestack", "argmemonly",
];

#[derive(Default)]
pub(crate) struct Group {
    pub id: u64,
    /// As assembly spells them.
    pub words: Vec<String>,
    /// Keys with their texts, which may be empty.
    pub strings: Vec<(String, String)>,
}

#[derive(Default)]
pub(crate) struct AttributeTable {
    /// By id, each with what it is on.
    groups: FxHashMap<u64, (u64, Group)>,
    /// The id of the group for a list, which is numbered from 1, and a place.
    lists: FxHashMap<(u64, u64), u64>,
    list_count: u64,
}

impl AttributeTable {
    /// The group of `list` that is on the function, the result (0) or a parameter (from 1).
    pub fn group(&self, list: u64, place: u64) -> Option<&Group> {
        self.groups.get(self.lists.get(&(list, place))?).map(|(_, group)| group)
    }

    pub(super) fn add_group(&mut self, fields: &[u64]) -> Option<()> {
        let (&[id, place], rest) = fields.split_first_chunk()?;
        let mut rest = rest.iter().copied();
        let mut group = Group { id, ..Group::default() };
        while let Some(form) = rest.next() {
            let mut string = || text(&rest.by_ref().take_while(|&field| field != 0).collect::<Vec<_>>());
            match form {
                KEY => group.strings.push((string(), String::new())),
                KEY_AND_TEXT => group.strings.push((string(), string())),
                FLAG => group.words.push(WORDS.get(rest.next()? as usize)?.to_string()),
                FLAG_AND_NUMBER => group.words.push(match *WORDS.get(rest.next()? as usize)? {
                    "align" => format!("align {}", rest.next()?),
                    word => format!("{word}({})", rest.next()?),
                }),
                _ => return None,
            }
        }
        self.groups.insert(id, (place, group));
        Some(())
    }

    pub(super) fn add_list(&mut self, groups: &[u64]) -> Option<()> {
        self.list_count += 1;
        for id in groups {
            self.lists.insert((self.list_count, self.groups.get(id)?.0), *id);
        }
        Some(())
    }
}
