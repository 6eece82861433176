//! `hlslc check`.

use std::collections::HashSet;
use std::path::Path;

use hlslc::source::Format;
use hlslc::{Command, Compiler, Diagnostic};
use hlslc_build::Build;

use super::build::{Printer, uses_colour};
use super::listed::{Listed, find_manifest, has_profile, take_switch};
use crate::files;
use crate::report::Reporter;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// Check the files with only the flags that are given
    #[arg(long)]
    no_manifest: bool,
    /// The files, and any flags of a compilation, such as -I, -D, -HV and -spirv
    #[arg(allow_hyphen_values = true, value_name = "FILES AND FLAGS")]
    arguments: Vec<String>,
}

impl Arguments {
    pub fn run(mut self) -> Result<Status, String> {
        self.no_manifest |= take_switch(&mut self.arguments, "--no-manifest");
        let (command, inputs) = Command::parse_check(&self.arguments)?;
        let reads_manifest = !self.no_manifest && !has_profile(&self.arguments);
        if inputs.is_empty() {
            return if reads_manifest { check_project(&self.arguments, &command) } else { Err("no input file".into()) };
        }
        let compiler = Compiler::new(files::Includes);
        let mut reporter = Reporter::new(&command);
        let sources = inputs.iter().map(|input| files::read_input(input)).collect::<Result<Vec<_>, _>>()?;
        for (input, source) in inputs.iter().zip(sources) {
            let listed = if reads_manifest { Listed::find(Path::new(input))? } else { None };
            let compilations = listed.map_or_else(|| vec![Default::default()], |listed| listed.compilations());
            let mut seen = HashSet::new();
            for (name, arguments) in &compilations {
                let (mut own, _) = Command::parse_check(&[&arguments[..], &self.arguments].concat())?;
                own.options.analyzed_file = Some((*input).to_owned());
                let mut output = compiler.compile(input, source.clone(), &own.options);
                let place = |it: &Diagnostic| output.sources.location(it.span).map(|place| place.to_string());
                output.diagnostics.retain(|it| seen.insert((place(it), it.message.clone())));
                if compilations.len() > 1 {
                    let note = |it: Diagnostic| it.with_note(hlslc::source::Span::NONE, format!("in {name}"));
                    output.diagnostics = output.diagnostics.into_iter().map(note).collect();
                }
                reporter.add(&output);
            }
        }
        reporter.finish()
    }
}

fn check_project(flags: &[String], command: &Command) -> Result<Status, String> {
    let json = command.report.format == Format::Json;
    let build = Build { flags: flags.to_vec(), terminal: uses_colour(), json, ..Build::new(find_manifest()?) };
    let printer = Printer { build: &build, quiet: true };
    let report = printer.show(build.check());
    Ok(if report.is_some_and(|report| report.succeeded()) { Status::Succeeded } else { Status::Failed })
}
