//! `hlslc ninja-step`: a compilation whose files have names that Ninja cannot read in a depfile.
//!
//! Ninja can also take them a line each from the output, in the form that Microsoft's compiler prints.

use hlslc::Command;

use crate::report::Reporter;
use crate::status::Status;
use crate::{files, results};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> Result<Status, String> {
        let command = Command::parse(&self.arguments)?;
        let input = command.input.as_deref().ok_or("no input file")?;
        let output = hlslc::compile(input, files::read_input(input)?, &command.options, &files::Includes);
        let mut reporter = Reporter::new(&command);
        reporter.add(&output);
        if output.succeeded() {
            results::write(&command, input, &output)?;
            files::print(
                &output.dependencies().iter().map(|file| format!("Note: including file: {file}\n")).collect::<String>(),
            )?;
        }
        reporter.finish()
    }
}
