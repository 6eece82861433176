//! Reads LLVM's bitstream into a tree of blocks and records, with abbreviations expanded.

use rustc_hash::FxHashMap;

pub struct Record {
    pub code: u64,
    pub fields: Vec<u64>,
}

pub enum Item {
    Record(Record),
    Block(Block),
}

pub struct Block {
    pub id: u64,
    pub items: Vec<Item>,
}

impl Block {
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.items.iter().filter_map(|item| if let Item::Record(record) = item { Some(record) } else { None })
    }

    pub fn blocks(&self, id: u64) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(move |item| match item {
            Item::Block(block) if block.id == id => Some(block),
            _ => None,
        })
    }
}

/// How one field of an abbreviated record is written.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    /// The next encoding is that of the elements.
    Array,
    Letter,
}

type Abbreviation = Vec<Encoding>;

const BLOCK_INFO: u64 = 0;
const LETTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
    /// The abbreviations that every block of an id starts with.
    shared: FxHashMap<u64, Vec<Abbreviation>>,
}

/// The first block of a bitcode file, which is the module.
pub fn read(bytes: &[u8]) -> Option<Block> {
    const MAGIC_AND_FIRST_ID: usize = 32 + 2;
    Reader { bytes, position: MAGIC_AND_FIRST_ID, shared: FxHashMap::default() }.block()
}

impl Reader<'_> {
    fn fixed(&mut self, width: u32) -> Option<u64> {
        let bytes = self.bytes.get(self.position / 8..(self.position + width as usize).div_ceil(8))?;
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)) >> (self.position % 8);
        self.position += width as usize;
        Some(bits & ((1 << width) - 1))
    }

    fn variable(&mut self, width: u32) -> Option<u64> {
        let continues = 1 << (width - 1);
        let mut number = 0;
        for shift in (0..64).step_by(width as usize - 1) {
            let piece = self.fixed(width)?;
            number |= (piece & !continues) << shift;
            if piece & continues == 0 {
                return Some(number);
            }
        }
        None
    }

    fn block(&mut self) -> Option<Block> {
        let id = self.variable(8)?;
        let id_width = self.variable(4)? as u32;
        self.position = self.position.next_multiple_of(32) + 32;
        let mut abbreviations = self.shared.get(&id).cloned().unwrap_or_default();
        let mut block = Block { id, items: Vec::new() };
        loop {
            match self.fixed(id_width)? {
                0 => {
                    self.position = self.position.next_multiple_of(32);
                    return Some(block);
                }
                1 => block.items.push(Item::Block(self.block()?)),
                2 if id == BLOCK_INFO => {
                    // The latest record names the block that the abbreviation is for.
                    let owner = *block.records().last()?.fields.first()?;
                    let abbreviation = self.abbreviation()?;
                    self.shared.entry(owner).or_default().push(abbreviation);
                }
                2 => abbreviations.push(self.abbreviation()?),
                3 => {
                    let code = self.variable(6)?;
                    let fields = (0..self.variable(6)?).map(|_| self.variable(6)).collect::<Option<_>>()?;
                    block.items.push(Item::Record(Record { code, fields }));
                }
                number => block.items.push(Item::Record(self.abbreviated(abbreviations.get(number as usize - 4)?)?)),
            }
        }
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        (0..self.variable(5)?).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Option<Encoding> {
        if self.fixed(1)? == 1 {
            return Some(Encoding::Literal(self.variable(8)?));
        }
        match self.fixed(3)? {
            1 => Some(Encoding::Fixed(self.variable(5)? as u32)),
            2 => Some(Encoding::Variable(self.variable(5)? as u32)),
            3 => Some(Encoding::Array),
            4 => Some(Encoding::Letter),
            _ => None,
        }
    }

    fn abbreviated(&mut self, abbreviation: &Abbreviation) -> Option<Record> {
        let mut encodings = abbreviation.iter().copied();
        let mut record = Record { code: self.field(encodings.next()?)?, fields: Vec::new() };
        while let Some(encoding) = encodings.next() {
            let (count, encoding) = match encoding {
                Encoding::Array => (self.variable(6)?, encodings.next()?),
                _ => (1, encoding),
            };
            for _ in 0..count {
                record.fields.push(self.field(encoding)?);
            }
        }
        Some(record)
    }

    fn field(&mut self, encoding: Encoding) -> Option<u64> {
        match encoding {
            Encoding::Literal(number) => Some(number),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Letter => Some(LETTERS[self.fixed(6)? as usize].into()),
            Encoding::Array => None,
        }
    }
}
