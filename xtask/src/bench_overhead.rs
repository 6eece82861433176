//! What a process of its own costs a compilation: starting it, and not sharing headers with other compilations.

use std::path::Path;
use std::process::Command;

use crate::bench::{Contender, SHADERS, Shader};
use crate::bench_build::measure;
use crate::{Result, run};

const TARGETS: [(&str, &str); 2] = [("SPIR-V", "-spirv"), ("DXIL", "-O3")];
const STARTS: usize = 1000;
const PERMUTATIONS: &str = "256";
/// How the command is linked on GNU/Linux.
const LINKING: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

/// `built` has the command and the examples, and `scratch` is a temporary folder.
pub fn print(built: &Path, scratch: &Path) -> Result {
    let [hlslc, empty, object] = ["hlslc", "empty", "object"].map(|name| scratch.join(name));
    std::fs::write(scratch.join("nothing.rs"), "fn main() {}")?;
    let linking = LINKING.iter().filter(|_| cfg!(all(target_os = "linux", target_env = "gnu")));
    run(Command::new("rustc").args(["-O", "-Clto", "nothing.rs"]).args(linking).current_dir(scratch))?;
    // Both are timed as installed. Linux keeps a file that a linker has just written in pages that are slower to map.
    std::fs::copy(scratch.join("nothing"), &empty)?;
    std::fs::copy(built.join("hlslc"), &hlslc)?;
    let output = object.to_string_lossy();
    let arguments = |shader: &Shader, flag| vec![flag, "-T", shader.profile, shader.path, "-Fo", &output];
    let [trivial, .., headers] = SHADERS;

    println!("\n| Target | {} | Empty Rust program | Ratio (target 1.5) |\n|---|--:|--:|--:|", trivial.name);
    for (target, flag) in TARGETS {
        let mut pair =
            [Contender::new(hlslc.clone(), arguments(&trivial, flag)), Contender::new(empty.clone(), vec![])];
        for _ in 0..STARTS {
            pair.iter_mut().for_each(Contender::take_turn);
            std::fs::remove_file(&object)?;
        }
        let [ours, floor] = pair.map(|mut contender| contender.median().unwrap_or(f64::NAN));
        println!("| {target} | {ours:.2} ms | {floor:.2} ms | {:.2} |", ours / floor);
    }

    println!("\nProcessor time of {PERMUTATIONS} permutations of {}:\n", headers.name);
    println!("| Target | One `Compiler` | A process each | Ratio (target 0.5) |\n|---|--:|--:|--:|");
    for (target, flag) in TARGETS {
        let seconds = |runner: &str| -> Result<f64> {
            let arguments = [vec![PERMUTATIONS, runner], arguments(&headers, flag)].concat();
            Ok(measure(&built.join("examples/permutations"), &arguments, Path::new("."))?.processor_seconds)
        };
        let shared = seconds("library")?;
        let apart = seconds(&hlslc.to_string_lossy())?;
        println!("| {target} | {shared:.2} s | {apart:.2} s | {:.2} |", shared / apart);
    }
    Ok(())
}
