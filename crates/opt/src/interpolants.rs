//! Traces the operands of `EvaluateAttribute*` and `GetAttributeAtVertex` back to a pixel shader's inputs.
//!
//! HLSL hands these intrinsics a value, and both targets need the input that it was read from. In SSA form the way
//! back is plain. It may lead through ops that only rearrange or convert, which are then repeated on the result:
//!
//! ```text
//! v = load @uv                         e = evaluate_at_centroid @uv
//! s = swizzle v.yx               =>    r = swizzle e.yx
//! r = evaluate_at_centroid s
//! ```
//!
//! An op whose operand comes from anything else is left as it is, for the checks to report.

use crate::rewrite::rewrite;
use hlslc_ir::{Builder, InstId, Op, Storage, Type, Value, Values};

pub fn trace(builder: &mut Builder) {
    rewrite(builder, &mut |builder, id: InstId| {
        let op = builder.function.insts[id].op;
        if !op.evaluates_input() {
            return None;
        }
        let operands = Values::from_slice(builder.function.operands(id));
        Tracer { builder, op, detail: operands.get(1).copied() }.evaluate(operands[0], &[])
    });
}

struct Tracer<'a, 'm> {
    builder: &'a mut Builder<'m>,
    op: Op,
    /// The op's operand after the input, if it has one.
    detail: Option<Value>,
}

impl Tracer<'_, '_> {
    /// Remakes the part of `value` that the indices in `path` pick, with the op in place of each read of an input.
    fn evaluate(&mut self, value: Value, path: &[Value]) -> Option<Value> {
        let inst = *self.builder.function.definition(value)?;
        let mut operands = Values::from_slice(self.builder.function.list(inst.operands));
        let after = |index| [index].into_iter().chain(path.iter().copied()).collect::<Values>();
        let traced_operands = match inst.op {
            Op::Load => return self.read(operands[0], path),
            Op::Extract => {
                let index = self.builder.u32(inst.immediate);
                return self.evaluate(operands[0], &after(index));
            }
            Op::ExtractDynamic => return self.evaluate(operands[0], &after(operands[1])),
            Op::Construct if let Some(index) = path.first().and_then(|&it| self.builder.module.constants.bits(it)) => {
                return self.evaluate(*operands.get(index as usize)?, &path[1..]);
            }
            Op::Construct | Op::Swizzle | Op::Convert | Op::Bitcast => &mut operands[..],
            Op::Select => &mut operands[1..],
            _ => return None,
        };
        for operand in traced_operands {
            // Dead-code elimination leaves the components that nothing reads undefined.
            if self.builder.module.constants.get(*operand) != Some(&hlslc_ir::Constant::Undefined) {
                *operand = self.evaluate(*operand, &[])?;
            }
        }
        let whole = self.builder.emit_with(inst.op, inst.ty, inst.immediate, &operands);
        Some(self.narrow(whole, path))
    }

    fn narrow(&mut self, value: Value, path: &[Value]) -> Value {
        path.iter().fold(value, |aggregate, &index| self.builder.element(aggregate, index))
    }

    fn read(&mut self, pointer: Value, rest: &[Value]) -> Option<Value> {
        let global = self.builder.module.global_behind(&self.builder.function, pointer)?;
        let Storage::Input(_) = self.builder.module.globals[global].storage else { return None };
        let (root, mut path) = self.builder.function.path_of(pointer);
        path.extend_from_slice(rest);
        Some(self.apply(root, &path))
    }

    /// The op takes a pointer to a whole scalar or vector, so `path` is followed in memory only as far as that.
    fn apply(&mut self, pointer: Value, path: &[Value]) -> Value {
        let ty = self.builder.pointee(pointer);
        if let Type::Scalar(_) | Type::Vector(..) = self.builder.module.types[ty] {
            let operands: Values = [pointer].into_iter().chain(self.detail).collect();
            let value = self.builder.emit(self.op, ty, &operands);
            return self.narrow(value, path);
        }
        if let [index, rest @ ..] = path {
            let part = self.builder.access(pointer, *index);
            return self.apply(part, rest);
        }
        let count = self.builder.module.types.element_count(ty).unwrap_or(0);
        let part = |index| {
            let part = self.builder.access_at(pointer, index);
            self.apply(part, &[])
        };
        let parts: Values = (0..count).map(part).collect();
        self.builder.emit(Op::Construct, ty, &parts)
    }
}
