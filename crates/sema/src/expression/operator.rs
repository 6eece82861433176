//! Unary, binary, assignment and conditional operators.

use super::ExprChecker;
use crate::error::{Error, Warning};
use crate::*;
use hlslc_ir::{Op, evaluate};
use hlslc_source::{LanguageVersion, Span, Symbol, operator};
use hlslc_syntax::{self as ast, BinaryOp, UnaryOp};

pub(crate) fn is_operator(name: Symbol) -> bool {
    (operator::Plus..=operator::Subscript).contains(&name)
}

/// What a binary operator asks of its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Arithmetic,
    Bitwise,
    Shift,
    Comparison,
    Logical,
}

fn meaning(op: BinaryOp) -> (Op, Class) {
    match op {
        BinaryOp::Add => (Op::Add, Class::Arithmetic),
        BinaryOp::Subtract => (Op::Subtract, Class::Arithmetic),
        BinaryOp::Multiply => (Op::Multiply, Class::Arithmetic),
        BinaryOp::Divide => (Op::Divide, Class::Arithmetic),
        BinaryOp::Remainder => (Op::Remainder, Class::Arithmetic),
        BinaryOp::ShiftLeft => (Op::ShiftLeft, Class::Shift),
        BinaryOp::ShiftRight => (Op::ShiftRight, Class::Shift),
        BinaryOp::BitAnd => (Op::And, Class::Bitwise),
        BinaryOp::BitOr => (Op::Or, Class::Bitwise),
        BinaryOp::BitXor => (Op::Xor, Class::Bitwise),
        BinaryOp::And => (Op::And, Class::Logical),
        BinaryOp::Or => (Op::Or, Class::Logical),
        BinaryOp::Less => (Op::Less, Class::Comparison),
        BinaryOp::LessEqual => (Op::LessEqual, Class::Comparison),
        BinaryOp::Greater => (Op::Greater, Class::Comparison),
        BinaryOp::GreaterEqual => (Op::GreaterEqual, Class::Comparison),
        BinaryOp::Equal => (Op::Equal, Class::Comparison),
        BinaryOp::NotEqual => (Op::NotEqual, Class::Comparison),
    }
}

impl Class {
    /// The components that the operator works on, if it applies to these.
    fn scalar(self, left: ScalarKind, right: ScalarKind) -> Option<ScalarKind> {
        let kind = match self {
            Self::Logical => return Some(ScalarKind::Bool),
            Self::Bitwise | Self::Shift if left.is_float() || right.is_float() => return None,
            Self::Shift if left.is_literal() && right == ScalarKind::Uint => right,
            Self::Shift if left.is_literal() && !right.is_literal() => ScalarKind::Int,
            Self::Shift => left,
            Self::Arithmetic | Self::Bitwise | Self::Comparison => left.common(right),
        };
        Some(if kind == ScalarKind::Bool { ScalarKind::Int } else { kind })
    }
}

impl ExprChecker<'_, '_> {
    /// An operand as numbers. A scoped enum is not one.
    #[inline(always)]
    pub(super) fn operand(&self, expr: ExprId) -> Option<(ScalarKind, Form)> {
        let types = &self.cx.program.types;
        let ty = self.type_of(expr);
        if types.is_scoped_enum(ty) { None } else { types.as_numeric(ty) }
    }

    /// As in DXC, an enum that is unsigned only because of a large enumerator counts as `int` beside a signed integer.
    fn operand_beside(&self, expr: ExprId, other: ExprId) -> Option<(ScalarKind, Form)> {
        let types = &self.cx.program.types;
        let is_open_enum = matches!(types[self.type_of(expr)], Type::Enum(id) if !types.enums[id].is_fixed);
        match self.operand(expr)? {
            (ScalarKind::Uint, form) if is_open_enum && self.operand(other)?.0.ir().is_signed() => {
                Some((ScalarKind::Int, form))
            }
            numbers => Some(numbers),
        }
    }

    /// Adds an operation, or its value if the operands are constants.
    pub(super) fn fold(&mut self, op: Op, operands: &[ExprId], ty: TypeId, span: Span) -> Option<ExprId> {
        let mut bits = [0; 3];
        for (bits, &operand) in bits.iter_mut().zip(operands) {
            let ExprKind::Constant(value) = self.node(operand).kind else { return None };
            *bits = value;
        }
        let [result, operand] = [ty, self.type_of(operands[0])].map(|ty| self.cx.program.types.as_numeric(ty));
        let value = evaluate(op, result?.0.ir(), operand?.0.ir(), bits.get(..operands.len())?)?;
        Some(self.add(ExprKind::Constant(value), ty, span))
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        let operand = self.expression(operand);
        let ty = self.type_of(operand);
        let is_postfix = matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement);
        let Some((kind, form)) = self.operand(operand) else {
            let marker = is_postfix.then(|| self.add(ExprKind::Constant(0), TypeId::INT, span));
            let call = self.overloaded_operator(op.overload_name(), operand, marker.as_slice(), span);
            return call.unwrap_or_else(|| self.fail(span, Error::InvalidOperand(op.spelling(), ty)));
        };
        let number = if kind == ScalarKind::Bool { ScalarKind::Int } else { kind };
        let (ir_op, kind) = match op {
            UnaryOp::Plus => return self.with_scalar(operand, number),
            UnaryOp::Negate => (Op::Negate, number),
            UnaryOp::Not => (Op::Not, ScalarKind::Bool),
            UnaryOp::BitNot if !kind.is_float() => (Op::Not, number),
            UnaryOp::PreIncrement | UnaryOp::PostIncrement | UnaryOp::PreDecrement | UnaryOp::PostDecrement
                if ty == self.cx.numeric(number, form) =>
            {
                let op =
                    if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) { Op::Add } else { Op::Subtract };
                let one = self.add(ExprKind::Constant(1), TypeId::INT, span);
                let value = self.coerce(one, ty);
                return self.modify(operand, span, |place| ExprKind::Update { op, place, value, is_postfix });
            }
            _ => return self.fail(span, Error::InvalidOperand(op.spelling(), ty)),
        };
        let operand = self.with_scalar(operand, kind);
        let ty = self.type_of(operand);
        self.fold(ir_op, &[operand], ty, span).unwrap_or_else(|| self.add(ExprKind::Unary(ir_op, operand), ty, span))
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        op_span: Span,
        left: ast::ExprId,
        right: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let (ir_op, class) = meaning(op);
        let left = self.expression(left);
        let right = self.expression(right);
        let left_type = self.type_of(left);
        let right_type = self.type_of(right);
        let numbers = match class {
            Class::Comparison if left_type == right_type => {
                self.cx.program.types.as_numeric(left_type).map(|both| (both, both))
            }
            _ => self.operand_beside(left, right).zip(self.operand_beside(right, left)),
        };
        let common =
            numbers.and_then(|(left, right)| Some((class.scalar(left.0, right.0)?, left.1.common(right.1)?, left.0)));
        let Some((mut kind, form, left_kind)) = common else {
            let call = self.overloaded_operator(op.overload_name(), left, &[right], span);
            return call
                .unwrap_or_else(|| self.fail(op_span, Error::InvalidOperands(op.spelling(), left_type, right_type)));
        };
        if class == Class::Logical && self.cx.language() >= LanguageVersion::V2021 {
            return self.short_circuit(op, form, left, right, op_span, span);
        }
        if class == Class::Shift && left_kind.is_literal() && !kind.is_literal() {
            self.cx.warn(op_span, Warning::LiteralShift);
        }
        let is_constant = |expr| matches!(self.node(expr).kind, ExprKind::Constant(_));
        if class == Class::Comparison && !(is_constant(left) && is_constant(right)) {
            kind = self.settled_kind(kind, &[left, right]);
        }
        // On bools, these give the same bit whether or not they widen first.
        let are_bools = numbers.is_some_and(|(left, right)| left.0 == ScalarKind::Bool && right.0 == ScalarKind::Bool);
        if are_bools && (class == Class::Bitwise || matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)) {
            kind = ScalarKind::Bool;
        }
        let operand_type = self.cx.numeric(kind, form);
        let operands = [left, right].map(|operand| self.widen(operand, operand_type));
        let ty = if class == Class::Comparison { self.cx.numeric(ScalarKind::Bool, form) } else { operand_type };
        let result = self.fold(ir_op, &operands, ty, span);
        let result = result.unwrap_or_else(|| self.add(ExprKind::Binary(ir_op, operands[0], operands[1]), ty, span));
        match self.cx.kind_of(left_type) {
            _ if are_bools && class == Class::Bitwise => self.with_scalar(result, ScalarKind::Int),
            Type::Enum(_) if left_type == right_type && ty == operand_type && class != Class::Logical => {
                self.coerce(result, left_type)
            }
            _ => result,
        }
    }

    /// Converts an operand to the type that its operator works in.
    #[inline(always)]
    fn widen(&mut self, operand: ExprId, to: TypeId) -> ExprId {
        let Expr { ty, span, .. } = self.node(operand);
        if ty != to && self.cx.program.types.flat_count(to) < self.cx.program.types.flat_count(ty) {
            self.cx.warn(span, Warning::Truncation(ty, to));
        }
        self.coerce(operand, to)
    }

    fn short_circuit(
        &mut self,
        op: BinaryOp,
        form: Form,
        left: ExprId,
        right: ExprId,
        op_span: Span,
        span: Span,
    ) -> ExprId {
        let is_and = op == BinaryOp::And;
        if form != Form::Scalar {
            return self.fail(op_span, Error::NeedsScalars(op.spelling(), if is_and { "and" } else { "or" }));
        }
        let [left, right] = [left, right].map(|operand| self.coerce(operand, TypeId::BOOL));
        let decided = self.add(ExprKind::Constant((!is_and).into()), TypeId::BOOL, span);
        let (then, otherwise) = if is_and { (right, decided) } else { (decided, right) };
        self.choose_arm(left, then, otherwise, span)
    }

    fn choose_arm(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, span: Span) -> ExprId {
        let ty = self.type_of(then);
        match self
            .frame
            .code
            .known_condition(condition)
            .map(|is_true| self.node(if is_true { then } else { otherwise }).kind)
        {
            Some(constant @ ExprKind::Constant(_)) => self.add(constant, ty, span),
            _ => self.add(ExprKind::Conditional { condition, then, otherwise }, ty, span),
        }
    }

    pub(super) fn conditional(
        &mut self,
        condition: ast::ExprId,
        then: ast::ExprId,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let condition = self.expression(condition);
        let known = self.frame.code.known_condition(condition);
        let [then, otherwise] = [(then, false), (otherwise, true)].map(|(arm, dead_if)| {
            let was_dead = self.is_dead;
            self.is_dead |= known == Some(dead_if);
            let arm = self.expression(arm);
            self.is_dead = was_dead;
            arm
        });
        let Expr { ty: condition_type, span: condition_span, .. } = self.node(condition);
        let Some((_, mut condition_form)) = self.operand(condition) else {
            return self.fail(condition_span, Error::ConditionType(condition_type));
        };
        // In HLSL 202x a choice between scalars is that of C++, which tests the first component of a vector.
        let is_scalar = |arm| matches!(self.cx.kind_of(self.type_of(arm)), Type::Numeric(_, Form::Scalar));
        if self.cx.language() > LanguageVersion::V2021 && is_scalar(then) && is_scalar(otherwise) {
            condition_form = Form::Scalar;
        }
        let short_circuits = self.cx.language() >= LanguageVersion::V2021;
        if short_circuits && condition_form != Form::Scalar {
            return self.fail(condition_span, Error::NeedsScalars("?:", "select"));
        }
        let Some(ty) = self.common_arm_type(then, otherwise, condition_form) else {
            return self.fail(span, Error::InvalidOperands("?:", self.type_of(then), self.type_of(otherwise)));
        };
        let [then, otherwise] = [then, otherwise].map(|arm| self.widen(arm, ty));
        let form = self
            .cx
            .program
            .types
            .as_numeric(ty)
            .filter(|_| condition_form.count() > 1)
            .map_or(Form::Scalar, |(_, form)| form);
        let bools = self.cx.numeric(ScalarKind::Bool, form);
        let condition = self.coerce(condition, bools);
        let are_constants = [then, otherwise].iter().all(|&arm| matches!(self.node(arm).kind, ExprKind::Constant(_)));
        let picks_one_arm = if are_constants { known.is_some() } else { short_circuits };
        if picks_one_arm || ty == TypeId::VOID {
            return self.choose_arm(condition, then, otherwise, span);
        }
        self.add(ExprKind::Select { condition, then, otherwise }, ty, span)
    }

    fn common_arm_type(&mut self, then: ExprId, otherwise: ExprId, condition: Form) -> Option<TypeId> {
        let one = self.type_of(then);
        let other = self.type_of(otherwise);
        if one == other && condition.count() == 1 {
            return (!matches!(self.cx.kind_of(one), Type::Text)).then_some(one);
        }
        let ((kind, form), (other_kind, other_form)) = self.operand(then).zip(self.operand(otherwise))?;
        let form = match form.common(other_form)? {
            form if condition.count() == 1 => form,
            form if form.count() == 1 || form.count() == condition.count() => condition,
            _ => return None,
        };
        Some(self.cx.numeric(kind.common(other_kind), form))
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        op_span: Span,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let place = self.expression(target);
        let value = self.expression(value);
        let ty = self.type_of(place);
        let Some(op) = op else {
            let value = self.convert(value, ty);
            return self.assign(place, value, span);
        };
        let (ir_op, class) = meaning(op);
        let working = match (self.cx.kind_of(ty), self.operand(value)) {
            (Type::Numeric(ScalarKind::Bool, _), _) if class != Class::Bitwise => None,
            (Type::Numeric(..) | Type::Enum(_), Some((other, _))) if let Some((kind, form)) = self.operand(place) => {
                class.scalar(kind, other).map(|kind| self.cx.numeric(kind, form))
            }
            _ => None,
        };
        let Some(working) = working else {
            return self.fail(op_span, Error::InvalidOperands(op.spelling(), ty, self.type_of(value)));
        };
        let value = self.convert(value, working);
        self.modify(place, span, |place| ExprKind::Update { op: ir_op, place, value, is_postfix: false })
    }
}
