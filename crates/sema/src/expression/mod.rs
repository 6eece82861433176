//! Checks expressions.

mod call;
mod construct;
mod convert;
mod literal;
mod member;
mod operator;
mod place;
mod subscript;

use crate::checker::Checker;
use crate::error::Error;
use crate::lookup::Wanted;
use crate::object::Builtin;
use crate::scope::Entity;
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::{self as ast, Ident};

impl Checker<'_> {
    pub fn expression(&mut self, id: ast::ExprId) -> ExprId {
        use ast::ExprKind as Syntax;
        let ast::Expr { kind, span } = self.tree[id];
        match kind {
            Syntax::Error => {
                self.failures += 1;
                self.poison(span)
            }
            Syntax::Bool(value) => self.add(ExprKind::Constant(value.into()), TypeId::BOOL, span),
            Syntax::Int { value, suffix, decimal } => self.integer_literal(value, suffix, decimal, span),
            Syntax::Float { value, suffix } => self.float_literal(value, suffix, span),
            Syntax::Char(value) => self.add(ExprKind::Constant(value.into()), TypeId::INT, span),
            Syntax::String(text) => {
                let ty = self.program.types.intern(Type::Text);
                self.add(ExprKind::Text(text), ty, span)
            }
            Syntax::This => match self.context.this {
                Some(this) => self.variable_reference(this, span),
                None => self.fail(span, Error::ThisOutsideMethod),
            },
            Syntax::Name(symbol) => {
                let name = Ident { symbol, span };
                let entity = self.require(None, name, Wanted::Anything);
                self.value_of(entity, name)
            }
            Syntax::Path(path) => match self.resolve_path(path, Wanted::Anything) {
                Some((entity, last)) => {
                    let entity = self.apply_arguments(entity, last);
                    self.value_of(entity, Ident { span, ..last.name })
                }
                None => self.poison(span),
            },
            Syntax::Paren(inner) => self.expression(inner),
            Syntax::Unary { op, operand } => self.unary(op, operand, span),
            Syntax::Binary { op, op_span, left, right } => self.binary(op, op_span, left, right, span),
            Syntax::Assign { op, op_span, target, value } => self.assignment(op, op_span, target, value, span),
            Syntax::Comma { left, right } => {
                let (left, right) = (self.discarded(left), self.expression(right));
                self.add(ExprKind::Comma(left, right), self.type_of(right), span)
            }
            Syntax::Conditional { condition, then, otherwise } => self.conditional(condition, then, otherwise, span),
            Syntax::Call { callee, args } => self.call(callee, args, span),
            Syntax::Construct { ty, args } => {
                let ty = self.resolve_type(ty).ty;
                self.construct(ty, args, span)
            }
            Syntax::Cast { ty, operand } => {
                let (ty, operand) = (self.resolve_type(ty).ty, self.expression(operand));
                self.cast(operand, ty, span)
            }
            Syntax::Index { base, index } => self.subscript(base, index, span),
            Syntax::Member { base, name } => {
                let base = self.expression(base);
                self.member(base, None, name, span)
            }
            Syntax::MemberPath { base, path } => {
                let base = self.expression(base);
                match self.member_path(base, path) {
                    Some((scope, last)) => self.member(base, scope, last.name, span),
                    None => self.poison(span),
                }
            }
            Syntax::SizeOfType(ty) => {
                let ty = self.resolve_type(ty).ty;
                self.size_of(ty, span)
            }
            Syntax::SizeOfExpr(operand) => {
                let operand = self.expression(operand);
                match self.program.is_bit_field(operand) {
                    true => self.fail(span, Error::Rule("a bit-field", "has no size in bytes")),
                    false => self.size_of(self.type_of(operand), span),
                }
            }
            Syntax::InitList(_) => self.fail(span, Error::ListMisplaced),
        }
    }

    /// Checks an expression whose value is not used.
    pub fn discarded(&mut self, syntax: ast::ExprId) -> ExprId {
        let expr = self.expression(syntax);
        match self.node(expr) {
            Expr { kind: ExprKind::Heap(index), .. } => index,
            _ => self.settle_literal(expr),
        }
    }

    fn value_of(&mut self, entity: Option<Entity>, name: Ident) -> ExprId {
        let span = name.span;
        match entity {
            None => self.poison(span),
            Some(Entity::Variable(variable)) => self.variable_reference(variable, span),
            Some(Entity::Constant(ty, bits)) => self.add(ExprKind::Constant(bits), ty, span),
            Some(Entity::Field(owner, index)) => match self.implicit_this(self.structs[owner].ty, span) {
                Some(this) => self.field(this, owner, index, span),
                None => self.fail(span, Error::NeedsObject(name.symbol)),
            },
            Some(Entity::Builtin(Builtin::Heap { .. })) => {
                self.fail(span, Error::NotA(name.symbol, "a value until it is indexed"))
            }
            Some(_) => self.fail(span, Error::NotA(name.symbol, "a value")),
        }
    }

    /// `this`, if there is one that is an `owner`.
    fn implicit_this(&mut self, owner: TypeId, span: Span) -> Option<ExprId> {
        let this = self.context.this?;
        let is_owner = self.program.types.has_members_of(self.program.variables[this].ty, owner);
        is_owner.then(|| self.variable_reference(this, span))
    }

    /// A constant scalar or string is replaced by its value.
    pub fn variable_reference(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self.program.variables[id];
        let kind = match variable.constant_initializer().map(|value| self.node(value).kind) {
            Some(value @ (ExprKind::Constant(_) | ExprKind::Text(_))) => value,
            _ => ExprKind::Variable(id),
        };
        if variable.is_const
            && variable.initializer.is_none()
            && variable.storage == Storage::Static
            && !self.context.is_trial
        {
            self.calls.add_early_read(id);
        }
        self.add(kind, variable.ty, span)
    }

    fn size_of(&mut self, ty: TypeId, span: Span) -> ExprId {
        if !self.require_complete(ty, span) {
            return self.poison(span);
        }
        match self.program.types.natural_layout(ty) {
            Some((size, _)) => self.add(ExprKind::Constant(size), TypeId::UINT, span),
            None => self.fail(span, Error::NoSize(ty)),
        }
    }
}
