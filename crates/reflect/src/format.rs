//! The format. Its doc comments are the descriptions in the schema.

use serde::{Deserialize, Serialize};

/// Changes when a reader of the last version would misread the data. New fields do not change it.
pub const VERSION: u32 = 1;

macro_rules! records {
    ($($item:item)*) => {
        $(
            #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
            #[cfg_attr(test, derive(schemars::JsonSchema))]
            $item
        )*
    };
}

/// An enumeration whose variants have a name in the format, and a row of facts.
macro_rules! table {
    ($(#[$doc:meta])* $ty:ident -> $facts:ty { $($variant:ident $name:literal $row:expr;)* }) => {
        records! {
            $(#[$doc])*
            #[derive(Copy, Eq, Hash)]
            pub enum $ty { $(#[serde(rename = $name)] $variant),* }
        }

        impl $ty {
            /// As the format spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            fn facts(self) -> $facts {
                match self { $(Self::$variant => $row),* }
            }
        }
    };
}

records! {
    /// The interface of one compiled shader or library. It lists only what the compiled code declares.
    pub struct Reflection {
        /// The version of this format.
        pub version: u32,
        pub target: Target,
        pub entry_points: Vec<EntryPoint>,
        #[serde(default)]
        pub bindings: Vec<Binding>,
        /// Only on SPIR-V. On DXIL they are constant buffers.
        #[serde(default)]
        pub push_constants: Vec<PushConstants>,
        /// Only on SPIR-V.
        #[serde(default)]
        pub specialization_constants: Vec<SpecializationConstant>,
        /// Each follows the structs that it contains. One that is laid out in two ways is here twice.
        #[serde(default)]
        pub structs: Vec<Struct>,
        /// The structs that the code reads or writes where no binding's type says so.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub untyped_contents: Vec<UntypedContents>,
        /// Those that members of the structs are declared as.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub enums: Vec<Enum>,
        /// What the device must support. On SPIR-V each is a member of one of Vulkan's structs of features, or a bit of
        /// its subgroup operations. On DXIL each is named as in a listing.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub features: Vec<String>,
        /// The device extensions that Vulkan needs, beyond the version that the shader is compiled for.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub extensions: Vec<String>,
    }

    pub struct EntryPoint {
        /// The name to give the graphics API.
        pub name: String,
        pub stage: Stage,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub thread_group_size: Option<[u32; 3]>,
        /// What a vertex shader reads from vertex buffers.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub vertex_inputs: Vec<VertexInput>,
        /// What a pixel shader writes to render targets.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub pixel_outputs: Vec<PixelOutput>,
    }

    pub struct PixelOutput {
        /// The number of the colour attachment or render target.
        pub location: u32,
        /// 1 for the second input of dual-source blending on SPIR-V, and otherwise 0.
        pub blend_index: u32,
        pub scalar: Scalar,
        pub components: u32,
    }

    pub struct VertexInput {
        /// Without its index.
        pub semantic: String,
        pub semantic_index: u32,
        /// The location on SPIR-V, and the input register on DXIL.
        pub location: u32,
        pub scalar: Scalar,
        /// In each row.
        pub components: u32,
        /// More than one for a matrix or an array. Each row is an attribute of its own, at the next location.
        pub rows: u32,
    }

    /// A resource, or an array of them.
    pub struct Binding {
        pub name: String,
        pub kind: BindingKind,
        /// The resource's type in HLSL, without template arguments.
        pub hlsl_type: String,
        /// The descriptor set, or the register space. Null where a DXIL library leaves it to the linker.
        pub set: Option<u32>,
        /// The binding, or the first register. Null likewise.
        pub binding: Option<u32>,
        /// The register's letter, on DXIL: b, t, u or s.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub register: Option<char>,
        /// The number of descriptors. Null for an unbounded array.
        pub count: Option<u32>,
        pub writable: bool,
        /// A constant buffer's whole contents, or one element of a structured buffer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub contents: Option<Contents>,
        /// The format that the view of an image or a texel buffer must have, as "vk::image_format" spells it. Absent
        /// where any will do, and on DXIL.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub image_format: Option<String>,
    }

    pub struct UntypedContents {
        pub access: UntypedAccess,
        pub contents: Contents,
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum UntypedAccess {
        /// Load<T> or Store<T> on a byte-address buffer.
        ByteAddress,
        /// vk::BufferPointer<T>, vk::RawBufferLoad<T> or vk::RawBufferStore<T>.
        DeviceAddress,
    }

    pub struct Enum {
        pub name: String,
        pub enumerators: Vec<Enumerator>,
    }

    pub struct Enumerator {
        pub name: String,
        /// As a signed number of 64 bits.
        pub value: i64,
    }

    pub struct BitField {
        pub name: String,
        /// Its lowest bit in the member.
        pub shift: u32,
        pub width: u32,
        /// The enum that it is declared as, by its place in their list.
        #[serde(default, rename = "enum", skip_serializing_if = "Option::is_none")]
        pub enumeration: Option<usize>,
    }

    pub struct Contents {
        #[serde(rename = "type")]
        pub ty: Type,
        /// In bytes. For a structured buffer this is its stride.
        pub size: u32,
    }

    pub struct PushConstants {
        pub name: String,
        /// Where the first member is. The range that the shader uses ends at the size of the contents.
        pub offset: u32,
        pub contents: Contents,
    }

    pub struct SpecializationConstant {
        pub name: String,
        pub id: u32,
        pub scalar: Scalar,
        /// The bits of its value where the application gives none.
        pub default_bits: u64,
    }

    pub struct Struct {
        pub name: String,
        /// In bytes. In a constant buffer the next member may follow at once, in the same row of 16 bytes.
        pub size: u32,
        /// In the order of their declarations. A base class is a member named "base".
        pub members: Vec<Member>,
    }

    pub struct Member {
        pub name: String,
        /// In bytes, from the start of the struct.
        pub offset: u32,
        #[serde(rename = "type")]
        pub ty: Type,
        /// The bit-fields that share it. It has the name of the first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub bit_fields: Vec<BitField>,
        /// The enum that it or its elements are declared as, by its place in their list.
        #[serde(default, rename = "enum", skip_serializing_if = "Option::is_none")]
        pub enumeration: Option<usize>,
        /// What it or its elements point to, if they are vk::BufferPointer, whose type here is uint64_t. This may be any
        /// of the structs, the member's own too.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pointee: Option<Type>,
    }

    /// A type as it lies in memory. Strides are in bytes.
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Type {
        Scalar { scalar: Scalar },
        Vector { scalar: Scalar, length: u32 },
        /// Rows, columns and their order are HLSL's. The stride leads to the next row if it is row-major, and
        /// otherwise to the next column.
        Matrix { scalar: Scalar, rows: u32, columns: u32, row_major: bool, stride: u32 },
        Array { element: Box<Type>, length: u32, stride: u32 },
        /// One of the structs, by its place in their list.
        Struct { index: usize },
    }
}

table! {
    /// What the shader was compiled to.
    Target -> &'static str {
        Spirv "spirv" "spv";
        Dxil  "dxil"  "dxil";
    }
}

table! {
    /// As the attribute "shader" spells it.
    Stage -> u32 {
        Vertex        "vertex"        0x1;
        Hull          "hull"          0x2;
        Domain        "domain"        0x4;
        Geometry      "geometry"      0x8;
        Pixel         "pixel"         0x10;
        Compute       "compute"       0x20;
        Amplification "amplification" 0x40;
        Mesh          "mesh"          0x80;
        RayGeneration "raygeneration" 0x100;
        AnyHit        "anyhit"        0x200;
        ClosestHit    "closesthit"    0x400;
        Miss          "miss"          0x800;
        Intersection  "intersection"  0x1000;
        Callable      "callable"      0x2000;
        Node          "node"          0x20;
    }
}

table! {
    /// The kind of descriptor, in Vulkan's words on both targets.
    BindingKind -> u32 {
        Sampler               "sampler"                0;
        CombinedImageSampler  "combined_image_sampler" 1;
        SampledImage          "sampled_image"          2;
        StorageImage          "storage_image"          3;
        UniformTexelBuffer    "uniform_texel_buffer"   4;
        StorageTexelBuffer    "storage_texel_buffer"   5;
        UniformBuffer         "uniform_buffer"         6;
        StorageBuffer         "storage_buffer"         7;
        InputAttachment       "input_attachment"       10;
        AccelerationStructure "acceleration_structure" 1_000_150_000;
    }
}

/// Bytes, and then the `VkFormat` and the `DXGI_FORMAT` of one to four components.
type ScalarFacts = (u32, [u32; 4], [u32; 4]);

table! {
    /// A bool takes 32 bits. So do the minimum-precision types, which appear as their 32-bit relatives.
    Scalar -> ScalarFacts {
        Bool "bool"     (4, [98, 101, 104, 107],  [42, 17, 7, 3]);
        I16  "int16_t"  (2, [75, 82, 89, 96],     [59, 38, 0, 14]);
        U16  "uint16_t" (2, [74, 81, 88, 95],     [57, 36, 0, 12]);
        F16  "half"     (2, [76, 83, 90, 97],     [54, 34, 0, 10]);
        I32  "int"      (4, [99, 102, 105, 108],  [43, 18, 8, 4]);
        U32  "uint"     (4, [98, 101, 104, 107],  [42, 17, 7, 3]);
        F32  "float"    (4, [100, 103, 106, 109], [41, 16, 6, 2]);
        I64  "int64_t"  (8, [111, 114, 117, 120], [0; 4]);
        U64  "uint64_t" (8, [110, 113, 116, 119], [0; 4]);
        F64  "double"   (8, [112, 115, 118, 121], [0; 4]);
    }
}

impl Reflection {
    /// With nothing in it.
    pub fn new(target: Target) -> Self {
        Self {
            version: VERSION,
            target,
            entry_points: Vec::new(),
            bindings: Vec::new(),
            push_constants: Vec::new(),
            specialization_constants: Vec::new(),
            structs: Vec::new(),
            untyped_contents: Vec::new(),
            enums: Vec::new(),
            features: Vec::new(),
            extensions: Vec::new(),
        }
    }

    /// What each buffer holds, then the push constants, and then the untyped contents.
    pub(crate) fn all_contents(&self) -> impl Iterator<Item = &Contents> {
        let buffers = self.bindings.iter().filter_map(|binding| binding.contents.as_ref());
        let blocks = self.push_constants.iter().map(|block| &block.contents);
        buffers.chain(blocks).chain(self.untyped_contents.iter().map(|untyped| &untyped.contents))
    }
}

impl Member {
    pub fn new(name: String, offset: u32, ty: Type) -> Self {
        Self { name, offset, ty, bit_fields: Vec::new(), enumeration: None, pointee: None }
    }
}

impl Target {
    /// Of the files that hold its bytecode.
    pub fn extension(self) -> &'static str {
        self.facts()
    }
}

impl Stage {
    /// Its `VkShaderStageFlagBits`.
    pub fn vulkan_flag(self) -> u32 {
        self.facts()
    }
}

impl BindingKind {
    /// Its `VkDescriptorType`.
    pub fn vulkan_descriptor_type(self) -> u32 {
        self.facts()
    }
}

impl Scalar {
    pub fn bytes(self) -> u32 {
        self.facts().0
    }
}

impl VertexInput {
    /// The `VkFormat` or `DXGI_FORMAT` that holds one row unconverted, or 0 if there is none.
    pub fn format(&self, target: Target) -> u32 {
        let (_, vulkan, dxgi) = self.scalar.facts();
        let formats = if target == Target::Spirv { vulkan } else { dxgi };
        formats.get(self.components.wrapping_sub(1) as usize).copied().unwrap_or(0)
    }
}

impl Type {
    /// What is left without the array dimensions.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array { element, .. } => element.innermost(),
            _ => self,
        }
    }
}
