//! Vulkan's own types: buffer pointers, and SPIR-V types that the author spells out.

use super::Resolver;
use crate::declarations::Entity;
use crate::error::Error;
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::NameKind;

/// Stands for the opcode of a `vk::Literal` whose argument is no constant.
const NOT_A_LITERAL: u32 = u32::MAX;

/// A template in the namespace `vk`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum VulkanTemplate {
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    /// `vk::ext_type<N>`: whatever a call of a function with `[[vk::ext_type_def(N, ..)]]` defines.
    DefinedType,
    /// `vk::ext_result_id<T>`, which is `T`, since no value has to pass through memory.
    ResultId,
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
            "ext_type" => Self::DefinedType,
            "ext_result_id" => Self::ResultId,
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
            Self::Literal | Self::DefinedType | Self::ResultId => (1, 1),
        }
    }
}

impl Resolver<'_, '_> {
    /// Whether every `vk::Literal` among the operands of `ty` holds a constant.
    pub fn has_constant_literals(&self, ty: TypeId) -> bool {
        let types = &self.cx.program.types;
        let Type::Spirv(id) = types[types.innermost(ty)] else { return true };
        let SpirvType { opcode, ref operands, .. } = types.spirv[id];
        opcode != NOT_A_LITERAL && operands.iter().all(|&operand| self.has_constant_literals(operand))
    }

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
                return Some(self.cx.spirv_type(numbers[0] as u32, layout, operands));
            }
            VulkanTemplate::DefinedType => {
                let bits = u64::from(self.integer_argument(arguments[0])? as u32);
                let number = self.cx.intern(Type::SpirvConstant { kind: ScalarKind::Uint, bits, is_literal: true });
                return Some(self.cx.spirv_type(0, None, vec![number]));
            }
            VulkanTemplate::ResultId => return Some(self.type_argument(arguments[0])?.ty),
            VulkanTemplate::IntegralConstant => {
                let ty = self.type_argument(arguments[0])?.ty;
                let value = self.integer_argument(arguments[1])?;
                let Some((kind, Form::Scalar)) =
                    self.cx.program.types.as_numeric(ty).filter(|(kind, _)| !kind.is_float())
                else {
                    self.cx.report(arguments[0].1, Error::NotIntegral("an integral constant", ty));
                    return None;
                };
                Type::SpirvConstant { kind, bits: kind.ir().from_i64(value), is_literal: false }
            }
            VulkanTemplate::Literal => {
                let constant = self.type_argument(arguments[0])?.ty;
                let Type::SpirvConstant { kind, bits, .. } = self.cx.kind_of(constant) else {
                    // As in DXC, a metaprogram may name such a type. Only a variable cannot have it.
                    return Some(self.cx.spirv_type(NOT_A_LITERAL, None, vec![constant]));
                };
                Type::SpirvConstant { kind, bits, is_literal: true }
            }
        };
        Some(self.cx.intern(ty))
    }
}
