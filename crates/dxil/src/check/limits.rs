//! The rules about an entry point's signatures and sizes.

use crate::flags::ShaderFlags;
use crate::shader::Entry;
use hlslc_interface::direct3d::{Element, InterpolationMode, Role, Signature};
use hlslc_ir::{NodeLaunch, Stage, Storage, SystemValue};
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
        let usual = if self.entry.stage == Stage::Mesh { MESH_GROUP_SHARED_BYTES } else { GROUP_SHARED_BYTES };
        let limit = self.entry.state.group_shared_limit.unwrap_or(usual);
        let bytes = self.entry.function.group_shared_bytes();
        let last = variables.filter(|global| matches!(global.storage, Storage::Workgroup)).last();
        self.at_most(last.map_or(self.entry.span, |it| it.span), "bytes of groupshared memory", bytes, limit);
    }

    pub fn check(&mut self) {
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
            }
            Stage::Amplification => self.at_most(*span, "bytes of payload", state.payload_bytes, PAYLOAD_BYTES),
            Stage::Mesh => self.mesh(),
            Stage::Node if state.node.as_ref().is_some_and(|node| node.source.launch == NodeLaunch::Thread) => {
                self.thread_node()
            }
            _ => {}
        }
    }

    fn thread_node(&mut self) {
        let span = &self.entry.span;
        if self.entry.function.flags.intersects(ShaderFlags::NEEDS_GROUP | ShaderFlags::DERIVATIVES) {
            self.error(*span, "a thread-launch node has no group for groupshared memory, barriers or derivatives");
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

    fn mesh(&mut self) {
        let Entry { state, outputs, patch, span, .. } = self.entry;
        // Hardware allocates for 32 vertices or primitives at a time.
        let bytes = |signature: &Signature, count: u32| 4 * scalars(signature, 0) * count.next_multiple_of(32);
        let output_bytes = bytes(outputs, state.max_vertices) + bytes(patch, state.max_primitives);
        self.at_most(*span, "bytes of payload", state.payload_bytes, PAYLOAD_BYTES);
        self.at_most(*span, "bytes of output", output_bytes, MESH_OUTPUT_BYTES);
        let total = output_bytes.saturating_add(state.payload_bytes);
        self.at_most(*span, "bytes of payload and output", total, MESH_PAYLOAD_AND_OUTPUT_BYTES);
        self.at_most(*span, "output registers", outputs.rows(0) + patch.rows(0), MESH_ROWS);
    }
}
