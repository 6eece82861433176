//! What the command line adds to a manifest, and the commands beside `hlslc build` that read one.

use serde_json::{Value, json};

use crate::{PLAIN, Project, assert_has};

const VALUED: &str = "#ifndef VALUE\n#define VALUE 7\n#endif\nfloat4 main() : SV_Target { return VALUE; }\n";

const CONFIGURED: &str = "output = 'out'
defines.VALUE = 1
shader = { path = 'a.hlsl', profile = 'ps_6_0' }
[configuration.debug]
output = 'debug'
defines.VALUE = 2
flags = '-Zi'
[configuration.release]
defines.VALUE = false";

const VARIED: &str = "output = 'out'
header = 'shaders.h'
include = 'lib'
[[shader]]
path = 'fx/*.hlsl'
profile = 'ps_6_0'
permutations.VALUE = [1, 2]";

fn varied() -> Project {
    Project::new(&[("hlslc.toml", VARIED), ("fx/a.hlsl", VALUED), ("fx/b.hlsl", PLAIN)])
}

#[test]
fn a_configuration_and_the_command_line_replace_macros() {
    let project = Project::new(&[("hlslc.toml", CONFIGURED), ("a.hlsl", VALUED)]);
    for (options, flags) in [
        ("", &["-DVALUE=1"][..]),
        (" --config release", &[]),
        (" --config-if-present other", &["-DVALUE=1"]),
        (" -D VALUE=3 -- -Od", &["-DVALUE=3", "-Od"]),
    ] {
        assert!(!project.hlslc(&format!("build{options}")).contains("warning"));
        assert_eq!(project.read("out/a.spv"), project.reference(&[&["-spirv", "a.hlsl"], flags].concat()), "{options}");
    }
    assert_has(&project.hlslc("build --list -c Debug"), "a.spv: a.hlsl -T ps_6_0 -E main -spirv -D VALUE=2 -Zi\n");
    project.hlslc("build -c Debug");
    assert_has(&String::from_utf8_lossy(&project.read("debug/a.spv")), "return VALUE");
    assert_has(&project.hlslc_fails("build -c other"), "no configuration 'other'; it has debug, release");
    assert_has(&project.hlslc_fails("build -- -Tcs_6_0"), "the manifest's 'profile' decides it");
    assert_has(&project.hlslc_fails("build -- -nonsense"), "unknown argument");
    assert_has(&varied().hlslc_fails("build -DVALUE=3"), "'VALUE' has its values in the manifest's permutations");
}

#[test]
fn a_choice_of_shaders_leaves_the_others_alone() {
    let project = varied();
    assert_has(&project.hlslc("build --only fx/a.hlsl"), "2 shaders: 2 compiled");
    assert!(!project.path("out/shaders.h").exists());
    assert_has(&project.hlslc("build"), "4 shaders");
    let whole = project.files("out");
    assert_has(&project.hlslc("build --only *VALUE-2*"), "2 shaders");
    assert!(project.files("out") == whole);
    project.write("fx/a.hlsl", PLAIN);
    project.hlslc("build --only fx/a.hlsl");
    assert_has(&project.hlslc("build"), "1 file written");
    assert_has(&project.hlslc_fails("build --only c.hlsl"), "no shader of the manifest matches 'c.hlsl'");
}

#[test]
fn jobs_and_problems_come_as_json() {
    let project = varied();
    let first = |text: String| serde_json::from_str::<Value>(text.lines().next().unwrap()).unwrap();
    let job = first(project.hlslc("build --list --json"));
    assert_eq!((&job["source"], &job["output"]), (&json!("fx/a.hlsl"), &json!("fx/a.VALUE-1.spv")));
    project.write("fx/b.hlsl", format!("#if VALUE == 2\nstatic int x = oops;\n#endif\n{PLAIN}"));
    let problem = first(project.hlslc_fails("build --json"));
    assert_eq!((&problem["severity"], &problem["location"]["line"]), (&json!("error"), &json!(2)));
    assert_eq!((&problem["outputs"], &problem["common_macros"]), (&json!(["fx/b.VALUE-2.spv"]), &json!(["VALUE=2"])));
    project.write("hlslc.toml", "\noutptu = 'a'");
    assert_eq!(first(project.hlslc_fails("build --json"))["location"]["line"], 2);
}

#[test]
fn clean_removes_only_what_builds_wrote() {
    let project = varied();
    assert_has(&project.hlslc("clean"), "Removed 0 files");
    project.hlslc("build");
    project.write("out/notes.txt", "mine");
    project.write("out/fx/b.VALUE-1.spv", "mine now");
    assert_has(&project.hlslc("clean"), "Removed 8 files");
    assert_eq!(project.files("out").into_keys().collect::<Vec<_>>(), ["fx/b.VALUE-1.spv", "notes.txt"]);
    assert!(!project.path("out/.hlslc").exists());
}

#[test]
fn shaders_may_lie_outside_the_manifests_folder() {
    let project = Project::new(&[("shared/fx/a.hlsl", PLAIN), ("shared/old.hlsl", "?"), ("game/own.hlsl", PLAIN)]);
    let manifest = "output = 'out'\n[[shader]]\npath = ['**/*.hlsl', '../shared/**/*.hlsl']\nprofile = 'ps_6_0'";
    project.write("game/hlslc.toml", format!("{manifest}\nexclude = '../shared/old.hlsl'"));
    project.hlslc("build game");
    assert_eq!(project.files("game/out").into_keys().collect::<Vec<_>>(), ["own.spv", "shared/fx/a.spv"]);
}

#[test]
fn check_and_reflect_read_the_manifest() {
    let project = varied();
    project.write(
        "lib/slot.hlsli",
        "#if VALUE == 2\nTexture2D second;\n#define T second\n#else\nTexture2D first;\n#define T first\n#endif",
    );
    project.write("fx/b.hlsl", "#include <slot.hlsli>\nfloat4 main() : SV_Target { return T[uint2(0, 0)]; }");
    assert_eq!([project.hlslc("check"), project.hlslc("check fx/b.hlsl")], ["", ""]);
    assert_has(&project.hlslc_fails("check fx/b.hlsl --no-manifest"), "file not found");
    assert_has(&project.hlslc("reflect fx/b.hlsl"), "first");
    assert_has(&project.hlslc("reflect fx/b.hlsl -DVALUE=2"), "second");

    project.write("fx/b.hlsl", "#if VALUE == 2\nstatic int x = oops;\n#endif");
    assert_has(&project.hlslc_fails("check"), "note: in fx/b.VALUE-2.spv");
    assert_has(&project.hlslc_fails("check fx/b.hlsl"), "note: in b.VALUE-2.spv");
    assert!(!project.path("out").exists());
}

#[test]
fn fmt_follows_the_manifest_and_keeps_the_encoding() {
    let project = Project::new(&[("hlslc.toml", "format.indent = 2"), ("fx/host.h", "int  x;")]);
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    project.write("fx/a.hlsl", b"void f(){\nx=1; // caf\xe9\n}");
    project.write("fx/b.hlsli", utf16("\u{feff}int  é;"));
    assert_has(&project.hlslc_fails("fmt --check fx"), "fx/a.hlsl:1: error: this is not formatted");
    project.hlslc("fmt fx");
    assert_eq!(project.read("fx/a.hlsl"), b"void f() {\n  x = 1; // caf\xe9\n}\n");
    assert_eq!(project.read("fx/b.hlsli"), utf16("\u{feff}int é;\n"));
    assert_eq!(project.text("fx/host.h"), "int  x;");
    assert_eq!(project.hlslc("fmt --check fx"), "");
}

#[test]
fn a_mistyped_command_draws_a_suggestion() {
    let project = Project::new(&[]);
    assert_has(&project.hlslc_fails("biuld --watch"), "there is no command 'biuld'; did you mean 'build'?");
    assert_has(&project.hlslc_fails("built.hlsl"), "no target profile");
}

#[test]
fn init_takes_macros_and_folders_and_says_each_error_once() {
    let shader = "#define COLOR SHADE\n#include <body.hlsli>";
    let mesh = "struct V { float4 p : SV_Position; };\n[outputtopology(\"triangle\")] [numthreads(1, 1, 1)]\n\
                void main(out vertices V v[3], out indices uint3 i[1]) { SetMeshOutputCounts(0, 0); }";
    let project = Project::new(&[("lib/body.hlsli", "float4 main() : SV_Target { return COLOR; }")]);
    for name in ["a", "b", "c", "d"] {
        project.write(&format!("fx/{name}.hlsl"), shader);
    }
    let text = project.hlslc_fails("init fx -I lib");
    assert_has(&text, "Left out a.hlsl, b.hlsl, c.hlsl and 1 more: ../lib/body.hlsli:1:36: use of undeclared");
    assert_has(&text, "with -D and -I");

    project.write("fx/mesh.hlsl", mesh);
    assert_has(&project.hlslc("init fx -I lib -D SHADE=0.5 -- -fvk-t-shift 10 0"), "with 5 entry points");
    assert_has(
        &project.text("fx/hlslc.toml"),
        r#"spirv.flags = ["-fspv-target-env=vulkan1.3", "-fvk-t-shift", "10", "0"]"#,
    );
    assert_has(&project.hlslc("build fx"), "5 files written");
    assert_has(&String::from_utf8_lossy(&project.read("fx/build/shaders/mesh.spv")), "SPV_EXT_mesh_shader");
    assert_has(&project.hlslc("init fx --force -I lib -DSHADE --vulkan 1.1"), "Left out mesh.hlsl: before Vulkan 1.2");
}

#[test]
fn init_gives_up_early_on_a_large_project_that_lacks_a_macro() {
    let project = Project::new(&[("common.hlsli", "float4 main() : SV_Target { return SHADE; }")]);
    for number in 0..50 {
        project.write(&format!("{number}.hlsl"), "#include \"common.hlsli\"");
    }
    assert_has(&project.hlslc_fails("init"), "sample of the 50 compiles; most stop at common.hlsli:1:36: use of");
    assert_has(&project.hlslc("init -D SHADE"), "with 50 entry points");
}

#[test]
fn init_imports_shadermake() {
    let configuration = "// Passes.
a.hlsl -T ps -D VALUE={0,1} -D FAST
#ifdef EXTRA
gone.hlsl -T ps
#else
b.hlsl -T ps -m 6_0 -D MODE=1 // A remark.
b.hlsl --profile=ps -m 6_0 -DMODE=2 -O0
#endif";
    let project = Project::new(&[("fx/shaders.cfg", configuration), ("fx/a.hlsl", VALUED), ("fx/b.hlsl", PLAIN)]);
    project.hlslc("init --shadermake fx/shaders.cfg");
    project.hlslc("build");
    let names = ["fx/a.VALUE-0.spv", "fx/a.VALUE-1.spv", "fx/b.MODE-1.spv", "fx/b.MODE-2.spv"];
    assert_eq!(project.files("build/shaders").into_keys().collect::<Vec<_>>(), names);
    let list = project.hlslc("build --list");
    for part in ["-T ps_6_5", "-fvk-t-shift 200 all", "-D FAST=1 -enable-16bit-types -D VALUE=1", "-Od -D MODE=2"] {
        assert_has(&list, part);
    }
    project.write("fx/shaders.cfg", "\na.hlsl -T ps -Q 1");
    assert_has(
        &project.hlslc_fails("init --force --shadermake fx/shaders.cfg"),
        "shaders.cfg:2: ShaderMake has no option '-Q'",
    );
}
