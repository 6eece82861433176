//! Reads LLVM's bitstream into a tree of blocks and records, with abbreviations expanded.

use hlslc_bitcode::reader::bitstream::{self, Event};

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

/// The first block of a bitcode file, which is the module.
pub fn read(bytes: &[u8]) -> Option<Block> {
    const KINDS_OF_BLOCK: u32 = 32;
    let mut open: Vec<Block> = Vec::new();
    let mut module = None;
    bitstream::read(bytes, &Vec::from_iter(0..KINDS_OF_BLOCK), |event| {
        match event {
            Event::Enter(id) => open.push(Block { id: id.into(), items: Vec::new() }),
            Event::Record { code, fields, .. } => {
                open.last_mut()?.items.push(Item::Record(Record { code: code.into(), fields: fields.to_vec() }));
            }
            Event::Leave => {
                let block = open.pop()?;
                match open.last_mut() {
                    Some(outer) => outer.items.push(Item::Block(block)),
                    None => module = Some(block),
                }
            }
        }
        Some(())
    })?;
    module
}
