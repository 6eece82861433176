//! Moves what both arms of an `If` begin by computing to before the branch. This is *code hoisting*.
//!
//! ```text
//! if c { x = a * b; f(x) } else { y = a * b; g(y) }    =>    x = a * b; if c { f(x) } else { g(x) }
//! ```
//!
//! Inner branches go first, so that what leaves one of them can leave the next too.

use crate::replacements::Replacements;
use hlslc_ir::{ConstructKind, Effects, Function, InstId, Op, RegionId, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Enough of an instruction to find the one that may equal it.
type Key = (Op, TypeId, u32, Option<Value>, Option<Value>);

pub fn hoist(function: &mut Function) {
    let mut hoister = Hoister { function, replacements: Replacements::default(), candidates: FxHashMap::default() };
    hoister.region(Function::BODY);
    hoister.replacements.apply(hoister.function);
}

struct Hoister<'a> {
    function: &'a mut Function,
    replacements: Replacements,
    candidates: FxHashMap<Key, InstId>,
}

/// The instructions that can run before their region, because nothing ahead of them branches or writes.
fn movable(function: &Function, region: RegionId) -> impl Iterator<Item = InstId> {
    let insts = function.code_of(region).map(|inst| (inst, function.insts[inst].op.effects()));
    let early =
        insts.take_while(|(_, effects)| !matches!(effects, Effects::Writes | Effects::Synchronizes | Effects::Control));
    early.filter(|(_, effects)| matches!(effects, Effects::Pure | Effects::Reads)).map(|(inst, _)| inst)
}

impl Hoister<'_> {
    fn region(&mut self, region: RegionId) {
        let mut at = 0;
        while let Some(&inst) = self.function.regions[region].insts.get(at) {
            if self.function.insts[inst].op == Op::Control {
                let common = self.control(inst);
                self.function.regions[region].insts.splice(at..at, common.iter().copied());
                at += common.len();
            }
            at += 1;
        }
    }

    /// Gives the instructions that have been taken out of a construct.
    fn control(&mut self, inst: InstId) -> Vec<InstId> {
        for inner in self.function.construct(inst).kind.regions() {
            self.region(inner);
        }
        let ConstructKind::If { then, otherwise } = self.function.construct(inst).kind else { return Vec::new() };
        let function = &*self.function;
        if movable(function, otherwise).next().is_none() {
            return Vec::new();
        }
        self.candidates.clear();
        self.candidates.extend(movable(function, then).map(|inst| (key(function, &self.replacements, inst), inst)));
        let mut common = Vec::new();
        let mut gone = FxHashSet::default();
        for copy in movable(function, otherwise) {
            let operands = |inst| function.operands(inst).iter().map(|&operand| self.replacements.resolve(operand));
            if let Some(&original) = self.candidates.get(&key(function, &self.replacements, copy))
                && function.insts[original].flags == function.insts[copy].flags
                && operands(original).eq(operands(copy))
            {
                self.replacements.add(copy, original.into());
                gone.insert(copy);
                if gone.insert(original) {
                    common.push(original);
                }
            }
        }
        if !common.is_empty() {
            for arm in [then, otherwise] {
                self.function.regions[arm].insts.retain(|inst| !gone.contains(inst));
            }
        }
        common
    }
}

fn key(function: &Function, replacements: &Replacements, id: InstId) -> Key {
    let inst = &function.insts[id];
    let operands = function.operands(id);
    let resolved = |operand: Option<&Value>| operand.map(|&operand| replacements.resolve(operand));
    (inst.op, inst.ty, inst.immediate, resolved(operands.first()), resolved(operands.get(2).or(operands.get(1))))
}
