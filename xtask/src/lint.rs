//! Lints the files that are not Rust. The VS Code extension's checks come with its packaging.

use std::process::Command;

use crate::setup::conda_install;
use crate::{Result, is_on_path, run, target_folder};

/// Each linter, named as conda-forge's package is, with its arguments.
const LINTERS: [(&str, &[&str]); 4] = [
    ("shellcheck", &[".ci/run", ".ci/outside-checks"]),
    ("ruff", &["check", "--no-cache", "--select", "E4,E7,E9,F,B,ANN", "crates", "tests"]),
    ("selene", &["crates/cli/tests", "editors/neovim"]),
    ("buildifier", &["-mode=check", "-lint=warn", "-r", "integrations/bazel"]),
];

pub fn check() -> Result {
    let names = LINTERS.map(|(name, _)| name);
    let prefix = target_folder()?.join("tools/linters");
    let own = |name: &str| prefix.join("bin").join(name);
    if !names.iter().all(|name| own(name).exists() || is_on_path(name)) && !conda_install(&prefix, &names)? {
        return Err(format!("linting needs {} on PATH, or micromamba to fetch them", names.join(", ")).into());
    }
    for (name, arguments) in LINTERS {
        run(Command::new(if own(name).exists() { own(name) } else { name.into() }).args(arguments))?;
    }
    Ok(())
}
