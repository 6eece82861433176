//! The rules about a whole entry point that the validator enforces.

use crate::facts::operation;
use crate::flags::ShaderFlags;
use crate::ops::DxOp;
use crate::shader::Entry;
use hlslc_bitcode::{Module, Opcode, Value};
use hlslc_interface::direct3d::{Element, InterpolationMode, Role, Signature};
use hlslc_ir::{Function, NodeLaunch, Op, Stage, Storage, SystemValue};
use hlslc_source::{Diagnostic, Interner, Span};
use rustc_hash::FxHashSet;

const GROUP_SHARED_BYTES: u32 = 32 * 1024;
const MESH_GROUP_SHARED_BYTES: u32 = 28 * 1024;
const PAYLOAD_BYTES: u32 = 16 * 1024;
const MESH_OUTPUT_BYTES: u32 = 32 * 1024;
const MESH_PAYLOAD_AND_OUTPUT_BYTES: u32 = 47 * 1024;
const MESH_ROWS: u32 = 32;
const GEOMETRY_SCALARS: u32 = 1024;
const HULL_SCALARS: u32 = 3968;
const ISOLINES: u32 = 1;
const POINTS: u32 = 1;
const LINES: u32 = 2;

pub struct Limits<'a> {
    pub entry: &'a Entry,
    pub llvm: &'a Module,
    /// The entry point's function in `llvm`.
    pub emitted: Value,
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
                let makes_lines = state.tessellator_output == LINES;
                if state.tessellator_output != POINTS && makes_lines != (state.domain == ISOLINES) {
                    self.error(
                        *span,
                        "the output topology must be points, or lines for isolines and triangles otherwise",
                    );
                }
            }
            Stage::Domain => self.tess_factors(),
            Stage::Amplification => {
                self.at_most(*span, "bytes of payload", state.payload_bytes, PAYLOAD_BYTES);
                match calls(function, Op::DispatchMesh)[..] {
                    [_] if !self.skips(DxOp::DispatchMesh, |opcode, _| opcode == Opcode::Return) => {}
                    [] => self.error(*span, "an amplification shader must call DispatchMesh"),
                    [.., call] => self.error(call, "DispatchMesh must be called once, by every thread"),
                }
            }
            Stage::Mesh => self.mesh(function),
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
        let is_output =
            |_, op| matches!(op, Some(DxOp::StoreVertexOutput | DxOp::StorePrimitiveOutput | DxOp::EmitIndices));
        match calls(function, Op::SetMeshOutputCounts)[..] {
            [_, call, ..] => self.error(call, "SetMeshOutputCounts may be called in only one place"),
            ref call if self.skips(DxOp::SetMeshOutputCounts, is_output) => {
                let message = "SetMeshOutputCounts must come before the outputs are written, on every path";
                self.error(call.first().copied().unwrap_or(*span), message);
            }
            _ => {}
        }
    }

    /// Whether some path gets to an instruction that `is_goal` without passing a block that has `op`.
    fn skips(&self, op: DxOp, is_goal: impl Fn(Opcode, Option<DxOp>) -> bool) -> bool {
        let blocks = self.llvm.blocks(self.emitted);
        let mut reached = FxHashSet::from_iter([blocks[0].value()]);
        let called = |(instruction, opcode)| operation(self.llvm, instruction, opcode).map(|(found, _)| found);
        // The layout has each block after those that lead to it, but for loops' back edges.
        for &block in blocks {
            let instructions = || self.llvm.block_instructions(block);
            if !reached.contains(&block.value()) || instructions().any(|it| called(it) == Some(op)) {
                continue;
            }
            if instructions().any(|it| is_goal(it.1, called(it))) {
                return true;
            }
            reached.extend(instructions().last().iter().flat_map(|&(terminator, _)| self.llvm.operands(terminator)));
        }
        false
    }
}

/// Where each `op` is.
fn calls(function: &Function, op: Op) -> Vec<Span> {
    let (mut found, mut regions) = (Vec::new(), vec![Function::BODY]);
    while let Some(region) = regions.pop() {
        for &id in &function.regions[region].insts {
            match function.insts[id].op {
                Op::Control => regions.extend(function.construct(id).kind.regions().into_iter().rev()),
                other => found.extend((other == op).then_some(function.insts[id].span)),
            }
        }
    }
    found
}
