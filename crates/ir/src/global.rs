//! Module-level variables.

use crate::{Constant, ConstantId, MatrixOrder, Module, SpirvDecoration, StageVariable, TypeId, Value};
use cranelift_entity::{EntityRef, entity_impl};
use hlslc_source::{Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "@");

/// Code reaches a global through [`Constant::Address`](crate::Constant::Address), a pointer to `ty`.
#[derive(Debug, Clone)]
pub struct Global {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    /// Of the matrix, or array of matrices, that this global is.
    pub order: MatrixOrder,
    pub storage: Storage,
}

#[derive(Debug, Clone)]
pub enum Storage {
    /// One copy for each invocation. The entry point's function stores its first value.
    Private,
    /// A read-only table with this constant in it.
    Constant(Value),
    Workgroup,
    /// A resource or an array of them. A `cbuffer` and `$Globals` are `ConstantBuffer`s of a struct,
    /// and a struct's resources are globals of their own.
    Resource(Box<ResourceBinding>),
    /// A struct in Vulkan's push constants.
    PushConstant,
    /// A struct in the shader binding table's record.
    ShaderRecord,
    /// A scalar that a Vulkan application may override.
    SpecializationConstant {
        id: u32,
        default: Value,
    },
    Input(Box<StageVariable>),
    Output(Box<StageVariable>),
    /// The struct that an amplification shader writes and its mesh shaders read.
    MeshPayload,
    /// A mesh shader's array of `uint2` or `uint3`. It is only stored to, an element at a time.
    PrimitiveIndices,
    /// What passes between ray-tracing shaders. Each belongs to one entry point.
    Ray(RayData),
    /// A variable in the SPIR-V storage class with this number, which the optimiser leaves in memory.
    Spirv {
        class: u32,
        is_volatile: bool,
    },
}

impl Module {
    /// The globals that some code has named, in the order of their first mention.
    pub fn named_globals(&self) -> impl Iterator<Item = GlobalId> {
        (0..self.constants.count()).filter_map(|index| match self.constants[ConstantId::new(index)] {
            Constant::Address(global) => Some(global),
            _ => None,
        })
    }

    /// The globals that are resources, or arrays of them.
    pub fn resources(&self) -> impl Iterator<Item = (GlobalId, &ResourceBinding)> {
        self.globals.iter().filter_map(|(id, global)| match &global.storage {
            Storage::Resource(binding) => Some((id, &**binding)),
            _ => None,
        })
    }
}

/// On DXIL the incoming kinds are the entry point's parameters, and the others are its local variables.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RayData {
    IncomingPayload,
    IncomingCallable,
    HitAttributes,
    OutgoingPayload,
    OutgoingCallable,
    ReportedAttributes,
}

/// What the source says about a resource. The back ends assign what it leaves open.
#[derive(Debug, Clone, Default)]
pub struct ResourceBinding {
    pub origin: ResourceOrigin,
    pub register: Option<Register>,
    /// In a library, the name that the linker knows a variable by. A constant buffer goes by its plain name.
    pub link_name: Option<Symbol>,
    /// It, or the struct that it is part of, is declared inside a `cbuffer` or `tbuffer`.
    pub is_in_block: bool,
    /// For a part of a struct that holds only textures and samplers: the struct's first register, of whatever class.
    pub struct_register: Option<Register>,
    /// The array that this was an element of, and whose place it has in the order of declaration.
    pub element_of: Option<GlobalId>,
    /// `[[vk::binding]]`: the binding and the set.
    pub vulkan_binding: Option<(u32, Option<u32>)>,
    pub counter_binding: Option<u32>,
    pub input_attachment_index: Option<u32>,
    /// The text of `[[vk::image_format]]`.
    pub image_format: Option<Symbol>,
    pub is_combined_sampler: bool,
    pub is_globally_coherent: bool,
    /// A thread sees its own writes after it has been reordered.
    pub is_reorder_coherent: bool,
    /// The element is a min-precision type, or `half` where that has 32 bits. Vulkan's format then has 16.
    pub has_narrow_texels: bool,
    pub decorations: Vec<SpirvDecoration>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ResourceOrigin {
    #[default]
    Variable,
    /// A `cbuffer` or `tbuffer` block.
    Block,
    /// `$Globals`.
    LooseUniforms,
    /// Part of a global struct, or array of structs. Parts of one variable are neighbours and all carry
    /// its register and binding; `first` is the first of them.
    Part { first: GlobalId },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Register {
    /// Absent in `register(space1)`.
    pub slot: Option<(RegisterClass, u32)>,
    pub space: Option<u32>,
}

/// `b`, `t`, `u` and `s`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegisterClass {
    ConstantBuffer,
    ShaderResource,
    UnorderedAccess,
    Sampler,
}

impl RegisterClass {
    pub fn letter(self) -> char {
        match self {
            Self::ConstantBuffer => 'b',
            Self::ShaderResource => 't',
            Self::UnorderedAccess => 'u',
            Self::Sampler => 's',
        }
    }
}
