//! A builder that takes matrices a row at a time.
//!
//! It computes nothing. But a literal takes the type that it is converted to, and a list of literals is a constant.

use crate::types::BitField;
use hlslc_ir::{Builder, Constant, Flags, Op, Scalar, Shape, Storage, Type, TypeId, Value, Values, evaluate};
use std::ops::{Deref, DerefMut};

pub struct Emitter<'m>(pub Builder<'m>);

impl<'m> Deref for Emitter<'m> {
    type Target = Builder<'m>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Emitter<'_> {
    pub fn shape(&self, value: Value) -> Type {
        self.module.types[self.type_of(value)]
    }

    pub fn scalar_of(&self, value: Value) -> Scalar {
        self.module.types.scalar_of(self.type_of(value)).expect("the value is numeric")
    }

    pub fn bits(&self, value: Value) -> Option<u64> {
        self.module.constants.bits(value)
    }

    /// The storage of the global that a pointer points into.
    pub fn storage_of(&self, pointer: Value) -> Option<&Storage> {
        Some(&self.module.globals[self.module.global_behind(&self.function, pointer)?].storage)
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        if ty == TypeId::VOID { Value::ABSENT } else { self.module.constants.undefined(ty) }
    }

    /// The components, rows, elements or members of an aggregate, or else the value itself.
    pub fn parts(&mut self, value: Value) -> Values {
        match self.module.types.element_count(self.type_of(value)) {
            Some(count) => (0..count).map(|index| self.extract(value, index)).collect(),
            None => [value].into_iter().collect(),
        }
    }

    /// The inverse of [`Self::parts`].
    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let is_known = |&part: &Value| self.module.constants.is_data(part);
        match self.module.types[ty] {
            Type::Scalar(_) => parts[0],
            _ if parts.is_empty() => self.module.zero(ty),
            _ if parts.iter().all(is_known) => self.module.constants.intern(ty, Constant::Composite(parts.into())),
            _ => self.emit(Op::Construct, ty, parts),
        }
    }

    pub fn vector(&mut self, components: &[Value]) -> Value {
        let scalar = self.scalar_of(components[0]);
        let ty = self.module.types.vector(scalar, components.len() as u32);
        self.construct(ty, components)
    }

    pub fn extract(&mut self, aggregate: Value, index: u32) -> Value {
        let ty = self.module.types.element(self.type_of(aggregate), index);
        match self.module.constants.get(aggregate) {
            Some(Constant::Composite(parts)) => parts[index as usize],
            Some(Constant::Zero) => self.module.zero(ty),
            _ => self.0.extract(aggregate, index),
        }
    }

    /// Components of a scalar, a vector or (numbered `4 * row + column`) a matrix.
    pub fn swizzle(&mut self, value: Value, components: &[u32]) -> Value {
        let shape = self.shape(value);
        if let Type::Vector(_, length) = shape {
            if components.iter().copied().eq(0..length.into()) {
                return value;
            } else if components.len() > 1 && length <= 4 && value.as_constant().is_none() {
                return self.0.swizzle(value, components);
            }
        }
        let component = |&component: &u32| match shape {
            Type::Matrix { columns: 1, .. } => self.extract(value, component / 4),
            Type::Matrix { .. } => {
                let row = self.extract(value, component / 4);
                self.extract(row, component % 4)
            }
            Type::Vector(..) => self.extract(value, component),
            _ => value,
        };
        let components: Values = components.iter().map(component).collect();
        self.vector(&components)
    }

    /// A scalar, vector or matrix with `scalar`, which has the right type, in every component.
    pub fn splat(&mut self, ty: TypeId, scalar: Value) -> Value {
        let Some(count) = self.module.types.element_count(ty) else { return scalar };
        let part = self.splat(self.module.types.element(ty, 0), scalar);
        self.construct(ty, &Values::from_elem(part, count as usize))
    }

    /// An op that works by component. Matrices are taken a row at a time, beside the other operands whole.
    pub fn map(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let Type::Matrix { rows, .. } = self.module.types[ty] else { return self.emit(op, ty, operands) };
        let row = |index| {
            let operand = |&operand: &Value| match self.shape(operand) {
                Type::Matrix { .. } => self.extract(operand, index),
                _ => operand,
            };
            let operands: Values = operands.iter().map(operand).collect();
            self.map(op, self.module.types.element(ty, 0), &operands)
        };
        let rows: Values = (0..rows.into()).map(row).collect();
        self.construct(ty, &rows)
    }

    /// [`Self::map`], for an op whose result has the type of its first operand.
    pub fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        self.map(op, self.type_of(operands[0]), operands)
    }

    /// Joins with `op` what `each` gives for the rows of a matrix. Any other value is one row.
    pub fn join_rows(&mut self, op: Op, value: Value, mut each: impl FnMut(&mut Self, Value) -> Value) -> Value {
        let Type::Matrix { .. } = self.shape(value) else { return each(self, value) };
        let rows: Values = self.parts(value).into_iter().map(|row| each(self, row)).collect();
        rows.into_iter().reduce(|x, y| self.apply(op, &[x, y])).expect("a matrix has a row")
    }

    /// The same shape with another component type.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = self.type_of(value);
        let ty = self.module.types.with_scalar(from, scalar);
        if ty == from {
            return value;
        }
        match self.bits(value).and_then(|bits| evaluate(Op::Convert, scalar, self.scalar_of(value), &[bits])) {
            Some(bits) => self.module.constants.scalar(scalar, bits),
            None => self.map(Op::Convert, ty, &[value]),
        }
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        match self.shape(condition) {
            Type::Scalar(_) => self.0.select(condition, then, otherwise),
            _ => self.map(Op::Select, self.type_of(then), &[condition, then, otherwise]),
        }
    }

    fn with_constant(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let scalar = self.scalar_of(value);
        let constant = self.module.constants.scalar(scalar, bits & scalar.mask());
        self.apply(op, &[value, constant])
    }

    pub fn read_bits(&mut self, unit: Value, field: BitField) -> Value {
        let value = if field.scalar == Scalar::Bool { unit } else { self.convert(unit, field.scalar) };
        let size = field.scalar.bits();
        let value = if field.is_signed {
            let raised = self.with_constant(Op::ShiftLeft, value, (size - field.shift - field.width).into());
            self.with_constant(Op::ShiftRight, raised, (size - field.width).into())
        } else {
            let lowered = self.with_constant(Op::ShiftRight, value, field.shift.into());
            self.with_constant(Op::And, lowered, u64::MAX >> (64 - field.width))
        };
        self.convert(value, field.scalar)
    }

    /// `unit` with `value` in the field.
    pub fn write_bits(&mut self, unit: Value, field: BitField, value: Value) -> Value {
        let mask = (u64::MAX >> (64 - field.width)) << field.shift;
        let value = self.convert(value, self.scalar_of(unit));
        let raised = self.with_constant(Op::ShiftLeft, value, field.shift.into());
        let parts = [self.with_constant(Op::And, unit, !mask), self.with_constant(Op::And, raised, mask)];
        self.apply(Op::Or, &parts)
    }

    /// A pointer to a new variable that holds `value`.
    pub fn spill(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let variable = self.variable(ty);
        self.store(variable, value);
        variable
    }

    /// A pointer to the struct or the array in a buffer.
    pub fn contents(&mut self, buffer: Value) -> Value {
        let Type::Resource(resource) = self.shape(buffer) else { unreachable!("only buffers have contents") };
        let ty = match resource.kind.shape() {
            Shape::StructuredBuffer | Shape::NodeRecord => {
                self.module.types.intern(Type::Array(resource.element, None))
            }
            _ => resource.element,
        };
        let pointer = self.module.types.pointer(ty);
        self.emit(Op::BufferContents, pointer, &[buffer])
    }

    /// `value`, computed without inexact rewrites.
    pub fn precise(&mut self, value: Value) -> Value {
        if value.as_constant().is_some() {
            return value;
        }
        let precise = self.0.apply(Op::Precise, &[value]);
        let inst = precise.as_inst().expect("an instruction was emitted");
        self.function.insts[inst].flags |= Flags::PRECISE;
        precise
    }
}
