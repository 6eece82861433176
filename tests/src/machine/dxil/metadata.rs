//! The metadata that running a shader needs: its entry point, its group's size and its resources.

use rustc_hash::FxHashMap;

use super::bitstream::Block;

enum Node {
    /// The number of a value.
    Value(u64),
    /// Each is a node's number plus one, or zero for none.
    List(Vec<u64>),
    Other,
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
                _ => self.nodes.push(Node::Other),
            }
        }
    }

    /// The first node of a named list.
    pub fn first(&self, name: &str) -> Cursor<'_> {
        let node = self.named.get(name).and_then(|list| self.nodes.get(*list.first()? as usize));
        Cursor { metadata: self, node }
    }
}

impl Cursor<'_> {
    pub fn items(self) -> impl Iterator<Item = Self> {
        let list = if let Some(Node::List(list)) = self.node { &list[..] } else { &[] };
        list.iter().map(move |&number| {
            let node = number.checked_sub(1).and_then(|number| self.metadata.nodes.get(number as usize));
            Self { node, ..self }
        })
    }

    pub fn item(self, at: usize) -> Self {
        self.items().nth(at).unwrap_or(Self { node: None, ..self })
    }

    /// The number of the value that the node holds.
    pub fn value(self) -> Option<u64> {
        if let Some(Node::Value(value)) = self.node { Some(*value) } else { None }
    }
}
