//! The rules for an entry point's settings.

use super::Validator;
use hlslc_ir::{Domain, EntryPoint, Mode, Stage, SystemValue, Topology};
use hlslc_source::{Code, Diagnostic};

pub fn check(validator: &mut Validator, entry: &EntryPoint) {
    if validator.is_direct3d() {
        let least_model = match entry.stage {
            Stage::Mesh | Stage::Amplification => 5,
            Stage::Node => 8,
            _ => 0,
        };
        validator.require_model(entry.span, entry.stage.name(), least_model);
    }
    if let Some(missing) = missing_setting(entry, validator.is_direct3d()) {
        return validator.report(
            entry.span,
            Code::EntryPoint,
            format!("{} shaders need {missing}", entry.stage.name()),
        );
    }
    let is_direct3d = validator.is_direct3d();
    for (mode, span) in entry.modes.with_spans() {
        let outcome = match mode {
            Mode::ThreadGroupSize(size) => check_thread_group(entry.stage, size, is_direct3d),
            Mode::Instances(count) => {
                require_count("the number of instances", count, if is_direct3d { 32 } else { i32::MAX as u32 })
            }
            Mode::Domain(domain) => {
                check_domain(validator, entry, domain);
                continue;
            }
            _ => continue,
        };
        if let Err(message) = outcome {
            let error = Diagnostic::error(entry.span, message).with_note(span, "set here");
            validator.diagnostics.push(error.with_code(Code::EntryPoint));
        }
    }
}

/// Direct3D wants the tessellator's settings in the hull shader, where Vulkan takes them from either stage. Vulkan
/// needs the settings that parameters imply, for which Direct3D has defaults.
fn missing_setting(entry: &EntryPoint, is_direct3d: bool) -> Option<&'static str> {
    let lacks = |is_wanted: fn(&Mode) -> bool| !entry.modes.iter().any(is_wanted);
    Some(match (entry.stage, is_direct3d) {
        (Stage::Hull | Stage::Domain, true) if lacks(|it| matches!(it, Mode::Domain(_))) => "the attribute 'domain'",
        (Stage::Hull, true) if lacks(|it| matches!(it, Mode::Partitioning(_))) => "the attribute 'partitioning'",
        (Stage::Geometry, false) if lacks(|it| matches!(it, Mode::InputTopology(_))) => {
            "a primitive as their input on Vulkan"
        }
        (Stage::Mesh, false) if lacks(|it| matches!(it, Mode::OutputVertices(_))) => "a 'vertices' output on Vulkan",
        (Stage::Mesh, false) if lacks(|it| matches!(it, Mode::OutputIndices)) => "an 'indices' output on Vulkan",
        _ => return None,
    })
}

/// No group has more than 1,024 threads. The tighter limits are Direct3D's, and a Vulkan device has its own.
fn check_thread_group(stage: Stage, [width, height, depth]: [u32; 3], is_direct3d: bool) -> Result<(), String> {
    let (most, deepest) = match stage {
        _ if !is_direct3d => (1024, 1024),
        Stage::Mesh | Stage::Amplification => (128, 128),
        _ => (1024, 64),
    };
    require_count("the group's width", width, most)?;
    require_count("the group's height", height, most)?;
    require_count("the group's depth", depth, deepest)?;
    require_count("the number of threads", width * height * depth, most)
}

fn require_count(what: &str, count: u32, most: u32) -> Result<(), String> {
    if (1..=most).contains(&count) { Ok(()) } else { Err(format!("{what} is {count}, but must be from 1 to {most}")) }
}

/// The tessellation factors and the topology must suit the domain.
fn check_domain(validator: &mut Validator, entry: &EntryPoint, domain: Domain) {
    let module = validator.module;
    let (edges, inside) = match domain {
        Domain::Isoline => (2, 0),
        Domain::Triangle => (3, 1),
        Domain::Quad => (4, 2),
    };
    for (value, wanted) in [(SystemValue::TessFactor, edges), (SystemValue::InsideTessFactor, inside)] {
        let mut variables = entry.inputs.iter().chain(&entry.outputs).copied();
        let factors = variables.find(|&global| module.stage_variable(global).system_value == Some(value));
        let count = factors.map_or(0, |global| module.types.scalar_count(module.globals[global].ty));
        // Vulkan's arrays have the quad's lengths in every domain, and shaders written for it may declare those.
        let suits = match (entry.stage, validator.is_direct3d()) {
            (Stage::Hull, true) => count == wanted,
            (Stage::Hull, false) => count >= wanted,
            (_, true) => count == wanted || factors.is_none(),
            (_, false) => true,
        };
        if !suits {
            let span = factors.map_or(entry.span, |global| module.globals[global].span);
            validator.report(span, Code::Semantic, format!("this domain needs {wanted} floats of {}", value.name()));
        }
    }
    let suits_domain = |mode: &Mode| match *mode {
        Mode::OutputTopology(Topology::Point) => true,
        Mode::OutputTopology(topology) => (topology == Topology::Line) == (domain == Domain::Isoline),
        _ => true,
    };
    if !entry.modes.iter().all(suits_domain) {
        let message = "the output topology must be points, or lines for isolines and triangles otherwise";
        validator.report(entry.span, Code::EntryPoint, message);
    }
}
