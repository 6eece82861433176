//! What `hlslc build` must never lose: the last good outputs, and files that it did not write.

use std::fs;

use crate::{PLAIN, Project, TINTED, assert_has};

const SHADER: &str = "shader = { path = '*.hlsl', profile = 'ps_6_0' }";

fn project(settings: &str) -> Project {
    let manifest = format!("{settings}\n{SHADER}");
    Project::new(&[("hlslc.toml", &manifest), ("a.hlsl", TINTED), ("b.hlsl", TINTED), ("tint.hlsli", "#define TINT 1")])
}

#[test]
fn a_failing_build_keeps_the_last_good_files_and_fails_again() {
    let project = project("output = 'out'\nheader = 'all.h'\nrust = 'all.rs'");
    project.hlslc("build");
    let good = project.files("out");
    project.write("tint.hlsli", "#define TINT typo");
    fs::remove_file(project.path("b.hlsl")).unwrap();
    for _ in 0..2 {
        assert_has(&project.hlslc_fails("build"), "'typo'");
        assert!(project.files("out") == good);
    }
    project.write("tint.hlsli", "#define TINT 2");
    project.hlslc("build");
    assert_eq!(project.files("out").keys().collect::<Vec<_>>(), ["a.spv", "a.spv.json", "all.h", "all.rs"]);
    assert_ne!(project.read("out/a.spv"), good["a.spv"]);
}

#[test]
fn a_file_of_another_is_never_replaced() {
    let module_of_glslang = [0x0723_0203_u32, 0x1_0000, 0x8_000b, 1, 0].map(u32::to_le_bytes).concat();
    let files: [(&str, &[u8]); 5] = [
        ("all.h", b"/* By hand. */"),
        ("a.spv", &module_of_glslang),
        ("a.dxil", b"DXBC by another compiler"),
        ("a.spv.json", b"{}"),
        ("b.spv", b""),
    ];
    for (name, bytes) in files {
        let project = project("output = '.'\nheader = 'all.h'\ntargets = ['spirv', 'dxil']");
        project.write(name, bytes);
        let before = project.files(".");
        for command in ["build", "build", "build --emit ninja"] {
            assert_has(&project.hlslc_fails(command), &format!("{name}' is in the way"));
        }
        assert!(project.files(".") == before);
    }
}

#[test]
fn generated_code_cannot_take_the_name_of_an_input_or_an_output() {
    for name in ["a.hlsl", "tint.hlsli", "hlslc.toml", "a.spv", "a.spv.json", ".hlslc/owned"] {
        let project = project(&format!("output = '.'\nheader = '{name}'"));
        let before = project.files(".");
        assert_has(&project.hlslc_fails("build"), name);
        assert!(project.files(".") == before);
    }
}

#[test]
fn a_ninja_file_of_another_is_never_replaced() {
    let project = project("output = '.'");
    project.write("build.ninja", "# Ours");
    assert_has(&project.hlslc_fails("build --emit ninja"), "build.ninja' is in the way");
    assert_eq!(project.text("build.ninja"), "# Ours");
}

#[test]
fn a_name_that_was_never_written_is_not_ours() {
    let project = project("output = 'out'\nheader = 'all.h'");
    project.write("b.hlsl", "typo");
    project.hlslc_fails("build");
    project.write("out/all.h", "by hand");
    project.write("b.hlsl", PLAIN);
    assert_has(&project.hlslc_fails("build"), "all.h' is in the way");
    assert_eq!(project.text("out/all.h"), "by hand");
}

#[test]
fn a_file_in_the_place_of_a_stale_output_stays() {
    let project = project("output = 'out'");
    project.hlslc("build --header all.h");
    project.write("out/all.h", "by hand");
    project.hlslc("build");
    assert_eq!(project.text("out/all.h"), "by hand");
}

#[test]
fn outputs_are_recognised_without_the_notes() {
    let project = project("output = 'out'\nheader = 'all.h'\nrust = 'all.rs'\ntargets = ['spirv', 'dxil']");
    project.hlslc("build");
    fs::remove_dir_all(project.path("out/.hlslc")).unwrap();
    project.write("tint.hlsli", "#define TINT 2");
    assert_has(&project.hlslc("build"), "2 compiled, 2 duplicate; 6 files written");
}

#[cfg(unix)]
#[test]
fn a_folder_that_becomes_a_link_is_noticed() {
    let project = project("output = 'out'");
    project.write("b.hlsl", TINTED.replace("tint.hlsli", "lib/../tint.hlsli"));
    project.write("far/tint.hlsli", "#define TINT 2");
    project.write("far/lib/empty", "");
    project.hlslc("build");
    assert_eq!(project.read("out/a.spv"), project.read("out/b.spv"));
    std::os::unix::fs::symlink("far/lib", project.path("lib")).unwrap();
    assert_has(&project.hlslc("build"), "1 compiled, 1 cached; 1 file written");
    project.write("far/tint.hlsli", "#define TINT 1");
    project.hlslc("build");
    assert_eq!(project.read("out/a.spv"), project.read("out/b.spv"));
}
