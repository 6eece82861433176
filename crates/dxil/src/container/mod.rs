//! The container that Direct3D loads: named parts under a header with a digest.

mod bytes;
mod debug;
mod digest;
mod features;
mod nodes;
mod pdb;
mod pipeline_state;
mod runtime_data;
mod signature;
mod source_info;
mod stages;
mod subobjects;
mod tables;
mod version;

use hlslc_bitcode::{Bodies, Module};
use hlslc_ir::{Profile, ShaderModel, Stage, Subobject};
use hlslc_source::Interner;
use md5::{Digest, Md5};

use crate::reflection::ResourceTypes;
use crate::shader::{Shader, dxil_minor, is_preview, shader_kind};
use crate::{Options, Output, metadata};
use bytes::Bytes;
pub use debug::DebugOptions;
pub use features::feature_names;
use signature::Direction;
pub use source_info::argument_pairs;
pub use version::own_version_part;

type Part = (&'static [u8; 4], Bytes);

/// Makes every output from a finished module. `types` are those that the module's resource symbols have.
pub fn write(
    shader: &Shader,
    module: &mut Module,
    mut types: ResourceTypes,
    options: &Options,
    names: &Interner,
) -> Output {
    let is_stripped = options.strips_reflection && shader.profile.stage.is_some();
    metadata::Writer { llvm: module, shader, options, names, names_resources: !is_stripped }.write();
    let bitcode = module.to_bitcode(Bodies::Kept);

    let mut parts = interface_parts(shader, &types.ir.subobjects, names);
    let root_signature = shader.only_entry().and_then(|entry| entry.root_signature.clone());
    if let Some(serialized) = root_signature.as_ref().filter(|_| !options.strips_root_signature) {
        add(&mut parts, b"RTS0").padded(serialized);
    }

    let mut statistics = None;
    if options.wants_reflection || !options.strips_reflection || options.debug.is_some() {
        if is_stripped {
            metadata::Writer { llvm: module, shader, options, names, names_resources: true }.write();
        }
        types.annotate(module, shader);
        shader.counters.annotate(module);
        statistics = Some((b"STAT", program(shader.profile, &module.to_bitcode(Bodies::Omitted))));
    }
    let reflection = options.wants_reflection.then(|| reflection_file(statistics.iter().chain(&parts)));

    let debug = options.debug.as_ref();
    let debug_module = debug.filter(|debug| debug.is_embedded || !options.has_slim_pdb).map(|debug| {
        debug::describe(module, debug, shader, types.ir, names);
        (b"ILDB", program(shader.profile, &module.to_bitcode(Bodies::Kept)))
    });
    let hash = ShaderHash::of(&bitcode, debug.filter(|_| options.hashes_source));
    let pdb = debug.map(|debug| {
        let mut kept = vec![name_part(options, hash), hash.part(), (b"VERS", Bytes(own_version_part()))];
        if options.has_slim_pdb {
            kept.push((b"SRCI", source_info::write(debug)));
            kept.extend(statistics.clone());
        } else {
            kept.extend(debug_module.clone());
        }
        pdb::write(&assemble(&kept), hash.digest)
    });

    parts.extend(statistics.filter(|_| !options.strips_reflection));
    parts.extend(debug_module.filter(|_| debug.is_some_and(|debug| debug.is_embedded)));
    if debug.is_some() || options.names_pdb {
        parts.push(name_part(options, hash));
    }
    parts.push(hash.part());
    parts.push((b"DXIL", program(shader.profile, &bitcode)));
    if let Some(pdb) = pdb.as_ref().filter(|_| options.keeps_pdb_in_private) {
        add(&mut parts, b"PRIV").padded(pdb);
    }
    let assignments = options.wants_assignments.then(|| crate::assignments::of(shader));
    let mut container = assemble(&parts);
    if !options.skips_signing {
        sign(&mut container, shader.profile.model.minor);
    }
    Output { container, hash: hash.digest, reflection, root_signature, pdb, assignments }
}

/// The parts from which Direct3D checks a pipeline without reading any bitcode.
fn interface_parts(shader: &Shader, subobjects: &[Subobject], names: &Interner) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::with_capacity(9);
    add(&mut parts, b"SFI0").words(features::feature_words(shader.flags));
    if let Some(entry) = shader.only_entry() {
        let write = |signature, direction| signature::write(signature, direction, entry.state.domain, names);
        parts.push((b"ISG1", write(&entry.inputs, Direction::In)));
        parts.push((b"OSG1", write(&entry.outputs, Direction::Out)));
        if !entry.patch.elements.is_empty() {
            let direction = if entry.stage == Stage::Domain { Direction::In } else { Direction::Out };
            parts.push((b"PSG1", write(&entry.patch, direction)));
        }
        parts.push((b"PSV0", pipeline_state::write(shader, entry, names)));
    } else {
        parts.push((b"VERS", version::for_linker()));
        parts.push((b"RDAT", runtime_data::write(shader, subobjects, names)));
    }
    parts
}

/// What tools know a shader and its PDB by.
#[derive(Clone, Copy)]
struct ShaderHash {
    digest: [u8; 16],
    includes_source: bool,
}

impl ShaderHash {
    /// The arguments are left out, so that a debugger which turns `-Zs` into `-Zi` gets the same hash again.
    fn of(bitcode: &[u8], source: Option<&DebugOptions>) -> Self {
        let mut digest = Md5::new_with_prefix(bitcode);
        for file in source.into_iter().flat_map(DebugOptions::files) {
            for text in [&*file.name, "\0", &*file.text, "\0"] {
                digest.update(text);
            }
        }
        Self { digest: digest.finalize().into(), includes_source: source.is_some() }
    }

    fn part(self) -> Part {
        let mut out = Bytes::default();
        out.words([self.includes_source.into()]).padded(&self.digest);
        (b"HASH", out)
    }
}

/// The name by which a debugger looks for the PDB.
fn name_part(options: &Options, hash: ShaderHash) -> Part {
    let given = options.debug.as_ref().and_then(|debug| debug.pdb_name.clone());
    let name = given.unwrap_or_else(|| default_pdb_name(hash.digest));
    let mut out = Bytes::default();
    out.words([(name.len() as u32) << 16]).padded(&[name.as_bytes(), &[0]].concat());
    (b"ILDN", out)
}

/// The name of a shader's PDB when `-Fd` gives only a folder.
pub fn default_pdb_name(hash: [u8; 16]) -> String {
    format!("{:032x}.pdb", u128::from_be_bytes(hash))
}

/// A container that holds a serialised root signature and nothing else, as `-T rootsig_1_1` and `-Frs` write.
pub fn root_signature_container(serialized: &[u8]) -> Vec<u8> {
    let mut container = assemble(&[(b"RTS0", Bytes(serialized.to_vec()))]);
    sign(&mut container, 0);
    container
}

/// What `-Fre` writes: the `STAT` part and then a library's `RDAT`, with no container around them.
fn reflection_file<'a>(parts: impl Iterator<Item = &'a Part>) -> Vec<u8> {
    let mut out = Bytes::default();
    for (name, bytes) in parts.filter(|(name, _)| matches!(*name, b"STAT" | b"RDAT")) {
        out.padded(*name).words([bytes.offset()]).padded(&bytes.0);
    }
    out.0
}

fn add<'a>(parts: &'a mut Vec<Part>, name: &'static [u8; 4]) -> &'a mut Bytes {
    &mut parts.push_mut((name, Bytes::default())).1
}

/// A stage and a version of shader model 6, as one word.
fn version_word(stage: Option<Stage>, minor: u8) -> u32 {
    shader_kind(stage) << 16 | 6 << 4 | u32::from(minor)
}

/// Bitcode under the header that the `DXIL` and `STAT` parts share.
fn program(profile: Profile, bitcode: &[u8]) -> Bytes {
    const HEADER_WORDS: u32 = 6;
    const BYTES_FROM_MAGIC_TO_BITCODE: u32 = 16;
    let minor = profile.model.minor;
    let length = bitcode.len() as u32;
    let mut out = Bytes::with_capacity(bitcode.len() + 4 * HEADER_WORDS as usize);
    out.words([version_word(profile.stage, minor), HEADER_WORDS + length / 4]).padded(b"DXIL");
    out.words([1 << 8 | u32::from(dxil_minor(profile)), BYTES_FROM_MAGIC_TO_BITCODE, length]).padded(bitcode);
    out
}

/// Writes the offset of each part, and then each under its tag and length.
fn write_parts<'a>(out: &mut Bytes, parts: impl Iterator<Item = (u32, &'a [u8])> + Clone) {
    let padded_length = |bytes: &[u8]| bytes.len().next_multiple_of(4) as u32;
    let mut offset = out.offset() + 4 * parts.clone().count() as u32;
    for (_, bytes) in parts.clone() {
        out.words([offset]);
        offset += 8 + padded_length(bytes);
    }
    out.0.reserve(offset as usize);
    for (tag, bytes) in parts {
        out.words([tag, padded_length(bytes)]).padded(bytes);
    }
}

fn assemble(parts: &[Part]) -> Vec<u8> {
    const VERSION: u32 = 1;
    const LENGTH: std::ops::Range<usize> = 24..28;
    let mut out = Bytes::with_capacity(128);
    out.padded(b"DXBC").words([0; 4]).words([VERSION, 0, parts.len() as u32]);
    write_parts(&mut out, parts.iter().map(|(name, bytes)| (u32::from_le_bytes(**name), &bytes.0[..])));
    let length = out.offset();
    out.0[LENGTH].copy_from_slice(&length.to_le_bytes());
    out.0
}

/// Fills in the digest of a whole container, whose code is for shader model 6.`minor`. An offline library gets none.
pub fn sign(container: &mut [u8], minor: u8) {
    const DIGEST: std::ops::Range<usize> = 4..20;
    // It stands in for the digest of a shader for a preview model. Direct3D takes it in developer mode.
    const PREVIEW_DIGEST: [u8; 16] = [2; 16];
    let profile = Profile { stage: None, model: ShaderModel { major: 6, minor } };
    if !profile.is_offline() {
        let digest = if is_preview(profile) { PREVIEW_DIGEST } else { digest::digest(&container[DIGEST.end..]) };
        container[DIGEST].copy_from_slice(&digest);
    }
}

/// The features that a container records for these flags of an entry point's metadata.
pub fn feature_bits(flags: u64) -> u64 {
    let [low, high] = features::feature_words(crate::flags::ShaderFlags::from_bits_truncate(flags));
    u64::from(high) << 32 | u64::from(low)
}

/// A function's name in the source, as Direct3D takes it from a symbol such as `\x01?name@@YAXXZ`.
pub fn unmangled(symbol: &str) -> &str {
    let mangled = symbol.strip_prefix("\x01?").and_then(|rest| rest.split_once('@'));
    mangled.map_or(symbol, |(name, _)| name)
}
