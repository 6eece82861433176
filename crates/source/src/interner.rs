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
    key: Key,
}

/// Decides the equality of short names by itself, and is the hash of the others.
type Key = u64;

/// The longest name that its key and length spell out.
const MAX_SHORT: usize = 8;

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
    let mut entries = [Entry { start: 0, end: 0, key: 0 }; PREDEFINED.len()];
    let mut slots = [FREE; INITIAL_SLOTS];
    let mut index = 1;
    while index < PREDEFINED.len() {
        let (name, start) = (PREDEFINED[index].as_bytes(), entries[index - 1].end);
        entries[index] = Entry { start, end: start + name.len() as u32, key: key(name) };
        occupy(&mut slots, entries[index].key, index as u32);
        index += 1;
    }
    (entries, slots)
};

#[inline]
const fn mix(word: u64) -> u64 {
    let product = word as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
const fn key(mut bytes: &[u8]) -> Key {
    if let Some(last) = bytes.last_chunk() {
        let mut state = 0;
        while let Some((word, rest @ [_, ..])) = bytes.split_first_chunk() {
            state = mix(state ^ u64::from_le_bytes(*word));
            bytes = rest;
        }
        state ^ u64::from_le_bytes(*last)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u32::from_le_bytes(*first) as u64 | (u32::from_le_bytes(*last) as u64) << 32
    } else if let (Some(first), Some(last)) = (bytes.first(), bytes.last()) {
        *first as u64 | (bytes[bytes.len() / 2] as u64) << 8 | (*last as u64) << 16
    } else {
        0
    }
}

#[inline]
const fn first_slot(key: Key) -> usize {
    (mix(key) >> 24) as usize
}

const fn occupy(slots: &mut [u32], key: Key, index: u32) {
    let mask = slots.len() - 1;
    let mut slot = first_slot(key) & mask;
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

    /// A copy with room for the names of one more shader, so that the first of them does not move the tables again.
    pub fn clone_to_extend(&self) -> Self {
        let mut text = String::with_capacity(self.text.len() + 16 * INITIAL_SLOTS);
        let mut entries = Vec::with_capacity(self.entries.len() + INITIAL_SLOTS);
        text.push_str(&self.text);
        entries.extend_from_slice(&self.entries);
        Self { text, entries, slots: self.slots.clone() }
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> Symbol {
        let key = key(name.as_bytes());
        self.find(name, key).unwrap_or_else(|| self.insert(name, key))
    }

    /// The symbol of `name`, if anything has interned it.
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.find(name, key(name.as_bytes()))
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

    /// A hash of each symbol's name, in the order of the symbols. It is the same in every interner and on every machine.
    pub fn fingerprints(&self) -> impl Iterator<Item = u64> {
        self.entries.iter().map(|entry| mix(entry.key).wrapping_add(u64::from(entry.end - entry.start) << 40))
    }

    #[inline(always)]
    fn find(&self, name: &str, key: Key) -> Option<Symbol> {
        let mask = self.slots.len() - 1;
        let mut slot = first_slot(key) & mask;
        while self.slots[slot] != FREE {
            let entry = self.entries[self.slots[slot] as usize];
            let range = entry.start as usize..entry.end as usize;
            if entry.key == key
                && range.len() == name.len()
                && (name.len() <= MAX_SHORT || &self.text.as_bytes()[range] == name.as_bytes())
            {
                return Some(Symbol(self.slots[slot]));
            }
            slot = (slot + 1) & mask;
        }
        name.is_empty().then_some(Symbol(0))
    }

    #[inline(never)]
    fn insert(&mut self, name: &str, key: Key) -> Symbol {
        if self.entries.len() * 2 >= self.slots.len() {
            self.slots = vec![FREE; self.slots.len() * 4];
            for (index, entry) in self.entries.iter().enumerate().skip(1) {
                occupy(&mut self.slots, entry.key, index as u32);
            }
        }
        let (symbol, start) = (Symbol::from_index(self.entries.len()), self.text.len() as u32);
        self.text.push_str(name);
        self.entries.push(Entry { start, end: self.text.len() as u32, key });
        occupy(&mut self.slots, key, symbol.0);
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
