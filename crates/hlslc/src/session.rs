//! The state that all stages of one compilation share.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use hlslc_dxil::RootSignatureCache;
use hlslc_ir::Module;
use hlslc_preprocess::Pragma;
use hlslc_sema::Program;
use hlslc_source::{Code, Diagnostic, Interner, Span};
use hlslc_stack::Stack;

use crate::{Options, Output, Target, warnings};

/// The caller's stack may be small, so the stages after the preprocessor run on one of this size.
const USUAL_STACK: usize = 32 << 20;
/// The usual stack is enough for a shader that is this shallow and this short.
const SHALLOW_DEPTH: u32 = 100;
const FEW_TOKENS: usize = 200_000;
/// Any other shader gets a stack of this size, and more for each level of its syntax tree.
const LARGE_STACK: usize = 256 << 20;
const STACK_PER_LEVEL: usize = 16 << 10;

/// Stacks of the usual size that no compilation is using. Their pages have been touched, so they are cheaper than new ones.
pub(crate) type SpareStacks = Mutex<Vec<Stack>>;

/// A stage has failed, and the output's diagnostics say why.
pub(crate) struct Reported;

/// What the stack that a shader needs depends on.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    /// The depth of the syntax tree.
    pub depth: u32,
    pub tokens: usize,
}

pub(crate) struct Session<'a> {
    pub options: &'a Options,
    pub names: Interner,
    pub pragmas: Vec<Pragma>,
    pub output: Output,
    pub root_signatures: Option<&'a RootSignatureCache>,
    /// Whether anything that the checker found depends on the target.
    pub has_asked_target: bool,
    /// When the current stage began, if the options ask for timings.
    stage_start: Option<Instant>,
}

impl<'a> Session<'a> {
    pub fn new(options: &'a Options, names: Interner) -> Self {
        let stage_start = options.timings.then(Instant::now);
        Self {
            options,
            names,
            pragmas: Vec::new(),
            output: Output::default(),
            root_signatures: None,
            has_asked_target: false,
            stage_start,
        }
    }

    pub fn report(&mut self, error: Diagnostic) -> Reported {
        self.output.diagnostics.push(error);
        Reported
    }

    /// Reports an error that has no place in the source.
    pub fn fail(&mut self, code: Code, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(Span::NONE, message).with_code(code))
    }

    /// Sorts the diagnostics, and lets flags and pragmas silence warnings or make errors of them.
    pub fn settle_diagnostics(&mut self) {
        warnings::settle(&mut self.output.diagnostics, &self.options.warnings, &self.pragmas, &self.output.sources);
    }

    pub fn require_no_errors(&mut self) -> Result<(), Reported> {
        self.settle_diagnostics();
        if self.output.succeeded() { Ok(()) } else { Err(Reported) }
    }

    /// Ends a stage, whose errors get `code` unless they have one.
    pub fn end_stage(&mut self, stage: &'static str, code: Code) {
        for error in self.output.diagnostics.iter_mut().filter(|diagnostic| diagnostic.group.is_none()) {
            error.code.get_or_insert(code);
        }
        if let Some(start) = &mut self.stage_start {
            self.output.timings.push((stage, start.elapsed()));
            *start = Instant::now();
        }
    }

    /// Looks for likely mistakes in a program, unless it has errors.
    pub fn lint(&mut self, program: &Program, module: Option<&Module>) {
        if !self.output.succeeded() {
            return;
        }
        let options = self.options;
        let shader = hlslc_lint::Shader {
            program,
            module,
            names: &self.names,
            stage: options.profile.stage,
            layout: options.spirv.layout,
            bindings: (options.target == Target::Spirv).then_some(&options.spirv.bindings),
        };
        let may_show = |group: &str| warnings::may_show(group, &options.warnings, &self.pragmas);
        shader.check(may_show, &mut self.output.diagnostics);
    }

    /// Takes the stack from `spare` if that has one, and leaves it there.
    pub fn on_usual_stack<T>(
        &mut self,
        spare: &SpareStacks,
        work: impl FnOnce(&mut Self) -> Result<T, Reported>,
    ) -> Result<T, Reported> {
        let stacks = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = stacks().pop();
        let mut stack = reused.map_or_else(|| self.new_stack(USUAL_STACK), Ok)?;
        let result = stack.run(|| work(self));
        stacks().push(stack);
        result
    }

    /// Runs stages that recurse over the tree, moving from the usual stack to a larger one if the shader needs that.
    pub fn on_stack_for<T>(
        &mut self,
        size: Size,
        work: impl FnOnce(&mut Self) -> Result<T, Reported>,
    ) -> Result<T, Reported> {
        if size.depth <= SHALLOW_DEPTH && size.tokens <= FEW_TOKENS {
            return work(self);
        }
        self.new_stack(LARGE_STACK + size.depth as usize * STACK_PER_LEVEL)?.run(|| work(self))
    }

    fn new_stack(&mut self, bytes: usize) -> Result<Stack, Reported> {
        let message = |error| format!("cannot reserve a stack of {} MiB: {error}", bytes >> 20);
        Stack::new(bytes).map_err(|error| self.fail(Code::Limit, message(error)))
    }
}
