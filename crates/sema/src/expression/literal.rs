//! Literals. Before HLSL 202x one without a suffix has 64 bits and no fixed type, and neither has
//! arithmetic on such literals, until its context gives it one.

use super::ExprChecker;
use crate::*;
use hlslc_source::{LanguageVersion, Span};
use hlslc_syntax::{FloatSuffix, IntSuffix};
use smallvec::SmallVec;

impl ExprChecker<'_, '_> {
    pub(super) fn integer_literal(&mut self, value: u64, suffix: IntSuffix, is_decimal: bool, span: Span) -> ExprId {
        use ScalarKind::{Int, Int64, LiteralInt, Uint, Uint64};
        let choices: &[ScalarKind] = match suffix {
            IntSuffix::None if self.cx.language() < LanguageVersion::V202x => &[LiteralInt],
            IntSuffix::None if is_decimal => &[Int, Int64, Uint64],
            IntSuffix::None => &[Int, Uint, Int64, Uint64],
            IntSuffix::U => &[Uint, Uint64],
            // A `long` had 32 bits until HLSL 202x.
            IntSuffix::L if self.cx.language() < LanguageVersion::V202x && is_decimal => &[Int, Int64, Uint64],
            IntSuffix::L if self.cx.language() < LanguageVersion::V202x => &[Int, Uint, Int64, Uint64],
            IntSuffix::UL if self.cx.language() < LanguageVersion::V202x => &[Uint, Uint64],
            IntSuffix::L | IntSuffix::LL => &[Int64, Uint64],
            IntSuffix::UL | IntSuffix::ULL => &[Uint64],
        };
        let fits = |kind: &&ScalarKind| value <= kind.ir().mask() >> u32::from(kind.ir().is_signed());
        let kind = choices.iter().find(fits).or(choices.last()).expect("every suffix has a type");
        self.add(ExprKind::Constant(value), TypeId::scalar(*kind), span)
    }

    pub(super) fn float_literal(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExprId {
        let kind = match suffix {
            FloatSuffix::None if self.cx.language() < LanguageVersion::V202x => ScalarKind::LiteralFloat,
            FloatSuffix::None | FloatSuffix::Float => ScalarKind::Float,
            FloatSuffix::Half if self.cx.options().has_16_bit_types => ScalarKind::Float16,
            FloatSuffix::Half if self.cx.language() >= LanguageVersion::V202x => ScalarKind::Half,
            FloatSuffix::Half => ScalarKind::Float,
            FloatSuffix::Double => ScalarKind::Double,
        };
        self.add(ExprKind::Constant(kind.ir().from_f64(value)), TypeId::scalar(kind), span)
    }

    /// Gives a literal the type that it has when nothing says otherwise.
    pub fn settle_literal(&mut self, expr: ExprId) -> ExprId {
        match self.cx.kind_of(self.type_of(expr)) {
            Type::Numeric(kind, _) if kind.is_literal() => self.with_scalar(expr, self.settled_kind(kind, &[expr])),
            _ => expr,
        }
    }

    /// The component of `operands`, which is `kind`, when nothing else gives literals a type. For integers it is the
    /// first of `int`, `uint` and `int64_t` that holds each constant that they may be, so `c ? 0x80000000 : 0` is not
    /// negative. As in DXC, arithmetic on such a choice is still that of `int`.
    pub(super) fn settled_kind(&self, kind: ScalarKind, operands: &[ExprId]) -> ScalarKind {
        if kind != ScalarKind::LiteralInt {
            return kind.settled();
        }
        let mut fits_int = true;
        let mut fits_uint = true;
        let mut pending = SmallVec::<[ExprId; 8]>::from_slice(operands);
        while let Some(expr) = pending.pop() {
            let Expr { kind, ty, .. } = self.node(expr);
            match kind {
                _ if !matches!(self.cx.kind_of(ty), Type::Numeric(ScalarKind::LiteralInt, _)) => {}
                ExprKind::Constant(bits) => {
                    fits_int &= i32::try_from(bits as i64).is_ok();
                    fits_uint &= u32::try_from(bits).is_ok();
                }
                ExprKind::Unary(..) | ExprKind::Binary(..) => {}
                _ => self.frame.code.operands(expr, |operand| pending.push(operand)),
            }
        }
        match (fits_int, fits_uint) {
            (true, _) => ScalarKind::Int,
            (false, true) => ScalarKind::Uint,
            (false, false) => ScalarKind::Int64,
        }
    }

    /// Converts a literal that is not a single constant, such as `c ? 1 : 2`, to components of `target`.
    /// The conversion sinks to the constants, so that nothing is computed in 64 bits at run time.
    pub(super) fn sink_conversion(
        &mut self,
        expr: ExprId,
        literal: ScalarKind,
        form: Form,
        target: ScalarKind,
    ) -> ExprId {
        let Expr { kind, span, .. } = self.node(expr);
        // Choices can be made in the target's type, but arithmetic must keep the literal's meaning.
        let working = match kind {
            ExprKind::Conditional { .. } | ExprKind::Select { .. } | ExprKind::Comma(..) => target,
            ExprKind::Swizzle(..) | ExprKind::Index(..) => target,
            ExprKind::Cast(operand)
                if self.cx.program.types.as_numeric(self.type_of(operand)).is_some_and(|(own, _)| own == literal) =>
            {
                target
            }
            _ if literal.is_float() && target.is_float() => target,
            _ if !literal.is_float() && target.is_integer() && target.ir().bits() == 64 => ScalarKind::Int64,
            _ => literal.settled(),
        };
        let mut sink = |operand| self.with_scalar(operand, working);
        let kind = match kind {
            ExprKind::Conditional { condition, then, otherwise } => {
                ExprKind::Conditional { condition, then: sink(then), otherwise: sink(otherwise) }
            }
            ExprKind::Select { condition, then, otherwise } => {
                ExprKind::Select { condition, then: sink(then), otherwise: sink(otherwise) }
            }
            ExprKind::Comma(first, second) => ExprKind::Comma(first, sink(second)),
            ExprKind::Swizzle(base, components) => ExprKind::Swizzle(sink(base), components),
            ExprKind::Index(base, index) => ExprKind::Index(sink(base), index),
            ExprKind::Unary(op, operand) => ExprKind::Unary(op, sink(operand)),
            ExprKind::Binary(op, left, right) => ExprKind::Binary(op, sink(left), sink(right)),
            ExprKind::Cast(operand) => ExprKind::Cast(sink(operand)),
            other => other,
        };
        let ty = self.cx.numeric(working, form);
        let sunk = self.add(kind, ty, span);
        self.with_scalar(sunk, target)
    }
}
