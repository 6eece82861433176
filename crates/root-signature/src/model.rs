//! What a root signature holds. The numbers are Direct3D's.

/// The count of an unbounded range, and the offset of a range that follows the one before it.
pub(crate) const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

/// Where the signature is declared, which decides whether `LOCAL_ROOT_SIGNATURE` is allowed or implied.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scope {
    /// An entry point's attribute or a `GlobalRootSignature` subobject: the flag is an error.
    Global,
    /// A `LocalRootSignature` subobject: the flag is implied.
    Local,
    /// A macro compiled alone or named on the command line: the text decides.
    Either,
}

/// A stage as root signatures see it. Compute and ray tracing shaders are [`Visibility::All`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    All,
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Amplification,
    Mesh,
}

impl Visibility {
    pub(crate) fn meets(self, other: Self) -> bool {
        self == other || self == Self::All || other == Self::All
    }
}

/// A class of registers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Class {
    Srv,
    Uav,
    Cbv,
    Sampler,
}

impl Class {
    pub(crate) fn letter(self) -> char {
        match self {
            Self::Srv => 't',
            Self::Uav => 'u',
            Self::Cbv => 'b',
            Self::Sampler => 's',
        }
    }
}

/// The registers that one clause binds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Registers<'a> {
    pub class: Class,
    pub space: u32,
    pub first: u32,
    /// At least 1, or [`UNBOUNDED`].
    pub count: u32,
    pub clause: &'a str,
}

impl Registers<'_> {
    pub fn last(&self) -> u32 {
        if self.count == UNBOUNDED { u32::MAX } else { self.first + (self.count - 1) }
    }
}

#[derive(Debug)]
pub(crate) struct Range<'a> {
    pub registers: Registers<'a>,
    pub flags: u32,
    pub offset: u32,
}

#[derive(Debug)]
pub(crate) enum Parameter<'a> {
    Table(Vec<Range<'a>>),
    Constants { register: Registers<'a>, count: u32 },
    Descriptor { register: Registers<'a>, flags: u32 },
}

#[derive(Debug)]
pub(crate) struct StaticSampler<'a> {
    /// The words of `D3D12_STATIC_SAMPLER_DESC` from the filter to the greatest level of detail.
    pub state: [u32; 10],
    pub register: Registers<'a>,
}

/// A valid root signature. It borrows its text, to quote it in errors.
#[derive(Debug)]
pub struct RootSignature<'a> {
    pub(crate) version: Version,
    pub(crate) flags: u32,
    pub(crate) parameters: Vec<(Parameter<'a>, Visibility)>,
    pub(crate) samplers: Vec<(StaticSampler<'a>, Visibility)>,
}
