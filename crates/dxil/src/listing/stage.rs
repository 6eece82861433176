//! The settings of a stage, as the `PSV0` part has them.

use super::Listing;
use crate::container::pipeline_state::{runs_per_sample, wave_sizes, writes_depth};
use crate::entry::FIRST_PATCH_PRIMITIVE;
use crate::flags::ShaderFlags;
use crate::shader::{Entry, Shader};
use hlslc_ir::{Stage, SystemValue};

// Each list is indexed by DXIL's numbers.
const DOMAINS: [&str; 4] = ["invalid", "isoline", "tri", "quad"];
const TESSELLATOR_OUTPUTS: [&str; 5] = ["invalid", "point", "line", "triangle_cw", "triangle_ccw"];
const INPUT_PRIMITIVES: [&str; 8] = ["invalid", "point", "line", "triangle", "", "", "lineadj", "triangleadj"];
const GEOMETRY_TOPOLOGIES: [&str; 6] = ["invalid", "point", "", "line", "", "triangle"];
const MESH_TOPOLOGIES: [&str; 3] = ["undefined", "line", "triangle"];

pub fn settings(out: &mut Listing, shader: &Shader, entry: &Entry) {
    out.heading("Pipeline Runtime Information: ");
    out.raw("PSVRuntimeInfo:");
    out.line(format_args!("{:?} Shader", entry.stage));
    own_settings(out, entry);
    let [least_lanes, most_lanes] = wave_sizes(entry);
    if least_lanes == most_lanes {
        out.line(format_args!("WaveSize={least_lanes}"));
    } else {
        out.line(format_args!("MinimumExpectedWaveLaneCount: {least_lanes}"));
        out.line(format_args!("MaximumExpectedWaveLaneCount: {most_lanes}"));
    }
    out.line(format_args!("UsesViewID: {}", shader.flags.contains(ShaderFlags::VIEW_ID)));
    out.line(format_args!("SigInputElements: {}", entry.inputs.elements.len()));
    out.line(format_args!("SigOutputElements: {}", entry.outputs.elements.len()));
    out.line(format_args!("SigPatchConstOrPrimElements: {}", entry.patch.elements.len()));
    out.line(format_args!("SigInputVectors: {}", entry.inputs.rows(0)));
    for stream in 0..4 {
        out.line(format_args!("SigOutputVectors[{stream}]: {}", entry.outputs.rows(stream)));
    }
    out.line(format_args!("EntryFunctionName: {}", entry.function.symbol));
    out.blank();
}

fn own_settings(out: &mut Listing, entry: &Entry) {
    let state = &entry.state;
    let mut setting = |name: &str, value: &dyn std::fmt::Display| out.line(format_args!("{name}={value}"));
    match entry.stage {
        Stage::Hull => {
            setting("InputControlPointCount", &state.input_control_points);
            setting("OutputControlPointCount", &state.output_control_points);
            setting("Domain", &DOMAINS[state.domain as usize]);
            setting("OutputPrimitive", &TESSELLATOR_OUTPUTS[state.tessellator_output as usize]);
        }
        Stage::Domain => setting("InputControlPointCount", &state.input_control_points),
        Stage::Geometry => {
            match state.input_primitive.checked_sub(FIRST_PATCH_PRIMITIVE) {
                Some(more_points) => setting("InputPrimitive", &format_args!("patch{}", more_points + 1)),
                None => setting("InputPrimitive", &INPUT_PRIMITIVES[state.input_primitive as usize]),
            }
            setting("OutputTopology", &GEOMETRY_TOPOLOGIES[state.output_topology as usize]);
            setting("OutputStreamMask", &state.stream_mask.max(1));
        }
        Stage::Pixel => {
            setting("DepthOutput", &u8::from(writes_depth(entry)));
            setting("SampleFrequency", &u8::from(runs_per_sample(entry)));
        }
        Stage::Mesh => setting("MeshOutputTopology", &MESH_TOPOLOGIES[state.output_topology as usize]),
        _ => {}
    }
    if matches!(entry.stage, Stage::Vertex | Stage::Domain | Stage::Geometry) {
        setting("OutputPositionPresent", &u8::from(entry.outputs.find(SystemValue::Position).is_some()));
    }
    if entry.stage.has_group() {
        let [x, y, z] = state.threads;
        setting("NumThreads", &format_args!("({x},{y},{z})"));
    }
}
