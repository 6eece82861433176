//! The LLVM scalars that stand for each IR value.

use super::callees::hit_type;
use super::scalars::register_type;
use hlslc_bitcode::{Module as Llvm, TypeId as LlvmType, Value};
use hlslc_ir::{self as ir, Constant, Function, InstId, Op, Resource, Scalar, Shape, Type, TypeId, Types, ValueKind};

/// A run in the pool. Aggregates are flattened in order, matrices by rows.
#[derive(Clone, Copy, Default)]
struct Run {
    start: u32,
    length: u32,
}

#[derive(Default)]
pub struct Values {
    insts: Vec<Run>,
    constants: Vec<Run>,
    pool: Vec<Value>,
}

/// How many scalars and handles a value of type `ty` has.
pub fn scalar_count(types: &Types, ty: TypeId) -> u32 {
    match types[ty] {
        Type::Scalar(_) | Type::Resource(_) => 1,
        Type::Vector(_, length) => length.into(),
        Type::Matrix { rows, columns, .. } => u32::from(rows) * u32::from(columns),
        Type::Array(element, length) => scalar_count(types, element).saturating_mul(length.unwrap_or(0)),
        Type::Struct(id) => types.structs[id].members.iter().map(|member| scalar_count(types, member.ty)).sum(),
        Type::Void | Type::Pointer(_) => 0,
    }
}

/// Whether `ty` is, holds or points to an object whose shape `is_wanted`.
pub fn contains(types: &Types, ty: TypeId, is_wanted: fn(Shape) -> bool) -> bool {
    match types[ty] {
        Type::Resource(resource) => is_wanted(resource.kind.shape()),
        Type::Array(inner, _) | Type::Pointer(inner) => contains(types, inner, is_wanted),
        Type::Struct(id) => types.structs[id].members.iter().any(|member| contains(types, member.ty, is_wanted)),
        _ => false,
    }
}

/// How many scalars come before an aggregate's element.
pub fn scalars_before(types: &Types, aggregate: TypeId, index: u32) -> u32 {
    match types[aggregate] {
        Type::Struct(_) => (0..index).map(|member| scalar_count(types, types.element(aggregate, member))).sum(),
        _ => index * scalar_count(types, types.element(aggregate, 0)),
    }
}

pub fn scalar_constant(llvm: &mut Llvm, scalar: Scalar, bits: u64) -> Value {
    let bits = match scalar {
        Scalar::MinF16 => half::f16::from_f32(f32::from_bits(bits as u32)).to_bits().into(),
        _ => bits,
    };
    llvm.scalar(register_type(scalar), bits)
}

/// Appends the scalars of a constant. What is undefined reads as zero, since the validator rejects almost every use
/// of `undef`.
pub fn flatten(module: &ir::Module, llvm: &mut Llvm, ty: TypeId, constant: &Constant, out: &mut impl Extend<Value>) {
    match (constant, module.types[ty]) {
        (&Constant::Scalar(bits), Type::Scalar(scalar)) => out.extend([scalar_constant(llvm, scalar, bits)]),
        (_, Type::Scalar(_) | Type::Resource(_)) => {
            let ty = value_type(&module.types, llvm, ty);
            out.extend([llvm.zero(ty)]);
        }
        _ => {
            for index in 0..module.types.element_count(ty).unwrap_or(0) {
                flatten(module, llvm, module.types.element(ty, index), constant_part(module, constant, index), out);
            }
        }
    }
}

/// The type of each component of a `ty` that can be in a variable.
pub fn value_type(types: &Types, llvm: &mut Llvm, ty: TypeId) -> LlvmType {
    match types[ty] {
        Type::Resource(resource) if resource.kind.shape() == Shape::HitObject => hit_type(llvm),
        _ => register_type(types.scalar_of(ty).unwrap_or(Scalar::U32)),
    }
}

pub fn constant_part<'a>(module: &'a ir::Module, constant: &'a Constant, index: u32) -> &'a Constant {
    match constant {
        Constant::Composite(parts) => module.constants.get(parts[index as usize]).unwrap_or(&Constant::Zero),
        _ => constant,
    }
}

impl Values {
    pub fn new(module: &ir::Module, function: &Function) -> Self {
        Self {
            insts: vec![Run::default(); function.insts.len()],
            constants: vec![Run::default(); module.constants.count()],
            pool: Vec::with_capacity(function.insts.len() + 64),
        }
    }

    /// Makes the scalars of those of `values` that are constants.
    pub fn prepare(&mut self, module: &ir::Module, llvm: &mut Llvm, values: &[ir::Value]) {
        for id in values.iter().filter_map(|value| value.as_constant()) {
            if self.constants[id.as_u32() as usize].length == 0 {
                let start = self.pool.len() as u32;
                flatten(module, llvm, module.constants.type_of(id), &module.constants[id], &mut self.pool);
                self.constants[id.as_u32() as usize] = Run { start, length: self.pool.len() as u32 - start };
            }
        }
    }

    fn run(&self, value: ir::Value) -> Run {
        match value.kind() {
            ValueKind::Constant(id) => self.constants[id.as_u32() as usize],
            ValueKind::Inst(id) => self.insts[id.as_u32() as usize],
        }
    }

    pub fn get(&self, value: ir::Value) -> &[Value] {
        let Run { start, length } = self.run(value);
        &self.pool[start as usize..][..length as usize]
    }

    pub fn set(&mut self, inst: InstId, scalars: &[Value]) {
        self.insts[inst.as_u32() as usize] = Run { start: self.pool.len() as u32, length: scalars.len() as u32 };
        self.pool.extend_from_slice(scalars);
    }

    /// Makes `inst` a part of `whole`.
    pub fn alias(&mut self, inst: InstId, whole: ir::Value, skipped: u32, length: u32) {
        let whole = self.run(whole);
        let length = length.min(whole.length.saturating_sub(skipped));
        self.insts[inst.as_u32() as usize] = Run { start: whole.start + skipped.min(whole.length), length };
    }
}

/// An instruction whose operands have their scalars.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Op,
    pub ty: TypeId,
    pub immediate: u32,
    pub operands: &'a [ir::Value],
    pub module: &'a ir::Module,
    pub function: &'a Function,
    pub values: &'a Values,
}

impl<'a> Instruction<'a> {
    /// Empty if the operand is absent.
    pub fn scalars(&self, operand: usize) -> &'a [Value] {
        self.operands.get(operand).map_or(&[], |&value| self.values.get(value))
    }

    pub fn optional(&self, operand: usize) -> Option<Value> {
        self.scalars(operand).first().copied()
    }

    pub fn value(&self, operand: usize) -> Value {
        self.scalars(operand)[0]
    }

    /// The operand that the op table calls `name`. Empty if it is absent or the op has none.
    pub fn named(&self, name: &str) -> &'a [Value] {
        let position = self.op.operands().and_then(|operands| operands.iter().position(|it| it.name == name));
        position.map_or(&[], |operand| self.scalars(operand))
    }

    pub fn operand_type(&self, operand: usize) -> TypeId {
        self.module.type_of(self.function, self.operands[operand])
    }

    pub fn operand_scalar(&self, operand: usize) -> Scalar {
        self.module.types.scalar_of(self.operand_type(operand)).unwrap_or(Scalar::U32)
    }

    pub fn resource(&self, operand: usize) -> Resource {
        match self.module.types[self.operand_type(operand)] {
            Type::Resource(resource) => resource,
            other => unreachable!("{other:?} is not a resource"),
        }
    }

    pub fn result_scalar(&self) -> Scalar {
        self.module.types.scalar_of(self.ty).unwrap_or(Scalar::U32)
    }

    pub fn result_count(&self) -> u32 {
        scalar_count(&self.module.types, self.ty)
    }
}
