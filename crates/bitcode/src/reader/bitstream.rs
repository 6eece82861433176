//! Reads LLVM's bitstream: nested blocks of records, each a code and a list of numbers.
//!
//! Every entry starts with an id, whose width the enclosing block sets. Ids 0 to 3 end a block, start one, define an
//! abbreviation and start a plain record. A higher id names an abbreviation, which says how each field of the record
//! is packed. So `[literal 1, array of 8 bits]` makes a string cost a length and a byte a character. The `BLOCKINFO`
//! block defines abbreviations that every block of some kind starts with.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::codes::entry::{DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION};
use crate::codes::{MAGIC, block, encoding, info};

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
/// An abbreviation's literals take no bits, so this bounds the fields that one record can have for free.
const MAX_ABBREVIATION_FIELDS: u64 = 64;

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    /// In chunks of this width, whose top bit says that another follows.
    Variable(u32),
    Char6,
    /// A length, and that many elements in the encoding that comes next.
    Array,
    Blob,
}

type Abbreviation = Rc<[Encoding]>;

struct Block {
    kind: u32,
    id_width: u32,
    /// How many abbreviations `BLOCKINFO` gave it. Its own are numbered after them.
    inherited: usize,
    own: Vec<Abbreviation>,
}

pub enum Event<'a> {
    /// A block of this kind starts.
    Enter(u32),
    Leave,
    /// `block` is the kind of the innermost block.
    Record {
        block: u32,
        code: u32,
        fields: &'a [u64],
    },
}

/// Tells `visit` what is in the first outermost block, and skips whole any block whose kind is not among `wanted`.
/// Gives `None` if the stream is malformed or `visit` does.
pub fn read(bytes: &[u8], wanted: &[u32], visit: impl FnMut(Event) -> Option<()>) -> Option<()> {
    Reader { bytes: bytes.strip_prefix(MAGIC)?, position: 0, shared: FxHashMap::default() }.read(wanted, visit)
}

/// Each method gives `None` if the stream is malformed.
struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: u64,
    shared: FxHashMap<u32, Vec<Abbreviation>>,
}

impl Reader<'_> {
    fn read(&mut self, wanted: &[u32], mut visit: impl FnMut(Event) -> Option<()>) -> Option<()> {
        let mut open: Vec<Block> = Vec::new();
        let mut record = Vec::new();
        // The kind of block that `BLOCKINFO` is describing.
        let mut described = None;
        loop {
            match self.fixed(open.last().map_or(2, |block| block.id_width))? as u32 {
                END_BLOCK => {
                    self.align();
                    open.pop()?;
                    visit(Event::Leave)?;
                    if open.is_empty() {
                        return Some(());
                    }
                }
                ENTER_BLOCK => {
                    let (block, words) = self.block_header()?;
                    if block.kind == block::INFO || wanted.contains(&block.kind) {
                        visit(Event::Enter(block.kind))?;
                        open.push(block);
                    } else {
                        self.position += 32 * words;
                    }
                }
                DEFINE_ABBREVIATION => {
                    let abbreviation = self.abbreviation()?;
                    match open.last_mut()? {
                        Block { kind: block::INFO, .. } => {
                            self.shared.entry(described?).or_default().push(abbreviation)
                        }
                        block => block.own.push(abbreviation),
                    }
                }
                id => {
                    let block = open.last()?;
                    self.record(block, id, &mut record)?;
                    let (&code, fields) = record.split_first()?;
                    match (block.kind, u32::try_from(code).ok()?) {
                        (block::INFO, info::SET_BLOCK) => described = fields.first().map(|&kind| kind as u32),
                        (block::INFO, _) => {}
                        (block, code) => visit(Event::Record { block, code, fields })?,
                    }
                }
            }
        }
    }

    /// Also gives the block's length in words.
    fn block_header(&mut self) -> Option<(Block, u64)> {
        let kind = u32::try_from(self.variable(8)?).ok()?;
        let id_width = self.width()?;
        self.align();
        let inherited = self.shared.get(&kind).map_or(0, Vec::len);
        Some((Block { kind, id_width, inherited, own: Vec::new() }, self.fixed(32)?))
    }

    fn width(&mut self) -> Option<u32> {
        self.variable(4).filter(|width| (1..=32).contains(width)).map(|width| width as u32)
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        let count = self.variable(5).filter(|&count| count <= MAX_ABBREVIATION_FIELDS)?;
        (0..count).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Option<Encoding> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Encoding::Literal);
        }
        Some(match self.fixed(3)? as u32 {
            kind @ (encoding::FIXED | encoding::VARIABLE) => match self.variable(5)? {
                0 => Encoding::Literal(0),
                width @ 1..=32 if kind == encoding::FIXED => Encoding::Fixed(width as u32),
                width @ 2..=32 => Encoding::Variable(width as u32),
                _ => return None,
            },
            encoding::ARRAY => Encoding::Array,
            encoding::CHAR6 => Encoding::Char6,
            encoding::BLOB => Encoding::Blob,
            _ => return None,
        })
    }

    /// Fills `record` with the code and then the fields.
    fn record(&mut self, block: &Block, id: u32, record: &mut Vec<u64>) -> Option<()> {
        record.clear();
        let Some(index) = id.checked_sub(FIRST_ABBREVIATION).map(|index| index as usize) else {
            record.push(self.variable(6)?);
            return self.array(Encoding::Variable(6), record);
        };
        let abbreviation = Rc::clone(match index.checked_sub(block.inherited) {
            Some(own) => block.own.get(own)?,
            None => self.shared.get(&block.kind)?.get(index)?,
        });
        let mut encodings = abbreviation.iter().copied();
        while let Some(encoding) = encodings.next() {
            match encoding {
                Encoding::Array => self.array(encodings.next()?, record)?,
                Encoding::Blob => {
                    let length = self.variable(6)?;
                    self.align();
                    for _ in 0..length {
                        record.push(self.fixed(8)?);
                    }
                    self.align();
                }
                _ => record.push(self.scalar(encoding)?),
            }
        }
        Some(())
    }

    fn array(&mut self, element: Encoding, record: &mut Vec<u64>) -> Option<()> {
        // Elements that take no bits would never reach the end of the stream.
        if matches!(element, Encoding::Literal(_)) {
            return None;
        }
        for _ in 0..self.variable(6)? {
            record.push(self.scalar(element)?);
        }
        Some(())
    }

    fn scalar(&mut self, encoding: Encoding) -> Option<u64> {
        match encoding {
            Encoding::Literal(value) => Some(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => Some(CHAR6[self.fixed(6)? as usize].into()),
            Encoding::Array | Encoding::Blob => None,
        }
    }

    /// `width` is from 1 to 32.
    fn fixed(&mut self, width: u32) -> Option<u64> {
        let end = self.position + u64::from(width);
        let rest = self.bytes.get(usize::try_from(self.position / 8).ok()?..)?;
        let window = match rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None if end > 8 * self.bytes.len() as u64 => return None,
            None => rest.iter().rfold(0, |window, &byte| window << 8 | u64::from(byte)),
        };
        let value = window >> (self.position % 8) & ((1 << width) - 1);
        self.position = end;
        Some(value)
    }

    fn variable(&mut self, width: u32) -> Option<u64> {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Some(value);
            }
        }
        None
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}
