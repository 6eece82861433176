//! Lists the functions that compilations run, so that the linker puts them side by side.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::process::Command;

use crate::bench::{SHADERS, Shader};
use crate::{Result, cargo, target_folder};

const LIST: &str = "crates/cli/hot-functions.txt";
const HEADING: &str = "# Written by `cargo xtask hot-functions`, and read by build.rs.\n";

pub fn run() -> Result {
    crate::run(cargo("build").arg("--release"))?;
    let mut list = String::from(HEADING);
    let mut listed = HashSet::new();
    // The smallest shader comes first, and what both targets run lies between what each runs alone.
    for shader in &SHADERS {
        let spirv = functions(shader, &["-spirv"])?;
        let dxil = functions(shader, &[])?;
        for name in spirv.difference(&dxil).chain(spirv.intersection(&dxil)).chain(dxil.difference(&spirv)) {
            if listed.insert(name.clone()) {
                list.extend([name, "\n"]);
            }
        }
    }
    Ok(fs::write(LIST, list)?)
}

fn functions(shader: &Shader, flags: &[&str]) -> Result<BTreeSet<String>> {
    let folder = tempfile::tempdir()?;
    let profile = folder.path().join("profile");
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no", "--separate-recs=1"]);
    command.arg(format!("--callgrind-out-file={}", profile.display())).arg(target_folder()?.join("release/hlslc"));
    crate::run(command.args(["-T", shader.profile, shader.path, "-Fo"]).arg(folder.path().join("object")).args(flags))?;
    Ok(fs::read_to_string(profile)?.lines().filter_map(|line| pattern(line.strip_prefix("fn=")?)).collect())
}

/// A Rust symbol with `*` for the hashes in it, which change from build to build.
fn pattern(symbol: &str) -> Option<String> {
    if symbol.starts_with("_ZN") {
        return Some(format!("{}17h*", symbol.rsplit_once("17h")?.0));
    }
    let mut crates = symbol.strip_prefix("_R")?.split('.').next()?.split("Cs");
    let start = format!("_R{}", crates.next()?);
    Some(crates.fold(start, |text, part| text + "Cs*" + part.find('_').map_or(part, |end| &part[end..])) + "*")
}
