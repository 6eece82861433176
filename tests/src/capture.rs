//! The program `capture`: runs an execution test as SPIR-V, and has RenderDoc record it.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::directives::{Target, TestFile};
use crate::scene::Scene;
use crate::tools::Tools;
use crate::{Result, fuzz, gpu, run_test};

#[derive(Parser)]
struct Settings {
    /// A file with a `run` line
    test: PathBuf,
    /// The capture's path starts with this
    stem: PathBuf,
    /// More flags for the compiler
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<String>,
}

/// The compiler that the tests use, which this may have to build.
pub fn compiler() -> Result<PathBuf> {
    Ok(Tools::find()?.compiler().to_owned())
}

pub fn main() -> ExitCode {
    fuzz::exit_code(run(Settings::parse()).map(|()| true))
}

fn run(settings: Settings) -> Result {
    let file = TestFile::read(&settings.test, Target::Spirv)?;
    let scene = Scene::read(&file)?;
    let mut arguments = file.arguments(file.all("run").next().ok_or("the test has no `run` line")?);
    arguments.extend(settings.flags);
    let tools = Tools::find()?;
    gpu::capture(&settings.stem, || run_test::execute(&tools, &file, &scene, &arguments)).map(drop)
}
