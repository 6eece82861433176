//! Checks expressions.

mod argument;
mod assignment;
mod call;
mod construct;
mod convert;
mod literal;
mod member;
mod operator;
mod place;
mod slips;
mod subscript;
mod unevaluated;

pub(crate) use operator::is_operator;

use crate::body::{Frame, Use};
use crate::declarations::{Callable, Context, Entity, Wanted};
use crate::error::Error;
use crate::resolver::{Builtin, Resolver, Search};
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::{self as ast, Ident};
use subscript::Step;

/// What an expression is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// To be run.
    Code,
    /// For its value while compiling, as an array's length is.
    Constant,
    /// For its type, as the operand of `sizeof` is.
    Type,
}

/// Checks expressions into a frame.
pub(crate) struct ExprChecker<'e, 'a> {
    cx: Context<'e, 'a>,
    frame: &'e mut Frame,
    purpose: Purpose,
    /// Under a constant condition that is false.
    is_dead: bool,
}

impl<'e, 'a> ExprChecker<'e, 'a> {
    #[inline]
    pub fn new(cx: Context<'e, 'a>, frame: &'e mut Frame) -> Self {
        Self { cx, frame, purpose: Purpose::Code, is_dead: false }
    }

    #[inline]
    pub fn in_dead_code(self, is_dead: bool) -> Self {
        Self { is_dead, ..self }
    }

    #[inline]
    fn resolver(&mut self) -> Resolver<'_, 'a> {
        Resolver::new(self.cx.fork(), self.frame)
    }

    /// Reports `error`, and gives an expression that converts to anything.
    #[cold]
    pub fn fail(&mut self, span: Span, error: Error) -> ExprId {
        self.cx.report(span, error);
        self.poison(span)
    }

    /// Stands for an expression whose mistake has been reported.
    fn poison(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Error, TypeId::ERROR, span)
    }

    #[inline]
    fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.frame.add(kind, ty, span)
    }

    fn list(&mut self, exprs: &[ExprId]) -> ExprList {
        self.frame.code.add_expr_list(exprs)
    }

    #[inline]
    fn node(&self, expr: ExprId) -> Expr {
        self.frame.code.exprs[expr]
    }

    #[inline]
    fn type_of(&self, expr: ExprId) -> TypeId {
        self.frame.code.exprs[expr].ty
    }

    /// Notes a use of a declaration, unless the expression is never run.
    #[inline]
    fn record(&mut self, used: Use) {
        if self.purpose == Purpose::Code {
            self.frame.uses.push(used);
        }
    }

    pub fn expression(&mut self, id: ast::ExprId) -> ExprId {
        use ast::ExprKind as Syntax;
        let ast::Expr { kind, span } = self.cx.tree()[id];
        match kind {
            Syntax::Error => {
                self.cx.count_syntax_error();
                self.poison(span)
            }
            Syntax::Bool(value) => self.add(ExprKind::Constant(value.into()), TypeId::BOOL, span),
            Syntax::Int { value, suffix, decimal } => self.integer_literal(value, suffix, decimal, span),
            Syntax::Float { value, suffix } => self.float_literal(value, suffix, span),
            Syntax::Char(value) => self.add(ExprKind::Constant(value.into()), TypeId::INT, span),
            Syntax::String(text) => {
                let ty = self.cx.intern(Type::Text);
                self.add(ExprKind::Text(text), ty, span)
            }
            Syntax::This => match self.frame.this {
                Some(this) => {
                    self.frame.dependent_names += u32::from(self.cx.scopes[self.cx.env.scope].is_dependent);
                    self.variable_reference(this, span)
                }
                None => self.fail(span, Error::ThisOutsideMethod),
            },
            Syntax::Name(symbol) => {
                let name = Ident { symbol, span };
                let entity = self.resolver().require(Search::Outwards, name, Wanted::Anything);
                self.value_of(entity, name)
            }
            Syntax::Path(path) => match self.resolver().resolve_path(path, Wanted::Anything) {
                Some((entity, last)) => {
                    let entity = self.resolver().apply_arguments(entity, last);
                    self.value_of(entity, Ident { span, ..last.name })
                }
                None => self.poison(span),
            },
            Syntax::Paren(inner) => self.expression(inner),
            Syntax::Unary { op, operand } => self.unary(op, operand, span),
            Syntax::Binary { op, op_span, left, right } => self.binary(op, op_span, left, right, span),
            Syntax::Assign { op, op_span, target, value } => self.assignment(op, op_span, target, value, span),
            Syntax::Comma { left, right } => {
                let left = self.expression(left);
                let left = self.drop_value(left);
                let right = self.expression(right);
                self.add(ExprKind::Comma(left, right), self.type_of(right), span)
            }
            Syntax::Conditional { condition, then, otherwise } => self.conditional(condition, then, otherwise, span),
            Syntax::Call { callee, args } => self.call(callee, args, span),
            Syntax::Construct { ty, args } => {
                let ty = self.resolver().resolve_type(ty).ty;
                self.construct(ty, args, span)
            }
            Syntax::Cast { ty, operand } => {
                let ty = self.resolver().resolve_type(ty).ty;
                let operand = self.expression(operand);
                self.cast(operand, ty, span)
            }
            Syntax::Index { base, index } => self.subscript(base, index, Step::Last, span),
            Syntax::Member { base, name } => {
                let base = self.whole(base);
                self.member(base, Search::Outwards, name, span)
            }
            Syntax::MemberPath { base, path } => {
                let base = self.expression(base);
                match self.member_path(base, path) {
                    Some((search, last)) => self.member(base, search, last.name, span),
                    None => self.poison(span),
                }
            }
            Syntax::SizeOfType(ty) => {
                let ty = self.resolver().resolve_type(ty).ty;
                self.size_of(ty, span)
            }
            Syntax::SizeOfExpr(operand) => self.size_of_operand(operand, span),
            Syntax::InitList(_) => self.fail(span, Error::ListMisplaced),
        }
    }

    /// Checks an expression whose value is not used.
    pub fn discarded(&mut self, syntax: ast::ExprId) -> ExprId {
        let expr = self.expression(syntax);
        self.check_unused(syntax, expr);
        self.drop_value(expr)
    }

    fn drop_value(&mut self, expr: ExprId) -> ExprId {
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
            Some(Entity::Field(owner, index)) => match self.implicit_this(self.cx.structs[owner].ty, span) {
                Some(this) => self.field(this, owner, index, span),
                None => self.fail(span, Error::NeedsObject(name.symbol)),
            },
            Some(Entity::Builtin(Builtin::Heap { .. })) => {
                self.fail(span, Error::NotA(name.symbol, "a value until it is indexed"))
            }
            // The detection idiom asks this to learn whether there is a static method.
            Some(Entity::Functions(set))
                if self.purpose == Purpose::Type
                    && let [(Callable::Function(only), _)] = self.cx.scopes.overloads[set].functions[..]
                    && !self.cx.program.functions[only].has_this =>
            {
                let ty = self.cx.function_type(name);
                self.add(ExprKind::Error, ty, span)
            }
            Some(_) => self.fail(span, Error::NotA(name.symbol, "a value")),
        }
    }

    /// `this`, if there is one that is an `owner`.
    fn implicit_this(&mut self, owner: TypeId, span: Span) -> Option<ExprId> {
        let this = self.frame.this?;
        let is_owner = self.cx.program.types.has_members_of(self.cx.program.variables[this].ty, owner);
        is_owner.then(|| self.variable_reference(this, span))
    }

    /// A constant scalar or string is replaced by its value.
    #[inline(always)]
    pub fn variable_reference(&mut self, id: VariableId, span: Span) -> ExprId {
        let Variable { ty, is_const, .. } = self.cx.program.variables[id];
        if self.cx.program.types.is_empty_array(ty) && self.purpose == Purpose::Code {
            return self.fail(span, Error::Rule("an array of length 0", "can be declared, but not used"));
        }
        let value = if is_const && self.purpose != Purpose::Type { self.constant_variable(id) } else { None };
        self.add(value.unwrap_or(ExprKind::Variable(id)), ty, span)
    }

    #[inline(never)]
    fn constant_variable(&mut self, id: VariableId) -> Option<ExprKind> {
        let value = match self.cx.program.variables[id].storage {
            Storage::Local | Storage::StaticLocal => self.node(*self.frame.constants.get(&id)?),
            Storage::Static => {
                let Some(value) = self.cx.initializer_of(id) else {
                    self.record(Use::EarlyRead(id));
                    return None;
                };
                self.cx.program.bodies.exprs[value]
            }
            Storage::Parameter(_) | Storage::GroupShared | Storage::Uniform(_) => return None,
        };
        matches!(value.kind, ExprKind::Constant(_) | ExprKind::Text(_)).then_some(value.kind)
    }
}
