//! Checks and writes a module's functions, and gathers the description of the shader that they make.

use crate::analysis::dependencies;
use crate::analysis::usage::Usage;
use crate::check::Checker;
use crate::check::limits::Limits;
use crate::entry::{Signatures, stage_state};
use crate::features::{adapt_to_stage, module_flags, signature_flags};
use crate::flags::ShaderFlags;
use crate::reflection::ResourceTypes;
use crate::shader::{BoundResource, Dependencies, Entry, FunctionFacts, Shader};
use crate::write::{Code, Memory, Symbol, Writer, parameter_orders};
use crate::{Options, Output, RootSignatureCache, container, node, resources, root_signature};
use hlslc_bitcode::{Linkage, TypeId};
use hlslc_interface::layout::Layouts;
use hlslc_ir::{EntryPoint, Export, FunctionId, Module, Stages, Storage, Target};
use hlslc_source::{Diagnostic, Interner};
use rustc_hash::FxHashSet;

pub fn assemble(
    module: &Module,
    options: &Options,
    root_signatures: &RootSignatureCache,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Output> {
    let before = diagnostics.len();
    let has_failed = |diagnostics: &[Diagnostic]| diagnostics[before..].iter().any(Diagnostic::is_error);
    let usage = Usage::of(module);
    let mut layouts = Layouts::new(Target::Dxil);
    let resources = resources::bind(module, &usage, &mut layouts, options, names, diagnostics);
    let signatures = module.entry_points.iter().map(|it| Signatures::of(module, it, options, names, diagnostics));
    let signatures: Vec<_> = signatures.collect();
    let mut checker = Checker::new(module, options, names, diagnostics);
    for (entry, signatures) in module.entry_points.iter().zip(&signatures) {
        if let Some(signatures) = signatures {
            checker.entry_point(entry, signatures);
        }
    }
    checker.library();
    if has_failed(diagnostics) {
        return None;
    }

    let mut code = Code::new(options.profile, options.has_16_bit_types);
    code.llvm.reserve(module.functions.values().map(|function| function.insts.len()).sum());
    let mut types = ResourceTypes::new(module, names, code.is_library());
    let symbols = symbols(&mut code, &mut types, &resources, names);
    let memory = Memory::new(&code, module, names, &usage, layouts, resources, symbols);
    let writer = Writer::new(options, code, memory);
    let link_names = module.entry_points.iter().map(|entry| entry.link_name);
    let link_names = link_names.chain(module.exports.iter().map(|export| export.link_name)).collect();
    let mut assembly =
        Assembly { module, usage: &usage, options, root_signatures, names, writer, link_names, diagnostics };
    assembly.internal_functions();
    let entries = module.entry_points.iter().zip(signatures.into_iter().flatten());
    let entries = entries.map(|(entry, signatures)| assembly.entry(entry, signatures)).collect();
    let mut functions = assembly.exports();
    let qualified_payloads = assembly.qualified_payloads();
    let Writer { code: Code { mut llvm, errors, facts, matrix_types, .. }, memory, mut internal_facts, .. } =
        assembly.writer;
    functions.extend(usage.internal_functions.iter().filter_map(|id| internal_facts.remove(id)));
    diagnostics.extend(errors);
    let subobject_root_signatures = root_signature::serialize_subobjects(module, options, names, diagnostics);
    if has_failed(diagnostics) {
        return None;
    }

    let mut shader = Shader {
        profile: options.profile,
        flags: ShaderFlags::empty(),
        resources: memory.resources,
        resource_symbols: memory.symbols.iter().map(|symbol| symbol.typed).collect(),
        entries,
        functions,
        subobject_root_signatures,
        qualified_payloads,
        matrix_types,
        counters: facts.counters,
    };
    if options.profile.stage.is_none() {
        drop_unused_resources(&mut shader);
    }
    shader.flags = module_flags(&shader, options);
    Some(container::write(&shader, &mut llvm, types, options, names))
}

/// A linker matches resources by their symbols, so these are DXC's. Names repeat across namespaces, and no function may
/// share one.
fn symbols(code: &mut Code, types: &mut ResourceTypes, resources: &[BoundResource], names: &Interner) -> Vec<Symbol> {
    let module = types.ir;
    let mut taken: FxHashSet<_> = module.entry_points.iter().map(|entry| entry.link_name).collect();
    let symbol = |resource: &BoundResource| {
        let ty = types.symbol_type(&mut code.llvm, &resource.binding);
        let global = &module.globals[resource.binding.global];
        let name = || {
            let given = if let Storage::Resource(binding) = &global.storage { binding.link_name } else { None };
            let name = given.map_or(&*resource.name, |name| names.name(name));
            if taken.insert(given.unwrap_or(global.name)) {
                name.to_owned()
            } else {
                format!("{name}.{}", resource.binding.global.as_u32())
            }
        };
        Symbol::new(code, name, ty)
    };
    resources.iter().map(symbol).collect()
}

/// The validator rejects a library with a resource that no instruction uses.
fn drop_unused_resources(shader: &mut Shader) {
    let mut used: Vec<u32> = shader.all_functions().flat_map(|function| &function.resources).copied().collect();
    used.sort_unstable();
    used.dedup();
    for resource in shader.all_functions_mut().flat_map(|function| &mut function.resources) {
        *resource = used.partition_point(|it| it < resource) as u32;
    }
    shader.resource_symbols = used.iter().map(|&place| shader.resource_symbols[place as usize]).collect();
    let mut places = 0..;
    shader.resources.retain(|_| places.next().is_some_and(|place| used.binary_search(&place).is_ok()));
    for class in shader.resources.chunk_by_mut(|a, b| a.binding.class == b.binding.class) {
        for (resource, id) in class.iter_mut().zip(0..) {
            resource.binding.id = id;
        }
    }
}

struct Assembly<'a, 'm> {
    module: &'m Module,
    usage: &'m Usage,
    options: &'m Options,
    root_signatures: &'m RootSignatureCache,
    names: &'m Interner,
    writer: Writer<'m>,
    /// Those that functions have so far.
    link_names: FxHashSet<hlslc_source::Symbol>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'m> Assembly<'_, 'm> {
    /// The symbol of a function that entry points call. Each has its own copy, so the symbol may need a number.
    fn unique_symbol(&mut self, id: FunctionId) -> String {
        let link_name = self.module.functions[id].link_name;
        let symbol = self.names.name(link_name);
        if self.link_names.insert(link_name) { symbol.to_owned() } else { format!("{symbol}.{}", id.as_u32()) }
    }

    fn internal_functions(&mut self) {
        for &id in &self.usage.internal_functions {
            let symbol = self.unique_symbol(id);
            let facts = self.writer.plain_function(id, &symbol, &[], Linkage::Internal);
            self.writer.internal_facts.insert(id, facts);
        }
    }

    fn exports(&mut self) -> Vec<FunctionFacts> {
        let exports = self.module.exports.iter();
        let write = |export: &Export| {
            let orders = parameter_orders(self.module, export.link_name);
            self.writer.plain_function(export.function, self.names.name(export.link_name), orders, Linkage::External)
        };
        exports.map(write).collect()
    }

    fn entry(&mut self, source: &EntryPoint, mut signatures: Signatures) -> Entry {
        let Self { module, usage, options, names, .. } = *self;
        let mut state = stage_state(source);
        state.node = source.node.as_ref().map(|it| node::state_of(&module.types, &mut self.writer.memory.layouts, it));
        let symbol = names.name(source.link_name);
        let mut function =
            self.writer.entry_function(source, source.function, symbol, &mut signatures, state.node.as_ref());
        if let Some(id) = source.patch_function {
            let symbol = self.unique_symbol(id);
            let mut patch = self.writer.entry_function(source, id, &symbol, &mut signatures, None);
            patch.narrow(Stages::HULL, 0);
            state.patch_constant_function = Some(patch);
        }
        function.flags |= signature_flags(source.stage, &signatures.sides);
        adapt_to_stage(&mut function, source.stage, state.wave_size);
        (state.payload_bytes, state.attribute_bytes) = self.payload_sizes(source);

        let mut dependencies = Dependencies::default();
        if options.profile.stage.is_some() {
            let mut functions = state.patch_constant_function.iter().chain([&function]);
            let uses_view_id = functions.any(|it| it.flags.contains(ShaderFlags::VIEW_ID));
            dependencies = dependencies::of(module, usage, source, &signatures, uses_view_id);
        }
        let resources = &self.writer.memory.resources;
        let root_signature = root_signature::serialize(
            module,
            source,
            resources,
            options,
            self.root_signatures,
            names,
            self.diagnostics,
        );
        let [inputs, outputs, patch] = signatures.sides;
        let EntryPoint { span, stage, .. } = *source;
        let entry = Entry { function, span, stage, inputs, outputs, patch, state, dependencies, root_signature };

        let mut limits = Limits { entry: &entry, names, diagnostics: self.diagnostics };
        limits.check();
        limits.group_shared(usage.functions[&source.function].globals.iter().map(|&global| &module.globals[global]));
        entry
    }

    /// The bytes of the payload and of the hit attributes.
    fn payload_sizes(&mut self, source: &EntryPoint) -> (u32, u32) {
        if let Some(sent) = self.usage.functions[&source.function].mesh_payload {
            // The validator takes even an empty payload that is sent for four bytes.
            let size = self.writer.record_size(sent);
            return (if size == 0 { 4 } else { size }, 0);
        }
        let is_record = |&&it: &&_| matches!(self.module.globals[it].storage, Storage::Ray(_) | Storage::MeshPayload);
        let mut sizes = source.payloads.iter().filter(is_record).map(|&global| self.writer.record_size(global));
        (sizes.next().unwrap_or(0), sizes.next().unwrap_or(0))
    }

    fn qualified_payloads(&mut self) -> Vec<(TypeId, Vec<u32>)> {
        let Writer { code, memory, .. } = &mut self.writer;
        let payloads = if code.is_library() && code.has_model(6) { &self.module.ray_payloads[..] } else { &[] };
        payloads
            .iter()
            .map(|it| (memory.records.get(&mut code.llvm, it.ty, <_>::default()), it.access.clone()))
            .collect()
    }
}
