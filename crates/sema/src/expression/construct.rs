//! Constructors and initialiser lists, which both flatten their operands.

use super::ExprChecker;
use crate::error::Error;
use crate::*;
use hlslc_source::Span;
use hlslc_syntax as ast;
use smallvec::SmallVec;

type Operands = SmallVec<[ExprId; 8]>;

impl ExprChecker<'_, '_> {
    /// `float3(a, b)`.
    pub(super) fn construct(&mut self, ty: TypeId, arguments: ast::List<ast::Expr>, span: Span) -> ExprId {
        let operands: Operands = arguments.into_iter().map(|argument| self.expression(argument)).collect();
        match (self.cx.program.types.as_numeric(ty), &operands[..]) {
            (Some((_, Form::Scalar)) | None, &[only]) => self.cast(only, ty, span),
            (Some(_), _) => self.flatten(ty, operands, span),
            (None, []) if matches!(self.cx.kind_of(ty), Type::Object(object) if object.is_local()) => {
                self.add(ExprKind::Construct(ExprList::default()), ty, span)
            }
            (None, _) => self.fail(span, Error::NotConstructible(ty)),
        }
    }

    /// What follows the `=` of a declaration. If `ty` is an array without a length, the result has one.
    pub fn initializer(&mut self, syntax: ast::ExprId, ty: TypeId) -> ExprId {
        let ast::Expr { kind: ast::ExprKind::InitList(elements), span } = self.cx.tree()[syntax] else {
            let value = self.expression(syntax);
            return self.convert_initializer(value, ty);
        };
        let mut operands = Operands::new();
        self.list_operands(elements, &mut operands);
        self.flatten(ty, operands, span)
    }

    pub fn convert_initializer(&mut self, value: ExprId, ty: TypeId) -> ExprId {
        let ty = match (self.cx.kind_of(ty), self.cx.kind_of(self.type_of(value))) {
            (Type::Array(element, None), Type::Array(_, length)) => self.cx.intern(Type::Array(element, length)),
            _ => ty,
        };
        self.convert(value, ty)
    }

    fn list_operands(&mut self, elements: ast::List<ast::Expr>, operands: &mut Operands) {
        for element in elements {
            match self.cx.tree()[element].kind {
                ast::ExprKind::InitList(inner) => self.list_operands(inner, operands),
                _ => operands.push(self.expression(element)),
            }
        }
    }

    fn flatten(&mut self, mut ty: TypeId, mut operands: Operands, span: Span) -> ExprId {
        if self.cx.program.types.is_data(ty) {
            for operand in &mut operands {
                *operand = self.open_block(*operand);
            }
        }
        let types = &self.cx.program.types;
        let sources: SmallVec<[TypeId; 8]> =
            operands.iter().map(|&operand| self.frame.code.exprs[operand].ty).collect();
        if ty == TypeId::ERROR || sources.contains(&TypeId::ERROR) {
            return self.poison(span);
        }
        if let Some(&source) =
            sources.iter().find(|&&source| matches!(types[source], Type::Void | Type::Array(_, None)))
        {
            return self.fail(span, Error::CannotConvert(source, ty));
        }
        let found: u64 = sources.iter().map(|&source| types.flat_count(source)).sum();
        if let Type::Array(element, None) = types[ty] {
            let length = found.div_ceil(types.flat_count(element).max(1)).clamp(1, u32::MAX.into());
            ty = self.cx.intern(Type::Array(element, Some(length as u32)));
        }
        let types = &self.cx.program.types;
        let expected = types.flat_count(ty);
        if found != expected {
            return self
                .fail(span, Error::ElementCount(if found < expected { "few" } else { "many" }, ty, expected, found));
        }
        let is_all_data = types.is_data(ty) && sources.iter().all(|&source| types.is_data(source));
        if !is_all_data {
            let pairs = sources.iter().flat_map(|&source| types.leaves(source)).zip(types.leaves(ty));
            let pairs: Vec<_> = pairs.collect();
            if let Some(&(from, to)) = pairs
                .iter()
                .find(|&&(from, to)| types.conversion(from, to, crate::conversion::Mode::Explicit).is_none())
            {
                return self.fail(span, Error::CannotConvert(from, to));
            }
            // An element of a heap takes the type of the resource that it initialises.
            let mut position = 0;
            for (operand, &source) in operands.iter_mut().zip(&sources) {
                if matches!(self.cx.kind_of(source), Type::HeapElement { .. }) {
                    *operand = self.coerce(*operand, pairs[position].1);
                }
                position += self.cx.program.types.flat_count(source) as usize;
            }
        }
        if let [only] = operands[..]
            && self.cx.program.types.as_numeric(ty).is_some()
            && self.cx.program.types.as_numeric(sources[0]).is_some()
        {
            return self.coerce(only, ty);
        }
        let scalar = self.cx.program.types.as_numeric(self.cx.program.types.innermost(ty));
        for operand in &mut operands {
            *operand = match (scalar, self.node(*operand).kind) {
                (Some((kind, _)), _) => self.with_scalar(*operand, kind),
                (None, ExprKind::Constant(_)) => *operand,
                (None, _) => self.settle_literal(*operand),
            };
        }
        let list = self.list(&operands);
        self.add(ExprKind::Construct(list), ty, span)
    }
}
