//! Moves what both arms of an `If` begin by computing to before the branch.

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
    let insts = function.regions[region].insts.iter().map(|&inst| (inst, function.insts[inst].op.effects()));
    let early =
        insts.take_while(|(_, effects)| !matches!(effects, Effects::Writes | Effects::Synchronizes | Effects::Control));
    early.filter(|(_, effects)| matches!(effects, Effects::Pure | Effects::Reads)).map(|(inst, _)| inst)
}

impl Hoister<'_> {
    fn region(&mut self, region: RegionId) {
        let mut grown: Option<Vec<InstId>> = None;
        for at in 0..self.function.regions[region].insts.len() {
            let inst = self.function.regions[region].insts[at];
            if self.function.insts[inst].op == Op::Control {
                let common = self.control(inst);
                if !common.is_empty() {
                    grown.get_or_insert_with(|| self.function.regions[region].insts[..at].to_vec()).extend(common);
                }
            }
            grown.iter_mut().for_each(|grown| grown.push(inst));
        }
        if let Some(grown) = grown {
            self.function.regions[region].insts = grown;
        }
    }

    /// Gives the instructions that have been taken out of a construct.
    fn control(&mut self, inst: InstId) -> Vec<InstId> {
        self.function.construct(inst).kind.regions().into_iter().for_each(|inner| self.region(inner));
        let ConstructKind::If { then, otherwise } = self.function.construct(inst).kind else { return Vec::new() };
        let function = &*self.function;
        if movable(function, otherwise).next().is_none() {
            return Vec::new();
        }
        self.candidates.clear();
        self.candidates.extend(movable(function, then).map(|inst| (key(function, &self.replacements, inst), inst)));
        let (mut common, mut gone) = (Vec::new(), FxHashSet::default());
        for copy in movable(function, otherwise) {
            let operands = |inst| function.operands(inst).iter().map(|&operand| self.replacements.resolve(operand));
            if let Some(&original) = self.candidates.get(&key(function, &self.replacements, copy))
                && function.insts[original].flags == function.insts[copy].flags
                && operands(original).eq(operands(copy))
            {
                self.replacements.add(copy, original.into());
                gone.insert(copy);
                common.extend(gone.insert(original).then_some(original));
            }
        }
        if !common.is_empty() {
            [then, otherwise]
                .into_iter()
                .for_each(|arm| self.function.regions[arm].insts.retain(|inst| !gone.contains(inst)));
        }
        common
    }
}

fn key(function: &Function, replacements: &Replacements, id: InstId) -> Key {
    let (inst, operands) = (&function.insts[id], function.operands(id));
    let resolved = |operand: Option<&Value>| operand.map(|&operand| replacements.resolve(operand));
    (inst.op, inst.ty, inst.immediate, resolved(operands.first()), resolved(operands.get(2).or(operands.get(1))))
}
