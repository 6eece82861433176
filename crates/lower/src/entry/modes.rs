//! An entry point's attributes.

use crate::context::Context;
use crate::error::Error;
use hlslc_ir::{Domain, Mode, Partitioning, Stage, Topology};
use hlslc_sema::{self as sema, Argument, Attribute, AttributeKind};

const DOMAINS: &[(&str, Domain)] = &[("isoline", Domain::Isoline), ("tri", Domain::Triangle), ("quad", Domain::Quad)];

const PARTITIONINGS: &[(&str, Partitioning)] = &[
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::PowerOfTwo),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("fractional_even", Partitioning::FractionalEven),
];

const HULL_TOPOLOGIES: &[(&str, Topology)] = &[
    ("point", Topology::Point),
    ("line", Topology::Line),
    ("triangle_cw", Topology::TriangleClockwise),
    ("triangle_ccw", Topology::TriangleCounterclockwise),
];

const MESH_TOPOLOGIES: &[(&str, Topology)] =
    &[("point", Topology::Point), ("line", Topology::Line), ("triangle", Topology::Triangle)];

/// The attributes that are SPIR-V execution modes, with their numbers.
const SPIRV_MODES: &[(AttributeKind, u32)] = &[
    (AttributeKind::DepthUnchanged, 16),
    (AttributeKind::PostDepthCoverage, 4446),
    (AttributeKind::EarlyAndLateTests, 5017),
    (AttributeKind::StencilRefUnchangedFront, 5079),
    (AttributeKind::StencilRefGreaterEqualFront, 5080),
    (AttributeKind::StencilRefLessEqualFront, 5081),
    (AttributeKind::StencilRefUnchangedBack, 5082),
    (AttributeKind::StencilRefGreaterEqualBack, 5083),
    (AttributeKind::StencilRefLessEqualBack, 5084),
];

pub fn read(context: &mut Context, function: &sema::Function, stage: Stage) -> Vec<Mode> {
    let attributes = &function.annotations.attributes;
    if matches!(stage, Stage::Hull | Stage::Domain) && context.is_dxil() && !attributes.has(AttributeKind::Domain) {
        context.fail(function.span, Error::EntryRule { stage, rule: "need the attribute 'domain'" });
    }
    if stage == Stage::Hull && context.is_dxil() && !attributes.has(AttributeKind::Partitioning) {
        context.fail(function.span, Error::EntryRule { stage, rule: "need the attribute 'partitioning'" });
    }
    // Of attributes that contradict each other, the first counts.
    let counts = |attribute: &&Attribute| {
        attribute.kind == AttributeKind::SpirvExecutionMode
            || attributes.get(attribute.kind).is_some_and(|first| std::ptr::eq(first, *attribute))
    };
    let modes = attributes.0.iter().filter(counts).filter_map(|attribute| Reader { context, attribute, stage }.mode());
    let is_lone_thread = stage == Stage::Node && !attributes.has(AttributeKind::NumThreads);
    modes.chain(is_lone_thread.then_some(Mode::ThreadGroupSize([1; 3]))).collect()
}

struct Reader<'a, 'c> {
    context: &'a mut Context<'c>,
    attribute: &'a Attribute,
    stage: Stage,
}

impl Reader<'_, '_> {
    fn mode(&mut self) -> Option<Mode> {
        use {AttributeKind as Kind, Stage::*};
        Some(match (self.attribute.kind, self.stage) {
            (Kind::NumThreads, Compute | Amplification | Mesh | Node) => self.thread_group()?,
            (Kind::WaveSize, Compute | Node) => Mode::WaveSize {
                min: self.attribute.integer(0)?,
                max: self.attribute.integer(1).filter(|&size| size != 0),
                preferred: self.attribute.integer(2).filter(|&size| size != 0),
            },
            (Kind::EarlyDepthStencil, Pixel) => Mode::EarlyDepthStencil,
            (Kind::WaveOpsIncludeHelperLanes, Pixel) => Mode::WaveOpsIncludeHelperLanes,
            (Kind::MaximallyReconverges, _) => Mode::MaximalReconvergence,
            (Kind::QuadDerivatives, _) => Mode::QuadDerivatives,
            (Kind::Domain, Hull | Domain) => Mode::Domain(self.choice(DOMAINS)?),
            (Kind::Partitioning, Hull) => Mode::Partitioning(self.choice(PARTITIONINGS)?),
            (Kind::OutputTopology, Hull) => Mode::OutputTopology(self.choice(HULL_TOPOLOGIES)?),
            (Kind::OutputTopology, Mesh) => Mode::OutputTopology(self.choice(MESH_TOPOLOGIES)?),
            (Kind::OutputControlPoints, Hull) => Mode::OutputVertices(self.attribute.integer(0)?),
            (Kind::MaxVertexCount, Geometry) => Mode::OutputVertices(self.attribute.integer(0)?),
            (Kind::Instance, Geometry) => Mode::Instances(self.number(0, "the number of instances", 1, 32)?),
            (Kind::MaxTessFactor, Hull) => match *self.attribute.arguments.first()? {
                Argument::Float(factor) => Mode::MaxTessFactor(factor),
                _ => return None,
            },
            _ if self.context.is_dxil() => return None,
            (Kind::SpirvExecutionMode, _) => Mode::Spirv(self.attribute.integer(0)?),
            (kind, Pixel) => Mode::Spirv(SPIRV_MODES.iter().find(|&&(other, _)| other == kind)?.1),
            _ => return None,
        })
    }

    /// An argument that Direct3D limits. Vulkan's limits are the device's.
    fn number(&mut self, position: usize, what: &'static str, low: u32, high: u32) -> Option<u32> {
        let value = self.attribute.integer(position)?;
        let high = if self.context.is_dxil() { high } else { i32::MAX as u32 };
        self.require_range(what, value, low, high);
        Some(value)
    }

    fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let text = self.context.names.name(self.attribute.text(0)?);
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        if found.is_none() {
            let choices = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ");
            self.context
                .fail(self.attribute.span, Error::UnknownChoice { attribute: self.attribute.kind.name(), choices });
        }
        found.map(|&(_, value)| value)
    }

    fn thread_group(&mut self) -> Option<Mode> {
        let (most, deepest) = if matches!(self.stage, Stage::Compute | Stage::Node) { (1024, 64) } else { (128, 128) };
        let size = [
            self.number(0, "the group's width", 1, most)?,
            self.number(1, "the group's height", 1, most)?,
            self.number(2, "the group's depth", 1, deepest)?,
        ];
        if self.context.is_dxil() && size.iter().all(|side| (1..=most).contains(side)) {
            self.require_range("the number of threads", size.iter().product(), 1, most);
        }
        Some(Mode::ThreadGroupSize(size))
    }

    fn require_range(&mut self, what: &'static str, value: u32, low: u32, high: u32) {
        if !(low..=high).contains(&value) {
            self.context.fail(self.attribute.span, Error::OutOfRange { what, value, low, high });
        }
    }
}
