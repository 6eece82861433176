//! The nodes of work graphs.

use crate::TypeId;
use hlslc_source::{Span, Symbol};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeLaunch {
    Broadcasting,
    Coalescing,
    Thread,
}

/// A name, and an index in the array of nodes that has it.
pub type NodeId = (Symbol, u32);

#[derive(Debug, Clone)]
pub struct Node {
    pub launch: NodeLaunch,
    pub id: NodeId,
    pub is_program_entry: bool,
    pub root_arguments_index: Option<u32>,
    pub shares_input_of: Option<NodeId>,
    pub dispatch_grid: Option<[u32; 3]>,
    pub max_dispatch_grid: Option<[u32; 3]>,
    pub max_recursion_depth: Option<u32>,
    /// What [`Op::NodeInput`](crate::Op::NodeInput) gives a handle to.
    pub input: Option<NodePort>,
    /// Likewise for [`Op::NodeOutput`](crate::Op::NodeOutput), in the order of their parameters.
    pub outputs: Vec<NodePort>,
}

#[derive(Debug, Clone)]
pub struct NodePort {
    pub span: Span,
    /// The handle's: a resource whose element is the record, or void.
    pub ty: TypeId,
    /// Of the node that an output goes to.
    pub id: NodeId,
    pub max_records: Option<u32>,
    /// The output whose `max_records` this one draws on.
    pub shares_records_with: Option<u32>,
    /// `u32::MAX` for `[UnboundedSparseNodes]`.
    pub array_size: Option<u32>,
    pub allows_sparse_nodes: bool,
    pub is_globally_coherent: bool,
    /// The record has `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
    /// The member indices that lead to the record's `SV_DispatchGrid`. Empty if it has none.
    pub dispatch_grid: Vec<u32>,
}
