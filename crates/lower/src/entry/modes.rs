//! An entry point's attributes.

use crate::context::Context;
use crate::error::Error;
use hlslc_ir::{Domain, Mode, Modes, Partitioning, Stage, Topology};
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

pub fn read(context: &mut Context, function: &sema::Function, stage: Stage) -> Modes {
    let attributes = &function.annotations.attributes;
    // Of attributes that contradict each other, the first counts.
    let counts = |attribute: &&Attribute| {
        attribute.kind == AttributeKind::SpirvExecutionMode
            || attributes.get(attribute.kind).is_some_and(|first| std::ptr::eq(first, *attribute))
    };
    let mut modes = Modes::default();
    for attribute in attributes.0.iter().filter(counts) {
        if let Some(mode) = (Reader { context, attribute, stage }).mode() {
            modes.insert(mode, attribute.span);
        }
    }
    if stage == Stage::Node && !attributes.has(AttributeKind::NumThreads) {
        modes.insert(Mode::ThreadGroupSize([1; 3]), function.span);
    }
    modes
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
            (Kind::NumThreads, Compute | Amplification | Mesh | Node) => {
                let side = |axis| self.attribute.integer(axis);
                Mode::ThreadGroupSize([side(0)?, side(1)?, side(2)?])
            }
            (Kind::WaveSize, Compute | Node) => Mode::WaveSize {
                min: self.attribute.integer(0)?,
                max: self.attribute.integer(1).filter(|&size| size != 0),
                preferred: self.attribute.integer(2).filter(|&size| size != 0),
            },
            // Earlier models have nowhere to record it.
            (Kind::GroupSharedLimit, _) if self.context.options.profile.model.minor >= 10 => {
                Mode::GroupSharedLimit(self.attribute.integer(0)?)
            }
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
            (Kind::Instance, Geometry) => Mode::Instances(self.attribute.integer(0)?),
            (Kind::MaxTessFactor, Hull) => match *self.attribute.arguments.first()? {
                Argument::Float(factor) => Mode::MaxTessFactor(factor),
                _ => return None,
            },
            (Kind::SpirvExecutionMode, _) => Mode::Spirv(self.attribute.integer(0)?),
            (kind, Pixel) => Mode::Spirv(SPIRV_MODES.iter().find(|&&(other, _)| other == kind)?.1),
            _ => return None,
        })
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
}
