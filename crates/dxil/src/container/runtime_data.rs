//! The `RDAT` part: a library's resources and functions, as tables that refer to pools of strings and index lists.
//!
//! The validator builds the part again and compares bytes, so even the order in which strings are met is fixed.

use hlslc_bitcode::{Module, Opcode, Value};
use hlslc_ir::{RegisterClass, Stage};
use rustc_hash::FxHashMap;

use super::bytes::{Bytes, Pool, pack};
use super::features::feature_words;
use super::version_word;
use crate::shader::{BoundResource, Entry, FunctionFacts, Shader, shader_kind};

const VERSION: u32 = 0x10;
const NONE: u32 = u32::MAX;

/// The kinds of section, with their numbers.
#[derive(Clone, Copy)]
enum Section {
    Strings = 1,
    Lists = 2,
    Resources = 3,
    Functions = 4,
}

pub fn write(shader: &Shader, module: &Module) -> Bytes {
    let mut pools = Pools::default();
    pools.strings.string("");
    let resources: Vec<_> = shader.resources.iter().map(|resource| pools.resource(resource)).collect();
    let functions = pools.functions(shader, module);

    let sections = [
        (Section::Strings, pools.strings.bytes),
        (Section::Resources, table(&resources)),
        (Section::Functions, table(&functions)),
        (Section::Lists, pools.lists.bytes),
    ];
    let sections: Vec<_> = sections.into_iter().filter(|(_, bytes)| !bytes.0.is_empty()).collect();
    let mut out = Bytes::default();
    out.words([VERSION, sections.len() as u32]);
    super::write_parts(&mut out, sections.iter().map(|(section, bytes)| (*section as u32, &bytes.0[..])));
    out
}

/// Nothing if there are no records.
fn table<const WORDS: usize>(records: &[[u32; WORDS]]) -> Bytes {
    let mut out = Bytes::default();
    if !records.is_empty() {
        out.words([records.len() as u32, 4 * WORDS as u32]).words(records.iter().flatten().copied());
    }
    out
}

#[derive(Default)]
struct Pools<'a> {
    strings: Pool<&'a str>,
    lists: Pool<Vec<u32>>,
}

impl<'a> Pools<'a> {
    /// Where a list starts, in words.
    fn list(&mut self, items: Vec<u32>) -> u32 {
        self.lists.offset(items, |items, bytes| {
            bytes.words([items.len() as u32]).words(items.iter().copied());
        }) / 4
    }

    fn optional_list(&mut self, items: Vec<u32>) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }

    fn resource(&mut self, resource: &'a BoundResource) -> [u32; 8] {
        let (binding, properties) = (&resource.binding, &resource.properties);
        let class = match binding.class {
            RegisterClass::ShaderResource => 0,
            RegisterClass::UnorderedAccess => 1,
            RegisterClass::ConstantBuffer => 2,
            RegisterClass::Sampler => 3,
        };
        let flags = u32::from(properties.is_globally_coherent)
            | u32::from(properties.has_counter) << 1
            | u32::from(properties.is_rasterizer_ordered) << 2
            | u32::from(resource.has_64_bit_atomics) << 4;
        let name = self.strings.string(&resource.name);
        [class, properties.shape as u32, binding.id, binding.space, binding.first, binding.last(), name, flags]
    }

    fn functions(&mut self, shader: &'a Shader, module: &'a Module) -> Vec<[u32; 13]> {
        let patch_functions = shader.entries.iter().filter_map(|entry| entry.state.patch_constant_function.as_ref());
        let plain = shader.exports.iter().chain(patch_functions).map(|facts| (&*facts.symbol, (facts, None)));
        let entries = shader.entries.iter().map(|entry| (&*entry.function.symbol, (&entry.function, Some(entry))));
        let facts: FxHashMap<_, _> = plain.chain(entries).collect();
        let defined = module.functions().filter(|&function| module.has_body(function));
        let defined: Vec<_> = defined
            .filter_map(|function| Some((*facts.get(module.name_of(function)?)?, imports(module, function))))
            .collect();

        let mut all_imports: Vec<_> = defined.iter().flat_map(|(_, imports)| imports).collect();
        all_imports.sort_unstable();
        for (_, name) in all_imports {
            self.strings.string(name);
        }
        defined.iter().map(|((facts, entry), imports)| self.function(facts, *entry, imports)).collect()
    }

    fn function(&mut self, facts: &'a FunctionFacts, entry: Option<&Entry>, imports: &[(Value, &'a str)]) -> [u32; 13] {
        let (symbol, name) = (self.strings.string(&facts.symbol), self.strings.string(&facts.name));
        let resources = self.optional_list(facts.resources.clone());
        let imports = imports.iter().map(|(_, name)| self.strings.string(name)).collect();
        let imports = self.optional_list(imports);
        let stage = entry.map(|entry| entry.stage);
        let (payload, attributes) = match entry.map(|entry| (entry.stage, &entry.state)) {
            Some((Stage::AnyHit | Stage::ClosestHit, state)) => (state.payload_bytes, state.attribute_bytes),
            Some((Stage::Miss | Stage::Callable, state)) => (state.payload_bytes, 0),
            _ => (0, 0),
        };
        let [least_lanes, most_lanes, _] = entry.map_or([0; 3], |entry| entry.state.wave_size);
        let [low_features, high_features] = feature_words(facts.flags);
        let kind = shader_kind(stage);
        let stages = facts.stages & if stage.is_some() { 1 << kind } else { 0xffff };
        [
            symbol,
            name,
            resources,
            imports,
            kind,
            payload,
            attributes,
            low_features,
            high_features,
            stages,
            version_word(stage, facts.first_model),
            pack([least_lanes, most_lanes.max(least_lanes), 0, 0]),
            NONE,
        ]
    }
}

/// The functions that `function` calls and another library must define, in the module's order.
fn imports(module: &Module, function: Value) -> Vec<(Value, &str)> {
    let calls = module.instructions(function).filter(|&(_, opcode)| opcode == Opcode::Call);
    let callees = calls.map(|(call, _)| module.operands(call)[0]).filter(|&callee| !module.has_body(callee));
    let named = callees.filter_map(|callee| Some((callee, module.name_of(callee)?)));
    let mut imports: Vec<_> =
        named.filter(|(_, name)| !name.starts_with("dx.op.") && !name.starts_with("llvm.")).collect();
    imports.sort_unstable();
    imports.dedup();
    imports
}
