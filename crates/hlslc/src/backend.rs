//! From a checked program to the object: lowering, the optimiser and the back end of the target.

use hlslc_dxil::RootSignatureCache;
use hlslc_dxil::container::{DebugOptions, default_pdb_name, root_signature_container};
use hlslc_ir::{Hint, Module};
use hlslc_lower::Detail;
use hlslc_opt::TargetDescription;
use hlslc_sema::Program;
use hlslc_source::{Code, Diagnostic, LanguageVersion, Span};

use crate::reflection::{Declarations, describe};
use crate::session::{Reported, Session};
use crate::{ControlFlow, DxilDebug, Emit, Options, Pdb, Target};

/// The text of a root signature, and where it was written.
pub(crate) type RootSignatureText = (String, Span);

/// Fills in the output for a program that has no errors.
pub(crate) fn translate(
    session: &mut Session,
    program: Program,
    root_signature: Option<RootSignatureText>,
) -> Result<(), Reported> {
    let mut declarations = Declarations::default();
    let module = lower(session, program, &mut declarations)?;
    if session.options.emit == Emit::Ir {
        session.output.text = Some(module.display(&session.names));
        return Ok(());
    }
    let (written, stage) = match session.options.target {
        Target::Spirv => (write_spirv(session, module, &declarations), "optimise and write SPIR-V"),
        Target::Dxil => (write_dxil(session, module, &declarations, root_signature), "optimise and write DXIL"),
    };
    session.end_stage(stage, Code::Target);
    written
}

/// Makes a container that holds nothing but a root signature.
pub(crate) fn write_root_signature(session: &mut Session, (text, span): RootSignatureText) -> Result<(), Reported> {
    let container =
        hlslc_dxil::root_signature::compile_root_signature(&text, span, session.options.dxil.root_signature_1_0)
            .map_err(|error| session.report(error.with_code(Code::RootSignature)))?;
    session.output.object = Some(container);
    Ok(())
}

fn lower(session: &mut Session, mut program: Program, declarations: &mut Declarations) -> Result<Module, Reported> {
    select_exports(session, &mut program)?;
    let Options { profile, target, matrix_order, has_16_bit_types, .. } = *session.options;
    let branch_hint = match session.options.control_flow {
        Some(ControlFlow::Avoid) if target == Target::Dxil => Hint::Flatten,
        Some(ControlFlow::Prefer) if target == Target::Dxil => Hint::Branch,
        _ => Hint::None,
    };
    let options = hlslc_lower::Options { profile, matrix_order, branch_hint, detail: detail(session.options) };
    let mut module = hlslc_lower::lower(&program, &options, &mut session.names, &mut session.output.diagnostics);
    if let Some(module) = &mut module {
        module.multiplies_powers = session.options.language == LanguageVersion::V2016;
        let settings = hlslc_interface::Settings {
            profile,
            target,
            matrix_order,
            has_16_bit_types,
            vulkan_layout: session.options.spirv.layout,
            vulkan_raw_order: session.options.spirv.raw_matrix_order(),
        };
        hlslc_interface::establish(module, &settings, &mut session.names, &mut session.output.diagnostics);
        session.lint(&program, Some(module));
        if session.options.describe {
            *declarations = Declarations::new(&program, module);
        }
    }
    drop(program);
    session.end_stage("lower", Code::EntryPoint);
    session.require_no_errors()?;
    module.ok_or(Reported)
}

fn detail(options: &Options) -> Detail {
    let is_for_debugger = match options.target {
        Target::Spirv => options.spirv.debug.rich,
        // A slim PDB has no module. Only at `-Od` must the code still be what a debugger will rebuild with `-Zi`.
        Target::Dxil => {
            let is_described = |debug: &DxilDebug| debug.is_embedded || !options.dxil.has_slim_pdb || !options.optimize;
            options.dxil_debug.as_ref().is_some_and(is_described)
        }
    };
    match options.emit {
        _ if is_for_debugger => Detail::Steps,
        Emit::Ir => Detail::Names,
        _ => Detail::Nothing,
    }
}

/// Obeys `-export-shaders-only` and `-exports`.
fn select_exports(session: &mut Session, program: &mut Program) -> Result<(), Reported> {
    let options = session.options;
    if options.exports_shaders_only && options.profile.stage.is_none() {
        program.roots.retain(|&root| program.functions[root].declared_stage(&session.names).is_some());
    }
    if options.exports.is_empty() {
        return Ok(());
    }
    hlslc_lower::select_exports(program, &options.exports.join(";"), &mut session.names)
        .map_err(|error| session.report(error))
}

/// Runs the optimiser. Between its two phases the code is checked, and the back end expands what its format lacks.
fn optimize(
    session: &mut Session,
    module: &mut Module,
    target: &'static TargetDescription,
    expand: impl FnOnce(&mut Module) -> Result<(), Vec<Diagnostic>>,
) -> Result<(), Reported> {
    let options = session.options;
    let optimizer = hlslc_opt::Options {
        target,
        optimize: options.optimize,
        all_precise: options.ieee_strict,
        all_resources_bound: options.dxil.all_resources_bound,
    };
    hlslc_validate::check_reached(module, options.target, options.profile.model, &session.names)
        .map_err(|errors| report_all(session, errors))?;
    hlslc_opt::optimize(module, &optimizer, &mut session.output.diagnostics).map_err(|error| session.report(error))?;
    hlslc_validate::check(module, options.target, options.profile.model, &session.names)
        .and_then(|()| expand(module))
        .map_err(|errors| report_all(session, errors))?;
    hlslc_opt::finish(module, &optimizer).map_err(|error| session.report(error))
}

fn report_all(session: &mut Session, errors: Vec<Diagnostic>) -> Reported {
    session.output.diagnostics.extend(errors);
    Reported
}

fn write_spirv(session: &mut Session, mut module: Module, declarations: &Declarations) -> Result<(), Reported> {
    let options = session.options;
    let request = hlslc_spirv::Request {
        skip_optimization: !options.optimize,
        ieee_strict: options.ieee_strict,
        wants_assignments: options.describe,
        arguments: &options.recorded_arguments,
    };
    let mut backend = hlslc_spirv::Backend::declare(&mut module, &options.spirv, &session.names)
        .map_err(|errors| report_all(session, errors))?;
    optimize(session, &mut module, &hlslc_spirv::TARGET, |module| backend.expand(module))?;
    hlslc_opt::plan_steps(&mut module, options.optimize);
    let (words, assignments) = backend
        .write(&module, request, &session.names, &session.output.sources)
        .map_err(|errors| report_all(session, errors))?;
    let Session { names, output, .. } = session;
    output.interface = assignments.map(|it| describe(&module, &it, declarations, options, names));
    output.object = Some(words.iter().flat_map(|word| word.to_le_bytes()).collect());
    if options.listing {
        let text = hlslc_spirv::disassemble(&words)
            .map_err(|error| session.fail(Code::Target, format!("cannot disassemble the module: {error}")))?;
        session.output.text = Some(text);
    }
    Ok(())
}

fn write_dxil(
    session: &mut Session,
    mut module: Module,
    declarations: &Declarations,
    root_signature: Option<RootSignatureText>,
) -> Result<(), Reported> {
    let options = session.options;
    let debug = options.dxil_debug.as_ref().map(|debug| DebugOptions {
        sources: session.output.sources.clone(),
        arguments: options.recorded_arguments.clone(),
        defines: options.defines.clone(),
        is_embedded: debug.is_embedded,
        pdb_name: debug.pdb_name.clone(),
    });
    let own = hlslc_dxil::Options {
        has_16_bit_types: options.has_16_bit_types,
        skips_optimization: !options.optimize,
        is_ieee_strict: options.ieee_strict,
        // A listing names the resources even of a container that is stripped.
        wants_reflection: options.dxil.wants_reflection || options.listing,
        wants_assignments: options.describe,
        root_signature,
        debug,
        ..options.dxil.for_backend(options.profile)
    };
    optimize(session, &mut module, &hlslc_dxil::TARGET, |module| {
        hlslc_dxil::expand(module, &own);
        Ok(())
    })?;
    let Session { names, output, root_signatures, .. } = session;
    let unshared = RootSignatureCache::default();
    let made =
        hlslc_dxil::write(&mut module, &own, root_signatures.unwrap_or(&unshared), names, &mut output.diagnostics)
            .ok_or(Reported)?;
    let pdb_name = || own.debug.and_then(|debug| debug.pdb_name).unwrap_or_else(|| default_pdb_name(made.hash));
    output.pdb = made.pdb.map(|bytes| Pdb { name: pdb_name(), bytes });
    output.interface = made.assignments.map(|it| describe(&module, &it, declarations, options, names));
    let listing = options.listing.then(|| hlslc_container::listing(&made.container, made.reflection.as_deref()));
    output.object = Some(made.container);
    output.reflection = made.reflection.filter(|_| options.dxil.wants_reflection);
    output.root_signature = made.root_signature.as_deref().map(root_signature_container);
    output.hash = Some(made.hash);
    session.output.text = listing
        .transpose()
        .map_err(|error| session.fail(Code::Target, format!("cannot disassemble the module: {error}")))?;
    Ok(())
}
