//! Literals. Before HLSL 202x one without a suffix has 64 bits and no fixed type, and neither has
//! arithmetic on such literals, until its context gives it one.

use crate::checker::Checker;
use crate::*;
use hlslc_source::{LanguageVersion, Span};
use hlslc_syntax::{FloatSuffix, IntSuffix};

impl Checker<'_> {
    pub(super) fn integer_literal(&mut self, value: u64, suffix: IntSuffix, is_decimal: bool, span: Span) -> ExprId {
        use ScalarKind::{Int, Int64, LiteralInt, Uint, Uint64};
        let choices: &[ScalarKind] = match suffix {
            IntSuffix::None if self.language() < LanguageVersion::V202x => &[LiteralInt],
            IntSuffix::None if is_decimal => &[Int, Int64, Uint64],
            IntSuffix::None => &[Int, Uint, Int64, Uint64],
            IntSuffix::U => &[Uint, Uint64],
            // A `long` had 32 bits until HLSL 202x.
            IntSuffix::L if self.language() < LanguageVersion::V202x && is_decimal => &[Int, Int64, Uint64],
            IntSuffix::L if self.language() < LanguageVersion::V202x => &[Int, Uint, Int64, Uint64],
            IntSuffix::UL if self.language() < LanguageVersion::V202x => &[Uint, Uint64],
            IntSuffix::L | IntSuffix::LL => &[Int64, Uint64],
            IntSuffix::UL | IntSuffix::ULL => &[Uint64],
        };
        let fits = |kind: &&ScalarKind| value <= kind.ir().mask() >> u32::from(kind.ir().is_signed());
        let kind = choices.iter().find(fits).or(choices.last()).expect("every suffix has a type");
        self.add(ExprKind::Constant(value), TypeId::scalar(*kind), span)
    }

    pub(super) fn float_literal(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExprId {
        let kind = match suffix {
            FloatSuffix::None if self.language() < LanguageVersion::V202x => ScalarKind::LiteralFloat,
            FloatSuffix::None | FloatSuffix::Float => ScalarKind::Float,
            FloatSuffix::Half if self.options.has_16_bit_types => ScalarKind::Float16,
            FloatSuffix::Half => ScalarKind::Float,
            FloatSuffix::Double => ScalarKind::Double,
        };
        self.add(ExprKind::Constant(kind.ir().from_f64(value)), TypeId::scalar(kind), span)
    }

    /// Gives a literal the type that it has when nothing says otherwise.
    pub fn settle_literal(&mut self, expr: ExprId) -> ExprId {
        let node = self.node(expr);
        let Type::Numeric(kind, form) = self.kind_of(node.ty) else { return expr };
        let settled = match (kind, node.kind) {
            (ScalarKind::LiteralInt, ExprKind::Constant(bits)) if i32::try_from(bits as i64).is_err() => {
                if u32::try_from(bits).is_ok() {
                    ScalarKind::Uint
                } else {
                    ScalarKind::Int64
                }
            }
            _ => kind.settled(),
        };
        let ty = self.numeric(settled, form);
        self.coerce(expr, ty)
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
        let ty = self.numeric(working, form);
        let sunk = self.add(kind, ty, span);
        self.with_scalar(sunk, target)
    }
}
