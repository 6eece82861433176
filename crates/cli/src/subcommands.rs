//! `hlslc check`, `hlslc explain` and the other commands that DXC does not have.

use clap::{CommandFactory, Parser, Subcommand};
use hlslc::{Command, Compiler};
use hlslc_diagnostics::explanations;

use crate::report::Reporter;
use crate::status::Status;
use crate::{files, reference};

#[derive(Parser)]
#[command(name = "hlslc", disable_help_subcommand = true)]
struct Arguments {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    #[command(flatten)]
    Project(crate::project::Task),
    /// Report the errors and warnings in files, with no entry point or profile needed
    Check {
        /// The files, and any flags of a compilation, such as -I, -D, -HV and -spirv
        #[arg(required = true, allow_hyphen_values = true, value_name = "FILES AND FLAGS")]
        arguments: Vec<String>,
    },
    /// Explain an error's code or a warning's group, with an example and its fix
    Explain {
        /// Such as E201 or conversion. Without one, all are listed
        #[arg(allow_hyphen_values = true)]
        code: Option<String>,
    },
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp {
        /// Accepted because many editors pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Print the script with which a shell completes hlslc's flags and commands
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Manual { folder: String },
}

pub fn exists(name: &str) -> bool {
    Task::has_subcommand(name)
}

/// A line of help for each.
pub fn summary() -> String {
    let line =
        |task: &clap::Command| format!("  {:13}{}\n", task.get_name(), task.get_about().cloned().unwrap_or_default());
    Arguments::command().get_subcommands().map(line).collect()
}

pub fn run(arguments: &[String]) -> Result<Status, String> {
    match Arguments::parse_from(["hlslc"].into_iter().chain(arguments.iter().map(String::as_str))).task {
        Task::Project(task) => task.run(),
        Task::Check { arguments } => check(&arguments),
        Task::Explain { code } => explain(code.as_deref()),
        Task::Completions { shell } => reference::print_completions(Arguments::command(), shell),
        Task::Manual { folder } => reference::write_manual(Arguments::command(), &folder),
        Task::Lsp { .. } => hlslc_lsp::serve_stdio().map(|()| Status::Succeeded),
    }
}

fn check(arguments: &[String]) -> Result<Status, String> {
    let (command, inputs) = Command::parse_check(arguments)?;
    if inputs.is_empty() {
        return Err("no input file".into());
    }
    let compiler = Compiler::new(files::Includes);
    let mut reporter = Reporter::new(&command);
    let sources = inputs.iter().map(|input| files::read_input(input)).collect::<Result<Vec<_>, _>>()?;
    for (input, source) in inputs.iter().zip(sources) {
        reporter.add(&compiler.compile(input, source, &command.options));
    }
    reporter.finish()
}

fn explain(code: Option<&str>) -> Result<Status, String> {
    let Some(code) = code else {
        return files::print(
            &explanations().map(|entry| format!("{:26}{}\n", entry.code, entry.title)).collect::<String>(),
        );
    };
    let entry = explanations().find(|entry| entry.code.eq_ignore_ascii_case(code.trim_start_matches("-W")));
    let entry = entry.ok_or_else(|| format!("'{code}' is no code or warning group; 'hlslc explain' lists them"))?;
    files::print(&format!("{}: {}\n\n{}\n", entry.code, entry.title, entry.text))
}
