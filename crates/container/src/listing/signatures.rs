//! The two tables of each signature: its registers, and how its elements are interpolated.

use super::Listing;
use crate::bytes::Fields;
use crate::entry::{Entry, Side, stage};
use crate::{Container, Malformed, Result};

/// By `D3D_NAME`.
#[rustfmt::skip]
const SYSTEM_VALUES: [(u32, &str); 26] = [
    (1, "POS"), (2, "CLIPDST"), (3, "CULLDST"), (4, "RTINDEX"), (5, "VPINDEX"), (6, "VERTID"), (7, "PRIMID"),
    (8, "INSTID"), (9, "FFACE"), (10, "SAMPLE"), (11, "QUADEDGE"), (12, "QUADINT"), (13, "TRIEDGE"), (14, "TRIINT"),
    (15, "LINEDET"), (16, "LINEDEN"), (23, "BARYCEN"), (24, "SHDINGRATE"), (25, "CULLPRIM"), (64, "TARGET"),
    (65, "DEPTH"), (66, "COVERAGE"), (67, "DEPTHGE"), (68, "DEPTHLE"), (69, "STENCILREF"), (70, "INNERCOV"),
];

/// By `D3D_REGISTER_COMPONENT_TYPE`.
const FORMATS: [&str; 10] = ["unknown", "uint", "int", "float", "uint16", "int16", "fp16", "uint64", "int64", "double"];

/// By DXIL's numbers.
#[rustfmt::skip]
const INTERPOLATIONS: [&str; 8] = [
    "", "nointerpolation", "linear", "centroid", "noperspective", "noperspective centroid", "sample",
    "noperspective sample",
];

/// A record of an `ISG1`, `OSG1` or `PSG1` part.
struct Row {
    stream: u32,
    semantic: String,
    index: u32,
    system_value: &'static str,
    format: &'static str,
    /// All ones if it has none.
    register: u32,
    mask: u8,
    /// What an input reads, or what an output never writes.
    usage: u8,
}

impl Row {
    const BYTES: usize = 32;

    fn read(part: &[u8], position: usize) -> Option<Self> {
        let record = part.get(part.size(4)?..)?.range(position * Self::BYTES, Self::BYTES)?;
        let system_value = record.word(12)?;
        Some(Self {
            stream: record.word(0)?,
            semantic: part.text(record.size(4)?)?,
            index: record.word(8)?,
            system_value: SYSTEM_VALUES.iter().find(|row| row.0 == system_value).map_or("NONE", |row| row.1),
            format: FORMATS.get(record.size(16)?)?,
            register: record.word(20)?,
            mask: record[24],
            usage: record[25],
        })
    }
}

/// `xyzw`, with a space for each component that `mask` lacks.
fn components(mask: u8) -> String {
    "xyzw".chars().zip(0..).map(|(letter, bit)| if mask >> bit & 1 == 1 { letter } else { ' ' }).collect()
}

pub fn registers(out: &mut Listing, container: &Container) -> Result<()> {
    const MALFORMED: Malformed = Malformed("a signature");
    for (name, title) in [(b"ISG1", "Input"), (b"OSG1", "Output"), (b"PSG1", "Patch Constant")] {
        let Some(part) = container.part(name) else { continue };
        let mut rows = Vec::new();
        for position in 0..part.size(0).ok_or(MALFORMED)? {
            let row = rows.push_mut(Row::read(part, position).ok_or(MALFORMED)?);
            out.budget.spend(row.semantic.len())?;
        }
        register_table(out, title, &rows);
    }
    Ok(())
}

fn register_table(out: &mut Listing, title: &str, rows: &[Row]) {
    out.heading(format_args!("{title} signature:"));
    out.line("Name                 Index   Mask Register SysValue  Format   Used");
    out.line("-------------------- ----- ------ -------- -------- ------- ------");
    if rows.is_empty() {
        return out.line("no parameters");
    }
    let has_streams = rows.iter().any(|row| row.stream != 0);
    for row @ Row { stream, semantic, index, system_value, format, .. } in rows {
        let name = if has_streams { format!("m{stream}:{semantic}") } else { semantic.clone() };
        // DXC takes patch constants for outputs, and so lists those that a domain shader does not read.
        let used = if title == "Input" { row.usage } else { !row.usage };
        let (place, used) = match row.register {
            u32::MAX => {
                (format!("    N/A{:>9}", special_register(system_value)), if used == 0 { "NO" } else { "YES" }.into())
            }
            register => (format!("   {} {register:8}", components(row.mask)), components(used)),
        };
        out.line(format_args!("{name:<20} {index:5}{place}{system_value:>9}{format:>8}{used:>7}"));
    }
    out.blank();
}

/// The name of the register of a value that has no place among the others.
fn special_register(system_value: &str) -> &'static str {
    match system_value {
        "DEPTH" => "oDepth",
        "DEPTHGE" => "oDepthGE",
        "DEPTHLE" => "oDepthLE",
        "COVERAGE" => "oMask",
        "STENCILREF" => "    oStencilRef",
        "PRIMID" => "primID",
        _ => "special",
    }
}

pub fn interpolation(out: &mut Listing, entry: Entry, stage: u32) -> Result<()> {
    let titles = match stage {
        stage::MESH => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    let tables = titles.into_iter().zip([Side::Inputs, Side::Outputs, Side::PatchConstants]);
    for (title, side) in tables.filter(|&(_, side)| entry.signature(side).len() > 0) {
        out.heading(format_args!("{title} signature:"));
        out.line("Name                 Index             InterpMode DynIdx");
        out.line("-------------------- ----- ---------------------- ------");
        for element in entry.signature(side) {
            let index = element.semantic_indices.at(0).number();
            let mode = INTERPOLATIONS.get(element.interpolation as usize).unwrap_or(&"invalid");
            let indexed = components(element.indexed_columns as u8).replace(' ', "");
            out.row(format_args!("{:<20} {index:5} {mode:>22} {indexed:>6}", element.semantic))?;
        }
    }
    Ok(())
}
