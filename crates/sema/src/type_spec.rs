//! Turns types as they are written into interned ones.

use crate::checker::Checker;
use crate::error::{Error, Warning};
use crate::lookup::Wanted;
use crate::object::Builtin;
use crate::scope::Entity;
use crate::*;
use hlslc_ir::{MatrixOrder, Normalization};
use hlslc_source::Span;
use hlslc_syntax::{self as ast, Modifiers, ScalarKeyword};

/// The most scalars in one type, so that sizes in bytes fit in 32 bits.
pub(crate) const COMPONENT_LIMIT: u64 = 1 << 28;

/// The most structs and arrays inside one another, so that every stage may walk a type by recursion.
const DEPTH_LIMIT: u32 = 128;

/// A type with what travels with it through typedefs and template arguments, though it does not make
/// a different type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Qualified {
    pub ty: TypeId,
    pub order: Option<MatrixOrder>,
    pub normalization: Option<Normalization>,
    pub is_const: bool,
    pub is_globally_coherent: bool,
}

impl From<TypeId> for Qualified {
    fn from(ty: TypeId) -> Self {
        Self { ty, order: None, normalization: None, is_const: false, is_globally_coherent: false }
    }
}

impl Checker<'_> {
    pub fn resolve_type(&mut self, id: ast::TypeSpecId) -> Qualified {
        let spec = self.tree[id];
        let resolved = match spec.kind {
            ast::TypeSpecKind::Error => None,
            ast::TypeSpecKind::Void => Some(TypeId::VOID.into()),
            ast::TypeSpecKind::Auto => {
                self.report(spec.span, Error::AutoMisplaced);
                None
            }
            ast::TypeSpecKind::Numeric(keyword, shape) => {
                let form = match shape {
                    ast::Shape::Scalar => Form::Scalar,
                    ast::Shape::Vector(length) => Form::Vector(length.into()),
                    ast::Shape::Matrix { rows, columns } => Form::Matrix(rows, columns),
                };
                self.scalar_kind(keyword, spec.span).map(|kind| self.numeric(kind, form).into())
            }
            ast::TypeSpecKind::Named(path) => self.named_type(path),
            ast::TypeSpecKind::Struct(_) | ast::TypeSpecKind::Enum(_) => self.last_definition.map(Qualified::from),
            ast::TypeSpecKind::Decltype(expr) => {
                let expr = self.expression(expr);
                let expr = self.settle_literal(expr);
                Some(self.type_of(expr).into())
            }
            ast::TypeSpecKind::Array { element, length } => {
                let element = self.resolve_type(element);
                return Qualified { ty: self.array_type(element.ty, length, spec.span), ..element };
            }
        };
        match resolved {
            Some(resolved) if spec.modifiers.is_empty() && spec.pack_matrix.is_none() => resolved,
            Some(resolved) => self.apply_modifiers(resolved, spec),
            None => TypeId::ERROR.into(),
        }
    }

    fn scalar_kind(&mut self, keyword: ScalarKeyword, span: Span) -> Option<ScalarKind> {
        use {ScalarKeyword as Word, ScalarKind as Kind};
        let has_16_bits = self.options.has_16_bit_types;
        let (with_16_bits, without) = match keyword {
            Word::Bool => return Some(Kind::Bool),
            Word::Int | Word::Int32 => return Some(Kind::Int),
            Word::Uint | Word::Dword | Word::Uint32 => return Some(Kind::Uint),
            Word::Float | Word::Float32 => return Some(Kind::Float),
            Word::Double | Word::Float64 => return Some(Kind::Double),
            Word::Int64 => return Some(Kind::Int64),
            Word::Uint64 => return Some(Kind::Uint64),
            Word::Int8x4Packed => return Some(Kind::PackedInt8),
            Word::Uint8x4Packed => return Some(Kind::PackedUint8),
            Word::Half => (Kind::Float16, Some(Kind::Half)),
            Word::Min10Float => (Kind::ExactMin10Float, Some(Kind::Min10Float)),
            Word::Min16Float => (Kind::ExactMin16Float, Some(Kind::Min16Float)),
            Word::Min12Int => (Kind::ExactMin12Int, Some(Kind::Min12Int)),
            Word::Min16Int => (Kind::ExactMin16Int, Some(Kind::Min16Int)),
            Word::Min16Uint => (Kind::ExactMin16Uint, Some(Kind::Min16Uint)),
            Word::Float16 => (Kind::Float16, None),
            Word::Int16 => (Kind::Int16, None),
            Word::Uint16 => (Kind::Uint16, None),
        };
        if !has_16_bits && without.is_none() {
            self.report(span, Error::Needs16BitTypes(keyword.name()));
        }
        if matches!(keyword, Word::Min10Float | Word::Min12Int) {
            self.warn(span, Warning::Promoted(keyword.name()));
        }
        if has_16_bits { Some(with_16_bits) } else { without }
    }

    /// The entity that a path in type position names, before its arguments are applied.
    pub fn type_entity(&mut self, path: ast::Path) -> Option<(Entity, ast::Segment)> {
        let last = self.tree[path.segments.last()?];
        if self.context.is_library
            && let Some(builtin) = Builtin::from_private_name(self.names.name(last.name.symbol))
        {
            return Some((Entity::Builtin(builtin), last));
        }
        self.resolve_path(path, Wanted::Type)
    }

    fn named_type(&mut self, path: ast::Path) -> Option<Qualified> {
        let (entity, segment) = self.type_entity(path)?;
        match self.apply_arguments(entity, segment)? {
            Entity::Type(qualified) => Some(qualified),
            _ => {
                self.report(segment.name.span, Error::NotA(segment.name.symbol, "a type"));
                None
            }
        }
    }

    fn array_type(&mut self, element: TypeId, length: Option<ast::ExprId>, span: Span) -> TypeId {
        let length = match length.map(|length| (self.tree[length].span, self.integer(length, "an array's length"))) {
            None => None,
            Some((_, None)) => return TypeId::ERROR,
            Some((span, Some(length))) => match u32::try_from(length) {
                Ok(length @ 1..) => Some(length),
                _ => {
                    self.report(span, Error::ArrayLength(length));
                    return TypeId::ERROR;
                }
            },
        };
        let error = match self.kind_of(element) {
            Type::Error => return TypeId::ERROR,
            Type::Array(_, None) => Error::InnerLengthMissing,
            Type::Void | Type::Text => Error::InvalidElement(element, "an array"),
            _ if !self.require_complete(element, span) || !self.can_nest(element, span) => return TypeId::ERROR,
            _ => {
                let types = &mut self.program.types;
                let array = types.intern(Type::Array(element, length));
                if types.flat_count(array) <= COMPONENT_LIMIT
                    || matches!(types[types.innermost(array)], Type::Object(_))
                {
                    return array;
                }
                Error::TypeTooLarge(COMPONENT_LIMIT)
            }
        };
        self.report(span, error);
        TypeId::ERROR
    }

    fn apply_modifiers(&mut self, mut qualified: Qualified, spec: ast::TypeSpec) -> Qualified {
        let modifiers = spec.modifiers;
        qualified.is_const |= modifiers.contains(Modifiers::CONST);
        qualified.is_globally_coherent |= modifiers.contains(Modifiers::GLOBALLYCOHERENT);
        let inner = self.kind_of(self.program.types.innermost(qualified.ty));
        if inner == Type::Error {
            return qualified;
        }
        if modifiers.contains(Modifiers::UNSIGNED) {
            match self.kind_of(qualified.ty) {
                Type::Numeric(kind, form) if kind.is_integer() && kind.precision() >= 16 => {
                    qualified.ty = self.numeric(kind.unsigned(), form)
                }
                _ => self.report(spec.span, Error::ModifierNeeds("unsigned", "integers")),
            }
        }
        let is_matrix = matches!(inner, Type::Numeric(_, Form::Matrix(..)));
        let orders =
            [(Modifiers::ROW_MAJOR, MatrixOrder::RowMajor), (Modifiers::COLUMN_MAJOR, MatrixOrder::ColumnMajor)];
        if let Some(order) = self.one_of(orders, spec) {
            if !is_matrix {
                let word = if order == MatrixOrder::RowMajor { "row_major" } else { "column_major" };
                self.report(spec.span, Error::ModifierNeeds(word, "matrices"));
            }
            qualified.order = Some(order);
        } else if is_matrix {
            qualified.order = qualified.order.or(spec.pack_matrix.map(|order| match order {
                ast::MatrixOrder::RowMajor => MatrixOrder::RowMajor,
                ast::MatrixOrder::ColumnMajor => MatrixOrder::ColumnMajor,
            }));
        }
        let norms = [(Modifiers::UNORM, Normalization::Unorm), (Modifiers::SNORM, Normalization::Snorm)];
        if let Some(normalization) = self.one_of(norms, spec) {
            if !matches!(inner, Type::Numeric(kind, _) if kind.is_float()) {
                let word = if normalization == Normalization::Unorm { "unorm" } else { "snorm" };
                self.report(spec.span, Error::ModifierNeeds(word, "floats"));
            }
            if qualified.normalization.replace(normalization).is_some_and(|earlier| earlier != normalization) {
                self.report(spec.span, Error::ModifiersConflict((Modifiers::UNORM | Modifiers::SNORM).spelling()));
            }
        }
        qualified
    }

    /// The meaning of whichever of two opposite modifiers is there.
    fn one_of<T>(&mut self, choices: [(Modifiers, T); 2], spec: ast::TypeSpec) -> Option<T> {
        let both = choices[0].0 | choices[1].0;
        if spec.modifiers.contains(both) {
            self.report(spec.span, Error::ModifiersConflict(both.spelling()));
        }
        choices.into_iter().find(|(modifier, _)| spec.modifiers.contains(*modifier)).map(|(_, meaning)| meaning)
    }

    /// Whether another struct or array may go around `ty`.
    pub fn can_nest(&mut self, ty: TypeId, span: Span) -> bool {
        let has_room = self.program.types.depth(ty) < DEPTH_LIMIT;
        if !has_room && (self.context.is_trial || !std::mem::replace(&mut self.has_reported_depth, true)) {
            self.report(span, Error::TypeTooDeep(DEPTH_LIMIT));
        }
        has_room
    }

    /// Makes sure that values of `ty` can exist, instantiating it if need be.
    pub fn require_complete(&mut self, ty: TypeId, span: Span) -> bool {
        let Type::Struct(id) = self.kind_of(self.program.types.innermost(ty)) else { return true };
        self.instantiate_struct(id, span);
        let is_complete = self.program.types.structs[id].is_complete;
        if !is_complete {
            self.report(span, Error::Incomplete(ty));
        }
        is_complete
    }
}
