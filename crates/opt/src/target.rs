//! What the optimiser needs to know about a target.

use hlslc_ir::Op;

/// Each back end has one of these.
#[derive(Debug, Clone, Copy)]
pub struct TargetDescription {
    /// An op that the target lacks is replaced by its [fallback](hlslc_ir::Fallbacks).
    pub has_op: fn(Op) -> bool,
    /// Whether an op ends the invocation, so that the code after it is dead.
    pub ends_invocation: fn(Op) -> bool,
    /// Whether arithmetic works on whole vectors of up to four components. If not, the last rebuild takes them apart.
    /// Longer ones stay whole on every target.
    pub has_vectors: bool,
    /// Whether float matrices of at least two rows and two columns can be multiplied and transposed.
    pub has_matrices: bool,
    /// Whether a driver can be asked to unroll a loop. If not, every `[unroll]` loop is unrolled here.
    pub has_unroll_hint: bool,
    /// Whether a jump may leave several loops and switches at once.
    pub has_far_jumps: bool,
    /// Whether a loop may carry a bool whose next value is computed before the loop.
    pub carries_invariant_bools: bool,
    /// Whether an output needs a store even if the shader never gave it a value.
    pub needs_every_output: bool,
    /// Whether to keep three kinds of dead value: the unread components of a vector that crosses a join, loop
    /// parameters that are always one constant, and bits that a mask removes. Applications reflect on the descriptors
    /// that a Vulkan module uses, and DXC counts those that only feed such values.
    pub reflects_dead_values: bool,
    /// Whether groupshared memory that feeds only itself goes, with the resources that feed it. Each target follows DXC.
    pub drops_unread_groupshared: bool,
}
