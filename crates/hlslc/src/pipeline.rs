//! Runs the stages in order.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use corosensei::stack::DefaultStack;
use hlslc_ir::Module;
use hlslc_preprocess::{Pragma, Preprocessed, Token, TokenKind, literal};
use hlslc_source::{Code, Diagnostic, FileKind, Interner, SourceText, Span};
use hlslc_syntax::{Tree, Unit};

use crate::backend::Backend;
use crate::prefix::{Front, Plan, Prefixes, Slot, Snapshot};
use crate::prelude::prelude;
use crate::{Analysis, Emit, IncludeResolver, Options, Output, Target, VERSION, warnings};

/// The caller's stack may be small, so the stages after the preprocessor get their own. It is reserved, but hardly touched.
const USUAL_STACK: usize = 32 << 20;
/// That will do for a shader this shallow and this short.
const SHALLOW_DEPTH: u32 = 100;
const FEW_TOKENS: usize = 200_000;
/// The stack of any other.
const LARGE_STACK: usize = 256 << 20;
const STACK_PER_LEVEL: usize = 16 << 10;

/// Compiles `source`. `name` is its path, for diagnostics and for the files that it includes.
pub fn compile(name: &str, source: impl Into<SourceText>, options: &Options, resolver: &dyn IncludeResolver) -> Output {
    compile_sharing(name, source.into(), options, resolver, None, &mut |_, _| true)
}

/// Sees the tokens and their names, and says whether to compile them.
pub type Gate<'a> = &'a mut dyn FnMut(&Preprocessed, &Interner) -> bool;

pub(crate) fn compile_sharing(
    name: &str,
    source: SourceText,
    options: &Options,
    resolver: &dyn IncludeResolver,
    prefixes: Option<&Prefixes>,
    gate: Gate,
) -> Output {
    let checks = options.for_sema();
    let slot = prefixes
        .filter(|_| matches!(options.emit, Emit::Object | Emit::Ir | Emit::Analysis))
        .map(|prefixes| prefixes.slot(&checks));
    let names = slot.as_ref().map_or_else(Interner::new, Slot::names);
    let (pragmas, output) = Default::default();
    let mut run = Run { options, checks, slot, names, pragmas, output, lap_start: options.timings.then(Instant::now) };
    let result = catch_unwind(AssertUnwindSafe(|| run.stages(name, source, resolver, gate)));
    run.settle_diagnostics();
    let mut output = run.output;
    if let Err(panic) = result {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let error = Diagnostic::error(Span::NONE, format!("internal compiler error: {}", message.unwrap_or("unknown")));
        let help =
            format!("this is a fault of hlslc {VERSION}; please report it with the shader and these {options:?}");
        output.diagnostics.push(error.with_help(help));
        output.crashed = true;
    }
    if output.succeeded() {
        return output;
    }
    let Output { diagnostics, sources, crashed, timings, analysis, .. } = output;
    Output { diagnostics, sources, crashed, timings, analysis, ..Output::default() }
}

/// One compilation. A stage returns `None` when there is nothing more to do.
struct Run<'a> {
    options: &'a Options,
    checks: hlslc_sema::Options,
    /// What earlier compilations left.
    slot: Option<Slot<'a>>,
    names: Interner,
    pragmas: Vec<Pragma>,
    output: Output,
    lap_start: Option<Instant>,
}

impl Run<'_> {
    fn stages(&mut self, name: &str, source: SourceText, resolver: &dyn IncludeResolver, gate: Gate) -> Option<()> {
        if let Err(message) = self.options.check() {
            return self.fail(Code::Options, message);
        }
        let input = self.preprocess(name, source, resolver)?;
        (!self.output.diagnostics.is_empty() || gate(&input, &self.names)).then_some(())?;
        self.on_stack(USUAL_STACK, |run| run.use_tokens(input))
    }

    fn use_tokens(&mut self, input: Preprocessed) -> Option<()> {
        let root_signature = self.root_signature_text(&input);
        match self.options.emit {
            Emit::Preprocessed => self.emit(hlslc_preprocess::print(&input, &self.output.sources, &self.names)),
            Emit::Tokens => self.emit(self.list_tokens(&input.tokens)),
            Emit::RootSignature => self.write_root_signature(&root_signature?),
            Emit::Analysis => self.analyze(input),
            Emit::Object | Emit::Ast | Emit::Ir => {
                let tokens = input.tokens.len();
                let front = self.parse_all(input)?;
                self.with_stack_for(front.unit.depth, tokens, |run| run.translate(front, root_signature))
            }
        }
    }

    fn parse_all(&mut self, mut input: Preprocessed) -> Option<Front> {
        hlslc_syntax::close_braces(&mut input, &self.output.sources, &mut self.output.diagnostics);
        let mut front = self.shared_prefix(&input)?;
        let shared = front.unit.position();
        self.parse(&mut front.unit, &input, input.tokens.len());
        if let Some(slot) = &mut self.slot {
            slot.remember(input, shared, &front.unit, &self.names);
        }
        Some(front)
    }

    /// Input that was cut short is checked for the sake of its names, but what is wrong with it would only mislead.
    fn analyze(&mut self, mut input: Preprocessed) -> Option<()> {
        let (records, tokens) = (std::mem::take(&mut input.records), input.tokens.len());
        let trusted = if input.aborted { self.output.diagnostics.len() } else { usize::MAX };
        let Front { mut unit, checked } = self.parse_all(input)?;
        let program = self.with_stack_for(unit.depth, tokens, |run| {
            let program = checked.finish(unit.decls, run.sema_inputs(&mut unit.tree));
            run.lint(&program, None);
            Some(program)
        })?;
        self.end_stage("check", Code::Declaration);
        self.output.diagnostics.truncate(trusted);
        let names = std::mem::replace(&mut self.names, Interner::new());
        self.output.analysis = Some(Box::new(Analysis { records, tree: unit.tree, program, names }));
        Some(())
    }

    /// Runs stages that recurse over the tree.
    fn with_stack_for<T>(&mut self, depth: u32, tokens: usize, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if depth <= SHALLOW_DEPTH && tokens <= FEW_TOKENS {
            return work(self);
        }
        self.on_stack(LARGE_STACK + depth as usize * STACK_PER_LEVEL, work)
    }

    fn on_stack<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        match DefaultStack::new(bytes) {
            Ok(stack) => corosensei::on_stack(stack, || work(self)),
            Err(error) => self.fail(Code::Limit, format!("cannot reserve a stack of {} MiB: {error}", bytes >> 20)),
        }
    }

    fn fail<T>(&mut self, code: Code, message: impl Into<String>) -> Option<T> {
        self.output.diagnostics.push(Diagnostic::error(Span::NONE, message).with_code(code));
        None
    }

    /// Returns whether there is no error, once flags and pragmas have had their say.
    fn settle_diagnostics(&mut self) -> bool {
        warnings::settle(&mut self.output.diagnostics, &self.options.warnings, &self.pragmas, &self.output.sources);
        self.output.succeeded()
    }

    /// Ends the compilation with `text` as its result.
    fn emit<T>(&mut self, text: String) -> Option<T> {
        self.output.text = Some(text);
        None
    }

    /// Ends a stage, whose errors get `code` unless they have one.
    fn end_stage(&mut self, stage: &'static str, code: Code) {
        for error in self.output.diagnostics.iter_mut().filter(|diagnostic| diagnostic.group.is_none()) {
            error.code.get_or_insert(code);
        }
        if let Some(start) = &mut self.lap_start {
            self.output.timings.push((stage, std::mem::replace(start, Instant::now()).elapsed()));
        }
    }

    fn root_signature_macro(&self) -> Option<&str> {
        match self.options.emit {
            Emit::RootSignature => Some(&self.options.entry_point),
            Emit::Object if self.options.target == Target::Dxil => self.options.root_signature_macro.as_deref(),
            _ => None,
        }
    }

    fn preprocess(&mut self, name: &str, source: SourceText, resolver: &dyn IncludeResolver) -> Option<Preprocessed> {
        let Some(main) = self.output.sources.add_file(name.to_owned(), source, FileKind::User, Span::NONE) else {
            return self.fail(Code::Limit, format!("'{name}' is larger than 512 MiB"));
        };
        let final_macro = self.root_signature_macro().map(str::to_owned);
        let options = hlslc_preprocess::Options {
            prelude: &prelude(self.options),
            include_dirs: &self.options.include_dirs,
            features: if self.options.target == Target::Spirv { &["hlsl_vk_buffer_pointer"] } else { &[] },
            final_macro: final_macro.as_deref(),
            ignore_line_directives: self.options.ignore_line_directives,
            expand_pasted_arguments: self.options.legacy_macro_expansion,
            keeps_records: self.options.emit == Emit::Analysis,
        };
        let Output { sources, diagnostics, .. } = &mut self.output;
        let input = hlslc_preprocess::preprocess(main, &options, resolver, sources, &mut self.names, diagnostics);
        self.pragmas.clone_from(&input.pragmas);
        self.end_stage("preprocess", Code::Directive);
        (!input.aborted || options.keeps_records).then_some(input)
    }

    fn root_signature_text(&mut self, input: &Preprocessed) -> Option<(String, Span)> {
        let name = self.root_signature_macro()?;
        let Some(tokens) = &input.final_macro else {
            let message = format!("the root signature's macro '{name}' is not defined");
            // Engines pass one flag for all their shaders, whether or not each includes the header with the macro.
            return if self.options.emit == Emit::RootSignature {
                self.fail(Code::RootSignature, message)
            } else {
                None
            };
        };
        if let Some(other) = tokens.iter().find(|token| token.kind != TokenKind::String) {
            let message = format!("the root signature's macro '{name}' must expand to strings");
            self.output.diagnostics.push(Diagnostic::error(other.span, message).with_code(Code::RootSignature));
            return None;
        }
        let mut text = String::new();
        tokens.iter().for_each(|token| literal::unescape(token.spelling(&self.names), &mut text));
        Some((text, tokens.first().map_or(Span::NONE, |token| token.span)))
    }

    /// The front end after the tokens, if any, that `input` has in common with earlier compilations.
    fn shared_prefix(&mut self, input: &Preprocessed) -> Option<Front> {
        let plan = self.slot.as_ref().map_or_else(Plan::default, |slot| slot.plan(input));
        let earlier = self.output.diagnostics.len();
        let mut front = plan.snapshot().map_or_else(Front::new, |snapshot| snapshot.restore(&mut self.output));
        if plan.snapshot().is_some() {
            self.end_stage("resume", Code::Declaration);
        }
        if let Some(length) = plan.split {
            let Front { mut unit, checked } = front;
            self.parse(&mut unit, input, length);
            let checked = self.with_stack_for(unit.depth, length, |run| {
                Some(checked.advance(unit.decls, run.sema_inputs(&mut unit.tree)))
            })?;
            self.end_stage("check", Code::Declaration);
            front = Front { unit, checked };
            if let Some(snapshot) = Snapshot::new(&front, &self.output, earlier) {
                self.slot.as_mut()?.save(snapshot, input, &self.names);
            }
        }
        Some(front)
    }

    fn parse(&mut self, unit: &mut Unit, input: &Preprocessed, until: usize) {
        let Options { language, has_16_bit_types, .. } = *self.options;
        let options = hlslc_syntax::Options { language, has_16_bit_types };
        unit.parse(input, until, options, &mut self.names, &mut self.output.diagnostics);
        self.end_stage("parse", Code::Syntax);
    }

    fn sema_inputs<'b>(&'b mut self, tree: &'b mut Tree) -> hlslc_sema::Inputs<'b> {
        let Output { sources, diagnostics, .. } = &mut self.output;
        hlslc_sema::Inputs { options: &self.checks, tree, sources, names: &mut self.names, diagnostics }
    }

    fn list_tokens(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for (token, location) in
            tokens.iter().filter_map(|token| Some((token, self.output.sources.location(token.span)?)))
        {
            _ = writeln!(text, "{location}\t{:?}\t{}", token.kind, token.spelling(&self.names));
        }
        text
    }

    fn write_root_signature(&mut self, (text, span): &(String, Span)) -> Option<()> {
        match hlslc_dxil::root_signature::compile_root_signature(text, *span, self.options.dxil.root_signature_1_0) {
            Ok(container) => self.output.object = Some(container),
            Err(error) => self.output.diagnostics.push(error.with_code(Code::RootSignature)),
        }
        Some(())
    }

    fn translate(&mut self, front: Front, root_signature: Option<(String, Span)>) -> Option<()> {
        if self.options.emit == Emit::Ast {
            return self.emit(hlslc_syntax::dump(&front.unit.tree, front.unit.decls, &self.names));
        }
        let module = self.check_and_lower(front)?;
        if self.options.emit == Emit::Ir {
            let text = module.display(&self.names).to_string();
            return self.emit(text);
        }
        let backend = Backend { options: self.options, names: &self.names, output: &mut self.output };
        let (written, stage) = match self.options.target {
            Target::Spirv => (backend.write_spirv(module), "optimise and write SPIR-V"),
            Target::Dxil => (backend.write_dxil(module, root_signature), "optimise and write DXIL"),
        };
        self.end_stage(stage, Code::Target);
        written
    }

    /// Looks for likely mistakes in a program that has no errors.
    fn lint(&mut self, program: &hlslc_sema::Program, module: Option<&Module>) {
        if self.output.succeeded() {
            let Options { profile, target, ref spirv, ref warnings, .. } = *self.options;
            let (stage, layout, bindings) =
                (profile.stage, spirv.layout, (target == Target::Spirv).then_some(&spirv.bindings));
            let shader = hlslc_lint::Shader { program, module, names: &self.names, stage, layout, bindings };
            shader.check(|group| warnings::may_show(group, warnings, &self.pragmas), &mut self.output.diagnostics);
        }
    }

    fn check_and_lower(&mut self, Front { mut unit, checked }: Front) -> Option<Module> {
        let mut program = checked.finish(unit.decls, self.sema_inputs(&mut unit.tree));
        drop(unit);
        self.end_stage("check", Code::Declaration);
        self.settle_diagnostics().then_some(())?;
        if self.options.exports_shaders_only && self.options.profile.stage.is_none() {
            program.roots.retain(|&root| program.functions[root].declared_stage(&self.names).is_some());
        }
        if !self.options.exports.is_empty() {
            let selected = hlslc_lower::select_exports(&mut program, &self.options.exports.join(";"), &mut self.names);
            selected.map_err(|error| self.output.diagnostics.push(error)).ok()?;
        }
        let Options { profile, target, matrix_order, .. } = *self.options;
        let options = hlslc_lower::Options { profile, target, matrix_order };
        let module = hlslc_lower::lower(&program, &options, &mut self.names, &mut self.output.diagnostics);
        module.iter().for_each(|module| self.lint(&program, Some(module)));
        drop(program);
        self.end_stage("lower", Code::EntryPoint);
        module.filter(|_| self.settle_diagnostics())
    }
}
