//! `cargo xtask`: the one door to tests and benchmarks.

mod bench;
mod bench_build;
mod bench_interfaces;
mod bench_overhead;
mod build_tools;
mod dist;
mod hot_functions;
mod lint;
mod setup;
mod test;
mod vsix;
mod wasm;

use std::path::Path;
use std::process::{Command, ExitCode};

use clap::Parser;

use setup::Suite;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs the tests, after finding or installing a Vulkan driver and the validators
    Test(test::Settings),
    /// Checks that the library, built for WebAssembly, gives the command's bytes under Node
    Wasm,
    /// Tests the compiler on generated input; `cargo xtask fuzz -- --help` lists the kinds
    Fuzz {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Compares the results and running times of hlslc's shaders with another compiler's
    ShaderSpeed {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Sets up the driver and the validators, and prints the environment for a shell to `eval`
    Env,
    /// Times hlslc beside whichever of dxc, glslang and slangc are on PATH
    Bench(bench::Settings),
    /// Times `hlslc build`, alone or beside Ninja running DXC
    BenchBuild(bench_build::Settings),
    /// Builds this system's release archive in target/dist
    Dist(dist::Settings),
    /// Lints and packages the VS Code extension as target/hlslc.vsix; needs npm
    Vsix(vsix::Settings),
    /// Lints the shell, Python, Lua, Bazel and CMake files
    Lint,
    /// Writes docs/intrinsics.md from the standard library
    Reference,
    /// Rewrites the list of functions that the linker gathers for a quick start
    HotFunctions(hot_functions::Settings),
}

fn main() -> ExitCode {
    match perform(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn perform(task: Task) -> Result {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    match task {
        Task::Test(settings) => test::run_tests(&settings),
        Task::Wasm => wasm::check(),
        // The driver need not optimise a shader that runs once.
        Task::Fuzz { arguments } => run(harness_program("fuzz")?.args(arguments).env("GALLIVM_PERF", "nopt")),
        Task::ShaderSpeed { arguments } => run(harness_program("shader-speed")?.args(arguments)),
        Task::Env => {
            for (name, value) in setup::environment(Suite::Shaders)? {
                println!("export {name}='{}'", value.to_string_lossy().replace('\'', r"'\''"));
            }
            Ok(())
        }
        Task::Dist(settings) => dist::build(&settings),
        Task::Lint => lint::check(),
        Task::Vsix(settings) => vsix::build(&settings),
        Task::Reference => run(cargo("run").args([
            "--quiet",
            "--package",
            "hlslc-ide",
            "--example",
            "reference",
            "docs/intrinsics.md",
        ])),
        Task::Bench(settings) => bench::run(&settings),
        Task::BenchBuild(settings) => bench_build::bench(&settings),
        Task::HotFunctions(settings) => hot_functions::run(&settings),
    }
}

/// One of the test crate's programs, set to use an optimised hlslc.
fn harness_program(name: &str) -> Result<Command> {
    run(cargo("build").args(["--profile", "profiling"]))?;
    let mut command = cargo("run");
    command.args(["--profile", "profiling", "--package", "hlslc-tests", "--bin", name, "--"]);
    command.envs(setup::environment(Suite::Shaders)?).env("HLSLC", target_folder()?.join("profiling/hlslc"));
    Ok(command)
}

fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.arg(subcommand);
    command
}

/// A command that is timed. Cargo puts its own folders on the path for libraries, where DXC's command would find our
/// `libdxcompiler.so` ahead of its own.
fn timed_command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_remove("LD_LIBRARY_PATH").env_remove("HLSLC_CACHE");
    command
}

fn target_folder() -> Result<std::path::PathBuf> {
    Ok(std::path::absolute(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))?)
}

fn is_on_path(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}

fn run(command: &mut Command) -> Result {
    let status = command.status().map_err(|error| format!("cannot start {:?}: {error}", command.get_program()))?;
    if status.success() { Ok(()) } else { Err(format!("{:?} ended with {status}", command.get_program()).into()) }
}
