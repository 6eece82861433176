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

mod filter;
mod output;
mod read;
mod table;
mod variant;

use globset::GlobSet;
use hlslc::Target;
use hlslc_source::{Diagnostic, SourceMap, SourceText, Span};

pub use output::is_inside;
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
    /// Of a file that no shader lists. Never empty.
    pub targets: Vec<Target>,
    pub settings: Settings,
    pub shaders: Vec<Shader>,
    /// Says where the spans here are.
    pub sources: SourceMap,
}

/// The `include`, `defines` and `flags` of a table, as DXC's arguments.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub shared: Vec<String>,
    pub spirv: Vec<String>,
    pub dxil: Vec<String>,
}

/// One `[[shader]]`: files that are compiled alike.
#[derive(Debug, Clone)]
pub struct Shader {
    /// Paths or globs within the manifest's folder.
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

    /// Each shader that lists the file at `path`, which starts with [`Manifest::folder`].
    pub fn shaders_for<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a Shader> + use<'a> {
        let relative = path.strip_prefix(&self.folder).map(str::to_owned);
        self.shaders.iter().filter(move |shader| relative.as_ref().is_some_and(|path| shader.lists(path)))
    }

    /// The first of [`Manifest::shaders_for`].
    pub fn shader_for(&self, path: &str) -> Option<&Shader> {
        self.shaders_for(path).next()
    }

    /// DXC's arguments for `variant`, without the input and the outputs.
    pub fn arguments(&self, variant: &Variant) -> Vec<String> {
        let Variant { shader, entry, target, .. } = *variant;
        let mut arguments = ["-T", &entry.profile, "-E", &entry.name].map(str::to_owned).to_vec();
        // One struct on the host usually fills a buffer for both targets.
        if target == Target::Spirv && shader.targets.contains(&Target::Dxil) {
            arguments.push("-Wcbuffer-layout".into());
        }
        arguments.extend(self.common_arguments(target).chain(shader.settings.arguments(target)).map(str::to_owned));
        arguments.extend(variant.defines().flat_map(|(name, value)| ["-D".to_owned(), format!("{name}={value}")]));
        arguments
    }

    /// The arguments that every file gets on `target`, the one that selects it included.
    pub fn common_arguments(&self, target: Target) -> impl Iterator<Item = &str> {
        (target == Target::Spirv).then_some("-spirv").into_iter().chain(self.settings.arguments(target))
    }
}

impl Settings {
    pub fn arguments(&self, target: Target) -> impl Iterator<Item = &str> {
        let own = if target == Target::Spirv { &self.spirv } else { &self.dxil };
        self.shared.iter().chain(own).map(String::as_str)
    }
}

impl Shader {
    /// Whether this lists the file at `path` within the manifest's folder.
    pub fn lists(&self, path: &str) -> bool {
        self.included.is_match(path) && !self.excluded.is_match(path)
    }
}
