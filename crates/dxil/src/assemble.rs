//! Emits a module's functions, and gathers the description of the shader that they make.

use crate::emit::{Code, Emitter, Memory, Symbol, mesh_payload, size_and_alignment};
use crate::entry::{Signatures, stage_state};
use crate::facts::Survey;
use crate::flags::ShaderFlags;
use crate::limits::Limits;
use crate::metadata::{self, EntryFunctions};
use crate::reflection::ResourceTypes;
use crate::shader::{BoundResource, Entry, FunctionFacts, ResourceShape, Shader};
use crate::usage::Usage;
use crate::{Options, Output, container, dependencies, node, ops, resources, root_signature};
use hlslc_bitcode::{TypeId, Value};
use hlslc_interface::direct3d::Signature;
use hlslc_interface::layout::Layouts;
use hlslc_ir::{EntryPoint, Export, Module, Stage, Storage, SystemValue, Target};
use hlslc_source::{Diagnostic, Interner};
use rustc_hash::FxHashSet;

/// A device without the flag for more has this many unordered-access registers.
const FEW_UAVS: u32 = 8;

pub fn assemble(
    module: &Module,
    options: &Options,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Output> {
    let before = diagnostics.len();
    let usage = Usage::of(module, diagnostics);
    let mut layouts = Layouts::new(module, Target::Dxil);
    let resources = resources::bind(module, &usage, &mut layouts, options, names, diagnostics);
    let has_failed = |diagnostics: &[Diagnostic]| diagnostics[before..].iter().any(Diagnostic::is_error);
    if has_failed(diagnostics) {
        return None;
    }
    let mut code = Code::new(options.profile, options.has_16_bit_types, diagnostics);
    let mut types = ResourceTypes::new(module, names);
    let mut taken: FxHashSet<&str> = FxHashSet::default();
    if code.is_library() {
        taken.extend(module.entry_points.iter().map(|entry| names.name(entry.name)));
    }
    let symbol = |resource: &BoundResource| {
        let ty = types.symbol_type(&mut code.llvm, &resource.binding);
        let is_taken = code.is_library() && !taken.insert(names.name(module.globals[resource.binding.global].name));
        Symbol::new(&mut code, resource, ty, is_taken)
    };
    let symbols = resources.iter().map(symbol).collect();
    let memory = Memory::new(&code, module, names, &usage, layouts, (resources, symbols));
    let emitter = Emitter { module, usage: &usage, options, code, memory, node: None };
    let mut assembly = Assembly { emitter, names, group_shared_bytes: 0 };
    let emitted: Vec<_> = module.entry_points.iter().map(|entry| assembly.entry(entry)).collect();
    let mut exports: Vec<_> = module.exports.iter().map(|export| assembly.export(export)).collect();
    let Emitter { code, memory, .. } = &mut assembly.emitter;
    let annotated = module.ray_payloads.iter().filter(|_| code.is_library() && code.has_model(6));
    let annotated: Vec<_> = annotated.collect();
    let payloads: Vec<_> = annotated
        .iter()
        .map(|it| (memory.records.get(&mut code.llvm, it.ty, <_>::default()), &it.access[..]))
        .collect();
    let Assembly { emitter: Emitter { code, memory, .. }, group_shared_bytes, .. } = assembly;
    let subobject_root_signatures = root_signature::serialize_subobjects(module, options, names, code.diagnostics);
    if has_failed(code.diagnostics) {
        return None;
    }
    let (mut entries, functions): (Vec<Entry>, Vec<_>) = emitted.into_iter().flatten().unzip();
    let mut resources: Vec<_> = memory.resources.into_iter().zip(memory.symbols).collect();
    if code.is_library() {
        let entries =
            entries.iter_mut().flat_map(|it| it.state.patch_constant_function.iter_mut().chain([&mut it.function]));
        drop_unused(&mut resources, entries.chain(&mut exports).collect());
    }
    let (resources, symbols): (Vec<_>, Vec<_>) = resources.into_iter().map(|(it, symbol)| (it, symbol.typed)).unzip();
    let profile = options.profile;
    let mut shader = Shader {
        profile,
        flags: <_>::default(),
        resources,
        entries,
        exports,
        group_shared_bytes,
        subobject_root_signatures,
    };
    shader.flags = module_flags(&shader, options);
    let mut llvm = code.llvm;
    let mut writer = metadata::Writer { llvm: &mut llvm, shader: &shader, options, names };
    writer.write(&symbols, &functions);
    writer.payload_access(&payloads);
    Some(container::write(&shader, &mut llvm, types, ops::describe, options, names))
}

/// The validator rejects a library with a resource that no instruction uses.
fn drop_unused(resources: &mut Vec<(BoundResource, Symbol)>, functions: Vec<&mut FunctionFacts>) {
    let mut used: Vec<u32> = functions.iter().flat_map(|function| &function.resources).copied().collect();
    used.sort_unstable();
    used.dedup();
    for resource in functions.into_iter().flat_map(|function| &mut function.resources) {
        *resource = used.partition_point(|it| it < resource) as u32;
    }
    let mut indices = 0..;
    resources.retain(|_| indices.next().is_some_and(|index| used.binary_search(&index).is_ok()));
    for class in resources.chunk_by_mut(|a, b| a.0.binding.class == b.0.binding.class) {
        class.iter_mut().zip(0..).for_each(|((resource, _), id)| resource.binding.id = id);
    }
}

struct Assembly<'m> {
    emitter: Emitter<'m>,
    names: &'m Interner,
    group_shared_bytes: u32,
}

impl Assembly<'_> {
    fn entry(&mut self, source: &EntryPoint) -> Option<(Entry, EntryFunctions)> {
        let Emitter { module, options, usage, .. } = self.emitter;
        let (name, errors) = (self.names.name(source.link_name), self.emitter.code.diagnostics.len());
        let mut signatures = Signatures::of(module, source, options, self.names, self.emitter.code.diagnostics)?;
        let mut state = stage_state(source);
        (self.emitter.code.stage, self.emitter.code.threads) = (Some(source.stage), state.threads);
        let layouts = &mut self.emitter.memory.layouts;
        self.emitter.node = source.node.as_ref().map(|it| node::state_of(&module.types, layouts, it));
        let main = self.emitter.entry_function(source, source.function, name, &signatures);
        let patch_name = source.patch_function.map(|_| format!("{name}.patch"));
        let patch = source.patch_function.zip(patch_name.as_deref());
        let patch = patch.map(|(id, name)| self.emitter.entry_function(source, id, name, &signatures));
        state.node = self.emitter.node.take();
        if self.emitter.code.diagnostics.len() > errors {
            return None;
        }
        let (mut function, sent) = self.survey(main, &mut signatures.sides);
        state.patch_constant_function = patch.map(|patch| self.survey(patch, &mut signatures.sides).0);
        function.name = self.names.name(source.name).to_owned();
        function.flags |= signature_flags(source.stage, &signatures.sides);
        adapt_to_stage(&mut function, source.stage, state.wave_size);
        self.group_shared_bytes = self.group_shared_bytes.max(function.group_shared_bytes);

        let incoming = source.payloads.iter().filter(|&&it| matches!(module.globals[it].storage, Storage::Ray(_)));
        let records: Vec<_> =
            incoming.copied().chain(mesh_payload(module, source)).map(|it| self.emitter.record_type(it)).collect();
        let code = &mut self.emitter.code;
        let size =
            |ty: Option<&TypeId>| ty.map_or(0, |&ty| size_and_alignment(&code.llvm, ty, code.has_16_bit_types).0);
        (state.payload_bytes, state.attribute_bytes) = (size(sent.as_ref().or(records.first())), size(records.get(1)));

        let uses_view_id =
            state.patch_constant_function.iter().chain([&function]).any(|it| it.flags.contains(ShaderFlags::VIEW_ID));
        let functions: Vec<_> = [main].into_iter().chain(patch).collect();
        let dependencies = match code.is_library() {
            true => <_>::default(),
            false => dependencies::of(&code.llvm, &functions, source.stage, &signatures.sides, uses_view_id),
        };
        let resources = &self.emitter.memory.resources;
        let root_signature =
            root_signature::serialize(module, source, resources, options, self.names, code.diagnostics);
        let [inputs, outputs, patch_signature] = signatures.sides;
        let (span, stage) = (source.span, source.stage);
        let entry = Entry {
            function,
            span,
            stage,
            inputs,
            outputs,
            patch: patch_signature,
            state,
            dependencies,
            root_signature,
        };
        let mut limits =
            Limits { entry: &entry, llvm: &code.llvm, emitted: main, names: self.names, diagnostics: code.diagnostics };
        limits.check(&module.functions[source.function]);
        let globals = usage.functions[&source.function].globals.iter().map(|&global| &module.globals[global]);
        limits.group_shared(globals);
        Some((entry, EntryFunctions { main, patch }))
    }

    fn export(&mut self, export: &Export) -> FunctionFacts {
        self.emitter.code.stage = None;
        let errors = self.emitter.code.diagnostics.len();
        let function = self.emitter.exported_function(export.function, self.names.name(export.link_name));
        if self.emitter.code.diagnostics.len() > errors {
            return FunctionFacts::default();
        }
        let name = self.names.name(self.emitter.module.functions[export.function].name).to_owned();
        FunctionFacts { name, ..self.survey(function, &mut <_>::default()).0 }
    }

    /// Also gives the type that the function passes to `DispatchMesh`.
    fn survey(&mut self, function: Value, signatures: &mut [Signature; 3]) -> (FunctionFacts, Option<TypeId>) {
        let Emitter { code, memory, options, .. } = &mut self.emitter;
        let symbol = code.llvm.name_of(function).unwrap_or_default().to_owned();
        let facts = FunctionFacts { name: symbol.clone(), symbol, ..<_>::default() };
        let resources = &mut memory.resources;
        let mut survey = Survey { code, resources, signatures, facts, group_shared: <_>::default(), payload: None };
        survey.function(function);
        let Survey { mut facts, payload, .. } = survey;
        if options.resources_may_alias || options.profile.model.minor < 7 {
            facts.flags -= ShaderFlags::RESOURCES_DO_NOT_ALIAS;
        }
        facts.flags |= option_flags(options);
        facts.first_model = facts.first_model.max(model_for_flags(facts.flags));
        (facts, payload)
    }
}

fn option_flags(options: &Options) -> ShaderFlags {
    let mut flags = ShaderFlags::empty();
    flags.set(ShaderFlags::NATIVE_LOW_PRECISION, options.has_16_bit_types);
    flags.set(ShaderFlags::SKIP_OPTIMIZATION, options.skips_optimization);
    flags.set(ShaderFlags::ALL_RESOURCES_BOUND, options.all_resources_bound);
    flags
}

fn signature_flags(stage: Stage, [inputs, outputs, _]: &[Signature; 3]) -> ShaderFlags {
    let has_array_index = |signature: &Signature| {
        signature
            .find(SystemValue::RenderTargetArrayIndex)
            .or(signature.find(SystemValue::ViewportArrayIndex))
            .is_some()
    };
    let is_tessellation = matches!(stage, Stage::Hull | Stage::Domain);
    let mut flags = ShaderFlags::empty();
    flags.set(
        ShaderFlags::ARRAY_INDEX_FROM_ANY_STAGE,
        ((is_tessellation || stage == Stage::Geometry) && has_array_index(inputs))
            || ((is_tessellation || stage == Stage::Vertex) && has_array_index(outputs)),
    );
    flags.set(
        ShaderFlags::SHADING_RATE,
        inputs.find(SystemValue::ShadingRate).or(outputs.find(SystemValue::ShadingRate)).is_some(),
    );
    flags.set(ShaderFlags::BARYCENTRICS, inputs.find(SystemValue::Barycentrics).is_some());
    flags.set(ShaderFlags::STENCIL_REF, outputs.find(SystemValue::StencilRef).is_some());
    flags
}

/// The minor version of shader model 6 that has all of `flags`.
fn model_for_flags(flags: ShaderFlags) -> u8 {
    use ShaderFlags as F;
    let wide_atomics = F::INT64_ATOMICS_ON_TYPED | F::INT64_ATOMICS_ON_GROUP_SHARED | F::INT64_ATOMICS_ON_HEAP;
    match flags {
        _ if flags.intersects(F::COMPARE_WITH_GRADIENT_OR_BIAS | F::EXTENDED_COMMAND_INFO) => 8,
        _ if flags.intersects(F::ADVANCED_TEXTURE_OPS | F::WRITABLE_MSAA) => 7,
        _ if flags.intersects(wide_atomics | F::RESOURCE_HEAP | F::SAMPLER_HEAP) => 6,
        _ if flags.intersects(F::RAYTRACING_1_1 | F::SAMPLER_FEEDBACK) => 5,
        _ if flags.contains(F::SHADING_RATE) => 4,
        _ if flags.contains(F::LOW_PRECISION | F::NATIVE_LOW_PRECISION) => 2,
        _ => flags.intersects(F::VIEW_ID | F::BARYCENTRICS).into(),
    }
}

/// Adds what follows from a function's being an entry point.
fn adapt_to_stage(facts: &mut FunctionFacts, stage: Stage, [least_lanes, most_lanes, _]: [u32; 3]) {
    let takes_derivatives = facts.flags.contains(ShaderFlags::DERIVATIVES);
    let is_mesh_stage = matches!(stage, Stage::Mesh | Stage::Amplification);
    facts.flags.set(ShaderFlags::DERIVATIVES_IN_MESH_STAGES, takes_derivatives && is_mesh_stage);
    let model = match stage {
        _ if stage == Stage::Node || most_lanes != 0 => 8,
        _ if least_lanes != 0 || (takes_derivatives && (is_mesh_stage || stage == Stage::Compute)) => 6,
        _ if is_mesh_stage => 5,
        _ if ops::bit(Some(stage)) & ops::stages::RAYS != 0 => 3,
        _ => 0,
    };
    facts.first_model = facts.first_model.max(model).max(model_for_flags(facts.flags));
    facts.stages &= ops::bit(Some(stage));
}

fn module_flags(shader: &Shader, options: &Options) -> ShaderFlags {
    let entries = shader.entries.iter().flat_map(|it| it.state.patch_constant_function.iter().chain([&it.function]));
    let mut flags = entries.chain(&shader.exports).fold(ShaderFlags::empty(), |all, function| all | function.flags);
    flags -= ShaderFlags::DERIVATIVES | ShaderFlags::NEEDS_GROUP;
    let mut uavs = 0u32;
    for BoundResource { binding, properties, .. } in &shader.resources {
        if matches!(properties.shape, ResourceShape::RawBuffer | ResourceShape::StructuredBuffer) {
            flags |= ShaderFlags::RAW_AND_STRUCTURED_BUFFERS;
        }
        if properties.is_rasterizer_ordered {
            flags |= ShaderFlags::RASTERIZER_ORDERED_VIEWS;
        }
        uavs = uavs.saturating_add(if properties.is_writable { binding.count } else { 0 });
    }
    let feeds_rasterizer =
        matches!(options.profile.stage, Some(Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry));
    flags.set(ShaderFlags::MANY_UAVS, uavs > FEW_UAVS);
    flags.set(ShaderFlags::UAVS_AT_EVERY_STAGE, uavs > 0 && feeds_rasterizer);
    flags
}
