//! Formatting, hints, folds, links, calls, and help where the checker has none.

use serde_json::{Value, json};

use crate::editor::{offset, position};
use crate::{MAIN, Project};

impl Project {
    /// A request about the whole of the main file.
    fn ask_of_file(&mut self, method: &str) -> Vec<Value> {
        let text = self.text(MAIN);
        let parameters = json!({
            "textDocument": { "uri": self.uri(MAIN) },
            "range": { "start": position(&text, 0), "end": position(&text, text.len()) },
            "options": { "tabSize": 2, "insertSpaces": true },
        });
        self.request(&format!("textDocument/{method}"), parameters).as_array().unwrap().clone()
    }

    fn formatted(&mut self) -> String {
        let edits = self.ask_of_file("formatting");
        self.apply(&json!({ "changes": { self.uri(MAIN): edits } })).remove(0).1
    }
}

fn hover(text: &str) -> String {
    Project::lone(text).ask("hover")["contents"]["value"].as_str().unwrap_or("nothing").to_owned()
}

#[test]
fn formatting_follows_the_manifest_or_else_the_editor() {
    let text = "void f(){\r\nint é=1;}";
    assert_eq!(Project::lone(text).formatted(), "void f() {\r\n  int é = 1;\r\n}\r\n");
    let mut project =
        Project::new(&[(MAIN, text), ("hlslc.toml", "format = { indent = 'tab', braces = 'next-line' }")]);
    assert_eq!(project.formatted(), "void f()\r\n{\r\n\tint é = 1;\r\n}\r\n");
}

#[test]
fn a_range_is_formatted_alone() {
    let mut project = Project::lone("int a=1;\n$int b=2;\nint c=3;\n");
    let range = json!({ "start": { "line": 1, "character": 0 }, "end": { "line": 2, "character": 0 } });
    let more = json!({ "range": range, "options": { "tabSize": 4, "insertSpaces": true } });
    let edits = project.try_ask("rangeFormatting", more).unwrap();
    assert_eq!(
        project.apply(&json!({ "changes": { project.uri(MAIN): edits } }))[0].1,
        "int a=1;\nint b = 2;\nint c=3;\n"
    );
}

#[test]
fn hints_name_parameters_offsets_and_bindings() {
    let expected = "struct Light { float3 color«offset 0»; float2 uv«offset 16»; };
[[vk::binding(3, 1)]] ConstantBuffer<Light> light«set 1, binding 3»;
float fade(float near, float far) { return near - far; }
float f(float far) { return fade(«near:»max(far, 1), far); }";
    let mut text: String = expected.split(['«', '»']).step_by(2).collect();
    for hint in Project::lone(&text).ask_of_file("inlayHint").iter().rev() {
        text.insert_str(offset(&text, &hint["position"]), &format!("«{}»", hint["label"].as_str().unwrap()));
    }
    assert_eq!(text, expected);
}

#[test]
fn blocks_branches_comments_and_includes_fold() {
    let text =
        "// a\n// b\n#include \"a\"\n#include \"b\"\n#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n  g();\n}\n";
    let folds = Project::lone(text).ask_of_file("foldingRange");
    let folds: Vec<_> =
        folds.iter().map(|it| format!("{}-{} {}", it["startLine"], it["endLine"], it["kind"])).collect();
    assert_eq!(folds, [r#"0-1 "comment""#, r#"2-3 "imports""#, r#"4-5 "region""#, r#"6-7 "region""#, "7-9 null"]);
}

#[test]
fn includes_are_links_and_a_built_in_header_can_be_opened() {
    let text = "#include \"lib/a.hlsli\"\n#include <vk/spirv.h>\n// vk::";
    let mut project = Project::new(&[(MAIN, text), ("lib/a.hlsli", "")]);
    let links = project.ask_of_file("documentLink");
    assert_eq!(project.covered(MAIN, &links[0]["range"]), "\"lib/a.hlsli\"");
    assert_eq!(links[0]["target"], project.uri("lib/a.hlsli"));
    let scheme = if cfg!(windows) { "file:///" } else { "file://" };
    let path = links[1]["target"].as_str().unwrap()[scheme.len()..].replace("%3A", ":");
    let copy = std::fs::read_to_string(path).unwrap();
    assert!(copy.contains("namespace vk"), "{copy}");
    project.request("shutdown", Value::Null);
    project.notify("exit", Value::Null);
    project.server.wait().unwrap();
}

#[test]
fn calls_are_followed_both_ways() {
    let header = "int leaf() { return 1; }\nint $middle() { return leaf() + abs(leaf()); }";
    let shader = "#include \"a.hlsli\"\nstruct S { int get() { return middle(); } };\nint top() { return middle(); }";
    let mut project = Project::new(&[("a.hlsli", header), (MAIN, shader)]);
    let item = project.ask("prepareCallHierarchy")[0].clone();
    let mut calls = |direction: &str, end: &str| -> Vec<String> {
        let calls = project.request(&format!("callHierarchy/{direction}Calls"), json!({ "item": item }));
        let describe = |call: &Value| format!("{} {}", call[end]["name"], call["fromRanges"].as_array().unwrap().len());
        calls.as_array().unwrap().iter().map(describe).collect()
    };
    assert_eq!(calls("incoming", "from"), [r#""get" 1"#, r#""top" 1"#]);
    assert_eq!(calls("outgoing", "to"), [r#""leaf" 2"#]);
}

#[test]
fn a_macro_shows_its_expansion() {
    let text = hover("#define N 3\n#define TWICE(x) (2 * (x))\nstatic int a = $TWICE(max(N, 1)) + 1;");
    assert!(text.ends_with("Expands to:\n```hlsl\n(2 * (max(3, 1)))\n```"), "{text}");
    assert!(!hover("#define N 3\nstatic int a = $N;").contains("Expands"));
}

#[test]
fn vulkan_templates_have_help() {
    assert!(hover("static vk::$BufferPointer<int> p;").contains("vk::BufferPointer<T, alignment?>\n```\n\nThe device"));
}

#[test]
fn attributes_have_help() {
    assert!(hover("[$numthreads(1, 1, 1)] void main() {}").contains("[numthreads(x, y, z)]\n```\n\nThe size of"));
    assert!(hover("[[vk::$binding(0)]] Texture2D t;").contains("[[vk::binding(binding, set?)]]"));
    let help = Project::lone("[[vk::binding(0, $").ask("signatureHelp");
    assert_eq!(
        (&help["signatures"][0]["label"], &help["activeParameter"]),
        (&json!("vk::binding(binding, set?)"), &json!(1))
    );
}

#[test]
fn a_template_without_instances_has_navigation_and_hover() {
    let text = "struct Light { float range; }; struct Other { float range; };
static float gain; float helper(float x) { return x; }
template <typename T> struct Box {
    T first(T value) { { float gain; } return value * gain + stored; }
    T second(Light light) { vector<T, 2> pair; return helper(light.range) + saturate(pair.x); }
    T stored;
};";
    let at = |before: &str| text.replacen(before, &format!("${before}"), 1);
    for (before, line, column) in [
        ("value *", 3, 14),
        ("gain +", 1, 13),
        ("stored; }", 5, 6),
        ("helper(light", 1, 25),
        ("range) +", 0, 21),
        ("Light light", 0, 7),
        ("T second", 2, 19),
    ] {
        let found = Project::lone(&at(before)).ask("definition");
        assert_eq!(found["range"]["start"], json!({ "line": line, "character": column }), "{before}");
    }
    assert_eq!(hover(&at("pair.x")), "```hlsl\nvector<T, 2> pair\n```");
    assert!(hover(&at("saturate")).contains("saturate(T "));
}
