//! Which inputs, and whether the view's number, each output depends on.

use super::Listing;
use crate::shader::{Components, Entry};
use hlslc_ir::Stage;

fn members(set: Components) -> impl Iterator<Item = usize> {
    (0..Components::BITS as usize).filter(move |bit| set >> bit & 1 == 1)
}

fn list(numbers: impl Iterator<Item = impl ToString>) -> String {
    format!("{{ {} }}", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(", "))
}

pub fn write(out: &mut Listing, entry: &Entry) {
    let inputs = entry.inputs.scalars(0);
    let outputs = [0, 1, 2, 3].map(|stream| entry.outputs.scalars(stream));
    let patch = entry.patch.scalars(0);
    if inputs == 0 && outputs == [0; 4] && patch == 0 {
        return;
    }
    out.heading("ViewId state:");
    let counts = match entry.stage {
        Stage::Geometry => format!("outputs per stream: {}", list(outputs.iter())),
        Stage::Hull | Stage::Domain => format!("outputs: {}, patchconst: {patch}", outputs[0]),
        Stage::Mesh => format!("outputs: {}, primitive outputs: {patch}", outputs[0]),
        _ => format!("outputs: {}", outputs[0]),
    };
    out.line(format_args!("Number of inputs: {inputs}, {counts}"));

    // Each set of outputs: its name, those of it that the view affects, and those that each input affects.
    let found = &entry.dependencies;
    let of_stream = |name, stream: usize| (name, found.view_id_to_outputs[stream], &found.inputs_to_outputs[stream]);
    let of_patch = |name: &str| (name.to_owned(), found.view_id_to_patch, &found.inputs_to_patch);
    let mut sets = vec![of_stream("Outputs".to_owned(), 0)];
    match entry.stage {
        Stage::Geometry => {
            let streams = (0..4).filter(|&stream| outputs[stream] > 0);
            sets = streams.map(|stream| of_stream(format!("Outputs for Stream {stream}"), stream)).collect();
        }
        Stage::Hull => sets.push(of_patch("PCOutputs")),
        Stage::Mesh => sets.push(of_patch("Primitive Outputs")),
        _ => {}
    }
    for (name, by_view, _) in &sets {
        out.line(format_args!("{name} dependent on ViewId: {}", list(members(*by_view))));
    }
    for (name, _, by_input) in &sets {
        contributions(out, "Inputs", name, by_input);
    }
    if entry.stage == Stage::Domain {
        contributions(out, "PCInputs", "Outputs", &found.patch_to_outputs);
    }
    out.blank();
}

/// `affected` has the outputs that each input affects.
fn contributions(out: &mut Listing, inputs: &str, outputs: &str, affected: &[Components]) {
    out.line(format_args!("{inputs} contributing to computation of {outputs}:"));
    for output in members(affected.iter().fold(0, |all, set| all | set)) {
        let inputs = (0..affected.len()).filter(|&input| affected[input] >> output & 1 == 1);
        out.line(format_args!("  output {output} depends on inputs: {}", list(inputs)));
    }
}
