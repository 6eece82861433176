//! Interned types. A type's parts always have smaller ids than it has, since no type is recursive.

use cranelift_entity::{EntityRef, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// Two ids of one module are equal exactly when their types are.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

macro_rules! predefined {
    ($($name:ident = $id:literal: $ty:expr;)*) => {
        impl TypeId {
            $(pub const $name: Self = Self($id);)*
        }
        const PREDEFINED: &[Type] = &[$($ty),*];
    };
}

predefined! {
    VOID = 0: Type::Void;
    LABEL = 1: Type::Label;
    METADATA = 2: Type::Metadata;
    I1 = 3: Type::Int(1);
    I8 = 4: Type::Int(8);
    I16 = 5: Type::Int(16);
    I32 = 6: Type::Int(32);
    I64 = 7: Type::Int(64);
    HALF = 8: Type::Half;
    FLOAT = 9: Type::Float;
    DOUBLE = 10: Type::Double;
}

impl TypeId {
    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::HALF | Self::FLOAT | Self::DOUBLE)
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Int(u32),
    Half,
    Float,
    Double,
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    Array {
        element: TypeId,
        length: u32,
    },
    Vector {
        element: TypeId,
        length: u32,
    },
    /// A structure without a name is a literal one, `{ i32, i1 }`.
    Struct {
        name: Option<Box<str>>,
        fields: SmallVec<[TypeId; 6]>,
    },
    /// The result, then the parameters.
    Function(SmallVec<[TypeId; 12]>),
}

impl Type {
    /// The types that this one is made of.
    pub fn parts(&self) -> &[TypeId] {
        match self {
            Self::Void | Self::Label | Self::Metadata | Self::Int(_) | Self::Half | Self::Float | Self::Double => &[],
            Self::Pointer { pointee: part, .. }
            | Self::Array { element: part, .. }
            | Self::Vector { element: part, .. } => std::slice::from_ref(part),
            Self::Struct { fields, .. } => fields,
            Self::Function(signature) => signature,
        }
    }
}

/// The types of a module. Index it with a [`TypeId`] to see a [`Type`].
#[derive(Clone)]
pub struct Types(IndexSet<Type, FxBuildHasher>);

impl Types {
    pub(crate) fn new() -> Self {
        let mut types = IndexSet::with_capacity_and_hasher(56, FxBuildHasher);
        types.extend(PREDEFINED.iter().cloned());
        Self(types)
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        TypeId::new(self.0.insert_full(ty).0)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Each type comes after its parts.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (TypeId, &Type)> {
        self.0.iter().enumerate().map(|(index, ty)| (TypeId::new(index), ty))
    }

    pub(crate) fn integer(&mut self, width: u32) -> TypeId {
        self.intern(Type::Int(width))
    }

    pub fn pointer(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.intern(Type::Pointer { pointee, address_space })
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Array { element, length })
    }

    pub fn vector(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Vector { element, length })
    }

    /// The same name with the same fields gives the same type. Different structures need different names.
    pub fn named_struct(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        self.intern(Type::Struct { name: Some(name.into()), fields: SmallVec::from_slice(fields) })
    }

    pub fn literal_struct(&mut self, fields: &[TypeId]) -> TypeId {
        self.intern(Type::Struct { name: None, fields: SmallVec::from_slice(fields) })
    }

    pub fn function(&mut self, result: TypeId, parameters: &[TypeId]) -> TypeId {
        let mut signature = SmallVec::from_slice(&[result]);
        signature.extend_from_slice(parameters);
        self.intern(Type::Function(signature))
    }

    /// What a pointer points to, an array or vector holds, or a function returns.
    pub fn element(&self, ty: TypeId) -> TypeId {
        self[ty].parts()[0]
    }

    /// The type at `index` in a structure, array or vector.
    pub fn member(&self, ty: TypeId, index: usize) -> TypeId {
        match &self[ty] {
            Type::Struct { fields, .. } => fields[index],
            _ => self.element(ty),
        }
    }

    /// A vector's element type; any other type is its own.
    pub fn scalar(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&mut self, scalar: TypeId, shape: TypeId) -> TypeId {
        match self[shape] {
            Type::Vector { length, .. } => self.vector(scalar, length),
            _ => scalar,
        }
    }

    pub fn address_space(&self, pointer: TypeId) -> u32 {
        match self[pointer] {
            Type::Pointer { address_space, .. } => address_space,
            _ => unreachable!("only pointers have an address space"),
        }
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.0[id.index()]
    }
}
