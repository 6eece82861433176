//! Make, Ninja and CMake: build, edit a header, and build again.

use crate::{HLSLC, INTEGRATIONS, PLAIN, Project, TINTED, assert_has};

const AWKWARD_FOLDER: &str = "odd #1 $x:y";

#[test]
fn make_reads_depfiles_with_awkward_paths() {
    let header = format!("{AWKWARD_FOLDER}/tint.hlsli");
    let flags = format!("-spirv -T ps_6_0 -I '{}' -MD -MP", AWKWARD_FOLDER.replace('$', "$$"));
    let makefile = format!("a.spv: a.hlsl\n\t'{HLSLC}' {flags} $< -Fo $@\n-include a.d\n");
    let project = Project::new(&[("Makefile", &makefile), ("a.hlsl", TINTED), (&header, "#define TINT 1")]);
    let make = || project.run("make", &[]).contains("-Fo");
    assert_eq!([make(), make()], [true, false]);
    project.edit(&header, "#define TINT 2");
    assert!(make());
    assert_eq!(project.read("a.spv"), project.reference(&["-spirv", "-I", AWKWARD_FOLDER, "a.hlsl"]));

    project.edit("a.hlsl", PLAIN);
    std::fs::remove_file(project.path(&header)).unwrap();
    assert!(make());
}

#[test]
fn ninja_builds_what_hlslc_build_does() {
    let header = format!("{AWKWARD_FOLDER}/tint.hlsli");
    let manifest = format!(
        r#"output = "my out"
        targets = ["spirv", "dxil"]
        include = "{AWKWARD_FOLDER}"
        defines = {{ TEXT = "'a $b' \"c\"" }}
        header = "shaders.h"
        shader = {{ path = "src/*.hlsl", profile = "ps_6_0", permutations.N = [1, 2] }}"#
    );
    let project = Project::new(&[
        ("hlslc.toml", &manifest),
        ("src/my tinted.hlsl", TINTED),
        ("src/plain.hlsl", PLAIN),
        (&header, "#define TINT N"),
    ]);
    project.hlslc("build --emit ninja");
    let compilations = || {
        let text = project.run("ninja", &["-f", "my out/build.ninja"]);
        project.hlslc("build --output expected");
        let mut made = project.files("my out");
        made.remove("build.ninja");
        assert!(made == project.files("expected"), "{:?}", made.keys());
        text.matches("] HLSL").count()
    };
    assert_eq!([compilations(), compilations()], [8, 0]);
    project.edit(&header, "#define TINT (N + 2)");
    assert_eq!(compilations(), 4);
    project.edit("src/added.hlsl", PLAIN);
    assert_eq!([compilations(), compilations()], [4, 0]);
}

const CMAKE_LISTS: &str = r#"
cmake_minimum_required(VERSION 3.21)
project(app C)
include(Hlslc)
hlslc_add_manifest(listed HEADER listed.h)
hlslc_add_shaders(loose SOURCES a.hlsl PROFILE cs_6_0 INCLUDE_DIRECTORIES "my headers" DEFINES Y=3 HEADER loose.h)
add_executable(app main.c)
target_link_libraries(app listed loose)
"#;

const CMAKE_MAIN: &str = r#"
#include <stdio.h>
#include "listed.h"
#include "loose.h"
int main(void) {
    printf("%u %u %u %u", listed_a_THREAD_GROUP_SIZE_X, listed_a_THREAD_GROUP_SIZE_Y,
           loose_a_THREAD_GROUP_SIZE_X, loose_a_THREAD_GROUP_SIZE_Y);
    return listed_find("a")->code[0] != 0x07230203;
}
"#;

fn cmake_with(generator: &str) {
    let project = Project::new(&[
        ("CMakeLists.txt", CMAKE_LISTS),
        ("main.c", CMAKE_MAIN),
        ("hlslc.toml", "include = 'my headers'\ndefines.Y = 2\nshader = { path = 'a.hlsl', profile = 'cs_6_0' }"),
        ("a.hlsl", "#include <size.hlsli>\n[numthreads(X, Y, 1)] void main() {}"),
        ("my headers/size.hlsli", "#define X 4"),
    ]);
    let settings = [format!("-DCMAKE_MODULE_PATH={INTEGRATIONS}/cmake"), format!("-DHLSLC_EXECUTABLE={HLSLC}")];
    project.run("cmake", &["-B", "build", "-G", generator, &settings[0], &settings[1]]);
    let build = || project.run("cmake", &["--build", "build"]);
    assert_has(&build(), "Compiling a.spv");
    assert_eq!(project.run(project.path("build/app"), &[]), "4 2 4 3");
    let again = build();
    assert!(again.contains("up to date") && !again.contains("Compiling") && !again.contains("main.c"), "{again}");

    project.edit("my headers/size.hlsli", "#define X 8");
    build();
    assert_eq!(project.run(project.path("build/app"), &[]), "8 2 8 3");
}

#[test]
fn cmake_with_ninja() {
    cmake_with("Ninja");
}

#[test]
fn cmake_with_make() {
    cmake_with("Unix Makefiles");
}

#[test]
fn ninja_takes_any_name() {
    for (output, folder) in [("-out", "@lib"), ("@out", "-lib"), ("o|'u\"t", "l|i'b\""), ("out", "lib")] {
        let manifest = format!(
            "output = {output:?}\ninclude = {folder:?}\nheader = '-a|b.h'\nconfiguration.fast.flags = '-Od'\n\
                                shader = {{ path = '*.hlsl', profile = 'ps_6_0' }}"
        );
        let header = format!("{folder}/tint.hlsli");
        let project = Project::new(&[("hlslc.toml", &manifest), (&header, "#define TINT N")]);
        for name in ["a|b", "it's", "\"quoted\"", "-flag", "@file", "plain"] {
            project.write(&format!("{name}.hlsl"), TINTED);
        }
        let settings = "--config fast -DN=2 -- -Zpr";
        project.hlslc(&format!("build --output expected {settings}"));
        project.hlslc(&format!("build --emit ninja {settings}"));
        let compilations =
            || project.run("ninja", &["-f", &format!("./{output}/build.ninja")]).matches("] HLSL").count();
        assert_eq!([compilations(), compilations()], [6, 0], "{output}");
        let mut made = project.files(output);
        made.remove("build.ninja");
        assert!(made == project.files("expected"), "{:?}", made.keys());
        project.edit(&header, "#define TINT 3");
        assert_eq!(compilations(), 6, "{output}");
    }
}

const SPLIT_CMAKE_LISTS: &str = "
cmake_minimum_required(VERSION 3.21)
project(app C CXX)
include(Hlslc)
hlslc_add_manifest(listed HEADER listed.h SOURCE listed.c DEFINES Y=3)
hlslc_add_shaders(loose SOURCES a.hlsl PROFILE cs_6_0 DEFINES X=1 Y=1 HEADER loose.h SOURCE loose.cpp)
add_executable(app main.cpp)
target_link_libraries(app listed loose)
";

const SPLIT_MAIN: &str = r#"
#include <cstdio>
#include "listed.h"
#include "loose.h"
int main() {
    printf("%u %u %zu %zu %zu", listed_a_THREAD_GROUP_SIZE_X, listed_a_THREAD_GROUP_SIZE_Y, sizeof(listed_a_Item),
           listed_a_shader.code_size, loose_find("a")->code_size);
}
"#;

#[test]
fn cmake_passes_its_configuration_and_a_new_body_recompiles_only_the_bytecode() {
    let shader = "struct Item { float a, b; }; RWStructuredBuffer<Item> items;\n[numthreads(X, Y, 1)] void main() { items[0].a = 1; }";
    for generator in ["Ninja", "Unix Makefiles"] {
        let project = Project::new(&[
            ("CMakeLists.txt", SPLIT_CMAKE_LISTS),
            ("main.cpp", SPLIT_MAIN),
            ("hlslc.toml", "configuration.debug.defines.X = 2\nshader = { path = 'a.hlsl', profile = 'cs_6_0' }"),
            ("a.hlsl", shader),
        ]);
        let settings = [format!("-DCMAKE_MODULE_PATH={INTEGRATIONS}/cmake"), format!("-DHLSLC_EXECUTABLE={HLSLC}")];
        project.run("cmake", &["-B", "build", "-G", generator, "-DCMAKE_BUILD_TYPE=Debug", &settings[0], &settings[1]]);
        let build = || {
            let log = project.run("cmake", &["--build", "build"]);
            let [listed, loose] = ["listed", "loose"].map(|name| project.read(&format!("build/{name}/a.spv")).len());
            assert_eq!(project.run(project.path("build/app"), &[]), format!("2 3 8 {listed} {loose}"));
            ["main.cpp.o", "listed.c.o", "loose.cpp.o"].map(|object| log.contains(object))
        };
        assert_eq!(build(), [true; 3]);
        project.edit("a.hlsl", &shader.replace("= 1;", "= sqrt(items[1].b);"));
        assert_eq!(build(), [false, true, true], "{generator}");
    }
}
