//! Links the command on GNU/Linux so that it starts quickly: statically, and with its usual code in one place.
//!
//! A small shader compiles in less time than the dynamic loader needs. `crt-static` would do
//! this, but Cargo can set it only for a whole build, and procedural macros and the Vulkan
//! tests need shared libraries. So the libraries that `std` asks for are shadowed, for this
//! one binary, by linker scripts that name their static counterparts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Each library of `std`, and the archives that replace it.
const REPLACEMENTS: [(&str, &[&str]); 3] = [
    ("libc.a", &["libc.a", "libgcc_eh.a", "libgcc.a"]),
    ("libgcc_s.a", &["libgcc_eh.a", "libgcc.a"]),
    ("libm.a", &["libm.a"]),
];

/// Since glibc 2.34 this is an empty archive, and only the libraries above are shared.
const SEPARATE_THREAD_LIBRARY: &str = "libpthread.so";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=HLSLC_LINK_DYNAMICALLY");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_wanted = variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && variable("HLSLC_LINK_DYNAMICALLY").is_empty()
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    // Of the linkers that a user may choose, gold and mold cannot read the script.
    let has_own_linker = !variable("RUSTC_LINKER").is_empty()
        || ["-ld", "linker"].iter().any(|flag| variable("CARGO_ENCODED_RUSTFLAGS").contains(flag));
    if is_wanted && variable("PROFILE") == "release" && !has_own_linker {
        gather_hot_functions(Path::new(&variable("OUT_DIR")))?;
    }
    let Some(scripts) = is_wanted.then(linker_scripts).flatten() else { return Ok(()) };
    let folder = PathBuf::from(variable("OUT_DIR"));
    for (name, script) in scripts {
        fs::write(folder.join(name), script)?;
    }
    // At a fixed address, the tables of constants need no relocation at start-up.
    for argument in [&format!("-L{}", folder.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// A compilation runs a sixth of the code. Scattered, that touches most pages of the binary, and mapping them
/// takes longer than a small shader does. A name in the list that no longer exists does no harm.
fn gather_hot_functions(folder: &Path) -> io::Result<()> {
    let names = include_str!("hot-functions.txt").lines().filter(|line| !line.starts_with('#'));
    let rules: String = names.map(|name| format!("*(.text.{name} .text.unlikely.{name})\n")).collect();
    let script = folder.join("hot-functions.ld");
    fs::write(&script, format!("SECTIONS {{ .text.hot : {{\n{rules}}} }} INSERT AFTER .text;\n"))?;
    println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    Ok(())
}

/// `None` if this system cannot link that way.
fn linker_scripts() -> Option<Vec<(&'static str, String)>> {
    if find_library(SEPARATE_THREAD_LIBRARY).is_some() {
        return None;
    }
    let script = |archives: &[&str]| {
        let paths = archives.iter().map(|archive| Some(format!("\"{}\" ", find_library(archive)?)));
        Some(format!("GROUP({})\n", paths.collect::<Option<String>>()?))
    };
    REPLACEMENTS.iter().map(|&(name, archives)| Some((name, script(archives)?))).collect()
}

fn find_library(name: &str) -> Option<String> {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let output = Command::new(linker).arg(format!("-print-file-name={name}")).output().ok()?;
    let path = String::from_utf8(output.stdout).ok()?.trim().to_owned();
    (Path::new(&path).is_absolute() && Path::new(&path).is_file()).then_some(path)
}
