//! The settings of a stage, from the `PSV0` part. Its first record has grown with each of five versions.

use std::fmt::Display;

use super::{Listing, word_for};
use crate::bytes::Fields;
use crate::entry::stage;

// Each list is indexed by DXIL's numbers.
const DOMAINS: [&str; 4] = ["", "isoline", "tri", "quad"];
const TESSELLATOR_OUTPUTS: [&str; 5] = ["", "point", "line", "triangle_cw", "triangle_ccw"];
const INPUT_PRIMITIVES: [&str; 8] = ["", "point", "line", "triangle", "", "", "lineadj", "triangleadj"];
const GEOMETRY_TOPOLOGIES: [&str; 6] = ["", "point", "", "line", "", "triangle"];
const MESH_TOPOLOGIES: [&str; 3] = ["undefined", "line", "triangle"];

/// The offsets of the record's fields, after four words that depend on the stage.
const LANES_AT: usize = 16;
const USES_VIEW_AT: usize = 25;
const MESH_TOPOLOGY_AT: usize = 27;
const SIGNATURE_SIZES_AT: usize = 28;
const THREADS_AT: usize = 36;
const NAME_AT: usize = 48;
const GROUP_SHARED_AT: usize = 52;

pub fn settings(out: &mut Listing, part: &[u8], stage: u32) -> Option<()> {
    let (record, rest) = part.get(4..)?.split_at_checked(part.size(0)?)?;
    out.heading("Pipeline Runtime Information: ");
    out.raw("PSVRuntimeInfo:");
    own_settings(out, record, stage)?;
    let least_lanes = record.word(LANES_AT)?;
    let most_lanes = record.word(LANES_AT + 4)?;
    if least_lanes == most_lanes {
        out.line(format_args!("WaveSize={least_lanes}"));
    } else {
        out.line(format_args!("MinimumExpectedWaveLaneCount: {least_lanes}"));
        out.line(format_args!("MaximumExpectedWaveLaneCount: {most_lanes}"));
    }
    if let Some([inputs, outputs, patch, input_rows, output_rows @ ..]) = record.range(SIGNATURE_SIZES_AT, 8) {
        out.line(format_args!("UsesViewID: {}", record[USES_VIEW_AT] != 0));
        out.line(format_args!("SigInputElements: {inputs}"));
        out.line(format_args!("SigOutputElements: {outputs}"));
        out.line(format_args!("SigPatchConstOrPrimElements: {patch}"));
        out.line(format_args!("SigInputVectors: {input_rows}"));
        for (stream, rows) in output_rows.iter().enumerate() {
            out.line(format_args!("SigOutputVectors[{stream}]: {rows}"));
        }
    }
    if let Some(name) = record.size(NAME_AT) {
        out.line(format_args!("EntryFunctionName: {}", strings(rest)?.text(name)?));
    }
    out.blank();
    Some(())
}

/// They follow their own length, and the resources: a count and, if there are any, a stride and the records.
fn strings(rest: &[u8]) -> Option<&[u8]> {
    match rest.size(0)? {
        0 => rest.get(8..),
        count => rest.get(12..)?.get(count.checked_mul(rest.size(4)?)?..),
    }
}

fn own_settings(out: &mut Listing, record: &[u8], stage: u32) -> Option<()> {
    const PRIMITIVE_BEFORE_PATCHES: u32 = 7;
    let name = match stage {
        stage::PIXEL => "Pixel",
        stage::VERTEX => "Vertex",
        stage::GEOMETRY => "Geometry",
        stage::HULL => "Hull",
        stage::DOMAIN => "Domain",
        stage::COMPUTE => "Compute",
        stage::MESH => "Mesh",
        stage::AMPLIFICATION => "Amplification",
        _ => return Some(()),
    };
    out.line(format_args!("{name} Shader"));
    let words = [record.word(0)?, record.word(4)?, record.word(8)?, record.word(12)?];
    let mut setting = |name: &str, value: &dyn Display| out.line(format_args!("{name}={value}"));
    match stage {
        stage::VERTEX => setting("OutputPositionPresent", &record[0]),
        stage::HULL => {
            setting("InputControlPointCount", &words[0]);
            setting("OutputControlPointCount", &words[1]);
            setting("Domain", &word_for(words[2], &DOMAINS));
            setting("OutputPrimitive", &word_for(words[3], &TESSELLATOR_OUTPUTS));
        }
        stage::DOMAIN => {
            setting("InputControlPointCount", &words[0]);
            setting("OutputPositionPresent", &record[4]);
        }
        stage::GEOMETRY => {
            match words[0].saturating_sub(PRIMITIVE_BEFORE_PATCHES) {
                0 => setting("InputPrimitive", &word_for(words[0], &INPUT_PRIMITIVES)),
                points => setting("InputPrimitive", &format_args!("patch{points}")),
            }
            setting("OutputTopology", &word_for(words[1], &GEOMETRY_TOPOLOGIES));
            setting("OutputStreamMask", &words[2]);
            setting("OutputPositionPresent", &record[12]);
        }
        stage::PIXEL => {
            setting("DepthOutput", &record[0]);
            setting("SampleFrequency", &record[1]);
        }
        _ => {
            if stage == stage::MESH {
                setting("MeshOutputTopology", &word_for((*record.get(MESH_TOPOLOGY_AT)?).into(), &MESH_TOPOLOGIES));
            }
            if let [Some(x), Some(y), Some(z)] = [0, 4, 8].map(|offset| record.word(THREADS_AT + offset)) {
                setting("NumThreads", &format_args!("({x},{y},{z})"));
            }
            if let Some(bytes) = record.word(GROUP_SHARED_AT) {
                out.line(format_args!("NumBytesGroupSharedMemory: {bytes}"));
            }
        }
    }
    Some(())
}
