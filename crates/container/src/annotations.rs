//! The members of buffers, as their source declared them.
//!
//! LLVM's types give the nesting and the lengths of arrays. What they lack (names of fields, signs, the shapes of
//! matrices, offsets in constant buffers) is in `!dx.typeAnnotations`, as a list of tags and values for each field.

use hlslc_bitcode::{Type, TypeId};
use rustc_hash::FxHashMap;

use crate::module::{Module, Node};
use crate::{Malformed, Result};

/// The tags of a field's annotation.
pub(crate) mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT: u32 = 7;
    pub const IS_USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_LENGTH: u32 = 13;
}

pub(crate) const REGISTER_BYTES: u32 = 16;
/// How deeply arrays may nest, and structs likewise.
const MAX_DEPTH: usize = 256;

/// Where the offsets of fields come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    Constant,
    Structured,
}

#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub ty: TypeId,
    pub annotation: Node<'a>,
    pub offset: u32,
    /// How many structs it is in.
    depth: usize,
}

impl<'a> Field<'a> {
    pub fn name(self) -> Option<&'a str> {
        self.annotation.tagged(tag::NAME).text()
    }

    /// One of DXIL's component types.
    pub fn component(self) -> u32 {
        self.annotation.tagged(tag::COMPONENT).number()
    }
}

/// What a field holds, inside any arrays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Element {
    Scalar,
    Vector(u32),
    Matrix { rows: u32, columns: u32, is_row_major: bool },
    Struct(TypeId),
}

impl Element {
    /// How many rows or columns lie in memory one after another, and how many scalars each has.
    pub fn lines(self) -> (u32, u32) {
        match self {
            Self::Scalar | Self::Struct(_) => (1, 1),
            Self::Vector(length) => (1, length),
            Self::Matrix { rows, columns, is_row_major: true } => (rows, columns),
            Self::Matrix { rows, columns, is_row_major: false } => (columns, rows),
        }
    }
}

pub(crate) struct Annotations<'a> {
    pub module: &'a Module,
    /// For each struct, its size in a constant buffer and then the annotation of each field.
    structs: FxHashMap<TypeId, Node<'a>>,
}

impl<'a> Annotations<'a> {
    pub fn new(module: &'a Module) -> Self {
        const OF_STRUCTS: u32 = 0;
        let structs = module.list("dx.typeAnnotations").find(|list| list.at(0).number() == OF_STRUCTS);
        let pairs = structs.into_iter().flat_map(|list| list.pairs(1));
        Self { module, structs: pairs.filter_map(|(value, annotation)| Some((value.ty()?, annotation))).collect() }
    }

    /// What a struct takes in a constant buffer; `None` if it has no annotation.
    pub fn constant_bytes(&self, ty: TypeId) -> Option<u32> {
        self.structs.get(&ty).map(|list| list.at(0).number())
    }

    /// The fields of a resource's struct, or none if it is empty or has no annotation.
    pub fn fields(&self, ty: TypeId, packing: Packing) -> Vec<Field<'a>> {
        let Some(list) = self.structs.get(&ty).filter(|list| list.at(0).number() != 0) else { return Vec::new() };
        let field = |((ty, structured), annotation): ((TypeId, u32), Node<'a>)| {
            let offset =
                if packing == Packing::Constant { annotation.tagged(tag::OFFSET).number() } else { structured };
            Field { ty, annotation, offset, depth: 0 }
        };
        self.module.fields_of(ty).zip(list.operands().skip(1)).map(field).collect()
    }

    /// The same for the struct `ty` that `outer` holds.
    pub fn fields_within(&self, outer: Field, ty: TypeId, packing: Packing) -> Result<Vec<Field<'a>>> {
        if outer.depth == MAX_DEPTH {
            return Err(Malformed("a struct that nests more than 256 deep"));
        }
        Ok(self.fields(ty, packing).into_iter().map(|field| Field { depth: outer.depth + 1, ..field }).collect())
    }

    /// The type inside any arrays, and the length of each, the outermost first.
    pub fn strip_arrays(&self, mut ty: TypeId) -> (TypeId, Vec<u32>) {
        let mut lengths = Vec::new();
        while let Type::Array { element, length } = *self.module.ty(ty)
            && lengths.len() < MAX_DEPTH
        {
            lengths.push(length);
            ty = element;
        }
        (ty, lengths)
    }

    /// What a field holds, and the lengths of the arrays that its declaration has.
    pub fn declaration(&self, field: Field) -> (Element, Vec<u32>) {
        const ROW_MAJOR: u32 = 1;
        let (inner, mut lengths) = self.strip_arrays(field.ty);
        let matrix = field.annotation.tagged(tag::MATRIX);
        let annotated_length = field.annotation.tagged(tag::VECTOR_LENGTH).number();
        let inner_type = self.module.ty(inner);
        let element = match *inner_type {
            _ if matrix.exists() => Element::Matrix {
                rows: matrix.at(0).number(),
                columns: matrix.at(1).number(),
                is_row_major: matrix.at(2).number() == ROW_MAJOR,
            },
            _ if annotated_length > 0 => Element::Vector(annotated_length),
            Type::Vector { length, .. } => Element::Vector(length),
            Type::Struct { .. } => Element::Struct(inner),
            _ => Element::Scalar,
        };
        match *inner_type {
            Type::Struct { .. } => {}
            _ if element == Element::Scalar => {}
            Type::Vector { length, .. } => drop_own_dimensions(&mut lengths, element, Some(length)),
            _ => drop_own_dimensions(&mut lengths, element, None),
        }
        (element, lengths)
    }
}

/// A matrix or a vector may itself be stored as arrays, `[4 x <3 x float>]` for a `float3x4`. Removes their lengths.
fn drop_own_dimensions(lengths: &mut Vec<u32>, element: Element, vector_length: Option<u32>) {
    let (lines, line_length) = element.lines();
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

pub(crate) fn whole_registers(bytes: u32) -> u32 {
    bytes.checked_next_multiple_of(REGISTER_BYTES).unwrap_or(0)
}
