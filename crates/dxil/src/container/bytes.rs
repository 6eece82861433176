//! Little-endian output for the container's parts, all of which are made of 32-bit words.

use std::hash::Hash;

use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    /// The offset of whatever is written next.
    pub fn offset(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn words(&mut self, words: impl IntoIterator<Item = u32>) -> &mut Self {
        for word in words {
            self.0.extend_from_slice(&word.to_le_bytes());
        }
        self
    }

    /// Writes `bytes`, and zeros up to the end of a word.
    pub fn padded(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        self
    }
}

/// Four small numbers as one word, the first in its low byte.
pub fn pack(bytes: [u32; 4]) -> u32 {
    u32::from_le_bytes(bytes.map(|byte| byte as u8))
}

/// Bytes in which each distinct item is stored once.
pub struct Pool<K> {
    pub bytes: Bytes,
    offsets: FxHashMap<K, u32>,
}

impl<K> Default for Pool<K> {
    fn default() -> Self {
        Self { bytes: Bytes::default(), offsets: FxHashMap::default() }
    }
}

impl<K: Hash + Eq> Pool<K> {
    /// The offset of `key`, which `write` stores if it is new.
    pub fn offset(&mut self, key: K, write: impl FnOnce(&K, &mut Bytes)) -> u32 {
        *self.offsets.entry(key).or_insert_with_key(|key| {
            let offset = self.bytes.offset();
            write(key, &mut self.bytes);
            offset
        })
    }
}

impl<'a> Pool<&'a str> {
    /// The offset of `text`, which is stored with a zero after it.
    pub fn string(&mut self, text: &'a str) -> u32 {
        self.offset(text, |text, bytes| bytes.0.extend(text.bytes().chain([0])))
    }
}
