//! Two targets for the tests, which differ in every way that the optimiser can be told of.

use hlslc_ir::Op;
use hlslc_opt::{Options, TargetDescription};

const STRUCTURED: TargetDescription = TargetDescription {
    has_op: |_| true,
    ends_invocation: |op| op == Op::IgnoreHit,
    has_vectors: true,
    has_matrices: true,
    has_unroll_hint: true,
    has_far_jumps: false,
    carries_invariant_bools: false,
    needs_every_output: false,
    reflects_dead_values: true,
    drops_unread_groupshared: true,
};

const SCALAR: TargetDescription = TargetDescription {
    has_op: |op| op != Op::Pow,
    ends_invocation: |op| op == Op::IgnoreHit,
    has_vectors: false,
    has_matrices: false,
    has_unroll_hint: false,
    has_far_jumps: true,
    carries_invariant_bools: true,
    needs_every_output: true,
    reflects_dead_values: false,
    drops_unread_groupshared: false,
};

/// For a target like SPIR-V.
pub const FOR_STRUCTURED: Options =
    Options { target: &STRUCTURED, optimize: true, all_precise: false, all_resources_bound: false };

/// For a target like DXIL.
pub const FOR_SCALAR: Options = Options { target: &SCALAR, ..FOR_STRUCTURED };
