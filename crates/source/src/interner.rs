//! Names as small integers.
//!
//! The hash table is our own because the compiler fills it at build time: a new
//! interner is a copy of three constant arrays and hashes nothing.

use crate::names::{KEYWORD_COUNT, PREDEFINED, PREDEFINED_TEXT};

/// An interned name. The default is the empty name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Symbol(pub(crate) u32);

impl Symbol {
    /// Dense from zero, so that a side table is a `Vec`.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The inverse of [`Symbol::index`].
    #[inline]
    pub const fn from_index(index: usize) -> Symbol {
        Symbol(index as u32)
    }

    /// Whether this is one of [`kw`](crate::kw), which cannot name anything.
    #[inline]
    pub const fn is_keyword(self) -> bool {
        self.0.wrapping_sub(1) < KEYWORD_COUNT
    }
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
    hash: u32,
}

#[derive(Clone)]
pub struct Interner {
    text: String,
    entries: Vec<Entry>,
    /// Open addressing with linear probing; at most half full.
    slots: Vec<u32>,
}

/// The empty name is never in the table, so its number marks a free slot.
const FREE: u32 = 0;
const INITIAL_SLOTS: usize = 1024;

static PREDEFINED_TABLES: ([Entry; PREDEFINED.len()], [u32; INITIAL_SLOTS]) = {
    assert!(PREDEFINED.len() * 2 < INITIAL_SLOTS);
    let mut entries = [Entry { start: 0, end: 0, hash: 0 }; PREDEFINED.len()];
    let mut slots = [FREE; INITIAL_SLOTS];
    let mut index = 1;
    while index < PREDEFINED.len() {
        let (name, start) = (PREDEFINED[index].as_bytes(), entries[index - 1].end);
        entries[index] = Entry { start, end: start + name.len() as u32, hash: hash(name) };
        occupy(&mut slots, entries[index].hash, index as u32);
        index += 1;
    }
    (entries, slots)
};

#[inline]
const fn hash(mut bytes: &[u8]) -> u32 {
    const fn mix(state: u64, word: u64) -> u64 {
        let product = (state ^ word) as u128 * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    }
    let mut state = (bytes.len() as u64) << 56;
    let last = if let Some(last) = bytes.last_chunk() {
        while let Some((word, rest @ [_, ..])) = bytes.split_first_chunk() {
            state = mix(state, u64::from_le_bytes(*word));
            bytes = rest;
        }
        u64::from_le_bytes(*last)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u32::from_le_bytes(*first) as u64 | (u32::from_le_bytes(*last) as u64) << 32
    } else if let (Some(first), Some(last)) = (bytes.first(), bytes.last()) {
        *first as u64 | (bytes[bytes.len() / 2] as u64) << 8 | (*last as u64) << 16
    } else {
        0
    };
    (mix(state, last) >> 24) as u32
}

const fn occupy(slots: &mut [u32], hash: u32, index: u32) {
    let mask = slots.len() - 1;
    let mut slot = hash as usize & mask;
    while slots[slot] != FREE {
        slot = (slot + 1) & mask;
    }
    slots[slot] = index;
}

impl Interner {
    /// An interner that holds [`kw`](crate::kw) and [`sym`](crate::sym).
    pub fn new() -> Self {
        let (entries, slots) = &PREDEFINED_TABLES;
        Self { text: PREDEFINED_TEXT.to_owned(), entries: entries.to_vec(), slots: slots.to_vec() }
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> Symbol {
        let hash = hash(name.as_bytes());
        self.find(name, hash).unwrap_or_else(|| self.insert(name, hash))
    }

    /// The symbol of `name`, if anything has interned it.
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.find(name, hash(name.as_bytes()))
    }

    #[inline]
    pub fn name(&self, symbol: Symbol) -> &str {
        let entry = self.entries[symbol.index()];
        &self.text[entry.start as usize..entry.end as usize]
    }

    /// How many symbols there are: every index is less than this.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn find(&self, name: &str, hash: u32) -> Option<Symbol> {
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        while self.slots[slot] != FREE {
            let entry = self.entries[self.slots[slot] as usize];
            if entry.hash == hash && &self.text.as_bytes()[entry.start as usize..entry.end as usize] == name.as_bytes()
            {
                return Some(Symbol(self.slots[slot]));
            }
            slot = (slot + 1) & mask;
        }
        name.is_empty().then_some(Symbol(0))
    }

    #[inline(never)]
    fn insert(&mut self, name: &str, hash: u32) -> Symbol {
        if self.entries.len() * 2 >= self.slots.len() {
            self.slots = vec![FREE; self.slots.len() * 4];
            for (index, entry) in self.entries.iter().enumerate().skip(1) {
                occupy(&mut self.slots, entry.hash, index as u32);
            }
        }
        let (symbol, start) = (Symbol::from_index(self.entries.len()), self.text.len() as u32);
        self.text.push_str(name);
        self.entries.push(Entry { start, end: self.text.len() as u32, hash });
        occupy(&mut self.slots, hash, symbol.0);
        symbol
    }
}

impl Default for Interner {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Interner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Interner({} names)", self.count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{kw, sym};

    #[test]
    fn predefined_names_are_distinct_and_found() {
        let interner = Interner::new();
        for (index, name) in PREDEFINED.iter().enumerate() {
            assert_eq!(interner.get(name), Some(Symbol::from_index(index)), "{name}");
        }
        assert!(kw::Struct.is_keyword() && !sym::sample.is_keyword() && !Symbol::default().is_keyword());
    }

    #[test]
    fn symbols_survive_growth() {
        let mut interner = Interner::new();
        let symbols: Vec<_> = (0..10_000).map(|n| interner.intern(&format!("name{n}"))).collect();
        for (n, symbol) in symbols.into_iter().enumerate() {
            assert_eq!(interner.name(symbol), format!("name{n}"));
            assert_eq!(interner.intern(&format!("name{n}")), symbol);
        }
    }
}
