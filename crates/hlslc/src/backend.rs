//! Hands the IR to the back end of the target, and collects what that makes.

use hlslc_dxil::container::{DebugOptions, default_pdb_name, root_signature_container};
use hlslc_ir::Module;
use hlslc_source::{Diagnostic, Interner, Span};

use crate::reflection::describe;
use crate::{Options, Output, Pdb};

/// A method returns `None` when there is nothing more to do.
pub(crate) struct Backend<'a> {
    pub options: &'a Options,
    pub names: &'a Interner,
    pub output: &'a mut Output,
}

impl Backend<'_> {
    pub fn write_spirv(self, mut module: Module) -> Option<()> {
        let Self { options, names, output } = self;
        let mut own = hlslc_spirv::Options {
            skip_optimization: !options.optimize,
            ieee_strict: options.ieee_strict,
            wants_assignments: options.describe,
            ..options.spirv.clone()
        };
        if let Some(tool) = own.debug.tool.as_mut().filter(|tool| tool.is_empty()) {
            *tool = options.recorded_arguments.join(" ");
        }
        let (words, assignments) =
            hlslc_spirv::compile(&mut module, &own, names, &output.sources, &mut output.diagnostics)?;
        output.interface = assignments.map(|it| describe(&module, &it, options, names));
        output.object = Some(words.iter().flat_map(|word| word.to_le_bytes()).collect());
        match options.listing.then(|| hlslc_spirv::disassemble(&words))? {
            Ok(text) => output.text = Some(text),
            Err(error) => {
                output
                    .diagnostics
                    .push(Diagnostic::error(Span::NONE, format!("cannot disassemble the module: {error}")));
            }
        }
        Some(())
    }

    pub fn write_dxil(self, mut module: Module, root_signature: Option<(String, Span)>) -> Option<()> {
        let Self { options, names, output } = self;
        let debug = options.dxil_debug.as_ref().map(|debug| DebugOptions {
            sources: output.sources.clone(),
            arguments: options.recorded_arguments.clone(),
            defines: options.defines.clone(),
            is_embedded: debug.is_embedded,
            pdb_name: debug.pdb_name.clone(),
        });
        let own = hlslc_dxil::Options {
            profile: options.profile,
            has_16_bit_types: options.has_16_bit_types,
            skips_optimization: !options.optimize,
            is_ieee_strict: options.ieee_strict,
            wants_listing: options.listing,
            wants_assignments: options.describe,
            root_signature,
            debug,
            ..options.dxil.clone()
        };
        let made = hlslc_dxil::compile(&mut module, &own, names, &mut output.diagnostics)?;
        let pdb_name = || own.debug.and_then(|debug| debug.pdb_name).unwrap_or_else(|| default_pdb_name(made.hash));
        output.pdb = made.pdb.map(|bytes| Pdb { name: pdb_name(), bytes });
        output.interface = made.assignments.map(|it| describe(&module, &it, options, names));
        output.object = Some(made.container);
        output.text = made.listing;
        output.reflection = made.reflection;
        output.root_signature = made.root_signature.as_deref().map(root_signature_container);
        output.hash = Some(made.hash);
        Some(())
    }
}
