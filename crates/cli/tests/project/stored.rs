//! Files that users keep, as version 0.1.0 read and wrote them. Every later version must open them.

use serde_json::Value;

use crate::{Project, assert_has};

const CLEAR: &str = include_str!("format-1/clear.spv.json");
const PIXEL: &str = include_str!("format-1/pixel.dxil.json");

/// A later version may add fields, and change nothing else.
fn has_all_of(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old.iter().all(|(key, old)| has_all_of(&new[key], old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| has_all_of(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_manifest_of_format_1_builds_the_same_files() {
    let manifest = include_str!("format-1/hlslc.toml");
    let project = Project::new(&[("hlslc.toml", manifest), ("scene.hlsl", include_str!("format-1/scene.hlsl"))]);
    assert_has(&project.hlslc("build"), "13 shaders: 5 compiled, 8 duplicate; 28 files written");
    let files = project.files("out");
    for name in ["scene.vertex.SHADOWS-1.QUALITY-2.spv", "scene.pixel.QUALITY-1.dxil", "shaders.h", "shaders.rs"] {
        assert!(files.contains_key(name), "{name} is not among {:?}", files.keys());
    }
    for (name, stored) in [("scene.fast.clear.spv.json", CLEAR), ("scene.pixel.QUALITY-1.dxil.json", PIXEL)] {
        let [new, old] = [&files[name], stored.as_bytes()].map(|json| serde_json::from_slice(json).unwrap());
        assert!(has_all_of(&new, &old), "{new:#}");
    }
}

#[test]
fn reflection_files_of_format_1_are_read() {
    let project = Project::new(&[("clear.spv.json", CLEAR), ("clear.spv", "code"), ("PIXEL.JSON", PIXEL)]);
    let table = |name: &str| project.hlslc(&format!("reflect {name}")).split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&table("clear.spv.json"), "clear compute 8 x 4 x 1");
    assert_has(&table("clear.spv.json"), "Visible 0 30 1 storage buffer RWStructuredBuffer<Light> 16");
    assert_has(&table("PIXEL.JSON"), "Albedo 0 t0 1 sampled image");
    assert_has(&table("PIXEL.JSON"), "lights 64 Light[2] 16");
    project.hlslc("generate --rust shaders.rs clear.spv");
    assert_has(&project.text("shaders.rs"), "pub struct Frame");
}

#[test]
fn a_program_for_the_first_generated_header_still_runs() {
    let project = Project::new(&[
        ("hlslc.toml", include_str!("format-1/hlslc.toml")),
        ("scene.hlsl", include_str!("format-1/scene.hlsl")),
        ("program.c", include_str!("format-1/program.c")),
    ]);
    project.hlslc("build");
    project.run("cc", &["-std=c11", "-Wall", "-Werror", "-Iout", "program.c", "-o", "program"]);
    assert_eq!(project.run(project.path("program"), &[]), "13 pixel 0x7230203 3 POSITION 1 96 4 30 0");
}
