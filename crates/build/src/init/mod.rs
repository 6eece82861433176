//! Writes a first manifest, from the shaders in a folder or from ShaderMake's list of them.

mod entry_points;
mod shadermake;
mod survey;
mod toml;

use std::path::Path;

use hlslc::Command;

use crate::Error;
use toml::Table;

/// What to say when shaders lack something.
pub const HELP: &str = "help: give the macros and the folders that the shaders need with -D and -I";

/// What the shaders need and cannot say.
#[derive(Debug, Clone)]
pub struct Settings {
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// From the manifest's folder.
    pub include: Vec<String>,
    /// Any other arguments of the compiler.
    pub flags: Vec<String>,
    /// The version of Vulkan, such as `1.3`.
    pub vulkan: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self { defines: Vec::new(), include: Vec::new(), flags: Vec::new(), vulkan: "1.3".into() }
    }
}

/// A manifest, and what it leaves out.
pub struct Draft {
    pub text: String,
    pub entry_points: usize,
    /// Each reason why a file has no entry point that compiles, with the files that it holds for.
    pub skipped: Vec<(String, Vec<String>)>,
}

impl Settings {
    /// Looks at every file in and below `root` that has a shader's extension.
    pub fn draft(&self, root: &Path) -> Result<Draft, Error> {
        survey::draft(root, self.checked()?)
    }

    /// Translates the ShaderMake configuration at `file`, whose shaders are in `sources` from the manifest's folder.
    pub fn import_shadermake(&self, file: &Path, sources: &str) -> Result<Draft, Error> {
        shadermake::draft(file, sources, self.checked()?)
    }

    /// The same settings, with a version of Vulkan that is among the flags moved to its own place.
    fn checked(&self) -> Result<Self, Error> {
        let mut settings = self.clone();
        for flag in settings.flags.extract_if(.., |flag| flag.starts_with(VULKAN_FLAG)) {
            settings.vulkan = flag[VULKAN_FLAG.len()..].to_owned();
        }
        settings.flags.retain(|flag| flag != "-spirv");
        match Command::parse_check(&settings.arguments()).map_err(Error::Other)?.1[..] {
            [] => Ok(settings),
            [word, ..] => Err(Error::Other(format!("'{word}' is not a flag"))),
        }
    }

    fn spirv_flags(&self) -> Vec<String> {
        [format!("{VULKAN_FLAG}{}", self.vulkan)].into_iter().chain(self.flags.iter().cloned()).collect()
    }

    /// What every shader is compiled with.
    fn arguments(&self) -> Vec<String> {
        let mut arguments = vec!["-spirv".to_owned()];
        arguments.extend(self.include.iter().flat_map(|folder| ["-I".to_owned(), folder.clone()]));
        arguments.extend(self.defines.iter().flat_map(|define| ["-D".to_owned(), define.clone()]));
        arguments.extend(self.spirv_flags());
        arguments
    }
}

const VULKAN_FLAG: &str = "-fspv-target-env=vulkan";
const SIXTEEN_BITS: &str = "-enable-16bit-types";
const FIRST_MINOR_WITH_SIXTEEN_BITS: u8 = 2;

/// The first shader model that has the stage that a profile starts with.
fn first_minor(kind: &str) -> u8 {
    match kind {
        "lib" => 3,
        "ms" | "as" => 5,
        _ => 0,
    }
}

fn finish(settings: &Settings, tables: &[Table], skipped: Vec<(String, Vec<String>)>) -> Draft {
    let entry_points = tables.iter().map(|table| table.files.len() * table.recipe.entries.len()).sum();
    Draft { text: toml::manifest(settings, tables), entry_points, skipped }
}
