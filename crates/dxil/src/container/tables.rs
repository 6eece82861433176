//! The pools and tables that `RDAT` is made of. Each holds an item once, and refers to it by its place.

use super::bytes::{Bytes, Pool};

pub const NONE: u32 = u32::MAX;

/// Records of one length.
#[derive(Default)]
pub struct Table<const WORDS: usize>(Pool<[u32; WORDS]>);

impl<const WORDS: usize> Table<WORDS> {
    const STRIDE: u32 = 4 * WORDS as u32;

    pub fn insert(&mut self, record: [u32; WORDS]) -> u32 {
        self.0.offset(record, |record, bytes| _ = bytes.words(*record)) / Self::STRIDE
    }

    /// Nothing if there are no records.
    pub fn finish(self) -> Bytes {
        let records = self.0.bytes;
        let mut out = Bytes::default();
        if !records.0.is_empty() {
            out.words([records.offset() / Self::STRIDE, Self::STRIDE]).padded(&records.0);
        }
        out
    }
}

#[derive(Default)]
pub struct Pools<'a> {
    pub strings: Pool<&'a str>,
    pub lists: Pool<Vec<u32>>,
    pub blobs: Pool<&'a [u8]>,
}

impl<'a> Pools<'a> {
    pub fn string(&mut self, text: &'a str) -> u32 {
        self.strings.string(text)
    }

    /// Where a list starts, in words.
    pub fn list(&mut self, items: Vec<u32>) -> u32 {
        self.lists.offset(items, |items, bytes| _ = bytes.words([items.len() as u32]).words(items.iter().copied())) / 4
    }

    pub fn optional_list(&mut self, items: Vec<u32>) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }

    /// Where the bytes are, and how many.
    pub fn blob(&mut self, blob: &'a [u8]) -> [u32; 2] {
        [self.blobs.offset(blob, |blob, bytes| _ = bytes.padded(blob)), blob.len() as u32]
    }
}
