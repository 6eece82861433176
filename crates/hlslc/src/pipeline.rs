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
use hlslc_source::{Code, Diagnostic, FileKind, SourceText, Span};

use crate::backend::{self, RootSignatureText};
use crate::frontend::Frontend;
use crate::prefix::Prefixes;
use crate::prelude::prelude;
use crate::session::{Reported, Session};
use crate::{Emit, Gate, IncludeResolver, Options, Output, Target, Tokens, VERSION};

/// Compiles `source`. `name` is its path, for diagnostics and for the files that it includes.
pub fn compile(name: &str, source: impl Into<SourceText>, options: &Options, resolver: &dyn IncludeResolver) -> Output {
    compile_sharing(name, source.into(), options, resolver, None, &mut |_| true)
}

pub(crate) fn compile_sharing(
    name: &str,
    source: SourceText,
    options: &Options,
    resolver: &dyn IncludeResolver,
    prefixes: Option<&Prefixes>,
    gate: Gate,
) -> Output {
    let frontend = Frontend::new(options, prefixes);
    let mut session = Session::new(options, frontend.names());
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        options.check().map_err(|message| session.fail(Code::Options, message))?;
        let input = preprocess(&mut session, name, source, resolver)?;
        if session.output.diagnostics.is_empty() && !gate(Tokens { input: &input, names: &session.names }) {
            return Ok(());
        }
        session.on_usual_stack(|session| compile_tokens(session, frontend, input))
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
    };
    let Output { sources, diagnostics, .. } = &mut session.output;
    let input = hlslc_preprocess::preprocess(main, &settings, resolver, sources, &mut session.names, diagnostics);
    session.pragmas.clone_from(&input.pragmas);
    session.end_stage("preprocess", Code::Directive);
    if input.aborted && options.emit != Emit::Analysis {
        return Err(Reported);
    }
    Ok(input)
}

fn compile_tokens(session: &mut Session, mut frontend: Frontend, input: Preprocessed) -> Result<(), Reported> {
    let root_signature = root_signature_text(session, &input)?;
    let text = match session.options.emit {
        Emit::Preprocessed => hlslc_preprocess::print(&input, &session.output.sources, &session.names),
        Emit::Tokens => list_tokens(session, &input.tokens),
        Emit::Ast => {
            let (front, size) = frontend.parse(session, input)?;
            let unit = &front.unit;
            session.on_stack_for(size, |session| Ok(hlslc_syntax::dump(&unit.tree, unit.decls, &session.names)))?
        }
        Emit::Analysis => return frontend.analyze(session, input),
        Emit::RootSignature => {
            let message = format!("the root signature's macro '{}' is not defined", session.options.entry_point);
            let text = root_signature.ok_or_else(|| session.fail(Code::RootSignature, message))?;
            return backend::write_root_signature(session, text);
        }
        Emit::Ir | Emit::Object => {
            let (front, size) = frontend.parse(session, input)?;
            return session.on_stack_for(size, |session| {
                let (program, _) = frontend.check(session, front);
                session.require_no_errors()?;
                backend::translate(session, program, root_signature)
            });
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
fn root_signature_text(session: &mut Session, input: &Preprocessed) -> Result<Option<RootSignatureText>, Reported> {
    let (Some(name), Some(tokens)) = (root_signature_macro(session.options), &input.final_macro) else {
        return Ok(None);
    };
    let mut text = String::new();
    for token in tokens {
        if token.kind != TokenKind::String {
            let message = format!("the root signature's macro '{name}' must expand to strings");
            return Err(session.report(Diagnostic::error(token.span, message).with_code(Code::RootSignature)));
        }
        literal::unescape(token.spelling(&session.names), &mut text);
    }
    Ok(Some((text, tokens.first().map_or(Span::NONE, |token| token.span))))
}
