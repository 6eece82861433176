//! What barriers order. HLSL's six named barriers are all spellings of its general `Barrier`.

use crate::op::family;
use crate::{Function, InFamily, InstId, Module, ResourceKind, Stages, Type, Value};

bitflags::bitflags! {
    /// HLSL's `MEMORY_TYPE_FLAG`. All four together mean whatever memory the stage has.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub struct MemoryTypes: u32 {
        const UAV = 1;
        const GROUP_SHARED = 2;
        const NODE_INPUT = 4;
        const NODE_OUTPUT = 8;
    }

    /// HLSL's `BARRIER_SEMANTIC_FLAG`.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub struct BarrierSemantics: u32 {
        const GROUP_SYNC = 1;
        const GROUP_SCOPE = 2;
        const DEVICE_SCOPE = 4;
        const REORDER_SCOPE = 8;
    }
}

/// The flags keep any bits that the shader gave and HLSL does not define.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Barrier {
    /// Empty for a barrier on one resource.
    pub memory: MemoryTypes,
    pub resource: Option<ResourceKind>,
    pub semantics: BarrierSemantics,
}

impl Barrier {
    /// `None` if the instruction is not a barrier, if its flags are not constants, or if it names no resource.
    pub fn of(module: &Module, function: &Function, inst: InstId) -> Option<Self> {
        use {BarrierSemantics as Semantics, family::Barrier::*};
        let InFamily::Barrier(op) = function.insts[inst].op.in_family() else { return None };
        let flags = |value: Value| module.constants.bits(value).map(|bits| bits as u32);
        let operands = function.operands(inst);
        let every_kind = MemoryTypes::UAV | MemoryTypes::GROUP_SHARED;
        let every_scope = Semantics::GROUP_SCOPE | Semantics::DEVICE_SCOPE;
        let (memory, semantics) = match op {
            GroupMemoryBarrier => (MemoryTypes::GROUP_SHARED, Semantics::GROUP_SCOPE),
            GroupMemoryBarrierWithGroupSync => {
                (MemoryTypes::GROUP_SHARED, Semantics::GROUP_SCOPE | Semantics::GROUP_SYNC)
            }
            DeviceMemoryBarrier => (MemoryTypes::UAV, Semantics::DEVICE_SCOPE),
            DeviceMemoryBarrierWithGroupSync => (MemoryTypes::UAV, Semantics::DEVICE_SCOPE | Semantics::GROUP_SYNC),
            AllMemoryBarrier => (every_kind, every_scope),
            AllMemoryBarrierWithGroupSync => (every_kind, every_scope | Semantics::GROUP_SYNC),
            PatchBarrier => (MemoryTypes::empty(), Semantics::GROUP_SYNC),
            MemoryTypeBarrier => {
                (MemoryTypes::from_bits_retain(flags(operands[0])?), Semantics::from_bits_retain(flags(operands[1])?))
            }
            ResourceBarrier => {
                let Type::Resource(resource) = module.types[module.type_of(function, operands[0])] else { return None };
                let semantics = Semantics::from_bits_retain(flags(operands[1])?);
                return Some(Self { memory: MemoryTypes::empty(), resource: Some(resource.kind), semantics });
            }
        };
        Some(Self { memory, resource: None, semantics })
    }

    /// The kinds of memory that the barrier asks for by name, and that the stage must therefore have.
    pub fn required_memory(self) -> MemoryTypes {
        if self.memory == MemoryTypes::all() { MemoryTypes::empty() } else { self.memory }
    }

    pub fn needs_node(self) -> bool {
        self.required_memory().intersects(MemoryTypes::NODE_INPUT | MemoryTypes::NODE_OUTPUT)
    }

    pub fn needs_group(self) -> bool {
        self.required_memory().contains(MemoryTypes::GROUP_SHARED)
            || self.semantics.intersects(BarrierSemantics::GROUP_SYNC | BarrierSemantics::GROUP_SCOPE)
    }

    /// The stages in which these flags mean something.
    pub fn stages(self) -> Stages {
        if self.semantics.contains(BarrierSemantics::REORDER_SCOPE) {
            Stages::RAY_GENERATION.or(Stages::EXPORT)
        } else if self.needs_node() {
            Stages::NODE.or(Stages::EXPORT)
        } else if self.needs_group() {
            Stages::GROUPS
        } else {
            Stages::ALL
        }
    }
}
