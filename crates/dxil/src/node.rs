//! What Direct3D is told about a work-graph node's records.

use crate::shader::{NodeRecord, NodeState, component_type};
use hlslc_interface::layout::{Layouts, Rules};
use hlslc_ir::{Node, NodePort, Resource, ResourceKind, Scalar, Type, Types};

/// The bits of a record's flags.
mod flags {
    pub const INPUT: u32 = 0x1;
    pub const OUTPUT: u32 = 0x2 | WRITABLE;
    pub const WRITABLE: u32 = 0x4;
    /// Nothing is in it, so it is not writable.
    pub const EMPTY: u32 = 0x8;
    pub const ARRAY: u32 = 0x10;
    pub const OF_THREAD: u32 = 0x20;
    pub const OF_GROUP: u32 = 0x40;
    pub const OF_DISPATCH: u32 = 0x60;
    pub const TRACKS_SHARING: u32 = 0x100;
    pub const GLOBALLY_COHERENT: u32 = 0x200;
}

fn kind_flags(kind: ResourceKind) -> u32 {
    use {ResourceKind::*, flags::*};
    match kind {
        DispatchNodeInputRecord => INPUT | OF_DISPATCH,
        RWDispatchNodeInputRecord => INPUT | OF_DISPATCH | WRITABLE,
        GroupNodeInputRecords => INPUT | OF_GROUP,
        RWGroupNodeInputRecords => INPUT | OF_GROUP | WRITABLE,
        ThreadNodeInputRecord => INPUT | OF_THREAD,
        RWThreadNodeInputRecord => INPUT | OF_THREAD | WRITABLE,
        EmptyNodeInput => INPUT | EMPTY,
        ThreadNodeOutputRecords => OUTPUT | OF_THREAD,
        GroupNodeOutputRecords => OUTPUT | OF_GROUP,
        NodeOutput => OUTPUT,
        NodeOutputArray => OUTPUT | ARRAY,
        EmptyNodeOutput => OUTPUT ^ WRITABLE | EMPTY,
        EmptyNodeOutputArray => OUTPUT ^ WRITABLE | EMPTY | ARRAY,
        other => unreachable!("{other:?} is not a node's"),
    }
}

/// What follows from the type of a handle to records or to an output.
pub fn record_of(types: &Types, layouts: &mut Layouts, resource: Resource) -> NodeRecord {
    let layout = layouts.of(types, resource.element, Rules::Scalar, resource.order);
    NodeRecord { flags: kind_flags(resource.kind), size: layout.size, alignment: layout.alignment, dispatch_grid: None }
}

fn port_record(types: &Types, layouts: &mut Layouts, port: &NodePort) -> NodeRecord {
    let Type::Resource(resource) = types[port.ty] else { unreachable!("a node's port is a resource") };
    let mut record = record_of(types, layouts, resource);
    record.flags |= if port.tracks_sharing { flags::TRACKS_SHARING } else { 0 };
    record.flags |= if port.is_globally_coherent { flags::GLOBALLY_COHERENT } else { 0 };
    let mut offset = 0;
    let mut ty = resource.element;
    for &member in &port.dispatch_grid {
        offset += layouts.offsets(types, ty, Rules::Scalar)[member as usize];
        ty = types.element(ty, member);
    }
    if !port.dispatch_grid.is_empty() {
        let count = types.element_count(ty);
        let scalar = types.scalar_of(count.map_or(ty, |_| types.element(ty, 0))).unwrap_or(Scalar::U32);
        record.dispatch_grid = Some([offset, component_type(scalar, None).into(), count.unwrap_or(1)]);
    }
    record
}

pub fn state_of(types: &Types, layouts: &mut Layouts, node: &Node) -> NodeState {
    NodeState {
        input: node.input.as_ref().map(|port| port_record(types, layouts, port)),
        outputs: node.outputs.iter().map(|port| port_record(types, layouts, port)).collect(),
        source: node.clone(),
    }
}
