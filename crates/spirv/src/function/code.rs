//! A function's words, into which instructions can be put after the fact.

use crate::binary::Section;
use std::ops::Range;

struct Insertion {
    position: u32,
    /// Orders insertions at one position.
    sequence: u32,
    words: Range<usize>,
}

#[derive(Default)]
pub struct Code {
    /// Where instructions go now: the body, or an insertion that is being made.
    pub section: Section,
    /// The `OpVariable`s, which must open the first block.
    pub variables: Section,
    inserted: Section,
    insertions: Vec<Insertion>,
    spare: Vec<Section>,
}

impl Code {
    pub fn new(instructions: usize) -> Self {
        Self {
            section: Section::with_capacity(4 * instructions),
            inserted: Section::with_capacity(2 * instructions),
            insertions: Vec::with_capacity(instructions / 4),
            ..Self::default()
        }
    }

    /// Diverts what is written, until the result is handed to [`Code::end_insertion`]. Insertions may nest.
    pub fn begin_insertion(&mut self) -> Section {
        std::mem::replace(&mut self.section, self.spare.pop().unwrap_or_default())
    }

    pub fn end_insertion(&mut self, outer: Section, position: u32, sequence: u32) {
        let mut inner = std::mem::replace(&mut self.section, outer);
        let start = self.inserted.position();
        self.inserted.append(inner.words());
        self.inserted.has_overflowed |= inner.has_overflowed;
        self.insertions.push(Insertion { position, sequence, words: start..self.inserted.position() });
        inner.clear();
        self.spare.push(inner);
    }

    pub fn finish(mut self, output: &mut Section) {
        output.has_overflowed |= self.section.has_overflowed || self.inserted.has_overflowed;
        output.append(self.variables.words());
        // They are nearly in order already, which the stable sort makes use of.
        self.insertions.sort_by_key(|insertion| u64::from(insertion.position) << 32 | u64::from(insertion.sequence));
        let mut done = 0;
        for insertion in self.insertions {
            output.append(&self.section.words()[done..insertion.position as usize]);
            output.append(&self.inserted.words()[insertion.words]);
            done = insertion.position as usize;
        }
        output.append(&self.section.words()[done..]);
    }
}
