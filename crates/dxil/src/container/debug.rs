//! Debug information: the line of each instruction, and the source and arguments that tools show and rebuild from.
//!
//! Every call is inlined, so each function of the module is one scope.

use hlslc_bitcode::{Metadata, Module, Value};
use hlslc_source::{FileKind, SourceMap, Span};
use rustc_hash::FxHashSet;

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

pub fn describe(module: &mut Module, options: &DebugOptions) {
    let mut names = FxHashSet::default();
    let files = options.sources.files().map(|(_, file)| file);
    let files: Vec<_> = files.filter(|file| file.kind == FileKind::User && names.insert(&file.name)).collect();
    let main_name = files.first().map_or("", |file| &file.name);

    let defined: Vec<_> = module.functions().filter(|&function| module.has_body(function)).collect();
    let scopes: Vec<_> =
        defined.into_iter().filter_map(|function| locate(module, function, &options.sources)).collect();
    let main_file = module.debug_file(main_name);
    module.set_compile_unit(main_file, concat!("hlslc ", env!("CARGO_PKG_VERSION")), &scopes);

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

/// Gives a function's instructions their places, and returns its scope. An origin is the start of a span.
fn locate(module: &mut Module, function: Value, sources: &SourceMap) -> Option<Metadata> {
    let place = |origin| {
        let span = Span::new(origin, origin);
        sources.location(span).filter(|place| sources.file(place.file).kind == FileKind::User)
    };
    let instructions: Vec<_> = module.instructions(function).map(|(it, _)| (it, place(module.origin(it)))).collect();
    let start = place(module.origin(function)).or_else(|| instructions.iter().find_map(|it| it.1))?;
    let name = module.name_of(function)?.to_owned();
    let file = module.debug_file(start.file_name);
    let scope = module.debug_function(function, &name, file, start.line);

    // What the standard library or the compiler wrote stays on the line before it.
    let mut current = start;
    for (instruction, place) in instructions {
        current = place.unwrap_or(current);
        let mut inner = scope;
        if current.file_name != start.file_name {
            let file = module.debug_file(current.file_name);
            inner = module.debug_scope_in_file(scope, file);
        }
        module.set_location(instruction, current.line, current.column, inner);
    }
    Some(scope)
}
