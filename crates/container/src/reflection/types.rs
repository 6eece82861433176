//! The types of variables in buffers.
//!
//! LLVM's types give the nesting and the lengths of arrays. What they lack (names of fields, signs, the shapes of
//! matrices, offsets in constant buffers) is in `!dx.typeAnnotations`, as a list of tags and values for each field.

use rustc_hash::FxHashMap;

use super::Budget;
use crate::module::{self, Module, Node, TypeId};
use crate::{Malformed, Result};

/// The tags of a field's annotation.
pub(super) mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT: u32 = 7;
    pub const IS_USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_LENGTH: u32 = 13;
}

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

const REGISTER_BYTES: u32 = 16;
/// How deeply arrays may nest, and structs likewise.
const MAX_DEPTH: usize = 64;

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

/// Where the offsets of fields come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Packing {
    Constant,
    Structured,
}

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub ty: TypeId,
    pub annotation: Node<'a>,
    pub offset: u32,
}

pub(super) struct Types<'a> {
    pub module: &'a Module,
    pub budget: &'a Budget,
    /// For each struct, its size in a constant buffer and then the annotation of each field.
    annotations: FxHashMap<TypeId, Node<'a>>,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a Module, budget: &'a Budget) -> Self {
        const OF_STRUCTS: u32 = 0;
        let structs = module.list("dx.typeAnnotations").find(|list| list.at(0).number() == OF_STRUCTS);
        let pairs = structs.into_iter().flat_map(|list| list.pairs(1));
        let annotations = pairs.filter_map(|(value, annotation)| Some((value.ty()?, annotation))).collect();
        Self { module, budget, annotations }
    }

    /// The fields of a struct, or none if it is empty or has no annotation.
    pub fn fields(&self, ty: TypeId, packing: Packing) -> Vec<Field<'a>> {
        let (module::Type::Struct { fields, .. }, Some(list)) = (self.module.ty(ty), self.annotations.get(&ty)) else {
            return Vec::new();
        };
        if list.at(0).number() == 0 {
            return Vec::new();
        }
        let field = |(&(ty, structured), annotation): (&(TypeId, u32), Node<'a>)| {
            let offset =
                if packing == Packing::Constant { annotation.tagged(tag::OFFSET).number() } else { structured };
            Field { ty, annotation, offset }
        };
        fields.iter().zip(list.operands().skip(1)).map(field).collect()
    }

    /// The type inside any arrays, and the length of each, the outermost first.
    pub fn strip_arrays(&self, mut ty: TypeId) -> (TypeId, Vec<u32>) {
        let mut lengths = Vec::new();
        while let module::Type::Array(element, length) = *self.module.ty(ty)
            && lengths.len() < MAX_DEPTH
        {
            lengths.push(length);
            ty = element;
        }
        (ty, lengths)
    }

    pub fn describe(&self, field: Field, packing: Packing) -> Result<Type> {
        self.describe_nested(field, packing, 0)
    }

    fn describe_nested(&self, field: Field, packing: Packing, depth: usize) -> Result<Type> {
        let (inner, mut lengths) = self.strip_arrays(field.ty);
        let inner_length = match *self.module.ty(inner) {
            module::Type::Vector(_, length) => Some(length),
            _ => None,
        };
        let mut shape = Shape { offset: field.offset, ..numeric_shape(field.annotation, inner_length) };
        if shape.class != class::SCALAR {
            drop_own_dimensions(&mut lengths, shape, inner_length);
        }
        shape.elements = lengths.into_iter().reduce(u32::wrapping_mul).unwrap_or(0);

        let mut ty = match self.module.ty(inner) {
            module::Type::Struct { name, .. } if shape.class == class::SCALAR => match object_kind(name) {
                Some(scalar) => Type {
                    shape: Shape { class: class::OBJECT, scalar, rows: 0, columns: 0, ..shape },
                    ..Type::default()
                },
                None if depth == MAX_DEPTH => return Err(Malformed("a struct that nests more than 64 deep")),
                None => self.describe_struct(inner, name, shape, packing, depth)?,
            },
            _ => self.describe_numeric(field.annotation, shape),
        };
        self.add_bit_fields(&mut ty, field.annotation)?;
        ty.shape.members = ty.members.len() as u32;
        Ok(ty)
    }

    fn describe_numeric(&self, annotation: Node, shape: Shape) -> Type {
        let (scalar, name, bytes) = scalar(annotation.tagged(tag::COMPONENT).number(), self.module.has_16_bit_types);
        let name = match shape.class {
            class::SCALAR if name == "uint" => "dword".to_owned(),
            class::SCALAR => name.to_owned(),
            class::VECTOR => format!("{name}{}", shape.columns),
            _ => format!("{name}{}x{}", shape.rows, shape.columns),
        };
        // Each line starts a register, and the last is not padded.
        let (lines, line_length) = lines(shape);
        let line_bytes = line_length.wrapping_mul(bytes);
        let stride = if bytes > 4 && line_length > 2 { 2 * REGISTER_BYTES } else { REGISTER_BYTES };
        let bytes =
            lines.wrapping_mul(shape.elements.max(1)).wrapping_sub(1).wrapping_mul(stride).wrapping_add(line_bytes);
        Type { name, shape: Shape { scalar, ..shape }, members: Vec::new(), bytes }
    }

    fn describe_struct(&self, id: TypeId, name: &str, shape: Shape, packing: Packing, depth: usize) -> Result<Type> {
        let name = self.budget.name(Some(trim_letters(name, &["dx.alignment.legacy.", "hostlayout.", "struct."])))?;
        let mut ty = Type { name, shape: Shape { class: class::STRUCT, columns: 0, ..shape }, ..Type::default() };
        for field in self.fields(id, packing) {
            let name = self.budget.name(field.annotation.tagged(tag::NAME).text())?;
            let member = self.describe_nested(field, packing, depth + 1)?;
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

pub(super) fn whole_registers(bytes: u32) -> u32 {
    bytes.checked_next_multiple_of(REGISTER_BYTES).unwrap_or(0)
}

/// The class, rows and columns of a matrix or a vector, and those of a scalar for anything else.
fn numeric_shape(annotation: Node, vector_length: Option<u32>) -> Shape {
    const ROW_MAJOR: u32 = 1;
    let matrix = annotation.tagged(tag::MATRIX);
    let annotated_length = Some(annotation.tagged(tag::VECTOR_LENGTH).number()).filter(|&length| length > 0);
    if matrix.exists() {
        let class = if matrix.at(2).number() == ROW_MAJOR { class::ROW_MAJOR } else { class::COLUMN_MAJOR };
        Shape { class, rows: matrix.at(0).number(), columns: matrix.at(1).number(), ..Shape::default() }
    } else if let Some(columns) = annotated_length.or(vector_length) {
        Shape { class: class::VECTOR, rows: 1, columns, ..Shape::default() }
    } else {
        Shape { class: class::SCALAR, rows: 1, columns: 1, ..Shape::default() }
    }
}

/// How many rows or columns lie in memory one after another, and how many scalars each has.
fn lines(shape: Shape) -> (u32, u32) {
    if shape.class == class::COLUMN_MAJOR { (shape.columns, shape.rows) } else { (shape.rows, shape.columns) }
}

/// A matrix or a vector may itself be stored as arrays, `[4 x <3 x float>]` for a `float3x4`. Removes their lengths.
fn drop_own_dimensions(lengths: &mut Vec<u32>, shape: Shape, vector_length: Option<u32>) {
    let (lines, line_length) = lines(shape);
    let own_arrays = if lines == 1 { 1 } else { 2 } - usize::from(vector_length.is_some());
    let holds_exactly_it = |start: &usize| {
        let scalars =
            lengths[*start..].iter().fold(vector_length.unwrap_or(1), |all, &length| all.wrapping_mul(length));
        scalars == lines.wrapping_mul(line_length)
    };
    if let Some(start) = (lengths.len().saturating_sub(own_arrays)..lengths.len()).find(holds_exactly_it) {
        lengths.truncate(start);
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
