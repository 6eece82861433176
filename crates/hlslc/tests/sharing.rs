//! A `Compiler` gives byte for byte what separate compilations give, whatever it has seen before.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use hlslc::source::Span;
use hlslc::{
    CheckStore, Command, Compiler, Disk, Emit, IncludeResolver, Options, Output, SourceText, compile, no_includes,
};

/// The lines of a project. Each has a file and several forms, of which the first is right.
///
/// The other forms break or warn in code that is far away, and that `main` mostly does not reach.
const LINES: &[(&str, &[&str])] = &[
    ("base.h", &["#pragma once", ""]),
    ("base.h", &["#ifndef WIDTH\n#define WIDTH 3\n#endif", "#undef WIDTH\n#define WIDTH 2"]),
    ("base.h", &["#define SQUARE(x) ((x) * (x) * WIDTH)", "#define SQUARE(x) (x).yy", "#define SQUARE(x) __COUNTER__"]),
    ("base.h", &["typedef vector<float, WIDTH> Color;", "typedef float4 Color;", "struct Color { float x; };"]),
    ("base.h", &["static const int COUNT = 4;", "static const int COUNT = 1;", "static int COUNT = 4;"]),
    ("base.h", &["static int calls = 0;", "static const int calls = 0;"]),
    ("base.h", &["int count() { return ++calls; }", "int count() { return calls; }", "void count() {}"]),
    ("base.h", &["static int first = 1;", "static int first = count();", "struct S { static const int a = 1; };"]),
    ("base.h", &["struct Later;", "struct Later { int x; };"]),
    ("base.h", &["typedef Later Alias;", "typedef int Alias;"]),
    ("base.h", &["enum Mode { FAST, EXACT = 2 };", "enum Mode { FAST, SLOW };", "enum class Mode { FAST, EXACT };"]),
    ("base.h", &["enum { SLOTS = COUNT };", "enum { FAST };", "enum Slots { SLOTS } slots;", "static int SLOTS;"]),
    ("base.h", &["cbuffer Frame { float4 tint; };", "cbuffer Frame { float2 tint; }", "float4 (tint);"]),
    ("math.h", &["#ifndef MATH_H\n#define MATH_H\n#include \"base.h\""]),
    ("math.h", &["", "#pragma dxc diagnostic ignored \"-Wconversion\"", "#pragma pack_matrix(row_major)", "#line 70"]),
    (
        "math.h",
        &["float twice(float x) { return x + x; }", "float2 twice(float2 x) { return x; }", "float twice(float x);"],
    ),
    ("math.h", &["float3 lit(Color c) { return c * twice(tint.w); }", "float3 lit(Color c) { float3 x; return x; }"]),
    ("math.h", &["float third() { float a[COUNT] = { 1, 2, 3, 4 }; return SQUARE(a[2]); }", "float third() {}"]),
    (
        "math.h",
        &[
            "int exact() { return EXACT + __LINE__; }",
            "int exact() { return missing; }",
            "int exact() { return vk::ReadClock(1); }",
            "int exact() { return 1 }",
        ],
    ),
    ("math.h", &["template <typename T> struct Trait { static const int size = 1; };"]),
    ("math.h", &["template <typename T> float narrow(T x) { float a[Trait<T>::size]; a[0] = x; return a[0]; }"]),
    ("math.h", &["float narrowed() { return narrow(1.0f); }", "float narrowed() { return narrow(tint); }"]),
    (
        "math.h",
        &["namespace inner { float scale(float x) { return x; } }", "namespace inner { static int twice = 1; }"],
    ),
    ("math.h", &["", "using namespace inner;", "using inner::scale;"]),
    ("math.h", &["float scale(float x) { return twice(x); }", "float scale(float x, float y = 2) { return x * y; }"]),
    ("math.h", &["float scaled() { return scale(2); }", "auto scaled() { return tint; }"]),
    ("math.h", &["#endif"]),
    (
        "light.h",
        &["#include \"math.h\"", "#include \"base.h\"", "#if __has_include(\"extra.h\")\n#include \"math.h\"\n#endif"],
    ),
    ("light.h", &["struct Light { float4x4 m; Color c;", "struct Light { float4x4 m; float c;"]),
    ("light.h", &["  float3 color() { return lit(c); }", "  float3 color();", "  float3 color() { return c.w; }"]),
    ("light.h", &["  float unused() { return scaled(); }", "  float unused() { return m; }"]),
    ("light.h", &["  float operator[](int i) { return m[i][0] * LEVEL; } };", "};"]),
    ("light.h", &["ConstantBuffer<Light> light;", "ConstantBuffer<Light> light; Texture2D unusedTexture;"]),
    ("light.h", &["struct Far { int get(); };", "struct Far { int get() { return 1; } };", "struct Far { int x; };"]),
    ("light.h", &["int Far::get() { return SLOTS; }", "float Far::get() { return 1; }", "int Far::get() {}", ""]),
    ("light.h", &["struct Later { int x; };", "", "struct Later { int y; };"]),
    ("light.h", &["int viaAlias() { Alias a = (Alias)0; return a.x; }", "#include \"extra.h\""]),
    (
        "extra.h",
        &["", "float extra() { return WIDTH; } // A header that is read for each of its includes, to the end."],
    ),
    (
        "main.hlsl",
        &["", "static const int AHEAD = 1;", "#define WIDTH  3", "#define twice thrice", "static int COUNT;"],
    ),
    ("main.hlsl", &["", "#include \"base.h\"", "#include \"math.h\"", "#include \"extra.h\"", "float scale(float x);"]),
    ("main.hlsl", &["#include \"light.h\"", "#include <light.h>", "#include \"./light.h\""]),
    (
        "main.hlsl",
        &["", "template <> struct Trait<float> { static const int size = -1; };", "float third() { return 3; }"],
    ),
    (
        "main.hlsl",
        &["", "float3 Light::color() { return 1; }", "float twice(int x) { return 7; }", "#include \"base.h\""],
    ),
    ("main.hlsl", &["float other() : SV_Target { return third(); }", "export float other() { return narrowed(); }"]),
    ("main.hlsl", &["", "[RootSignature(\"CBV(b0), CBV(b1)\")]", "[RootSignature(\"CBV(b0)\")]"]),
    ("main.hlsl", &["float3 main() : SV_Target {"]),
    (
        "main.hlsl",
        &[
            "return light[1] + calls; }",
            "return light.color(); }",
            "return twice(LEVEL); }",
            "return thrid(); }",
            "Far far; return far.get() + FAST; }",
        ],
    ),
];

const FLAGS: &[&[&str]] = &[
    &["-T ps_6_0", "-T ps_6_0 -E other", "-T lib_6_3", "-T ps_6_6"],
    &["", "-spirv"],
    &["-DLEVEL=1", "-DLEVEL=2", "-DPADDING -DLEVEL=1", "-DLEVEL=tint", "-DLEVEL=1 -DWIDTH=4"],
    &["", "-Wno-conversion", "-WX", "-Weverything", "-HV 2018", "-Zi", "-P", "-I hiding"],
];

/// A choice of forms and flags.
struct Project {
    files: BTreeMap<String, String>,
    options: Options,
}

impl Project {
    /// About three lines or flags are not in their first form.
    fn random(random: &mut Rng) -> Self {
        let mut pick = |forms: &[&'static str], odds| {
            forms[if random.usize(..odds) == 0 { random.usize(..forms.len()) } else { 0 }]
        };
        let mut files = BTreeMap::<String, String>::new();
        for (file, forms) in LINES {
            _ = writeln!(files.entry((*file).into()).or_default(), "{}", pick(forms, 12));
        }
        let flags: Vec<_> = FLAGS.iter().flat_map(|forms| pick(forms, 2).split_whitespace()).collect();
        let mut options = Command::parse(flags).unwrap().options;
        options.describe = true;
        files.insert("hiding/light.h".into(), files["light.h"].replace("LEVEL", "5"));
        if random.usize(..8) == 0 {
            files.remove("extra.h");
        }
        if random.usize(..8) == 0 && options.emit == Emit::Object {
            options.emit = Emit::Analysis;
            options.analyzed_file = Some("main.hlsl".into());
        }
        Self { files, options }
    }

    /// All that a caller can see of a compilation, and the paths that it asked for.
    fn compile<R: IncludeResolver>(&self, compiler: Option<&Compiler<R>>) -> (Output, String) {
        let asked = Mutex::new(Vec::new());
        let files = |path: &str| {
            asked.lock().unwrap().push(path.to_owned());
            self.files.get(path).cloned().map(SourceText::from)
        };
        let source = SourceText::from(self.files["main.hlsl"].clone());
        let output = match compiler {
            Some(compiler) => compiler.compile_with("main.hlsl", source, &self.options, &files, &mut |_| true),
            None => compile("main.hlsl", source, &self.options, &files),
        };
        let text = format!("{}{asked:?}", describe(&output));
        (output, text)
    }
}

fn describe(output: &Output) -> String {
    let sources = &output.sources;
    let place = |span: Span| match sources.is_stdlib(span) {
        true => sources.text(span).to_owned(),
        false => format!("{:?} {:?}", sources.location(span), sources.spelling(span)),
    };
    let mut text = String::new();
    for it in &output.diagnostics {
        let notes: Vec<_> = it.notes.iter().map(|note| (place(note.span), &note.message)).collect();
        _ = writeln!(text, "{} {:?} {} {:?} {notes:?}", place(it.span), it.severity, it.message, it.help);
    }
    let records = output.analysis.as_ref().map(|analysis| {
        let uses = analysis.records.uses.iter().map(|it| (it.span, it.definition));
        format!("{:?} {:?}", uses.collect::<Vec<_>>(), analysis.records.inactive)
    });
    let interface = output.interface.as_ref().map(|interface| interface.to_json());
    text + &format!("{:?}\n{:?}\n{records:?}\n{interface:?}\n{:?}\n", output.object, output.text, output.dependencies())
}

/// Compiles random projects on `threads` threads, and gives how many of them had no error.
fn compare(compiler: &Compiler<fn(&str) -> Option<SourceText>>, seeds: std::ops::Range<u64>, threads: usize) -> usize {
    let run = |seed: u64| {
        let project = Project::random(&mut Rng::with_seed(seed));
        let (output, shared) = project.compile(Some(compiler));
        let (_, alone) = project.compile(None::<&Compiler<fn(&str) -> Option<SourceText>>>);
        assert_eq!(shared, alone, "seed {seed}: {:#?}", project.files);
        output.succeeded()
    };
    std::thread::scope(|scope| {
        let spawn = |thread| {
            let own = seeds.clone().skip(thread).step_by(threads);
            scope.spawn(move || own.filter(|&seed| run(seed)).count())
        };
        let workers: Vec<_> = (0..threads).map(spawn).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    })
}

#[test]
fn random_edits_macros_and_flags_give_the_same_results() {
    let count = std::env::var("SHARING_CASES").map_or(400, |count| count.parse().unwrap());
    for (run, threads) in [(0, 1), (1, 2), (2, 7)] {
        let succeeded = compare(&Compiler::new(no_includes), run * count..(run + 1) * count, threads) as u64;
        assert!(succeeded > count / 5 && succeeded < count, "{succeeded} of {count} compile");
    }
}

/// The second time, all that a shader does not reach is known to be clean, and is left out.
#[test]
fn the_test_shaders_give_the_same_results_a_second_time() {
    let compiler = Compiler::new(Disk::default());
    let mut compared = 0;
    for entry in walkdir::WalkDir::new("../../tests").sort_by_file_name() {
        let path = entry.unwrap().into_path().to_string_lossy().into_owned();
        let Some(text) = compiler.load(&path).filter(|_| path.ends_with(".hlsl")) else { continue };
        let flags = text.lines().find_map(|line| line.strip_prefix("// compile:").or(line.strip_prefix("// run:")));
        let target = if compared % 2 == 0 { "-spirv -Fo out" } else { "-Fo out" };
        let parse =
            |profile: &str| Command::parse(format!("{target} {profile} {}", flags.unwrap_or("")).split_whitespace());
        // Some files have flags for the other target.
        let Ok(Command { mut options, .. }) = parse("").or_else(|_| parse("-T cs_6_6")) else { continue };
        options.describe = true;
        let alone = describe(&compile(&path, text.clone(), &options, &Disk::default()));
        for _ in 0..2 {
            assert_eq!(describe(&compiler.compile(&path, text.clone(), &options)), alone, "{path}");
        }
        compared += 1;
    }
    assert!(compared > 300, "only {compared} shaders were compared");
}

#[derive(Clone, Default)]
struct Store(Arc<Mutex<HashMap<u64, Vec<u64>>>>);

impl CheckStore for Store {
    fn load(&self, group: u64) -> Vec<u64> {
        self.0.lock().unwrap().get(&group).cloned().unwrap_or_default()
    }

    fn add(&self, group: u64, fingerprints: &[u64]) {
        self.0.lock().unwrap().entry(group).or_default().extend(fingerprints);
    }
}

#[test]
fn a_damaged_store_changes_no_result() {
    let store = Store::default();
    let mut random = Rng::with_seed(1);
    for round in 0..10 {
        compare(&Compiler::with_store(no_includes, store.clone()), round * 30..round * 30 + 40, 1);
        for fingerprint in store.0.lock().unwrap().values_mut().flatten() {
            if random.usize(..5) == 0 {
                *fingerprint ^= 1 << random.u32(..64);
            }
        }
    }
    assert!(!store.0.lock().unwrap().is_empty());
}

/// What the gate is shown for `source`, which includes a header of three functions.
fn deciding_tokens(compiler: &Compiler<fn(&str) -> Option<SourceText>>, source: &str, flags: &str) -> String {
    let header = "float used() { return 1; }\nfloat unused() { return UNUSED; }\n\
                  struct Pair { float a; float first() { return a; } float second() { return 2; } };";
    let options = Command::parse(flags.split_whitespace()).unwrap().options;
    let mut seen = String::new();
    let mut gate = |tokens: hlslc::Tokens| {
        seen = String::from_utf8_lossy(&tokens.contents()).into_owned();
        true
    };
    let source = format!(
        "{source}\n#include \"h\"\nfloat ENTRY() : SV_Target {{ Pair p = {{ 1 }}; return used() + p.first(); }}"
    );
    assert!(compiler.compile_with("a", source.into(), &options, &|_: &str| Some(header.into()), &mut gate).succeeded());
    seen
}

#[test]
fn permutations_that_differ_in_unreached_code_are_the_same_to_a_cache() {
    let compiler = Compiler::new(no_includes as fn(&str) -> _);
    let [one, two] =
        [1, 2].map(|value| deciding_tokens(&compiler, "", &format!("-T ps_6_0 -DENTRY=main -DUNUSED={value}")));
    assert_eq!(one, two);
    assert!(one.contains("first") && !one.contains("second") && !one.contains("unused"), "{one}");
}

#[test]
fn what_was_checked_stays_so_for_another_entry_point_target_and_constant() {
    let store = Store::default();
    let compiler = Compiler::with_store(no_includes as fn(&str) -> _, store.clone());
    let checked = |source: &str, flags: &str| {
        deciding_tokens(&compiler, source, flags);
        store.0.lock().unwrap().values().map(Vec::len).sum::<usize>()
    };
    let first = checked("", "-T ps_6_0 -DENTRY=main -DUNUSED=1");
    assert_eq!(checked("", "-T ps_6_0 -DENTRY=pixel -E pixel -DUNUSED=1"), first);
    assert_eq!(checked("", "-T ps_6_0 -DENTRY=main -DUNUSED=1 -spirv"), first);
    // The constant itself is new, and then so is the function that names it.
    assert_eq!(checked("static const int AHEAD = 1;", "-T ps_6_0 -DENTRY=main -DUNUSED=1"), first + 1);
    assert_eq!(checked("static const int AHEAD = 1;", "-T ps_6_0 -DENTRY=main -DUNUSED=AHEAD"), first + 2);
    assert_eq!(checked("static const int AHEAD = 2;", "-T ps_6_0 -DENTRY=main -DUNUSED=AHEAD"), first + 4);
}
