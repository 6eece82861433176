//! Makes constant every index that picks a column of a register.
//!
//! Signatures and constant buffers are read a register at a time, and an operation names its column by a constant. A
//! short vector in a value is just its scalars. So an index into any of these becomes a choice among all that it can pick:
//!
//! ```text
//! p = access v, i        p0 = access v, 0;  p1 = access v, 1
//! x = load p             x = select (i == 1), (load p1), (load p0)
//! store p, y             if (i == 0) store p0, y;  if (i == 1) store p1, y
//! ```

use super::{components, convert, defined_functions, scalar_of};
use crate::pointer::{self, Axis, Root};
use hlslc_ir::{Builder, Function, Inst, Module, Op, Scalar, Type, TypeId, Value, Values};
use rustc_hash::FxHashMap;

pub fn run(module: &mut Module) {
    for id in defined_functions(module) {
        let function = &module.functions[id];
        if function.insts.values().any(|inst| indexes_components(module, function, inst)) {
            let mut choices = Choices::default();
            hlslc_opt::edit(module, id, |builder| {
                hlslc_opt::rewrite(builder, &mut |builder, id| choices.expand(builder, id.into()));
            });
        }
    }
}

/// Whether an instruction picks a part of a vector or a matrix by a value.
fn indexes_components(module: &Module, function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::ExtractDynamic => !module.types.is_long_vector(module.type_of(function, function.list(inst.operands)[0])),
        Op::Access => {
            let &[base, index] = function.list(inst.operands) else { return false };
            let aggregate = || module.types[pointer::pointee(module, function, base)];
            index.as_constant().is_none() && matches!(aggregate(), Type::Vector(..) | Type::Matrix { .. })
        }
        _ => false,
    }
}

/// A pointer that is one of several.
#[derive(Clone)]
struct Choice {
    index: Value,
    candidates: Values,
}

/// Each choice, by its first candidate, which stands for it in the instructions that are still to be expanded.
#[derive(Default)]
struct Choices(FxHashMap<Value, Choice>);

impl Choices {
    fn expand(&mut self, builder: &mut Builder, value: Value) -> Option<Value> {
        let inst = *builder.function.definition(value)?;
        let first = *builder.function.list(inst.operands).first()?;
        if let Some(choice) = self.0.get(&first).cloned() {
            return Some(self.distribute(builder, &inst, choice));
        }
        if !indexes_components(builder.module, &builder.function, &inst) {
            return None;
        }
        let index = builder.function.list(inst.operands)[1];
        if inst.op == Op::ExtractDynamic {
            let candidates = components(builder, first);
            return Some(select(builder, index, &candidates));
        }
        // A matrix of one line need not start a register, so even the index of that line must be constant.
        let count = builder.module.types.element_count(builder.pointee(first))?;
        if axis_of(builder, value)? == Axis::Row && count > 1 {
            return None;
        }
        let candidates = (0..count).map(|column| builder.access_at(first, column)).collect();
        Some(self.add(Choice { index, candidates }))
    }

    fn add(&mut self, choice: Choice) -> Value {
        let first = choice.candidates[0];
        if choice.candidates.len() > 1 {
            self.0.insert(first, choice);
        }
        first
    }

    /// Repeats an instruction for each pointer that its first operand may be.
    fn distribute(&mut self, builder: &mut Builder, inst: &Inst, choice: Choice) -> Value {
        let mut operands = Values::from_slice(builder.function.list(inst.operands));
        let mut repeat = |builder: &mut Builder, pointer: Value| {
            operands[0] = pointer;
            builder.emit_with(inst.op, inst.ty, inst.immediate, &operands)
        };
        if inst.op == Op::Store {
            for (&pointer, column) in choice.candidates.iter().zip(0..) {
                let is_chosen = equals(builder, choice.index, column);
                let store = |builder: &mut Builder| {
                    repeat(builder, pointer);
                    Values::new()
                };
                builder.if_else(is_chosen, &[], store, |_| Values::new());
            }
            return Value::ABSENT;
        }
        let candidates: Values = choice.candidates.iter().map(|&pointer| repeat(builder, pointer)).collect();
        match inst.op {
            Op::Access => self.add(Choice { index: choice.index, candidates }),
            _ => select(builder, choice.index, &candidates),
        }
    }
}

/// The axis of the last index of a pointer, if that points into registers.
fn axis_of(builder: &Builder, pointer: Value) -> Option<Axis> {
    let root = Root::of(builder.module, &builder.function, pointer);
    if !root.has_registers(builder.module) {
        return None;
    }
    pointer::steps(builder.module, &builder.function, root, pointer).last().map(|step| step.axis)
}

fn equals(builder: &mut Builder, mut index: Value, number: u64) -> Value {
    if !matches!(scalar_of(builder, index), Scalar::I32 | Scalar::U32) {
        index = convert(builder, index, Scalar::U32);
    }
    let number = builder.module.splat_constant(builder.type_of(index), number);
    builder.emit(Op::Equal, TypeId::BOOL, &[index, number])
}

/// `candidates[index]`, or the first if there is none such.
fn select(builder: &mut Builder, index: Value, candidates: &[Value]) -> Value {
    let mut chosen = candidates[0];
    for (&candidate, number) in candidates.iter().zip(0..).skip(1) {
        let is_chosen = equals(builder, index, number);
        chosen = builder.select(is_chosen, candidate, chosen);
    }
    chosen
}
