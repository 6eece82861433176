//! Expressions that are never run: constants, and the operands of `sizeof` and `__decltype`.
//!
//! They use nothing. A function that only they name needs no body, and a template's is not instantiated.

use super::{ExprChecker, Purpose};
use crate::error::Error;
use crate::resolver::Qualified;
use crate::*;
use hlslc_source::{Diagnostic, Span, Symbol};
use hlslc_syntax as ast;

impl ExprChecker<'_, '_> {
    fn unevaluated(&mut self, syntax: ast::ExprId, purpose: Purpose) -> ExprId {
        let outer = std::mem::replace(&mut self.purpose, purpose);
        let expr = self.expression(syntax);
        self.purpose = outer;
        expr
    }

    /// The bits of `expr`, if it is one scalar whose value is known.
    pub(super) fn constant_bits(&self, expr: ExprId) -> Option<u64> {
        if let ExprKind::Constant(bits) = self.node(expr).kind {
            return Some(bits);
        }
        match Evaluator::new(&self.cx.program, &self.frame.code, Some(&self.frame.constants)).value(expr)?[..] {
            [bits] => Some(bits),
            _ => None,
        }
    }

    /// The name of a global that is not static, if arithmetic in `expr` reads one.
    fn uniform_in(&self, expr: ExprId) -> Option<Symbol> {
        match self.node(expr).kind {
            ExprKind::Variable(id) => {
                let variable = &self.cx.program.variables[id];
                (variable.storage == Storage::Uniform(None)).then_some(variable.name)
            }
            ExprKind::Unary(_, operand) | ExprKind::Cast(operand) | ExprKind::Swizzle(operand, _) => {
                self.uniform_in(operand)
            }
            ExprKind::Binary(_, left, right) => self.uniform_in(left).or_else(|| self.uniform_in(right)),
            _ => None,
        }
    }

    /// Checks an expression that must be a scalar constant, which `what` names.
    pub fn constant(&mut self, syntax: ast::ExprId, what: &'static str) -> Option<(TypeId, u64)> {
        let failures = self.cx.failure_count();
        let expr = self.unevaluated(syntax, Purpose::Constant);
        let ty = self.type_of(expr);
        let bits = self.constant_bits(expr).filter(|_| self.cx.program.types.as_numeric(ty).is_some());
        if bits.is_none() && self.cx.failure_count() == failures && ty != TypeId::ERROR {
            let help = self.uniform_in(expr).map(|name| {
                format!("the application sets '{}'; a constant is 'static const'", self.cx.names().name(name))
            });
            let span = self.cx.tree()[syntax].span;
            self.cx.report_with(span, Error::NotConstant(what), |diagnostic| Diagnostic { help, ..diagnostic });
        }
        Some((ty, bits?))
    }

    /// `__decltype(operand)`. As in C++, a variable or a field gives the type that it was declared with, and any other
    /// place gives a reference.
    pub fn declared_type_of(&mut self, operand: ast::ExprId) -> Qualified {
        let expr = self.unevaluated(operand, Purpose::Type);
        let expr = self.settle_literal(expr);
        let Expr { kind, ty, .. } = self.node(expr);
        let syntax = self.cx.tree()[operand].kind;
        let is_member = matches!(syntax, ast::ExprKind::Member { .. } | ast::ExprKind::MemberPath { .. });
        let is_name = is_member || matches!(syntax, ast::ExprKind::Name(_) | ast::ExprKind::Path(_));
        let (is_reference, is_const) = match kind {
            ExprKind::Variable(id) if is_name => {
                let Variable { storage, is_const, .. } = self.cx.program.variables[id];
                let is_written = matches!(storage, Storage::Parameter(Passing::Out | Passing::InOut));
                let is_uniform_data = matches!(storage, Storage::Uniform(_)) && self.cx.program.types.is_data(ty);
                // With DXC, a static member that is reached through an object counts as any other place.
                (is_written || is_member, is_const || is_uniform_data)
            }
            ExprKind::Field(base, index) if is_name => {
                (false, self.field_of(base, index).is_some_and(|field| field.is_const))
            }
            ExprKind::Update { is_postfix, .. } => (!is_postfix, false),
            ExprKind::Error | ExprKind::Call(..) => (false, false),
            _ => match self.written_variable(expr) {
                Ok(_) => (true, false),
                Err(Error::ReadOnly(..) | Error::ReadOnlyResource(_)) => (true, true),
                Err(_) => (false, false),
            },
        };
        Qualified { is_reference, is_const, ..ty.into() }
    }

    pub(super) fn size_of_operand(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let operand = self.unevaluated(operand, Purpose::Type);
        if self.is_bit_field(operand) {
            return self.fail(span, Error::Rule("a bit-field", "has no size in bytes"));
        }
        self.size_of(self.type_of(operand), span)
    }

    pub(super) fn size_of(&mut self, ty: TypeId, span: Span) -> ExprId {
        if !self.cx.require_complete(ty, span) {
            return self.poison(span);
        }
        match self.cx.program.types.natural_layout(ty) {
            Some((size, _)) => self.add(ExprKind::Constant(size), TypeId::UINT, span),
            None => self.fail(span, Error::NoSize(ty)),
        }
    }
}
