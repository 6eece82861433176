//! What the compiled shaders are called.

use std::fmt::Write;
use std::path::{Component, Path};

use hlslc::Target;

use crate::Variant;

/// File systems take 255 bytes, and the extensions need some of them.
const LONGEST_NAME: usize = 200;

impl Variant<'_> {
    /// The path within the output folder for the file at `source` from the manifest's folder:
    /// `lit/wood.pixel.SHADOWS-1.QUALITY-2.spv`. The entry point is left out if it is `main`.
    pub fn output_name(&self, source: &str) -> String {
        let mut name = self.family_name(source);
        let stem = name.len();
        for (macro_name, value) in self.defines() {
            push_escaped(&mut name, '.', macro_name);
            push_escaped(&mut name, '-', value);
        }
        if name.len() - name.rfind('/').map_or(0, |slash| slash + 1) > LONGEST_NAME {
            name.truncate(stem);
            _ = write!(name, ".{}", self.permutation);
        }
        name + if self.target == Target::Spirv { ".spv" } else { ".dxil" }
    }

    /// The start of [`Variant::output_name`], which all the permutations have.
    pub fn family_name(&self, source: &str) -> String {
        let source = &source[way_out(source).len()..];
        let mut name = source.strip_suffix(".hlsl").unwrap_or(source).to_owned();
        let entry = Some(&self.entry.name).filter(|entry| *entry != "main");
        for part in self.shader.suffix.iter().chain(entry) {
            push_escaped(&mut name, '.', part);
        }
        name
    }
}

/// The result needs no quoting in a shell or a makefile, and tells different texts apart.
fn push_escaped(name: &mut String, separator: char, text: &str) {
    name.push(separator);
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || byte == b'_' {
            name.push(byte.into());
        } else {
            _ = write!(name, "+{byte:02x}");
        }
    }
}

/// Whether `path` stays within the folder that it is relative to, and fits on a line.
pub fn is_inside(path: &str) -> bool {
    let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    is_plain && !path.is_empty() && !path.contains(['\n', '\r'])
}

/// The start of `path` by which it leaves the folder that it is relative to: `../../`, `/` or `C:/`.
pub fn way_out(path: &str) -> &str {
    let rest = match path.as_bytes() {
        [b'/', ..] => path.trim_start_matches('/'),
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => &path[3..],
        _ => path.trim_start_matches("../"),
    };
    &path[..path.len() - rest.len()]
}
