//! `hlslc build`, `hlslc explain` and the other commands that DXC does not have.

use clap::{CommandFactory, Parser, Subcommand};
use hlslc_diagnostics::explanations;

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
    Project(Box<crate::project::Task>),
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

/// What to say of arguments that make no compilation, if the `first` is probably a command that is mistyped.
pub fn slip(first: &str) -> Option<String> {
    if first.contains(['.', '/', '\\']) || first.starts_with('-') || std::path::Path::new(first).is_file() {
        return None;
    }
    let commands = Arguments::command();
    let names = commands.get_subcommands().map(clap::Command::get_name);
    let nearest = if first == "format" { "fmt" } else { hlslc_manifest::nearest(first, names)? };
    Some(format!("there is no command '{first}'; did you mean '{nearest}'?"))
}

/// A line of help for each.
pub fn summary() -> String {
    let line =
        |task: &clap::Command| format!("  {:13}{}\n", task.get_name(), task.get_about().cloned().unwrap_or_default());
    Arguments::command().get_subcommands().filter(|task| !task.is_hide_set()).map(line).collect()
}

pub fn run(arguments: &[String]) -> Result<Status, String> {
    match Arguments::parse_from(["hlslc"].into_iter().chain(arguments.iter().map(String::as_str))).task {
        Task::Project(task) => task.run(),
        Task::Explain { code } => explain(code.as_deref()),
        Task::Completions { shell } => reference::print_completions(Arguments::command(), shell),
        Task::Manual { folder } => reference::write_manual(Arguments::command(), &folder),
        Task::Lsp { .. } => hlslc_lsp::serve_stdio().map(|()| Status::Succeeded),
    }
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
