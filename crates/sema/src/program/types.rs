//! HLSL's types, interned.

use super::Annotations;
use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_ir::{MatrixOrder, Normalization, ResourceKind, Scalar};
use hlslc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StructId(u32);
entity_impl!(StructId, "struct");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EnumId(u32);
entity_impl!(EnumId, "enum");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SpirvTypeId(u32);
entity_impl!(SpirvTypeId, "spirv");

macro_rules! scalar_kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal $ir:ident;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum ScalarKind { $($(#[$doc])* $kind),* }

        impl ScalarKind {
            const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub fn ir(self) -> Scalar {
                match self { $(Self::$kind => Scalar::$ir),* }
            }
        }
    };
}

scalar_kinds! {
    Bool "bool" Bool;
    /// A literal without a suffix, which takes its type from its context.
    LiteralInt "literal int" I64;
    Min12Int "min12int" MinI16;
    Min16Int "min16int" MinI16;
    Min16Uint "min16uint" MinU16;
    /// With 16-bit types on, each minimum-precision type is exact, but overloads still tell it apart.
    ExactMin12Int "min12int" I16;
    ExactMin16Int "min16int" I16;
    ExactMin16Uint "min16uint" U16;
    Int16 "int16_t" I16;
    Uint16 "uint16_t" U16;
    Int "int" I32;
    Uint "uint" U32;
    PackedInt8 "int8_t4_packed" U32;
    PackedUint8 "uint8_t4_packed" U32;
    Int64 "int64_t" I64;
    Uint64 "uint64_t" U64;
    LiteralFloat "literal float" F64;
    Min10Float "min10float" MinF16;
    Min16Float "min16float" MinF16;
    ExactMin10Float "min10float" F16;
    ExactMin16Float "min16float" F16;
    /// `half` with 16-bit types on.
    Float16 "half" F16;
    /// `half` with 16-bit types off: a float that overloads tell apart.
    Half "half" F32;
    Float "float" F32;
    Double "double" F64;
}

impl ScalarKind {
    pub fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    pub fn is_float(self) -> bool {
        self.ir().is_float()
    }

    pub fn is_integer(self) -> bool {
        self.ir().is_integer()
    }
}

/// How the components of a numeric type are arranged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Scalar,
    Vector(u16),
    /// Rows and columns.
    Matrix(u8, u8),
}

impl Form {
    pub fn count(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(length) => length.into(),
            Self::Matrix(rows, columns) => u32::from(rows) * u32::from(columns),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    /// Converts to and from anything, so that one mistake gives one message.
    Error,
    Void,
    Numeric(ScalarKind, Form),
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
    Text,
    /// `vk::BufferPointer`: a 64-bit address. An alignment of 0 is the pointee's own.
    Pointer {
        pointee: TypeId,
        alignment: u32,
    },
    Spirv(SpirvTypeId),
    /// `vk::integral_constant`, or `vk::Literal` of one. Only an operand of a [`SpirvType`] has this type.
    SpirvConstant {
        kind: ScalarKind,
        bits: u64,
        is_literal: bool,
    },
    /// An element of a descriptor heap that has not been given a resource type.
    HeapElement {
        is_sampler: bool,
    },
}

/// A resource, or another built-in class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Object {
    pub kind: ResourceKind,
    /// Void if the kind has none. A texel is a scalar or a vector.
    pub element: TypeId,
    pub order: MatrixOrder,
    pub normalization: Option<Normalization>,
    /// The integer template argument, or 0. A ray query has its second in the upper half.
    pub parameter: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Struct {
    pub name: Symbol,
    /// The namespaces and structs that it is in, outermost first.
    pub owners: Vec<Symbol>,
    pub span: Span,
    /// Those of the template that it is an instance of, defaults included.
    pub arguments: Option<Vec<TemplateArgument>>,
    /// It is declared with the keyword `class`.
    pub is_class: bool,
    /// Bases come first.
    pub fields: Vec<Field>,
    pub is_complete: bool,
    pub attributes: super::Attributes,
    pub(super) flat_count: u64,
    pub(super) depth: u32,
    pub(super) is_data: bool,
    pub(crate) has_bit_fields: bool,
    pub(super) natural_layout: Option<(u64, u64)>,
}

#[derive(Debug, Clone, Copy)]
pub enum TemplateArgument {
    Type {
        ty: TypeId,
        is_const: bool,
    },
    /// An integer, a bool or an enumerator, and its bits.
    Value(TypeId, u64),
    /// The name of a template, which is empty if that is built in.
    Template(Symbol),
}

#[derive(Debug, Clone)]
pub struct Field {
    pub name: Symbol,
    pub span: Span,
    pub ty: TypeId,
    pub is_base: bool,
    pub is_const: bool,
    pub bit_width: Option<u32>,
    pub word: super::Word,
    pub annotations: Annotations,
}

impl Field {
    pub(crate) fn new(name: Symbol, span: Span, ty: TypeId) -> Self {
        Self {
            name,
            span,
            ty,
            is_base: false,
            is_const: false,
            bit_width: None,
            word: Default::default(),
            annotations: Annotations::default(),
        }
    }

    /// Whether this is a bit-field without a name, which lists and casts pass over.
    pub fn is_padding(&self) -> bool {
        self.bit_width.is_some() && self.name == Symbol::default()
    }
}

#[derive(Debug, Clone)]
pub struct Enum {
    pub name: Symbol,
    /// The namespaces and structs that it is in, outermost first.
    pub owners: Vec<Symbol>,
    pub underlying: ScalarKind,
    /// What `sizeof` gives, which on SPIR-V may be less than the size of `underlying`.
    pub declared_bytes: u64,
    pub is_scoped: bool,
    /// The declaration names the underlying type, or is scoped.
    pub is_fixed: bool,
    /// The bits of each enumerator.
    pub values: Vec<u64>,
    /// The name of each.
    pub names: Vec<Symbol>,
}

/// `vk::SpirvType` or `vk::SpirvOpaqueType`.
#[derive(Debug, Clone)]
pub struct SpirvType {
    pub opcode: u32,
    /// The size and alignment in bytes, unless it is opaque.
    pub layout: Option<(u32, u32)>,
    pub operands: Vec<TypeId>,
    /// Those of its aliases: the capabilities and extensions that it needs.
    pub attributes: super::Attributes,
}

#[derive(Debug, Clone)]
pub struct Types {
    types: PrimaryMap<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
    pub structs: PrimaryMap<StructId, Struct>,
    pub enums: PrimaryMap<EnumId, Enum>,
    pub spirv: PrimaryMap<SpirvTypeId, SpirvType>,
}

/// The error type, void, then each scalar with its four short vectors have fixed ids and are never hashed.
impl Default for Types {
    fn default() -> Self {
        let mut types = PrimaryMap::with_capacity(192);
        types.push(Type::Error);
        types.push(Type::Void);
        for &kind in ScalarKind::ALL {
            types.push(Type::Numeric(kind, Form::Scalar));
            for length in 1..=4 {
                types.push(Type::Numeric(kind, Form::Vector(length)));
            }
        }
        Self {
            types,
            ids: FxHashMap::default(),
            structs: PrimaryMap::new(),
            enums: PrimaryMap::new(),
            spirv: PrimaryMap::new(),
        }
    }
}

impl TypeId {
    pub const ERROR: Self = Self(0);
    pub const VOID: Self = Self(1);
    pub const BOOL: Self = Self::scalar(ScalarKind::Bool);
    pub const INT: Self = Self::scalar(ScalarKind::Int);
    pub const UINT: Self = Self::scalar(ScalarKind::Uint);
    pub const FLOAT: Self = Self::scalar(ScalarKind::Float);

    pub const fn scalar(kind: ScalarKind) -> Self {
        Self(2 + 5 * kind as u32)
    }

    /// The id of a scalar or a short vector.
    #[inline]
    fn short(kind: ScalarKind, form: Form) -> Option<Self> {
        match form {
            Form::Scalar => Some(Self::scalar(kind)),
            Form::Vector(length @ 1..=4) => Some(Self(Self::scalar(kind).0 + u32::from(length))),
            Form::Vector(_) | Form::Matrix(..) => None,
        }
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        self.find(ty).unwrap_or_else(|| *self.ids.entry(ty).or_insert(self.types.push(ty)))
    }

    /// The id of `ty`, if it has one.
    #[inline]
    pub fn find(&self, ty: Type) -> Option<TypeId> {
        Some(match ty {
            Type::Error => TypeId::ERROR,
            Type::Void => TypeId::VOID,
            Type::Numeric(kind, form) if let Some(id) = TypeId::short(kind, form) => id,
            _ => *self.ids.get(&ty)?,
        })
    }

    #[inline]
    pub fn numeric(&mut self, kind: ScalarKind, form: Form) -> TypeId {
        TypeId::short(kind, form).unwrap_or_else(|| self.intern(Type::Numeric(kind, form)))
    }

    /// The components and their arrangement. An enum counts as its underlying scalar.
    pub fn as_numeric(&self, ty: TypeId) -> Option<(ScalarKind, Form)> {
        match self[ty] {
            Type::Numeric(kind, form) => Some((kind, form)),
            Type::Enum(id) => Some((self.enums[id].underlying, Form::Scalar)),
            _ => None,
        }
    }

    /// Whether reading a bit-field of type `ty` extends its sign. As in C++, an enum that does not name its
    /// underlying type is unsigned there unless it has a negative enumerator.
    pub fn is_signed_bit_field(&self, ty: TypeId) -> bool {
        match self[ty] {
            Type::Enum(id) if !self.enums[id].is_fixed => {
                let Enum { underlying, values, .. } = &self.enums[id];
                values.iter().any(|&bits| underlying.ir().to_i64(bits) < 0)
            }
            _ => self.as_numeric(ty).is_some_and(|(kind, _)| kind.ir().is_signed()),
        }
    }

    /// Strings and subobjects exist only while compiling.
    pub(crate) fn is_compile_time(&self, ty: TypeId) -> bool {
        match self[ty] {
            Type::Struct(id) => self.structs[id].attributes.has(super::AttributeKind::Subobject),
            other => other == Type::Text,
        }
    }

    /// A scoped enum is not a number until it is cast to one.
    #[inline]
    pub(crate) fn is_scoped_enum(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Enum(id) if self.enums[id].is_scoped)
    }

    /// Whether `ty` is an array of length 0. Only a variable that is never used has such a type.
    pub(crate) fn is_empty_array(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Array(_, Some(0)))
    }

    /// Whether `ty` has a bit-field at any depth.
    pub(crate) fn has_bit_fields(&self, ty: TypeId) -> bool {
        matches!(self[self.innermost(ty)], Type::Struct(id) if self.structs[id].has_bit_fields)
    }

    /// The element of an array of any depth, or `ty` itself.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(element, _) = self[ty] {
            ty = element;
        }
        ty
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

impl Struct {
    pub(crate) fn new(name: Symbol, owners: Vec<Symbol>, span: Span) -> Self {
        Self { name, owners, span, ..Self::default() }
    }
}
