//! The matrix operations of shader model 6.10.
//!
//! Each takes its op's operands in order. It is overloaded on the types of its result and of its operands, as far as the
//! op table leaves those open, which gives names such as `dx.op.linAlgMatVecMul.v8f16.mC8M8N16U0S0.v16f16`.

use super::arguments::Arguments;
use super::code::{Code, Scalars};
use super::instruction::Instruction;
use super::values::value_type;
use crate::ops::DxOp;
use crate::scalars::register_type;
use hlslc_bitcode::{TypeId as LlvmType, Value};
use hlslc_ir::{Kind, LinAlgMatrix, Type, TypeId, Types, family};
use smallvec::{SmallVec, smallvec};

fn operation(op: family::LinAlg) -> DxOp {
    use family::LinAlg::*;
    match op {
        LinAlgFill => DxOp::LinAlgFillMatrix,
        LinAlgCopy => DxOp::LinAlgCopyConvertMatrix,
        LinAlgLoad => DxOp::LinAlgMatrixLoadFromDescriptor,
        LinAlgStore => DxOp::LinAlgMatrixStoreToDescriptor,
        LinAlgAddToBuffer => DxOp::LinAlgMatrixAccumulateToDescriptor,
        LinAlgLoadShared => DxOp::LinAlgMatrixLoadFromMemory,
        LinAlgStoreShared => DxOp::LinAlgMatrixStoreToMemory,
        LinAlgAddToShared => DxOp::LinAlgMatrixAccumulateToMemory,
        LinAlgLength => DxOp::LinAlgMatrixLength,
        LinAlgCoordinate => DxOp::LinAlgMatrixGetCoordinate,
        LinAlgElement => DxOp::LinAlgMatrixGetElement,
        LinAlgWithElement => DxOp::LinAlgMatrixSetElement,
        LinAlgAccumulatorLayout => DxOp::LinAlgMatrixQueryAccumulatorLayout,
        LinAlgAdd => DxOp::LinAlgMatrixAccumulate,
        LinAlgMultiply => DxOp::LinAlgMatrixMultiply,
        LinAlgMultiplyAdd => DxOp::LinAlgMatrixMultiplyAccumulate,
        LinAlgTransform => DxOp::LinAlgMatVecMul,
        LinAlgTransformAdd => DxOp::LinAlgMatVecMulAdd,
        LinAlgOuterProduct => DxOp::LinAlgMatrixOuterProduct,
        LinAlgConvert => DxOp::LinAlgConvert,
        LinAlgAddVectorToBuffer => DxOp::LinAlgVectorAccumulateToDescriptor,
    }
}

/// `memory` is the address of the first element of the array that the op takes, if it takes one.
pub fn write(code: &mut Code, op: family::LinAlg, inst: &Instruction, memory: Option<Value>) -> Scalars {
    let types = &inst.module.types;
    let mut overloads = SmallVec::<[LlvmType; 4]>::from_iter(overload(code, types, inst.op.result(), inst.ty));
    let mut list = Arguments::default();
    for (declared, &operand) in inst.op.operands().unwrap_or_default().iter().zip(inst.operands) {
        if let (Kind::Pointer, Some(address)) = (declared.kind, memory) {
            overloads.push(code.llvm.types.element(code.llvm.type_of(address)));
            list.push(address);
            continue;
        }
        let ty = inst.module.type_of(inst.function, operand);
        let overload = overload(code, types, declared.kind, ty);
        overloads.extend(overload);
        let scalars = inst.scalars_of(operand);
        list.push(match overload {
            Some(vector) if is_short_vector(types, declared.kind, ty) => code.vector(vector, scalars),
            _ => scalars[0],
        });
    }
    let overload = match overloads[..] {
        [] => LlvmType::VOID,
        [only] => only,
        _ => code.llvm.types.literal_struct(&overloads),
    };
    let call = code.op_as(operation(op), overload, &list);
    match inst.result_count() {
        1 if is_short_vector(types, inst.op.result(), inst.ty) => code.components(call, 1),
        1 => smallvec![call],
        _ => inst.results(code, call),
    }
}

/// Whether an operation has a vector where the rest of the code has its scalars.
fn is_short_vector(types: &Types, kind: Kind, ty: TypeId) -> bool {
    kind == Kind::Numbers && !types.is_long_vector(ty)
}

/// The type in which an operation takes or gives a `ty`, if it is overloaded on what is of that `kind`.
fn overload(code: &mut Code, types: &Types, kind: Kind, ty: TypeId) -> Option<LlvmType> {
    match (kind, types[ty]) {
        (Kind::Any, Type::Scalar(scalar)) => Some(register_type(scalar)),
        (Kind::Numbers, Type::Scalar(scalar) | Type::Vector(scalar, _)) => {
            Some(code.llvm.types.vector(register_type(scalar), types.scalar_count(ty)))
        }
        (Kind::LinAlgMatrix, Type::Resource(matrix)) => {
            let described = (value_type(types, &mut code.llvm, ty), LinAlgMatrix::unpack(matrix.parameter));
            if !code.matrix_types.contains(&described) {
                code.matrix_types.push(described);
            }
            Some(described.0)
        }
        _ => None,
    }
}
