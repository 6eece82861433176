//! The parts of a ray-tracing state object that a library declares, as `RDAT` records.

use hlslc_ir::{Subobject, SubobjectKind};
use hlslc_source::Interner;

use super::tables::Pools;

/// A kind, a name, and four words that depend on the kind. `root_signature` is the subobject's, serialised.
pub fn record<'a>(
    subobject: &Subobject,
    root_signature: &'a [u8],
    pools: &mut Pools<'a>,
    names: &'a Interner,
) -> [u32; 6] {
    let name = pools.string(names.name(subobject.name));
    let (kind, words): (u32, &[u32]) = match subobject.kind {
        SubobjectKind::StateObjectConfig { flags } => (0, &[flags]),
        SubobjectKind::GlobalRootSignature(_) => (1, &pools.blob(root_signature)),
        SubobjectKind::LocalRootSignature(_) => (2, &pools.blob(root_signature)),
        SubobjectKind::Association { subobject, ref exports } => {
            let subobject = pools.string(names.name(subobject));
            let exports = exports.iter().map(|&export| pools.string(names.name(export))).collect();
            (8, &[subobject, pools.list(exports)])
        }
        SubobjectKind::ShaderConfig { payload_bytes, attribute_bytes } => (9, &[payload_bytes, attribute_bytes]),
        SubobjectKind::PipelineConfig { recursion_depth, flags: None } => (10, &[recursion_depth]),
        SubobjectKind::HitGroup { any_hit, closest_hit, intersection } => {
            let shaders = [Some(any_hit), Some(closest_hit), intersection];
            let [any, closest, procedural] = shaders.map(|it| pools.string(it.map_or("", |name| names.name(name))));
            (11, &[intersection.is_some().into(), any, closest, procedural])
        }
        SubobjectKind::PipelineConfig { recursion_depth, flags: Some(flags) } => (12, &[recursion_depth, flags]),
    };
    let mut record = [kind, name, 0, 0, 0, 0];
    record[2..][..words.len()].copy_from_slice(words);
    record
}
