//! The rules about the matrices of shader model 6.10.

use super::{Checked, Context, forbid};
use hlslc_ir::{InstId, Kind, LinAlgMatrix, Op, Storage, Type, TypeId, Value};

pub fn check(context: &Context, id: InstId) -> Checked {
    let Context { module, function, .. } = *context;
    let inst = &function.insts[id];
    let operands = function.operands(id);
    if let Some(at) = inst.op.position_of(Kind::Pointer) {
        let global = module.global_behind(function, operands[at]);
        if !global.is_some_and(|global| matches!(module.globals[global].storage, Storage::Workgroup)) {
            return forbid("the array that a matrix moves to or from must be groupshared");
        }
    }
    let Some(result) = matrix(context, inst.ty) else { return Ok(()) };
    check_result(result)?;
    if let (Op::LinAlgCopy, &[source, transposes]) = (inst.op, operands)
        && let Some(source) = matrix(context, module.type_of(function, source))
    {
        return check_copy(context, source, result, transposes);
    }
    Ok(())
}

fn matrix(context: &Context, ty: TypeId) -> Option<LinAlgMatrix> {
    match context.module.types[ty] {
        Type::Resource(matrix) => Some(LinAlgMatrix::unpack(matrix.parameter)),
        _ => None,
    }
}

fn check_result(matrix: LinAlgMatrix) -> Checked {
    // Those between the two ranges are normalised or packed.
    if !matches!(matrix.component, 2..=10 | 19..=22) {
        return forbid("the components of a matrix must be integers or floats of 8 to 64 bits");
    }
    let (inner, name) = match matrix.role {
        LinAlgMatrix::LEFT => (matrix.columns, "columns"),
        LinAlgMatrix::RIGHT => (matrix.rows, "rows"),
        _ => return Ok(()),
    };
    let (least, most) = if matrix.scope == LinAlgMatrix::GROUP { (1, 1024) } else { (4, 128) };
    if !(least..=most).contains(&inner) {
        return forbid(format!("a matrix of this use and scope has {least} to {most} {name}, not {inner}"));
    }
    Ok(())
}

fn check_copy(context: &Context, source: LinAlgMatrix, result: LinAlgMatrix, transposes: Value) -> Checked {
    let size = match context.module.constants.bits(transposes) {
        Some(0) => [source.rows, source.columns],
        Some(_) => [source.columns, source.rows],
        None => return forbid("whether a matrix is transposed must be a constant"),
    };
    if source.scope != result.scope || source.scope == LinAlgMatrix::THREAD {
        return forbid("a matrix can be converted only within the scope of a wave or of a thread group");
    }
    if size != [result.rows, result.columns] {
        return forbid("converting a matrix cannot change its size");
    }
    Ok(())
}
