//! Definitions, references, renaming and symbols.

use serde_json::{Value, json};

use crate::{MAIN, Project};

#[test]
fn definitions_are_found_through_headers_and_macros() {
    let header = "#define CALL(f) f(1)\nint g(float x);\nint g(int x) { return x; }\n#define MAKE(n) static int n##_id;\nMAKE(sky)";
    for (text, expected) in [
        ("static int a = $g(2);", "a.hlsli:3:g"),
        ("static int a = $g(2.0f);", "a.hlsli:2:g"),
        ("static int a = CALL($g);", "a.hlsli:3:g"),
        ("static int a = $CALL(g);", "a.hlsli:1:CALL"),
        ("#if defined($CALL)\n#endif", "a.hlsli:1:CALL"),
        ("#define TWO $g(2)\nstatic int a = TWO;", "a.hlsli:3:g"),
        ("static int a = $sky_id;", "a.hlsli:5:sky"),
        ("#include \"$b.hlsli\"", "b.hlsli:1:"),
        (
            "template <typename T> struct A { T a; };\ntemplate <typename T> struct B {\n$T b; };\nA<int> a; B<int> b;",
            "main.hlsl:3:T",
        ),
    ] {
        let main = format!("#include \"a.hlsli\"\n{text}");
        let mut project = Project::new(&[(MAIN, &main), ("a.hlsli", header), ("b.hlsli", "")]);
        let found = project.ask("definition");
        assert!(!found.is_null(), "{text}");
        assert_eq!(project.describe(&found), expected, "{text}");
    }
}

const SHARED: [(&str, &str); 4] = [
    (MAIN, "#include \"light.hlsli\"\nfloat f(Light l, float range) { return l.$range + range + REACH(l); }"),
    ("light.hlsli", "struct Light { float range; };\n#define REACH(l) l.range"),
    ("other.hlsl", "#include \"light.hlsli\"\nfloat g(Light l) { return /* é */ l.range; }"),
    ("stranger.hlsl", "struct Light { float range; }; float h(Light l) { return l.range; }"),
];

#[test]
fn references_reach_files_that_are_not_open() {
    let mut project = Project::new(&SHARED);
    let found = project.try_ask("references", json!({ "context": { "includeDeclaration": false } })).unwrap();
    let found: Vec<_> = found.as_array().unwrap().iter().map(|location| project.describe(location)).collect();
    assert_eq!(found, ["light.hlsli:2:range", "main.hlsl:2:range", "other.hlsl:2:range"]);
}

fn rename(project: &mut Project, name: &str) -> Result<Vec<String>, String> {
    let edit = project.try_ask("rename", json!({ "newName": name })).map_err(|error| error.1)?;
    Ok(project.apply(&edit).into_iter().map(|(_, text)| text).collect())
}

#[test]
fn a_rename_changes_one_thing_everywhere() {
    let expected = [
        "struct Light { float radius; };\n#define REACH(l) l.radius",
        "#include \"light.hlsli\"\nfloat f(Light l, float range) { return l.radius + range + REACH(l); }",
        "#include \"light.hlsli\"\nfloat g(Light l) { return /* é */ l.radius; }",
    ];
    let mut project = Project::new(&SHARED);
    assert_eq!(rename(&mut project, "radius").unwrap(), expected);
    assert_eq!(project.shown, [""; 0]);
}

/// In each text, the `@` and nothing else are the thing at the cursor.
#[test]
fn every_kind_of_name_can_be_renamed() {
    for text in [
        "int @(int x); int old(float x) { return $@(1); } int @(int x) { return old(1.0f); }",
        "struct @; struct $@ { void m(); }; void @::m() { @ a = (@)0; } StructuredBuffer<@> b;",
        "struct S { int @(); }; int S::@() { return 1; } int f(S s) { return s.$@(); }",
        "struct B { int @; }; struct D : B { int m() { return @; } }; int f(D d) { return d.$@; }",
        "template <typename T> T @(T x) { return x; } static float a = $@(1) + @(1.0f) + @<uint>(2);",
        "template <typename T> struct @ { T a; }; $@<int> a; @<float> b;",
        "template <typename T> struct S { T @; }; S<int> a; S<float> b; static float c = a.$@ + b.@;",
        "template <typename $@> @ f(@ x) { return x; } template <typename old> old g(old x) { return x; } static int a = f(1) + g(1);",
        "namespace @ { static int a; } namespace @ { static int b; } using namespace @; static int c = $@::a;",
        "enum E { @ }; static int a = $@ + E::@;",
        "typedef float @; void f() { typedef int old; old a; } static $@ b;",
        "cbuffer C { float @; }; float f(float old) { return old + ::$@; }",
        "int f(int $@) { { int old = 1; } return @; } int g(int old) { return old; }",
        "#ifndef @\n#define @ 1\n#endif\n#if @ && defined(@)\nstatic int a[$@];\n#endif\n#undef @",
        "static float s = sin(1.0f), t = cos(s); template <typename T> T f(T $@) { return @; } static int a = f(1);",
        "static const int $@ = 8; [numthreads(@, 1, 1)] void main() { int a[@]; }",
    ] {
        let mut project = Project::lone(&text.replace('@', "old"));
        assert_eq!(rename(&mut project, "fresh"), Ok(vec![text.replace('@', "fresh").replace('$', "")]));
    }
}

#[test]
fn a_rename_covers_other_permutations_and_says_what_it_left() {
    let text = "static int $a;\n#if ON\nstatic int b = a;\n#endif\n#if 0\nstatic int c = a;\n#endif";
    let manifest = "[[shader]]\npath = 'main.hlsl'\nprofile = 'lib_6_3'\npermutations.ON = [0, 1]";
    let mut project = Project::new(&[(MAIN, text), ("hlslc.toml", manifest)]);
    assert_eq!(rename(&mut project, "z").unwrap(), [text.replace("$a", "z").replace("b = a", "b = z")]);
    assert!(project.shown[0].ends_with("stays there: main.hlsl:6"), "{:?}", project.shown);
}

#[test]
fn a_rename_that_would_break_the_code_is_refused() {
    for (text, name, reason) in [
        ("static int $a;", "float3", "is a keyword or a built-in type"),
        ("static int $a;", "b c", "is not a name"),
        ("static int a = $abs(1);", "b", "is not declared in a file of the project"),
        ("static int $a_id;\n#define ID(n) n##_id\nstatic int b = ID(a);", "c", "puts 'a_id' together"),
        (
            "#define GET x\nint f(int $x) { return GET; } int g(int x) { return GET; }",
            "y",
            "stands for different things",
        ),
        ("static int b; int f(int $a) { return a + b; }", "b", "would change what 'b' means"),
        ("static int $a; int f(int b) { return a + b; }", "b", "would change what 'b' means"),
        ("int f(int $a, int b) { return 0; }", "b", "redefinition"),
    ] {
        let result = rename(&mut Project::lone(text), name);
        assert!(result.as_ref().is_err_and(|error| error.contains(reason)), "{text}\n{result:?}");
    }
}

fn outline(symbols: &Value) -> String {
    let describe = |symbol: &Value| match outline(&symbol["children"]) {
        inner if inner.is_empty() => symbol["name"].as_str().unwrap().to_owned(),
        inner => format!("{}({inner})", symbol["name"].as_str().unwrap()),
    };
    symbols.as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_outline_nests_and_leaves_out_locals() {
    let mut project = Project::lone(
        "#define M 1\nnamespace n { struct S { int a, b; void m() { int local; } }; enum E { X }; }\ncbuffer C { float c; }\nvoid f(int p) {",
    );
    let document = json!({ "textDocument": { "uri": project.uri(MAIN) } });
    assert_eq!(outline(&project.request("textDocument/documentSymbol", document)), "M n(S(a b m) E(X)) C(c) f");
}

#[test]
fn workspace_symbols_come_from_every_file() {
    let mut project = Project::new(&SHARED);
    let found = project.request("workspace/symbol", json!({ "query": "lght" }));
    let found: Vec<_> = found.as_array().unwrap().iter().map(|symbol| project.describe(&symbol["location"])).collect();
    assert_eq!(found, ["light.hlsli:1:Light", "stranger.hlsl:1:Light"]);
}
