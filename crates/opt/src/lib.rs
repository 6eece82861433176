//! Optimises the IR and makes it legal for a target.
//!
//! A back end calls [`optimize`], then [`expand`] if it has ops to spell out, then [`finish`]. Nearly all the work
//! is done by one rebuilding walk, which runs a fixed, small number of times with a sweep after each.
//!
//! At every level, what [`finish`] leaves has:
//!
//! - no calls and no [`Op::Precise`](hlslc_ir::Op::Precise);
//! - no private globals but the statics of exports, and every variable at the top of its function;
//! - no resource in a variable, aggregate, select or label parameter;
//! - selects of scalars and vectors only, and dynamic indices on memory and vectors only;
//! - for SPIR-V, no `Scope`, and no jump out of more than the innermost loop or switch;
//! - for DXIL, scalars in every component-wise op, select and label parameter, and in every load and store but those
//!   of buffers, ray payloads, primitive indices and parameters, which may be of vectors and matrices.

mod aliases;
mod coherence;
mod constant_parameters;
mod error;
mod exits;
mod final_form;
mod fold;
mod graph;
mod hoist;
mod nest;
mod precise;
mod resource_choice;
mod rewrite;
mod spill;
mod sweep;
mod unroll_policy;
mod usage;
mod walk;

pub use rewrite::{edit, rewrite};

use fold::Rules;
use hlslc_ir::{Builder, Flags, FunctionId, InstId, Module, Target, Value};
use hlslc_source::Diagnostic;
use sweep::Remains;
use unroll_policy::Round;
use usage::{Tables, Usage};
use walk::{Settings, Unroll};

/// How often [`optimize`] walks again because unrolling has made more indices constant.
const MOST_EXTRA_WALKS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub target: Target,
    /// False at `-Od`, which keeps branches and makes no inexact rewrite.
    pub optimize: bool,
    /// `-Gis`.
    pub all_precise: bool,
}

impl Options {
    /// For the walks after the first, when it is known what is precise and what is dead.
    fn settings(&self) -> Settings<'static> {
        Settings {
            rules: Rules { inexact: self.optimize, scalarize: false },
            tables: Tables::BecomeValues,
            flags: if self.all_precise { Flags::PRECISE } else { Flags::empty() },
            flatten: self.optimize,
            keeps_precise: false,
            unroll: Unroll::Nothing,
        }
    }
}

/// Inlines every call, builds SSA and unrolls loops. Afterwards each use of a resource names its global.
pub fn optimize(module: &mut Module, options: &Options) -> Result<(), Diagnostic> {
    let (mut passes, later) = (Passes::new(module, options, "lowering"), options.settings());
    let unroll = if options.target == Target::Dxil { Unroll::Hinted } else { Unroll::Nothing };
    let first = Settings {
        rules: Rules::default(),
        tables: Tables::StayInMemory,
        flatten: false,
        keeps_precise: true,
        unroll,
        ..later
    };
    let (_, mut remains) = passes.walk(first)?;
    let mut loops = passes.study_loops(remains, Round::First, options);
    passes.each("nesting", |builder| {
        if remains.contains(Remains::PRECISE) {
            precise::spread(&mut builder.function);
        }
        nest::nest(builder);
        if options.optimize {
            hoist::hoist(&mut builder.function);
        }
        Ok(())
    })?;
    for _ in 0..MOST_EXTRA_WALKS {
        let is_useful = !loops.is_empty()
            || remains.intersects(Remains::RESOURCE_CHOICE | Remains::PRECISE)
            || remains.contains(Remains::VARIABLE) && Usage::can_promote(passes.module)?;
        if !is_useful {
            break;
        }
        let outcome;
        (outcome, remains) = passes.walk(Settings { unroll: Unroll::Chosen(&loops), ..later })?;
        if !outcome.has_unrolled {
            break;
        }
        loops = passes.study_loops(remains, Round::Later, options);
    }
    if remains.contains(Remains::RESOURCE_CHOICE) {
        for &root in &passes.roots {
            rewrite::edit(passes.module, root, resource_choice::remove)?;
            sweep::sweep(passes.module, root, options.target);
        }
        passes.verify("removing choices of resource");
        passes.walk(later)?;
    }
    Ok(())
}

/// Offers each instruction to `rule`, in order and with its operands already replaced. The rule may append code
/// and give the value that replaces the instruction ([`Value::ABSENT`] for one without a result).
pub fn expand(module: &mut Module, rule: &mut dyn FnMut(&mut Builder, InstId) -> Option<Value>) {
    for root in module.roots().collect::<Vec<_>>() {
        rewrite::edit(module, root, |builder| rewrite::rewrite(builder, rule));
    }
}

/// Folds what [`expand`] made and leaves only what the target can say.
pub fn finish(module: &mut Module, options: &Options) -> Result<(), Diagnostic> {
    let (mut passes, later) = (Passes::new(module, options, "expansion"), options.settings());
    passes.each("spilling", |builder| {
        spill::spill(builder);
        Ok(())
    })?;
    let rules = Rules { scalarize: options.target == Target::Dxil, ..later.rules };
    passes.walk(Settings { rules, tables: Tables::StayInMemory, ..later })?;
    passes.each("legalising", |builder| {
        if options.target == Target::Spirv {
            exits::legalize(builder);
        }
        final_form::settle(builder)
    })?;
    Ok(())
}

struct Passes<'m> {
    module: &'m mut Module,
    roots: Vec<FunctionId>,
    target: Target,
}

impl<'m> Passes<'m> {
    fn new(module: &'m mut Module, options: &Options, after: &str) -> Self {
        let passes = Self { roots: module.roots().collect(), module, target: options.target };
        passes.verify(after);
        passes
    }

    fn verify(&self, pass: &str) {
        debug_assert_eq!(self.module.verify(), Ok(()), "the IR is broken after {pass}");
    }

    fn walk(&mut self, settings: Settings) -> error::Result<(walk::Outcome, Remains)> {
        let outcome = walk::rebuild(self.module, settings)?;
        self.verify("a walk");
        let remains = self.roots.iter().map(|&root| sweep::sweep(self.module, root, self.target)).collect();
        self.verify("a sweep");
        Ok((outcome, remains))
    }

    /// Looks over the loops, and gives those to unroll.
    fn study_loops(&mut self, remains: Remains, round: Round, options: &Options) -> unroll_policy::Loops {
        let mut loops = unroll_policy::Loops::default();
        if remains.contains(Remains::LOOP) {
            for &root in &self.roots {
                let graph = graph::Graph::of(&self.module.functions[root]);
                if self.target == Target::Dxil {
                    constant_parameters::replace(self.module, root, &graph);
                }
                unroll_policy::choose(self.module, root, &graph, round, options, &mut loops);
            }
        }
        loops
    }

    fn each(&mut self, name: &str, mut pass: impl FnMut(&mut Builder) -> error::Result<()>) -> error::Result<()> {
        self.roots.iter().try_for_each(|&root| rewrite::edit(self.module, root, &mut pass))?;
        self.verify(name);
        Ok(())
    }
}
