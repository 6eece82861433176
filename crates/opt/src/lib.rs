//! Optimises the IR and makes it legal for a target.
//!
//! The pipeline calls [`optimize`], checks what is left, lets the back end [`expand`] what its format cannot say, and
//! calls [`finish`]. All that this crate knows of the target is its [`TargetDescription`].
//!
//! Nearly all the work is done by one pass, `rebuild`, which copies a function and on the way inlines, builds SSA form,
//! folds, numbers values and unrolls. It runs twice for most shaders and never more than six times, with dead-code
//! elimination after each. It runs at `-Od` too, because resources are values and only inlining makes them legal.
//!
//! At every level, what [`finish`] leaves has:
//!
//! - no calls but those of `[noinline]` functions, whose pointer arguments are whole variables;
//! - no `Combine`, `Interleave` or `Precise`, no `Unset` constant, and no op that has a fallback;
//! - no private globals but those that outlive a call, and every variable at the top of its function;
//! - no resource in a variable, aggregate, select or label parameter;
//! - selects of scalars and vectors only, and dynamic indices on memory and vectors only;
//! - without [far jumps](TargetDescription::has_far_jumps), no `Scope`, and no jump out of more than the innermost loop
//!   or switch;
//! - without [vectors](TargetDescription::has_vectors), scalars in every component-wise op, select and label parameter,
//!   and in every load and store but those of buffers, ray payloads, primitive indices and parameters. Vectors of more
//!   than four components are exempt.
//!
//! Notes for a debugger pass through all this, and change nothing unless optimisation is off. Once the code is final,
//! [`plan_steps`] takes them out of it.

mod coherence;
mod common_factors;
mod constant_loads;
mod constant_parameters;
mod dead_code;
mod early_exits;
mod error;
mod final_form;
mod fold;
mod footprint;
mod graph;
mod hoist;
mod interpolants;
mod invariant_bools;
mod jump_threading;
mod noinline;
mod precise;
mod products;
mod rebuild;
mod replacements;
mod resource_choice;
mod rewrite;
mod short_circuits;
mod shown_constants;
mod spill;
mod steps;
mod structured_jumps;
mod target;
#[cfg(test)]
mod tests;
mod uniformity;
mod unroll_policy;
mod usage;
mod zero_fill;

pub use noinline::INLINED_NOINLINE;
pub use rewrite::{edit, rewrite};
pub use steps::plan_steps;
pub use target::TargetDescription;

// The unit tests share their targets with the integration tests, which know this crate by its name.
#[cfg(test)]
extern crate self as hlslc_opt;

use dead_code::Leftovers;
use error::Result;
use hlslc_ir::{Builder, FunctionId, InstId, Module, Value};
use hlslc_source::Diagnostic;
use rebuild::{Phase, Unroll};
use unroll_policy::{Loops, Round};
use usage::Usage;

/// How often [`optimize`] rebuilds again because unrolling has made more indices constant.
const MOST_EXTRA_REBUILDS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub target: &'static TargetDescription,
    /// False at `-Od`, which keeps branches and makes no inexact rewrite.
    pub optimize: bool,
    /// `-Gis`.
    pub all_precise: bool,
    /// `-all-resources-bound`: a constant buffer may be read where the source does not read it.
    pub all_resources_bound: bool,
}

/// Inlines calls, builds SSA form, unrolls loops and removes dead code. Afterwards each use of a resource names its
/// global. Ops that the target lacks are still there, so that they can be checked by their own names.
pub fn optimize(
    module: &mut Module,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> std::result::Result<(), Diagnostic> {
    let mut passes = Passes { module, options };
    passes.verify("lowering");
    noinline::decide(passes.module, warnings)?;
    Ok(passes.optimize()?)
}

/// Offers each instruction to `rule`, in order and with its operands already replaced. The rule may append code
/// and give the value that replaces the instruction ([`Value::ABSENT`] for one without a result).
///
/// Before [`finish`], the rule also sees the fallback functions, which are as lowering made them.
pub fn expand(module: &mut Module, rule: &mut dyn FnMut(&mut Builder, InstId) -> Option<Value>) {
    for id in [module.functions_in_use(), module.fallback_functions()].concat() {
        edit(module, id, |builder| rewrite(builder, rule));
    }
}

/// Inlines the fallbacks of the ops that the target lacks, folds what [`expand`] made, and leaves only what the target
/// can say.
pub fn finish(module: &mut Module, options: &Options) -> std::result::Result<(), Diagnostic> {
    let mut passes = Passes { module, options };
    passes.verify("expansion");
    Ok(passes.finish()?)
}

struct Passes<'a> {
    module: &'a mut Module,
    options: &'a Options,
}

impl Passes<'_> {
    fn optimize(&mut self) -> Result<()> {
        let unroll = if self.options.target.has_unroll_hint { Unroll::Nothing } else { Unroll::Hinted };
        let mut leftovers = self.rebuild(Phase::First, unroll)?.leftovers;
        let mut loops = self.choose_loops(leftovers, Round::First);
        let optimizes = self.options.optimize;
        self.each_function("shaping", |builder| {
            if leftovers.contains(Leftovers::PRECISE) {
                precise::spread(&mut builder.function);
            }
            if optimizes {
                jump_threading::thread(builder);
            }
            early_exits::nest(builder);
            if optimizes {
                hoist::hoist(&mut builder.function);
            }
            Ok(())
        })?;
        for _ in 0..MOST_EXTRA_REBUILDS {
            let is_useful = !loops.is_empty()
                || leftovers.intersects(Leftovers::RESOURCE_CHOICE | Leftovers::PRECISE)
                || leftovers.contains(Leftovers::VARIABLE) && Usage::can_promote(self.module)?;
            if !is_useful {
                break;
            }
            let rebuilt = self.rebuild(Phase::Middle, Unroll::Chosen(&loops))?;
            leftovers = rebuilt.leftovers;
            if !rebuilt.has_unrolled {
                break;
            }
            loops = self.choose_loops(leftovers, Round::Later);
        }
        if leftovers.contains(Leftovers::RESOURCE_CHOICE) {
            self.remove_resource_choices()?;
        }
        if leftovers.contains(Leftovers::INTERPOLANT) {
            self.each_function("tracing interpolants", |builder| {
                interpolants::trace(builder);
                Ok(())
            })?;
            self.remove_dead_code();
        }
        Ok(())
    }

    fn remove_resource_choices(&mut self) -> Result<()> {
        for id in self.module.functions_in_use() {
            edit(self.module, id, resource_choice::remove)?;
        }
        // The pointers into chosen resources are dead now, and their types no longer fit their operands.
        self.remove_dead_code();
        self.rebuild(Phase::Middle, Unroll::Nothing)?;
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let has_vectors = self.options.target.has_vectors;
        let may_regroup = self.options.optimize && products::may_regroup(self.module);
        if self.options.optimize {
            self.each_function("moving and regrouping", |builder| {
                constant_loads::gather(builder);
                if may_regroup {
                    products::regroup(builder);
                }
                Ok(())
            })?;
        }
        self.each_function("spilling", |builder| {
            spill::spill(builder);
            if !has_vectors {
                zero_fill::use_loops(builder);
            }
            Ok(())
        })?;
        self.rebuild(Phase::Last, Unroll::Nothing)?;
        if self.options.optimize {
            self.each_function("tidying", |builder| {
                if may_regroup {
                    common_factors::share(builder);
                }
                short_circuits::nest(builder);
                Ok(())
            })?;
        }
        self.module.fallbacks = Default::default();
        let has_far_jumps = self.options.target.has_far_jumps;
        self.each_function("legalising", |builder| {
            if !has_far_jumps {
                structured_jumps::legalize(builder);
            }
            final_form::settle(builder)
        })?;
        if !self.options.target.carries_invariant_bools {
            invariant_bools::carry_invariant_bools_as_integers(self.module);
            self.verify("widening bools");
        }
        Ok(())
    }

    fn verify(&self, pass: &str) {
        debug_assert_eq!(self.module.verify(), Ok(()), "the IR is broken after {pass}");
    }

    /// Rebuilds every function in use, and removes the dead code that this leaves.
    fn rebuild(&mut self, phase: Phase, unroll: Unroll) -> Result<Rebuilt> {
        let has_unrolled = rebuild::rebuild(self.module, self.options, phase, unroll)?;
        self.verify("rebuilding");
        Ok(Rebuilt { has_unrolled, leftovers: self.remove_dead_code() })
    }

    fn remove_dead_code(&mut self) -> Leftovers {
        let mut leftovers = Leftovers::empty();
        for id in self.module.functions_in_use() {
            leftovers |= dead_code::eliminate(self.module, id, self.options);
        }
        self.verify("dead-code elimination");
        leftovers
    }

    /// Looks over the loops, and gives those to unroll.
    fn choose_loops(&mut self, leftovers: Leftovers, round: Round) -> Loops {
        let mut loops = Loops::default();
        if !leftovers.contains(Leftovers::LOOP) {
            return loops;
        }
        for id in self.module.functions_in_use() {
            let graph = graph::Graph::of(&self.module.functions[id]);
            if !self.options.target.reflects_dead_values {
                constant_parameters::replace(self.module, id, &graph);
            }
            unroll_policy::choose(self.module, id, &graph, round, self.options, &mut loops);
        }
        loops
    }

    fn each_function(&mut self, name: &str, mut pass: impl FnMut(&mut Builder) -> Result<()>) -> Result<()> {
        let functions: Vec<FunctionId> = self.module.functions_in_use();
        for id in functions {
            edit(self.module, id, &mut pass)?;
        }
        self.verify(name);
        Ok(())
    }
}

/// What a rebuild came across, which decides the passes after it.
struct Rebuilt {
    has_unrolled: bool,
    leftovers: Leftovers,
}
