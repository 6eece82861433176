//! A module's metadata, which has its entry point, its group's size, its resources and its debug information.

use rustc_hash::FxHashMap;

use super::bitstream::Block;

enum Node {
    /// The number of a value.
    Value(u64),
    /// Each is a node's number plus one, or zero for none.
    List(Vec<u64>),
    /// A string or a node of debug information, by its code.
    Other(u64, Vec<u64>),
}

#[derive(Default)]
pub struct Metadata {
    nodes: Vec<Node>,
    named: FxHashMap<String, Vec<u64>>,
}

/// A node, or the lack of one.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    metadata: &'a Metadata,
    node: Option<&'a Node>,
}

impl Metadata {
    pub fn add(&mut self, block: &Block) {
        let mut name = String::new();
        for record in block.records() {
            match record.code {
                2 => self.nodes.push(Node::Value(record.fields[1])),
                3 | 5 => self.nodes.push(Node::List(record.fields.clone())),
                4 => name = record.fields.iter().map(|&letter| letter as u8 as char).collect(),
                // The name of a kind of attachment is not a node.
                6 => {}
                10 => drop(self.named.insert(std::mem::take(&mut name), record.fields.clone())),
                code => self.nodes.push(Node::Other(code, record.fields.clone())),
            }
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Forgets a function's own nodes.
    pub fn truncate(&mut self, length: usize) {
        self.nodes.truncate(length);
    }

    /// By its number plus one, as the fields of nodes have it.
    pub fn node(&self, number: u64) -> Cursor<'_> {
        Cursor { metadata: self, node: number.checked_sub(1).and_then(|number| self.nodes.get(number as usize)) }
    }

    /// The nodes of debug information that have a code, each with such a number.
    pub fn records(&self, code: u64) -> impl Iterator<Item = (u64, &[u64])> {
        let records = (1..=self.nodes.len() as u64).filter_map(|number| Some((number, self.node(number).record()?)));
        records.filter(move |(_, record)| record.0 == code).map(|(number, record)| (number, record.1))
    }

    /// The first node of a named list.
    pub fn first(&self, name: &str) -> Cursor<'_> {
        let node = self.named.get(name).and_then(|list| self.nodes.get(*list.first()? as usize));
        Cursor { metadata: self, node }
    }
}

impl<'a> Cursor<'a> {
    /// The code and the fields of a node of debug information.
    pub fn record(self) -> Option<(u64, &'a [u64])> {
        if let Some(Node::Other(code, fields)) = self.node { Some((*code, fields)) } else { None }
    }

    pub fn text(self) -> Option<std::rc::Rc<str>> {
        Some(self.record()?.1.iter().map(|&letter| letter as u8 as char).collect::<String>().into())
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let list = if let Some(Node::List(list)) = self.node { &list[..] } else { &[] };
        list.iter().map(move |&number| self.metadata.node(number))
    }

    pub fn item(self, at: usize) -> Self {
        self.items().nth(at).unwrap_or(Self { node: None, ..self })
    }

    /// The number of the value that the node holds.
    pub fn value(self) -> Option<u64> {
        if let Some(Node::Value(value)) = self.node { Some(*value) } else { None }
    }
}
