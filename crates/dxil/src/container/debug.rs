//! The debug module: the description of the shader, and the source and arguments that tools show and rebuild from.

use crate::shader::Shader;
use hlslc_bitcode::{Metadata, Module};
use hlslc_source::{Interner, SourceMap};

/// What `-Zi` asks for.
#[derive(Debug, Clone, Default)]
pub struct DebugOptions {
    pub sources: SourceMap,
    /// The command line, without the input file.
    pub arguments: Vec<String>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Whether the container holds the information too, as `-Qembed_debug` asks.
    pub is_embedded: bool,
    /// The PDB's name as the container records it. Without one it is the shader's hash.
    pub pdb_name: Option<String>,
}

pub fn describe(module: &mut Module, options: &DebugOptions, shader: &Shader, ir: &hlslc_ir::Module, names: &Interner) {
    let files: Vec<_> = options.files().collect();
    let main_name = files.first().map_or("", |file| &file.name);

    crate::debug::describe(module, shader, ir, names, &options.sources, main_name);

    let contents: Vec<_> = files.iter().map(|file| strings(module, &[&*file.name, &*file.text])).collect();
    module.set_named_metadata("dx.source.contents", &contents);
    for (list, node) in [
        ("dx.source.defines", strings(module, &options.defines)),
        ("dx.source.mainFileName", strings(module, &[main_name])),
        ("dx.source.args", strings(module, &options.arguments)),
    ] {
        module.set_named_metadata(list, &[node]);
    }
}

fn strings(module: &mut Module, texts: &[impl AsRef<str>]) -> Metadata {
    let operands: Vec<_> = texts.iter().map(|text| module.md_string(text.as_ref())).collect();
    module.md_node(&operands)
}
