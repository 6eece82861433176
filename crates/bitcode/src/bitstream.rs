//! LLVM's bitstream container: nested blocks of records, packed from the low bit of 32-bit words.

/// The width of an abbreviation id inside every block that we write.
const ID_WIDTH: u32 = 3;
const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED: u32 = 3;
/// The id of a block's first abbreviation, which for us is always the one for text.
const TEXT_ABBREVIATION: u32 = 4;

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
        bytes.extend_from_slice(b"BC\xC0\xDE");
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

    pub fn record<T: Copy + Into<u64>>(&mut self, code: u32, operands: &[T]) {
        self.fixed(UNABBREVIATED, ID_WIDTH);
        self.variable(code.into(), 6);
        self.variable(operands.len() as u64, 6);
        for &operand in operands {
            self.variable(operand.into(), 6);
        }
    }

    /// Lets the current block hold [`Self::text`] records: a code, a number if `numbered`, and an array of bytes.
    pub fn define_text_abbreviation(&mut self, numbered: bool) {
        const FIXED: u32 = 1;
        const VARIABLE: u32 = 2;
        const ARRAY: u32 = 3;
        let fields = [(VARIABLE, Some(6)), (VARIABLE, Some(6)), (ARRAY, None), (FIXED, Some(8))];
        let fields = &fields[usize::from(!numbered)..];
        self.fixed(DEFINE_ABBREVIATION, ID_WIDTH);
        self.variable(fields.len() as u64, 5);
        for &(encoding, width) in fields {
            // The low bit is clear because the field is not a literal.
            self.fixed(encoding << 1, 4);
            width.into_iter().for_each(|width| self.variable(width, 5));
        }
    }

    pub fn text(&mut self, code: u32, number: Option<u32>, text: &str) {
        self.fixed(TEXT_ABBREVIATION, ID_WIDTH);
        self.variable(code.into(), 6);
        number.into_iter().for_each(|number| self.variable(number.into(), 6));
        self.variable(text.len() as u64, 6);
        let (words, rest) = text.as_bytes().as_chunks();
        words.iter().for_each(|&word| self.fixed(u32::from_le_bytes(word), 32));
        rest.iter().for_each(|&byte| self.fixed(byte.into(), 8));
    }
}

/// A signed number as an operand: the magnitude, with the sign in the low bit.
pub(crate) fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}
