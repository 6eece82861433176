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
    /// Those that go to render targets. Each one's location is its target's number.
    pub pixel_outputs: Vec<AssignedInput>,
    /// What the code needs of a device, as the graphics API names it.
    pub features: Vec<&'static str>,
    /// Vulkan's device extensions.
    pub extensions: Vec<String>,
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
    /// As `[[vk::image_format]]` spells it, if the module fixes one.
    pub image_format: Option<&'static str>,
}

#[derive(Debug, Clone, Copy)]
pub struct AssignedInput {
    pub global: GlobalId,
    pub location: u32,
    pub scalar: Scalar,
    pub components: u32,
    pub rows: u32,
}
