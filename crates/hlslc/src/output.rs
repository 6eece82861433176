//! What a compilation gives back.

use std::time::Duration;

use hlslc_source::{Diagnostic, FileKind, SourceMap};

/// After an error, only the diagnostics, the sources, the timings and the analysis are filled in.
#[derive(Debug, Default)]
pub struct Output {
    /// The SPIR-V module or the DXIL container.
    pub object: Option<Vec<u8>>,
    /// The object as assembly if [`Options::listing`](crate::Options::listing) asks, or the stage that
    /// [`Options::emit`](crate::Options::emit) names.
    pub text: Option<String>,
    /// The bindings and layouts on either target, if [`Options::describe`](crate::Options::describe) asks.
    pub interface: Option<crate::reflect::Reflection>,
    /// A container with a DXIL shader's reflection data, if the options ask.
    pub reflection: Option<Vec<u8>>,
    /// A container with a DXIL shader's root signature, if it has one.
    pub root_signature: Option<Vec<u8>>,
    /// A DXIL shader's hash.
    pub hash: Option<[u8; 16]>,
    /// Absent only if the options contradict each other or the compiler crashed.
    pub analysis: Option<Box<crate::Analysis>>,
    /// A DXIL shader's debug information, if the options ask.
    pub pdb: Option<Pdb>,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Says where the diagnostics' spans are.
    pub sources: SourceMap,
    /// Whether the last diagnostic reports a fault of the compiler, and not of the shader.
    pub crashed: bool,
    /// How long each stage took, if [`Options::timings`](crate::Options::timings) asks.
    pub timings: Vec<(&'static str, Duration)>,
}

#[derive(Debug, Clone)]
pub struct Pdb {
    /// The name that the container records, by which a debugger looks for the file.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The main file and each file that it included, once. Built-in headers are no files.
    pub fn dependencies(&self) -> Vec<&str> {
        let mut seen = rustc_hash::FxHashSet::default();
        let files = self.sources.files().map(|(_, file)| file).filter(|file| file.kind == FileKind::User);
        files
            .map(|file| &*file.name)
            .filter(|name| !name.starts_with(hlslc_stdlib::headers::FOLDER) && seen.insert(*name))
            .collect()
    }
}
