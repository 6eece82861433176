//! Where reflection says that a scalar is.

use hlslc::reflect::{Reflection, Target, Type};

use super::shader::{BufferKind, Layout};
use super::types::{Leaf, Step};

pub struct Location<'a> {
    pub buffer: &'a str,
    pub offset: u32,
    /// DXC's code for Direct3D reads it from somewhere else than DXC's own reflection says. That happens in a constant
    /// buffer's matrix if it starts inside a row, and past the first line of 64-bit values.
    pub is_misread_by_dxc: bool,
}

/// `None` for the buffers whose contents reflection does not describe.
pub fn locate<'a>(reflection: &'a Reflection, layout: &Layout, leaf: &Leaf) -> Option<Location<'a>> {
    let name = layout.buffer_name();
    let binding = reflection.bindings.iter().find(|binding| binding.name == name)?;
    let contents = binding.contents.as_ref()?;
    let (mut offset, mut ty) = match layout.buffer {
        BufferKind::PushConstants => find_member(reflection, &contents.ty, &format!("B{}", layout.number))?,
        BufferKind::Structured => (contents.size, &contents.ty),
        _ => (0, &contents.ty),
    };
    let mut is_misread_by_dxc = false;
    let mut is_later_element = false;
    for step in &leaf.path {
        match (step, ty) {
            (Step::Member(name), _) => {
                let (distance, member) = find_member(reflection, ty, name)?;
                offset += distance;
                is_later_element = false;
                ty = member;
            }
            (Step::Index(index), Type::Array { element, stride, .. }) => {
                offset += index * stride;
                is_later_element |= *index > 0;
                ty = element;
            }
            (Step::Index(index), Type::Vector { scalar, .. } | Type::Scalar { scalar }) => {
                offset += index * scalar.bytes()
            }
            (&Step::Cell(row, column), &Type::Matrix { scalar, row_major, stride, .. }) => {
                let (line, component) = if row_major { (row, column) } else { (column, row) };
                is_misread_by_dxc = reflection.target == Target::Dxil
                    && layout.buffer != BufferKind::Structured
                    && (offset % 16 != 0 || scalar.bytes() == 8 && (line > 0 || is_later_element));
                offset += line * stride + component * scalar.bytes();
            }
            _ => return None,
        }
    }
    Some(Location { buffer: &binding.name, offset, is_misread_by_dxc })
}

/// A member of a struct or of one of its bases, with its offset.
fn find_member<'a>(reflection: &'a Reflection, structure: &Type, name: &str) -> Option<(u32, &'a Type)> {
    let &Type::Struct { index } = structure else { return None };
    reflection.structs[index].members.iter().find_map(|member| match member.name.as_str() {
        "base" => find_member(reflection, &member.ty, name).map(|(offset, ty)| (member.offset + offset, ty)),
        own => (own == name).then_some((member.offset, &member.ty)),
    })
}
