//! Which types convert to which, at what cost, and what two operands have in common.

use crate::{Form, ScalarKind, Type, TypeId, Types};
use hlslc_source::{LanguageVersion, Symbol};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Implicit(LanguageVersion),
    Explicit,
}

/// What a conversion does to an argument, cheapest first. A call's cost is the sum over its arguments,
/// and no number of cheaper steps outweighs a dearer one.
#[derive(Clone, Copy)]
enum Step {
    /// Between forms of one size, or from a derived struct.
    Reshape,
    Splat,
    Promotion,
    SignLoss,
    SignChange,
    Loss,
    Change,
    Truncation,
}

/// How many bits of a cost count one kind of step.
const STEP_BITS: u32 = 7;

impl Step {
    const fn cost(self) -> u64 {
        1 << (STEP_BITS * self as u32)
    }
}

/// A small number that grows with the dearest step in `cost`.
pub(crate) fn dearest_step(cost: u64) -> u64 {
    cost.checked_ilog2().map_or(0, |bit| u64::from(bit / STEP_BITS) + 1)
}

impl ScalarKind {
    /// The bits that the language promises. Bools and literals adapt, and count as none.
    pub(crate) fn precision(self) -> u32 {
        match self {
            Self::Bool | Self::LiteralInt | Self::LiteralFloat => 0,
            Self::Min10Float | Self::ExactMin10Float => 10,
            Self::Min12Int | Self::ExactMin12Int => 12,
            Self::Min16Int | Self::Min16Uint | Self::Min16Float => 16,
            _ => self.ir().bits(),
        }
    }

    fn is_minimum(self) -> bool {
        self.name().starts_with("min")
    }

    pub(crate) fn unsigned(self) -> Self {
        match self {
            Self::Min12Int | Self::Min16Int => Self::Min16Uint,
            Self::ExactMin12Int | Self::ExactMin16Int => Self::ExactMin16Uint,
            Self::Int16 => Self::Uint16,
            Self::Int => Self::Uint,
            Self::Int64 => Self::Uint64,
            other => other,
        }
    }

    /// What a literal is when nothing says otherwise.
    pub(crate) fn settled(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            other => other,
        }
    }

    /// The type in which an operator combines `self` and `other`.
    pub(crate) fn common(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        // The kinds are listed so that of two floats, or two integers, the later is no narrower.
        let (low, high) = if (self as u8) < (other as u8) { (self, other) } else { (other, self) };
        match (low, high) {
            (Self::LiteralInt, Self::LiteralFloat) => high,
            (_, Self::Half) if low.precision() > 0 => Self::Float,
            (_, Self::LiteralFloat) => Self::Float,
            (_, Self::LiteralInt) => Self::Int,
            (_, Self::PackedInt8 | Self::PackedUint8) => Self::Uint,
            _ if low.ir().is_unsigned() => high.unsigned(),
            _ => high,
        }
    }

    fn promotes_to(self, wider: Self) -> bool {
        match (self.is_float(), wider.is_float()) {
            _ if self.precision() == 0 => false,
            (true, true) => (self as u8) < (wider as u8),
            (false, false) if self.is_minimum() && self.ir().is_signed() != wider.ir().is_signed() => false,
            (false, false) => self.precision() < wider.precision(),
            _ => false,
        }
    }

    /// The cost of converting one component to `target`. It goes by way of their common type: up to that
    /// from the source, and then down to the target.
    fn cost(self, target: Self) -> u64 {
        let common = self.common(target);
        let differs_in_sign = |a: Self, b: Self| {
            a.is_integer() && b.is_integer() && a.precision() == b.precision() && !a.is_minimum() && !b.is_minimum()
        };
        let fits_literal = self.is_float() == common.is_float() && !common.is_minimum();
        let up = match self {
            _ if self == common => 0,
            _ if self.is_literal() && fits_literal => 0,
            _ if self.promotes_to(common) => Step::Promotion.cost(),
            _ if differs_in_sign(self, common) => Step::SignChange.cost(),
            _ => Step::Change.cost(),
        };
        let down = match target {
            _ if target == common => 0,
            _ if differs_in_sign(target, common) => Step::SignLoss.cost(),
            _ => Step::Loss.cost(),
        };
        up + down
    }
}

impl Form {
    /// A scalar or a vector.
    pub(crate) fn of_count(count: u32) -> Self {
        if count == 1 { Self::Scalar } else { Self::Vector(count as u16) }
    }

    fn converts_to(self, target: Self) -> bool {
        let is_line = |rows, columns| rows == 1 || columns == 1;
        match (self, target) {
            _ if self.count() == 1 || target.count() == 1 => true,
            (Self::Matrix(rows, columns), Self::Matrix(to_rows, to_columns)) => {
                to_rows <= rows && to_columns <= columns
            }
            (Self::Matrix(rows, columns), _) | (_, Self::Matrix(rows, columns)) if !is_line(rows, columns) => {
                self.count() == target.count()
            }
            _ => target.count() <= self.count(),
        }
    }

    /// The form in which an operator combines `self` and `other`: the larger if the other spreads to it.
    #[inline]
    pub(crate) fn common(self, other: Self) -> Option<Self> {
        if self == other {
            return Some(self);
        }
        let (large, small) = if self.count() >= other.count() { (self, other) } else { (other, self) };
        if small.converts_to(large) {
            return Some(large);
        }
        large.converts_to(small).then_some(small)
    }
}

impl Types {
    /// The cost of converting `from` to `to`, if that is allowed.
    pub(crate) fn conversion(&self, from: TypeId, to: TypeId, mode: Mode) -> Option<u64> {
        if from == to {
            return Some(0);
        }
        let is_explicit = mode == Mode::Explicit;
        match (self[from], self[to]) {
            (Type::Error, _) | (_, Type::Error) => Some(0),
            (_, Type::Void) => is_explicit.then_some(0),
            (Type::Numeric(kind, form), Type::Numeric(to_kind, to_form)) => {
                let step = match form.count().cmp(&to_form.count()) {
                    _ if form == to_form => 0,
                    _ if !form.converts_to(to_form) => return None,
                    std::cmp::Ordering::Less => Step::Splat.cost(),
                    std::cmp::Ordering::Equal => Step::Reshape.cost(),
                    std::cmp::Ordering::Greater => Step::Truncation.cost(),
                };
                Some(step + kind.cost(to_kind))
            }
            (Type::Enum(id), Type::Numeric(..)) if is_explicit || !self.enums[id].is_scoped => {
                let underlying = TypeId::scalar(self.enums[id].underlying);
                Some(self.conversion(underlying, to, mode)? + Step::Reshape.cost())
            }
            (Type::Enum(_) | Type::Numeric(..), Type::Enum(_)) => is_explicit.then_some(0),
            (Type::HeapElement { .. }, Type::Object(_)) => Some(0),
            (Type::Pointer { .. }, Type::Numeric(ScalarKind::Uint64, Form::Scalar)) => Some(Step::Change.cost()),
            (Type::Numeric(kind, Form::Scalar), Type::Pointer { .. }) => {
                (is_explicit && kind.is_integer()).then_some(0)
            }
            (Type::Pointer { pointee, .. }, Type::Pointer { pointee: other, .. }) => {
                (is_explicit && pointee == other).then_some(0)
            }
            (Type::Object(object), Type::Object(other)) => {
                let key = |object: crate::Object| (object.kind, object.element, object.parameter);
                (key(object) == key(other)).then_some(Step::Reshape.cost())
            }
            (Type::Object(object), _) if object.is_block() => self.conversion(object.element, to, mode),
            (Type::Struct(derived), Type::Struct(base)) if let Some(depth) = self.depth_of_base(derived, base) => {
                Some(depth * Step::Reshape.cost())
            }
            (Type::Struct(_) | Type::Array(..), _) | (_, Type::Struct(_) | Type::Array(..)) => {
                self.converts_flat(from, to, mode).then_some(Step::Change.cost())
            }
            _ => None,
        }
    }

    fn converts_flat(&self, from: TypeId, to: TypeId, mode: Mode) -> bool {
        if [from, to].iter().any(|&ty| matches!(self[ty], Type::Void | Type::Text | Type::Array(_, None))) {
            return false;
        }
        let count = self.flat_count(from);
        let to_count = self.flat_count(to);
        let Mode::Implicit(language) = mode else {
            let is_splat = self.as_numeric(from).is_some_and(|(_, form)| form.count() == 1);
            if self.is_data(from) && self.is_data(to) {
                return is_splat || count >= to_count;
            }
            return count >= to_count && self.leaves_convert(self.leaves(from), to);
        };
        let is_allowed = match (self[from], self[to]) {
            (Type::Array(..), Type::Array(..)) => true,
            (Type::Struct(_), Type::Struct(id)) if self.structs[id].name == Symbol::default() => true,
            (Type::Array(..) | Type::Struct(_), Type::Array(..) | Type::Struct(_)) => language < LanguageVersion::V2021,
            _ => false,
        };
        is_allowed && count == to_count && self.leaves(from).eq(self.leaves(to))
    }

    /// Whether `sources` pair up with the scalars and resources of `to`, as far as both go.
    pub(crate) fn leaves_convert(&self, sources: impl Iterator<Item = TypeId>, to: TypeId) -> bool {
        sources.zip(self.leaves(to)).all(|(from, to)| self.conversion(from, to, Mode::Explicit).is_some())
    }
}
