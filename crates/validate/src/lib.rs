//! Checks the instructions that are left after optimisation, for both targets at once.
//!
//! Engines share functions between stages: a vertex shader may call one that samples a texture, as long as it ignores the
//! result. And an argument that must be a constant may become one only by inlining. So these rules are checked when dead
//! code is gone, and not on the source. A back end checks only what its own format forbids.

mod availability;
mod barrier;
mod operands;

use hlslc_ir::{EntryPoint, Family, Function, InstId, Module, ShaderModel, Stage, Target};
use hlslc_source::{Code, Diagnostic, Interner};

/// How many of the calls that lead to an error are shown.
const MOST_NOTED_CALLS: usize = 4;

/// Gives every error, in the order of the source.
pub fn check(module: &Module, target: Target, model: ShaderModel, names: &Interner) -> Result<(), Vec<Diagnostic>> {
    let mut errors: Vec<Diagnostic> = Vec::new();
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
    // One line of the source may have become many instructions.
    errors.sort_by_key(|error| error.span.start());
    errors.dedup_by(|later, earlier| later.span == earlier.span && later.message == earlier.message);
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// A rule that an instruction breaks.
struct Broken {
    code: Code,
    message: String,
}

type Checked = Result<(), Broken>;

fn forbid(code: Code, message: impl Into<String>) -> Checked {
    Err(Broken { code, message: message.into() })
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

    #[cold]
    fn diagnostic(&self, broken: Broken) -> Diagnostic {
        let mut error = Diagnostic::error(self.function.insts[self.id].span, broken.message).with_code(broken.code);
        // The call of the entry point's own function is the wrapper's, and not the author's.
        let calls = self.function.calls_to(self.id).filter(|&(_, call)| call != self.function.span);
        for (callee, call) in calls.take(MOST_NOTED_CALLS) {
            error = error.with_note(call, format!("in this call of '{}'", self.names.name(callee)));
        }
        error
    }
}
