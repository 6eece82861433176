//! Runs the stages in order.
//!
//! Each stage adds its diagnostics to the [`Session`], and gives `Err(Reported)` if no later stage can run.
//! [`Options::emit`] says where to stop:
//!
//! ```text
//! preprocess ------> parse -> check ----> lower -> optimise and write
//! Preprocessed       Ast      Analysis    Ir       Object
//! Tokens
//! RootSignature
//! ```

use std::any::Any;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hlslc_preprocess::{Preprocessed, Token, TokenKind, literal};
use hlslc_source::{Code, Diagnostic, FileKind, Interner, SourceText, Span};

use crate::backend::{self, RootSignatureText};
use crate::frontend;
use crate::prelude::prelude;
use crate::session::{Reported, Session, SpareStacks};
use crate::sharing::{CleanSet, HeaderView, Sharing};
use crate::{CheckStore, Emit, Gate, IncludeResolver, Options, Output, Target, Tokens, VERSION};

/// Checking fewer tokens takes about as long as reading a store.
const LEAST_TOKENS_FOR_STORE: usize = 2000;

/// Compiles `source`. `name` is its path, for diagnostics and for the files that it includes.
pub fn compile(name: &str, source: impl Into<SourceText>, options: &Options, resolver: &dyn IncludeResolver) -> Output {
    compile_sharing(name, source.into(), options, resolver, Sharing::default(), &mut |_| true)
}

/// As [`compile`], but unreached code that `store` knows to have no diagnostics is not checked again.
///
/// This is for a process that compiles one shader. For more, use [`Compiler::with_store`](crate::Compiler::with_store).
pub fn compile_with_store(
    name: &str,
    source: impl Into<SourceText>,
    options: &Options,
    resolver: &dyn IncludeResolver,
    store: impl CheckStore + 'static,
) -> Output {
    let clean = CleanSet::with_store(store, LEAST_TOKENS_FOR_STORE);
    let sharing = Sharing { clean: Some(&clean), ..Sharing::default() };
    compile_sharing(name, source.into(), options, resolver, sharing, &mut |_| true)
}

pub(crate) fn compile_sharing(
    name: &str,
    source: SourceText,
    options: &Options,
    resolver: &dyn IncludeResolver,
    sharing: Sharing,
    gate: Gate,
) -> Output {
    let headers = sharing.headers.map(|cache| cache.view(options));
    let mut session = Session::new(options, headers.as_ref().map_or_else(Interner::new, HeaderView::names));
    session.root_signatures = sharing.root_signatures;
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        options.check().map_err(|message| session.fail(Code::Options, message))?;
        let input = preprocess(&mut session, name, source, resolver, headers)?;
        let own_stacks = SpareStacks::default();
        session.on_usual_stack(sharing.stacks.unwrap_or(&own_stacks), |session| {
            compile_tokens(session, input, sharing, gate)
        })
    }));
    session.settle_diagnostics();

    let mut output = session.output;
    if let Err(panic) = outcome {
        output.diagnostics.push(internal_error(&*panic, options));
        output.crashed = true;
    }
    if output.succeeded() {
        return output;
    }
    let Output { diagnostics, sources, crashed, timings, analysis, .. } = output;
    Output { diagnostics, sources, crashed, timings, analysis, ..Output::default() }
}

fn internal_error(panic: &(dyn Any + Send), options: &Options) -> Diagnostic {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    let help = format!("this is a fault of hlslc {VERSION}; please report it with the shader and these {options:?}");
    Diagnostic::error(Span::NONE, format!("internal compiler error: {}", message.unwrap_or("unknown"))).with_help(help)
}

fn preprocess(
    session: &mut Session,
    name: &str,
    source: SourceText,
    resolver: &dyn IncludeResolver,
    headers: Option<HeaderView>,
) -> Result<Preprocessed, Reported> {
    let Some(main) = session.output.sources.add_file(name.to_owned(), source, FileKind::User, Span::NONE) else {
        return Err(session.fail(Code::Limit, format!("'{name}' is larger than 512 MiB")));
    };
    let options = session.options;
    let settings = hlslc_preprocess::Options {
        prelude: &prelude(options),
        include_dirs: &options.include_dirs,
        features: if options.target == Target::Spirv { &["hlsl_vk_buffer_pointer"] } else { &[] },
        final_macro: root_signature_macro(options),
        ignore_line_directives: options.ignore_line_directives,
        expand_pasted_arguments: options.legacy_macro_expansion,
        keeps_records: options.emit == Emit::Analysis,
        recordings: headers.as_ref().map(HeaderView::recordings),
    };
    let Output { sources, diagnostics, .. } = &mut session.output;
    let mut input = hlslc_preprocess::preprocess(main, &settings, resolver, sources, &mut session.names, diagnostics);
    if let Some(headers) = headers {
        headers.publish(std::mem::take(&mut input.recorded), &session.names);
    }
    session.pragmas.clone_from(&input.pragmas);
    session.end_stage("preprocess", Code::Directive);
    if input.aborted && options.emit != Emit::Analysis {
        return Err(Reported);
    }
    Ok(input)
}

fn compile_tokens(
    session: &mut Session,
    mut input: Preprocessed,
    sharing: Sharing,
    gate: Gate,
) -> Result<(), Reported> {
    // The front end asks the gate itself, when it knows what is reached.
    let asks_now = !matches!(session.options.emit, Emit::Ir | Emit::Object) && session.output.diagnostics.is_empty();
    if asks_now && !gate(Tokens { input: &input, names: &session.names }) {
        return Ok(());
    }
    let root_signature = root_signature_text(session, &input);
    let text = match session.options.emit {
        Emit::Preprocessed => hlslc_preprocess::print(&input, &session.output.sources, &session.names),
        Emit::Tokens => list_tokens(session, &input.tokens),
        Emit::Ast => {
            let (unit, size) = frontend::parse(session, &mut input);
            session.on_stack_for(size, |session| Ok(hlslc_syntax::dump(&unit.tree, unit.decls, &session.names)))?
        }
        Emit::Analysis => return frontend::analyze(session, input, sharing.clean),
        Emit::RootSignature => {
            let message = format!("the root signature's macro '{}' is not defined", session.options.entry_point);
            let text = root_signature.ok_or_else(|| session.fail(Code::RootSignature, message))?;
            return backend::write_root_signature(session, text);
        }
        Emit::Ir | Emit::Object => {
            let checked = frontend::program(session, &mut input, sharing.clean, gate);
            input.recycle();
            let Some((program, size)) = checked? else { return Ok(()) };
            return session.on_stack_for(size, |session| backend::translate(session, program, root_signature));
        }
    };
    session.output.text = Some(text);
    Ok(())
}

fn list_tokens(session: &Session, tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if let Some(location) = session.output.sources.location(token.span) {
            _ = writeln!(text, "{location}\t{:?}\t{}", token.kind, token.spelling(&session.names));
        }
    }
    text
}

fn root_signature_macro(options: &Options) -> Option<&str> {
    match options.emit {
        Emit::RootSignature => Some(&options.entry_point),
        Emit::Object if options.target == Target::Dxil => options.root_signature_macro.as_deref(),
        _ => None,
    }
}

/// What the root signature's macro expands to, if the options name one and it is defined.
///
/// It need not be: engines pass one flag for all their shaders, whether or not each includes the header with the macro.
fn root_signature_text(session: &Session, input: &Preprocessed) -> Option<RootSignatureText> {
    root_signature_macro(session.options)?;
    let tokens = input.final_macro.as_ref()?;
    let mut text = String::new();
    for token in tokens {
        let spelling = token.spelling(&session.names);
        // The quotes may be left out.
        if token.kind == TokenKind::String {
            literal::unescape(spelling, &mut text);
        } else {
            text.extend([spelling, " "]);
        }
    }
    Some((text, tokens.first().map_or(Span::NONE, |token| token.span)))
}
