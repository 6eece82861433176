//! Hashes that stand for everything that a result depends on.

use serde::{Deserialize, Serialize};

/// 128 bits of BLAKE3.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Key(pub u128);

impl Key {
    pub fn of(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// A new key for `purpose`, which no other version of the compiler makes.
    pub fn start(purpose: &str) -> Parts {
        Parts(Vec::with_capacity(1024)).text(env!("HLSLC_IDENTITY")).text(purpose)
    }
}

impl From<blake3::Hash> for Key {
    fn from(hash: blake3::Hash) -> Self {
        Self(u128::from_le_bytes(hash.as_bytes().as_chunks().0[0]))
    }
}

/// A key in the making. No two lists of parts of the same types give the same bytes.
#[must_use]
pub(crate) struct Parts(Vec<u8>);

impl Parts {
    pub fn number(mut self, number: u64) -> Self {
        self.0.extend(number.to_le_bytes());
        self
    }

    pub fn key(mut self, key: Key) -> Self {
        self.0.extend(key.0.to_le_bytes());
        self
    }

    pub fn text(mut self, text: &str) -> Self {
        self = self.number(text.len() as u64);
        self.0.extend(text.as_bytes());
        self
    }

    pub fn texts(self, texts: &[String]) -> Self {
        texts.iter().fold(self.number(texts.len() as u64), |parts, text| parts.text(text))
    }

    pub fn finish(self) -> Key {
        Key::of(&self.0)
    }
}
