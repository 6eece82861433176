//! The two tables of each signature: its registers, and how its elements are interpolated.

use super::Listing;
use crate::container::signature::{NO_REGISTER, register_type, sorted_rows};
use crate::shader::Entry;
use hlslc_interface::direct3d::{InterpolationMode, Signature};
use hlslc_ir::{Stage, SystemValue};
use hlslc_source::Interner;

/// `xyzw`, with a space for each component that `mask` lacks.
fn components(mask: u32) -> String {
    "xyzw".chars().zip(0..).map(|(letter, bit)| if mask >> bit & 1 == 1 { letter } else { ' ' }).collect()
}

pub fn registers(out: &mut Listing, entry: &Entry, names: &Interner) {
    let mut table = |title, signature, is_inverted| register_table(out, entry, title, signature, is_inverted, names);
    table("Input", &entry.inputs, false);
    table("Output", &entry.outputs, false);
    if !entry.patch.elements.is_empty() {
        // DXC lists the patch constants that a domain shader does not read.
        table("Patch Constant", &entry.patch, entry.stage == Stage::Domain);
    }
}

fn register_table(
    out: &mut Listing,
    entry: &Entry,
    title: &str,
    signature: &Signature,
    is_inverted: bool,
    names: &Interner,
) {
    out.heading(format_args!("{title} signature:"));
    out.line("Name                 Index   Mask Register SysValue  Format   Used");
    out.line("-------------------- ----- ------ -------- -------- ------- ------");
    if signature.elements.is_empty() {
        return out.line("no parameters");
    }
    let has_streams = signature.elements.iter().any(|element| element.stream != 0);
    for (row, _) in sorted_rows(signature, names).0 {
        let element = row.element;
        let stream = if has_streams { format!("m{}:", element.stream) } else { String::new() };
        let name = stream + element.name(names);
        let (mask, used) = row.masks();
        let used = if is_inverted { !used } else { used };
        let (place, used) = match row.register() {
            NO_REGISTER => {
                let is_used = title != "Input" || used != 0;
                (
                    format!("    N/A{:>9}", special_register(element.system_value)),
                    if is_used { "YES" } else { "NO" }.into(),
                )
            }
            register => (format!("   {} {register:8}", components(mask)), components(used)),
        };
        let index = element.index_of(row.index);
        let (_, value) = row.system_value(entry.state.domain);
        let (_, _, format) = register_type(element.scalar);
        out.line(format_args!("{name:<20} {index:5}{place}{value:>9}{format:>8}{used:>7}"));
    }
    out.blank();
}

/// The name of the register of a value that has no place among the others.
fn special_register(value: Option<SystemValue>) -> &'static str {
    match value {
        Some(SystemValue::Depth) => "oDepth",
        Some(SystemValue::DepthGreaterEqual) => "oDepthGE",
        Some(SystemValue::DepthLessEqual) => "oDepthLE",
        Some(SystemValue::Coverage) => "oMask",
        Some(SystemValue::StencilRef) => "    oStencilRef",
        Some(SystemValue::PrimitiveID) => "primID",
        _ => "special",
    }
}

pub fn interpolation(out: &mut Listing, entry: &Entry, names: &Interner) {
    let titles = match entry.stage {
        Stage::Mesh => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    let tables = titles.into_iter().zip([&entry.inputs, &entry.outputs, &entry.patch]);
    for (title, signature) in tables.filter(|(_, signature)| !signature.elements.is_empty()) {
        out.heading(format_args!("{title} signature:"));
        out.line("Name                 Index             InterpMode DynIdx");
        out.line("-------------------- ----- ---------------------- ------");
        for element in &signature.elements {
            let name = element.name(names);
            let mode = interpolation_name(element.interpolation);
            let indexed = components(element.indexed_columns.into()).replace(' ', "");
            out.line(format_args!("{name:<20} {:5} {mode:>22} {indexed:>6}", element.semantic_index));
        }
    }
}

fn interpolation_name(mode: InterpolationMode) -> &'static str {
    match mode {
        InterpolationMode::Undefined => "",
        InterpolationMode::Constant => "nointerpolation",
        InterpolationMode::Linear => "linear",
        InterpolationMode::LinearCentroid => "centroid",
        InterpolationMode::NoPerspective => "noperspective",
        InterpolationMode::NoPerspectiveCentroid => "noperspective centroid",
        InterpolationMode::LinearSample => "sample",
        InterpolationMode::NoPerspectiveSample => "noperspective sample",
    }
}
