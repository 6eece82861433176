use std::sync::atomic::{AtomicUsize, Ordering};

use hlslc::{Command, Compiler, IncludeResolver, Options, Output, SourceText, compile, no_includes};

fn options(line: &str) -> Options {
    Command::parse(line.split_whitespace()).unwrap().options
}

/// Each diagnostic as `file:line:column severity`.
fn places(output: &Output) -> Vec<String> {
    let place = |span| output.sources.location(span).map_or("nowhere".into(), |location| location.to_string());
    output
        .diagnostics
        .iter()
        .map(|diagnostic| format!("{} {:?}", place(diagnostic.span), diagnostic.severity))
        .collect()
}

#[test]
fn flags_and_pragmas_decide_what_a_warning_is() {
    let source = "#warning a\n#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-W#warnings\"\n#warning b\n\
                  #pragma dxc diagnostic pop\n#warning c\n";
    let run = |flags: &str| places(&compile("a", source, &options(&format!("-P {flags}")), &no_includes));
    assert_eq!(run(""), ["a:1:2 Warning", "a:6:2 Warning"]);
    assert_eq!(run("-WX"), ["a:1:2 Error", "a:6:2 Error"]);
    assert_eq!(run("-Werror=#warnings"), run("-WX"));
    assert_eq!(run("-WX -Wno-error=#warnings"), run(""));
    assert_eq!(run("-WX -Wno-#warnings"), [""; 0]);
}

#[test]
fn diagnostics_of_all_stages_come_in_reading_order() {
    let header = |_: &str| Some(SourceText::from("\n\n\nstatic int b = ;"));
    let output = compile("a", "static int a = x;\n#include \"h\"\n#error\n", &options("-T lib_6_3"), &header);
    assert_eq!(places(&output), ["a:1:16 Error", "h:4:16 Error", "a:3:2 Error"]);
    assert_eq!(output.object, None);
}

#[test]
fn indentation_tells_where_a_brace_is_missing() {
    let run = |source: &'static str| places(&compile("a", source, &options("-T lib_6_3"), &no_includes));
    assert_eq!(run("int f(int x) {\n  if (x) {\n    x++;\n  return x;\n}\nint g() { return f(1); }"), ["a:3:9 Error"]);
    assert_eq!(run("struct S {\n  int a;\n;\nstatic S s = { 1 };"), ["a:2:9 Error"]);
    assert_eq!(run("struct S {\nint a;\n;\n[[vk::binding(0)]] Buffer<int> b;").first().unwrap(), "a:2:7 Error");
    assert_eq!(run("static int a[] = { 1, 2;\nstatic int b = a[1];"), ["a:1:24 Error"]);
}

#[test]
fn a_fault_of_the_compiler_is_reported_with_its_version_and_options() {
    let faulty = |_: &str| -> Option<SourceText> { panic!("broken") };
    let output = compile("a", "#include \"h\"", &options("-T ps_6_0 -DLEVEL=3"), &faulty);
    let report = format!("{:?}", output.diagnostics);
    assert!(output.crashed && output.object.is_none());
    assert!(["broken", hlslc::VERSION, "LEVEL=3"].iter().all(|part| report.contains(part)), "{report}");
}

/// Files in memory, whose paths match only exactly unless the second field is set.
struct Folder(&'static [(&'static str, &'static str)], bool);

impl IncludeResolver for Folder {
    fn load(&self, path: &str) -> Option<SourceText> {
        let is_named = |name: &str| name == path || self.1 && name.eq_ignore_ascii_case(path);
        self.0.iter().find(|file| is_named(file.0)).map(|file| file.1.into())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = self.0.iter().filter_map(|file| file.0.strip_prefix(folder.trim_start_matches("./")));
        inside.filter_map(|rest| Some(rest.split('/').next()?.to_owned())).collect()
    }
}

#[test]
fn letter_case_in_an_include_matters_only_between_files() {
    let files = Folder(&[("Sky.h", "first"), ("SKY.h", "second"), ("Sun.h", "near"), ("lib/sun.h", "exact")], false);
    let run = |source: &'static str| compile("a", source, &options("-P -I lib"), &files);
    assert_eq!(run("#include \"SKY.h\"\n#include \"sun.h\"").dependencies(), ["a", "SKY.h", "lib/sun.h"]);
    assert_eq!(run("#include \"SUN.H\"\n#include \"./LIB/Sun.h\"").dependencies(), ["a", "Sun.h", "lib/sun.h"]);
    let message = &run("#include \"sky.h\"").diagnostics[0].message;
    assert_eq!(message, "'sky.h' could be 'Sky.h' or 'SKY.h', which differ only in letter case");
}

#[test]
fn pragma_once_holds_where_files_ignore_letter_case() {
    let files = Folder(&[("Sky.h", "#pragma once\nstatic int sky;")], true);
    let output = compile("a", "#include \"Sky.h\"\n#include \"sky.h\"", &options("-T lib_6_3"), &files);
    assert_eq!(places(&output), [""; 0]);
}

const HEADER: &str = "
#pragma pack_matrix(ORDER)
cbuffer Frame { float3x3 rotation; float3 light; };
template <typename T> T twice(T x) { return x + x; }
float narrow(float2 v) { return v; }
float3 shade(float3 n) { return saturate(dot(mul(rotation, n), light)) * twice(narrow(n.xy)); }
";

const SHADER: &str = "
#include \"common.h\"
float3 main(float3 n : N) : SV_Target {
#if LEVEL > 1
    n = smoothstep(0, 1, twice(n));
#endif
    return shade(n) * LEVEL;
}";

#[test]
fn a_compiler_gives_what_separate_compilations_give() {
    let loads = AtomicUsize::new(0);
    let compiler = Compiler::new(|_: &str| {
        loads.fetch_add(1, Ordering::Relaxed);
        Some(HEADER.into())
    });
    let check = |target: &str, order: &str, level: &str| {
        let options = options(&format!("-T ps_6_0 {target} -Fo a -DORDER={order} -DLEVEL={level}"));
        let (shared, alone) =
            (compiler.compile("a", SHADER, &options), compile("a", SHADER, &options, &|_: &str| Some(HEADER.into())));
        assert_eq!(places(&shared), places(&alone));
        assert_eq!(shared.object, alone.object);
        assert_eq!(shared.object.is_some(), level != "missing");
    };
    let permutations = |target| {
        for order in ["row_major", "column_major"] {
            for level in ["1", "2", "300", "missing", "1"] {
                check(target, order, level);
            }
        }
    };
    permutations("-spirv");
    std::thread::scope(|scope| {
        for target in ["", "", "-spirv"] {
            scope.spawn(move || permutations(target));
        }
    });
    assert_eq!(loads.into_inner(), 1);
}

#[test]
fn a_resolver_that_knows_nothing_of_links_sees_both_paths() {
    let options = Command::parse(["-P"]).unwrap().options;
    let source = "#include \"a/../x.h\"\n#include \"b/../x.h\"\n#include \"c/../x.h\"\n#include \"x.h\"";
    // As on a disk where `a` is a link, `b` is a folder, and `c` is missing.
    let files = |path: &str| match path {
        "a/../x.h" => Some("far".into()),
        "b/../x.h" | "x.h" => Some("#pragma once\nnear".into()),
        _ => None,
    };
    let text = compile("main.hlsl", source, &options, &files).text.unwrap();
    assert_eq!(["far", "near"].map(|word| text.matches(word).count()), [1, 1], "{text}");
}

#[test]
fn help_fits_the_mistake() {
    let help = |source: &'static str| {
        let output = compile("a", source, &options("-T ps_6_0"), &no_includes);
        output.diagnostics.iter().find_map(|diagnostic| diagnostic.help.clone()).unwrap_or_default()
    };
    assert_eq!(help("void main() { mix(0, 1, 2); }"), "did you mean 'lerp'?");
    assert_eq!(help("void main() { uvec3 v; }"), "did you mean 'uint3'?");
    assert_eq!(help("void main() { tex2D(0, 0); }"), "write 'image.Sample(sampler, location)'");
    assert!(help("float4 f(float4x4 m, float4 v) { return m * v; }").ends_with("'mul(a, b)'"));
    assert!(help("const int N = 2; static int a[N + 1];").starts_with("the application sets 'N'"));
    assert_eq!(help("void mian() {}"), "did you mean '-E mian'?");
    assert_eq!(help("void helper() {} float4 shade() : SV_Target { return 0; }"), "did you mean '-E shade'?");
}

#[test]
fn a_note_quotes_an_intrinsic() {
    let output = compile("a", "void main() { lerp(0, 1); }", &options("-T ps_6_0"), &no_includes);
    let note = &output.diagnostics[0].notes[0];
    assert_eq!(note.message, "this candidate takes 3 arguments: template <Floats T> T lerp(T x, T y, T t)");
    assert!(note.span.is_none());
}
