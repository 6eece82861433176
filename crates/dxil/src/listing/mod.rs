//! The text that `-Fc` writes: the container's parts as tables in comments, and then the module's assembly.
//!
//! Tools such as MonoGame's effect compiler read the tables with regular expressions, so they have the form of DXC's, to
//! the column.

mod buffers;
mod dependencies;
mod signatures;
mod stage;
mod subobjects;

use std::fmt::{Display, Write};

use hlslc_bitcode::Module;
use hlslc_source::Interner;

use crate::container::ShaderHash;
use crate::container::features::features;
use crate::reflection::ResourceTypes;
use crate::shader::Shader;

/// Lines of comment.
#[derive(Default)]
struct Listing(String);

impl Listing {
    /// Adds `text` right after the comment's sign.
    fn raw(&mut self, text: impl Display) {
        writeln!(self.0, ";{text}").expect("a string takes any text");
    }

    fn line(&mut self, text: impl Display) {
        self.raw(format_args!(" {text}"));
    }

    fn blank(&mut self) {
        self.raw("");
    }

    fn heading(&mut self, title: impl Display) {
        self.blank();
        self.line(title);
        self.blank();
    }
}

pub fn tables(
    shader: &Shader,
    types: &mut ResourceTypes,
    hash: ShaderHash,
    pdb_name: Option<&str>,
    names: &Interner,
) -> String {
    let out = &mut Listing::default();
    let entry = shader.only_entry();
    required_features(out, shader);
    if let Some(entry) = entry {
        signatures::registers(out, entry, names);
    }
    if let Some(name) = pdb_name {
        out.line(format_args!("shader debug name: {name}"));
    }
    let note = if hash.includes_source { " (includes source)" } else { "" };
    out.line(format_args!("shader hash: {:032x}{note}", u128::from_be_bytes(hash.digest)));
    if let Some(entry) = entry {
        stage::settings(out, shader, entry);
        signatures::interpolation(out, entry, names);
    }
    buffers::definitions(out, shader, types);
    buffers::bindings(out, &shader.resources);
    if let Some(entry) = entry {
        dependencies::write(out, entry);
    }
    subobjects::write(out, &types.ir.subobjects, &shader.subobject_root_signatures, names);
    std::mem::take(&mut out.0)
}

fn required_features(out: &mut Listing, shader: &Shader) {
    let mut features = features(shader.flags).peekable();
    if features.peek().is_some() {
        out.blank();
        out.line("Note: shader requires additional functionality:");
        for (_, name) in features {
            out.line(format_args!("      {name}"));
        }
        out.blank();
    }
}

/// The module as text, with the name and the parameters of each operation in a comment.
pub fn assembly(module: &Module) -> String {
    module.to_assembly(&|callee, arguments, comment| {
        let is_operation = module.name_of(callee).is_some_and(|name| name.starts_with(crate::ops::PREFIX));
        let number = arguments.first().and_then(|&first| module.constant_bits(first)).filter(|_| is_operation);
        comment.extend(number.and_then(crate::ops::describe));
    })
}
