//! Types as they are written.

use hlslc_source::Span;

use super::{Enum, ExprId, Id, Path, Struct, TypeSpecId};

#[derive(Clone, Copy, Debug)]
pub struct TypeSpec {
    pub kind: TypeSpecKind,
    /// Every modifier of the declaration, whether or not it concerns the type.
    /// An array repeats those of its element.
    pub modifiers: Modifiers,
    /// The last `#pragma pack_matrix` before the type's name, if any.
    pub pack_matrix: Option<MatrixOrder>,
    /// The name and its template arguments, without the modifiers.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeSpecKind {
    Error,
    Void,
    Auto,
    /// `float`, `uint16_t2`, `half3x4`. A lone `unsigned` is `int` with [`Modifiers::UNSIGNED`].
    Numeric(ScalarKeyword, Shape),
    /// Any other name, declared or not: `S`, `vector<float, 3>`, `typename T::x`, `struct S`.
    Named(Path),
    /// In `struct { .. } a, b;`, the struct that the preceding [`Decl`](super::Decl) defines.
    Struct(Id<Struct>),
    /// The same for an enum.
    Enum(Id<Enum>),
    /// `T x[2][3]` is an array of two arrays of three. `[]` has no length.
    Array {
        element: TypeSpecId,
        length: Option<ExprId>,
    },
    /// `__decltype(e)`.
    Decltype(ExprId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MatrixOrder {
    RowMajor,
    ColumnMajor,
}

/// The digits after a scalar's name, each from 1 to 4.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Shape {
    Scalar,
    Vector(u8),
    Matrix { rows: u8, columns: u8 },
}

macro_rules! scalar_keywords {
    ($($variant:ident = $name:literal,)*) => {
        /// The spelling of a scalar type. What it means depends on the options.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum ScalarKeyword {
            $($variant,)*
        }

        impl ScalarKeyword {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn from_name(name: &[u8]) -> Option<Self> {
                $(if name == $name.as_bytes() {
                    return Some(Self::$variant);
                })*
                None
            }
        }
    };
}

scalar_keywords! {
    Bool = "bool",
    Int = "int",
    Uint = "uint",
    Dword = "dword",
    Half = "half",
    Float = "float",
    Double = "double",
    Min10Float = "min10float",
    Min16Float = "min16float",
    Min12Int = "min12int",
    Min16Int = "min16int",
    Min16Uint = "min16uint",
    Int16 = "int16_t",
    Int32 = "int32_t",
    Int64 = "int64_t",
    Uint16 = "uint16_t",
    Uint32 = "uint32_t",
    Uint64 = "uint64_t",
    Float16 = "float16_t",
    Float32 = "float32_t",
    Float64 = "float64_t",
    Int8x4Packed = "int8_t4_packed",
    Uint8x4Packed = "uint8_t4_packed",
}

impl ScalarKeyword {
    /// Takes apart a name such as `float3x4`.
    pub fn decode(name: &str) -> Option<(Self, Shape)> {
        let (scalar, shape) = match name.as_bytes() {
            [scalar @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                (scalar, Shape::Matrix { rows: rows - b'0', columns: columns - b'0' })
            }
            [scalar @ .., width @ b'1'..=b'4'] => (scalar, Shape::Vector(width - b'0')),
            scalar => (scalar, Shape::Scalar),
        };
        Some((Self::from_name(scalar)?, shape))
    }
}

bitflags::bitflags! {
    /// The words around a type's name. The parser accepts any of them anywhere;
    /// which ones fit a declaration, and each other, is checked later.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Modifiers: u64 {
        const CONST = 1 << 0;
        const VOLATILE = 1 << 1;
        const UNSIGNED = 1 << 2;
        const ROW_MAJOR = 1 << 3;
        const COLUMN_MAJOR = 1 << 4;
        const UNORM = 1 << 5;
        const SNORM = 1 << 6;
        const GLOBALLYCOHERENT = 1 << 7;
        const REORDERCOHERENT = 1 << 8;
        const PRECISE = 1 << 9;

        const STATIC = 1 << 10;
        const EXTERN = 1 << 11;
        const UNIFORM = 1 << 12;
        const SHARED = 1 << 13;
        const GROUPSHARED = 1 << 14;
        const INLINE = 1 << 15;
        const EXPORT = 1 << 16;

        const IN = 1 << 17;
        const OUT = 1 << 18;
        const INOUT = Self::IN.bits() | Self::OUT.bits();

        const LINEAR = 1 << 19;
        const CENTROID = 1 << 20;
        const NOINTERPOLATION = 1 << 21;
        const NOPERSPECTIVE = 1 << 22;
        const SAMPLE = 1 << 23;
        const CENTER = 1 << 24;

        const POINT = 1 << 25;
        const LINE = 1 << 26;
        const TRIANGLE = 1 << 27;
        const LINEADJ = 1 << 28;
        const TRIANGLEADJ = 1 << 29;

        const VERTICES = 1 << 30;
        const INDICES = 1 << 31;
        const PRIMITIVES = 1 << 32;
        const PAYLOAD = 1 << 33;
    }
}

impl Modifiers {
    pub const INTERPOLATION: Self = Self::run(Self::LINEAR, Self::CENTER);
    pub const GEOMETRY_PRIMITIVE: Self = Self::run(Self::POINT, Self::TRIANGLEADJ);
    pub const MESH: Self = Self::run(Self::VERTICES, Self::PAYLOAD);

    const fn run(first: Self, last: Self) -> Self {
        Self::from_bits_retain(last.bits() * 2 - first.bits())
    }

    /// The keywords as they are written, separated by spaces.
    pub fn spelling(self) -> String {
        self.iter_names().map(|(name, _)| name.to_ascii_lowercase()).collect::<Vec<_>>().join(" ")
    }
}
