//! Turns types as they are written into interned ones.

use super::{Annotator, Builtin, Resolver, Site};
use crate::declarations::{Entity, Wanted};
use crate::error::{Error, Warning};
use crate::*;
use hlslc_ir::{MatrixOrder, Normalization};
use hlslc_source::Span;
use hlslc_syntax::{self as ast, Ident, Modifiers, ScalarKeyword};

/// The most scalars in one type, so that sizes in bytes fit in 32 bits.
pub(crate) const COMPONENT_LIMIT: u64 = 1 << 28;

/// Those that concern a type, apart from `const`.
const RARE_MODIFIERS: Modifiers = Modifiers::UNSIGNED
    .union(Modifiers::ROW_MAJOR)
    .union(Modifiers::COLUMN_MAJOR)
    .union(Modifiers::UNORM)
    .union(Modifiers::SNORM)
    .union(Modifiers::GLOBALLYCOHERENT);

/// A type with what travels with it through typedefs and template arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Qualified {
    pub ty: TypeId,
    pub is_const: bool,
    /// HLSL has no way to write a reference, but `__decltype(array[0])` is one, and templates can tell.
    pub is_reference: bool,
    pub order: Option<MatrixOrder>,
    pub normalization: Option<Normalization>,
    pub is_globally_coherent: bool,
}

impl From<TypeId> for Qualified {
    fn from(ty: TypeId) -> Self {
        Self { ty, is_const: false, is_reference: false, order: None, normalization: None, is_globally_coherent: false }
    }
}

impl Qualified {
    /// Only what makes one type differ from another, as a specialisation sees it.
    pub fn canonical(self) -> Self {
        Self { is_const: self.is_const, is_reference: self.is_reference, ..self.ty.into() }
    }
}

impl Resolver<'_, '_> {
    pub fn resolve_type(&mut self, id: ast::TypeSpecId) -> Qualified {
        let spec = self.cx.tree()[id];
        let resolved = match spec.kind {
            ast::TypeSpecKind::Error => None,
            ast::TypeSpecKind::Void => Some(TypeId::VOID.into()),
            ast::TypeSpecKind::Auto => {
                self.cx.report(spec.span, Error::AutoMisplaced);
                None
            }
            ast::TypeSpecKind::Numeric(keyword, shape) => {
                let form = match shape {
                    ast::Shape::Scalar => Form::Scalar,
                    ast::Shape::Vector(length) => Form::Vector(length.into()),
                    ast::Shape::Matrix { rows, columns } => Form::Matrix(rows, columns),
                };
                self.scalar_kind(keyword, spec.span).map(|kind| self.cx.numeric(kind, form).into())
            }
            ast::TypeSpecKind::Named(path) => {
                let earlier = self.frame.dependent_names;
                let named =
                    self.type_entity(path).and_then(|(entity, last)| self.named_type(id, entity, last, earlier));
                return named.unwrap_or(TypeId::ERROR.into());
            }
            ast::TypeSpecKind::Struct(_) | ast::TypeSpecKind::Enum(_) => {
                self.frame.last_definition.map(Qualified::from)
            }
            ast::TypeSpecKind::Decltype(operand) => Some(self.expressions().declared_type_of(operand)),
            ast::TypeSpecKind::Array { element, length } => return self.array_type(element, length, 1, spec.span),
        };
        resolved.map_or(TypeId::ERROR.into(), |resolved| self.qualify(resolved, spec))
    }

    /// A type, and whether it depends on a template's arguments.
    pub fn resolve_dependent_type(&mut self, id: ast::TypeSpecId) -> (Qualified, bool) {
        let earlier = self.frame.dependent_names;
        (self.resolve_type(id), self.frame.dependent_names != earlier)
    }

    pub fn aliased_type(&mut self, spec: ast::TypeSpecId, attributes: ast::List<ast::Attribute>) -> Qualified {
        Annotator::new(Resolver::new(self.cx.fork(), self.frame), Site::Alias).check_modifiers(spec);
        let aliased = self.resolve_type(spec);
        let attributes = self.attributes(attributes, Subjects::ALIAS);
        match (self.cx.kind_of(aliased.ty), attributes.0.first()) {
            (Type::Spirv(id), _) => self.cx.require_for_spirv_type(id, attributes),
            (_, Some(attribute)) => self.cx.report(attribute.span, Error::AttributeMisplaced(attribute.kind.name())),
            (_, None) => {}
        }
        aliased
    }

    /// The type of a variable, and for `auto` the initialiser that it comes from.
    #[inline]
    pub fn variable_type(&mut self, syntax: ast::Variable) -> (Qualified, Option<ExprId>) {
        let ast::TypeSpec { kind, modifiers, span, .. } = self.cx.tree()[syntax.ty];
        let (ast::TypeSpecKind::Auto, Some(init)) = (kind, syntax.init) else {
            return (self.written_variable_type(syntax.ty), None);
        };
        let value = self.expressions().expression(init);
        let value = self.expressions().settle_literal(value);
        let ty = self.frame.code.exprs[value].ty;
        if self.cx.program.types.is_compile_time(ty) {
            self.cx.report(span, Error::InvalidVariableType(ty, "an 'auto' variable"));
        }
        (Qualified { is_const: modifiers.contains(Modifiers::CONST), ..ty.into() }, Some(value))
    }

    /// A variable may be an array of no elements as long as nothing uses it, since a count often comes from a macro.
    fn written_variable_type(&mut self, spec: ast::TypeSpecId) -> Qualified {
        let ast::TypeSpec { kind, span, .. } = self.cx.tree()[spec];
        let declared = match kind {
            ast::TypeSpecKind::Array { element, length } => self.array_type(element, length, 0, span),
            _ => self.resolve_type(spec),
        };
        // Type traits declare such static members, and only ask for their types.
        if declared.is_reference && self.cx.scopes[self.cx.env.scope].structure.is_none() {
            self.cx.report(span, Error::Rule("a variable", "cannot be a reference, which this '__decltype' gives"));
        }
        declared
    }

    /// `ty`, if something at `site` can hold it.
    pub fn storable(&mut self, ty: TypeId, name: Ident, site: Site) -> TypeId {
        let is_valid = match self.cx.kind_of(ty) {
            Type::Numeric(..) => return ty,
            Type::Void | Type::HeapElement { .. } | Type::SpirvConstant { .. } => false,
            Type::Spirv(_) | Type::Array(..) if !self.has_constant_literals(ty) => {
                self.cx
                    .report(name.span, Error::Rule("a vk::Literal in this type", "must hold a vk::integral_constant"));
                return TypeId::ERROR;
            }
            _ if self.cx.program.types.is_compile_time(ty) => site.is_global() || self.cx.env.is_library,
            Type::Struct(id) => !self.cx.structs[id].is_interface,
            _ => true,
        };
        if !is_valid {
            self.cx.report(name.span, Error::InvalidVariableType(ty, site.name()));
        }
        if is_valid && self.cx.require_complete(ty, name.span) { ty } else { TypeId::ERROR }
    }

    fn scalar_kind(&mut self, keyword: ScalarKeyword, span: Span) -> Option<ScalarKind> {
        use {ScalarKeyword as Word, ScalarKind as Kind};
        let has_16_bits = self.cx.options().has_16_bit_types;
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
        // A few intrinsics have 16-bit results even without the option.
        if self.cx.env.is_library && without.is_none() {
            return Some(with_16_bits);
        }
        if !has_16_bits && without.is_none() {
            self.cx.report(span, Error::Needs16BitTypes(keyword.name()));
        }
        if matches!(keyword, Word::Min10Float | Word::Min12Int) {
            self.cx.warn(span, Warning::Promoted(keyword.name()));
        }
        if has_16_bits { Some(with_16_bits) } else { without }
    }

    /// The entity that a path in type position names, before its arguments are applied.
    pub fn type_entity(&mut self, path: ast::Path) -> Option<(Entity, ast::Segment)> {
        let last = self.cx.tree()[path.segments.last()?];
        if self.cx.env.is_library
            && let Some(builtin) = Builtin::from_private_name(self.cx.names().name(last.name.symbol))
        {
            return Some((Entity::Builtin(builtin), last));
        }
        self.resolve_path(path, Wanted::Type)
    }

    /// The type that `spec` is, where its path has led to `entity`. There were `dependent_names` before the path.
    pub(super) fn named_type(
        &mut self,
        spec: ast::TypeSpecId,
        entity: Entity,
        last: ast::Segment,
        dependent_names: u32,
    ) -> Option<Qualified> {
        let Entity::Type(named) = self.apply_arguments(entity, last)? else {
            self.cx.report(last.name.span, Error::NotA(last.name.symbol, "a type"));
            return None;
        };
        let mut spec = self.cx.tree()[spec];
        // DXC applies the pragma as it parses, when it cannot know that such a type is a matrix.
        if self.frame.dependent_names != dependent_names {
            spec.pack_matrix = None;
        }
        Some(self.qualify(named, spec))
    }

    /// Adds what the modifiers and `#pragma pack_matrix` say.
    #[inline]
    fn qualify(&mut self, mut qualified: Qualified, spec: ast::TypeSpec) -> Qualified {
        qualified.is_const |= spec.modifiers.contains(Modifiers::CONST) && !qualified.is_reference;
        if spec.modifiers.intersects(RARE_MODIFIERS) || spec.pack_matrix.is_some() {
            return self.apply_modifiers(qualified, spec);
        }
        qualified
    }

    fn array_type(
        &mut self,
        element: ast::TypeSpecId,
        length: Option<ast::ExprId>,
        least: u32,
        span: Span,
    ) -> Qualified {
        let element = self.resolve_type(element);
        if element.is_reference {
            self.cx.report(span, Error::Rule("a reference", "cannot be the element of an array"));
            return TypeId::ERROR.into();
        }
        let Some(length) = length else { return Qualified { ty: self.array_of(element.ty, None, span), ..element } };
        let Some(value) = self.integer(length, "an array's length") else { return TypeId::ERROR.into() };
        match u32::try_from(value) {
            Ok(value) if value >= least => Qualified { ty: self.array_of(element.ty, Some(value), span), ..element },
            _ => {
                self.cx.report(self.cx.tree()[length].span, Error::ArrayLength(value));
                TypeId::ERROR.into()
            }
        }
    }

    fn array_of(&mut self, element: TypeId, length: Option<u32>, span: Span) -> TypeId {
        let error = match self.cx.kind_of(element) {
            Type::Error => return TypeId::ERROR,
            Type::Array(_, None) => Error::InnerLengthMissing,
            Type::Void | Type::Text => Error::InvalidElement(element, "an array"),
            _ if !self.cx.require_complete(element, span) || !self.cx.can_nest(element, span) => return TypeId::ERROR,
            _ => {
                let array = self.cx.intern(Type::Array(element, length));
                let types = &self.cx.program.types;
                if types.flat_count(array) <= COMPONENT_LIMIT
                    || matches!(types[types.innermost(array)], Type::Object(_))
                {
                    return array;
                }
                Error::TypeTooLarge(COMPONENT_LIMIT)
            }
        };
        self.cx.report(span, error);
        TypeId::ERROR
    }

    #[inline(never)]
    fn apply_modifiers(&mut self, mut qualified: Qualified, spec: ast::TypeSpec) -> Qualified {
        let modifiers = spec.modifiers;
        qualified.is_globally_coherent |= modifiers.contains(Modifiers::GLOBALLYCOHERENT);
        let inner = self.cx.kind_of(self.cx.program.types.innermost(qualified.ty));
        if inner == Type::Error {
            return qualified;
        }
        if modifiers.contains(Modifiers::UNSIGNED) {
            match self.cx.kind_of(qualified.ty) {
                Type::Numeric(kind, form) if kind.is_integer() && kind.precision() >= 16 => {
                    qualified.ty = self.cx.numeric(kind.unsigned(), form)
                }
                _ => self.cx.report(spec.span, Error::ModifierNeeds("unsigned", "integers")),
            }
        }
        let is_matrix = matches!(inner, Type::Numeric(_, Form::Matrix(..)));
        let orders =
            [(Modifiers::ROW_MAJOR, MatrixOrder::RowMajor), (Modifiers::COLUMN_MAJOR, MatrixOrder::ColumnMajor)];
        if let Some(order) = self.one_of(orders, spec) {
            if !is_matrix {
                let word = if order == MatrixOrder::RowMajor { "row_major" } else { "column_major" };
                self.cx.report(spec.span, Error::ModifierNeeds(word, "matrices"));
            }
            qualified.order = Some(order);
        } else if matches!(self.cx.kind_of(qualified.ty), Type::Numeric(_, Form::Matrix(..))) {
            qualified.order = qualified.order.or(spec.pack_matrix.map(|order| match order {
                ast::MatrixOrder::RowMajor => MatrixOrder::RowMajor,
                ast::MatrixOrder::ColumnMajor => MatrixOrder::ColumnMajor,
            }));
        }
        let norms = [(Modifiers::UNORM, Normalization::Unorm), (Modifiers::SNORM, Normalization::Snorm)];
        if let Some(normalization) = self.one_of(norms, spec) {
            if !matches!(inner, Type::Numeric(kind, _) if kind.is_float()) {
                let word = if normalization == Normalization::Unorm { "unorm" } else { "snorm" };
                self.cx.report(spec.span, Error::ModifierNeeds(word, "floats"));
            }
            if qualified.normalization.replace(normalization).is_some_and(|earlier| earlier != normalization) {
                self.cx.report(spec.span, Error::ModifiersConflict((Modifiers::UNORM | Modifiers::SNORM).spelling()));
            }
        }
        qualified
    }

    /// The meaning of whichever of two opposite modifiers is there.
    fn one_of<T>(&mut self, choices: [(Modifiers, T); 2], spec: ast::TypeSpec) -> Option<T> {
        let both = choices[0].0 | choices[1].0;
        if spec.modifiers.contains(both) {
            self.cx.report(spec.span, Error::ModifiersConflict(both.spelling()));
        }
        choices.into_iter().find(|(modifier, _)| spec.modifiers.contains(*modifier)).map(|(_, meaning)| meaning)
    }
}
