//! The order on Direct3D of a matrix that is not a member of anything.

use hlslc_ir::{MatrixOrder, Module, Op, Type};

/// A buffer's element has the default order, whatever its template argument says. `Load` reads a matrix from a
/// byte-address buffer by rows, whatever the default is.
pub fn override_bare_matrices(module: &mut Module, default: MatrixOrder) {
    module.types.set_element_order(default);
    for function in module.functions.values_mut() {
        for id in function.insts.keys() {
            let inst = &function.insts[id];
            if inst.op == Op::Load
                && matches!(module.types[inst.ty], Type::Matrix { .. })
                && let Some(pointer) = function.operands(id)[0].as_inst()
                && function.insts[pointer].op == Op::BufferAt
            {
                function.insts[pointer].immediate = 1;
            }
        }
    }
}
