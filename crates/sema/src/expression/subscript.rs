//! `base[index]`, on values and on resources.

use crate::checker::Checker;
use crate::error::{Error, Warning};
use crate::lookup::Wanted;
use crate::object::{Associated, Builtin};
use crate::scope::Entity;
use crate::*;
use hlslc_ir::{Access, ResourceKind, Shape, Target};
use hlslc_source::{LanguageVersion, Span, operator, sym};
use hlslc_syntax as ast;

impl Checker<'_> {
    pub(super) fn subscript(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let syntax = self.tree[base];
        let base = match syntax {
            ast::Expr { kind: ast::ExprKind::Name(name), .. }
                if let Some(Entity::Builtin(Builtin::Heap { is_sampler })) = self.lookup(name, Wanted::Anything) =>
            {
                return self.heap_element(is_sampler, index, span);
            }
            // `texture.mips[level][position]` and `texture.sample[index][position]` are single operations.
            ast::Expr { kind: ast::ExprKind::Index { base: inner, index: first }, span: first_span }
                if let ast::Expr { kind: ast::ExprKind::Member { base: owner, name }, span: member_span } =
                    self.tree[inner] =>
            {
                let owner = self.expression(owner);
                if let Type::Object(object) = self.kind_of(self.type_of(owner))
                    && self.has_detail(object, name.symbol)
                {
                    let (detail, position) = (self.expression(first), self.expression(index));
                    let detail = self.convert(detail, TypeId::UINT);
                    return self.texel(owner, object, position, Some(detail), span);
                }
                let member = self.member(owner, None, name, member_span);
                self.indexed(member, first, first_span)
            }
            _ => self.expression(base),
        };
        self.indexed(base, index, span)
    }

    fn has_detail(&self, object: Object, name: hlslc_source::Symbol) -> bool {
        let (Shape::Texture(dimension) | Shape::SampledTexture(dimension)) = object.kind.shape() else { return false };
        match dimension.is_multisampled() {
            true => name == sym::sample,
            false => self.names.name(name) == "mips" && object.kind.access() == Access::Read && !dimension.is_cube(),
        }
    }

    fn heap_element(&mut self, is_sampler: bool, index: ast::ExprId, span: Span) -> ExprId {
        if self.options.target == Target::Dxil && self.options.profile.model.minor < 6 {
            self.report(span, Error::NeedsModel("a descriptor heap", 6));
        }
        let index = self.expression(index);
        let (index, ty) =
            (self.convert(index, TypeId::UINT), self.program.types.intern(Type::HeapElement { is_sampler }));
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
        let ty = self.associated_type(object, Associated::Position);
        let position = self.coordinates(position, ty);
        self.add(ExprKind::Texel { resource, position, detail }, object.element, span)
    }

    /// Converts a resource's subscript, which is neither spread nor truncated.
    fn coordinates(&mut self, position: ExprId, to: TypeId) -> ExprId {
        let (Expr { ty, span, .. }, types) = (self.node(position), &self.program.types);
        match types.as_numeric(ty).is_some() && types.flat_count(ty) != types.flat_count(to) {
            true => self.fail(span, Error::Coordinates(to, ty)),
            false => self.convert(position, to),
        }
    }

    fn indexed(&mut self, base: ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let (mut base, index) = (self.open_block(base), self.expression(index));
        let ty = self.type_of(base);
        let (element, length) = match self.kind_of(ty) {
            Type::Array(element, length) => (element, length),
            Type::Numeric(kind, Form::Vector(length)) => (TypeId::scalar(kind), Some(length.into())),
            Type::Numeric(kind, Form::Matrix(rows, columns)) => {
                (self.numeric(kind, Form::Vector(columns.into())), Some(rows.into()))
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
                    if self.context.is_library
                        || !matches!(
                            object.kind,
                            ResourceKind::AppendStructuredBuffer | ResourceKind::ConsumeStructuredBuffer
                        ) =>
                {
                    let array = self.program.types.intern(Type::Array(object.element, None));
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
        let index = self.position(index, length, ty);
        self.add(ExprKind::Index(base, index), element, span)
    }

    /// Makes `index` an integer, and checks it against `length` if both are known.
    fn position(&mut self, index: ExprId, length: Option<u32>, indexed: TypeId) -> ExprId {
        let Expr { ty, span, .. } = self.node(index);
        let kind = match self.program.types.as_numeric(ty) {
            Some((kind, form)) if form.count() == 1 && kind.ir().is_signed() => ScalarKind::Int,
            Some((_, form)) if form.count() == 1 => ScalarKind::Uint,
            _ => return self.fail(span, Error::IndexType(ty)),
        };
        let index = self.coerce(index, TypeId::scalar(kind));
        if let (ExprKind::Constant(bits), Some(length)) = (self.node(index).kind, length)
            && bits >= length.into()
            && !self.context.is_dead
        {
            let index = kind.ir().to_i64(bits);
            match self.kind_of(indexed) {
                Type::Numeric(_, Form::Matrix(..)) => self.warn(span, Warning::IndexOutOfRange(index, indexed)),
                Type::Array(..) if self.language() == LanguageVersion::V2016 => {
                    self.warn(span, Warning::IndexOutOfRange(index, indexed))
                }
                _ => self.report(span, Error::IndexOutOfRange(index, indexed)),
            }
        }
        index
    }
}
