//! A library's `RDAT` part. Its sections are a pool of strings, a pool of lists, and tables of records that refer to
//! both by offset.

use crate::bytes::Fields;
use crate::{Malformed, Part, Result};

pub(crate) const MALFORMED: Malformed = Malformed("the library's runtime data");

/// The kinds of section.
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
pub(crate) const FUNCTIONS: u32 = 4;
pub(crate) const SUBOBJECTS: u32 = 6;

pub(crate) struct RuntimeData<'a>(Vec<Part<'a>>);

impl<'a> RuntimeData<'a> {
    /// A part that is absent has no records.
    pub fn parse(part: Option<&'a [u8]>) -> Result<Self> {
        part.map_or(Some(Vec::new()), |part| Part::list(part, 4)).map(Self).ok_or(MALFORMED)
    }

    fn section(&self, kind: u32) -> &'a [u8] {
        self.0.iter().find(|section| section.name == kind.to_le_bytes()).map_or(&[], |section| section.bytes)
    }

    /// A table starts with the number of its records and the length of each.
    pub fn records(&self, kind: u32) -> Result<Vec<&'a [u8]>> {
        let table = self.section(kind);
        if table.is_empty() {
            return Ok(Vec::new());
        }
        let length = table.size(4).filter(|&length| length > 0).ok_or(MALFORMED)?;
        Ok(table[8..].chunks_exact(length).take(table.size(0).ok_or(MALFORMED)?).collect())
    }

    pub fn text(&self, offset: u32) -> Option<String> {
        self.section(STRINGS).text(offset as usize)
    }

    /// A list starts with its length. `start` counts words, and is all ones for no list.
    pub fn list(&self, start: u32) -> Result<Vec<u32>> {
        if start == u32::MAX {
            return Ok(Vec::new());
        }
        let read = || -> Option<_> {
            let list = self.section(LISTS).get((start as usize).checked_mul(4)?..)?;
            (1..=list.size(0)?).map(|index| list.word(4 * index)).collect()
        };
        read().ok_or(MALFORMED)
    }
}
