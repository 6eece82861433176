//! The types and templates that are built into the language rather than declared in the stdlib.

use super::{Qualified, Resolver, Search, VulkanTemplate};
use crate::declarations::{Entity, Wanted};
use crate::error::Error;
use crate::*;
use hlslc_ir::{Dimension, LinAlgMatrix, MatrixOrder, ResourceKind, Shape};
use hlslc_source::{Span, kw};
use hlslc_syntax::{Ident, NameKind};

/// The most components of a vector, from shader model 6.9 on.
const LONG_VECTOR_LIMIT: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    Vector,
    Matrix,
    Text,
    Object(ResourceKind),
    Heap {
        is_sampler: bool,
    },
    Print,
    /// `std::is_same<A, B>`, whose only use is its `value`.
    IsSame,
    Vulkan(VulkanTemplate),
    /// `Like<S, T>`: the form of `T` with the scalar `S`.
    Like,
    /// `Component<T>`: the scalar of `T`.
    Component,
    Associated(Associated),
}

/// A type that a stdlib method takes from its object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Associated {
    Element,
    Location,
    Gradient,
    Offset,
    Position,
    SignedPosition,
    MipPosition,
}

impl Builtin {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "vector" => Self::Vector,
            "matrix" => Self::Matrix,
            "string" => Self::Text,
            "sampler" => Self::Object(ResourceKind::SamplerState),
            "ResourceDescriptorHeap" => Self::Heap { is_sampler: false },
            "SamplerDescriptorHeap" => Self::Heap { is_sampler: true },
            "std::is_same" => Self::IsSame,
            "printf" => Self::Print,
            "SubpassInput" => Self::Object(ResourceKind::SubpassInput),
            "SubpassInputMS" => Self::Object(ResourceKind::SubpassInputMS),
            _ if let Some(template) = name.strip_prefix("vk::").and_then(VulkanTemplate::from_name) => {
                Self::Vulkan(template)
            }
            _ => Self::Object(ResourceKind::from_name(name)?),
        })
    }

    /// The names that only the stdlib sees.
    pub fn from_private_name(name: &str) -> Option<Self> {
        Some(Self::Associated(match name {
            "Like" => return Some(Self::Like),
            "Component" => return Some(Self::Component),
            "Element" => Associated::Element,
            "Location" => Associated::Location,
            "Gradient" => Associated::Gradient,
            "Offset" => Associated::Offset,
            "Position" => Associated::Position,
            "SignedPosition" => Associated::SignedPosition,
            "MipPosition" => Associated::MipPosition,
            _ => return None,
        }))
    }

    pub fn name_kind(self) -> Option<NameKind> {
        match self {
            Self::Object(kind) if template_parameters(kind) == (Element::None, false) => Some(NameKind::Type),
            Self::Vector | Self::Matrix | Self::Object(_) | Self::IsSame | Self::Like | Self::Component => {
                Some(NameKind::TypeTemplate)
            }
            Self::Text | Self::Associated(_) => Some(NameKind::Type),
            Self::Vulkan(template) => Some(template.name_kind()),
            Self::Heap { .. } | Self::Print => None,
        }
    }
}

/// What a built-in class may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    None,
    /// `float4` unless it is given.
    Texel,
    Data,
    Struct,
    /// A struct that holds numbers, and nothing else.
    Record,
}

/// The element, and whether an integer follows it.
fn template_parameters(kind: ResourceKind) -> (Element, bool) {
    match kind.shape() {
        Shape::Texture(dimension) | Shape::SampledTexture(dimension) => (Element::Texel, dimension.is_multisampled()),
        Shape::SubpassInput(_) | Shape::TypedBuffer => (Element::Texel, false),
        Shape::StructuredBuffer | Shape::Stream => (Element::Data, false),
        Shape::ConstantBuffer | Shape::TextureBuffer => (Element::Struct, false),
        Shape::Patch => (Element::Data, true),
        Shape::FeedbackTexture(_) | Shape::RayQuery | Shape::LinAlgMatrix => (Element::None, true),
        Shape::ByteAddressBuffer | Shape::Sampler | Shape::AccelerationStructure => (Element::None, false),
        Shape::HitObject => (Element::None, false),
        Shape::NodeRecord | Shape::NodeOutput => match kind {
            ResourceKind::EmptyNodeInput | ResourceKind::EmptyNodeOutput | ResourceKind::EmptyNodeOutputArray => {
                (Element::None, false)
            }
            _ => (Element::Record, false),
        },
    }
}

impl Object {
    /// How its texels are addressed. A buffer has one coordinate.
    pub(crate) fn dimension(self) -> Dimension {
        match self.kind.shape() {
            Shape::Texture(dimension)
            | Shape::SampledTexture(dimension)
            | Shape::FeedbackTexture(dimension)
            | Shape::SubpassInput(dimension) => dimension,
            _ => Dimension::D1,
        }
    }

    /// `None` for the element.
    fn associated(self, associated: Associated) -> Option<(ScalarKind, Form)> {
        let dimension = self.dimension();
        let (kind, count) = match associated {
            Associated::Element => return None,
            Associated::Location => (ScalarKind::Float, dimension.coordinates()),
            Associated::Gradient => (ScalarKind::Float, dimension.axes()),
            Associated::Offset => (ScalarKind::Int, dimension.axes()),
            Associated::Position => (ScalarKind::Uint, dimension.coordinates()),
            Associated::SignedPosition => (ScalarKind::Int, dimension.coordinates()),
            Associated::MipPosition => (ScalarKind::Int, dimension.coordinates() + 1),
        };
        Some((kind, Form::of_count(count)))
    }

    /// The type that a name such as `Location` stands for in the stdlib's methods of this object.
    pub fn associated_type(self, name: &str, types: &Types) -> Option<TypeId> {
        let Builtin::Associated(associated) = Builtin::from_private_name(name)? else { return None };
        self.associated(associated).map_or(Some(self.element), |(kind, form)| types.find(Type::Numeric(kind, form)))
    }

    /// The arguments that would name this type.
    pub(crate) fn template_arguments(self) -> impl Iterator<Item = Entity> {
        let (element, has_count) = template_parameters(self.kind);
        let element = (element != Element::None).then(|| Entity::Type(self.element.into()));
        element.into_iter().chain(has_count.then(|| Entity::Constant(TypeId::UINT, self.parameter.into())))
    }
}

impl Resolver<'_, '_> {
    /// The type that `builtin` makes of `arguments`.
    pub fn builtin_type(&mut self, builtin: Builtin, name: Ident, arguments: &[(Entity, Span)]) -> Option<Qualified> {
        let limit = match builtin {
            Builtin::Matrix => 3,
            Builtin::Vector | Builtin::Like | Builtin::IsSame => 2,
            Builtin::Object(kind) if kind.shape() == Shape::RayQuery => 2,
            Builtin::Object(ResourceKind::LinAlgMatrix) => LinAlgMatrix::LARGEST.len(),
            Builtin::Object(kind) => {
                let (element, has_count) = template_parameters(kind);
                usize::from(element != Element::None) + usize::from(has_count)
            }
            Builtin::Component => 1,
            Builtin::Vulkan(template) => template.arity().1,
            Builtin::Text | Builtin::Associated(_) | Builtin::Heap { .. } | Builtin::Print => 0,
        };
        if let Some(&(_, span)) = arguments.get(limit) {
            self.cx.report(span, Error::TemplateArity(name.symbol, "many"));
            return None;
        }
        let argument = |index: usize| arguments.get(index).copied();
        match builtin {
            Builtin::Vector => {
                let is_long = self.cx.options().profile.model.minor >= 9;
                let length =
                    self.size(argument(1), "a vector's length", if is_long { LONG_VECTOR_LIMIT } else { 4 })?;
                self.arrange(argument(0), Form::Vector(length as u16))
            }
            Builtin::Matrix => {
                let rows = self.size(argument(1), "a matrix's height", 4)?;
                let columns = self.size(argument(2), "a matrix's width", 4)?;
                self.arrange(argument(0), Form::Matrix(rows as u8, columns as u8))
            }
            Builtin::Like => {
                let model = self.type_argument(argument(1)?)?.ty;
                self.arrange(argument(0), self.cx.program.types.as_numeric(model)?.1)
            }
            Builtin::Component => {
                let whole = self.type_argument(argument(0)?)?.ty;
                let first = self.cx.program.types.leaves(whole).next()?;
                Some(first.into())
            }
            Builtin::Vulkan(template) if arguments.len() < template.arity().0 => {
                self.cx.report(name.span, Error::TemplateArity(name.symbol, "few"));
                None
            }
            Builtin::Vulkan(template) => self.vulkan_type(template, arguments).map(Qualified::from),
            Builtin::IsSame => {
                let (Some(one), Some(other)) = (argument(0), argument(1)) else {
                    self.cx.report(name.span, Error::TemplateArity(name.symbol, "few"));
                    return None;
                };
                // Unlike that of C++, it pays no heed to `const`.
                let is_same = self.type_argument(one)?.ty == self.type_argument(other)?.ty;
                Some(self.cx.truth_type(name, is_same).into())
            }
            Builtin::Text => Some(self.cx.intern(Type::Text).into()),
            Builtin::Object(ResourceKind::LinAlgMatrix) => self.linalg_matrix(name, arguments).map(Qualified::from),
            Builtin::Object(kind) => self.object_type(kind, name, arguments).map(Qualified::from),
            Builtin::Associated(associated) => {
                let Entity::Type(this) =
                    self.find(Search::Outwards, Ident { symbol: kw::This, ..name }, Wanted::Type)?
                else {
                    return None;
                };
                let Type::Object(object) = self.cx.kind_of(this.ty) else { return None };
                Some(self.associated_type(object, associated).into())
            }
            Builtin::Heap { .. } | Builtin::Print => {
                self.cx.report(name.span, Error::NotA(name.symbol, "a type"));
                None
            }
        }
    }

    pub fn associated_type(&mut self, object: Object, associated: Associated) -> TypeId {
        object.associated(associated).map_or(object.element, |(kind, form)| self.cx.numeric(kind, form))
    }

    pub fn type_argument(&mut self, (entity, span): (Entity, Span)) -> Option<Qualified> {
        match entity {
            Entity::Type(qualified) => (qualified.ty != TypeId::ERROR).then_some(qualified),
            // The bare name of a template whose arguments all have defaults, as in `Buffer<vector>`.
            Entity::Builtin(builtin) => self.builtin_type(builtin, Ident { span, ..Ident::default() }, &[]),
            _ => {
                self.cx.report(span, Error::TemplateArgumentKind("a type"));
                None
            }
        }
    }

    pub fn integer_argument(&mut self, (entity, span): (Entity, Span)) -> Option<i64> {
        if let Entity::Constant(ty, bits) = entity
            && let Some((kind, _)) = self.cx.program.types.as_numeric(ty).filter(|(kind, _)| !kind.is_float())
        {
            return Some(kind.ir().to_i64(bits));
        }
        self.cx.report(span, Error::TemplateArgumentKind("an integer"));
        None
    }

    fn size(&mut self, argument: Option<(Entity, Span)>, what: &'static str, limit: u32) -> Option<u32> {
        let Some(argument) = argument else { return Some(4) };
        let size = self.integer_argument(argument)?;
        if !(1..=limit.into()).contains(&size) {
            self.cx.report(argument.1, Error::SizeOutOfRange(what, size, limit));
            return None;
        }
        Some(size as u32)
    }

    fn arrange(&mut self, scalar: Option<(Entity, Span)>, form: Form) -> Option<Qualified> {
        let Some(argument) = scalar else { return Some(self.cx.numeric(ScalarKind::Float, form).into()) };
        let scalar = self.type_argument(argument)?;
        let Type::Numeric(kind, Form::Scalar) = self.cx.kind_of(scalar.ty) else {
            self.cx.report(argument.1, Error::InvalidElement(scalar.ty, "a vector or matrix"));
            return None;
        };
        Some(Qualified { normalization: scalar.normalization, ..self.cx.numeric(kind, form).into() })
    }

    fn object_type(&mut self, kind: ResourceKind, name: Ident, arguments: &[(Entity, Span)]) -> Option<TypeId> {
        if kind.shape() == Shape::HitObject && self.cx.options().profile.model.minor < 9 && !self.cx.env.is_library {
            self.cx.report(name.span, Error::NeedsModel(kind.name(), 9));
        }
        let (rule, _) = template_parameters(kind);
        let needed = match kind.shape() {
            Shape::Patch => 2,
            Shape::RayQuery | Shape::FeedbackTexture(_) => 1,
            _ => usize::from(matches!(rule, Element::Data | Element::Struct | Element::Record)),
        };
        if arguments.len() < needed {
            self.cx.report(name.span, Error::TemplateArity(name.symbol, "few"));
            return None;
        }
        let mut arguments = arguments.iter().copied();
        let element = match rule {
            Element::None => TypeId::VOID.into(),
            _ => match arguments.next() {
                Some(argument) => self.element(kind, rule, argument)?,
                None => self.cx.numeric(ScalarKind::Float, Form::Vector(4)).into(),
            },
        };
        let parameter = match arguments.next() {
            Some((Entity::Constant(_, 2..), span)) if matches!(kind.shape(), Shape::FeedbackTexture(_)) => {
                let rule = "must be SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED";
                self.cx.report(span, Error::Rule("the kind of feedback", rule));
                return None;
            }
            Some(argument) if kind.shape() == Shape::Patch => self.size(Some(argument), "a patch's length", 32)?,
            Some(argument) => self.integer_argument(argument)? as u32,
            None => 0,
        };
        let parameter = match kind.shape() {
            Shape::RayQuery => self.ray_query_flags(parameter, arguments.next(), name.span)?,
            _ => parameter,
        };
        let types = &self.cx.program.types;
        let order = match types[types.innermost(element.ty)] {
            Type::Numeric(_, Form::Matrix(..)) => element.order.unwrap_or(self.cx.options().matrix_order),
            _ => MatrixOrder::default(),
        };
        let object = Object { kind, element: element.ty, order, normalization: element.normalization, parameter };
        Some(self.cx.intern(Type::Object(object)))
    }

    fn linalg_matrix(&mut self, name: Ident, arguments: &[(Entity, Span)]) -> Option<TypeId> {
        const FIELDS: [(&str, u32); 5] = [("component type", 0), ("height", 1), ("width", 1), ("use", 0), ("scope", 0)];
        if self.cx.options().profile.model.minor < 10 {
            self.cx.report(name.span, Error::NeedsModel("a matrix of linear algebra", 10));
        }
        if arguments.len() < FIELDS.len() {
            self.cx.report(name.span, Error::TemplateArity(name.symbol, "few"));
            return None;
        }
        let mut fields = [0; 5];
        for (at, (what, least)) in FIELDS.into_iter().enumerate() {
            let value = self.integer_argument(arguments[at])?;
            let most = LinAlgMatrix::LARGEST[at];
            if !(least.into()..=most.into()).contains(&value) {
                self.cx.report(arguments[at].1, Error::MatrixArgument(what, value, least, most));
                return None;
            }
            fields[at] = value as u32;
        }
        Some(self.cx.intern(Type::Object(Object {
            kind: ResourceKind::LinAlgMatrix,
            element: TypeId::VOID,
            order: MatrixOrder::default(),
            normalization: None,
            parameter: LinAlgMatrix::pack(fields),
        })))
    }

    /// A ray query's two template arguments in one word.
    fn ray_query_flags(&mut self, of_rays: u32, of_query: Option<(Entity, Span)>, span: Span) -> Option<u32> {
        const FORCE_TWO_STATE_MICROMAPS: u32 = 0x400;
        let of_query = of_query.map_or(Some(0), |argument| self.integer_argument(argument))? as u32;
        if of_query != 0 && self.cx.options().profile.model.minor < 9 {
            self.cx.report(span, Error::NeedsModel("a ray query with flags of its own", 9));
        } else if of_rays & FORCE_TWO_STATE_MICROMAPS != 0 && of_query == 0 {
            self.cx.report(
                span,
                Error::Rule("RAY_FLAG_FORCE_OMM_2_STATE", "needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS too"),
            );
        }
        Some(of_rays & 0xffff | of_query << 16)
    }

    fn element(&mut self, kind: ResourceKind, rule: Element, argument: (Entity, Span)) -> Option<Qualified> {
        let element = self.type_argument(argument)?;
        let span = argument.1;
        if !self.cx.require_complete(element.ty, span) {
            return None;
        }
        let types = &self.cx.program.types;
        let is_valid = match rule {
            Element::Struct => {
                matches!(types[element.ty], Type::Struct(_)) && !types.holds_object(element.ty, Object::is_local)
            }
            Element::Record => {
                matches!(types[element.ty], Type::Struct(_))
                    && types.is_data(element.ty)
                    && types.flat_count(element.ty) > 0
            }
            Element::None | Element::Texel | Element::Data => types.is_data(element.ty),
        };
        if !is_valid {
            self.cx.report(span, Error::InvalidElement(element.ty, kind.name()));
            return None;
        }
        if rule == Element::Texel && !is_texel(types, element.ty) {
            self.cx.report(span, Error::InvalidTexel(element.ty));
            return None;
        }
        Some(element)
    }
}

fn is_texel(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Numeric(kind, form @ (Form::Scalar | Form::Vector(..=4))) if form.count() * kind.ir().bits() <= 128)
}
