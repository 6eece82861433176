//! Which values come from a `NonUniformResourceIndex`.

use crate::{ConstructKind, Effects, Function, InstId, LabelId, Op, RegionId, Terminator, Value};
use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

/// An index keeps its mark through arithmetic, joins, later iterations of a loop, and variables in memory.
#[derive(Default)]
pub struct NonUniformValues {
    values: EntitySet<InstId>,
    /// The variables and addresses of globals that a marked value is stored in.
    memory: FxHashSet<Value>,
    /// Whether something was marked that code which is already scanned may read.
    is_stale: bool,
}

impl NonUniformValues {
    pub fn of(function: &Function) -> Self {
        let is_stale = function.insts.values().any(|inst| inst.op == Op::NonUniform);
        let mut found = Self { is_stale, ..Self::default() };
        while std::mem::take(&mut found.is_stale) {
            found.scan(function, Function::BODY);
        }
        found
    }

    pub fn contains(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.values.contains(inst))
    }

    fn scan(&mut self, function: &Function, region: RegionId) {
        for &id in &function.regions[region].insts {
            let op = function.insts[id].op;
            let operands = function.operands(id);
            let is_marked = match op {
                Op::NonUniform => true,
                Op::Load => !self.memory.is_empty() && self.memory.contains(&function.root_of(operands[0])),
                Op::Store => {
                    self.is_stale |= self.contains(operands[1]) && self.memory.insert(function.root_of(operands[0]));
                    false
                }
                Op::Control => {
                    self.scan_construct(function, id);
                    false
                }
                _ => op.effects() == Effects::Pure && operands.iter().any(|&operand| self.contains(operand)),
            };
            if is_marked {
                self.values.insert(id);
            }
        }
        if let Terminator::Jump(label, arguments) = function.regions[region].terminator {
            self.pass(function, function.list(arguments), label);
        }
    }

    fn scan_construct(&mut self, function: &Function, id: InstId) {
        let kind = &function.construct(id).kind;
        match kind {
            ConstructKind::Loop { header, .. } => self.pass(function, function.operands(id), *header),
            ConstructKind::Switch { cases } => {
                for case in cases {
                    self.pass(function, function.list(case.arguments), case.label);
                }
            }
            ConstructKind::If { .. } | ConstructKind::Scope { .. } => {}
        }
        for region in kind.regions() {
            self.scan(function, region);
        }
    }

    fn pass(&mut self, function: &Function, arguments: &[Value], label: LabelId) {
        for (&parameter, &argument) in function.labels[label].parameters.iter().zip(arguments) {
            self.is_stale |= self.contains(argument) && self.values.insert(parameter);
        }
    }
}
