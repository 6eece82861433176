//! Runs all the tests, the quick tier, or some of the shader files.

use crate::setup::{self, Suite};
use crate::{Result, cargo, run};

/// The packages whose tests drive Cargo, a C compiler or the Vulkan validation layers.
const SLOW_PACKAGES: [&str; 3] = ["hlslc-build", "hlslc-capi", "hlslc-example-vulkan"];
/// The tests that drive an editor, a debugger or a build system.
const SLOW_MODULES: [&str; 4] = ["bazel::", "neovim::", "renderdoc_", "tools::"];

#[derive(clap::Args)]
pub struct Settings {
    /// Runs only the files under tests/ whose names contain this
    filter: Option<String>,
    /// Leaves out the tests that drive other programs, and so needs no Bazel, Java, Neovim, Ninja or RenderDoc
    #[arg(long, conflicts_with = "filter")]
    quick: bool,
}

pub fn run_tests(settings: &Settings) -> Result {
    let mut command = cargo("test");
    let suite = if let Some(filter) = &settings.filter {
        command.args(["--package", "hlslc-tests", "--test", "files", "--", filter]);
        Suite::Shaders
    } else if settings.quick {
        command.args(["--workspace", "--no-fail-fast"]);
        command.args(SLOW_PACKAGES.iter().flat_map(|package| ["--exclude", package]));
        command.arg("--").args(SLOW_MODULES.iter().flat_map(|module| ["--skip", module]));
        Suite::Shaders
    } else {
        command.args(["--workspace", "--no-fail-fast"]);
        Suite::Everything
    };
    let report = tempfile::NamedTempFile::new()?;
    let outcome = run(command.envs(setup::environment(suite)?).env("HLSLC_VALIDATION_REPORT", report.path()));
    if settings.filter.is_none() {
        // The shader tests said this too, but those of other crates have pushed it off the screen.
        println!("{}", std::fs::read_to_string(report)?);
    }
    outcome
}
