//! The intrinsics that evaluate a pixel shader's input somewhere else. HLSL gives them a value, and the ops need the
//! input that the value was read from.

use crate::context::Context;
use crate::error::Error;
use crate::value::Emitter;
use hlslc_ir::{Components, Constant, Function, InstId, Interpolation, Op, Storage, Type, Value, Values};
use hlslc_source::{Span, Symbol};

pub fn takes_input(op: Op) -> bool {
    matches!(op, Op::EvaluateAtCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex)
}

/// A read of a variable that is taken to give what an earlier store put there.
pub struct Trace {
    store: InstId,
    load: InstId,
    variable: Value,
    path: Values,
    intrinsic: (Symbol, Span),
}

/// Reports the traces that a later store undoes on the next iteration of the loop made since instruction `start`.
pub fn check_loop(context: &mut Context, function: &Function, traces: &[Trace], start: usize) {
    for trace in traces.iter().filter(|it| (it.store.as_u32() as usize) < start && it.load.as_u32() as usize >= start) {
        let mut later = function.insts.keys().skip(trace.load.as_u32() as usize);
        if later.any(|id| store_to(function, id, trace.variable, &trace.path).is_some()) {
            let (name, span) = trace.intrinsic;
            context.fail(span, Error::NotAnInput(context.name(name)));
        }
    }
}

/// What `id` stores and at which indices, if it may change the part of `variable` at `path`.
fn store_to(function: &Function, id: InstId, variable: Value, path: &[Value]) -> Option<(Value, Values)> {
    let may_be_equal = |(x, y): (&Value, &Value)| x == y || x.as_constant().is_none() || y.as_constant().is_none();
    let &[pointer, value] = function.operands_if(Op::Store, id.into())? else { return None };
    let (root, indices) = function.path_of(pointer);
    (root == variable && indices.iter().zip(path).all(may_be_equal)).then_some((value, indices))
}

pub struct Interpolant<'a, 'm> {
    emit: &'a mut Emitter<'m>,
    traces: &'a mut Vec<Trace>,
    name: Symbol,
    op: Op,
    /// The op's operand after the input, if it has one.
    detail: Option<Value>,
    /// Where an input that lacks `nointerpolation` was read, if one was.
    interpolated: Option<Span>,
}

impl<'a, 'm> Interpolant<'a, 'm> {
    pub fn new(
        emit: &'a mut Emitter<'m>,
        traces: &'a mut Vec<Trace>,
        name: Symbol,
        op: Op,
        detail: Option<Value>,
    ) -> Self {
        Self { emit, traces, name, op, detail, interpolated: None }
    }

    /// Applies the intrinsic to `value`, or reports why it cannot.
    pub fn evaluate_checked(mut self, context: &mut Context, value: Value) -> Value {
        let evaluated = self.evaluate(value, &[]);
        if let Some(span) = self.interpolated.filter(|_| self.op == Op::AttributeAtVertex) {
            context.fail(span, Error::Rule("an input that is read at a vertex", "must be 'nointerpolation'"));
        } else if evaluated.is_none() {
            context.fail(self.emit.span, Error::NotAnInput(context.name(self.name)));
        }
        evaluated.unwrap_or(value)
    }

    /// Remakes the part of `value` that the indices in `path` pick, with the op in place of each read of an input.
    fn evaluate(&mut self, value: Value, path: &[Value]) -> Option<Value> {
        let id = value.as_inst()?;
        let (inst, operands) = (self.emit.function.insts[id], Values::from(self.emit.function.operands(id)));
        let prefixed = |index| [index].into_iter().chain(path.iter().copied()).collect::<Values>();
        let whole = match inst.op {
            Op::Extract => {
                let index = self.emit.u32(inst.immediate);
                return self.evaluate(operands[0], &prefixed(index));
            }
            Op::ExtractDynamic => return self.evaluate(operands[0], &prefixed(operands[1])),
            Op::Precise => return self.evaluate(operands[0], path),
            Op::Load => return self.read(id, operands[0], path),
            Op::Construct => {
                if let Some(&part) = path.first().and_then(|&index| operands.get(self.emit.bits(index)? as usize)) {
                    return self.evaluate(part, &path[1..]);
                }
                let parts: Values = operands.iter().map(|&part| self.evaluate(part, &[])).collect::<Option<_>>()?;
                self.emit.construct(inst.ty, &parts)
            }
            Op::Swizzle => {
                let count = self.emit.module.types.element_count(inst.ty)?;
                let components: Vec<_> = (0..count).map(|at| Components(inst.immediate).get(at)).collect();
                let vector = self.evaluate(operands[0], &[])?;
                self.emit.swizzle(vector, &components)
            }
            Op::Convert => {
                let operand = self.evaluate(operands[0], &[])?;
                self.emit.map(Op::Convert, inst.ty, &[operand])
            }
            _ => return None,
        };
        Some(self.narrow(whole, path))
    }

    fn narrow(&mut self, value: Value, path: &[Value]) -> Value {
        path.iter().fold(value, |value, &index| self.emit.element(value, index))
    }

    fn read(&mut self, load: InstId, pointer: Value, rest: &[Value]) -> Option<Value> {
        let (root, mut path) = self.emit.function.path_of(pointer);
        path.extend_from_slice(rest);
        match self.emit.module.constants.get(root) {
            Some(&Constant::Address(global)) => {
                let Storage::Input(input) = &self.emit.module.globals[global].storage else { return None };
                if !input.interpolation.contains(Interpolation::FLAT) {
                    self.interpolated = Some(self.emit.function.insts[load].span);
                }
                Some(self.apply(root, &path))
            }
            _ => {
                let (value, covered) = self.last_stored(load, root, &path)?;
                self.evaluate(value, &path[covered..])
            }
        }
    }

    /// The stored value that holds the part of `variable` at `path` when `load` reads it, if that is certain; and how
    /// much of the path leads to that value.
    fn last_stored(&mut self, load: InstId, variable: Value, path: &[Value]) -> Option<(Value, usize)> {
        let function = &self.emit.function;
        let earlier = function.insts.keys().take(load.as_u32() as usize).rev();
        let mut stores = earlier.filter_map(|id| Some((id, store_to(function, id, variable, path)?)));
        let (store, (value, indices)) = stores.next()?;
        let is_certain = stores.next().is_none() || function.regions[self.emit.region].insts.contains(&store);
        let intrinsic = (self.name, self.emit.span);
        self.traces.push(Trace { store, load, variable, path: path.into(), intrinsic });
        (is_certain && path.starts_with(&indices)).then_some((value, indices.len()))
    }

    fn apply(&mut self, pointer: Value, path: &[Value]) -> Value {
        let ty = self.emit.pointee(pointer);
        if let Type::Scalar(_) | Type::Vector(..) = self.emit.module.types[ty] {
            let operands: Values = [pointer].into_iter().chain(self.detail).collect();
            let value = self.emit.emit(self.op, ty, &operands);
            return self.narrow(value, path);
        } else if let [index, rest @ ..] = path {
            let part = self.emit.access(pointer, *index);
            return self.apply(part, rest);
        }
        let count = self.emit.module.types.element_count(ty).unwrap_or(0);
        let part = |index| {
            let part = self.emit.access_at(pointer, index);
            self.apply(part, &[])
        };
        let parts: Values = (0..count).map(part).collect();
        self.emit.construct(ty, &parts)
    }
}
