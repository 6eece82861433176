//! The `hlslc` command: DXC's command line around [`hlslc::compile`].

mod files;
mod heap;
mod help;
mod response;
mod results;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use hlslc::arguments::Query;
use hlslc::source::Span;
use hlslc::{Command, Output};
use hlslc_diagnostics::Style;

/// The exit status after a fault of the compiler itself.
const CRASHED: u8 = 70;

fn main() -> ExitCode {
    heap::use_huge_pages();
    run().unwrap_or_else(|message| {
        tell(&format!("hlslc: error: {message}\n"));
        ExitCode::FAILURE
    })
}

/// Writes to standard error. If that is closed, there is nobody to tell.
fn tell(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}

fn run() -> Result<ExitCode, String> {
    let arguments = response::expand(std::env::args_os().skip(1))?;
    if arguments.is_empty() {
        return Err("no input file; see --help".into());
    }
    let command = Command::parse(&arguments)?;
    if let Some(query) = command.query {
        let text = match query {
            Query::Help => help::text(),
            Query::Version => format!("hlslc {}\n", hlslc::VERSION),
        };
        return files::write(files::STANDARD_STREAM, text.as_bytes()).map(|()| ExitCode::SUCCESS);
    }
    for warning in &command.warnings {
        tell(&format!("hlslc: warning: {warning}\n"));
    }
    let input = command.input.as_deref().ok_or("no input file; see --help")?;
    let output =
        hlslc::compile(input, files::read_input(input)?, &command.options, &|path: &str| files::read(path).ok());
    report(&command, &output)?;
    if !output.succeeded() {
        return Ok(if output.crashed { CRASHED.into() } else { ExitCode::FAILURE });
    }
    results::write(&command, input, &output)?;
    Ok(ExitCode::SUCCESS)
}

fn report(command: &Command, output: &Output) -> Result<(), String> {
    let (report, file) = (&command.report, &command.files.diagnostics);
    if report.show_includes {
        for (_, file) in output.sources.files().filter(|(_, file)| !file.included_from.is_none()) {
            let includer = |&span: &Span| Some(output.sources.file(output.sources.resolve(span)?.file).included_from);
            let depth = std::iter::successors(Some(file.included_from), includer).count() - 1;
            tell(&format!("{} {}\n", ".".repeat(depth), file.name));
        }
    }
    if !output.diagnostics.is_empty() || file.is_some() {
        let is_terminal =
            || file.is_none() && std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let style = Style {
            terminal: report.color.unwrap_or_else(is_terminal),
            msvc_locations: report.msvc_locations,
            show_groups: report.show_groups,
            error_limit: report.error_limit,
        };
        let text = hlslc_diagnostics::render(&output.diagnostics, &output.sources, style);
        match file {
            Some(file) => files::write(file, text.as_bytes())?,
            None => tell(&text),
        }
    }
    for (stage, time) in &output.timings {
        tell(&format!("{:>9.3} ms  {stage}\n", time.as_secs_f64() * 1e3));
    }
    Ok(())
}
