//! Lists the functions that compilations run, so that the linker puts them side by side.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::process::Command;

use crate::bench::{SHADERS, Shader};
use crate::setup::install_packages;
use crate::{Result, cargo, is_on_path, target_folder};

const LIST: &str = "crates/cli/hot-functions.txt";
const HEADING: &str = "# Written by `cargo xtask hot-functions`, and read by build.rs.\n";

/// Names change a little with each edit and each release of Rust. With a larger part missing, the list is stale.
const MOST_MISSING_PERCENT: usize = 10;

#[derive(clap::Args)]
pub struct Settings {
    /// Writes nothing, and fails if the list lacks many of the functions that run
    #[arg(long)]
    check: bool,
}

pub fn run(settings: &Settings) -> Result {
    if !is_on_path("valgrind") {
        install_packages(&["valgrind"], "valgrind")?;
    }
    crate::run(cargo("build").arg("--release"))?;
    let mut hot = Vec::new();
    let mut seen = HashSet::new();
    // The smallest shader comes first, and what both targets run lies between what each runs alone.
    for shader in &SHADERS {
        let spirv = functions(shader, &["-spirv"])?;
        let dxil = functions(shader, &[])?;
        let in_order = spirv.difference(&dxil).chain(spirv.intersection(&dxil)).chain(dxil.difference(&spirv));
        hot.extend(in_order.filter(|&name| seen.insert(name.clone())).cloned());
    }
    if !settings.check {
        return Ok(fs::write(LIST, format!("{HEADING}{}\n", hot.join("\n")))?);
    }
    let list = fs::read_to_string(LIST)?;
    let listed: HashSet<_> = list.lines().collect();
    let missing = hot.iter().filter(|name| !listed.contains(name.as_str())).count();
    println!("{LIST} lacks {missing} of the {} functions that run", hot.len());
    if missing * 100 >= hot.len() * MOST_MISSING_PERCENT {
        return Err("the list is stale; run `cargo xtask hot-functions`".into());
    }
    Ok(())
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
