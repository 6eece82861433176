//! Metadata: strings, constants and nodes, the module's named lists, and attachments to instructions.

use std::hash::BuildHasher;
use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};
use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::module::{Module, Value};

/// A metadata string, constant or node. Equal ones have one id, unless they are distinct nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Metadata(u32);
entity_impl!(Metadata, "metadata");

impl Metadata {
    /// The operand `null`.
    pub const NULL: Self = Self(0);
}

/// What a [`Metadata`] id stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Item<'a> {
    Null,
    String(&'a str),
    Value(Value),
    Node {
        distinct: bool,
        operands: &'a [Metadata],
    },
    Debug {
        code: u32,
        distinct: bool,
        operands: &'a [Metadata],
    },
    /// A field of a debug node that is a plain number.
    Number(u32),
}

impl<'a> Item<'a> {
    /// `None` unless the item is a node.
    pub fn operands(self) -> Option<&'a [Metadata]> {
        match self {
            Self::Node { operands, .. } | Self::Debug { operands, .. } => Some(operands),
            Self::Null | Self::String(_) | Self::Value(_) | Self::Number(_) => None,
        }
    }

    /// Whether the item has a record, and so a number, in the module's metadata block.
    pub fn has_record(self) -> bool {
        !matches!(self, Self::Null | Self::Number(_))
    }
}

/// An [`Item`] whose slices are ranges of the table's pools.
#[derive(Clone)]
enum Stored {
    Null,
    String(Range<usize>),
    Value(Value),
    Node { distinct: bool, operands: Range<usize> },
    Debug { code: u32, distinct: bool, operands: Range<usize> },
    Number(u32),
}

/// The index of a kind's name, and the node.
pub(crate) type Attachment = (u32, Metadata);

#[derive(Clone)]
pub(crate) struct MetadataTable {
    items: PrimaryMap<Metadata, Stored>,
    text: String,
    operands: Vec<Metadata>,
    interned: HashTable<(u64, Metadata)>,
    /// The small `i32` constants that have been made, or null. Most operands are these.
    small: [Metadata; 32],
    pub named: Vec<(&'static str, SmallVec<[Metadata; 4]>)>,
    pub kinds: IndexSet<&'static str, FxBuildHasher>,
    attachments: FxHashMap<Value, SmallVec<[Attachment; 2]>>,
}

impl MetadataTable {
    pub fn new() -> Self {
        let mut items = PrimaryMap::with_capacity(64);
        items.push(Stored::Null);
        Self {
            items,
            text: String::with_capacity(256),
            operands: Vec::with_capacity(256),
            interned: HashTable::with_capacity(56),
            small: [Metadata::NULL; 32],
            named: Vec::with_capacity(8),
            kinds: IndexSet::default(),
            attachments: FxHashMap::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn get(&self, id: Metadata) -> Item<'_> {
        match self.items[id].clone() {
            Stored::Null => Item::Null,
            Stored::Number(number) => Item::Number(number),
            Stored::Debug { code, distinct, operands } => {
                Item::Debug { code, distinct, operands: &self.operands[operands] }
            }
            Stored::String(range) => Item::String(&self.text[range]),
            Stored::Value(value) => Item::Value(value),
            Stored::Node { distinct, operands } => Item::Node { distinct, operands: &self.operands[operands] },
        }
    }

    fn store(&mut self, operands: &[Metadata]) -> Range<usize> {
        self.operands.extend_from_slice(operands);
        self.operands.len() - operands.len()..self.operands.len()
    }

    pub fn push(&mut self, item: Item) -> Metadata {
        let stored = match item {
            Item::Null => Stored::Null,
            Item::Number(number) => Stored::Number(number),
            Item::Value(value) => Stored::Value(value),
            Item::String(text) => {
                self.text.push_str(text);
                Stored::String(self.text.len() - text.len()..self.text.len())
            }
            Item::Node { distinct, operands } => Stored::Node { distinct, operands: self.store(operands) },
            Item::Debug { code, distinct, operands } => {
                Stored::Debug { code, distinct, operands: self.store(operands) }
            }
        };
        self.items.push(stored)
    }

    /// Changes a distinct debug node.
    pub fn set_operand(&mut self, id: Metadata, position: usize, operand: Metadata) {
        let Stored::Debug { distinct: true, operands, .. } = &self.items[id] else {
            unreachable!("the node is shared")
        };
        self.operands[operands.start + position] = operand;
    }

    pub fn intern(&mut self, item: Item) -> Metadata {
        let hash = FxBuildHasher.hash_one(item);
        if let Some(&(_, id)) = self.interned.find(hash, |&(other, id)| other == hash && self.get(id) == item) {
            return id;
        }
        let id = self.push(item);
        self.interned.insert_unique(hash, (hash, id), |entry| entry.0);
        id
    }
}

impl Module {
    pub fn md_string(&mut self, text: &str) -> Metadata {
        self.metadata.intern(Item::String(text))
    }

    /// A constant, a global variable or a function, as metadata.
    pub fn md_value(&mut self, constant: Value) -> Metadata {
        debug_assert!(self.is_constant(constant));
        self.metadata.intern(Item::Value(constant))
    }

    pub fn md_i32(&mut self, value: u32) -> Metadata {
        if let Some(&known) = self.metadata.small.get(value as usize).filter(|&&known| known != Metadata::NULL) {
            return known;
        }
        let constant = self.i32(value);
        let id = self.md_value(constant);
        if let Some(slot) = self.metadata.small.get_mut(value as usize) {
            *slot = id;
        }
        id
    }

    pub fn md_node(&mut self, operands: &[Metadata]) -> Metadata {
        self.metadata.intern(Item::Node { distinct: false, operands })
    }

    /// A node of `i32` constants.
    pub fn md_i32_node(&mut self, values: &[u32]) -> Metadata {
        let operands: SmallVec<[Metadata; 16]> = values.iter().map(|&value| self.md_i32(value)).collect();
        self.md_node(&operands)
    }

    /// A distinct node whose operands are itself and then `rest`: the form of loop and branch hints.
    pub fn md_self_referential(&mut self, rest: &[Metadata]) -> Metadata {
        let mut operands = SmallVec::<[Metadata; 4]>::from_slice(&[self.metadata.items.next_key()]);
        operands.extend_from_slice(rest);
        self.metadata.push(Item::Node { distinct: true, operands: &operands })
    }

    /// Sets `!name = !{nodes}`, in the place of an earlier list of that name if there is one.
    pub fn set_named_metadata(&mut self, name: &'static str, nodes: &[Metadata]) {
        let nodes = SmallVec::from_slice(nodes);
        match self.metadata.named.iter_mut().find(|list| list.0 == name) {
            Some(list) => list.1 = nodes,
            None => self.metadata.named.push((name, nodes)),
        }
    }

    /// The nodes of `!name`; none if there is no such list.
    pub fn named_metadata(&self, name: &str) -> &[Metadata] {
        self.metadata.named.iter().find(|list| list.0 == name).map_or(&[], |list| &list.1)
    }

    pub(crate) fn attachments(&self, instruction: Value) -> &[Attachment] {
        if self.values[instruction].has_attachments { &self.metadata.attachments[&instruction] } else { &[] }
    }

    /// Attaches `, !kind !node` to an instruction, unless it already has a node of that kind.
    pub fn attach(&mut self, instruction: Value, kind: &'static str, node: Metadata) {
        let kind = self.metadata.kinds.insert_full(kind).0 as u32;
        self.values[instruction].has_attachments = true;
        let list = self.metadata.attachments.entry(instruction).or_default();
        if list.iter().all(|attachment| attachment.0 != kind) {
            list.push((kind, node));
        }
    }
}
