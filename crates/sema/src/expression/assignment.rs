//! Stores to what stands on the left of an assignment, which in HLSL may be a cast.

use super::ExprChecker;
use crate::body::Use;
use crate::error::Error;
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::Ident;

/// The most scalars that are stored one by one through a cast.
const PIECE_LIMIT: u64 = 4096;

impl ExprChecker<'_, '_> {
    /// An expression that writes to `target`. As in C++, `(a = b)`, `++a` and `(b, a)` are themselves `a`.
    pub(super) fn modify(&mut self, target: ExprId, span: Span, write: impl FnOnce(ExprId) -> ExprKind) -> ExprId {
        let ty = self.type_of(target);
        let mut place = target;
        while let ExprKind::Assign { place: inner, .. }
        | ExprKind::Update { place: inner, is_postfix: false, .. }
        | ExprKind::Comma(_, inner) = self.node(place).kind
        {
            place = inner;
        }
        // Only a plain variable can be named a second time without repeating effects.
        if place == target || !matches!(self.node(place).kind, ExprKind::Variable(_)) {
            self.write_to(target);
            return self.add(write(target), ty, span);
        }
        self.write_to(place);
        let second = self.add(write(place), ty, span);
        self.add(ExprKind::Comma(target, second), ty, span)
    }

    /// `target = value`, where `value` has the type of `target`.
    pub(super) fn assign(&mut self, target: ExprId, value: ExprId, span: Span) -> ExprId {
        let Expr { kind, ty, .. } = self.node(target);
        if let ExprKind::Cast(inner) = kind {
            let types = &self.cx.program.types;
            let whole = self.type_of(inner);
            if types.flat_count(ty) == types.flat_count(whole) {
                let value = self.coerce(value, whole);
                let assignment = self.assign(inner, value, span);
                return self.coerce(assignment, ty);
            }
            if types.flat_count(ty) < types.flat_count(whole)
                && (matches!(types[whole], Type::Array(..) | Type::Struct(_)) || self.uncut_matrix(target).is_some())
            {
                return self.assign_start(inner, value, span);
            }
        }
        self.modify(target, span, |place| ExprKind::Assign { place, value })
    }

    /// Stores `value` over the first scalars of `whole` and leaves the others alone, so that `(float2)array = v` becomes
    /// `t = v, array[0] = t[0], array[1] = t[1], t`.
    fn assign_start(&mut self, whole: ExprId, value: ExprId, span: Span) -> ExprId {
        let ty = self.type_of(value);
        let types = &self.cx.program.types;
        let count = types.flat_count(ty);
        if types.has_bit_fields(ty) || types.has_bit_fields(self.type_of(whole)) {
            return self
                .fail(span, Error::Rule("a cast that drops elements", "cannot be assigned to if it has bit-fields"));
        }
        if count > PIECE_LIMIT || self.frame.temporaries.is_none() {
            let rule = "can be assigned to only in a function, and only if it has at most 4096 components";
            return self.fail(span, Error::Rule("a cast that drops elements", rule));
        }
        self.write_to(whole);
        let (mut steps, copy) = self.temporary(value);
        let whole = self.pin(whole, &mut steps);
        // A matrix is cut to its corner, so each row starts anew.
        let (kept, pitch): (u64, u64) = match [ty, self.type_of(whole)].map(|ty| self.cx.kind_of(ty)) {
            [Type::Numeric(_, Form::Matrix(_, kept)), Type::Numeric(_, Form::Matrix(_, pitch))] => {
                (kept.into(), pitch.into())
            }
            _ => (1, 1),
        };
        for index in 0..count {
            let place = self.scalar_at(whole, index / kept * pitch + index % kept);
            let value = self.scalar_at(copy, index);
            let scalar = self.type_of(place);
            let value = self.coerce(value, scalar);
            let store = self.add(ExprKind::Assign { place, value }, scalar, span);
            steps = self.add(ExprKind::Comma(steps, store), scalar, span);
        }
        self.add(ExprKind::Comma(steps, copy), ty, span)
    }

    /// If `expr` cuts a corner from a matrix, as `(float3x3)m` does, that matrix and the type of its rows. A part of the
    /// corner is taken from the matrix itself, so that it can be stored to.
    pub(super) fn uncut_matrix(&mut self, expr: ExprId) -> Option<(ExprId, TypeId)> {
        let Expr { kind: ExprKind::Cast(matrix), ty, .. } = self.node(expr) else { return None };
        match (self.cx.kind_of(ty), self.cx.kind_of(self.type_of(matrix))) {
            (
                Type::Numeric(kind, Form::Matrix(kept_rows, kept_columns)),
                Type::Numeric(own, Form::Matrix(rows, columns)),
            ) if kind == own && kept_rows <= rows && kept_columns <= columns => {
                Some((matrix, self.cx.numeric(kind, Form::Vector(columns.into()))))
            }
            _ => None,
        }
    }

    /// An assignment of `value` to a new variable, and that variable.
    fn temporary(&mut self, value: ExprId) -> (ExprId, ExprId) {
        let Expr { ty, span, .. } = self.node(value);
        let variable = self.cx.add_local(Variable::new(Ident { span, ..Ident::default() }, ty, Storage::Local));
        self.frame.temporaries.get_or_insert_default().push(variable);
        self.record(Use::Write(variable));
        let place = self.add(ExprKind::Variable(variable), ty, span);
        (self.add(ExprKind::Assign { place, value }, ty, span), place)
    }

    /// The same place, in a form that can be evaluated many times. What it computes is done once, after `steps`.
    fn pin(&mut self, place: ExprId, steps: &mut ExprId) -> ExprId {
        let Expr { kind, ty, span } = self.node(place);
        let kind = match kind {
            ExprKind::Variable(_) | ExprKind::Constant(_) | ExprKind::Error => return place,
            ExprKind::Field(base, index) => ExprKind::Field(self.pin(base, steps), index),
            ExprKind::Swizzle(base, components) => ExprKind::Swizzle(self.pin(base, steps), components),
            ExprKind::Index(base, index) => ExprKind::Index(self.pin(base, steps), self.evaluate_once(index, steps)),
            ExprKind::Contents(resource) => ExprKind::Contents(self.evaluate_once(resource, steps)),
            ExprKind::Call(method, arguments) => {
                let mut arguments = self.frame.code.expr_list(arguments).to_vec();
                arguments.iter_mut().for_each(|argument| *argument = self.evaluate_once(*argument, steps));
                ExprKind::Call(method, self.frame.code.add_expr_list(&arguments))
            }
            _ => kind,
        };
        self.add(kind, ty, span)
    }

    fn evaluate_once(&mut self, value: ExprId, steps: &mut ExprId) -> ExprId {
        let Expr { kind, ty, span } = self.node(value);
        if matches!(kind, ExprKind::Constant(_)) {
            return value;
        }
        let (assignment, variable) = self.temporary(value);
        *steps = self.add(ExprKind::Comma(*steps, assignment), ty, span);
        variable
    }

    /// The scalar of `expr` that comes at `index` when it is flattened.
    fn scalar_at(&mut self, expr: ExprId, mut index: u64) -> ExprId {
        let Expr { ty, span, .. } = self.node(expr);
        let element = match self.cx.kind_of(ty) {
            Type::Array(element, _) => element,
            Type::Numeric(kind, Form::Vector(_)) => TypeId::scalar(kind),
            Type::Numeric(kind, Form::Matrix(_, columns)) => self.cx.numeric(kind, Form::Vector(columns.into())),
            Type::Struct(id) => {
                let types = &self.cx.program.types;
                let mut at = 0;
                while let count = types.flat_count(types.structs[id].fields[at].ty)
                    && index >= count
                {
                    index -= count;
                    at += 1;
                }
                let field = self.field(expr, id, at as u32, span);
                return self.scalar_at(field, index);
            }
            _ => return expr,
        };
        let count = self.cx.program.types.flat_count(element);
        let position = self.add(ExprKind::Constant(index / count), TypeId::UINT, span);
        let part = self.add(ExprKind::Index(expr, position), element, span);
        self.scalar_at(part, index % count)
    }
}
