//! `hlslc reflect`.

use hlslc::Command;
use hlslc::reflect::{Reflection, SCHEMA};

use super::listed::{Listed, has_profile, take_switch};
use crate::files;
use crate::report::{Reporter, tell};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    /// Print the schema of that JSON
    #[arg(long, exclusive = true)]
    schema: bool,
    /// A shader and any flags that hlslc.toml lacks, a compiled DXIL shader, or a JSON file that was written earlier
    #[arg(required_unless_present = "schema", allow_hyphen_values = true, value_name = "FILE AND FLAGS")]
    arguments: Vec<String>,
}

impl Arguments {
    pub fn run(mut self) -> Result<Status, String> {
        if self.schema {
            return files::print(SCHEMA);
        }
        // After the first of the compiler's flags, clap leaves its own among them.
        self.json |= take_switch(&mut self.arguments, "--json");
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
                let mut command = Command::parse(with_manifest(arguments)?)?;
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

/// Without a profile, the arguments add to the manifest's. Their entry point and macros choose among its compilations.
fn with_manifest(arguments: &[String]) -> Result<Vec<String>, String> {
    if has_profile(arguments) {
        return Ok(arguments.to_vec());
    }
    let (given, inputs) = Command::parse_check(arguments)?;
    let Some(listed) = Listed::find(inputs.last().ok_or("no input file")?.as_ref())? else {
        return Ok(arguments.to_vec());
    };
    let has_entry = arguments.iter().any(|argument| argument.starts_with("-E") || argument == "/E");
    let mismatches = |(_, own): &&(String, Vec<String>)| {
        let has = |word: &String| own.contains(word) || own.contains(&format!("{word}=1"));
        let is_other_entry = has_entry && !own.contains(&given.options.entry_point);
        let is_other_target = given.options.target == hlslc::Target::Spirv && !own.iter().any(|word| word == "-spirv");
        (is_other_entry, is_other_target, given.options.defines.iter().filter(|define| !has(define)).count())
    };
    let compilations = listed.compilations();
    let (name, own) = compilations.iter().min_by_key(mismatches).expect("there is always one");
    if compilations.len() > 1 {
        tell(&format!("hlslc: note: this is {name}, of {}; -E and -D choose another\n", compilations.len()));
    }
    Ok([&own[..], arguments].concat())
}

fn has_extension(path: &str, extension: &str) -> bool {
    std::path::Path::new(path).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
