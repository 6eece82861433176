//! Metadata: its strings, values and nodes, the named lists, and what is attached to instructions.

use super::{Module, Reader, ValueId, text};
use crate::codes::metadata as code;
use crate::debug_nodes::{Holds, LOCATION, Layout};
use crate::types::TypeId;

/// A place in the list of metadata.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MetadataId(pub(crate) usize);

pub enum Metadata {
    Text(String),
    Value(TypeId, ValueId),
    Tuple { is_distinct: bool, operands: Vec<Option<MetadataId>> },
    Debug(DebugNode),
}

/// A node of debug information.
pub struct DebugNode {
    pub(crate) layout: &'static Layout,
    pub(crate) is_distinct: bool,
    /// As its record has them. They refer only to the module's metadata, whose numbers are its places.
    pub(crate) fields: Vec<u64>,
}

impl DebugNode {
    /// What the field at `position` refers to, unless it is null or a number.
    pub(crate) fn reference(&self, position: usize) -> Option<MetadataId> {
        let field = *self.fields.get(position)? as usize;
        match self.layout.fields.get(position)?.holds {
            Holds::Node | Holds::Text => field.checked_sub(1).map(MetadataId),
            Holds::Scope => Some(MetadataId(field)),
            Holds::Number | Holds::Rotated | Holds::Bool | Holds::OneOf(_) | Holds::Flags => None,
        }
    }

    pub(crate) fn named(&self, field: &str) -> Option<MetadataId> {
        self.reference(self.layout.position(field)?)
    }
}

impl Module {
    pub fn metadata(&self, id: MetadataId) -> Option<&Metadata> {
        self.metadata.get(id.0)
    }

    /// The nodes of `!name`; none if there is no such list.
    pub fn named_metadata(&self, name: &str) -> &[MetadataId] {
        self.named_metadata.iter().find(|list| list.0 == name).map_or(&[], |list| &list.1)
    }

    pub(crate) fn debug_node(&self, id: MetadataId) -> Option<&DebugNode> {
        match self.metadata(id)? {
            Metadata::Debug(node) => Some(node),
            _ => None,
        }
    }
}

impl Reader {
    pub(super) fn metadata_at(&self, number: u64) -> MetadataId {
        MetadataId(self.metadata.place(number))
    }

    pub(super) fn metadata_record(&mut self, code: u32, fields: &[u64]) -> Option<()> {
        let item = match (code, fields) {
            (code::NAME, _) => {
                self.next_name = text(fields);
                return Some(());
            }
            (code::NAMED_NODE, _) => {
                let nodes = fields.iter().map(|&number| self.metadata_at(number)).collect();
                self.module.named_metadata.push((std::mem::take(&mut self.next_name), nodes));
                return Some(());
            }
            (code::KIND, [number, name @ ..]) => {
                self.module.kinds.insert(*number, text(name));
                return Some(());
            }
            (code::STRING, _) => Metadata::Text(text(fields)),
            (code::VALUE, &[ty, value]) => Metadata::Value(self.ty(ty)?, self.value_at(value)),
            (code::NODE | code::DISTINCT_NODE, _) => {
                let operand = |field: &u64| field.checked_sub(1).map(|number| self.metadata_at(number));
                let operands = fields.iter().map(operand).collect();
                Metadata::Tuple { is_distinct: code == code::DISTINCT_NODE, operands }
            }
            (_, [is_distinct, fields @ ..]) => {
                let layout = Layout::with_code(code)?;
                Metadata::Debug(DebugNode { layout, is_distinct: *is_distinct != 0, fields: fields.to_vec() })
            }
            (_, []) => return None,
        };
        self.module.metadata.push(item);
        Some(())
    }

    /// The node for the location that a record gives to the instruction before it.
    pub(super) fn location(&mut self, fields: &[u64]) -> Option<MetadataId> {
        let &[line, column, scope, inlined_at] = fields.first_chunk()?;
        let fields = [line, column, scope.checked_sub(1)?, inlined_at];
        let list = &mut self.module.metadata;
        Some(*self.locations.entry(fields).or_insert_with(|| {
            list.push(Metadata::Debug(DebugNode { layout: &LOCATION, is_distinct: false, fields: fields.to_vec() }));
            MetadataId(list.len() - 1)
        }))
    }

    /// An instruction's position, and then pairs of a kind and a node.
    pub(super) fn attachments(&mut self, fields: &[u64]) -> Option<()> {
        let (position, pairs) = fields.as_rchunks();
        let &[position] = position else { return Some(()) };
        let attachments = pairs.iter().map(|&[kind, node]| (kind, self.metadata_at(node))).collect();
        self.body.instructions.get_mut(position as usize)?.attachments = attachments;
        Some(())
    }
}
