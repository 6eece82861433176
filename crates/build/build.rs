//! Gives the compiler an identity for cache keys.
//!
//! A release's version says what it emits. In a checkout the version stays while the code changes, so there the
//! sources count too.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// Whatever decides the bytes of a cache entry.
const FOLDERS: [&str; 17] = [
    "src",
    "../bitcode/src",
    "../diagnostics/src",
    "../dxil/src",
    "../hlslc/src",
    "../interface/src",
    "../ir/src",
    "../lower/src",
    "../opt/src",
    "../preprocess/src",
    "../reflect/src",
    "../root-signature/src",
    "../sema/src",
    "../source/src",
    "../spirv/src",
    "../syntax/src",
    "../../stdlib",
];

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in FOLDERS.into_iter().filter(|folder| Path::new(folder).is_dir()) {
        println!("cargo::rerun-if-changed={folder}");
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
