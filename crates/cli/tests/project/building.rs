//! What `hlslc build` and `hlslc init` do when nothing goes wrong with the machine.

use std::fs;

use crate::{Background, HLSLC, PLAIN, Project, TINTED, assert_has, wait_until};

const MANIFEST: &str = r#"
output = "out"
include = ["override", "common"]
shader = { path = "src/**/*.hlsl", profile = "ps_6_0" }
"#;

fn sample() -> Project {
    Project::new(&[
        ("hlslc.toml", MANIFEST),
        ("src/tinted.hlsl", TINTED),
        ("src/deep/plain.hlsl", PLAIN),
        ("common/tint.hlsli", "#define TINT 1"),
    ])
}

fn with_shader(table: &str, source: &str) -> Project {
    let manifest = format!("output = 'out'\n[[shader]]\npath = 'a.hlsl'\nprofile = 'ps_6_0'\n{table}");
    Project::new(&[("hlslc.toml", &manifest), ("a.hlsl", source)])
}

#[test]
fn outputs_are_those_of_one_process_each() {
    let table =
        "targets = ['spirv', 'dxil']\npermutations = { A = [false, true], B = [1, '-2.5'] }\nfilter = 'defined A'";
    let project = with_shader(table, "float4 main(float4 c : C) : SV_Target { return c * B + A; }");
    assert_has(&project.hlslc("build"), "4 shaders: 4 compiled; 4 files written");
    let expected = [
        ("a.A-1.B-+2d2+2e5.dxil", &["-DB=-2.5"][..]),
        ("a.A-1.B-+2d2+2e5.spv", &["-DB=-2.5", "-spirv"]),
        ("a.A-1.B-1.dxil", &["-DB=1"]),
        ("a.A-1.B-1.spv", &["-DB=1", "-spirv"]),
    ];
    let expected =
        expected.map(|(name, flags)| (name.to_owned(), project.reference(&[flags, &["-DA", "a.hlsl"]].concat())));
    assert_eq!(project.files("out"), expected.into());
}

#[test]
fn a_header_is_found_in_another_letter_case_until_it_is_renamed() {
    let project = with_shader("", TINTED);
    project.write("Tint.hlsli", "#define TINT 1");
    project.hlslc("build");
    let first = project.read("out/a.spv");
    fs::remove_file(project.path("Tint.hlsli")).unwrap();
    project.write("TINT.hlsli", "#define TINT 2");
    assert_has(&project.hlslc("build"), "1 compiled");
    assert_ne!(project.read("out/a.spv"), first);
    assert_eq!(project.read("out/a.spv"), project.reference(&["-spirv", "a.hlsl"]));
}

#[test]
fn editing_a_header_recompiles_only_what_includes_it() {
    let project = sample();
    assert_has(&project.hlslc("build"), "2 compiled");
    assert_has(&project.hlslc("build"), "2 shaders up to date");
    let times = || ["out/src/tinted.spv", "out/src/deep/plain.spv"].map(|name| project.modified(name));
    let before = times();

    project.edit("common/tint.hlsli", "#define TINT 1 // The same.");
    assert_has(&project.hlslc("build"), "2 shaders up to date");
    assert_eq!(times(), before);

    project.edit("common/tint.hlsli", "#define TINT 2");
    assert_has(&project.hlslc("build"), "1 compiled, 1 cached; 1 file written");
    assert_eq!(project.read("out/src/tinted.spv"), project.reference(&["-spirv", "-Icommon", "src/tinted.hlsl"]));
    assert_eq!(times()[1], before[1]);

    project.edit("common/tint.hlsli", "#define TINT 1");
    assert_has(&project.hlslc("build"), "2 cached; 1 file written");
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let project = sample();
    project.hlslc("build");
    // An output is known by its times, and only Unix has one that a program cannot set back.
    for name in ["common/tint.hlsli"].into_iter().chain(cfg!(unix).then_some("out/src/deep/plain.spv")) {
        let (time, mut bytes) = (project.modified(name), project.read(name));
        *bytes.last_mut().unwrap() += 1;
        project.write(name, bytes);
        fs::File::options().write(true).open(project.path(name)).unwrap().set_modified(time).unwrap();
        assert_has(&project.hlslc("build"), "1 file written");
    }
}

#[test]
fn a_new_header_that_shadows_an_old_one_is_noticed() {
    let project = sample();
    project.hlslc("build");
    let first = project.read("out/src/tinted.spv");
    for (header, value) in [("override/tint.hlsli", 2), ("src/tint.hlsli", 3)] {
        project.write(header, format!("#define TINT {value}"));
        assert_has(&project.hlslc("build"), "1 compiled, 1 cached; 1 file written");
        assert_eq!(project.read("out/src/tinted.spv"), project.reference(&["-spirv", "-Ioverride", "src/tinted.hlsl"]));
    }
    for header in ["override/tint.hlsli", "src/tint.hlsli"] {
        fs::remove_file(project.path(header)).unwrap();
    }
    project.hlslc("build");
    assert_eq!(project.read("out/src/tinted.spv"), first);
}

#[test]
fn stale_outputs_go_and_other_files_stay() {
    let project = sample();
    project.write("out/src/theirs.spv", "not ours");
    project.hlslc("build --header shaders.h");
    fs::remove_file(project.path("src/deep/plain.hlsl")).unwrap();
    project.hlslc("build");
    assert_eq!(project.files("out").keys().collect::<Vec<_>>(), ["src/theirs.spv", "src/tinted.spv"]);
    assert!(!project.path("out/src/deep").exists());
}

#[test]
fn outputs_may_lie_beside_their_sources() {
    let manifest = "output = 'src'\nshader = { path = '**/*.hlsl', profile = 'ps_6_0' }";
    let project = Project::new(&[("hlslc.toml", manifest), ("src/a.hlsl", PLAIN), ("b.hlsl", PLAIN)]);
    assert_has(&project.hlslc("build"), "2 shaders: 1 compiled, 1 duplicate");
    assert_has(&project.hlslc("build"), "2 shaders up to date");
}

#[test]
fn checkouts_share_a_cache() {
    let (cache, first, second) = (Project::new(&[]), sample(), sample());
    let build = |project: &Project| project.run(HLSLC, &["build", "--cache", cache.path("").to_str().unwrap()]);
    assert_has(&build(&first), "2 compiled");
    assert_has(&build(&second), "2 cached; 2 files written");
    assert_eq!(first.files("out"), second.files("out"));

    second.write("hlslc.toml", format!("flags = ['-Od']\n{MANIFEST}"));
    assert_has(&build(&second), "2 compiled");
}

#[test]
fn the_cache_keeps_to_its_limit() {
    let values: Vec<_> = (0..200).collect();
    let project = with_shader(&format!("permutations.N = {values:?}"), "float4 main() : SV_Target { return N; }");
    project.write("cache/0/theirs.txt", "not ours");
    project.hlslc("build --cache cache --cache-limit 1");
    let entries = project.files("cache");
    assert!((100..=256).contains(&entries.len()) && entries.contains_key("0/theirs.txt"), "{}", entries.len());
}

#[test]
fn permutations_with_the_same_tokens_compile_once() {
    let table = "permutations = { USED = [1, 2], UNUSED = [1, 2, 3, 4, 5] }";
    let source = "float4 main() : SV_Target {\n#if UNUSED == 1\nreturn USED;\n#else\nreturn USED;\n#endif\n}";
    let project = with_shader(table, source);
    assert_has(&project.hlslc("build -j 4"), "10 shaders: 2 compiled, 8 duplicate; 10 files written");
    assert_eq!(project.read("out/a.USED-2.UNUSED-5.spv"), project.reference(&["-spirv", "-DUSED=2", "a.hlsl"]));

    // Debug information and pragmas tell them apart.
    assert_has(&with_shader(&format!("{table}\nflags = ['-Zi']"), source).hlslc("build"), "10 compiled");
    let source =
        "#if ROWS\n#pragma pack_matrix(row_major)\n#endif\nfloat4x4 m; float4 main() : SV_Target { return m[0]; }";
    let project = with_shader("permutations.ROWS = [0, 1]", source);
    project.hlslc("build");
    assert_ne!(project.read("out/a.ROWS-0.spv"), project.read("out/a.ROWS-1.spv"));
}

#[test]
fn warnings_keep_their_places_when_tokens_are_the_same() {
    let source = "float2 main(float4 c : C) : SV_Target {\n#if A\nreturn c;\n#else\nreturn c;\n#endif\n}";
    let project = with_shader("permutations = { A = [0, 1], B = [0, 1] }", source);
    let text = project.hlslc("build");
    for part in ["a.hlsl:3:8: warning", "a.hlsl:5:8: warning", "in 2 shaders, all with A=0:", "2 compiled, 2 duplicate"]
    {
        assert_has(&text, part);
    }
}

#[test]
fn each_error_is_reported_once_with_its_permutations() {
    let table = "permutations = { FOG = [false, true], LIGHTS = [1, 2, 3, 4, 5] }";
    let project = with_shader(table, PLAIN);
    project.hlslc("build");
    project.write("a.hlsl", "float4 main() : SV_Target {\n#if FOG\n  return fog * LIGHTS;\n#endif\n  return 0;\n}");
    let text = project.hlslc_fails("build");
    assert_eq!(text.matches("error:").count(), 1, "{text}");
    assert_has(&text, "a.hlsl:3:10: error");
    assert_has(
        &text,
        "in 5 shaders, all with FOG=1: a.FOG-1.LIGHTS-1.spv, a.FOG-1.LIGHTS-2.spv, a.FOG-1.LIGHTS-3.spv and 2 more",
    );
    assert_has(&text, "10 shaders: 5 failed");
    assert_has(&project.hlslc_fails("build --verbose"), "a.FOG-1.LIGHTS-5.spv\n");
}

#[test]
fn mistakes_in_the_manifest_are_located() {
    let second = "[[shader]]\npath = 'a.hlsl'\nprofile = 'ps_6_6'";
    for (table, error, help) in [
        ("permutation = {}", "hlslc.toml:5:1: error: unknown key", "did you mean 'permutations'?"),
        ("flags = ['-Fc', 'x']", "hlslc.toml:5:9: error: flags in a manifest cannot choose", ""),
        (&second.replace("a.hlsl", "b.hlsl"), "hlslc.toml:6:8: error: there is no file", "did you mean 'a.hlsl'?"),
        (&second.replace("a.hlsl", "x/*.hlsl"), "hlslc.toml:6:8: error: no file matches", "**/"),
        (second, "hlslc.toml:6:8: error: two shaders would be written to 'a.spv'", "suffix"),
    ] {
        let text = with_shader(table, PLAIN).hlslc_fails("build");
        assert_has(&text, error);
        assert_has(&text, help);
    }
    let project = with_shader(&format!("{second}\nsuffix = 'new'"), PLAIN);
    project.hlslc("build");
    assert_eq!(project.files("out").keys().collect::<Vec<_>>(), ["a.new.spv", "a.spv"]);
    project.write("hlslc.toml", "output = 'out'");
    assert_has(&project.hlslc_fails("build"), "has no [[shader]] table");
    assert_eq!(project.files("out").len(), 2);
    assert_has(&Project::new(&[]).hlslc_fails("build missing.toml"), "cannot read 'missing.toml'");
}

#[test]
fn watching_rebuilds_on_save() {
    let project = sample();
    let log = fs::File::create(project.path(".log")).unwrap();
    let _watcher = Background(project.command(HLSLC, &["build", "--watch"]).stderr(log).spawn().unwrap());
    let becomes = |output: &str, source: &str| {
        let expected = project.reference(&["-spirv", "-Ioverride", "-Icommon", source]);
        wait_until(&format!("{output} was built"), || {
            fs::read(project.path(output)).is_ok_and(|bytes| bytes == expected)
        });
    };
    becomes("out/src/tinted.spv", "src/tinted.hlsl");

    project.write("common/saving.tmp", "#define TINT 2");
    fs::rename(project.path("common/saving.tmp"), project.path("common/tint.hlsli")).unwrap();
    becomes("out/src/tinted.spv", "src/tinted.hlsl");

    project.write("hlslc.toml", "broken");
    wait_until("the manifest was blamed", || project.text(".log").contains("hlslc.toml:1:"));
    project.write("hlslc.toml", MANIFEST);
    project.write("override/tint.hlsli", "#define TINT 3");
    becomes("out/src/tinted.spv", "src/tinted.hlsl");

    project.write("src/new/added.hlsl", TINTED);
    becomes("out/src/new/added.spv", "src/new/added.hlsl");
}

#[test]
fn init_finds_a_header_that_is_spelled_as_on_windows() {
    let source = TINTED.replace("tint.hlsli", "colors\\tint.hlsli");
    let project = Project::new(&[("src/a.hlsl", &source), ("lib/Colors/Tint.hlsli", "#define TINT 1")]);
    project.hlslc("init");
    assert_has(&project.text("hlslc.toml"), "include = \"lib\"");
    assert_has(&project.hlslc("build"), "1 compiled");
}

#[test]
fn init_finds_entry_points_profiles_and_include_folders() {
    let pair = "struct V { float4 p : SV_Position; };\nV helper(float4 p) { V v = { p }; return v; }\n\
                V vertex(float4 p : P) { return helper(p); }\nfloat4 pixel(V v) : SV_Target { return v.p; }";
    let narrow = "[numthreads(1, 1, 1)] bool helper(int x) { return x; } \
                  [numthreads(1, 1, 1)] void main() { float16_t x = 1; }";
    let project = Project::new(&[
        ("fx/[old] tinted.hlsl", TINTED),
        ("fx/plain.frag", "void main(out uint mask : SV_Coverage) { mask = 1; }"),
        ("lib/tint.hlsli", "#define TINT 1"),
        ("lib/functions.hlsl", "float twice(float x) { return 2 * x; }"),
        ("pair.hlsl", pair),
        ("narrow.hlsl", narrow),
    ]);
    assert_has(&project.hlslc("init"), "Left out lib/functions.hlsl: it has no entry point");
    let manifest = project.text("hlslc.toml");
    for part in ["include = \"lib\"", "profile = \"cs_6_2\"", "entries = { vertex = \"vs_6_0\", pixel = \"ps_6_0\" }"] {
        assert_has(&manifest, part);
    }
    assert_has(&project.hlslc("build"), "5 shaders: 5 compiled");
    assert_has(&project.hlslc_fails("init"), "exists already");
}

#[cfg(windows)]
#[test]
fn an_output_that_another_program_has_open_is_written() {
    use std::os::windows::fs::OpenOptionsExt;
    // As with C's `fopen`, others may read and write it, but not replace it.
    const SHARES_READING_AND_WRITING: u32 = 3;
    let project = sample();
    project.hlslc("build");
    let name = "out/src/deep/plain.spv";
    let before = project.read(name);
    let _open = fs::File::options().read(true).share_mode(SHARES_READING_AND_WRITING).open(project.path(name)).unwrap();

    project.write("src/deep/plain.hlsl", PLAIN.replace("0.5", "0.25"));
    project.hlslc("build");
    assert_ne!(project.read(name), before);
    project.hlslc(&format!("-T ps_6_0 src/deep/plain.hlsl -Fo {name}"));
    assert!(project.read(name).starts_with(b"DXBC"));
}
