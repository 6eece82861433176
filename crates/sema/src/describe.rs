//! Types and names as they read in messages.

use crate::{Form, Type, TypeId, Types};
use hlslc_ir::{LinAlgMatrix, ResourceKind};
use hlslc_source::{Interner, Symbol};

pub(crate) struct Names<'a> {
    pub types: &'a Types,
    pub interner: &'a Interner,
}

/// Something that a message mentions.
pub(crate) trait Describe {
    fn describe(&self, names: &Names) -> String;

    /// Whether this stands for a mistake that has been reported.
    fn is_poisoned(&self) -> bool {
        false
    }
}

impl Describe for TypeId {
    fn describe(&self, names: &Names) -> String {
        names.types.name(*self, names.interner)
    }

    fn is_poisoned(&self) -> bool {
        *self == TypeId::ERROR
    }
}

impl Describe for Symbol {
    fn describe(&self, names: &Names) -> String {
        names.interner.name(*self).to_owned()
    }
}

impl Describe for Vec<TypeId> {
    fn describe(&self, names: &Names) -> String {
        self.iter().map(|ty| ty.describe(names)).collect::<Vec<_>>().join(", ")
    }

    fn is_poisoned(&self) -> bool {
        self.contains(&TypeId::ERROR)
    }
}

macro_rules! describe_by_display {
    ($($ty:ty),*) => {
        $(impl Describe for $ty {
            fn describe(&self, _: &Names) -> String {
                self.to_string()
            }
        })*
    };
}
describe_by_display!(&str, String, usize, u32, u64, i64);

impl Types {
    /// The type as HLSL spells it.
    pub fn name(&self, ty: TypeId, interner: &Interner) -> String {
        let or_unnamed = |name| match interner.name(name) {
            "" => "(unnamed)".to_owned(),
            name => name.to_owned(),
        };
        match self[ty] {
            Type::Error => "(error)".to_owned(),
            Type::Void => "void".to_owned(),
            Type::Text => "string".to_owned(),
            Type::HeapElement { .. } => "(descriptor heap element)".to_owned(),
            Type::Numeric(kind, Form::Scalar) => kind.name().to_owned(),
            Type::Numeric(kind, Form::Vector(length @ ..=4)) => format!("{}{length}", kind.name()),
            Type::Numeric(kind, Form::Vector(length)) => format!("vector<{}, {length}>", kind.name()),
            Type::Numeric(kind, Form::Matrix(rows, columns)) => format!("{}{rows}x{columns}", kind.name()),
            Type::Pointer { pointee, .. } => format!("vk::BufferPointer<{}>", self.name(pointee, interner)),
            Type::Spirv(id) => format!("vk::SpirvType<{}, ...>", self.spirv[id].opcode),
            Type::SpirvConstant { kind, bits, .. } => format!("vk::integral_constant<{}, {bits}>", kind.name()),
            Type::Struct(id) => or_unnamed(self.structs[id].name),
            Type::Enum(id) => or_unnamed(self.enums[id].name),
            Type::Object(object) if object.kind == ResourceKind::LinAlgMatrix => {
                let fields = LinAlgMatrix::unpack(object.parameter).fields().map(|field| field.to_string());
                format!("{}<{}>", object.kind.name(), fields.join(", "))
            }
            Type::Object(object) => match (object.element, object.parameter) {
                (TypeId::VOID, _) => object.kind.name().to_owned(),
                (element, 0) => format!("{}<{}>", object.kind.name(), self.name(element, interner)),
                (element, count) => format!("{}<{}, {count}>", object.kind.name(), self.name(element, interner)),
            },
            Type::Array(..) => {
                let mut name = self.name(self.innermost(ty), interner);
                let mut inner = ty;
                while let Type::Array(element, length) = self[inner] {
                    name += &length.map_or("[]".to_owned(), |length| format!("[{length}]"));
                    inner = element;
                }
                name
            }
        }
    }
}
