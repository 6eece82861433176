//! Compiles shaders with the library built for WebAssembly, under Node, and compares the bytes with the command's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::setup::conda_install;
use crate::{Result, cargo, is_on_path, run, target_folder};

const TARGET: &str = "wasm32-unknown-unknown";
const CONDA_PACKAGES: [&str; 2] = ["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96"];

pub fn check() -> Result {
    let module = build_module()?;
    let node = node()?;
    run(&mut cargo("build"))?;
    let folder = tempfile::tempdir()?;
    let [nested, native, web] = ["nested.hlsl", "native", "web"].map(|name| folder.path().join(name));
    // Macro calls and expressions this deep make the preprocessor and the checker move to larger stacks.
    let value = format!("{}x{}", "TWICE(".repeat(150), ")".repeat(150));
    fs::write(&nested, format!("#define TWICE(v) (2 * v)\nfloat main(float x : X) : SV_Target {{ return {value}; }}"))?;

    let shaders = [
        (Path::new("examples/lighting.hlsl"), "ps_6_0"),
        (Path::new("examples/blur.hlsl"), "cs_6_6"),
        (&nested, "ps_6_0"),
    ];
    for (shader, profile) in shaders {
        for (target, flags) in [("DXIL", &["-T", profile][..]), ("SPIR-V", &["-T", profile, "-spirv"])] {
            run(Command::new(target_folder()?.join("debug/hlslc")).args(flags).arg(shader).arg("-Fo").arg(&native))?;
            run(Command::new(&node).arg("tests/wasm/compile.mjs").args([&module, shader, &web]).args(flags))?;
            let bytes = fs::read(&native)?;
            if bytes != fs::read(&web)? {
                return Err(format!("{}: WebAssembly gives other {target} than the command", shader.display()).into());
            }
            println!("{}: the same {} bytes of {target}", shader.display(), bytes.len());
        }
    }
    Ok(())
}

/// Uses this toolchain if it has the target, and otherwise conda-forge's.
fn build_module() -> Result<PathBuf> {
    let libraries = Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output()?.stdout;
    let has_target = Path::new(String::from_utf8(libraries)?.trim()).exists();
    let prefix = target_folder()?.join("tools/rust-wasm");
    let rustc = prefix.join("bin/rustc");
    let mut command = cargo("build");
    if !has_target {
        if !rustc.exists() && !conda_install(&prefix, &CONDA_PACKAGES)? {
            return Err(format!("this needs `rustup target add {TARGET}`, or micromamba to fetch a toolchain").into());
        }
        command.env("RUSTC", rustc);
    }
    // A folder of its own, since another compiler would rebuild the build scripts in the usual one.
    let folder = target_folder()?.join("wasm");
    run(command.args(["--package", "hlslc-wasm-test", "--target", TARGET, "--target-dir"]).arg(&folder))?;
    Ok(folder.join(TARGET).join("debug/hlslc_wasm_test.wasm"))
}

fn node() -> Result<PathBuf> {
    if is_on_path("node") {
        return Ok("node".into());
    }
    let prefix = target_folder()?.join("tools/node");
    if !prefix.join("bin/node").exists() && !conda_install(&prefix, &["nodejs"])? {
        return Err("this needs Node on PATH, or micromamba to fetch it".into());
    }
    Ok(prefix.join("bin/node"))
}
