//! Builds `use.c` against each form of the library, and runs it.

use std::process::Command;

fn build_and_run(compiler: &str, language: &[&str], link: &[&str]) {
    let (folder, test) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let (program, libraries) = (folder.path().join("use"), test.parent().unwrap());
    let mut build = Command::new(compiler);
    build.current_dir(env!("CARGO_MANIFEST_DIR")).args(language);
    build.args(["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Iinclude", "tests/use.c", "-s", "-o"]).arg(&program);
    assert!(build.arg("-L").arg(libraries).args(link).arg("-pthread").status().unwrap().success());
    let output = Command::new(program).env("LD_LIBRARY_PATH", libraries).output().unwrap();
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), hlslc::VERSION);
}

#[test]
fn c_links_statically() {
    build_and_run("cc", &["-std=c99"], &["-l:libhlslc_c.a", "-lm", "-ldl"]);
}

#[test]
fn cpp_links_dynamically() {
    build_and_run("c++", &["-xc++", "-std=c++11"], &["-lhlslc_c"]);
}
