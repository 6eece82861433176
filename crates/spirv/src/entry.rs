//! Entry points and their execution modes.

use crate::binary::{Id, string_words};
use crate::debug::Debug;
use crate::form::resource_in;
use crate::function::{self, Needs};
use crate::inline::Argument;
use crate::variables::{Aspect, Key, Variables, View, node_name};
use crate::writer::Writer;
use crate::{Denormals, Options};
use hlslc_ir::{
    Domain, EntryPoint, Export, Interpolation, Mode, Node, NodeLaunch, Partitioning, Stage, Storage, SystemValue,
    Topology, TypeId,
};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, LinkageType, Op};

fn model_of(stage: Stage, options: &Options) -> (ExecutionModel, Capability) {
    use {Capability::*, ExecutionModel as Model};
    let rays = if options.uses_nvidia_rays() { RayTracingNV } else { RayTracingKHR };
    match stage {
        Stage::Vertex => (Model::Vertex, Shader),
        Stage::Pixel => (Model::Fragment, Shader),
        Stage::Compute => (Model::GLCompute, Shader),
        Stage::Hull => (Model::TessellationControl, Tessellation),
        Stage::Domain => (Model::TessellationEvaluation, Tessellation),
        Stage::Geometry => (Model::Geometry, Geometry),
        Stage::Amplification if options.uses_nvidia_mesh() => (Model::TaskNV, MeshShadingNV),
        Stage::Mesh if options.uses_nvidia_mesh() => (Model::MeshNV, MeshShadingNV),
        Stage::Amplification => (Model::TaskEXT, MeshShadingEXT),
        Stage::Mesh => (Model::MeshEXT, MeshShadingEXT),
        Stage::RayGeneration => (Model::RayGenerationKHR, rays),
        Stage::Intersection => (Model::IntersectionKHR, rays),
        Stage::AnyHit => (Model::AnyHitKHR, rays),
        Stage::ClosestHit => (Model::ClosestHitKHR, rays),
        Stage::Miss => (Model::MissKHR, rays),
        Stage::Callable => (Model::CallableKHR, rays),
        Stage::Node => (Model::GLCompute, ShaderEnqueueAMDX),
    }
}

pub fn write<'a>(writer: &mut Writer<'a>, variables: &mut Variables<'a>, debug: &mut Debug<'a>, entry: &EntryPoint) {
    writer.binary.features.span = entry.span;
    let (model, capability) = model_of(entry.stage, writer.options);
    writer.require(capability);
    writer.require_all(&entry.spirv);
    if writer.options.vulkan_memory_model {
        // The option asks for the extension, whatever `-fspv-extension` lists.
        writer.binary.features.require_unchecked(Capability::VulkanMemoryModel);
    }
    if entry.modes.iter().any(|mode| matches!(mode, Mode::Streams(2..))) {
        writer.require(Capability::GeometryStreams);
    }
    variables.begin_entry_point(entry.stage);
    declare_interface(writer, variables, entry);
    if let Some(node) = &entry.node {
        variables.declare_ports(writer, node);
    }

    let id = writer.binary.id();
    let needs = function::write(writer, variables, debug, entry.function, Some(entry), id);
    let renamed = writer.options.entry_point_name.as_deref().filter(|_| writer.module.entry_points.len() == 1);
    let name = renamed.unwrap_or(writer.names.name(entry.name));
    writer.binary.name(id, name);
    writer
        .binary
        .entry_points
        .write_parts(Op::EntryPoint, &[&[model as u32, id], &string_words(name), &variables.interface()]);

    writer.binary.features.span = entry.span;
    let mut modes = Modes { writer, entry, id, written: Vec::new() };
    for (op, words) in &needs.modes {
        modes.add_numbered(*op, words[0], &words[1..]);
    }
    modes.declared();
    if let Some(node) = &entry.node {
        modes.node(node);
    }
    modes.implied(variables, &needs);
}

/// A function for other modules to link to.
pub fn export<'a>(writer: &mut Writer<'a>, variables: &mut Variables<'a>, debug: &mut Debug<'a>, export: &Export) {
    let function = &writer.module.functions[export.function];
    let id = writer.binary.id();
    let name = writer.names.name(function.name);
    writer.require_all(&export.spirv);
    variables.begin_entry_point(Stage::Compute);
    function::write(writer, variables, debug, export.function, None, id);
    writer.binary.name(id, name);
    let mut linkage = string_words(name);
    linkage.push(LinkageType::Export as u32);
    writer.binary.decorate(id, Decoration::LinkageAttributes, &linkage);
}

/// Declares the variables that matter even if the code never names them.
fn declare_interface(writer: &mut Writer, variables: &mut Variables, entry: &EntryPoint) {
    let module = writer.module;
    let options = writer.options;
    let keeps_all = options.preserve_interface || writer.request.skip_optimization;
    let inputs = entry.inputs.iter().filter(|&&input| {
        let variable = module.stage_variable(input);
        // These make a pixel shader run for each sample.
        let sets_rate = variable.interpolation.contains(Interpolation::SAMPLE)
            || variable.system_value == Some(SystemValue::SampleIndex);
        keeps_all || sets_rate
    });
    for &global in inputs.chain(&entry.outputs).chain(entry.payloads.iter().filter(|_| keeps_all)) {
        variables.get(writer, Key::Global(global));
    }
    for (id, global) in module.globals.iter().filter(|_| options.preserve_bindings) {
        if matches!(global.storage, Storage::Resource(_)) && resource_in(&module.types, global.ty).is_some() {
            variables.get(writer, Key::Descriptor(id, View { aspect: Aspect::Whole, element: None }));
        }
    }
}

struct Modes<'w, 'a> {
    writer: &'w mut Writer<'a>,
    entry: &'w EntryPoint,
    id: Id,
    written: Vec<(u32, Option<u32>)>,
}

impl Modes<'_, '_> {
    fn add(&mut self, mode: ExecutionMode, operands: &[u32]) {
        self.add_numbered(Op::ExecutionMode, mode as u32, operands);
    }

    fn require(&mut self, mode: ExecutionMode) {
        use ExecutionMode::*;
        match mode {
            DenormPreserve => self.writer.require(Capability::DenormPreserve),
            DenormFlushToZero => self.writer.require(Capability::DenormFlushToZero),
            SignedZeroInfNanPreserve => self.writer.require(Capability::SignedZeroInfNanPreserve),
            StencilRefReplacingEXT => self.writer.require(Capability::StencilExportEXT),
            PostDepthCoverage => self.writer.require(Capability::SampleMaskPostDepthCoverage),
            QuadDerivativesKHR | RequireFullQuadsKHR => self.writer.require(Capability::QuadControlKHR),
            MaximallyReconvergesKHR => self.writer.binary.features.extension("SPV_KHR_maximal_reconvergence"),
            EarlyAndLateFragmentTestsAMD => {
                self.writer.binary.features.extension("SPV_AMD_shader_early_and_late_fragment_tests")
            }
            StencilRefUnchangedFrontAMD
            | StencilRefGreaterFrontAMD
            | StencilRefLessFrontAMD
            | StencilRefUnchangedBackAMD
            | StencilRefGreaterBackAMD
            | StencilRefLessBackAMD => {
                self.writer.require(Capability::StencilExportEXT);
                self.writer.binary.features.extension("SPV_AMD_shader_early_and_late_fragment_tests");
            }
            _ => {}
        }
    }

    fn add_numbered(&mut self, op: Op, mode: u32, operands: &[u32]) {
        // Modes such as those for denormals come once for each width.
        let key = (mode, operands.first().copied().filter(|_| mode >= ExecutionMode::DenormPreserve as u32));
        if !self.written.contains(&key) {
            self.written.push(key);
            if let Some(mode) = ExecutionMode::from_u32(mode) {
                self.require(mode);
            }
            self.writer.binary.modes.write_parts(op, &[&[self.id, mode], operands]);
        }
    }

    /// The modes that attributes ask for.
    fn declared(&mut self) {
        use ExecutionMode::*;
        let stage = self.entry.stage;
        for mode in &self.entry.modes {
            match *mode {
                Mode::ThreadGroupSize(size) => self.add(LocalSize, &size),
                Mode::EarlyDepthStencil => self.add(EarlyFragmentTests, &[]),
                Mode::MaximalReconvergence => self.add(MaximallyReconvergesKHR, &[]),
                Mode::WaveOpsIncludeHelperLanes => {
                    self.add(MaximallyReconvergesKHR, &[]);
                    self.add(RequireFullQuadsKHR, &[]);
                }
                Mode::QuadDerivatives => self.add(QuadDerivativesKHR, &[]),
                Mode::Domain(Domain::Isoline) => self.add(Isolines, &[]),
                Mode::Domain(Domain::Triangle) => self.add(Triangles, &[]),
                Mode::Domain(Domain::Quad) => self.add(Quads, &[]),
                // Direct3D's tessellator treats these two alike. It is the shader that rounds its factors.
                Mode::Partitioning(Partitioning::Integer | Partitioning::PowerOfTwo) => self.add(SpacingEqual, &[]),
                Mode::Partitioning(Partitioning::FractionalOdd) => self.add(SpacingFractionalOdd, &[]),
                Mode::Partitioning(Partitioning::FractionalEven) => self.add(SpacingFractionalEven, &[]),
                Mode::InputTopology(topology) => self.add(input_mode(topology), &[]),
                Mode::OutputTopology(topology) => _ = output_mode(stage, topology).inspect(|&mode| self.add(mode, &[])),
                Mode::OutputVertices(count) => self.add(OutputVertices, &[count]),
                Mode::OutputPrimitives(count) => self.add(OutputPrimitivesEXT, &[count]),
                Mode::Instances(count) => self.add(Invocations, &[count]),
                Mode::Spirv(number) => {
                    self.writer.checked(
                        Op::ExecutionMode as u32,
                        0,
                        &[Argument::Id(self.id), Argument::number(number)],
                    );
                    self.add_numbered(Op::ExecutionMode, number, &[]);
                }
                // In Vulkan these are the pipeline's to set, or follow from other facts.
                Mode::WaveSize { .. }
                | Mode::GroupSharedLimit(_)
                | Mode::MaxTessFactor(_)
                | Mode::InputControlPoints(_)
                | Mode::OutputIndices
                | Mode::Streams(_) => {}
            }
        }
    }

    fn node(&mut self, node: &Node) {
        use ExecutionMode::*;
        if node.launch != NodeLaunch::Broadcasting {
            self.add(CoalescingAMDX, &[]);
        }
        self.add_constants(ShaderIndexAMDX, &[node.id.1]);
        if let Some(depth) = node.max_recursion_depth {
            self.add_constants(MaxNodeRecursionAMDX, &[depth]);
        }
        if let Some(grid) = node.dispatch_grid {
            self.add_constants(StaticNumWorkgroupsAMDX, &grid);
        }
        if let Some(grid) = node.max_dispatch_grid {
            self.add_constants(MaxNumWorkgroupsAMDX, &grid);
        }
        if let Some((name, index)) = node.shares_input_of {
            let other = [node_name(self.writer, name), self.writer.binary.u32(index)];
            self.add_numbered(Op::ExecutionModeId, SharesInputWithAMDX as u32, &other);
            let no = self.writer.splat(TypeId::BOOL, 0);
            self.add_numbered(Op::ExecutionModeId, IsApiEntryAMDX as u32, &[no]);
        }
    }

    /// A mode whose operands are the ids of numbers.
    fn add_constants(&mut self, mode: ExecutionMode, numbers: &[u32]) {
        let ids: Vec<_> = numbers.iter().map(|&number| self.writer.binary.u32(number)).collect();
        self.add_numbered(Op::ExecutionModeId, mode as u32, &ids);
    }

    /// The modes that follow from the stage, the options, the outputs and the code.
    fn implied(&mut self, variables: &Variables, needs: &Needs) {
        use ExecutionMode::*;
        let options = self.writer.options;
        match self.entry.stage {
            Stage::Pixel => self.add(OriginUpperLeft, &[]),
            Stage::Geometry => self.add(Invocations, &[1]),
            _ => {}
        }
        if options.maximal_reconvergence {
            self.add(MaximallyReconvergesKHR, &[]);
        }
        if self.writer.request.ieee_strict {
            self.add(SignedZeroInfNanPreserve, &[32]);
        }
        match options.denormals {
            Denormals::Any => {}
            Denormals::Preserve => self.add(DenormPreserve, &[32]),
            Denormals::FlushToZero => self.add(DenormFlushToZero, &[32]),
        }
        for &output in &self.entry.outputs {
            let modes: &[_] = match self.writer.module.stage_variable(output).system_value {
                Some(SystemValue::Depth) => &[DepthReplacing],
                Some(SystemValue::DepthGreaterEqual) => &[DepthReplacing, DepthGreater],
                Some(SystemValue::DepthLessEqual) => &[DepthReplacing, DepthLess],
                _ => &[],
            };
            modes.iter().for_each(|&mode| self.add(mode, &[]));
        }
        if needs.interlock {
            self.interlock(variables);
        }
        if (needs.derivatives || needs.quads) && self.entry.stage != Stage::Pixel {
            self.derivative_groups(needs);
        }
    }

    fn interlock(&mut self, variables: &Variables) {
        let (mode, capability) = if self.entry.stage != Stage::Pixel {
            self.writer.fail("only a pixel shader can use a rasterizer-ordered view");
            return;
        } else if variables.has_built_in(BuiltIn::SampleId) {
            (ExecutionMode::SampleInterlockOrderedEXT, Capability::FragmentShaderSampleInterlockEXT)
        } else if self.entry.inputs.iter().any(|&it| variables.signatures.built_in(it) == Some(BuiltIn::ShadingRateKHR))
        {
            (ExecutionMode::ShadingRateInterlockOrderedEXT, Capability::FragmentShaderShadingRateInterlockEXT)
        } else {
            (ExecutionMode::PixelInterlockOrderedEXT, Capability::FragmentShaderPixelInterlockEXT)
        };
        self.writer.require(capability);
        self.add(mode, &[]);
    }

    /// Says which threads of a group make up a quad.
    fn derivative_groups(&mut self, needs: &Needs) {
        let size = self.entry.modes.thread_group_size();
        let is_nvidia_mesh = self.entry.stage != Stage::Compute && self.writer.options.uses_nvidia_mesh();
        let (mode, capability) = match size {
            _ if is_nvidia_mesh && needs.derivatives => {
                self.writer
                    .fail("SPV_NV_mesh_shader has no derivatives; pass -fspv-target-env=vulkan1.2 or a later one");
                return;
            }
            Some([x, 1, 1]) if x % 4 == 0 => {
                (ExecutionMode::DerivativeGroupLinearKHR, Capability::ComputeDerivativeGroupLinearKHR)
            }
            Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => {
                (ExecutionMode::DerivativeGroupQuadsKHR, Capability::ComputeDerivativeGroupQuadsKHR)
            }
            _ if !needs.derivatives => return,
            _ => {
                self.writer.fail("derivatives need a pixel shader, or a group whose threads make whole quads");
                return;
            }
        };
        const NVIDIA: &str = "SPV_NV_compute_shader_derivatives";
        let features = &mut self.writer.binary.features;
        features.extension(if self.writer.options.lists(NVIDIA) {
            NVIDIA
        } else {
            "SPV_KHR_compute_shader_derivatives"
        });
        features.require(capability);
        self.add(mode, &[]);
    }
}

fn input_mode(topology: Topology) -> ExecutionMode {
    match topology {
        Topology::Point => ExecutionMode::InputPoints,
        Topology::Line => ExecutionMode::InputLines,
        Topology::LineAdjacent => ExecutionMode::InputLinesAdjacency,
        Topology::TriangleAdjacent => ExecutionMode::InputTrianglesAdjacency,
        Topology::Triangle | Topology::TriangleClockwise | Topology::TriangleCounterclockwise => {
            ExecutionMode::Triangles
        }
    }
}

fn output_mode(stage: Stage, topology: Topology) -> Option<ExecutionMode> {
    Some(match (stage, topology) {
        (Stage::Hull, Topology::Point) => ExecutionMode::PointMode,
        (Stage::Hull, Topology::TriangleClockwise) => ExecutionMode::VertexOrderCw,
        (Stage::Hull, Topology::TriangleCounterclockwise) => ExecutionMode::VertexOrderCcw,
        (Stage::Hull, _) => return None,
        (_, Topology::Point) => ExecutionMode::OutputPoints,
        (Stage::Mesh, Topology::Line) => ExecutionMode::OutputLinesEXT,
        (Stage::Mesh, _) => ExecutionMode::OutputTrianglesEXT,
        (_, Topology::Line) => ExecutionMode::OutputLineStrip,
        (_, _) => ExecutionMode::OutputTriangleStrip,
    })
}
