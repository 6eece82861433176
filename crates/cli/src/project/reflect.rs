//! `hlslc reflect`.

use hlslc::Command;
use hlslc::reflect::{Reflection, SCHEMA};

use crate::files;
use crate::report::Reporter;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    /// Print the schema of that JSON
    #[arg(long, exclusive = true)]
    schema: bool,
    /// A shader and the flags to compile it with, a compiled DXIL shader, or a JSON file that was written earlier
    #[arg(required_unless_present = "schema", allow_hyphen_values = true, value_name = "FILE AND FLAGS")]
    arguments: Vec<String>,
}

impl Arguments {
    pub fn run(mut self) -> Result<Status, String> {
        if self.schema {
            return files::print(SCHEMA);
        }
        // After the first of the compiler's flags, clap leaves its own among them.
        self.json |= self.arguments.extract_if(.., |argument| argument == "--json").count() > 0;
        let reflection = match &self.arguments[..] {
            [path] if has_extension(path, "json") => Reflection::from_json(files::read_input(path)?.as_bytes())
                .map_err(|error| format!("cannot read '{path}': {error}"))?,
            [path] if ["dxil", "cso", "pdb"].iter().any(|extension| has_extension(path, extension)) => {
                hlslc_container::describe(&files::read(path)?)
                    .map_err(|error| format!("cannot read '{path}': {error}"))?
            }
            [path] if has_extension(path, "spv") => {
                return Err(format!("'{path}' is SPIR-V; give the source and its flags, or '{path}.json'"));
            }
            arguments => {
                let mut command = Command::parse(arguments)?;
                command.options.describe = true;
                command.options.listing = false;
                let input = command.input.as_deref().ok_or("no input file")?;
                let output = hlslc::compile(input, files::read_input(input)?, &command.options, &files::Includes);
                let mut reporter = Reporter::new(&command);
                reporter.add(&output);
                let status = reporter.finish()?;
                if !output.succeeded() {
                    return Ok(status);
                }
                output.interface.ok_or("these flags make no shader to reflect")?
            }
        };
        files::print(&if self.json { reflection.to_json() } else { reflection.table() })
    }
}

fn has_extension(path: &str, extension: &str) -> bool {
    std::path::Path::new(path).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
