//! Real Cargo around the build-script helper: build, edit a header, and build again.
//!
//! The crate's `build.rs` starts this program, which then acts as the script. Depending on the compiler there would
//! build it a second time; the example application does that.

use std::fs;
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

const SCRIPT: &str = "HLSLC_TEST_BUILD_SCRIPT";

const BUILD_RS: &str = r#"fn main() {
    let status = std::process::Command::new(env!("HLSLC_TEST_BUILD_SCRIPT")).status().unwrap();
    std::process::exit(status.code().unwrap());
}"#;

const MAIN_RS: &str = r#"mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }
fn main() { print!("{} of {}", shaders::src_a::THREAD_GROUP_SIZE[0], shaders::ALL.len()); }"#;

const SHADER: &str = "#include \"size.hlsli\"\n[numthreads(SIZE, 1, 1)] void main() {}";

fn main() {
    if std::env::var_os(SCRIPT).is_some() {
        return hlslc_build::cargo::build("shaders");
    }
    libtest_mimic::run(&Arguments::from_args(), vec![Trial::test("cargo_reruns_when_it_must", test)]).exit();
}

fn test() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("Cargo.toml", "[package]\nname = 'app'\nedition = '2024'\n[workspace]");
    write("build.rs", BUILD_RS);
    write("src/main.rs", MAIN_RS);
    write("shaders/hlslc.toml", "include = ['new', '../old']\nshader = { path = 'src/*.hlsl', profile = 'cs_6_0' }");
    write("shaders/src/a.hlsl", SHADER);
    write("old/size.hlsli", "#define SIZE 4");
    let run = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--offline", "--color=never", "--target-dir=target"]).current_dir(folder.path());
        let output = cargo.env(SCRIPT, std::env::current_exe().unwrap()).output().unwrap();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let check = |expected: &str, compiles: bool| {
        let [printed, log] = run();
        assert_eq!(
            (&*printed, log.contains("Compiling"), log.contains("warning")),
            (expected, compiles, false),
            "{log}"
        );
    };
    check("4 of 1", true);
    write("notes.txt", "nothing depends on this");
    check("4 of 1", false);
    write("old/size.hlsli", "#define SIZE 8");
    check("8 of 1", true);
    write("shaders/new/size.hlsli", "#define SIZE 16");
    check("16 of 1", true);
    write("shaders/src/b.hlsl", SHADER);
    check("16 of 2", true);
    check("16 of 2", false);

    write("shaders/new/size.hlsli", "#error not today");
    let [_, log] = run();
    assert!(log.contains("new/size.hlsli:1:2: error") && log.contains("in 2 shaders"), "{log}");
    Ok(())
}
