//! The comment on a call to one of DXIL's operations: its name and parameters, and what a handle is declared to be.

use hlslc_bitcode::reader::{Module, Operand};

use super::word_for;
use crate::resources::kind;

/// By DXIL's kinds of resource.
#[rustfmt::skip]
const KINDS: [&str; 19] = [
    "", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube", "Texture1DArray", "Texture2DArray",
    "Texture2DMSArray", "TextureCubeArray", "TypedBuffer", "ByteAddressBuffer", "StructuredBuffer", "CBuffer",
    "SamplerState", "TBuffer", "RTAccelerationStructure", "FeedbackTexture2D", "FeedbackTexture2DArray",
];

/// By DXIL's component types.
#[rustfmt::skip]
const COMPONENTS: [&str; 17] = [
    "", "I1", "I16", "U16", "I32", "U32", "I64", "U64", "F16", "F32", "F64",
    "SNormF16", "UNormF16", "SNormF32", "UNormF32", "SNormF64", "UNormF64",
];

pub fn comment(module: &Module, callee: &str, arguments: &[Operand]) -> Option<String> {
    let class = callee.strip_prefix(hlslc_dxil::OPERATION_PREFIX)?;
    let operation = hlslc_dxil::describe_operation(module.integer(arguments.first()?.value()?)?)?;
    if class == "annotateHandle"
        && let Some(properties) = arguments.get(2).and_then(|argument| argument.value())
        && let [Some(flags), Some(detail)] = [0, 1].map(|index| module.integer_at(properties, index))
    {
        return Some(format!("{operation}  resource: {}", resource(flags as u32, detail as u32)));
    }
    Some(operation.to_owned())
}

/// The low byte of `flags` is the kind of resource, which decides what `detail` means.
fn resource(flags: u32, detail: u32) -> String {
    const WRITABLE: u32 = 1 << 12;
    const RASTERIZER_ORDERED: u32 = 1 << 13;
    const GLOBALLY_COHERENT: u32 = 1 << 14;
    const COMPARES_OR_COUNTS: u32 = 1 << 15;
    const REORDER_COHERENT: u32 = 1 << 16;
    let word = |flag: u32, word| if flags & flag == 0 { "" } else { word };
    let kind = flags & 0xff;
    let name = word_for(kind, &KINDS);
    let access = word(WRITABLE, if flags & RASTERIZER_ORDERED == 0 { "RW" } else { "ROV" });
    let qualified =
        [word(GLOBALLY_COHERENT, "globallycoherent "), word(REORDER_COHERENT, "reordercoherent "), access, name]
            .concat();
    match kind {
        kind::SAMPLER if flags & COMPARES_OR_COUNTS != 0 => "SamplerComparisonState".to_owned(),
        kind::STRUCTURED_BUFFER => format!("{qualified}<stride={detail}{}>", word(COMPARES_OR_COUNTS, ", counter")),
        kind::FEEDBACK | kind::FEEDBACK_ARRAY => format!("{name}<{}>", word_for(detail, &["MinMip", "MipRegionUsed"])),
        ..=kind::TYPED_BUFFER => {
            let [component, count, ..] = detail.to_le_bytes();
            let count = if count > 1 { format!("{count}x") } else { String::new() };
            format!("{qualified}<{count}{}>", word_for(component.into(), &COMPONENTS))
        }
        _ => qualified,
    }
}
