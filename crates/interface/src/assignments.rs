//! What a back end decided about the globals that it kept, for reflection.

use hlslc_ir::{GlobalId, RegisterClass, Resource, Scalar};

use crate::layout::Rules;

#[derive(Debug, Clone, Default)]
pub struct Assignments {
    pub resources: Vec<AssignedResource>,
    pub push_constants: Vec<(GlobalId, Rules)>,
    pub specialization_constants: Vec<GlobalId>,
    /// Those that vertex buffers feed.
    pub vertex_inputs: Vec<AssignedInput>,
}

#[derive(Debug, Clone)]
pub struct AssignedResource {
    pub name: String,
    pub resource: Resource,
    /// The descriptor set and the binding, or the space and the first register. Absent if left to a linker.
    pub slot: Option<(u32, u32)>,
    /// Only on DXIL.
    pub class: Option<RegisterClass>,
    /// Absent for an unbounded array.
    pub count: Option<u32>,
    /// Of a buffer's contents.
    pub rules: Rules,
    /// Whether this is the counter of `resource`, in a descriptor of its own.
    pub is_counter: bool,
    pub is_combined_sampler: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct AssignedInput {
    pub global: GlobalId,
    pub location: u32,
    pub scalar: Scalar,
    pub components: u32,
    pub rows: u32,
}
