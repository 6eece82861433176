//! Checks and packages the VS Code extension.

use std::process::Command;

use crate::{Result, run, target_folder};

pub fn build() -> Result {
    let package = target_folder()?.join("hlslc.vsix");
    let npm = |arguments: &[&str]| {
        let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        command.current_dir("editors/vscode").args(arguments);
        command
    };
    // Bundling and packaging need none of the dependencies' install scripts.
    run(&mut npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
    run(&mut npm(&["run", "lint"]))?;
    run(npm(&["run", "package", "--", "--out"]).arg(package))
}
