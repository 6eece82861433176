//! An entry point's signatures and settings.

use crate::Options;
use crate::shader::StageState;
use hlslc_interface::direct3d::{Added, Element, Role, Signature, SignatureBuilder, SignaturePoint};
use hlslc_ir::{
    Domain, EntryPoint, GlobalId, MatrixOrder, Mode, Module, Partitioning, Rate, Stage, SystemValue, Topology, Type,
    TypeId, Types,
};
use hlslc_source::{Code, Diagnostic, Interner};

/// One of an entry point's three signatures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Input,
    Output,
    /// Patch constants, or a mesh shader's outputs for each primitive.
    Patch,
}

/// How code reaches a stage variable.
#[derive(Clone, Copy)]
pub struct Port {
    pub global: GlobalId,
    pub side: Side,
    /// The id of its first element, if it is listed.
    pub element: u32,
    pub first_row: u32,
    pub role: Role,
    pub system_value: Option<SystemValue>,
    pub rate: Rate,
}

impl Port {
    /// Whether the variable's outermost array is over vertices, control points or primitives.
    pub fn is_arrayed(self) -> bool {
        matches!(self.rate, Rate::PerVertex | Rate::PerPrimitive)
    }

    /// The port and the row in its element for a `row` of the variable, which is absent if it is not constant. Each
    /// render target is an element of its own.
    pub fn at_row(self, row: Option<u32>) -> (Self, Option<u32>) {
        match row {
            Some(row) if self.role == Role::Target => (Self { element: self.element + row, ..self }, Some(0)),
            _ => (self, row),
        }
    }
}

/// How many registers apart the parts of a stage variable's `aggregate` are, if they are in different registers.
pub fn row_stride(types: &Types, aggregate: TypeId, order: MatrixOrder) -> u32 {
    match types[aggregate] {
        Type::Array(element, _) => types.line_count(element, order),
        _ => 1,
    }
}

#[derive(Default)]
pub struct Signatures {
    /// By [`Side`].
    pub sides: [Signature; 3],
    pub ports: Vec<Port>,
}

fn side_of(point: SignaturePoint) -> Side {
    match point {
        SignaturePoint::PatchConstantOut | SignaturePoint::DomainIn | SignaturePoint::MeshPrimitiveOut => Side::Patch,
        _ if point.is_output() => Side::Output,
        _ => Side::Input,
    }
}

impl Signatures {
    pub fn of(
        module: &Module,
        entry: &EntryPoint,
        options: &Options,
        names: &Interner,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let mut builders = [(); 3].map(|()| SignatureBuilder::new(module, names));
        let mut ports = Vec::with_capacity(entry.inputs.len() + entry.outputs.len());
        let errors = diagnostics.len();
        for &global in entry.inputs.iter().chain(&entry.outputs) {
            let variable = module.stage_variable(global);
            let side = side_of(variable.point);
            match builders[side as usize].add(global) {
                Ok(Added { id: element, first_row, role, system_value, .. }) => {
                    ports.push(Port { global, side, element, first_row, role, system_value, rate: variable.rate });
                }
                Err(error) => diagnostics.push(error.with_code(Code::Semantic)),
            }
        }
        let finish = |builder: SignatureBuilder| {
            builder.finish(options.packs_optimally).map_err(|it| diagnostics.push(it.with_code(Code::Semantic)))
        };
        let sides = builders.map(finish).map(Result::unwrap_or_default);
        (diagnostics.len() == errors).then_some(Self { sides, ports })
    }

    pub fn port(&self, global: GlobalId) -> Port {
        *self.ports.iter().find(|port| port.global == global).expect("a function uses only its own stage variables")
    }

    pub fn element(&self, port: Port) -> Option<&Element> {
        self.sides[port.side as usize].elements.get(port.element as usize).filter(|_| port.role != Role::Unlisted)
    }
}

/// The number of the input primitive that is a patch of one control point.
pub const FIRST_PATCH_PRIMITIVE: u32 = 8;

pub fn stage_state(entry: &EntryPoint) -> StageState {
    let mut state = StageState::default();
    match entry.stage {
        Stage::Geometry => (state.instances, state.stream_mask) = (1, 1),
        Stage::Hull => (state.max_tess_factor, state.input_control_points) = (64.0, 1),
        _ => {}
    }
    for &mode in &entry.modes {
        match mode {
            Mode::ThreadGroupSize(threads) => state.threads = threads,
            Mode::WaveSize { min, max, preferred } => {
                let max = max.filter(|&max| max != min);
                state.wave_size = [min, max.unwrap_or(0), max.and(preferred).unwrap_or(0)];
            }
            Mode::GroupSharedLimit(bytes) => state.group_shared_limit = Some(bytes),
            Mode::EarlyDepthStencil => state.has_early_depth_stencil = true,
            Mode::Domain(Domain::Isoline) => state.domain = 1,
            Mode::Domain(Domain::Triangle) => state.domain = 2,
            Mode::Domain(Domain::Quad) => state.domain = 3,
            Mode::Partitioning(Partitioning::Integer) => state.partitioning = 1,
            Mode::Partitioning(Partitioning::PowerOfTwo) => state.partitioning = 2,
            Mode::Partitioning(Partitioning::FractionalOdd) => state.partitioning = 3,
            Mode::Partitioning(Partitioning::FractionalEven) => state.partitioning = 4,
            Mode::MaxTessFactor(factor) => state.max_tess_factor = factor,
            Mode::InputControlPoints(count) if entry.stage == Stage::Geometry => {
                state.input_primitive = FIRST_PATCH_PRIMITIVE + count - 1;
            }
            Mode::InputControlPoints(count) => state.input_control_points = count,
            Mode::InputTopology(topology) if state.input_primitive == 0 => state.input_primitive = primitive(topology),
            Mode::OutputTopology(topology) => match entry.stage {
                Stage::Hull => state.tessellator_output = primitive(topology),
                // A geometry shader makes points, line strips or triangle strips.
                Stage::Geometry => state.output_topology = 2 * primitive(topology) - 1,
                _ => state.output_topology = primitive(topology) - 1,
            },
            Mode::OutputVertices(count) if entry.stage == Stage::Hull => state.output_control_points = count,
            Mode::OutputVertices(count) => state.max_vertices = count,
            Mode::OutputPrimitives(count) => state.max_primitives = count,
            Mode::Instances(count) => state.instances = count,
            Mode::Streams(count) => state.stream_mask = (1 << count) - 1,
            _ => {}
        }
    }
    state
}

/// The number of a geometry shader's input or of the tessellator's output.
fn primitive(topology: Topology) -> u32 {
    match topology {
        Topology::Point => 1,
        Topology::Line => 2,
        Topology::Triangle | Topology::TriangleClockwise => 3,
        Topology::TriangleCounterclockwise => 4,
        Topology::LineAdjacent => 6,
        Topology::TriangleAdjacent => 7,
    }
}
