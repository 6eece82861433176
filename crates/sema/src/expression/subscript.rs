//! `base[index]`, on values and on resources.

use super::ExprChecker;
use crate::declarations::{Entity, Wanted};
use crate::error::{Error, Warning};
use crate::resolver::{Associated, Builtin, Search};
use crate::*;
use hlslc_ir::{Access, ResourceKind, Shape, Target};
use hlslc_source::{LanguageVersion, Span, Symbol, operator, sym};
use hlslc_syntax as ast;

/// Where a subscript stands in a chain such as `a[i].b[j]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Inner,
    Last,
}

impl ExprChecker<'_, '_> {
    /// Checks an expression of which a member or an element is taken.
    #[inline]
    pub(super) fn whole(&mut self, syntax: ast::ExprId) -> ExprId {
        match self.cx.tree()[syntax] {
            ast::Expr { kind: ast::ExprKind::Index { base, index }, span } => {
                self.subscript(base, index, Step::Inner, span)
            }
            _ => self.expression(syntax),
        }
    }

    pub(super) fn subscript(&mut self, base: ast::ExprId, index: ast::ExprId, step: Step, span: Span) -> ExprId {
        let syntax = self.cx.tree()[base];
        let base = match syntax {
            ast::Expr { kind: ast::ExprKind::Name(symbol), span: name_span }
                if let Some(Entity::Builtin(Builtin::Heap { is_sampler })) = self.resolver().find(
                    Search::Outwards,
                    ast::Ident { symbol, span: name_span },
                    Wanted::Anything,
                ) =>
            {
                return self.heap_element(is_sampler, index, span);
            }
            // `texture.mips[level][position]` and `texture.sample[index][position]` are single operations.
            ast::Expr { kind: ast::ExprKind::Index { base: inner, index: first }, span: first_span }
                if let ast::Expr { kind: ast::ExprKind::Member { base: owner, name }, span: member_span } =
                    self.cx.tree()[inner] =>
            {
                let owner = self.whole(owner);
                if let Type::Object(object) = self.cx.kind_of(self.type_of(owner))
                    && self.has_detail(object, name.symbol)
                {
                    let detail = self.expression(first);
                    let position = self.expression(index);
                    let detail = self.convert(detail, TypeId::UINT);
                    return self.texel(owner, object, position, Some(detail), span);
                }
                let member = self.member(owner, Search::Outwards, name, member_span);
                self.indexed(member, first, Step::Inner, first_span)
            }
            _ => self.whole(base),
        };
        self.indexed(base, index, step, span)
    }

    fn has_detail(&self, object: Object, name: Symbol) -> bool {
        let (Shape::Texture(dimension) | Shape::SampledTexture(dimension)) = object.kind.shape() else { return false };
        if dimension.is_multisampled() {
            return name == sym::sample;
        }
        self.cx.names().name(name) == "mips" && object.kind.access() == Access::Read && !dimension.is_cube()
    }

    fn heap_element(&mut self, is_sampler: bool, index: ast::ExprId, span: Span) -> ExprId {
        if self.cx.options().target == Target::Dxil && self.cx.options().profile.model.minor < 6 {
            self.cx.report(span, Error::NeedsModel("a descriptor heap", 6));
        }
        let index = self.expression(index);
        let index = self.convert(index, TypeId::UINT);
        let ty = self.cx.intern(Type::HeapElement { is_sampler });
        self.add(ExprKind::Heap(index), ty, span)
    }

    fn texel(
        &mut self,
        resource: ExprId,
        object: Object,
        position: ExprId,
        detail: Option<ExprId>,
        span: Span,
    ) -> ExprId {
        let ty = self.resolver().associated_type(object, Associated::Position);
        let position = self.coordinates(position, ty);
        self.add(ExprKind::Texel { resource, position, detail }, object.element, span)
    }

    /// Converts a resource's subscript, which is neither spread nor truncated.
    fn coordinates(&mut self, position: ExprId, to: TypeId) -> ExprId {
        let Expr { ty, span, .. } = self.node(position);
        let types = &self.cx.program.types;
        if types.as_numeric(ty).is_some() && types.flat_count(ty) != types.flat_count(to) {
            return self.fail(span, Error::Coordinates(to, ty));
        }
        self.convert(position, to)
    }

    fn indexed(&mut self, base: ExprId, index: ast::ExprId, step: Step, span: Span) -> ExprId {
        let mut base = self.open_block(base);
        if let Expr { kind: ExprKind::Text(text), span, .. } = self.node(base) {
            base = self.characters(text, span);
        }
        let index = self.expression(index);
        let ty = self.type_of(base);
        let (element, length) = match self.cx.kind_of(ty) {
            Type::Array(element, length) => (element, length),
            Type::Numeric(kind, Form::Vector(length)) => (TypeId::scalar(kind), Some(length.into())),
            Type::Numeric(kind, Form::Matrix(rows, columns)) => {
                (self.cx.numeric(kind, Form::Vector(columns.into())), Some(rows.into()))
            }
            Type::Struct(_) if let Some(call) = self.overloaded_operator(operator::Subscript, base, &[index], span) => {
                return call;
            }
            Type::Object(object) => match object.kind.shape() {
                Shape::Texture(dimension) | Shape::SampledTexture(dimension) if !dimension.is_cube() => {
                    return self.texel(base, object, index, None, span);
                }
                Shape::TypedBuffer => return self.texel(base, object, index, None, span),
                Shape::Patch => (object.element, Some(object.parameter)),
                Shape::StructuredBuffer
                    if self.cx.env.is_library
                        || !matches!(
                            object.kind,
                            ResourceKind::AppendStructuredBuffer | ResourceKind::ConsumeStructuredBuffer
                        ) =>
                {
                    let array = self.cx.intern(Type::Array(object.element, None));
                    base = self.add(ExprKind::Contents(base), array, span);
                    let index = self.coordinates(index, TypeId::UINT);
                    return self.add(ExprKind::Index(base, index), object.element, span);
                }
                _ if let Some(call) = self.overloaded_operator(operator::Subscript, base, &[index], span) => {
                    return call;
                }
                _ => return self.fail(span, Error::NotIndexable(ty)),
            },
            _ => return self.fail(span, Error::NotIndexable(ty)),
        };
        let index = self.position(index, length, ty, step);
        let Some((matrix, row)) = self.uncut_matrix(base) else {
            return self.add(ExprKind::Index(base, index), element, span);
        };
        let row = self.add(ExprKind::Index(matrix, index), row, span);
        self.cast(row, element, span)
    }

    /// A string as an array of its bytes, with a zero after them.
    fn characters(&mut self, text: Symbol, span: Span) -> ExprId {
        let bytes = self.cx.names().name(text).bytes().chain([0]);
        let characters: Vec<_> =
            bytes.map(|byte| self.frame.add(ExprKind::Constant(byte.into()), TypeId::INT, span)).collect();
        let ty = self.cx.intern(Type::Array(TypeId::INT, Some(characters.len() as u32)));
        let list = self.list(&characters);
        self.add(ExprKind::Construct(list), ty, span)
    }

    /// Makes `index` an integer, and checks it against `length` if both are known.
    fn position(&mut self, index: ExprId, length: Option<u32>, indexed: TypeId, step: Step) -> ExprId {
        let Expr { ty, span, .. } = self.node(index);
        let kind = match self.operand(index) {
            Some((kind, form)) if form.count() == 1 && kind.ir().is_signed() => ScalarKind::Int,
            Some((_, form)) if form.count() == 1 => ScalarKind::Uint,
            _ => return self.fail(span, Error::IndexType(ty)),
        };
        let index = self.coerce(index, TypeId::scalar(kind));
        if let (ExprKind::Constant(bits), Some(length)) = (self.node(index).kind, length)
            && bits >= length.into()
            && !self.is_dead
        {
            let index = kind.ir().to_i64(bits);
            let is_legacy = self.cx.language() == LanguageVersion::V2016;
            match self.cx.kind_of(indexed) {
                Type::Numeric(_, Form::Matrix(..)) => self.cx.warn(span, Warning::IndexOutOfRange(index, indexed)),
                Type::Array(..) if is_legacy => self.cx.warn(span, Warning::IndexOutOfRange(index, indexed)),
                // DXC looks only at the last subscript of a chain, so there are shaders in use with the others.
                Type::Array(..) if step == Step::Inner => self.cx.warn(span, Warning::InnerIndex(index, indexed)),
                _ => self.cx.report(span, Error::IndexOutOfRange(index, indexed)),
            }
        }
        index
    }
}
