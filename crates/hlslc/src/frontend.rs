//! From tokens to a checked program, leaving out what earlier compilations have shown to need no checking.

use hlslc_preprocess::Preprocessed;
use hlslc_sema::Program;
use hlslc_source::{Code, Interner};
use hlslc_syntax::{Tree, Unit};

use crate::session::{Reported, Session, Size};
use crate::sharing::{CleanSet, Selection};
use crate::{Analysis, Gate, Output, Tokens};

pub(crate) fn parse(session: &mut Session, input: &mut Preprocessed) -> (Unit, Size) {
    let Session { options, names, output, .. } = session;
    hlslc_syntax::close_braces(input, &output.sources, &mut output.diagnostics);
    let options = hlslc_syntax::Options { language: options.language, has_16_bit_types: options.has_16_bit_types };
    let unit = hlslc_syntax::parse(input, options, hlslc_sema::builtin_name, names, &mut output.diagnostics);
    session.end_stage("parse", Code::Syntax);
    let size = Size { depth: unit.depth, tokens: input.tokens.len() };
    (unit, size)
}

/// Parses all of `input`, and checks all of it but those `clean_bodies` that are not reached.
fn check(
    session: &mut Session,
    input: &mut Preprocessed,
    clean_bodies: &[u32],
) -> Result<(Program, Tree, Size), Reported> {
    let (Unit { mut tree, decls, .. }, size) = parse(session, input);
    let options = session.options.for_sema();
    let program = session.on_stack_for(size, |session| {
        let Output { sources, diagnostics, .. } = &mut session.output;
        let names = &mut session.names;
        let inputs =
            hlslc_sema::Inputs { options: &options, tree: &mut tree, sources, names, diagnostics, clean_bodies };
        Ok(hlslc_sema::check(decls, inputs))
    })?;
    session.has_asked_target = options.target.was_asked();
    session.end_stage("check", Code::Declaration);
    Ok((program, tree, size))
}

/// The program to translate, which has no errors, or `None` if the `gate` refuses it.
pub(crate) fn program(
    session: &mut Session,
    input: &mut Preprocessed,
    clean: Option<&CleanSet>,
    gate: Gate,
) -> Result<Option<(Program, Size)>, Reported> {
    let is_quiet = session.output.diagnostics.is_empty();
    let mut is_wanted =
        |session: &Session, input: &Preprocessed| !is_quiet || gate(Tokens { input, names: &session.names });
    if let Some(selection) = select(session, input, clean) {
        let mut kept = selection.kept_tokens();
        // Unreached code that is new may have diagnostics, so then no cache can answer before it has been checked.
        if !selection.has_unknown && !is_wanted(session, &kept) {
            return Ok(None);
        }
        let earlier = session.output.diagnostics.clone();
        let (program, _, size) = check(session, &mut kept, &selection.clean_bodies())?;
        if session.require_no_errors().is_ok() {
            if !selection.has_unknown {
                return Ok(Some((program, size)));
            }
            // The linter runs again after lowering, and only what it says then is shown.
            let before_lint = session.output.diagnostics.clone();
            lint(session, &program, size)?;
            selection.remember_clean(session);
            let is_silent = std::mem::replace(&mut session.output.diagnostics, before_lint).is_empty();
            let deciding = if is_silent { selection.reached_tokens() } else { kept };
            return Ok(is_wanted(session, &deciding).then_some((program, size)));
        }
        // The help for an error may draw on any declaration, so errors come from a check of the whole file.
        session.output.diagnostics = earlier;
    } else if !is_wanted(session, input) {
        return Ok(None);
    }
    let (program, _, size) = check(session, input, &[])?;
    session.require_no_errors()?;
    Ok(Some((program, size)))
}

/// Fills in [`Output::analysis`], whatever is wrong with the shader.
pub(crate) fn analyze(
    session: &mut Session,
    mut input: Preprocessed,
    clean: Option<&CleanSet>,
) -> Result<(), Reported> {
    let records = std::mem::take(&mut input.records);
    // Input that was cut short is checked for the sake of its names, but what is wrong with it would only mislead.
    let trusted = if input.aborted { session.output.diagnostics.len() } else { usize::MAX };
    let (program, tree) = if let Some(selection) = select(session, &input, clean) {
        let (program, tree, size) = check(session, &mut selection.kept_tokens(), &[])?;
        lint(session, &program, size)?;
        selection.remember_clean(session);
        (program, tree)
    } else {
        let (program, tree, size) = check(session, &mut input, &[])?;
        session.output.diagnostics.truncate(trusted);
        lint(session, &program, size)?;
        (program, tree)
    };
    let names = std::mem::replace(&mut session.names, Interner::new());
    session.output.analysis = Some(Box::new(Analysis { records, tree, program, names }));
    Ok(())
}

fn select<'a>(session: &mut Session, input: &'a Preprocessed, clean: Option<&'a CleanSet>) -> Option<Selection<'a>> {
    let selection = Selection::new(session, input, clean?)?;
    session.end_stage("select", Code::Syntax);
    Some(selection)
}

/// Finds the last of the diagnostics that unreached code can have, and settles which are shown.
fn lint(session: &mut Session, program: &Program, size: Size) -> Result<(), Reported> {
    session.settle_diagnostics();
    session.on_stack_for(size, |session| {
        session.lint(program, None);
        session.settle_diagnostics();
        Ok(())
    })
}
