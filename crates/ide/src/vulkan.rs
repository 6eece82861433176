//! The templates of the namespace `vk`, which are part of the checker and so have no declaration to show.

use crate::Kind;

pub(crate) struct Template {
    pub name: &'static str,
    pub kind: Kind,
    /// What follows the name.
    parameters: &'static str,
    /// Markdown.
    pub purpose: &'static str,
}

impl Template {
    pub fn usage(&self) -> String {
        format!("vk::{}{}", self.name, self.parameters)
    }
}

const fn ty(name: &'static str, parameters: &'static str, purpose: &'static str) -> Template {
    Template { name, kind: Kind::Type, parameters, purpose }
}

const fn cast(name: &'static str, purpose: &'static str) -> Template {
    Template { name, kind: Kind::Function, parameters: "<T, alignment?>(pointer)", purpose }
}

pub(crate) const TEMPLATES: [Template; 9] = [
    ty("BufferPointer", "<T, alignment?>", "The device address of a `T`, which `Get()` reads and writes."),
    cast("static_pointer_cast", "Turns a `vk::BufferPointer` into one to a base of what it points to."),
    cast("reinterpret_pointer_cast", "Turns a `vk::BufferPointer` into one to any other type."),
    ty("SpirvType", "<opcode, size, alignment, operands...>", "A SPIR-V type that can lie in a buffer."),
    ty("SpirvOpaqueType", "<opcode, operands...>", "A SPIR-V type that has no size."),
    ty("integral_constant", "<T, value>", "An operand of a SPIR-V type that is the id of a constant."),
    ty("Literal", "<constant>", "Makes a `vk::integral_constant` a literal operand of a SPIR-V type."),
    ty(
        "ext_type",
        "<id>",
        "The SPIR-V type that a call of a function with `[[vk::ext_type_def(id, opcode)]]` defines.",
    ),
    ty("ext_result_id", "<T>", "The result of an inline SPIR-V instruction. It is the same as `T`."),
];
