//! Writes conversions into the tree.

use super::ExprChecker;
use crate::conversion::Mode;
use crate::error::{Error, Warning};
use crate::resolver::VulkanTemplate;
use crate::*;
use hlslc_ir::{Shape, Target};
use hlslc_source::Span;
use hlslc_syntax::Ident;

impl ExprChecker<'_, '_> {
    /// An implicit conversion, checked.
    #[inline(always)]
    pub fn convert(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        if self.type_of(expr) == to { expr } else { self.convert_to_another(expr, to) }
    }

    #[inline(never)]
    fn convert_to_another(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        let Expr { ty: from, span, kind } = self.node(expr);
        let types = &self.cx.program.types;
        if types.conversion(from, to, Mode::Implicit(self.cx.language())).is_none() {
            let has_cast = types.conversion(from, to, Mode::Explicit).is_some();
            return self.fail(span, if has_cast { Error::NeedsCast(from, to) } else { Error::CannotConvert(from, to) });
        }
        if let (Type::Numeric(scalar, form), Type::Numeric(to_scalar, to_form)) = (types[from], types[to]) {
            let is_narrowing = (1..scalar.precision()).contains(&to_scalar.precision());
            if to_form.count() < form.count() {
                self.cx.warn(span, Warning::Truncation(from, to));
            } else if is_narrowing && !matches!(kind, ExprKind::Constant(_)) {
                self.cx.warn(span, Warning::Narrowing(from, to));
            }
        }
        self.coerce(expr, to)
    }

    /// `(to)expr`.
    pub(super) fn cast(&mut self, expr: ExprId, to: TypeId, span: Span) -> ExprId {
        let from = self.type_of(expr);
        if !self.cx.require_complete(to, span) {
            return self.poison(span);
        }
        match (self.cx.kind_of(from), self.cx.kind_of(to)) {
            _ if self.cx.program.types.conversion(from, to, Mode::Explicit).is_none() => {
                self.fail(span, Error::CannotConvert(from, to))
            }
            // The first components of a vector can still be assigned to.
            (
                Type::Numeric(kind, Form::Vector(length)),
                Type::Numeric(to_kind, form @ (Form::Scalar | Form::Vector(..=4))),
            ) if kind == to_kind && form.count() < length.into() => {
                self.add(ExprKind::Swizzle(expr, (0..form.count()).collect()), to, span)
            }
            _ => self.coerce(expr, to),
        }
    }

    /// A conversion that is known to be allowed.
    #[inline(always)]
    pub fn coerce(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        if self.type_of(expr) == to { expr } else { self.coerce_to_another(expr, to) }
    }

    fn coerce_to_another(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        let Expr { ty: from, span, kind } = self.node(expr);
        let numeric = (self.cx.program.types.as_numeric(from), self.cx.program.types.as_numeric(to));
        let operand = match (self.cx.kind_of(from), self.cx.kind_of(to), numeric) {
            (Type::Error, ..) | (_, Type::Error, _) => return self.poison(span),
            (.., (Some((scalar, form)), Some((to_scalar, to_form)))) => match kind {
                ExprKind::Constant(bits)
                    if to_form == Form::Scalar
                        && let Some(bits) = convert_bits(bits, scalar.ir(), to_scalar.ir()) =>
                {
                    // Each use of a constant has a node of its own.
                    self.frame.code.exprs[expr] = Expr { kind: ExprKind::Constant(bits), ty: to, span };
                    return expr;
                }
                ExprKind::Constant(_) if to_form != Form::Scalar => self.coerce(expr, TypeId::scalar(to_scalar)),
                ExprKind::Constant(_) => expr,
                _ if scalar.is_literal() && scalar != to_scalar => {
                    let target = if to_scalar.is_literal() { self.settled_kind(scalar, &[expr]) } else { to_scalar };
                    let sunk = self.sink_conversion(expr, scalar, form, target);
                    return self.coerce(sunk, to);
                }
                _ => expr,
            },
            (Type::Object(object), other, _) if object.is_block() && !matches!(other, Type::Object(_) | Type::Void) => {
                let contents = self.open_block(expr);
                return self.coerce(contents, to);
            }
            (Type::Struct(_), Type::Struct(_), _) if self.cx.program.types.derives_from(from, to) => {
                return self.upcast(expr, to);
            }
            (Type::HeapElement { is_sampler }, ..) => return self.type_heap_element(expr, is_sampler, to),
            (_, Type::Pointer { .. }, (Some(_), _)) => self.with_scalar(expr, ScalarKind::Uint64),
            _ if matches!(kind, ExprKind::Constant(_)) => expr,
            _ => self.settle_literal(expr),
        };
        self.add(ExprKind::Cast(operand), to, span)
    }

    fn type_heap_element(&mut self, expr: ExprId, is_sampler: bool, to: TypeId) -> ExprId {
        let Expr { kind, ty, span } = self.node(expr);
        // Vulkan's two heaps may be one array.
        let fits = |object: Object| {
            is_sampler == (object.kind.shape() == Shape::Sampler) || self.cx.options().target == Target::Spirv
        };
        let kind = match kind {
            ExprKind::Heap(_) if matches!(self.cx.kind_of(to), Type::Object(object) if fits(object)) => kind,
            ExprKind::Conditional { condition, then, otherwise } | ExprKind::Select { condition, then, otherwise } => {
                ExprKind::Conditional { condition, then: self.coerce(then, to), otherwise: self.coerce(otherwise, to) }
            }
            _ => return self.fail(span, Error::CannotConvert(ty, to)),
        };
        self.add(kind, to, span)
    }

    /// The same form, with other components.
    pub(super) fn with_scalar(&mut self, expr: ExprId, kind: ScalarKind) -> ExprId {
        let Some((_, form)) = self.cx.program.types.as_numeric(self.type_of(expr)) else { return expr };
        let ty = self.cx.numeric(kind, form);
        self.coerce(expr, ty)
    }

    /// The part of a struct that is its base or nameless member `to`, which may be the struct itself.
    pub(super) fn upcast(&mut self, mut expr: ExprId, to: TypeId) -> ExprId {
        while let Expr { ty, span, .. } = self.node(expr)
            && ty != to
            && let Some((index, inner)) = self.cx.program.types.way_into(ty, to)
        {
            expr = self.add(ExprKind::Field(expr, index), inner, span);
        }
        expr
    }

    /// The struct in a `ConstantBuffer`; anything else as it is.
    #[inline(always)]
    pub(super) fn open_block(&mut self, expr: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.node(expr);
        match self.cx.kind_of(ty) {
            Type::Object(object) if object.is_block() => self.add(ExprKind::Contents(expr), object.element, span),
            _ => expr,
        }
    }

    /// A static cast may only go to a base of the pointee, and may not promise more alignment.
    pub(super) fn pointer_cast(
        &mut self,
        template: VulkanTemplate,
        name: Ident,
        to: TypeId,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let types: Vec<_> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let (&[pointer], Some(Type::Pointer { pointee, alignment })) =
            (arguments, types.first().map(|&ty| self.cx.kind_of(ty)))
        else {
            return self.fail(span, Error::NoOverload(name.symbol, types));
        };
        let Type::Pointer { pointee: target, alignment: promised } = self.cx.kind_of(to) else {
            return self.poison(span);
        };
        let is_related = pointee == target || self.cx.program.types.derives_from(pointee, target);
        if template == VulkanTemplate::StaticPointerCast && (!is_related || alignment != 0 && promised > alignment) {
            return self.fail(span, Error::CannotConvert(types[0], to));
        }
        self.add(ExprKind::Cast(pointer), to, span)
    }

    /// Converts what a branch or a loop tests.
    pub fn condition(&mut self, expr: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.node(expr);
        match self.cx.program.types.as_numeric(ty) {
            Some((_, form)) if form.count() == 1 => self.convert(expr, TypeId::BOOL),
            _ => self.fail(span, Error::ConditionType(ty)),
        }
    }
}
