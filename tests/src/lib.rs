//! The harness for the `.hlsl` tests, whose format is in `tests/README.md`.
//!
//! It drives the `hlslc` command as a user does. Every module that a test makes is validated.

pub mod capture;
mod compile_test;
mod directives;
pub mod fuzz;
mod gpu;
mod graph;
mod library;
mod machine;
mod noise;
mod run_test;
mod scene;
pub mod shader_speed;
mod shifts;
mod tools;
mod values;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};

use directives::TestFile;
use tools::Tools;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs the tests that the command line selects. Each file is one test for each of its targets.
pub fn main() -> ExitCode {
    let arguments = Arguments::from_args();
    run(&arguments).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(arguments: &Arguments) -> Result<ExitCode> {
    let tools = Arc::new(Tools::find()?);
    let conclusion = libtest_mimic::run(arguments, trials(&tools)?);
    if !arguments.list {
        tools.report_validation()?;
    }
    Ok(conclusion.exit_code())
}

fn trials(tools: &Arc<Tools>) -> Result<Vec<Trial>> {
    let mut paths = Vec::new();
    find_tests(Path::new(ROOT), &mut paths)?;
    paths.sort();
    let mut trials = library::trials(tools)?;
    for path in paths {
        let name = path.strip_prefix(ROOT)?.with_extension("").display().to_string();
        let files = match TestFile::read_all(&path) {
            Ok(files) => files,
            Err(error) => {
                trials.push(Trial::test(name, move || Err(error.into())));
                continue;
            }
        };
        for file in files {
            let tools = Arc::clone(tools);
            trials.push(Trial::test(format!("{name}:{}", file.target.name()), move || {
                file.all("compile").try_for_each(|command| compile_test::run(&tools, &file, command))?;
                Ok(file.all("run").try_for_each(|command| run_test::run(&tools, &file, command))?)
            }));
        }
    }
    Ok(trials)
}

pub(crate) fn find_tests(folder: &Path, paths: &mut Vec<PathBuf>) -> Result {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            find_tests(&path, paths)?;
        } else if path.extension().is_some_and(|extension| extension == "hlsl") {
            paths.push(path);
        }
    }
    Ok(())
}
