//! Where reflection says that a scalar is.

use hlslc::reflect::{Reflection, Type};

use super::shader::{Buffer, Layout};
use super::types::{Leaf, Step};

/// The name of a layout's buffer and the offset of `leaf` in it, if reflection has them.
pub fn locate(reflection: &Reflection, layout: &Layout, leaf: &Leaf) -> Option<(String, u32)> {
    let name = if layout.buffer == Buffer::Globals { "$Globals".to_owned() } else { format!("B{}", layout.number) };
    let contents = reflection.bindings.iter().find(|binding| binding.name == name)?.contents.as_ref()?;
    let (mut ty, mut offset) = (&contents.ty, if layout.buffer == Buffer::Structured { contents.size } else { 0 });
    for step in &leaf.path {
        match (step, ty) {
            (Step::Member(name), _) => {
                let (distance, member) = find_member(reflection, ty, name)?;
                offset += distance;
                ty = member;
            }
            (Step::Index(index), Type::Array { element, stride, .. }) => {
                offset += index * stride;
                ty = element;
            }
            (Step::Index(index), Type::Vector { scalar, .. } | Type::Scalar { scalar }) => {
                offset += index * scalar.bytes()
            }
            (&Step::Cell(row, column), &Type::Matrix { scalar, row_major, stride, .. }) => {
                let (line, component) = if row_major { (row, column) } else { (column, row) };
                offset += line * stride + component * scalar.bytes();
            }
            _ => return None,
        }
    }
    Some((name, offset))
}

/// A member of a struct or of one of its bases, with its offset.
fn find_member<'a>(reflection: &'a Reflection, structure: &Type, name: &str) -> Option<(u32, &'a Type)> {
    let &Type::Struct { index } = structure else { return None };
    reflection.structs[index].members.iter().find_map(|member| match member.name.as_str() {
        "base" => find_member(reflection, &member.ty, name).map(|(offset, ty)| (member.offset + offset, ty)),
        own => (own == name).then_some((member.offset, &member.ty)),
    })
}
