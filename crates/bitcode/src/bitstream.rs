//! LLVM's bitstream container: nested blocks of records, packed from the low bit of 32-bit words.

use smallvec::SmallVec;

use crate::codes::entry::*;
use crate::codes::{MAGIC, encoding};

/// The width of an abbreviation id inside every block that we write.
const ID_WIDTH: u32 = 3;

/// A field of an abbreviation.
#[derive(Clone, Copy)]
enum Field {
    Literal(u32),
    Fixed(u32),
    Variable(u32),
    /// Of the field after it.
    Array,
}

/// A short form for the records with one code whose operands start in one way.
pub(crate) struct Abbreviation {
    pub code: u32,
    /// The operands that every such record starts with, which take no room.
    pub prefix: &'static [u32],
    /// How many operands follow them; `None` for any number.
    pub count: Option<usize>,
}

/// An open block: where its length goes, and the id width around it.
#[must_use]
pub(crate) struct OpenBlock {
    length_at: usize,
    outer_width: u32,
}

pub(crate) struct Bitstream {
    bytes: Vec<u8>,
    /// Bits that do not fill a word yet, and how many they are.
    pending: u64,
    pending_count: u32,
    id_width: u32,
}

impl Bitstream {
    pub fn new(capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend_from_slice(MAGIC);
        Self { bytes, pending: 0, pending_count: 0, id_width: 2 }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    #[inline]
    fn fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_count;
        self.pending_count += width;
        if self.pending_count >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_count -= 32;
        }
    }

    /// Chunks of `width` bits, whose top bit says that another follows.
    #[inline]
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_count) % 32);
    }

    pub fn enter(&mut self, block_id: u32) -> OpenBlock {
        self.fixed(ENTER_BLOCK, self.id_width);
        self.variable(block_id.into(), 8);
        self.variable(ID_WIDTH.into(), 4);
        self.align();
        let block = OpenBlock { length_at: self.bytes.len(), outer_width: self.id_width };
        self.fixed(0, 32);
        self.id_width = ID_WIDTH;
        block
    }

    pub fn exit(&mut self, block: OpenBlock) {
        self.fixed(END_BLOCK, ID_WIDTH);
        self.align();
        let words = (self.bytes.len() - block.length_at) / 4 - 1;
        self.bytes[block.length_at..][..4].copy_from_slice(&(words as u32).to_le_bytes());
        self.id_width = block.outer_width;
    }

    /// A number in the form that operands have. Nearly all take one chunk or two.
    #[inline]
    fn operand(&mut self, value: u64) {
        match value as u32 {
            _ if value >= 1 << 10 => self.variable(value, 6),
            small @ ..32 => self.fixed(small, 6),
            two => self.fixed(two & 31 | 32 | (two >> 5) << 6, 12),
        }
    }

    pub fn record<T: Copy + Into<u64>>(&mut self, code: u32, operands: &[T]) {
        self.fixed(UNABBREVIATED, ID_WIDTH);
        self.operand(code.into());
        self.operand(operands.len() as u64);
        for &operand in operands {
            self.operand(operand.into());
        }
    }

    fn define(&mut self, fields: &[Field]) {
        self.fixed(DEFINE_ABBREVIATION, ID_WIDTH);
        self.variable(fields.len() as u64, 5);
        for &field in fields {
            // The low bit marks a literal; the three above it are any other field's encoding.
            let ((tag, tag_width), argument) = match field {
                Field::Literal(value) => ((1, 1), Some((value, 8))),
                Field::Fixed(width) => ((encoding::FIXED << 1, 4), Some((width, 5))),
                Field::Variable(width) => ((encoding::VARIABLE << 1, 4), Some((width, 5))),
                Field::Array => ((encoding::ARRAY << 1, 4), None),
            };
            self.fixed(tag, tag_width);
            if let Some((value, width)) = argument {
                self.variable(value.into(), width);
            }
        }
    }

    /// Makes these the abbreviations of the current block, for [`Self::short_record`].
    pub fn define_abbreviations(&mut self, abbreviations: &[Abbreviation; 4]) {
        for &Abbreviation { code, prefix, count } in abbreviations {
            let mut fields: SmallVec<[_; 8]> = [code].iter().chain(prefix).map(|&it| Field::Literal(it)).collect();
            fields.extend(count.is_none().then_some(Field::Array));
            fields.extend(std::iter::repeat_n(Field::Variable(6), count.unwrap_or(1)));
            self.define(&fields);
        }
    }

    /// A record, in short form if one of the block's `abbreviations` fits it.
    #[inline]
    pub fn short_record(&mut self, abbreviations: &[Abbreviation; 4], code: u32, operands: &[u32]) {
        let fits = |it: &Abbreviation| {
            it.code == code && it.count.is_none_or(|count| it.prefix.len() + count == operands.len())
        };
        let Some(index) = abbreviations.iter().position(fits) else { return self.record(code, operands) };
        let (prefix, rest) = operands.split_at(abbreviations[index].prefix.len());
        debug_assert_eq!(prefix, abbreviations[index].prefix);
        self.fixed(FIRST_ABBREVIATION + index as u32, ID_WIDTH);
        if abbreviations[index].count.is_none() {
            self.operand(rest.len() as u64);
        }
        for &operand in rest {
            self.operand(operand.into());
        }
    }

    /// Lets the current block hold [`Self::text`] records: a code, a number if `numbered`, and an array of bytes.
    pub fn define_text_abbreviation(&mut self, numbered: bool) {
        self.define(&[Field::Variable(6), Field::Variable(6), Field::Array, Field::Fixed(8)][usize::from(!numbered)..]);
    }

    pub fn text(&mut self, code: u32, number: Option<u32>, text: &str) {
        self.fixed(FIRST_ABBREVIATION, ID_WIDTH);
        self.variable(code.into(), 6);
        if let Some(number) = number {
            self.variable(number.into(), 6);
        }
        self.variable(text.len() as u64, 6);
        let (words, rest) = text.as_bytes().as_chunks();
        for &word in words {
            self.fixed(u32::from_le_bytes(word), 32);
        }
        for &byte in rest {
            self.fixed(byte.into(), 8);
        }
    }
}

/// A signed number as an operand: the magnitude, with the sign in the low bit.
pub(crate) fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}
