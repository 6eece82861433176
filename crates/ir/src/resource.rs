//! HLSL's built-in object types.

use crate::{MatrixOrder, RegisterClass, TypeId};

/// The immediate of an [`Op::BufferContents`](crate::Op::BufferContents) from which the method `Load` takes a matrix. On
/// Direct3D, DXC reads that by rows, whatever order a subscript would read it in.
pub const LOADED_MATRICES: u32 = 1;

/// The type of a handle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Resource {
    pub kind: ResourceKind,
    /// Void if the kind has none. The element of a texture or typed buffer is a scalar or a vector.
    pub element: TypeId,
    /// Of a buffer whose element is a matrix.
    pub order: MatrixOrder,
    pub normalization: Option<Normalization>,
    /// The kind's integer template argument, or 0. A ray query's second one is in the upper 16 bits, and
    /// a [`LinAlgMatrix`] packs five.
    pub parameter: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Normalization {
    Unorm,
    Snorm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D1Array,
    D2,
    D2Array,
    D2Multisampled,
    D2MultisampledArray,
    D3,
    Cube,
    CubeArray,
}

impl Dimension {
    /// Coordinates within one layer.
    pub fn axes(self) -> u32 {
        match self {
            Self::D1 | Self::D1Array => 1,
            Self::D2 | Self::D2Array | Self::D2Multisampled | Self::D2MultisampledArray => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// Coordinates, with the layer.
    pub fn coordinates(self) -> u32 {
        self.axes() + u32::from(self.is_array())
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::D2MultisampledArray | Self::CubeArray)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Multisampled | Self::D2MultisampledArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Texture(Dimension),
    /// A texture and its sampler in one Vulkan descriptor.
    SampledTexture(Dimension),
    FeedbackTexture(Dimension),
    SubpassInput(Dimension),
    TypedBuffer,
    StructuredBuffer,
    ByteAddressBuffer,
    ConstantBuffer,
    TextureBuffer,
    Sampler,
    AccelerationStructure,
    /// Lives in a variable, and ops take a pointer to it.
    RayQuery,
    /// A geometry shader's output.
    Stream,
    /// An array of control points. It is an array in the IR.
    Patch,
    /// A node's input, or records that it is about to put out. Their contents are an unsized array.
    NodeRecord,
    NodeOutput,
    /// A ray's hit or miss. Unlike other handles it is plain data, which may be selected and kept in memory.
    HitObject,
    /// A matrix whose elements the driver spreads over threads as it likes. It is plain data too.
    LinAlgMatrix,
}

impl Shape {
    /// Whether a shader makes such objects itself, rather than being given them.
    #[inline]
    pub fn is_local(self) -> bool {
        matches!(self, Self::RayQuery | Self::HitObject | Self::LinAlgMatrix)
    }
}

/// The template arguments of a [`Shape::LinAlgMatrix`], with DXIL's numbers for the enumerations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LinAlgMatrix {
    pub component: u32,
    pub rows: u32,
    pub columns: u32,
    /// Its place in a product: on the left, on the right, or as the sum.
    pub role: u32,
    /// Which threads hold it together: one, a wave or a group.
    pub scope: u32,
}

impl LinAlgMatrix {
    pub const LEFT: u32 = 0;
    pub const RIGHT: u32 = 1;
    pub const THREAD: u32 = 0;
    pub const GROUP: u32 = 2;
    /// The largest value of each field, in their order.
    pub const LARGEST: [u32; 5] = [22, 2047, 2047, 2, 2];
    /// How many bits of [`Resource::parameter`] each field takes.
    const WIDTHS: [u32; 5] = [5, 11, 11, 2, 2];

    pub fn fields(self) -> [u32; 5] {
        [self.component, self.rows, self.columns, self.role, self.scope]
    }

    /// The [`Resource::parameter`] of the matrix with these fields.
    pub fn pack(fields: [u32; 5]) -> u32 {
        fields.into_iter().zip(Self::WIDTHS).rfold(0, |bits, (field, width)| bits << width | field)
    }

    pub fn unpack(mut parameter: u32) -> Self {
        let [component, rows, columns, role, scope] = Self::WIDTHS.map(|width| {
            let field = parameter % (1 << width);
            parameter >>= width;
            field
        });
        Self { component, rows, columns, role, scope }
    }

    /// What Direct3D's names of types and functions say of it.
    pub fn mangled(self) -> String {
        let Self { component, rows, columns, role, scope } = self;
        format!("C{component}M{rows}N{columns}U{role}S{scope}")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    RasterizerOrdered,
}

macro_rules! resource_kinds {
    ($($kind:ident $name:literal $access:ident $shape:expr;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum ResourceKind { $($kind),* }

        impl ResourceKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// With its namespace, if it has one.
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$kind),)* _ => None }
            }

            pub fn access(self) -> Access {
                match self { $(Self::$kind => Access::$access),* }
            }

            pub fn shape(self) -> Shape {
                use {Dimension::*, Shape::*};
                match self { $(Self::$kind => $shape),* }
            }
        }
    };
}

impl ResourceKind {
    pub fn register_class(self) -> RegisterClass {
        match (self.shape(), self.access()) {
            (Shape::ConstantBuffer, _) => RegisterClass::ConstantBuffer,
            (Shape::Sampler, _) => RegisterClass::Sampler,
            (_, Access::Read) => RegisterClass::ShaderResource,
            (_, Access::Write | Access::RasterizerOrdered) => RegisterClass::UnorderedAccess,
        }
    }
}

resource_kinds! {
    Texture1D                          "Texture1D"                          Read              Texture(D1);
    Texture1DArray                     "Texture1DArray"                     Read              Texture(D1Array);
    Texture2D                          "Texture2D"                          Read              Texture(D2);
    Texture2DArray                     "Texture2DArray"                     Read              Texture(D2Array);
    Texture2DMS                        "Texture2DMS"                        Read              Texture(D2Multisampled);
    Texture2DMSArray                   "Texture2DMSArray"                   Read              Texture(D2MultisampledArray);
    Texture3D                          "Texture3D"                          Read              Texture(D3);
    TextureCube                        "TextureCube"                        Read              Texture(Cube);
    TextureCubeArray                   "TextureCubeArray"                   Read              Texture(CubeArray);
    RWTexture1D                        "RWTexture1D"                        Write             Texture(D1);
    RWTexture1DArray                   "RWTexture1DArray"                   Write             Texture(D1Array);
    RWTexture2D                        "RWTexture2D"                        Write             Texture(D2);
    RWTexture2DArray                   "RWTexture2DArray"                   Write             Texture(D2Array);
    RWTexture2DMS                      "RWTexture2DMS"                      Write             Texture(D2Multisampled);
    RWTexture2DMSArray                 "RWTexture2DMSArray"                 Write             Texture(D2MultisampledArray);
    RWTexture3D                        "RWTexture3D"                        Write             Texture(D3);
    RasterizerOrderedTexture1D         "RasterizerOrderedTexture1D"         RasterizerOrdered Texture(D1);
    RasterizerOrderedTexture1DArray    "RasterizerOrderedTexture1DArray"    RasterizerOrdered Texture(D1Array);
    RasterizerOrderedTexture2D         "RasterizerOrderedTexture2D"         RasterizerOrdered Texture(D2);
    RasterizerOrderedTexture2DArray    "RasterizerOrderedTexture2DArray"    RasterizerOrdered Texture(D2Array);
    RasterizerOrderedTexture3D         "RasterizerOrderedTexture3D"         RasterizerOrdered Texture(D3);
    SampledTexture1D                   "vk::SampledTexture1D"               Read              SampledTexture(D1);
    SampledTexture1DArray              "vk::SampledTexture1DArray"          Read              SampledTexture(D1Array);
    SampledTexture2D                   "vk::SampledTexture2D"               Read              SampledTexture(D2);
    SampledTexture2DArray              "vk::SampledTexture2DArray"          Read              SampledTexture(D2Array);
    SampledTexture2DMS                 "vk::SampledTexture2DMS"             Read              SampledTexture(D2Multisampled);
    SampledTexture2DMSArray            "vk::SampledTexture2DMSArray"        Read              SampledTexture(D2MultisampledArray);
    SampledTexture3D                   "vk::SampledTexture3D"               Read              SampledTexture(D3);
    SampledTextureCube                 "vk::SampledTextureCUBE"             Read              SampledTexture(Cube);
    SampledTextureCubeArray            "vk::SampledTextureCUBEArray"        Read              SampledTexture(CubeArray);
    FeedbackTexture2D                  "FeedbackTexture2D"                  Write             FeedbackTexture(D2);
    FeedbackTexture2DArray             "FeedbackTexture2DArray"             Write             FeedbackTexture(D2Array);
    SubpassInput                       "vk::SubpassInput"                   Read              SubpassInput(D2);
    SubpassInputMS                     "vk::SubpassInputMS"                 Read              SubpassInput(D2Multisampled);
    Buffer                             "Buffer"                             Read              TypedBuffer;
    RWBuffer                           "RWBuffer"                           Write             TypedBuffer;
    RasterizerOrderedBuffer            "RasterizerOrderedBuffer"            RasterizerOrdered TypedBuffer;
    StructuredBuffer                   "StructuredBuffer"                   Read              StructuredBuffer;
    RWStructuredBuffer                 "RWStructuredBuffer"                 Write             StructuredBuffer;
    RasterizerOrderedStructuredBuffer  "RasterizerOrderedStructuredBuffer"  RasterizerOrdered StructuredBuffer;
    ByteAddressBuffer                  "ByteAddressBuffer"                  Read              ByteAddressBuffer;
    RWByteAddressBuffer                "RWByteAddressBuffer"                Write             ByteAddressBuffer;
    RasterizerOrderedByteAddressBuffer "RasterizerOrderedByteAddressBuffer" RasterizerOrdered ByteAddressBuffer;
    AppendStructuredBuffer             "AppendStructuredBuffer"             Write             StructuredBuffer;
    ConsumeStructuredBuffer            "ConsumeStructuredBuffer"            Write             StructuredBuffer;
    ConstantBuffer                     "ConstantBuffer"                     Read              ConstantBuffer;
    TextureBuffer                      "TextureBuffer"                      Read              TextureBuffer;
    SamplerState                       "SamplerState"                       Read              Sampler;
    SamplerComparisonState             "SamplerComparisonState"             Read              Sampler;
    RaytracingAccelerationStructure    "RaytracingAccelerationStructure"    Read              AccelerationStructure;
    RayQuery                           "RayQuery"                           Write             RayQuery;
    PointStream                        "PointStream"                        Write             Stream;
    LineStream                         "LineStream"                         Write             Stream;
    TriangleStream                     "TriangleStream"                     Write             Stream;
    InputPatch                         "InputPatch"                         Read              Patch;
    OutputPatch                        "OutputPatch"                        Read              Patch;
    DispatchNodeInputRecord            "DispatchNodeInputRecord"            Read              NodeRecord;
    RWDispatchNodeInputRecord          "RWDispatchNodeInputRecord"          Write             NodeRecord;
    GroupNodeInputRecords              "GroupNodeInputRecords"              Read              NodeRecord;
    RWGroupNodeInputRecords            "RWGroupNodeInputRecords"            Write             NodeRecord;
    ThreadNodeInputRecord              "ThreadNodeInputRecord"              Read              NodeRecord;
    RWThreadNodeInputRecord            "RWThreadNodeInputRecord"            Write             NodeRecord;
    EmptyNodeInput                     "EmptyNodeInput"                     Read              NodeRecord;
    ThreadNodeOutputRecords            "ThreadNodeOutputRecords"            Write             NodeRecord;
    GroupNodeOutputRecords             "GroupNodeOutputRecords"             Write             NodeRecord;
    NodeOutput                         "NodeOutput"                         Write             NodeOutput;
    NodeOutputArray                    "NodeOutputArray"                    Write             NodeOutput;
    EmptyNodeOutput                    "EmptyNodeOutput"                    Write             NodeOutput;
    EmptyNodeOutputArray               "EmptyNodeOutputArray"               Write             NodeOutput;
    HitObject                          "dx::HitObject"                      Write             HitObject;
    LinAlgMatrix                       "__builtin_LinAlgMatrix"             Write             LinAlgMatrix;
}
