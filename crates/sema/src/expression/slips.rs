//! Warns of code that is valid, but probably not what its author meant.
//!
//! DXC gives each of these warnings too, so a build that passes there with `-WX` passes here. It makes exceptions for
//! macros, whose every use may not need all of their body, and so code from a macro is left alone.

use super::ExprChecker;
use crate::error::Warning;
use crate::*;

use hlslc_syntax::{self as ast, BinaryOp};

impl ExprChecker<'_, '_> {
    /// Checks what a branch or a loop tests, before it is converted.
    pub fn tested(&mut self, syntax: ast::ExprId) -> ExprId {
        if let ast::ExprKind::Assign { op: None | Some(BinaryOp::BitOr), op_span, .. } = self.cx.tree()[syntax].kind {
            self.cx.warn_outside_macros(op_span, Warning::AssignmentTested);
        }
        self.expression(syntax)
    }

    /// Warns if a statement that is the expression `expr` only computes a value.
    pub(super) fn check_unused(&mut self, syntax: ast::ExprId, expr: ExprId) {
        let Expr { kind, ty, span } = self.node(expr);
        if let ExprKind::Call(callee, _) = kind
            && self.must_be_used(callee)
        {
            let name = self.cx.program.functions[callee].name;
            return self.cx.warn_outside_macros(span, Warning::UnusedResult(name));
        }
        if ty == TypeId::VOID || ty == TypeId::ERROR || !self.only_computes(kind) {
            return;
        }
        match self.cx.tree()[syntax].kind {
            ast::ExprKind::Binary { op: BinaryOp::Equal, op_span, .. } => {
                self.cx.warn_outside_macros(op_span, Warning::UnusedComparison)
            }
            ast::ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. }
            | ast::ExprKind::Conditional { .. }
            | ast::ExprKind::Paren(_)
            | ast::ExprKind::SizeOfType(_)
            | ast::ExprKind::SizeOfExpr(_) => {}
            _ => self.cx.warn_outside_macros(span, Warning::UnusedValue),
        }
    }

    fn must_be_used(&self, function: FunctionId) -> bool {
        let Program { functions, types, .. } = &self.cx.program;
        let is_marked = |it: &Attributes| it.has(AttributeKind::NoDiscard) || it.has(AttributeKind::WarnUnusedResult);
        let Function { result, ref annotations, .. } = functions[function];
        result != TypeId::VOID && is_marked(&annotations.attributes)
            || matches!(types[result], Type::Struct(id) if is_marked(&types.structs[id].attributes))
    }

    fn only_computes(&self, kind: ExprKind) -> bool {
        match kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) | ExprKind::Unary(..) | ExprKind::Binary(..) => true,
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) => {
                self.only_computes(self.node(base).kind)
            }
            ExprKind::Call(callee, _) => {
                let Function { name, is_library, has_this, ref parameters, .. } = self.cx.program.functions[callee];
                let is_input =
                    |&id: &VariableId| self.cx.program.variables[id].storage == Storage::Parameter(Passing::In);
                // The intrinsics of mathematics are those whose names start in lower case.
                let is_mathematics =
                    is_library && !has_this && self.cx.names().name(name).starts_with(char::is_lowercase);
                is_mathematics && parameters.iter().all(is_input)
            }
            _ => false,
        }
    }
}
