//! Gives the compiler an identity for cache keys.
//!
//! A release's version says what it emits. In a checkout the version stays while the code changes, so there the
//! sources count too.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

const STDLIB: &str = "../../stdlib";
/// The crates that have no say in a cache entry. Every other counts, so a new one cannot be forgotten.
const BYSTANDERS: [&str; 6] = ["capi", "cli", "dxcompiler", "format", "ide", "lsp"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in folders()? {
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                std::fs::read(entry.path())?.hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=HLSLC_IDENTITY={}+{:016x}", env!("CARGO_PKG_VERSION"), hasher.finish());
    Ok(())
}

fn folders() -> io::Result<Vec<PathBuf>> {
    if !Path::new(STDLIB).is_dir() {
        return Ok(vec!["src".into()]);
    }
    let mut folders = vec![PathBuf::from(STDLIB)];
    for entry in Path::new("..").read_dir()? {
        let own = entry?.path();
        if own.join("src").is_dir() && !BYSTANDERS.iter().any(|name| own.ends_with(name)) {
            folders.push(own.join("src"));
        }
    }
    folders.sort();
    Ok(folders)
}
