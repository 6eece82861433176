//! Programs that choose permutations by the generated keys.

use crate::{PLAIN, Project};

const MANIFEST: &str = "output = '.'
rust = 'shaders.rs'
header = 'include/shaders.h'
[[shader]]
path = 'lit.hlsl'
profile = 'ps_6_0'
permutations = { FOG = [true, false], MODE = ['FAST', -1, false] }
filter = 'FOG || MODE == FAST'";

const NAMES: &str = "lit.FOG-1.MODE-+2d1 lit.MODE-FAST lit.FOG-1 none";

const C: &str = r#"
#define FOG 1
#include <stdio.h>
#include "include/shaders.h"
static const char *name(bool fog, shaders_key_lit_MODE mode) {
    shaders_key_lit key = {fog, mode};
    return shaders_select_lit(key) ? shaders_select_lit(key)->name : "none";
}
int main(void) {
    printf("%s %s %s %s", name(true, shaders_key_lit_MODE_MINUS_1), name(false, shaders_key_lit_MODE_FAST),
           name(true, shaders_key_lit_MODE_UNDEFINED), name(false, shaders_key_lit_MODE_UNDEFINED));
    return shaders_find("lit.FOG-1") != &shaders_lit_fog_1_shader;
}
"#;

const RUST: &str = r#"
mod shaders { include!("shaders.rs"); }
use shaders::keys::lit::*;
fn main() {
    let keys = [(true, MODE_MINUS_1), (false, MODE_FAST), (true, MODE_UNDEFINED), (false, MODE_UNDEFINED)];
    print!("{}", keys.map(|(fog, mode)| Key { fog, mode }.shader().map_or("none", |shader| shader.name)).join(" "));
}
"#;

#[test]
fn a_key_gives_its_permutation_in_each_language() {
    let project = Project::new(&[
        ("hlslc.toml", MANIFEST),
        ("lit.hlsl", PLAIN),
        ("main.c", C),
        ("main.cpp", C),
        ("main.rs", RUST),
    ]);
    let check = |compiler: &str, arguments: &str| {
        project.run(compiler, &format!("{arguments} -o app").split(' ').collect::<Vec<_>>());
        assert_eq!(project.run(project.path("app"), &[]), NAMES);
    };
    project.hlslc("build");
    check("rustc", "--edition 2021 -Dwarnings main.rs");
    check("cc", "-std=c11 -Wall -Wextra -Werror -pedantic main.c");
    project.hlslc("build --source src/shaders.c");
    assert!(!project.text("include/shaders.h").contains("0x07230203"));
    project.run("cc", &["-std=c11", "-Wall", "-Werror", "-c", "src/shaders.c"]);
    check("c++", "-std=c++11 -Wall -Wextra -Werror main.cpp shaders.o");
    check("c++", "-std=c++11 -Wall -Werror -x c++ main.cpp src/shaders.c");
}
