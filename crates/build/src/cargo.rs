//! Builds shaders from a Cargo build script.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! hlslc_build::cargo::build("shaders");
//! ```
//!
//! The crate then has them with `mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::{Build, Report, Silent};

/// Builds the manifest at `manifest`, or in that folder, to `OUT_DIR` and generates `shaders.rs` there.
pub fn build(manifest: impl Into<PathBuf>) {
    run(Build { rust: Some("shaders.rs".into()), ..Build::new(manifest) });
}

/// Runs `build`, and tells Cargo what it depends on. After an error it ends the process.
///
/// Unless `build` says otherwise, it writes to `OUT_DIR` with as many threads as Cargo allows.
pub fn run(mut build: Build) -> Report {
    let fail = |text: &dyn std::fmt::Display| -> ! {
        eprintln!("{text}");
        std::process::exit(1)
    };
    build.output = build.output.or_else(|| std::env::var_os("OUT_DIR").map(PathBuf::from));
    if build.jobs == 0 {
        build.jobs = std::env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(0);
    }
    let place = format!("in {}:", build.manifest_file().display());
    let report = build.run(&Silent).unwrap_or_else(|error| fail(&format!("{place}\n{error}")));
    let problems: String = report.problems.iter().map(|problem| format!("{problem}\n")).collect();
    if !report.succeeded() {
        fail(&format!("{place}\n{problems}{}", report.counts));
    }
    let cache_error = report.cache_error.as_ref().map(ToString::to_string);
    problems.lines().chain(cache_error.as_deref()).for_each(|line| println!("cargo::warning={line}"));
    print_dependencies(&report);
    report
}

fn print_dependencies(report: &Report) {
    report.read.iter().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
    // Cargo takes a missing file for a changed one, so the folder that it would appear in stands for it.
    let parents = report.missed.iter().filter_map(|file| file.ancestors().find(|folder| folder.is_dir()));
    let folders: BTreeSet<&Path> = parents.chain(report.searched.iter().map(PathBuf::as_path)).collect();
    let output = report.output.canonicalize().unwrap_or_default();
    for folder in folders {
        if folder.canonicalize().is_ok_and(|folder| output.starts_with(folder)) {
            println!(
                "cargo::warning=Cargo cannot watch '{}' for new shaders and headers, because it builds there; \
                 move them to a folder of their own",
                folder.display()
            );
        } else {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
    }
}
