//! Shaders that are compiled in several ways.

use serde_json::{Value, json};

use crate::{MAIN, Project};

const MANIFEST: &str = "targets = ['spirv', 'dxil']
configuration.debug.defines.CHECKS = true
[[shader]]
path = 'main.hlsl'
profile = 'ps_6_0'
permutations = { FOG = [false, true], LEVEL = [1, 2] }
filter = 'FOG || LEVEL == 1'
";

const FOGGY: &str = "struct Fog { float density; };
float4 main() : SV_Target {
#if FOG && LEVEL == 2
    Fog fog = { 1 };
    return fog.$density;
#else
    return 0;
#endif
}";

impl Project {
    fn command(&mut self, command: &str, name: &str, more: &[Value]) -> Result<Value, (i32, String)> {
        let arguments = [&[json!(self.uri(name))], more].concat();
        self.try_request("workspace/executeCommand", json!({ "command": command, "arguments": arguments }))
    }

    /// Returns the summary.
    fn choose(&mut self, file: &str, name: &str, value: &str) -> Value {
        self.command("hlslc.choose", file, &[json!(name), json!(value)]).unwrap()["summary"].clone()
    }

    /// The numbers, from 0, of the lines that are grey.
    fn inactive_lines(&mut self, name: &str) -> Vec<u64> {
        const INACTIVE: u64 = 1 << 4;
        let file = self.at(name, 0);
        let tokens = self.request("textDocument/semanticTokens/full", file);
        let mut line = 0;
        let lines = tokens["data"].as_array().unwrap().chunks(5).filter_map(|token| {
            line += token[0].as_u64().unwrap();
            (token[4].as_u64().unwrap() & INACTIVE != 0).then_some(line)
        });
        lines.collect()
    }

    fn renamed(&mut self, new_name: &str) -> Result<Vec<(String, String)>, String> {
        let edit = self.try_ask("rename", json!({ "newName": new_name })).map_err(|error| error.1)?;
        Ok(self.apply(&edit))
    }
}

#[test]
fn a_choice_moves_the_grey_and_the_filter_is_obeyed() {
    let mut project = Project::new(&[(MAIN, FOGGY), ("hlslc.toml", MANIFEST)]);
    let first = project.command("hlslc.choices", MAIN, &[]).unwrap();
    assert_eq!(first["summary"], "main spirv !FOG LEVEL=1");
    assert_eq!(first["choices"][1], json!({ "name": "FOG", "value": "undefined", "values": ["undefined", "1"] }));
    assert_eq!(project.inactive_lines(MAIN), [3, 4]);
    assert_eq!(project.choose(MAIN, "LEVEL", "2"), "main spirv FOG=1 LEVEL=2");
    assert_eq!(project.inactive_lines(MAIN), [6]);
    assert_eq!(project.choose(MAIN, "target", "dxil"), "main dxil FOG=1 LEVEL=2");
    assert_eq!(project.choose(MAIN, "FOG", "undefined"), "main dxil !FOG LEVEL=1");
    let refusal = project.command("hlslc.choose", MAIN, &[json!("LEVEL"), json!("3")]).unwrap_err().1;
    assert_eq!(refusal, "'LEVEL' cannot be '3'; it can be: 1, 2");
}

#[test]
fn a_configuration_can_be_chosen() {
    let mut project = Project::new(&[(MAIN, "#if CHECKS\nint x;\n#endif"), ("hlslc.toml", MANIFEST)]);
    assert_eq!(project.inactive_lines(MAIN), [1]);
    project.choose(MAIN, "configuration", "debug");
    assert_eq!(project.inactive_lines(MAIN), [] as [u64; 0]);
}

#[test]
fn a_grey_branch_has_hover_completion_and_navigation() {
    let mut project = Project::new(&[(MAIN, FOGGY), ("hlslc.toml", MANIFEST)]);
    assert!(project.ask("hover").to_string().contains("float Fog::density"));
    assert_eq!(project.ask("completion")["items"][0]["label"], "density");
    let definition = project.ask("definition");
    assert_eq!(project.describe(&definition), "main.hlsl:1:density");
    assert_eq!(project.inactive_lines(MAIN), [3, 4]);

    let at = project.at(MAIN, FOGGY.find('$').unwrap());
    let range = json!({ "start": at["position"], "end": at["position"] });
    let actions = project.try_ask("codeAction", json!({ "range": range, "context": { "diagnostics": [] } })).unwrap();
    project.request("workspace/executeCommand", actions[0]["command"].clone());
    assert_eq!(project.inactive_lines(MAIN), [6]);
}

#[test]
fn one_combination_is_found_among_a_million() {
    let axes: String = (0..20).map(|index| format!("permutations.M{index} = [0, 1]\n")).collect();
    let manifest = format!("[[shader]]\npath = 'main.hlsl'\nprofile = 'ps_6_0'\n{axes}");
    let text = "#if M1 && !M2\n#if M7 && M11\nstatic int x, y = $x;\n#endif\n#endif";
    assert_ne!(Project::new(&[(MAIN, text), ("hlslc.toml", &manifest)]).ask("hover"), Value::Null);
}

#[test]
fn a_header_is_seen_from_the_shader_that_is_chosen_or_that_compiles_the_branch() {
    let mut project = Project::new(&[
        ("a.hlsli", "#ifdef WATER\nstatic float x = $depth;\n#endif"),
        ("ground.hlsl", "#include \"a.hlsli\""),
        ("water.hlsl", "#define WATER\nstatic float depth;\n#include \"a.hlsli\""),
    ]);
    assert_eq!(project.inactive_lines("a.hlsli"), [] as [u64; 0]);
    assert_eq!(project.choose("a.hlsli", "shader", "ground.hlsl"), "ground.hlsl: dxil");
    let definition = project.ask("definition");
    assert_eq!(project.describe(&definition), "water.hlsl:2:depth");
    assert_eq!(project.inactive_lines("a.hlsli"), [1]);
    assert_eq!(project.choose("a.hlsli", "shader", "water.hlsl"), "water.hlsl: dxil");
    project.notify("textDocument/didSave", json!({}));
    project.open("ground.hlsl", "#include \"a.hlsli\"");
    assert_eq!(project.inactive_lines("a.hlsli"), [] as [u64; 0]);
}

#[test]
fn an_error_names_its_permutation() {
    let mut project = Project::new(&[(MAIN, &FOGGY.replace("{ 1 }", "{ oops }")), ("hlslc.toml", MANIFEST)]);
    let found = std::iter::repeat_with(|| project.problems(MAIN)).find(|found| !found.is_empty()).unwrap();
    assert_eq!(found[0], "oops: use of undeclared identifier 'oops'\nin main spirv FOG=1 LEVEL=2");
}

#[test]
fn the_assembly_is_that_of_the_chosen_permutation() {
    let mut project = Project::new(&[(MAIN, FOGGY), ("hlslc.toml", MANIFEST)]);
    let assembly = project.command("hlslc.assembly", MAIN, &[]).unwrap();
    assert_eq!(assembly["title"], "main.hlsl.spvasm");
    assert!(assembly["text"].as_str().unwrap().contains("OpEntryPoint Fragment"), "{assembly}");
    project.choose(MAIN, "LEVEL", "2");
    project.choose(MAIN, "target", "dxil");
    let assembly = project.command("hlslc.assembly", MAIN, &[]).unwrap();
    assert!(assembly["text"].as_str().unwrap().contains("i8 0, float 1.000000e+00)"), "{assembly}");
}

#[test]
fn any_editor_can_open_the_assembly() {
    let mut project = Project::new(&[(MAIN, &FOGGY.replace("return 0", "return oops")), ("hlslc.toml", MANIFEST)]);
    let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 0, "character": 0 } });
    let context = json!({ "diagnostics": [], "only": ["source"] });
    let actions = project.try_ask("codeAction", json!({ "range": range, "context": context })).unwrap();
    assert_eq!(actions[1]["title"], "Show the assembly");
    project.request("workspace/executeCommand", actions[1]["command"].clone());
    let text = std::fs::read_to_string(project.shown[0].strip_prefix("The assembly is in ").unwrap()).unwrap();
    assert!(text.ends_with("main.hlsl:7:12: error: use of undeclared identifier 'oops'\n"), "{text}");
    project.request("shutdown", Value::Null);
    project.notify("exit", Value::Null);
    project.server.wait().unwrap();
}

#[test]
fn a_listed_file_is_a_shader_wherever_it_is_and_whatever_it_is_called() {
    let manifest = "defines.A = 1\nshader = { path = '../shared/*.txt', profile = 'ps_6_0' }";
    let mut project =
        Project::new(&[("shared/a.txt", "float4 main() : SV_Target { return A; }"), ("game/hlslc.toml", manifest)]);
    assert_eq!(project.problems("shared/a.txt"), [] as [&str; 0]);
    assert_eq!(project.command("hlslc.isListed", "shared/a.txt", &[]), Ok(json!(true)));
    assert_eq!(project.command("hlslc.isListed", "game/a.txt", &[]), Ok(json!(false)));
}

#[test]
fn renaming_a_macro_updates_the_manifest() {
    let text = FOGGY.replace('$', "").replace("#if FOG", "#if $FOG");
    let manifest = format!("{MANIFEST}[[shader]]\npath = 'b.hlsl'\nprofile = 'ps_6_0'\nflags = ['-DFOG=2']");
    let mut project = Project::new(&[(MAIN, &text), ("b.hlsl", "// FOG\nint x = FOG;"), ("hlslc.toml", &manifest)]);
    let expected = [
        ("b.hlsl".into(), "// FOG\nint x = MIST;".into()),
        ("hlslc.toml".into(), manifest.replace("FOG", "MIST")),
        (MAIN.into(), text.replace("$FOG", "MIST")),
    ];
    assert_eq!(project.renamed("MIST").unwrap(), expected);
    assert_eq!(project.renamed("LEVEL").unwrap_err(), "'LEVEL' is a macro of hlslc.toml");
    assert_eq!(project.renamed("fog").unwrap_err(), "'fog' is in use already, at main.hlsl:4");
}

#[test]
fn renaming_an_entry_point_updates_the_manifest() {
    let shader = "float4 $main() : SV_Target { return 0; }";
    for (before, after) in [
        ("profile = 'ps_6_0'", "entries.shade = 'ps_6_0'"),
        ("profile = 'ps_6_0', entry = 'main'", "profile = 'ps_6_0', entry = 'shade'"),
        ("entries = { main = 'ps_6_0' }", "entries = { shade = 'ps_6_0' }"),
    ] {
        let manifest = |own| format!("shader = [{{ path = 'main.hlsl', {own} }}, {{ path = 'b.hlsl', {before} }}]");
        let mut project = Project::new(&[(MAIN, shader), ("b.hlsl", shader), ("hlslc.toml", &manifest(before))]);
        assert_eq!(project.renamed("shade").unwrap()[0], ("hlslc.toml".into(), manifest(after)));
    }
    let manifest = "shader = { path = '*.hlsl', profile = 'ps_6_0' }";
    let mut project = Project::new(&[(MAIN, shader), ("b.hlsl", shader), ("hlslc.toml", manifest)]);
    assert!(project.renamed("shade").unwrap_err().contains("names 'main' for 'b.hlsl' too"));
}

#[test]
fn a_clash_in_another_permutation_or_shader_is_refused() {
    let text = format!("static float $gain;\n{}", FOGGY.replace("$density", "density * gain"));
    let mut project = Project::new(&[(MAIN, &text), ("hlslc.toml", MANIFEST)]);
    assert!(project.renamed("fog").unwrap_err().contains("in main spirv FOG=1 LEVEL=2"));
    assert_eq!(project.renamed("scale").unwrap()[0].1.matches("scale").count(), 2);

    let other = "#include \"a.hlsli\"\nstatic int y;";
    let mut project =
        Project::new(&[("a.hlsli", "static int $x;"), ("a.hlsl", "#include \"a.hlsli\""), ("b.hlsl", other)]);
    assert!(project.renamed("y").unwrap_err().contains("would cause an error"));
}
