//! A library's parts of ray-tracing state objects.

use super::Listing;
use crate::Result;
use crate::bytes::Fields;
use crate::runtime_data::{MALFORMED, RuntimeData, SUBOBJECTS};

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

pub fn write(out: &mut Listing, data: &RuntimeData) -> Result<()> {
    let records = data.records(SUBOBJECTS)?;
    if records.is_empty() {
        return Ok(());
    }
    out.heading("Subobjects:");
    for record in records {
        // A kind, a name, and four words that depend on the kind.
        let word = |position: usize| record.word(4 * position).ok_or(MALFORMED);
        let text = |offset| out.budget.name(Some(&data.text(offset).ok_or(MALFORMED)?));
        let quoted = |offset| text(offset).map(|text| format!("\"{text}\""));
        let first = word(2)?;
        let second = word(3)?;
        let (kind, contents) = match word(0)? {
            0 => ("StateObjectConfig", flag_names(first, &STATE_OBJECT_FLAGS)),
            1 => ("GlobalRootSignature", format!("<{second} bytes>")),
            2 => ("LocalRootSignature", format!("<{second} bytes>")),
            8 => {
                let exports = data.list(second)?.into_iter().map(quoted).collect::<Result<Vec<_>>>()?;
                ("SubobjectToExportsAssociation", format!("{}, {{ {} }} ", quoted(first)?, exports.join(", ")))
            }
            9 => (
                "RaytracingShaderConfig",
                format!("MaxPayloadSizeInBytes = {first}, MaxAttributeSizeInBytes = {second}"),
            ),
            10 => ("RaytracingPipelineConfig", format!("MaxTraceRecursionDepth = {first}")),
            11 => {
                let kind = if first == 0 { "Triangle" } else { "ProceduralPrimitive" };
                let [any, closest, intersection] = [quoted(second)?, quoted(word(4)?)?, quoted(word(5)?)?];
                let shaders = format!("Anyhit = {any}, Closesthit = {closest}, Intersection = {intersection}");
                ("HitGroup", format!("HitGroupType = {kind}, {shaders}"))
            }
            12 => {
                let flags = flag_names(second >> FIRST_PIPELINE_BIT, &PIPELINE_FLAGS);
                ("RaytracingPipelineConfig1", format!("MaxTraceRecursionDepth = {first}, Flags = {flags}"))
            }
            _ => return Err(MALFORMED),
        };
        let name = text(word(1)?)?;
        out.line(format_args!(" {kind} {name} = {{ {contents} }};"));
    }
    out.blank();
    Ok(())
}
