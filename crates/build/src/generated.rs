//! Generates Rust or C from compiled shaders and the reflection data beside them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hlslc::reflect::Reflection;
pub use hlslc::reflect::generate::Language;
use hlslc::reflect::generate::{Generator, Shader};

use crate::Error;
use crate::outputs::OutputFolder;
use crate::plan::{Plan, REFLECTION_EXTENSION};

/// Writes the code that belongs in a file called `file_name` to `sink`. Each shader has a path, and a
/// name with an extension.
pub fn write(
    language: Language,
    file_name: &str,
    shaders: impl Iterator<Item = (PathBuf, String)>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let prefix = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
    let mut generator = Generator::new(language, &prefix);
    sink.write_all(generator.start().as_bytes())?;
    for (object, name) in shaders {
        let mut json = object.clone();
        json.as_mut_os_string().push(REFLECTION_EXTENSION);
        let blame = |path: &Path, error: String| io::Error::other(format!("cannot read '{}': {error}", path.display()));
        let read = |path: &Path| fs::read(path).map_err(|error| blame(path, error.to_string()));
        let reflection = &Reflection::from_json(&read(&json)?).map_err(|error| blame(&json, error))?;
        let shader = Shader { name: name.strip_suffix(".spv").unwrap_or(&name), bytecode: &read(&object)?, reflection };
        sink.write_all(generator.shader(&shader).as_bytes())?;
    }
    sink.write_all(generator.finish().as_bytes())
}

/// The files that `plan` asks for.
pub(crate) fn files(plan: &Plan) -> impl Iterator<Item = (Language, &str)> {
    let wanted = [(Language::Rust, &plan.manifest.rust), (Language::C, &plan.manifest.header)];
    wanted.into_iter().filter_map(|(language, name)| Some((language, name.as_deref()?)))
}

/// Returns how many files changed.
pub(crate) fn update(plan: &Plan, outputs: &OutputFolder) -> Result<u64, Error> {
    let update = |(language, name)| {
        let shaders = plan.jobs().map(|job| (outputs.path(&job.output), job.output));
        outputs.stream(name, |sink| write(language, name, shaders, sink)).map(u64::from)
    };
    files(plan).map(update).sum()
}
