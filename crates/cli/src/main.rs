//! The `hlslc` command: DXC's command line around [`hlslc::compile`].
#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod container;
mod files;
mod heap;
mod help;
mod project;
mod reference;
mod report;
mod response;
mod results;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod start;
mod status;
mod subcommands;

use hlslc::Command;
use hlslc::arguments::Query;
use hlslc_build::CheckedCode;

use crate::report::{Reporter, tell};
use crate::status::Status;

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    (status() as u8).into()
}

fn status() -> Status {
    heap::use_huge_pages();
    run().unwrap_or_else(|message| {
        tell(&format!("hlslc: error: {message}\n"));
        Status::Failed
    })
}

fn run() -> Result<Status, String> {
    let arguments = response::expand(std::env::args_os().skip(1))?;
    match arguments.first() {
        None => Err("no input file; see --help".into()),
        Some(first) if subcommands::exists(first) => subcommands::run(&arguments),
        Some(first) => {
            let command = Command::parse(&arguments).map_err(|error| subcommands::slip(first).unwrap_or(error))?;
            compile(&command)
        }
    }
}

fn compile(command: &Command) -> Result<Status, String> {
    if let Some(query) = command.query {
        return files::print(&match query {
            Query::Help => help::text(),
            Query::Version => format!("hlslc {}\n", hlslc::VERSION),
        });
    }
    let input = command.input.as_deref().ok_or("no input file; see --help")?;
    if command.files.edits.reads_container {
        return container::edit_file(command, input);
    }
    let mut reporter = Reporter::new(command);
    let source = files::read_input(input)?;
    let mut output = match CheckedCode::from_environment() {
        Some(store) => hlslc::compile_with_store(input, source, &command.options, &files::Includes, store),
        None => hlslc::compile(input, source, &command.options, &files::Includes),
    };
    reporter.add(&output);
    let status = reporter.finish()?;
    if output.succeeded() {
        if !command.files.edits.is_empty() {
            container::edit_output(command, input, &mut output)?;
        }
        results::write(command, input, &output)?;
    }
    Ok(status)
}
