//! The kinds of type that the op table gives to operands and results.

use crate::{Scalar, Shape, Type, TypeId, Types};

/// A set of types. Some kinds are relative to the op's first operand, and some also say what the operand is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Any,
    /// The verifier has a rule for this op alone.
    Custom,
    Void,
    Bool,
    U32,
    U64,
    F32,
    F32x2,
    F32x3,
    F32x4x3,
    U32x3,
    U32x4,
    /// A scalar of any width.
    Integer,
    Float,
    /// A scalar or a vector, as are the next four. Bools count as numbers.
    Numbers,
    Floats,
    Integers,
    /// Integers or bools.
    Bits,
    Bools,
    Matrix,
    /// The first operand's type.
    Same,
    /// The first operand's shape, with any component type.
    SameShape,
    /// The first operand's shape, of bools.
    BoolShape,
    /// The first operand's shape, of `U32`s.
    U32Shape,
    /// The first operand's component type.
    Component,
    Pointer,
    /// What the first operand points to.
    Pointee,
    /// Any object type.
    Resource,
    /// A texture of any sort, a typed buffer or a subpass input.
    Texture,
    Sampler,
    Scene,
    /// What a texture gives: numbers, or a struct of them and a residency status.
    Texel,
    /// Integers that move a texture access by whole texels. All ops but `Gather` need a constant.
    TexelOffset,
    /// A constant that picks a texel's component.
    Channel,
    /// A pixel shader's input. Lowering gives its value, which the optimiser traces back to a pointer.
    Input,
    /// A pointer to a whole global, whose contents go to another shader.
    Payload,
    /// A `U32` of `RAY_FLAG`s.
    RayFlags,
    /// A pointer to a variable that is a `RayQuery`.
    Query,
    Hit,
    QueryOrHit,
    /// A constant bool that picks a query's committed hit over its candidate.
    Committed,
    /// A node's input, or records that it is about to put out.
    Records,
    /// A node's output, or an array of them.
    Output,
    LinAlgMatrix,
}

impl Kind {
    /// Whether `ty` is of this kind, in an op whose first operand has the type `first`.
    pub fn admits(self, types: &Types, ty: TypeId, first: TypeId) -> bool {
        let has_components = |is_wanted: fn(Scalar) -> bool| match types[ty] {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => is_wanted(scalar),
            _ => false,
        };
        let is_scalar = matches!(types[ty], Type::Scalar(_));
        let has_first_shape = shape_of(types[ty]).is_some() && shape_of(types[ty]) == shape_of(types[first]);
        let object = |ty: TypeId| match types[ty] {
            Type::Resource(resource) => Some(resource.kind.shape()),
            _ => None,
        };
        match self {
            Self::Any | Self::Custom => true,
            Self::Void => ty == TypeId::VOID,
            Self::Bool | Self::Committed => ty == TypeId::BOOL,
            Self::U32 | Self::RayFlags | Self::Channel => ty == TypeId::U32,
            Self::U64 => ty == TypeId::scalar(Scalar::U64),
            Self::F32 => ty == TypeId::F32,
            Self::F32x2 => types[ty] == Type::Vector(Scalar::F32, 2),
            Self::F32x3 => types[ty] == Type::Vector(Scalar::F32, 3),
            Self::F32x4x3 => types[ty] == Type::Matrix { scalar: Scalar::F32, rows: 4, columns: 3 },
            Self::U32x3 => types[ty] == Type::Vector(Scalar::U32, 3),
            Self::U32x4 => types[ty] == Type::Vector(Scalar::U32, 4),
            Self::Integer => is_scalar && has_components(Scalar::is_integer),
            Self::Float => is_scalar && has_components(Scalar::is_float),
            Self::Numbers => has_components(|_| true),
            Self::Floats => has_components(Scalar::is_float),
            Self::Integers | Self::TexelOffset => has_components(Scalar::is_integer),
            Self::Bits => has_components(|scalar| !scalar.is_float()),
            Self::Bools => has_components(|scalar| scalar == Scalar::Bool),
            Self::Matrix => matches!(types[ty], Type::Matrix { .. }),
            Self::Same => types.are_interchangeable(ty, first),
            Self::SameShape => has_first_shape,
            Self::BoolShape => has_first_shape && types.scalar_of(ty) == Some(Scalar::Bool),
            Self::U32Shape => has_first_shape && types.scalar_of(ty) == Some(Scalar::U32),
            Self::Component => is_scalar && types.scalar_of(ty) == types.scalar_of(first),
            Self::Pointer | Self::Payload => types.pointee(ty).is_some(),
            Self::Pointee => types.pointee(first).is_some_and(|pointee| types.are_interchangeable(ty, pointee)),
            Self::Resource => object(ty).is_some(),
            Self::Texture => matches!(
                object(ty),
                Some(
                    Shape::Texture(_)
                        | Shape::SampledTexture(_)
                        | Shape::FeedbackTexture(_)
                        | Shape::SubpassInput(_)
                        | Shape::TypedBuffer
                )
            ),
            Self::Sampler => object(ty) == Some(Shape::Sampler),
            Self::Scene => object(ty) == Some(Shape::AccelerationStructure),
            Self::Texel => types.scalar_of(ty).is_some() || matches!(types[ty], Type::Struct(_)),
            Self::Input => Self::Numbers.admits(types, types.pointee(ty).unwrap_or(ty), first),
            Self::Query => types.pointee(ty).and_then(object) == Some(Shape::RayQuery),
            Self::Hit => object(ty) == Some(Shape::HitObject),
            Self::QueryOrHit => Self::Query.admits(types, ty, first) || Self::Hit.admits(types, ty, first),
            Self::Records => object(ty) == Some(Shape::NodeRecord),
            Self::Output => object(ty) == Some(Shape::NodeOutput),
            Self::LinAlgMatrix => object(ty) == Some(Shape::LinAlgMatrix),
        }
    }
}

/// The rows, if it is a matrix, and the columns of a numeric type.
fn shape_of(ty: Type) -> Option<(Option<u8>, u16)> {
    match ty {
        Type::Scalar(_) => Some((None, 1)),
        Type::Vector(_, length) => Some((None, length)),
        Type::Matrix { rows, columns, .. } => Some((Some(rows), columns.into())),
        _ => None,
    }
}
