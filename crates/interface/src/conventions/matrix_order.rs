//! The order of a matrix that is not a member of anything: a buffer's element, or what `Load` and `Store` take.

use hlslc_ir::{MatrixOrder, Module, Op, Type};

/// Direct3D stores a matrix to a byte-address buffer in the default order, and always loads one by rows.
pub fn order_raw_accesses(module: &mut Module, default: MatrixOrder) {
    for function in module.functions.values_mut() {
        for id in function.insts.keys() {
            let inst = function.insts[id];
            match inst.op {
                Op::BufferAt => function.insts[id].immediate = (default == MatrixOrder::RowMajor).into(),
                Op::Load if matches!(module.types[inst.ty], Type::Matrix { .. }) => {
                    let pointer = function.operands(id)[0].as_inst();
                    if let Some(pointer) = pointer.filter(|&pointer| function.insts[pointer].op == Op::BufferAt) {
                        function.insts[pointer].immediate = 1;
                    }
                }
                _ => {}
            }
        }
    }
}
