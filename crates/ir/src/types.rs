//! Interned types.

use crate::{Resource, ResourceOrigin, SpirvDecoration, SpirvType};
use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StructId(u32);
entity_impl!(StructId, "struct");

/// The `Min` kinds have 32 bits, of which a driver may keep as few as 16.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    MinI16,
    MinU16,
    MinF16,
}

impl Scalar {
    /// As HLSL spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I16 => "int16_t",
            Self::U16 => "uint16_t",
            Self::I32 => "int",
            Self::U32 => "uint",
            Self::I64 => "int64_t",
            Self::U64 => "uint64_t",
            Self::F16 => "half",
            Self::F32 => "float",
            Self::F64 => "double",
            Self::MinI16 => "min16int",
            Self::MinU16 => "min16uint",
            Self::MinF16 => "min16float",
        }
    }

    pub const ALL: [Self; 13] = {
        use Scalar::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64, MinI16, MinU16, MinF16]
    };

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::MinF16)
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64 | Self::MinI16)
    }

    #[inline]
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64 | Self::MinU16)
    }

    pub fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub fn is_min_precision(self) -> bool {
        matches!(self, Self::MinI16 | Self::MinU16 | Self::MinF16)
    }

    /// The width in memory and in constants.
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I64 | Self::U64 | Self::F64 => 64,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 | Self::MinI16 | Self::MinU16 | Self::MinF16 => 32,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// Two components or more: HLSL's one-component vectors are scalars.
    Vector(Scalar, u16),
    /// Any shape from 1x1 up. A row of one column is a scalar.
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
    },
    /// An element and a length, which only resource arrays and buffer contents lack.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Pointer(TypeId),
    Resource(Resource),
}

/// How a matrix lies in memory, in HLSL's terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum MatrixOrder {
    #[default]
    ColumnMajor,
    RowMajor,
}

impl MatrixOrder {
    /// How many rows or columns a matrix is stored as, and the components in each.
    pub fn lines(self, rows: u8, columns: u8) -> (u32, u32) {
        match self {
            Self::RowMajor => (rows.into(), columns.into()),
            Self::ColumnMajor => (columns.into(), rows.into()),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Struct {
    pub name: Symbol,
    /// Base classes come first. Neighbouring bit-fields share one member.
    pub members: Vec<Member>,
}

#[derive(Debug, Clone)]
pub struct Member {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    /// Of the matrix, or array of matrices, that this member is.
    pub order: MatrixOrder,
    pub is_base: bool,
    /// It is declared as an enum or with a minimum precision. Direct3D aligns such a member of a struct in a constant
    /// buffer to four bytes, whatever its width.
    pub is_word_aligned: bool,
    /// In bytes, from `packoffset` or `register(c)`.
    pub pack_offset: Option<u32>,
    /// In bytes, from `[[vk::offset]]`.
    pub vulkan_offset: Option<u32>,
    /// The bit-fields that share this member, for reflection: each one's name and width, lowest first.
    pub bit_fields: Vec<(Symbol, u32)>,
    /// How often Vulkan counts this member in the size of its struct, which is once unless it holds bit-fields.
    pub times_counted: u32,
    /// One of those that the other target puts in another word.
    pub unportable_bit_field: Option<(Symbol, Span)>,
    pub declared: Declared,
    pub decorations: Vec<SpirvDecoration>,
}

/// What reflection tells of a member's declaration, and its type in the IR does not.
#[derive(Debug, Clone, Copy, Default)]
pub struct Declared {
    /// True of a vector of one component too.
    pub is_vector: bool,
    /// It is an enum that names no underlying type and has no negative enumerator.
    pub is_unsigned_enum: bool,
    /// Of a uniform in a namespace, such as `Scene::exposure`.
    pub qualified_name: Option<Symbol>,
}

impl Member {
    pub fn new(name: Symbol, span: Span, ty: TypeId) -> Self {
        Self {
            name,
            span,
            ty,
            order: MatrixOrder::default(),
            is_base: false,
            is_word_aligned: false,
            pack_offset: None,
            vulkan_offset: None,
            bit_fields: Vec::new(),
            times_counted: 1,
            unportable_bit_field: None,
            declared: Declared::default(),
            decorations: Vec::new(),
        }
    }
}

/// The options of a compilation that move members.
#[derive(Debug, Clone, Copy, Default)]
pub struct Packing {
    /// Of a matrix whose declaration names none.
    pub default_order: MatrixOrder,
    pub has_16_bit_types: bool,
}

#[derive(Debug, Clone)]
pub struct Types {
    pub packing: Packing,
    types: PrimaryMap<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
    pub structs: PrimaryMap<StructId, Struct>,
    opaque: FxHashMap<TypeId, SpirvType>,
    /// The structs that stand for the members of a `cbuffer`, a `tbuffer` or `$Globals`.
    pub blocks: FxHashMap<TypeId, ResourceOrigin>,
    /// What Direct3D calls each struct that it does not simply call `struct.` and its name.
    pub spellings: FxHashMap<TypeId, Symbol>,
}

/// Void, then each scalar with its three short vectors, have fixed ids and are never hashed.
impl Default for Types {
    fn default() -> Self {
        let mut types = PrimaryMap::with_capacity(128);
        types.push(Type::Void);
        for scalar in Scalar::ALL {
            types.push(Type::Scalar(scalar));
            for length in 2..=4 {
                types.push(Type::Vector(scalar, length));
            }
        }
        Self {
            packing: Packing::default(),
            types,
            ids: FxHashMap::default(),
            structs: PrimaryMap::new(),
            opaque: FxHashMap::default(),
            blocks: FxHashMap::default(),
            spellings: FxHashMap::default(),
        }
    }
}

impl TypeId {
    pub const VOID: Self = Self(0);
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const I32: Self = Self::scalar(Scalar::I32);
    pub const U32: Self = Self::scalar(Scalar::U32);
    pub const F32: Self = Self::scalar(Scalar::F32);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self(1 + 4 * scalar as u32)
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Vector(scalar, length @ 1..=4) => TypeId(TypeId::scalar(scalar).0 + u32::from(length) - 1),
            _ => *self.ids.entry(ty).or_insert_with(|| self.types.push(ty)),
        }
    }

    /// A scalar if `length` is 1.
    pub fn vector(&mut self, scalar: Scalar, length: u32) -> TypeId {
        self.intern(Type::Vector(scalar, length as u16))
    }

    pub fn pointer(&mut self, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(pointee))
    }

    pub fn add_struct(&mut self, structure: Struct) -> TypeId {
        let id = self.structs.push(structure);
        self.intern(Type::Struct(id))
    }

    /// A type that only SPIR-V can describe. To all but that back end it is a struct that cannot be taken apart: it has
    /// no members and no [`element_count`](Self::element_count).
    pub fn add_spirv(&mut self, name: Symbol, description: SpirvType) -> TypeId {
        let ty = self.add_struct(Struct { name, members: Vec::new() });
        self.opaque.insert(ty, description);
        ty
    }

    pub fn spirv(&self, ty: TypeId) -> Option<&SpirvType> {
        self.opaque.get(&ty)
    }

    /// Replaces the description that [`add_spirv`](Self::add_spirv) was given.
    pub fn describe_spirv(&mut self, ty: TypeId, description: SpirvType) {
        self.opaque.insert(ty, description);
    }

    /// What `ty` points to, if it is a `vk::BufferPointer`.
    #[inline]
    pub fn address_target(&self, ty: TypeId) -> Option<TypeId> {
        self.spirv(ty)?.target
    }

    /// Gives the elements of all buffers one matrix order. Types that differed only in that keep their own ids.
    pub fn set_element_order(&mut self, order: MatrixOrder) {
        for id in self.types.keys() {
            if let Type::Resource(resource) = self[id]
                && matches!(self[self.innermost(resource.element)], Type::Matrix { .. })
            {
                self.types[id] = Type::Resource(Resource { order, ..resource });
            }
        }
    }

    /// Whether values of a type name something outside the shader, and so cannot be stored or chosen between.
    #[inline]
    pub fn is_handle(&self, ty: TypeId) -> bool {
        let Type::Resource(resource) = self[ty] else { return false };
        !resource.kind.shape().is_local()
    }

    /// Whether `ty` is a vector of more than four components.
    #[inline]
    pub fn is_long_vector(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Vector(_, 5..))
    }

    /// Whether a value of one type may stand where the other is expected. A resource keeps the matrix order and the
    /// normalisation that its global was declared with, whatever the variables that it passes through say.
    pub fn are_interchangeable(&self, first: TypeId, second: TypeId) -> bool {
        match (self[first], self[second]) {
            (Type::Resource(first), Type::Resource(second)) => first.kind == second.kind,
            _ => first == second,
        }
    }

    /// The component type of a scalar, vector or matrix.
    #[inline]
    pub fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        match self[ty] {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    #[inline]
    pub fn pointee(&self, pointer: TypeId) -> Option<TypeId> {
        match self[pointer] {
            Type::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    /// How many components, rows, elements or members an aggregate of known length has.
    #[inline]
    pub fn element_count(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Vector(_, length) => Some(length.into()),
            Type::Matrix { rows, .. } => Some(rows.into()),
            Type::Array(_, length) => length,
            Type::Struct(id) => {
                Some(self.structs[id].members.len() as u32).filter(|&count| count > 0 || self.spirv(ty).is_none())
            }
            Type::Void | Type::Scalar(_) | Type::Pointer(_) | Type::Resource(_) => None,
        }
    }

    /// The element of an array of any depth, or `ty` itself.
    #[inline]
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(element, _) = self[ty] {
            ty = element;
        }
        ty
    }

    /// Empty unless `ty` is a struct.
    pub fn members(&self, ty: TypeId) -> &[Member] {
        match self[ty] {
            Type::Struct(id) => &self.structs[id].members,
            _ => &[],
        }
    }

    /// How many scalars there are in a scalar, vector or matrix, or in an array of those.
    pub fn scalar_count(&self, ty: TypeId) -> u32 {
        self.element_count(ty).map_or(1, |count| count.saturating_mul(self.scalar_count(self.element(ty, 0))))
    }

    /// How many vectors such a type is stored as, which is also how many registers it takes between stages.
    pub fn line_count(&self, ty: TypeId, order: MatrixOrder) -> u32 {
        match self[ty] {
            Type::Array(element, length) => length.unwrap_or(1).saturating_mul(self.line_count(element, order)),
            Type::Matrix { rows, columns, .. } => order.lines(rows, columns).0,
            _ => 1,
        }
    }

    /// The type of an aggregate's component, row, element or member.
    #[inline]
    pub fn element(&self, aggregate: TypeId, index: u32) -> TypeId {
        match self[aggregate] {
            Type::Vector(scalar, _) => TypeId::scalar(scalar),
            Type::Matrix { scalar, columns, .. } => TypeId(TypeId::scalar(scalar).0 + u32::from(columns) - 1),
            Type::Array(element, _) => element,
            Type::Struct(id) => self.structs[id].members[index as usize].ty,
            ty @ (Type::Void | Type::Scalar(_) | Type::Pointer(_) | Type::Resource(_)) => {
                unreachable!("{ty:?} is not an aggregate")
            }
        }
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}
