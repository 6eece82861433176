//! The rules of Microsoft's validator that a shader can break, as errors in the source.
//!
//! They are checked on the final IR, so that dead code breaks none. The stages and shader models that have each op are
//! checked for both targets, before a back end runs.

mod flow;
mod instructions;
pub mod limits;
mod linear_algebra;
mod memory;

use crate::Options;
use crate::entry::Signatures;
use crate::values::contains;
use hlslc_ir::{EntryPoint, Function, FunctionId, Module, Profile, Shape, Stage, TypeId, Types};
use hlslc_source::{Code, Diagnostic, Interner, Span};
use rustc_hash::FxHashSet;

/// Why an instruction cannot be written.
enum Problem {
    Forbidden(String),
    /// What it does, and the minor version of shader model 6 that allows it.
    NeedsModel(&'static str, u8),
}

type Checked = Result<(), Problem>;

fn forbid(message: impl Into<String>) -> Checked {
    Err(Problem::Forbidden(message.into()))
}

/// A function, as an entry point or an exported function runs it.
struct Context<'a> {
    module: &'a Module,
    function: &'a Function,
    options: &'a Options,
    names: &'a Interner,
    /// Absent in an exported function.
    entry: Option<(&'a EntryPoint, &'a Signatures)>,
}

impl Context<'_> {
    fn stage(&self) -> Option<Stage> {
        self.entry.map(|(entry, _)| entry.stage)
    }

    fn require_model(&self, minor: u8, what: &'static str) -> Checked {
        if self.options.profile.model.minor >= minor { Ok(()) } else { Err(Problem::NeedsModel(what, minor)) }
    }
}

pub struct Checker<'a> {
    module: &'a Module,
    options: &'a Options,
    names: &'a Interner,
    errors: Errors<'a>,
}

/// Reports one error for a place, however many instructions were made of it.
struct Errors<'a> {
    diagnostics: &'a mut Vec<Diagnostic>,
    blamed: FxHashSet<Span>,
}

impl Errors<'_> {
    fn report(&mut self, span: Span, checked: Checked) {
        match checked {
            Ok(()) => {}
            Err(Problem::Forbidden(message)) => self.push(Diagnostic::error(span, message).with_code(Code::Target)),
            Err(Problem::NeedsModel(what, minor)) => {
                let message = format!("{what} needs shader model 6.{minor}");
                self.push(Diagnostic::error(span, message).with_code(Code::NeedsModel));
            }
        }
    }

    fn push(&mut self, error: Diagnostic) {
        if self.blamed.insert(error.span) {
            self.diagnostics.push(error);
        }
    }
}

impl<'a> Checker<'a> {
    pub fn new(
        module: &'a Module,
        options: &'a Options,
        names: &'a Interner,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self { module, options, names, errors: Errors { diagnostics, blamed: FxHashSet::default() } }
    }

    pub fn entry_point(&mut self, entry: &EntryPoint, signatures: &Signatures) {
        for root in [entry.function].into_iter().chain(entry.patch_function) {
            self.code(root, Some((entry, signatures)));
        }
        if let Err(error) = flow::mesh_calls(self.module, entry) {
            self.errors.push(error);
        }
    }

    /// Checks the exported functions, and the names that the linker is given.
    pub fn library(&mut self) {
        let module = self.module;
        for export in &module.exports {
            let function = &module.functions[export.function];
            let parameters = function.parameters.iter().map(|&parameter| function.insts[parameter].ty);
            self.errors.report(
                function.span,
                linkable(&module.types, self.options.profile, parameters.chain([function.result])),
            );
            self.code(export.function, None);
        }
        let entries = module.entry_points.iter().map(|entry| (entry.link_name, entry.span));
        let exports = module.exports.iter().map(|export| (export.link_name, module.functions[export.function].span));
        let mut taken = FxHashSet::default();
        for (name, span) in entries.chain(exports) {
            if !taken.insert(name) {
                let name = self.names.name(name).escape_debug();
                let message = format!("the library already has a function that links as '{name}'");
                self.errors.push(Diagnostic::error(span, message));
            }
        }
    }

    fn code(&mut self, root: FunctionId, entry: Option<(&EntryPoint, &Signatures)>) {
        let Self { module, options, names, .. } = *self;
        let mut counters = memory::Counters::default();
        for id in module.call_tree(root) {
            let function = &module.functions[id];
            let context = Context { module, function, options, names, entry };
            let mut span = function.span;
            for inst in function.instructions() {
                span = function.insts[inst].span.or(span);
                self.errors.report(span, instructions::check(&context, inst));
                if let Err(error) = counters.check(&context, inst) {
                    self.errors.push(error);
                }
            }
            flow::loops_end(function, &mut self.errors);
            if context.stage() == Some(Stage::Node) {
                flow::records_stay_open(function, Function::BODY, &mut Vec::new(), &mut self.errors);
            }
        }
    }
}

/// Whether values of these types can pass between libraries.
fn linkable(types: &Types, profile: Profile, passed: impl Iterator<Item = TypeId>) -> Checked {
    let is_bound_to_shader = |shape| matches!(shape, Shape::RayQuery | Shape::NodeRecord | Shape::NodeOutput);
    for ty in passed {
        if contains(types, ty, is_bound_to_shader) {
            return forbid(
                "a function that a library exports or imports cannot take or return a RayQuery or a node's object",
            );
        }
        if !profile.is_offline() && contains(types, ty, |shape| !shape.is_local()) {
            return forbid(
                "a function that a library exports or imports can take or return a resource only in lib_6_x",
            );
        }
    }
    Ok(())
}
