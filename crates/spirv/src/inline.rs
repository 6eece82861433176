//! What the source spells out in SPIR-V's own terms. Its meaning is the author's business.

use crate::binary::{Id, Words, string_words};
use crate::form::Form;
use crate::writer::{Writer, literal};
use hlslc_interface::layout::Rules;
use hlslc_ir::{DecorationOperands, SpirvDecoration, SpirvNeeds, SpirvOperand, SpirvType, Value};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

/// Whether the author has said where a stage variable goes.
pub fn is_placed(decorations: &[SpirvDecoration]) -> bool {
    decorations.iter().any(|it| it.number == Decoration::BuiltIn as u32 || it.number == Decoration::Location as u32)
}

/// The built-in that decorations name, if we know it.
pub fn named_built_in(decorations: &[SpirvDecoration]) -> Option<BuiltIn> {
    match &decorations.iter().find(|it| it.number == Decoration::BuiltIn as u32)?.operands {
        DecorationOperands::Literals(numbers) => BuiltIn::from_u32(*numbers.first()?),
        DecorationOperands::Ids(_) | DecorationOperands::Texts(_) => None,
    }
}

impl Writer<'_> {
    /// A `vk::SpirvType`.
    pub fn inline_type(&mut self, ty: &SpirvType, rules: Option<Rules>) -> Id {
        let Some(op) = Op::from_u32(ty.opcode) else {
            return self.fail(format!("{} is not a SPIR-V opcode", ty.opcode));
        };
        let mut words = Words::new();
        for operand in &ty.operands {
            match *operand {
                SpirvOperand::Type(part) => {
                    words.push(self.form(self.pointee_form(ty).unwrap_or(Form { rules, ..Form::plain(part) })))
                }
                SpirvOperand::Constant(scalar, bits) => words.push(self.splat_vector(scalar, 1, bits)),
                SpirvOperand::Literal(scalar, bits) => words.extend(literal(scalar, bits)),
            }
        }
        self.binary.intern(op, None, &words)
    }

    /// What `ty` points to, if it is a pointer. The storage class decides the layout.
    pub fn pointee_form(&self, ty: &SpirvType) -> Option<Form> {
        let [SpirvOperand::Literal(_, class), SpirvOperand::Type(pointee)] = ty.operands[..] else { return None };
        let has_layout = matches!(
            StorageClass::from_u32(class as u32),
            Some(StorageClass::PhysicalStorageBuffer | StorageClass::StorageBuffer)
        );
        let rules = has_layout.then(|| self.options.layout.storage_buffers());
        (ty.opcode == Op::TypePointer as u32).then_some(Form { rules, ..Form::plain(pointee) })
    }

    pub fn require_all(&mut self, needs: &SpirvNeeds) {
        for &capability in &needs.capabilities {
            self.binary.features.require_numbered(capability);
        }
        for &extension in &needs.extensions {
            self.binary.features.extension_unchecked(self.names.name(extension));
        }
    }

    pub fn decorate_all(&mut self, target: Id, decorations: &[SpirvDecoration]) {
        for decoration in decorations {
            let (op, operands): (_, Words) = match &decoration.operands {
                DecorationOperands::Literals(numbers) => (Op::Decorate, numbers[..].into()),
                DecorationOperands::Ids(values) => {
                    (Op::DecorateId, values.iter().map(|&it| self.known_id(it)).collect())
                }
                DecorationOperands::Texts(texts) => {
                    (Op::DecorateString, texts.iter().flat_map(|&text| string_words(self.names.name(text))).collect())
                }
            };
            // These extensions bring the two instructions to the versions that lack them.
            match (op, self.options.target_env.spirv_minor()) {
                (Op::DecorateId, ..2) => self.binary.features.extension("SPV_GOOGLE_hlsl_functionality1"),
                (Op::DecorateString, ..4) if decoration.number == Decoration::UserSemantic as u32 => {
                    self.binary.features.extension("SPV_GOOGLE_hlsl_functionality1")
                }
                (Op::DecorateString, ..4) => self.binary.features.extension("SPV_GOOGLE_decorate_string"),
                _ => {}
            }
            self.binary.annotate(op, &[target, decoration.number], &operands);
        }
    }

    /// The id of a value that must be a constant.
    pub fn known_id(&mut self, value: Value) -> Id {
        value
            .as_constant()
            .map(|constant| self.constant(constant))
            .unwrap_or_else(|| self.fail("this operand must be a constant"))
    }

    /// The words of a value that is to be written as a literal.
    pub fn known_literal(&mut self, value: Value) -> Words {
        let constants = &self.module.constants;
        let scalar = value.as_constant().and_then(|constant| self.module.types.scalar_of(constants.type_of(constant)));
        match (scalar, constants.get(value)) {
            (Some(scalar), Some(&hlslc_ir::Constant::Scalar(bits))) => literal(scalar, bits),
            (_, Some(&hlslc_ir::Constant::Text(text))) => string_words(self.names.name(text)),
            _ => Words::from_slice(&[self.fail("a literal operand must be a scalar constant")]),
        }
    }
}
