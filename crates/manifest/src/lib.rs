//! Reads `hlslc.toml`, which tells the builder and the editor how a project's shaders are compiled.
//!
//! ```
//! let text = r#"
//!     targets = ["spirv"]
//!     include = ["common"]
//!
//!     [[shader]]
//!     path = "lit/*.hlsl"
//!     profile = "ps_6_0"
//!     permutations = { SHADOWS = [false, true], QUALITY = [1, 2] }
//!     filter = "SHADOWS || QUALITY == 1"
//! "#;
//! let manifest = hlslc_manifest::Manifest::parse("game/hlslc.toml", text.into()).unwrap();
//! let shader = manifest.shader_for("game/lit/wood.hlsl").unwrap();
//! let last = shader.variants().last().unwrap();
//! assert_eq!(shader.variants().count(), 3);
//! assert_eq!(manifest.arguments(&last).join(" "), "-T ps_6_0 -E main -spirv -I game/common -D SHADOWS=1 -D QUALITY=2");
//! ```
//!
//! Nothing here does I/O. A manifest that parses gives valid arguments for each of its variants.

mod arguments;
mod extensions;
mod filter;
mod names;
mod output;
mod read;
mod style;
mod table;
mod variant;

use globset::GlobSet;
use hlslc::Target;
use hlslc_source::{Diagnostic, SourceMap, SourceText, Span};

pub use arguments::Settings;
pub use extensions::{HEADER_EXTENSIONS, SHADER_EXTENSIONS, is_header, is_shader, is_shader_or_header};
pub use names::{Name, NameKind};
pub use output::{is_inside, way_out};
pub use table::nearest;
pub use variant::Variant;

pub const FILE_NAME: &str = "hlslc.toml";

/// Each target, and what a manifest calls it.
pub const TARGETS: [(&str, Target); 2] = [("spirv", Target::Spirv), ("dxil", Target::Dxil)];

#[derive(Debug, Clone)]
pub struct Manifest {
    /// Where the manifest is: empty, or ending in `/`. The paths below start with it, except for patterns.
    pub folder: String,
    /// Where compiled shaders go.
    pub output: String,
    /// Whether each compiled shader gets a file of reflection data.
    pub reflection: bool,
    /// The Rust file to generate, within `output`.
    pub rust: Option<String>,
    /// Likewise, the C header.
    pub header: Option<String>,
    /// Likewise, the C file that takes the bytecode out of the header.
    pub source: Option<String>,
    /// Of a file that no shader lists. Never empty.
    pub targets: Vec<Target>,
    pub settings: Settings,
    pub shaders: Vec<Shader>,
    pub configurations: Vec<Configuration>,
    /// Those of the chosen configuration and of the command line, which follow a shader's own.
    pub overrides: Vec<Settings>,
    /// How its files are formatted.
    pub style: hlslc_format::Style,
    pub names: Vec<Name>,
    /// Says where the spans here are.
    pub sources: SourceMap,
}

/// Settings that a build may choose by name, such as `debug`.
#[derive(Debug, Clone)]
pub struct Configuration {
    pub name: String,
    /// Replaces the manifest's.
    pub output: Option<String>,
    pub settings: Settings,
}

/// One `[[shader]]`: files that are compiled alike.
#[derive(Debug, Clone)]
pub struct Shader {
    /// Paths or globs, from the manifest's folder.
    pub patterns: Vec<(String, Span)>,
    /// Never empty.
    pub entries: Vec<Entry>,
    /// Never empty.
    pub targets: Vec<Target>,
    /// They follow the manifest's own.
    pub settings: Settings,
    /// In the order written.
    pub axes: Vec<Axis>,
    /// Sets its outputs' names apart from those of another table that lists the same files.
    pub suffix: Option<String>,
    filter: Option<filter::Filter>,
    included: GlobSet,
    excluded: GlobSet,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// A library has no use for it.
    pub name: String,
    /// As `-T` spells it.
    pub profile: String,
}

/// A macro that permutations differ in.
#[derive(Debug, Clone)]
pub struct Axis {
    pub name: String,
    /// `None` leaves it undefined. Never empty.
    pub values: Vec<Option<String>>,
}

/// What is wrong with a manifest.
#[derive(Debug)]
pub struct Mistakes {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: SourceMap,
}

impl Manifest {
    /// Reads the manifest at `path`, which has `/` between its parts.
    pub fn parse(path: &str, text: SourceText) -> Result<Self, Box<Mistakes>> {
        read::manifest(path, text)
    }

    /// Each shader that lists the file at `path`, which is absolute if [`Manifest::folder`] is.
    pub fn shaders_for<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a Shader> + use<'a> {
        let spellings = self.spellings(path);
        self.shaders.iter().filter(move |shader| spellings.iter().any(|path| shader.lists(path)))
    }

    /// The ways in which a pattern may reach `path`: from the folder, from each one above it, and from the root.
    fn spellings(&self, path: &str) -> Vec<String> {
        let folders = self.folder.rmatch_indices('/').map(|(slash, _)| &self.folder[..=slash]).chain([""]);
        let spell = |(climb, folder)| match path.strip_prefix(folder)? {
            absolute if !way_out(absolute).is_empty() => Some(absolute.to_owned()),
            rest => Some("../".repeat(climb) + rest),
        };
        folders.enumerate().filter_map(spell).collect()
    }

    /// The first of [`Manifest::shaders_for`].
    pub fn shader_for(&self, path: &str) -> Option<&Shader> {
        self.shaders_for(path).next()
    }

    /// Letter case does not matter, so that CMake's `Debug` finds `debug`.
    pub fn configuration(&self, name: &str) -> Option<&Configuration> {
        self.configurations.iter().find(|configuration| configuration.name.eq_ignore_ascii_case(name))
    }

    /// Makes the configuration called `name` count.
    pub fn configure(&mut self, name: &str) -> Result<(), String> {
        let Some(Configuration { output, settings, .. }) = self.configuration(name).cloned() else {
            let known: Vec<_> = self.configurations.iter().map(|configuration| configuration.name.as_str()).collect();
            return Err(match known[..] {
                [] => format!("the manifest has no configuration '{name}'; add a table [configuration.{name}]"),
                _ => format!("the manifest has no configuration '{name}'; it has {}", known.join(", ")),
            });
        };
        if let Some(output) = output {
            self.output = output;
        }
        self.overrides.push(settings);
        Ok(())
    }

    /// Adds what a command line says to every shader, unless one could not be built with it.
    pub fn add_settings(&mut self, settings: Settings) -> Result<(), String> {
        if settings.shared.words.is_empty() {
            return Ok(());
        }
        for flag in &settings.shared.words {
            if let Some(key) = read::key_instead_of(flag) {
                return Err(format!("'{flag}' cannot be one of the flags; the manifest's '{key}' decides it"));
            }
        }
        let mut axes = self.shaders.iter().flat_map(|shader| &shader.axes);
        if let Some(axis) = axes.find(|axis| settings.shared.macros.contains(&axis.name)) {
            return Err(format!("'{}' has its values in the manifest's permutations", axis.name));
        }
        self.overrides.push(settings);
        for variant in self.shaders.iter().flat_map(Shader::samples) {
            read::check_flags(&self.arguments(&variant))?;
        }
        Ok(())
    }
}

impl Shader {
    /// Whether this lists the file at `path` from the manifest's folder. No wildcard leaves that folder.
    pub fn lists(&self, path: &str) -> bool {
        let leaves_alike = |&index: &usize| way_out(&self.patterns[index].0) == way_out(path);
        self.included.matches(path).iter().any(leaves_alike) && !self.excluded.is_match(path)
    }
}
