//! The rules about a whole entry point that the validator enforces.

use crate::flags::ShaderFlags;
use crate::shader::Entry;
use hlslc_interface::direct3d::{Element, InterpolationMode, Role, Signature};
use hlslc_ir::{Function, Op, RegionId, Stage, Storage, SystemValue};
use hlslc_source::{Diagnostic, Interner, Span};

const GROUP_SHARED_BYTES: u32 = 32 * 1024;
const MESH_GROUP_SHARED_BYTES: u32 = 28 * 1024;
const PAYLOAD_BYTES: u32 = 16 * 1024;
const MESH_OUTPUT_BYTES: u32 = 32 * 1024;
const MESH_PAYLOAD_AND_OUTPUT_BYTES: u32 = 47 * 1024;
const MESH_ROWS: u32 = 32;
const GEOMETRY_SCALARS: u32 = 1024;
const HULL_SCALARS: u32 = 3968;

pub struct Limits<'a> {
    pub entry: &'a Entry,
    pub names: &'a Interner,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

fn scalars(signature: &Signature, stream: u32) -> u32 {
    signature.elements.iter().filter(|it| it.stream == stream).map(|it| it.rows * it.columns).sum()
}

impl Limits<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message));
    }

    fn at_most(&mut self, span: Span, what: &str, amount: u32, limit: u32) {
        if amount > limit {
            self.error(span, format!("the shader has {amount} {what}, and the most that it may have is {limit}"));
        }
    }

    /// `variables` are the globals that the entry point uses.
    pub fn group_shared<'g>(&mut self, variables: impl Iterator<Item = &'g hlslc_ir::Global>) {
        let limit = if self.entry.stage == Stage::Mesh { MESH_GROUP_SHARED_BYTES } else { GROUP_SHARED_BYTES };
        let bytes = self.entry.function.group_shared_bytes;
        let last = variables.filter(|global| matches!(global.storage, Storage::Workgroup)).last();
        self.at_most(last.map_or(self.entry.span, |it| it.span), "bytes of groupshared memory", bytes, limit);
    }

    pub fn check(&mut self, function: &Function) {
        let Entry { span, state, outputs, .. } = self.entry;
        self.written_outputs(if self.entry.stage == Stage::Hull { &self.entry.patch } else { outputs });
        match self.entry.stage {
            Stage::Pixel => self.pixel(),
            Stage::Geometry => {
                let most = (0..4).map(|stream| scalars(outputs, stream)).max().unwrap_or(0);
                self.at_most(*span, "output components", most.saturating_mul(state.max_vertices), GEOMETRY_SCALARS);
            }
            Stage::Hull => {
                let total = scalars(outputs, 0) * state.output_control_points;
                self.at_most(*span, "components in its output control points", total, HULL_SCALARS);
                self.tess_factors();
            }
            Stage::Domain => self.tess_factors(),
            Stage::Amplification => {
                self.at_most(*span, "bytes of payload", state.payload_bytes, PAYLOAD_BYTES);
                match calls(function, Op::DispatchMesh)[..] {
                    [(_, true)] => {}
                    [] => self.error(*span, "an amplification shader must call DispatchMesh"),
                    [.., (call, _)] => self.error(call, "DispatchMesh must be called once, by every thread"),
                }
            }
            Stage::Mesh => self.mesh(function),
            _ => {}
        }
    }

    fn written_outputs(&mut self, signature: &Signature) {
        let is_partial = |it: &&Element| {
            it.system_value.is_some() && it.role != Role::Target && it.used_columns != (1 << it.columns) - 1
        };
        for element in signature.elements.iter().filter(is_partial) {
            self.error(element.span, format!("not every component of '{}' is written", element.name(self.names)));
        }
    }

    fn pixel(&mut self) {
        let Entry { inputs, outputs, function, span, .. } = self.entry;
        let is_conservative =
            [SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual].iter().any(|&it| outputs.find(it).is_some());
        let is_per_sample =
            inputs.elements.iter().any(|it| it.interpolation.is_per_sample() || it.role == Role::Shadow);
        if let Some(position) = inputs.find(SystemValue::Position)
            && is_conservative
            && !is_per_sample
            && position.interpolation != InterpolationMode::NoPerspectiveCentroid
        {
            self.error(position.span, "with a conservative depth output, SV_Position must be 'centroid' or 'sample'");
        }
        if function.flags.contains(ShaderFlags::VIEW_ID) && !inputs.has_room_for_view_id() {
            self.error(*span, "the inputs leave no room for SV_ViewID");
        }
    }

    fn tess_factors(&mut self) {
        let Entry { state, patch, span, .. } = self.entry;
        let (edges, inside) = [(2, 0), (3, 1), (4, 2)][state.domain.clamp(1, 3) as usize - 1];
        for (value, wanted) in [(SystemValue::TessFactor, edges), (SystemValue::InsideTessFactor, inside)] {
            let element = patch.find(value);
            if element.map_or(0, |element| element.rows) != wanted
                && (element.is_some() || self.entry.stage == Stage::Hull)
            {
                let message = format!("this domain needs {wanted} floats of {}", value.name());
                self.error(element.map_or(*span, |element| element.span), message);
            }
        }
    }

    fn mesh(&mut self, function: &Function) {
        let Entry { state, outputs, patch, span, .. } = self.entry;
        // Hardware allocates for 32 vertices or primitives at a time.
        let bytes = |signature: &Signature, count: u32| 4 * scalars(signature, 0) * count.next_multiple_of(32);
        let output_bytes = bytes(outputs, state.max_vertices) + bytes(patch, state.max_primitives);
        self.at_most(*span, "bytes of payload", state.payload_bytes, PAYLOAD_BYTES);
        self.at_most(*span, "bytes of output", output_bytes, MESH_OUTPUT_BYTES);
        let total = output_bytes.saturating_add(state.payload_bytes);
        self.at_most(*span, "bytes of payload and output", total, MESH_PAYLOAD_AND_OUTPUT_BYTES);
        self.at_most(*span, "output registers", outputs.rows(0) + patch.rows(0), MESH_ROWS);
        match calls(function, Op::SetMeshOutputCounts)[..] {
            [] if outputs.elements.iter().chain(&patch.elements).any(|element| element.used_columns != 0) => {
                self.error(*span, "a mesh shader must call SetMeshOutputCounts before it writes its outputs");
            }
            [_, (call, _), ..] => self.error(call, "SetMeshOutputCounts may be called in only one place"),
            _ => {}
        }
    }
}

/// Where each `op` is, and whether it is outside every branch and loop.
fn calls(function: &Function, op: Op) -> Vec<(Span, bool)> {
    fn search(function: &Function, op: Op, region: RegionId, is_certain: bool, found: &mut Vec<(Span, bool)>) {
        for &id in &function.regions[region].insts {
            let inst = &function.insts[id];
            if inst.op == op {
                found.push((inst.span, is_certain));
            } else if inst.op == Op::Control {
                let kind = &function.construct(id).kind;
                let is_certain = is_certain && matches!(kind, hlslc_ir::ConstructKind::Scope { .. });
                kind.regions().into_iter().for_each(|inner| search(function, op, inner, is_certain, found));
            }
        }
    }
    let mut found = Vec::new();
    search(function, op, Function::BODY, true, &mut found);
    found
}
