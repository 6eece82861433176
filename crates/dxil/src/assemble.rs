//! Emits a module's functions, and gathers the description of the shader that they make.

use crate::analysis::dependencies;
use crate::analysis::usage::Usage;
use crate::emit::{Code, Emitter, Memory, Symbol, size_and_alignment};
use crate::entry::{Signatures, stage_state};
use crate::facts::Survey;
use crate::features::{adapt_to_stage, model_for_flags, module_flags, option_flags, signature_flags};
use crate::flags::ShaderFlags;
use crate::limits::Limits;
use crate::metadata::{self, EntryFunctions};
use crate::reflection::ResourceTypes;
use crate::shader::{BoundResource, Entry, FunctionFacts, Shader, StageState};
use crate::{Options, Output, container, node, ops, resources, root_signature};
use hlslc_bitcode::{TypeId, Value};
use hlslc_interface::direct3d::Signature;
use hlslc_interface::layout::Layouts;
use hlslc_ir::{Domain, EntryPoint, Export, Mode, Module, Storage, Target};
use hlslc_source::{Diagnostic, Interner};
use rustc_hash::FxHashSet;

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
    check_link_names(module, names, diagnostics);
    let has_failed = |diagnostics: &[Diagnostic]| diagnostics[before..].iter().any(Diagnostic::is_error);
    if has_failed(diagnostics) {
        return None;
    }
    let mut code = Code::new(options.profile, options.has_16_bit_types, diagnostics);
    let mut types = ResourceTypes::new(module, names);
    let symbols = symbols(&mut code, &mut types, &resources);
    let memory = Memory::new(&code, module, names, &usage, layouts, (resources, symbols));
    let mut assembly =
        Assembly { emitter: Emitter { module, usage: &usage, options, code, memory, node: None }, names };
    let emitted = module.entry_points.iter().filter_map(|entry| assembly.entry(entry));
    let (mut entries, functions): (Vec<Entry>, Vec<_>) = emitted.unzip();
    let mut exports: Vec<_> = module.exports.iter().filter_map(|export| assembly.export(export)).collect();
    let payloads = assembly.qualified_payloads();
    let Emitter { code: Code { mut llvm, diagnostics, .. }, memory, .. } = assembly.emitter;
    let subobject_root_signatures = root_signature::serialize_subobjects(module, options, names, diagnostics);
    if has_failed(diagnostics) {
        return None;
    }

    let mut resources: Vec<_> = memory.resources.into_iter().zip(memory.symbols).collect();
    if options.profile.stage.is_none() {
        let entries =
            entries.iter_mut().flat_map(|it| it.state.patch_constant_function.iter_mut().chain([&mut it.function]));
        drop_unused(&mut resources, entries.chain(&mut exports).collect());
    }
    let (resources, symbols): (Vec<_>, Vec<_>) = resources.into_iter().map(|(it, symbol)| (it, symbol.typed)).unzip();
    let mut shader = Shader {
        profile: options.profile,
        flags: ShaderFlags::empty(),
        group_shared_bytes: entries.iter().map(|entry| entry.function.group_shared_bytes).max().unwrap_or(0),
        resources,
        entries,
        exports,
        subobject_root_signatures,
    };
    shader.flags = module_flags(&shader, options);
    let mut writer = metadata::Writer { llvm: &mut llvm, shader: &shader, options, names };
    writer.write(&symbols, &functions);
    writer.payload_access(&payloads);
    Some(container::write(&shader, &mut llvm, types, ops::describe, options, names))
}

fn check_link_names(module: &Module, names: &Interner, diagnostics: &mut Vec<Diagnostic>) {
    let entries = module.entry_points.iter().map(|entry| (entry.link_name, entry.span));
    let exports = module.exports.iter().map(|export| (export.link_name, module.functions[export.function].span));
    let mut taken = FxHashSet::default();
    for (name, span) in entries.chain(exports) {
        if !taken.insert(name) {
            let message =
                format!("the library already has a function that links as '{}'", names.name(name).escape_debug());
            diagnostics.push(Diagnostic::error(span, message));
        }
    }
}

/// A linker matches resources by their symbols, which no function may share. Names repeat across namespaces.
fn symbols<'r>(code: &mut Code, types: &mut ResourceTypes, resources: &'r [BoundResource]) -> Vec<Symbol> {
    let mut taken = FxHashSet::default();
    let symbol = |resource: &'r BoundResource| {
        let ty = types.symbol_type(&mut code.llvm, &resource.binding);
        let name = || match taken.insert(&resource.name) {
            true => format!("resource.{}", resource.name),
            false => format!("resource.{}.{}", resource.name, resource.binding.global.as_u32()),
        };
        Symbol::new(code, name, ty)
    };
    resources.iter().map(symbol).collect()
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
}

impl<'m> Assembly<'m> {
    fn entry(&mut self, source: &EntryPoint) -> Option<(Entry, EntryFunctions)> {
        let Emitter { module, options, .. } = self.emitter;
        let mut signatures = Signatures::of(module, source, options, self.names, self.emitter.code.diagnostics)?;
        let mut state = stage_state(source);
        let functions = self.emit_entry(source, &signatures, &mut state)?;

        let (mut function, sent) = self.survey(functions.main, &mut signatures.sides);
        state.patch_constant_function = functions.patch.map(|patch| self.survey(patch, &mut signatures.sides).0);
        function.name = self.names.name(source.name).to_owned();
        function.flags |= signature_flags(source.stage, &signatures.sides);
        adapt_to_stage(&mut function, source.stage, state.wave_size);
        (state.payload_bytes, state.attribute_bytes) = self.payload_sizes(source, sent);

        let Emitter { code, memory, .. } = &mut self.emitter;
        let uses_view_id =
            state.patch_constant_function.iter().chain([&function]).any(|it| it.flags.contains(ShaderFlags::VIEW_ID));
        let dependencies = match code.is_library() {
            true => <_>::default(),
            false => dependencies::of(&code.llvm, functions, source.stage, &signatures.sides, uses_view_id),
        };
        let root_signature =
            root_signature::serialize(module, source, &memory.resources, options, self.names, code.diagnostics);
        let ([inputs, outputs, patch], span, stage) = (signatures.sides, source.span, source.stage);
        let entry = Entry { function, span, stage, inputs, outputs, patch, state, dependencies, root_signature };
        self.check_limits(source, &entry, functions.main);
        Some((entry, functions))
    }

    /// `None` if there was an error.
    fn emit_entry(
        &mut self,
        source: &EntryPoint,
        signatures: &Signatures,
        state: &mut StageState,
    ) -> Option<EntryFunctions> {
        let (emitter, name) = (&mut self.emitter, self.names.name(source.link_name));
        let errors = emitter.code.diagnostics.len();
        (emitter.code.stage, emitter.code.threads) = (Some(source.stage), state.threads);
        emitter.code.domain_axes = if source.modes.contains(&Mode::Domain(Domain::Triangle)) { 3 } else { 2 };
        let layouts = &mut emitter.memory.layouts;
        emitter.node = source.node.as_ref().map(|it| node::state_of(&emitter.module.types, layouts, it));
        let main = emitter.entry_function(source, source.function, name, signatures);
        let patch =
            source.patch_function.map(|id| emitter.entry_function(source, id, &format!("{name}.patch"), signatures));
        state.node = emitter.node.take();
        (emitter.code.diagnostics.len() == errors).then_some(EntryFunctions { main, patch })
    }

    /// The bytes of the payload, which an amplification shader has `sent`, and of the hit attributes.
    fn payload_sizes(&mut self, source: &EntryPoint, sent: Option<TypeId>) -> (u32, u32) {
        let module = self.emitter.module;
        let is_record = |&&it: &&_| matches!(module.globals[it].storage, Storage::Ray(_) | Storage::MeshPayload);
        let records: Vec<_> =
            source.payloads.iter().filter(is_record).map(|&it| self.emitter.record_type(it)).collect();
        let code = &self.emitter.code;
        let size =
            |ty: Option<&TypeId>| ty.map_or(0, |&ty| size_and_alignment(&code.llvm, ty, code.has_16_bit_types).0);
        // The validator takes even an empty payload that is sent for four bytes.
        let payload = size(sent.as_ref().or(records.first()));
        (if payload == 0 && sent.is_some() { 4 } else { payload }, size(records.get(1)))
    }

    fn check_limits(&mut self, source: &EntryPoint, entry: &Entry, emitted: Value) {
        let Emitter { module, usage, code, .. } = &mut self.emitter;
        let mut limits = Limits { entry, llvm: &code.llvm, emitted, names: self.names, diagnostics: code.diagnostics };
        limits.check(&module.functions[source.function]);
        limits.group_shared(usage.functions[&source.function].globals.iter().map(|&global| &module.globals[global]));
    }

    /// The structs with access qualifiers, each with its members' masks.
    fn qualified_payloads(&mut self) -> Vec<(TypeId, &'m [u32])> {
        let Emitter { module, code, memory, .. } = &mut self.emitter;
        let payloads = if code.is_library() && code.has_model(6) { &module.ray_payloads[..] } else { &[] };
        payloads.iter().map(|it| (memory.records.get(&mut code.llvm, it.ty, <_>::default()), &it.access[..])).collect()
    }

    fn export(&mut self, export: &Export) -> Option<FunctionFacts> {
        self.emitter.code.stage = None;
        let function = self.emitter.exported_function(export.function, self.names.name(export.link_name))?;
        let name = self.names.name(self.emitter.module.functions[export.function].name).to_owned();
        Some(FunctionFacts { name, ..self.survey(function, &mut <_>::default()).0 })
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
