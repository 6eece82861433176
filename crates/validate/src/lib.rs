//! Checks the instructions that are left after optimisation, for both targets at once.
//!
//! Engines share functions between stages: a vertex shader may call one that samples a texture, as long as it ignores the
//! result. And an argument that must be a constant may become one only by inlining. So these rules are checked when dead
//! code is gone, and not on the source. A back end checks only what its own format forbids.
//!
//! One rule comes earlier: an intrinsic that only the other target has is an error wherever an entry point reaches it.

mod availability;
mod barrier;
mod operands;

use hlslc_ir::{EntryPoint, Family, Function, InstId, Module, ShaderModel, Stage, Target};
use hlslc_source::{Code, Diagnostic, Interner, Span, Symbol};

/// How many of the calls that lead to an error are shown.
const MOST_NOTED_CALLS: usize = 4;

/// Checks a module as it was lowered, for intrinsics that belong to one target.
pub fn check_reached(
    module: &Module,
    target: Target,
    model: ShaderModel,
    names: &Interner,
) -> Result<(), Vec<Diagnostic>> {
    // The standard library's own code has no spans until it is inlined, and is checked then.
    let is_exclusive = |function: &Function, id: InstId| {
        let inst = &function.insts[id];
        let is_hit_object = inst.op.family() == Family::HitObject;
        (is_hit_object || !inst.op.exists_on(target) && module.fallback_for(function, id).is_none())
            && !inst.span.is_none()
    };
    if !module.functions.values().any(|function| function.insts.keys().any(|id| is_exclusive(function, id))) {
        return Ok(());
    }
    let mut errors = Vec::new();
    for (root, entry) in module.roots_with_entry_points() {
        for function in module.reached_from([root]).into_iter().map(|id| &module.functions[id]) {
            for id in function.insts.keys().filter(|&id| is_exclusive(function, id)) {
                let site = Site { module, function, id, entry, target, model, names };
                errors.extend(availability::check(&site).err().map(|broken| site.diagnostic(broken)));
            }
        }
    }
    in_source_order(errors)
}

/// Checks a module that the optimiser has inlined and cleared of dead code.
pub fn check(module: &Module, target: Target, model: ShaderModel, names: &Interner) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    for (root, entry) in module.roots_with_entry_points() {
        for function in module.call_tree(root).into_iter().map(|id| &module.functions[id]) {
            for id in function.instructions() {
                let site = Site { module, function, id, entry, target, model, names };
                if let Err(broken) = site.check() {
                    errors.push(site.diagnostic(broken));
                }
            }
        }
    }
    in_source_order(errors)
}

fn in_source_order(mut errors: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    // One line of the source may have become many instructions.
    errors.sort_by_key(|error| error.span.start());
    errors.dedup_by(|later, earlier| later.span == earlier.span && later.message == earlier.message);
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// A rule that an instruction breaks.
struct Broken {
    code: Code,
    message: String,
    /// What is at fault, if that is not the instruction itself.
    span: Option<Span>,
}

type Checked = Result<(), Broken>;

fn forbid(code: Code, message: impl Into<String>) -> Checked {
    Err(Broken { code, message: message.into(), span: None })
}

/// An instruction, and all that the rules ask about its surroundings.
struct Site<'a> {
    module: &'a Module,
    function: &'a Function,
    id: InstId,
    /// Absent in a library's export.
    entry: Option<&'a EntryPoint>,
    target: Target,
    model: ShaderModel,
    names: &'a Interner,
}

impl Site<'_> {
    fn check(&self) -> Checked {
        match self.function.insts[self.id].op.family() {
            Family::Structure | Family::Aggregate | Family::Arithmetic | Family::Math => return Ok(()),
            Family::Barrier => barrier::check(self)?,
            _ => {}
        }
        availability::check(self)?;
        operands::check(self)
    }

    fn stage(&self) -> Option<Stage> {
        self.entry.map(|entry| entry.stage)
    }

    /// What the shader called to get the instruction.
    fn name(&self) -> &str {
        let intrinsic = self.function.intrinsic_of(self.id);
        intrinsic.map_or(self.function.insts[self.id].op.name(), |name| self.names.name(name))
    }

    /// The author's calls that lead to the instruction, innermost first. The entry point's wrapper makes one more.
    fn calls(&self) -> impl Iterator<Item = (Symbol, Span)> {
        self.function.calls_to(self.id).filter(|&(_, call)| call != self.function.span)
    }

    #[cold]
    fn diagnostic(&self, broken: Broken) -> Diagnostic {
        let span = broken.span.unwrap_or(self.function.insts[self.id].span);
        let mut error = Diagnostic::error(span, broken.message).with_code(broken.code);
        for (callee, call) in self.calls().filter(|&(_, call)| call != span).take(MOST_NOTED_CALLS) {
            error = error.with_note(call, format!("in this call of '{}'", self.names.name(callee)));
        }
        error
    }
}
