//! `-exports` and `-export-shaders-only`: which functions a library offers, and by what names.

use hlslc_sema::{Function, Program};
use hlslc_source::Interner;

use crate::Options;

/// Narrows the roots of `program`, or says which function is missing.
pub(crate) fn select(program: &mut Program, options: &Options, names: &mut Interner) -> Result<(), String> {
    if options.exports_shaders_only {
        program.roots.retain(|&root| program.functions[root].declared_stage(names).is_some());
    }
    if options.exports.is_empty() {
        return Ok(());
    }
    let candidates = std::mem::take(&mut program.roots);
    for export in &options.exports {
        let (name, function) = (names.intern(&export.name), names.intern(&export.function));
        let overloads: Vec<_> =
            candidates.iter().copied().filter(|&root| program.functions[root].name == function).collect();
        if overloads.is_empty() {
            return Err(format!("-exports names '{}', which the library cannot export", export.function));
        }
        if program.roots.iter().any(|&root| program.functions[root].name == name) {
            return Err(format!("-exports gives the name '{}' twice", export.name));
        }
        for root in overloads {
            let renamed = (name != function).then(|| Function { name, ..program.functions[root].clone() });
            program.roots.push(renamed.map_or(root, |renamed| program.functions.push(renamed)));
        }
    }
    Ok(())
}
