//! The nodes of a work graph, as `RDAT` records. An attribute is a kind and one word.

use hlslc_ir::{NodeId, NodeLaunch, NodePort};
use hlslc_source::Interner;

use super::tables::{Pools, Table};
use crate::shader::{Entry, NodeRecord, NodeState};

#[derive(Default)]
pub struct NodeTables {
    pub ids: Table<2>,
    pub node_attributes: Table<2>,
    pub port_attributes: Table<2>,
    pub ports: Table<2>,
    pub nodes: Table<5>,
}

pub struct NodeWriter<'w, 'a> {
    pub tables: &'w mut NodeTables,
    pub pools: &'w mut Pools<'a>,
    pub names: &'a Interner,
}

impl NodeWriter<'_, '_> {
    /// Returns the node's place in its table.
    pub fn node(&mut self, entry: &Entry, state: &NodeState) -> u32 {
        const ID: u32 = 1;
        const THREADS: u32 = 2;
        const SHARES_INPUT_OF: u32 = 3;
        const DISPATCH_GRID: u32 = 4;
        const MAX_RECURSION_DEPTH: u32 = 5;
        const ROOT_ARGUMENTS_INDEX: u32 = 6;
        const MAX_DISPATCH_GRID: u32 = 7;
        let node = &state.source;
        let attributes = [
            (ID, Some(self.id(node.id))),
            (THREADS, Some(self.pools.list(entry.state.threads.into()))),
            (ROOT_ARGUMENTS_INDEX, node.root_arguments_index),
            (SHARES_INPUT_OF, node.shares_input_of.map(|id| self.id(id))),
            (DISPATCH_GRID, node.dispatch_grid.map(|grid| self.pools.list(grid.into()))),
            (MAX_RECURSION_DEPTH, node.max_recursion_depth.filter(|&depth| depth != 0)),
            (MAX_DISPATCH_GRID, node.max_dispatch_grid.map(|grid| self.pools.list(grid.into()))),
        ];
        let attributes = attribute_list(&attributes, &mut self.tables.node_attributes, self.pools);
        let inputs = node.input.iter().zip(&state.input).map(|(port, record)| self.port(port, record, false)).collect();
        let inputs = self.pools.list(inputs);
        let outputs =
            node.outputs.iter().zip(&state.outputs).map(|(port, record)| self.port(port, record, true)).collect();
        let outputs = self.pools.list(outputs);
        let launch = match node.launch {
            NodeLaunch::Broadcasting => 1,
            NodeLaunch::Coalescing => 2,
            NodeLaunch::Thread => 3,
        };
        self.tables.nodes.insert([launch, entry.function.group_shared_bytes(), attributes, outputs, inputs])
    }

    fn id(&mut self, (name, index): NodeId) -> u32 {
        self.tables.ids.insert([self.pools.string(self.names.name(name)), index])
    }

    fn port(&mut self, port: &NodePort, record: &NodeRecord, is_output: bool) -> u32 {
        const OUTPUT_ID: u32 = 1;
        const MAX_RECORDS: u32 = 2;
        const SHARES_RECORDS_WITH: u32 = 3;
        const RECORD_BYTES: u32 = 4;
        const DISPATCH_GRID: u32 = 5;
        const ARRAY_SIZE: u32 = 6;
        const ALLOWS_SPARSE_NODES: u32 = 7;
        const RECORD_ALIGNMENT: u32 = 8;
        let max_records = port.max_records.filter(|&count| count != 0);
        let has_contents = record.size != 0;
        let attributes = [
            (OUTPUT_ID, is_output.then(|| self.id(port.id))),
            (ARRAY_SIZE, is_output.then(|| port.array_size.unwrap_or(0))),
            (MAX_RECORDS, max_records),
            (SHARES_RECORDS_WITH, port.shares_records_with.filter(|_| max_records.is_none())),
            (ALLOWS_SPARSE_NODES, port.allows_sparse_nodes.then_some(1)),
            (RECORD_BYTES, has_contents.then_some(record.size)),
            (DISPATCH_GRID, record.dispatch_grid.map(|[offset, ty, count]| offset | (count | ty << 2) << 16)),
            (RECORD_ALIGNMENT, has_contents.then_some(record.alignment)),
        ];
        let attributes = attribute_list(&attributes, &mut self.tables.port_attributes, self.pools);
        self.tables.ports.insert([record.flags, attributes])
    }
}

/// The list of those attributes that have a value.
fn attribute_list(attributes: &[(u32, Option<u32>)], table: &mut Table<2>, pools: &mut Pools) -> u32 {
    pools.list(attributes.iter().filter_map(|&(kind, value)| Some(table.insert([kind, value?]))).collect())
}
