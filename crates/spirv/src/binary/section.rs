//! A run of instructions.

use super::{Id, Words};
use spirv::Op;

#[derive(Debug, Default)]
pub struct Section {
    words: Vec<u32>,
    /// Whether an instruction was too long to encode.
    pub has_overflowed: bool,
}

impl Section {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), has_overflowed: false }
    }

    /// An instruction whose operands are `parts`, one after another. The opcode may be one that we do not know.
    #[inline]
    pub fn write_numbered(&mut self, opcode: u32, parts: &[&[u32]]) {
        let length = 1 + parts.iter().map(|part| part.len()).sum::<usize>();
        self.has_overflowed |= length > usize::from(u16::MAX);
        self.words.reserve(length);
        self.words.push((length as u32) << 16 | opcode);
        for part in parts {
            self.words.extend(part.iter().copied());
        }
    }

    #[inline]
    pub fn write_parts(&mut self, op: Op, parts: &[&[u32]]) {
        self.write_numbered(op as u32, parts);
    }

    pub fn write(&mut self, op: Op, operands: &[u32]) {
        self.write_parts(op, &[operands]);
    }

    pub fn result(&mut self, op: Op, ty: Id, id: Id, operands: &[u32]) {
        self.write_parts(op, &[&[ty, id], operands]);
    }

    pub fn write_text(&mut self, op: Op, operands: &[u32], text: &str) {
        self.write_parts(op, &[operands, &string_words(text)]);
    }

    /// Whole instructions.
    pub fn append(&mut self, words: &[u32]) {
        self.words.extend_from_slice(words);
    }

    /// Where the next instruction will start.
    pub fn position(&self) -> usize {
        self.words.len()
    }

    pub fn patch(&mut self, position: usize, word: u32) {
        self.words[position] = word;
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The words, with the instructions in the order of one of their operands. Ties keep their order.
    pub fn sorted_by_operand(&self, operand: usize) -> Vec<u32> {
        let mut instructions = Vec::with_capacity(self.words.len() / 3);
        let mut rest = &self.words[..];
        while let Some(&first) = rest.first() {
            let instruction;
            (instruction, rest) = rest.split_at((first >> 16) as usize);
            instructions.push(instruction);
        }
        instructions.sort_by_key(|instruction| instruction[1 + operand]);
        instructions.concat()
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }
}

/// A literal string: its bytes and at least one zero.
pub fn string_words(text: &str) -> Words {
    let (whole, rest) = text.as_bytes().as_chunks();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    whole.iter().map(|&bytes| u32::from_le_bytes(bytes)).chain([last]).collect()
}
