//! The classes of types that the stdlib's templates range over.

use crate::ScalarKind;

#[derive(Clone, Copy)]
enum Scalars {
    Float,
    Real,
    Integer,
    /// Like `Integer`, but a float is refused rather than converted.
    StrictInteger,
    Signed,
    Atomic,
    Numeric,
    Any,
    Word,
    Short,
}

#[derive(Clone, Copy)]
pub(super) struct Class {
    scalars: Scalars,
    /// Vectors and matrices belong to it too.
    pub has_any_form: bool,
}

impl Class {
    pub fn from_name(name: &str) -> Option<Self> {
        let singular = name.strip_suffix('s');
        let scalars = match singular.unwrap_or(name) {
            "Float" => Scalars::Float,
            "Real" => Scalars::Real,
            "Integer" => Scalars::Integer,
            "StrictInteger" => Scalars::StrictInteger,
            "Signed" => Scalars::Signed,
            "Atomic" => Scalars::Atomic,
            "Numeric" => Scalars::Numeric,
            "Any" => Scalars::Any,
            "Word" => Scalars::Word,
            "Short" => Scalars::Short,
            _ => return None,
        };
        Some(Self { scalars, has_any_form: singular.is_some() })
    }

    /// The member of the class that an argument of `kind` is converted to.
    pub fn adapt(self, kind: ScalarKind) -> Option<ScalarKind> {
        let is_float = kind.is_float();
        let word = if is_float {
            ScalarKind::Float
        } else if kind.ir().is_unsigned() {
            ScalarKind::Uint
        } else {
            ScalarKind::Int
        };
        Some(match (self.scalars, kind) {
            (Scalars::Short, ScalarKind::LiteralInt) => ScalarKind::Int16,
            (Scalars::Short, ScalarKind::LiteralFloat) => ScalarKind::Float16,
            (Scalars::Short, _) => return (kind.ir().bits() == 16).then_some(kind),
            (Scalars::Word, _) => return (kind.is_literal() || kind.ir().bits() == 32).then_some(word),
            (Scalars::StrictInteger | Scalars::Atomic, _) if is_float => return None,
            (Scalars::Signed, _) if !kind.ir().is_signed() => return None,
            (Scalars::Atomic, _) if (1..32).contains(&kind.precision()) => return None,
            (Scalars::Float, ScalarKind::Double) | (Scalars::Numeric, ScalarKind::Bool) => ScalarKind::Float,
            (Scalars::Float | Scalars::Real, _) if !is_float => ScalarKind::Float,
            (Scalars::Integer, _) if is_float => ScalarKind::Uint,
            (Scalars::Integer | Scalars::StrictInteger | Scalars::Atomic, ScalarKind::Bool) => ScalarKind::Int,
            _ => kind.settled(),
        })
    }
}
