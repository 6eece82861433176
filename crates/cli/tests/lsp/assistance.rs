//! Completion, signature help, hover and colouring.

use serde_json::{Value, json};

use crate::{MAIN, Project};

const PRELUDE: &str = "struct Light { float3 color; float range; float power() { return range; } };
Texture2D<float2> tex; SamplerState smp; ConstantBuffer<Light> sun;
namespace noise { float value(float x) { return x; } }
enum class Mode { Fast, Fine };
#define LIMIT 4
";

fn labels(project: &mut Project) -> Vec<String> {
    let items = project.ask("completion")["items"].as_array().cloned().unwrap_or_default();
    items.iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn completion_works_in_unfinished_code() {
    for (text, present, absent) in [
        ("void f(Light l) { l.$ }", "color range power", "tex float"),
        ("void f(Light l) {\n float x = max(1, sun.ra$\n float y; }", "range", "color"),
        ("void f(Light l[2]) { if (l[0].$", "color", "sun"),
        ("void f(Light l) { for (int i = 0; i < l.$", "range", "i"),
        ("void f(Light l) { float a[2] = { l.$", "range", "a"),
        ("void f(Light l) { l.$\n l.range = 1; }", "range", "l"),
        ("void f() { sun.color.$ }", "x z xyz rgb", "w xyzw"),
        ("void f() { tex.Sample(smp, 0).y$ }", "y yx yy", "yz"),
        ("void f(float2x3 m) { m.$; }", "_m12 _23", "_m20 x"),
        ("void f() { tex.$ }", "Sample Load GetDimensions", "Append sin"),
        ("void f() { noise::$ }", "value", "sin"),
        ("static Mode m = Mode::$", "Fast Fine", "Light"),
        ("void f(int lit) { { int lite; } li$ int little; }", "lit Light LIMIT normalize", "lite little"),
        ("RWTex$", "RWTexture2D", "Light"),
        ("struct S { Lig$ };", "Light", "sun"),
        ("struct S { float f() {\n return la$\n } float later; };", "later", "color"),
        ("#define TWICE(x) (2 * (x))\nfloat f() { return TWICE(sun.$", "range", "sin"),
        ("template <typename T> T f(T amount) { return amo$ }", "amount", "sun"),
        ("float4 f(uint i : SV_$", "SV_VertexID SV_Target", "sun"),
        ("struct V { float2 uv : $ };", "TEXCOORD SV_Position", "sun"),
        ("float f(bool b) { return b ? 1 : su$ }", "sun", "SV_Target"),
        ("[num$", "numthreads", "sun"),
        ("[[vk::$", "binding push_constant", "numthreads alias"),
        ("void f() { vk::$", "BufferPointer SpirvType static_pointer_cast RawBufferLoad", "binding"),
        ("#include <vk/khr/cooperative_matrix.h>\nvoid f() { vk::khr::$", "CooperativeMatrixA", "BufferPointer"),
        ("#include <vk/spirv.h>\nvoid f() { vk::$", "ScopeSubgroup BufferPointer", "sun"),
        ("void f() { [$", "unroll branch", "sun"),
        ("void f(int a[2]) { a[su$", "sun", "unroll"),
        ("[domain(\"$", "tri quad", "sun"),
        ("[shader(\"$", "compute pixel", "sun"),
        ("#i$", "include ifdef", "int"),
        ("#if LI$", "LIMIT", "Light"),
        ("// sun.$", "", "range sun"),
        ("static float x = 1.$", "", "x sun"),
    ] {
        let found = labels(&mut Project::lone(&format!("{PRELUDE}{text}")));
        let has = |label: &str| found.iter().any(|it| it == label);
        assert!(present.split_whitespace().all(has) && !absent.split_whitespace().any(has), "{text}\n{found:?}");
    }
}

#[test]
fn include_paths_are_completed() {
    let files = |text| {
        [(MAIN, text), ("hlslc.toml", "include = 'inc'"), ("inc/far.hlsli", ""), ("sub/near.hlsli", ""), ("a.png", "")]
    };
    assert_eq!(labels(&mut Project::new(&files("#include \"$"))), ["far.hlsli", "inc/", "sub/"]);
    assert_eq!(labels(&mut Project::new(&files("#include \"sub/n$\""))), ["near.hlsli"]);
}

#[test]
fn a_comparison_does_not_open_the_list() {
    let trigger = json!({ "context": { "triggerKind": 2, "triggerCharacter": "<" } });
    assert_eq!(Project::lone("bool f(int a) { return a <$").try_ask("completion", trigger), Ok(Value::Null));
}

#[test]
fn signature_help_shows_the_overload_and_the_argument() {
    for (text, label, parameter) in [
        ("void f() { tex.Sample(smp, $", "float2 Sample(SamplerState sampler, float2 location)", "float2 location"),
        ("void f() { lerp(max(1, 2), float2(1, 2), $ }", "template <Floats T> T lerp(T x, T y, T t)", "T t"),
        (
            "void g(int a); void g(inout float b[2], int c = 1);\nvoid f() { g(0, $); }",
            "void g(inout float b[2], int c = 1)",
            "int c = 1",
        ),
        ("#define MIX(a, b) a + b\nstatic int x = MIX($", "MIX(a, b)", "a"),
    ] {
        let help = Project::lone(&format!("{PRELUDE}{text}")).ask("signatureHelp");
        let index = |value: &Value| value.as_u64().unwrap_or_else(|| panic!("{text}\n{help}")) as usize;
        let signature = &help["signatures"][index(&help["activeSignature"])];
        let ends = &signature["parameters"][index(&help["activeParameter"])]["label"];
        assert_eq!(signature["label"], label);
        assert_eq!(&label[index(&ends[0])..index(&ends[1])], parameter);
    }
}

fn hover(project: &mut Project) -> String {
    let hover = project.ask("hover");
    hover["contents"]["value"]
        .as_str()
        .unwrap_or("")
        .replace("```hlsl\n", "")
        .replace("\n```", "")
        .replace("\n\n", " | ")
}

#[test]
fn hover_gives_types_docs_and_values() {
    for (text, expected) in [
        (
            "/// In metres.\nstatic const float2 $size = float2(1, 3) / 2;",
            "static const float2 size = float2(0.5, 1.5) | In metres.",
        ),
        ("/**\n * Squares.\n */\nint sq(int x) { return x * x; }\nstatic int y = $sq(2);", "int sq(int x) | Squares."),
        ("float3 f(float3 v) { return $sqrt(v); }", "float3 sqrt(float3 x) | The square root."),
        ("enum E { A = 4, $B };", "int B = 5"),
        ("static uint f = $RAY_FLAG_CULL_OPAQUE;", "static const uint RAY_FLAG_CULL_OPAQUE = 64"),
        (
            "#define SQ(x) x * x // Unsafe.\nstatic int y = $SQ(2);",
            "#define SQ(x) x * x | Unsafe. | Expands to:\n2 * 2",
        ),
        ("float2 f(float4 v) { return v.$zx; }", "float2"),
        ("void f(uint i : $SV_GroupIndex) {}", "uint SV_GroupIndex | This thread's place in its group, as one number."),
    ] {
        assert_eq!(hover(&mut Project::lone(text)), expected);
    }
}

#[test]
fn hover_gives_offsets_and_bindings_on_both_targets() {
    for (text, expected) in [
        (
            "cbuffer C { float a[2]; float $b; };",
            "float b | **Vulkan**: offset 32 in `C`, size 4 | **Direct3D**: offset 20 in `C`, size 4",
        ),
        (
            "struct S { float a; float2 $b; }; StructuredBuffer<S> all;",
            "float2 S::b | **Vulkan**: offset 4 in `all`, size 8 | **Direct3D**: offset 4 in `all`, size 8",
        ),
        (
            "struct $S { float3 a; }; StructuredBuffer<S> all;",
            "struct S {\n    float3 a;\n} | **Vulkan**: size 16, stride 16 in `all` | **Direct3D**: size 12, stride 12 in `all`",
        ),
        (
            "[[vk::binding(7, 1)]] Texture2D $t[2] : register(t3, space2);",
            "Texture2D<float4> t[2] | **Vulkan**: set 1, binding 7 | **Direct3D**: registers t3 to t4, space 2",
        ),
    ] {
        assert_eq!(hover(&mut Project::lone(text)), expected);
    }
}

#[test]
fn hover_follows_the_flags_of_each_target() {
    let manifest = "targets = ['dxil', 'spirv']\nspirv.flags = ['-fvk-use-dx-layout', '-fvk-b-shift', '100', '0']
        [[shader]]\npath = 'main.hlsl'\nprofile = 'cs_6_0'";
    let text = "cbuffer $C : register(b2) { float a[2]; float b; };\n[numthreads(1, 1, 1)] void main() {}";
    assert_eq!(
        hover(&mut Project::new(&[(MAIN, text), ("hlslc.toml", manifest)])),
        "cbuffer C | **Direct3D**: register b2, space 0, size 24 | **Vulkan**: set 0, binding 102, size 24"
    );
}

#[test]
fn hover_knows_the_register_that_a_build_picks() {
    let manifest = "targets = 'dxil'\n[[shader]]\npath = 'main.hlsl'\nprofile = 'ps_6_0'";
    let text = "Buffer a, unused, $b; float4 main() : SV_Target { return a[0] + b[0]; }";
    let mut project = Project::new(&[(MAIN, text), ("hlslc.toml", manifest)]);
    assert_eq!(hover(&mut project), "Buffer<float4> b | **Direct3D**: register t1, space 0");
}

#[test]
fn semantic_tokens_name_each_kind_and_dim_inactive_code() {
    let text =
        "#define N 2\nstruct S { int m; };\n#if N == 2\nint f(S é) { return abs(é.m); }\n#else // no\n  int g;\n#endif";
    let mut project = Project::lone(text);
    let document = json!({ "textDocument": { "uri": project.uri(MAIN) } });
    let data: Vec<usize> =
        serde_json::from_value(project.request("textDocument/semanticTokens/full", document)["data"].take()).unwrap();
    let legend =
        ["", "type", "struct", "", "", "function", "", "property", "parameter", "variable", "macro", "", "comment"];
    let (mut line, mut column) = (0, 0);
    let describe = |token: &[usize]| {
        (line, column) = (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        let word: String = text.lines().nth(line).unwrap().chars().skip(column).take(token[2]).collect();
        format!("{word}={}", legend[token[3]])
    };
    assert_eq!(
        data.chunks(5).map(describe).collect::<Vec<_>>().join(" "),
        "N=macro S=struct m=property N=macro f=function S=struct é=parameter abs=function é=parameter m=property int g;=comment"
    );
}
