//! A library's parts of ray-tracing state objects.

use super::Listing;
use hlslc_ir::{Subobject, SubobjectKind};
use hlslc_source::Interner;

const STATE_OBJECT_FLAGS: [&str; 3] = [
    "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS",
    "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS",
    "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS",
];
const PIPELINE_FLAGS: [&str; 3] = [
    "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES",
    "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES",
    "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS",
];
const FIRST_PIPELINE_BIT: u32 = 8;

/// The names of the bits of `flags`, of which `names` has those from the lowest on.
fn flag_names(flags: u32, names: &[&str]) -> String {
    let set: Vec<_> = names.iter().zip(0..).filter(|(_, bit)| flags >> bit & 1 == 1).map(|(&name, _)| name).collect();
    if set.is_empty() { "0".to_owned() } else { set.join(" | ") }
}

/// `root_signatures` has one for each subobject, which is empty for those of other kinds.
pub fn write(out: &mut Listing, subobjects: &[Subobject], root_signatures: &[Vec<u8>], names: &Interner) {
    if subobjects.is_empty() {
        return;
    }
    out.heading("Subobjects:");
    let quoted = |symbol| format!("\"{}\"", names.name(symbol));
    for (subobject, root_signature) in subobjects.iter().zip(root_signatures) {
        let (kind, contents) = match subobject.kind {
            SubobjectKind::StateObjectConfig { flags } => ("StateObjectConfig", flag_names(flags, &STATE_OBJECT_FLAGS)),
            SubobjectKind::GlobalRootSignature(_) => {
                ("GlobalRootSignature", format!("<{} bytes>", root_signature.len()))
            }
            SubobjectKind::LocalRootSignature(_) => ("LocalRootSignature", format!("<{} bytes>", root_signature.len())),
            SubobjectKind::Association { subobject, ref exports } => {
                let exports: Vec<_> = exports.iter().copied().map(quoted).collect();
                ("SubobjectToExportsAssociation", format!("{}, {{ {} }} ", quoted(subobject), exports.join(", ")))
            }
            SubobjectKind::ShaderConfig { payload_bytes, attribute_bytes } => (
                "RaytracingShaderConfig",
                format!("MaxPayloadSizeInBytes = {payload_bytes}, MaxAttributeSizeInBytes = {attribute_bytes}"),
            ),
            SubobjectKind::PipelineConfig { recursion_depth, flags: None } => {
                ("RaytracingPipelineConfig", format!("MaxTraceRecursionDepth = {recursion_depth}"))
            }
            SubobjectKind::PipelineConfig { recursion_depth, flags: Some(flags) } => {
                let flags = flag_names(flags >> FIRST_PIPELINE_BIT, &PIPELINE_FLAGS);
                ("RaytracingPipelineConfig1", format!("MaxTraceRecursionDepth = {recursion_depth}, Flags = {flags}"))
            }
            SubobjectKind::HitGroup { any_hit, closest_hit, intersection } => {
                let kind = if intersection.is_some() { "ProceduralPrimitive" } else { "Triangle" };
                let [any, closest, intersection] = [any_hit, closest_hit, intersection.unwrap_or_default()].map(quoted);
                let shaders = format!("Anyhit = {any}, Closesthit = {closest}, Intersection = {intersection}");
                ("HitGroup", format!("HitGroupType = {kind}, {shaders}"))
            }
        };
        out.line(format_args!(" {kind} {} = {{ {contents} }};", names.name(subobject.name)));
    }
    out.blank();
}
