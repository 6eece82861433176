//! Vulkan's own types: buffer pointers, and SPIR-V types that the author spells out.

use crate::checker::Checker;
use crate::error::Error;
use crate::scope::Entity;
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::{Ident, NameKind};

/// A template in the namespace `vk`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum VulkanTemplate {
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    IntegralConstant,
    Literal,
    StaticPointerCast,
    ReinterpretPointerCast,
}

impl VulkanTemplate {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "BufferPointer" => Self::BufferPointer,
            "SpirvType" => Self::SpirvType,
            "SpirvOpaqueType" => Self::SpirvOpaqueType,
            "integral_constant" => Self::IntegralConstant,
            "Literal" => Self::Literal,
            "static_pointer_cast" => Self::StaticPointerCast,
            "reinterpret_pointer_cast" => Self::ReinterpretPointerCast,
            _ => return None,
        })
    }

    pub fn name_kind(self) -> NameKind {
        match self {
            Self::StaticPointerCast | Self::ReinterpretPointerCast => NameKind::FunctionTemplate,
            _ => NameKind::TypeTemplate,
        }
    }

    /// The fewest and the most arguments.
    pub fn arity(self) -> (usize, usize) {
        match self {
            Self::BufferPointer | Self::StaticPointerCast | Self::ReinterpretPointerCast => (1, 2),
            Self::SpirvType => (3, usize::MAX),
            Self::SpirvOpaqueType => (1, usize::MAX),
            Self::IntegralConstant => (2, 2),
            Self::Literal => (1, 1),
        }
    }
}

impl Checker<'_> {
    /// The type that `template` names, or for a cast gives. There are as many arguments as it takes.
    pub fn vulkan_type(&mut self, template: VulkanTemplate, arguments: &[(Entity, Span)]) -> Option<TypeId> {
        let ty = match template {
            VulkanTemplate::BufferPointer
            | VulkanTemplate::StaticPointerCast
            | VulkanTemplate::ReinterpretPointerCast => {
                let alignment = match arguments.get(1) {
                    Some(&alignment) => self.integer_argument(alignment)? as u32,
                    None => 0,
                };
                Type::Pointer { pointee: self.type_argument(arguments[0])?.ty, alignment }
            }
            VulkanTemplate::SpirvType | VulkanTemplate::SpirvOpaqueType => {
                let (numbers, operands) = arguments.split_at(template.arity().0);
                let numbers: Vec<_> =
                    numbers.iter().map(|&number| self.integer_argument(number)).collect::<Option<_>>()?;
                let operands =
                    operands.iter().map(|&operand| Some(self.type_argument(operand)?.ty)).collect::<Option<_>>()?;
                let layout =
                    numbers.get(1).zip(numbers.get(2)).map(|(&size, &alignment)| (size as u32, alignment as u32));
                let spelled =
                    SpirvType { opcode: numbers[0] as u32, layout, operands, attributes: Attributes::default() };
                let known = &mut self.program.types.spirv;
                let key = |it: &SpirvType| (it.opcode, it.layout, it.operands.clone());
                let earlier = known.iter().find(|(_, earlier)| key(earlier) == key(&spelled)).map(|(id, _)| id);
                Type::Spirv(earlier.unwrap_or_else(|| known.push(spelled)))
            }
            VulkanTemplate::IntegralConstant => {
                let (ty, value) = (self.type_argument(arguments[0])?.ty, self.integer_argument(arguments[1])?);
                let Some((kind, Form::Scalar)) = self.program.types.as_numeric(ty).filter(|(kind, _)| !kind.is_float())
                else {
                    self.report(arguments[0].1, Error::NotIntegral("an integral constant", ty));
                    return None;
                };
                Type::SpirvConstant { kind, bits: kind.ir().from_i64(value), is_literal: false }
            }
            VulkanTemplate::Literal => {
                let constant = self.type_argument(arguments[0])?.ty;
                let Type::SpirvConstant { kind, bits, .. } = self.kind_of(constant) else {
                    self.report(arguments[0].1, Error::TemplateArgumentKind("a vk::integral_constant"));
                    return None;
                };
                Type::SpirvConstant { kind, bits, is_literal: true }
            }
        };
        Some(self.program.types.intern(ty))
    }

    /// A static cast may only go to a base of the pointee, and may not promise more alignment.
    pub fn pointer_cast(
        &mut self,
        template: VulkanTemplate,
        name: Ident,
        to: TypeId,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let types: Vec<_> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let (&[pointer], Some(Type::Pointer { pointee, alignment })) =
            (arguments, types.first().map(|&ty| self.kind_of(ty)))
        else {
            return self.fail(span, Error::NoOverload(name.symbol, types));
        };
        let Type::Pointer { pointee: target, alignment: promised } = self.kind_of(to) else { return self.poison(span) };
        let is_related = pointee == target || self.program.types.derives_from(pointee, target);
        if template == VulkanTemplate::StaticPointerCast && (!is_related || alignment != 0 && promised > alignment) {
            return self.fail(span, Error::CannotConvert(types[0], to));
        }
        self.add(ExprKind::Cast(pointer), to, span)
    }
}
