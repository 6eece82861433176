//! What a library holds besides entry points.

use super::SpirvNeeds;
use crate::{FunctionId, GlobalId, TypeId, Value};
use hlslc_source::{Span, Symbol};

/// A function that a library offers to others.
#[derive(Debug, Clone)]
pub struct Export {
    /// Its `out` and `inout` parameters are pointers.
    pub function: FunctionId,
    /// The name that the target's linker knows it by.
    pub link_name: Symbol,
    /// The `Private` globals that it changes, with the constants that they start as. They keep their values between
    /// calls, so no code stores these.
    pub statics: Vec<(GlobalId, Value)>,
    pub spirv: SpirvNeeds,
}

/// Part of a ray-tracing state object, declared as a global.
#[derive(Debug, Clone)]
pub struct Subobject {
    pub name: Symbol,
    pub span: Span,
    pub kind: SubobjectKind,
}

/// A shader's name is empty where there is none.
#[derive(Debug, Clone)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    GlobalRootSignature(Symbol),
    LocalRootSignature(Symbol),
    Association {
        subobject: Symbol,
        exports: Vec<Symbol>,
    },
    ShaderConfig {
        payload_bytes: u32,
        attribute_bytes: u32,
    },
    /// With `flags`, a `RaytracingPipelineConfig1`.
    PipelineConfig {
        recursion_depth: u32,
        flags: Option<u32>,
    },
    /// With `intersection`, of procedural primitives.
    HitGroup {
        any_hit: Symbol,
        closest_hit: Symbol,
        intersection: Option<Symbol>,
    },
}

/// A struct with `[raypayload]`.
#[derive(Debug, Clone)]
pub struct RayPayload {
    pub ty: TypeId,
    /// For each member, four bits for each of the caller, closest-hit, miss and any-hit stages, from the lowest: 1
    /// if it reads, and 2 if it writes.
    pub access: Vec<u32>,
}
