//! Generates Rust or C from compiled shaders and the reflection data beside them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hlslc::Target;
use hlslc::reflect::Reflection;
pub use hlslc::reflect::generate::Language;
use hlslc::reflect::generate::{Axis, Family, Generator, Shader};

use crate::outputs::OutputFolder;
use crate::plan::{Job, Plan, REFLECTION_EXTENSION};
use crate::{Error, path_from};

/// The files to generate, by path.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub rust: Option<&'a str>,
    pub header: Option<&'a str>,
    /// The C file that takes the bytecode out of the header.
    pub source: Option<&'a str>,
}

/// A shader to put in them.
#[derive(Clone)]
pub struct Compiled {
    pub path: PathBuf,
    /// With an extension.
    pub name: String,
    /// Its family and its number there, if it is a permutation.
    pub key: Option<(Family, u64)>,
}

impl<'a> Files<'a> {
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        [self.rust, self.header, self.source].into_iter().flatten()
    }

    pub fn check(self) -> Result<(), Error> {
        if self.source.is_some() && self.header.is_none() {
            return Err(Error::Other("a generated source file needs a header too".into()));
        }
        match self.names().find(|&name| self.names().filter(|&other| other == name).count() > 1) {
            Some(twice) => Err(Error::Other(format!("'{twice}' cannot be two of the generated files"))),
            None => Ok(()),
        }
    }

    /// Each file, and what makes its text.
    pub fn generators(self) -> Vec<(&'a str, Generator)> {
        let generator = |language, named_for: &str| {
            Generator::new(language, &Path::new(named_for).file_stem().unwrap_or_default().to_string_lossy())
        };
        let mut generators = Vec::from_iter(self.rust.map(|rust| (rust, generator(Language::Rust, rust))));
        match (self.header, self.source) {
            (Some(header), Some(source)) => generators.extend([
                (header, generator(Language::CDeclarations, header)),
                (
                    source,
                    generator(Language::CDefinitions, header)
                        .including(&path_from(Path::new(source), Path::new(header))),
                ),
            ]),
            (Some(header), None) => generators.push((header, generator(Language::C, header))),
            (None, _) => {}
        }
        generators
    }
}

pub fn write(
    mut generator: Generator,
    shaders: impl Iterator<Item = Compiled>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    sink.write_all(generator.start().as_bytes())?;
    for Compiled { path, name, key } in shaders {
        let mut json = path.clone();
        json.as_mut_os_string().push(REFLECTION_EXTENSION);
        let blame = |path: &Path, error: String| io::Error::other(format!("cannot read '{}': {error}", path.display()));
        let read = |path: &Path| fs::read(path).map_err(|error| blame(path, error.to_string()));
        let reflection = &Reflection::from_json(&read(&json)?).map_err(|error| blame(&json, error))?;
        let shader = Shader { name: name.strip_suffix(".spv").unwrap_or(&name), bytecode: &read(&path)?, reflection };
        sink.write_all(generator.shader(&shader).as_bytes())?;
        if let Some((family, number)) = key {
            generator.add_key(&family, number);
        }
    }
    sink.write_all(generator.finish().as_bytes())
}

/// Returns how many files changed.
pub(crate) fn update(plan: &Plan, outputs: &OutputFolder) -> Result<u64, Error> {
    let update = |(name, generator)| {
        let shaders =
            plan.jobs().map(|job| Compiled { path: outputs.path(&job.output), key: key(&job), name: job.output });
        outputs.stream(name, |sink| write(generator, shaders, sink)).map(u64::from)
    };
    plan.generated().generators().into_iter().map(update).sum()
}

fn key(Job { variant, source, .. }: &Job) -> Option<(Family, u64)> {
    if variant.shader.axes.is_empty() {
        return None;
    }
    let name = variant.family_name(source) + if variant.target == Target::Dxil { ".dxil" } else { "" };
    let axes = variant.shader.axes.iter().map(|axis| Axis { name: axis.name.clone(), values: axis.values.clone() });
    Some((Family { name, axes: axes.collect() }, variant.permutation))
}
