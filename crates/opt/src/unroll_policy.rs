//! Chooses the loops that the next rebuild tries to unroll.
//!
//! | Loop | If a driver can be asked to unroll | If not |
//! |---|---|---|
//! | One whose counter gives a texel offset, which must be a constant | Unrolled | Unrolled |
//! | `[unroll]`, counting in equal steps with one way out | Unrolled | Unrolled |
//! | Any other `[unroll]` | Keeps its hint and its size | Unrolled |
//! | A short one without a hint, where unrolling takes an array out of memory | Stays | Unrolled |
//! | A short one without a hint that runs only a few times | Stays | Unrolled |
//! | A very short one without a hint that indexes a table of constants, or inputs | Stays | Unrolled |

use crate::graph::Graph;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{
    ConstructId, ConstructKind, Family, Function, FunctionId, Hint, InstId, Kind, Module, Op, Storage, Terminator,
    Type, Value, evaluate,
};
use rustc_hash::FxHashSet;

/// How many scalar instructions a loop without a hint may grow to.
const SMALL_LOOP: u32 = 128;
/// The same, where only the loop itself and the loads from a table are saved.
const TINY_LOOP: u32 = 48;
/// A loop that runs at most this often spends much of its time on counting.
const FEW_TRIPS: u32 = 4;

pub type Loops = FxHashSet<(FunctionId, InstId)>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Round {
    /// Loops still have the shape that their author gave them.
    First,
    Later,
}

/// What is in a construct, at any depth.
#[derive(Debug, Clone, Copy, Default)]
struct Contents {
    size: u32,
    lacks_constant: bool,
    indexes_variable: bool,
    indexes_table: bool,
    has_kept_loop: bool,
}

/// A loop that leaves when a comparison of a counter says so.
struct Counter {
    first: Value,
    parameter: Value,
    /// The counter's next value, and the comparison.
    step: InstId,
    test: InstId,
    stays_if: bool,
}

pub fn choose(
    module: &Module,
    id: FunctionId,
    graph: &Graph,
    round: Round,
    options: &crate::Options,
    chosen: &mut Loops,
) {
    let function = &module.functions[id];
    let policy = Policy { module, function, graph, round };
    let mut contents = SecondaryMap::<ConstructId, Contents>::new();
    let key = |control: InstId| ConstructId::from_u32(function.insts[control].immediate);
    // Inner regions come first, so a construct's contents are known when its own region is reached.
    for &(region, owner) in policy.graph.regions.iter().rev() {
        let mut all = owner.map_or_else(Contents::default, |owner| contents[key(owner)]);
        for &inst in &function.regions[region].insts {
            let is_control = function.insts[inst].op == Op::Control;
            let mut own = if is_control { contents[key(inst)] } else { policy.contents_of(inst) };
            if is_control && matches!(function.construct(inst).kind, ConstructKind::Loop { .. }) {
                let is_chosen = policy.wants(inst, own, options);
                if is_chosen {
                    chosen.insert((id, inst));
                }
                own.has_kept_loop |= !is_chosen;
                own.size = own.size.saturating_mul(policy.trip_count(inst, SMALL_LOOP).unwrap_or(1));
            }
            all.size = all.size.saturating_add(own.size);
            all.lacks_constant |= own.lacks_constant;
            all.indexes_variable |= own.indexes_variable;
            all.indexes_table |= own.indexes_table;
            all.has_kept_loop |= own.has_kept_loop;
        }
        if let Some(owner) = owner {
            contents[key(owner)] = all;
        }
    }
}

struct Policy<'a> {
    module: &'a Module,
    function: &'a Function,
    graph: &'a Graph,
    round: Round,
}

impl Policy<'_> {
    fn contents_of(&self, id: InstId) -> Contents {
        let function = self.function;
        let inst = &function.insts[id];
        let operands = function.operands(id);
        let is_dynamic = |at: usize| operands[at].as_inst().is_some();
        let lacks_constant = inst.op.family() == Family::Image && {
            let constant = if inst.op == Op::Gather { Kind::Channel } else { Kind::TexelOffset };
            inst.op.position_of(constant).is_some_and(is_dynamic)
        };
        let indexes_variable = match inst.op {
            Op::Access => is_dynamic(1) && function.operands_if(Op::Variable, function.root_of(operands[0])).is_some(),
            Op::ExtractDynamic => is_dynamic(0),
            Op::Select => matches!(self.module.types[inst.ty], Type::Resource(_)),
            _ => false,
        };
        let indexes_table = match inst.op {
            Op::Access => {
                is_dynamic(1)
                    && self.module.global_behind(function, operands[0]).is_some_and(|global| {
                        matches!(self.module.globals[global].storage, Storage::Constant(_) | Storage::Input(_))
                    })
            }
            Op::ExtractDynamic => !is_dynamic(0),
            _ => false,
        };
        let ty = if inst.op == Op::Store { self.module.type_of(function, operands[1]) } else { inst.ty };
        let is_free = inst.op.is_note()
            || matches!(inst.op, Op::Access | Op::Construct | Op::Extract | Op::Swizzle | Op::Bitcast);
        let size = if is_free { 0 } else { self.module.types.element_count(ty).unwrap_or(1) };
        Contents { size, lacks_constant, indexes_variable, indexes_table, has_kept_loop: false }
    }

    fn wants(&self, control: InstId, contents: Contents, options: &crate::Options) -> bool {
        match self.function.construct(control).hint {
            _ if contents.lacks_constant => true,
            Hint::Unroll(_) if !options.target.has_unroll_hint => true,
            Hint::Unroll(_) => self.round == Round::First && !contents.has_kept_loop && self.is_plain(control),
            Hint::None if options.optimize && !options.target.has_unroll_hint && !contents.has_kept_loop => {
                let size = contents.size.max(1);
                let most_trips = if contents.indexes_variable {
                    SMALL_LOOP / size
                } else {
                    let few = FEW_TRIPS.min(SMALL_LOOP / size);
                    if contents.indexes_table { few.max(TINY_LOOP / size) } else { few }
                };
                self.trip_count(control, most_trips).is_some()
            }
            _ => false,
        }
    }

    /// Whether a loop counts in equal integer steps, and has one way out and one way round.
    fn is_plain(&self, control: InstId) -> bool {
        let construct = self.function.construct(control);
        let ConstructKind::Loop { next, .. } = construct.kind else { return false };
        [construct.merge, next].into_iter().all(|label| self.graph.incoming(label).count() == 1)
            && self.counter(control).is_some_and(|counter| {
                let step = &self.function.insts[counter.step];
                step.op == Op::Add && self.module.types.scalar_of(step.ty).is_some_and(|scalar| scalar.is_integer())
            })
    }

    fn counter(&self, control: InstId) -> Option<Counter> {
        let function = self.function;
        let construct = function.construct(control);
        let ConstructKind::Loop { header, body, continuing, .. } = construct.kind else { return None };
        let Terminator::Jump(_, again) = function.regions[continuing].terminator else { return None };
        let branch = *function.regions[body].insts.iter().find(|&&inst| function.insts[inst].op == Op::Control)?;
        let ConstructKind::If { then, otherwise } = function.construct(branch).kind else { return None };
        let leaves =
            |arm| matches!(function.regions[arm].terminator, Terminator::Jump(label, _) if label == construct.merge);
        let stays_if = [otherwise, then].into_iter().position(leaves)? == 0;
        let test = function.operands(branch)[0].as_inst()?;
        let compared = |value: Value| function.operands_if(Op::Bitcast, value).map_or(value, |operands| operands[0]);
        function.labels[header].parameters.iter().enumerate().find_map(|(at, &parameter)| {
            let parameter = Value::from(parameter);
            let step = self.only_source(function.list(again)[at].as_inst()?)?;
            let is_counter = matches!(*function.operands(step), [x, y] if x == parameter && y.as_inst().is_none())
                && function.operands(test).iter().any(|&operand| compared(operand) == parameter);
            is_counter.then(|| Counter { first: function.operands(control)[at], parameter, step, test, stays_if })
        })
    }

    /// Looks through a parameter that one jump sets. That is how a step in a loop's body reaches its back edge.
    fn only_source(&self, inst: InstId) -> Option<InstId> {
        if self.function.insts[inst].op != Op::Parameter || self.graph.owner(inst).is_none() {
            return Some(inst);
        }
        let mut arguments = self.graph.arguments(self.function, inst);
        match (arguments.next(), arguments.next()) {
            (Some(only), None) => only.as_inst(),
            _ => None,
        }
    }

    /// The most iterations that a loop makes, if that is known and at most `limit`.
    fn trip_count(&self, control: InstId, limit: u32) -> Option<u32> {
        let counter = self.counter(control)?;
        let mut bits = self.module.constants.bits(counter.first)?;
        for count in 0..=limit {
            let is_done = (self.evaluate(counter.test.into(), counter.parameter, bits)? != 0) != counter.stays_if;
            bits = self.evaluate(counter.step.into(), counter.parameter, bits)?;
            if is_done {
                return Some(count);
            }
        }
        None
    }

    /// `value`, where `counter` is `bits`, if it is one op on the counter and constants.
    fn evaluate(&self, value: Value, counter: Value, bits: u64) -> Option<u64> {
        let inst = self.function.definition(value)?;
        let &[x, y] = self.function.list(inst.operands) else { return None };
        let is_counter = x == counter || self.function.operands_if(Op::Bitcast, x) == Some(&[counter]);
        let scalar = |ty| self.module.types.scalar_of(ty);
        let result = scalar(inst.ty)?;
        let operand = scalar(self.module.type_of(self.function, x))?;
        evaluate(inst.op, result, operand, &[is_counter.then_some(bits)?, self.module.constants.bits(y)?])
    }
}
