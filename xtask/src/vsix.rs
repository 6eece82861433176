//! Checks and packages the VS Code extension, and tries it in a browser.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::setup::{conda_install, install_packages};
use crate::{Result, is_on_path, run, target_folder};

const FOLDER: &str = "editors/vscode";

#[derive(clap::Args)]
pub struct Settings {
    /// Puts this build of hlslc in the package, which is then for this system only
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Uses the package in code-server and Chromium, and leaves screenshots in target/screenshots
    #[arg(long, requires = "program")]
    test: bool,
}

pub fn build(settings: &Settings) -> Result {
    let package = target_folder()?.join("hlslc.vsix");
    let npm = |arguments: &[&str]| {
        let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        command.current_dir(FOLDER).args(arguments);
        command
    };
    // Bundling and packaging need none of the dependencies' install scripts.
    run(&mut npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
    run(&mut npm(&["run", "lint"]))?;

    let mut packaging = npm(&["run", "package", "--", "--out"]);
    packaging.arg(&package);
    let bundle = Path::new(FOLDER).join("dist");
    if bundle.exists() {
        fs::remove_dir_all(&bundle)?;
    }
    if let Some(program) = &settings.program {
        fs::create_dir(&bundle)?;
        fs::copy(program, bundle.join(format!("hlslc{EXE_SUFFIX}")))?;
        packaging.args(["--target", &platform()]);
    }
    run(&mut packaging)?;
    if settings.test { test(&package) } else { Ok(()) }
}

/// This system, as VS Code names it.
fn platform() -> String {
    let system = match OS {
        "windows" => "win32",
        "macos" => "darwin",
        other => other,
    };
    format!("{system}-{}", if ARCH == "aarch64" { "arm64" } else { "x64" })
}

fn test(package: &Path) -> Result {
    let prefix = target_folder()?.join("tools/code-server");
    if !is_on_path("code-server") && !prefix.exists() && !conda_install(&prefix, &["code-server"])? {
        return Err("the test needs code-server on PATH, or micromamba to fetch it".into());
    }
    if !is_on_path("chromium") {
        install_packages(&["chromium"], "Chromium")?;
    }
    // code-server needs the Node that comes with it.
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([prefix.join("bin")].into_iter().chain(std::env::split_paths(&inherited)))?;
    let mut node = Command::new("node");
    node.current_dir(FOLDER).env("PATH", path).arg("test/browser.js").arg(package);
    run(node.arg(target_folder()?.join("screenshots")))
}
