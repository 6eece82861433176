//! The types of variables in buffers.

use hlslc_bitcode::TypeId;

use crate::Result;
use crate::annotations::{Annotations, Element, Field, Packing, REGISTER_BYTES, tag, whole_registers};
use crate::budget::Budget;
use crate::module::Node;

/// `D3D_SHADER_VARIABLE_CLASS`.
mod class {
    pub const SCALAR: u32 = 0;
    pub const VECTOR: u32 = 1;
    pub const ROW_MAJOR: u32 = 2;
    pub const COLUMN_MAJOR: u32 = 3;
    pub const OBJECT: u32 = 4;
    pub const STRUCT: u32 = 5;
    pub const BIT_FIELD: u32 = 8;
}

/// The starts of the names by which DXC tells an object from a struct, each with its `D3D_SHADER_VARIABLE_TYPE`.
const OBJECTS: [(&str, u32); 15] = [
    ("SamplerState", 10),
    ("SamplerComparisonState", 10),
    ("TriangleStream", 0),
    ("PointStream", 0),
    ("LineStream", 0),
    ("AppendStructuredBuffer", 50),
    ("ConsumeStructuredBuffer", 51),
    ("ConstantBuffer", 26),
    ("ByteAddressBuffer", 46),
    ("Buffer", 25),
    ("StructuredBuffer", 48),
    ("Texture1D", 6),
    ("Texture2D", 7),
    ("Texture3D", 8),
    ("TextureCube", 9),
];

#[derive(Debug, Clone, Default)]
pub struct Type {
    pub name: String,
    pub shape: Shape,
    /// A struct's fields, or the bit-fields in an integer.
    pub members: Vec<(String, Type)>,
    /// What it takes in a constant buffer.
    pub(super) bytes: u32,
}

/// The numbers of `D3D12_SHADER_TYPE_DESC`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Shape {
    pub class: u32,
    pub scalar: u32,
    pub rows: u32,
    /// For a struct, its scalars; for a bit-field, its bits.
    pub columns: u32,
    /// Of all dimensions together, or 0 if it is no array.
    pub elements: u32,
    pub members: u32,
    /// Within the struct that holds it.
    pub offset: u32,
}

pub(super) struct Types<'a> {
    pub annotations: &'a Annotations<'a>,
    pub budget: &'a Budget,
}

impl Types<'_> {
    pub fn describe(&self, field: Field, packing: Packing) -> Result<Type> {
        let (element, lengths) = self.annotations.declaration(field);
        let (class, rows, columns) = match element {
            Element::Scalar => (class::SCALAR, 1, 1),
            Element::Vector(length) => (class::VECTOR, 1, length),
            Element::Matrix { rows, columns, is_row_major: true } => (class::ROW_MAJOR, rows, columns),
            Element::Matrix { rows, columns, is_row_major: false } => (class::COLUMN_MAJOR, rows, columns),
            Element::Struct(_) => (class::STRUCT, 1, 0),
        };
        let elements = lengths.into_iter().reduce(u32::wrapping_mul).unwrap_or(0);
        let shape = Shape { class, rows, columns, elements, offset: field.offset, ..Shape::default() };
        let mut ty = match element {
            Element::Struct(id) => match object_kind(self.annotations.module.name_of(id)) {
                Some(scalar) => {
                    Type { shape: Shape { class: class::OBJECT, scalar, rows: 0, ..shape }, ..Type::default() }
                }
                None => self.describe_struct(field, id, shape, packing)?,
            },
            _ => self.describe_numeric(field, element, shape),
        };
        self.add_bit_fields(&mut ty, field.annotation)?;
        ty.shape.members = ty.members.len() as u32;
        Ok(ty)
    }

    fn describe_numeric(&self, field: Field, element: Element, shape: Shape) -> Type {
        let (scalar, name, bytes) = scalar(field.component(), self.annotations.module.has_16_bit_types);
        let name = match shape.class {
            class::SCALAR if name == "uint" => "dword".to_owned(),
            class::SCALAR => name.to_owned(),
            class::VECTOR => format!("{name}{}", shape.columns),
            _ => format!("{name}{}x{}", shape.rows, shape.columns),
        };
        // Each line starts a register, and the last is not padded.
        let (lines, line_length) = element.lines();
        let line_bytes = line_length.wrapping_mul(bytes);
        let stride = if bytes > 4 && line_length > 2 { 2 * REGISTER_BYTES } else { REGISTER_BYTES };
        let bytes =
            lines.wrapping_mul(shape.elements.max(1)).wrapping_sub(1).wrapping_mul(stride).wrapping_add(line_bytes);
        Type { name, shape: Shape { scalar, ..shape }, members: Vec::new(), bytes }
    }

    fn describe_struct(&self, outer: Field, id: TypeId, shape: Shape, packing: Packing) -> Result<Type> {
        let name =
            trim_letters(self.annotations.module.name_of(id), &["dx.alignment.legacy.", "hostlayout.", "struct."]);
        let mut ty = Type { name: self.budget.name(Some(name))?, shape, ..Type::default() };
        for field in self.annotations.fields_within(outer, id, packing)? {
            let name = self.budget.name(field.name())?;
            let member = self.describe(field, packing)?;
            let Shape { class, rows, columns, elements, offset, .. } = member.shape;
            if class == class::OBJECT {
                continue;
            }
            let is_empty_struct = columns == 0 && elements == 0;
            if !is_empty_struct {
                let scalars = columns.max(1).wrapping_mul(rows).wrapping_mul(elements.max(1));
                ty.shape.columns = ty.shape.columns.wrapping_add(scalars);
            }
            ty.bytes = offset.wrapping_add(member.bytes);
            ty.members.push((name, member));
        }
        ty.bytes = whole_registers(ty.bytes).wrapping_mul(shape.elements.saturating_sub(1)).wrapping_add(ty.bytes);
        Ok(ty)
    }

    fn add_bit_fields(&self, ty: &mut Type, annotation: Node) -> Result<()> {
        let mut offset = 0_u32;
        for bit_field in annotation.tagged(tag::BIT_FIELDS).operands() {
            let bits = bit_field.tagged(tag::BIT_WIDTH).number();
            let shape = Shape { class: class::BIT_FIELD, columns: bits, offset, ..ty.shape };
            let member = Type { name: self.budget.name(Some(&ty.name))?, shape, ..Type::default() };
            ty.members.push((self.budget.name(bit_field.tagged(tag::NAME).text())?, member));
            offset = offset.wrapping_add(bits);
        }
        Ok(())
    }
}

/// The `D3D_SHADER_VARIABLE_TYPE`, the name and the bytes in a constant buffer of one of DXIL's component types.
fn scalar(component: u32, is_16_bit: bool) -> (u32, &'static str, u32) {
    match component {
        1 => (1, "bool", 4),
        2 if is_16_bit => (58, "int16_t", 2),
        2 => (56, "min16int", 4),
        3 if is_16_bit => (59, "uint16_t", 2),
        3 => (57, "min16uint", 4),
        4 => (2, "int", 4),
        5 => (19, "uint", 4),
        6 => (61, "int64_t", 8),
        7 => (62, "uint64_t", 8),
        8 | 11 | 12 if is_16_bit => (60, "float16_t", 2),
        8 | 11 | 12 => (54, "min16float", 4),
        9 | 13 | 14 => (3, "float", 4),
        10 | 15 | 16 => (39, "double", 8),
        _ => (0, "", 4),
    }
}

fn object_kind(name: &str) -> Option<u32> {
    let name = trim_letters(name, &["class.", "struct."]);
    OBJECTS.iter().find(|object| name.starts_with(object.0)).map(|object| object.1)
}

/// DXC removes any run of the letters of a prefix, so it calls `struct.sun` "n". Applications look for those names.
fn trim_letters<'a>(name: &'a str, prefixes: &[&str]) -> &'a str {
    prefixes.iter().fold(name, |name, prefix| name.trim_start_matches(|letter| prefix.contains(letter)))
}
