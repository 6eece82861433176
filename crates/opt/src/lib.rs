//! Optimises the IR and makes it legal for a target.
//!
//! A back end calls [`optimize`], then [`expand`] if it has ops to spell out, then [`finish`].

use hlslc_ir::{Builder, InstId, Module, Target, Value};
use hlslc_source::Diagnostic;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub target: Target,
    /// False at `-Od`.
    pub optimize: bool,
    /// `-Gis`.
    pub all_precise: bool,
}

/// Inlines every call into the entry points and builds SSA.
pub fn optimize(_module: &mut Module, _options: &Options) -> Result<(), Diagnostic> {
    Ok(())
}

/// Offers each instruction to `rule`, in order. It may append code and give the value that replaces the
/// instruction ([`Value::ABSENT`] for one without a result).
pub fn expand(_module: &mut Module, _rule: &mut dyn FnMut(&mut Builder, InstId) -> Option<Value>) {}

/// Folds what [`expand`] made and leaves only what the target can say.
pub fn finish(_module: &mut Module, _options: &Options) -> Result<(), Diagnostic> {
    Ok(())
}
