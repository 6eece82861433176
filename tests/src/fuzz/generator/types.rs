//! The types that generated programs use.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
    Int16,
    Uint16,
    Half,
    Int64,
    Uint64,
    Double,
}

impl Scalar {
    /// The 32-bit kinds come first.
    pub const ALL: [Self; 10] = {
        use Scalar::*;
        [Bool, Int, Uint, Float, Int16, Uint16, Half, Int64, Uint64, Double]
    };

    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Int16 | Self::Int | Self::Int64)
    }

    fn name(self) -> &'static str {
        ["bool", "int", "uint", "float", "int16_t", "uint16_t", "half", "int64_t", "uint64_t", "double"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Scalar,
    Vector(u32),
    Matrix(u32, u32),
}

impl Form {
    pub fn random(rng: &mut Rng) -> Self {
        match rng.u32(..10) {
            0..4 => Self::Scalar,
            4..9 => Self::Vector(rng.u32(1..=4)),
            _ => Self::Matrix(rng.u32(1..=3), rng.u32(1..=4)),
        }
    }

    pub fn count(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(length) => length,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub form: Form,
}

impl Numeric {
    pub const fn scalar(scalar: Scalar) -> Self {
        Self { scalar, form: Form::Scalar }
    }

    pub fn with(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn shaped(self, form: Form) -> Self {
        Self { form, ..self }
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.scalar.name(), self.form) {
            (name, Form::Scalar) => write!(f, "{name}"),
            (name, Form::Vector(length)) => write!(f, "{name}{length}"),
            (name, Form::Matrix(rows, columns)) => write!(f, "{name}{rows}x{columns}"),
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    Numeric(Numeric),
    Array(Box<Type>, u32),
    /// `S` and its number, with members `m0`, `m1` and so on.
    Struct(usize, Vec<Type>),
}

impl Type {
    pub fn declare(&self, name: &str) -> String {
        match self {
            Self::Numeric(numeric) => format!("{numeric} {name}"),
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Self::Struct(number, _) => format!("S{number} {name}"),
        }
    }

    /// Each scalar, vector and matrix in the value at `path`.
    pub fn leaves(&self, path: &str) -> Vec<(String, Numeric)> {
        match self {
            Self::Numeric(numeric) => vec![(path.to_owned(), *numeric)],
            Self::Array(element, length) => {
                (0..*length).flat_map(|at| element.leaves(&format!("{path}[{at}]"))).collect()
            }
            Self::Struct(_, members) => {
                members.iter().enumerate().flat_map(|(at, member)| member.leaves(&format!("{path}.m{at}"))).collect()
            }
        }
    }

    pub fn scalars(&self) -> u32 {
        self.leaves("").iter().map(|(_, numeric)| numeric.form.count()).sum()
    }
}
