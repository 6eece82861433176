use serde_json::json;

use crate::{MAIN, Project};

const NONE: [&str; 0] = [];

#[test]
fn errors_follow_the_typing_and_columns_count_utf16() {
    let text = "/* 😀é */ static float a = 1; static float b = a;";
    let mut project = Project::lone(text);
    assert_eq!(project.problems(MAIN), NONE);
    project.edit(MAIN, text.len() - 2..text.len() - 1, "/*😀*/ nothing");
    let found = project.diagnostics(MAIN);
    assert_eq!(
        found[0]["range"],
        json!({ "start": { "line": 0, "character": 54 }, "end": { "line": 0, "character": 61 } })
    );
    assert!(found[0]["code"].as_str().unwrap().starts_with('E'), "{found:?}");
}

#[test]
fn an_unsaved_header_changes_what_includes_it() {
    let mut project = Project::new(&[(MAIN, "#include \"a.hlsli\"\nstatic int y = x;"), ("a.hlsli", "static int x;")]);
    assert_eq!(project.problems(MAIN), NONE);
    project.open("a.hlsli", "static int z;");
    assert_eq!(project.problems(MAIN), ["x: use of undeclared identifier 'x'"]);
    project.edit("a.hlsli", 11..12, "x = oops");
    assert_eq!(project.problems("a.hlsli"), ["oops: use of undeclared identifier 'oops'"]);
    assert_eq!(project.problems(MAIN), ["\"a.hlsli\": in a.hlsli: use of undeclared identifier 'oops'"]);
}

#[test]
fn a_header_is_seen_from_a_shader_that_includes_it() {
    for name in ["lib/light.hlsli", "lib/light.hlsl"] {
        let middle = format!("#include \"{name}\"");
        let mut project = Project::new(&[
            (name, "Light first() { return lights[0] + missing; }"),
            ("decoy.hlsl", &format!("#if 0\n{middle}\n#endif")),
            ("middle.hlsli", &middle),
            (MAIN, "typedef float Light; Light lights[2];\n#include \"middle.hlsli\""),
        ]);
        assert_eq!(project.problems(name), ["missing: use of undeclared identifier 'missing'"]);
    }
}

#[test]
fn a_missing_header_is_the_only_error_and_names_still_resolve() {
    let mut project = Project::lone("#include \"gone.hlsli\"\nstatic Gone a;\nstatic int b, c = $b;");
    assert_eq!(project.problems(MAIN), ["\"gone.hlsli\": 'gone.hlsli' file not found"]);
    let definition = project.ask("definition");
    assert_eq!(project.describe(&definition), "main.hlsl:3:b");
}

#[test]
fn a_lone_file_gets_the_features_that_it_uses() {
    let mut project = Project::lone("float16_t f(uint64_t at) { return vk::RawBufferLoad<float16_t>(at); }");
    assert_eq!(project.problems(MAIN), NONE);
}

const NEEDY: &str =
    "#include <lib.hlsli>\n#if !defined(__spirv__) || __SHADER_TARGET_MINOR != 2 || LEVEL != 3\n#error wrong\n#endif
float4 shade() : SV_Target { return COLOR; }";

#[test]
fn the_manifest_gives_the_options() {
    let manifest = "include = 'inc'\n[[shader]]\npath = 'a/*.hlsl'\nentries.shade = 'ps_6_2'\npermutations.LEVEL = [3]";
    let mut project =
        Project::new(&[("a/b.hlsl", NEEDY), ("inc/lib.hlsli", "#define COLOR 1"), ("hlslc.toml", manifest)]);
    assert_eq!(project.problems("a/b.hlsl"), NONE);

    std::fs::write(project.folder.path().join("hlslc.toml"), manifest.replace("[3]", "[4]")).unwrap();
    project.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(project.problems("a/b.hlsl"), ["error: wrong"]);

    project.open("hlslc.toml", "incude = 'inc'");
    assert_eq!(project.problems("hlslc.toml"), ["incude: unknown key 'incude'\nhelp: did you mean 'include'?"]);
    assert_eq!(project.problems("a/b.hlsl")[0], ": the manifest is ignored: unknown key 'incude'");
}

#[test]
fn the_settings_give_the_options() {
    let mut project = Project::new(&[("a/b.hlsl", NEEDY), ("inc/lib.hlsli", "#define COLOR 1")]);
    assert_eq!(project.problems("a/b.hlsl")[0], "<lib.hlsli>: 'lib.hlsli' file not found");
    let settings =
        json!({ "target": "spirv", "profile": "ps_6_2", "entry": "shade", "include": ["inc"], "defines": ["LEVEL=3"] });
    project.notify("workspace/didChangeConfiguration", json!({ "settings": { "hlslc": settings } }));
    assert_eq!(project.problems("a/b.hlsl"), NONE);
    project.notify("workspace/didChangeConfiguration", json!({ "settings": { "flags": ["-nonsense"] } }));
    assert!(project.problems("a/b.hlsl")[0].contains("settings are ignored: unknown argument '-nonsense'"));
}

#[test]
fn a_pause_brings_what_only_a_build_finds() {
    let manifest = "[[shader]]\npath = 'main.hlsl'\nprofile = 'vs_6_0'\npermutations.SHARP = [false, true]";
    let text = "float4 main(float4 p : P) : SV_Position {\n#if SHARP\np = ddx(p);\n#endif\nreturn p; }";
    let mut project = Project::new(&[(MAIN, text), ("hlslc.toml", manifest)]);
    // The first list is empty, unless the second has overtaken it.
    let found = std::iter::repeat_with(|| project.problems(MAIN)).find(|found| !found.is_empty()).unwrap();
    assert!(found[0].starts_with("ddx(p): "), "{found:?}");
}

#[test]
fn quick_fixes_mend_a_slip_and_a_missing_semicolon() {
    for (broken, mended) in [
        ("float f(float x) { return satruate(x); }", "float f(float x) { return saturate(x); }"),
        ("float f(float x) { x += 1\n return x; }", "float f(float x) { x += 1;\n return x; }"),
    ] {
        let mut project = Project::lone(broken);
        let (range, uri) = (project.diagnostics(MAIN)[0]["range"].clone(), project.uri(MAIN));
        let parameters = json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [] } });
        let actions = project.request("textDocument/codeAction", parameters);
        assert_eq!(project.apply(&actions[0]["edit"])[0].1, mended);
    }
}
