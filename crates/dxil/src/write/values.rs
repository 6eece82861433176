//! The LLVM scalars that stand for each IR value.

use super::callees::{handle_type, hit_type, matrix_type};
use crate::scalars::register_type;
use hlslc_bitcode::{Module as Llvm, TypeId as LlvmType, Value};
use hlslc_ir::{self as ir, Constant, Function, InstId, LinAlgMatrix, Scalar, Shape, Type, TypeId, Types, ValueKind};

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

pub fn scalar_constant(llvm: &mut Llvm, scalar: Scalar, bits: u64) -> Value {
    let bits = match scalar {
        Scalar::MinF16 => half::f16::from_f32(f32::from_bits(bits as u32)).to_bits().into(),
        _ => bits,
    };
    llvm.scalar(register_type(scalar), bits)
}

pub fn vector_constant(
    module: &ir::Module,
    llvm: &mut Llvm,
    scalar: Scalar,
    length: u16,
    constant: &Constant,
) -> Value {
    let component = |index| match *constant_part(module, constant, index) {
        Constant::Scalar(bits) => scalar_constant(llvm, scalar, bits),
        _ => llvm.zero(register_type(scalar)),
    };
    let components: Vec<_> = (0..length.into()).map(component).collect();
    let ty = llvm.types.vector(register_type(scalar), length.into());
    llvm.aggregate(ty, &components)
}

/// Appends the scalars of a constant. What is undefined reads as zero, since the validator rejects almost every use
/// of `undef`.
pub fn flatten(module: &ir::Module, llvm: &mut Llvm, ty: TypeId, constant: &Constant, out: &mut impl Extend<Value>) {
    match (constant, module.types[ty]) {
        (&Constant::Scalar(bits), Type::Scalar(scalar)) => out.extend([scalar_constant(llvm, scalar, bits)]),
        (_, Type::Vector(scalar, length @ 5..)) => {
            out.extend([vector_constant(module, llvm, scalar, length, constant)])
        }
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
        Type::Resource(resource) => match resource.kind.shape() {
            Shape::RayQuery => LlvmType::I32,
            Shape::HitObject => hit_type(llvm),
            Shape::LinAlgMatrix => matrix_type(llvm, LinAlgMatrix::unpack(resource.parameter)),
            _ => handle_type(llvm),
        },
        Type::Vector(scalar, length @ 5..) => llvm.types.vector(register_type(scalar), length.into()),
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
}
