//! The properties of a work-graph node.

use super::{Fields, Property, Writer};
use crate::shader::{NodeRecord, NodeState};
use hlslc_bitcode::{Metadata, TypeId};
use hlslc_ir::{NodeId, NodePort};

impl Writer<'_> {
    fn node_id(&mut self, (name, index): NodeId) -> Metadata {
        let fields = [self.llvm.md_string(self.names.name(name)), self.llvm.md_i32(index)];
        self.llvm.md_node(&fields)
    }

    pub(super) fn node(&mut self, properties: &mut Fields, state: &NodeState) {
        let node = &state.source;
        let inputs: Fields = node.input.iter().zip(&state.input).map(|(port, it)| self.port(port, it, false)).collect();
        let outputs: Fields =
            node.outputs.iter().zip(&state.outputs).map(|(port, it)| self.port(port, it, true)).collect();
        let values = [
            (Property::NodeLaunch, Some(self.llvm.md_i32(node.launch as u32 + 1))),
            (Property::IsProgramEntry, node.is_program_entry.then(|| self.scalar(TypeId::I1, true))),
            (Property::NodeId, Some(self.node_id(node.id))),
            (Property::RootArgumentsIndex, Some(self.llvm.md_i32(node.root_arguments_index.unwrap_or(u32::MAX)))),
            (Property::SharesInputOf, node.shares_input_of.map(|id| self.node_id(id))),
            (Property::DispatchGrid, node.dispatch_grid.map(|grid| self.llvm.md_i32_node(&grid))),
            (Property::MaxDispatchGrid, node.max_dispatch_grid.map(|grid| self.llvm.md_i32_node(&grid))),
            (Property::MaxRecursionDepth, node.max_recursion_depth.filter(|&it| it > 0).map(|it| self.llvm.md_i32(it))),
            (Property::NodeInputs, (!inputs.is_empty()).then(|| self.llvm.md_node(&inputs))),
            (Property::NodeOutputs, (!outputs.is_empty()).then(|| self.llvm.md_node(&outputs))),
        ];
        for (key, value) in values {
            if let Some(value) = value {
                self.add(properties, key, value);
            }
        }
    }

    /// A list of the keys and nodes that are given.
    fn keyed(&mut self, pairs: &[(u32, Option<Metadata>)]) -> Metadata {
        let given = pairs.iter().filter_map(|&(key, value)| Some((key, value?)));
        let fields: Fields = given.flat_map(|(key, value)| [self.llvm.md_i32(key), value]).collect();
        self.list(&fields)
    }

    fn port(&mut self, port: &NodePort, record: &NodeRecord, is_output: bool) -> Metadata {
        let layout = [
            (0, Some(self.llvm.md_i32(record.size))),
            (1, record.dispatch_grid.map(|grid| self.llvm.md_i32_node(&grid))),
            (2, Some(self.llvm.md_i32(record.alignment))),
        ];
        let fields = [
            (1, Some(self.llvm.md_i32(record.flags))),
            (2, (record.size > 0).then(|| self.keyed(&layout))),
            (3, port.max_records.or(is_output.then_some(0)).map(|count| self.llvm.md_i32(count))),
            (5, port.array_size.map(|size| self.llvm.md_i32(size))),
            (4, port.shares_records_with.map(|other| self.llvm.md_i32(other))),
            (6, port.allows_sparse_nodes.then(|| self.scalar(TypeId::I1, true))),
            (0, is_output.then(|| self.node_id(port.id))),
        ];
        self.keyed(&fields)
    }
}
