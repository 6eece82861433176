//! How values lie in a byte-address buffer on Vulkan.

use hlslc_ir::{MatrixOrder, Type, TypeId, Types};

use super::{Layouts, Rules};

impl Layouts {
    /// A struct has the size that `struct_rules` give it, and nothing else has padding.
    pub fn packed_size(&mut self, types: &Types, ty: TypeId, struct_rules: Rules) -> u32 {
        let rules = match types[ty] {
            Type::Array(element, length) => {
                return self.packed_size(types, element, struct_rules).saturating_mul(length.unwrap_or(0));
            }
            Type::Struct(_) => struct_rules,
            _ => Rules::Scalar,
        };
        self.of(types, ty, rules, MatrixOrder::default()).size
    }
}
