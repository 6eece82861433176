//! What the source spells out in SPIR-V's own terms: types and decorations here, and instructions in `function/inline`.
//!
//! All of it is checked against the [`grammar`] as it is written, unless `-Vd` is given.

mod grammar;
pub mod typing;

pub use grammar::{Argument, Arguments};

use crate::binary::{Id, Words, string_words};
use crate::form::Form;
use crate::image_type::image_type;
use crate::writer::{Writer, literal};
use hlslc_interface::layout::Rules;
use hlslc_ir::{
    DecorationOperands, GlobalId, ResourceBinding, Shape, SpirvDecoration, SpirvNeeds, SpirvOperand, SpirvType, Type,
    TypeId, Types, Value,
};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

/// Whether the author has said where a stage variable goes.
pub fn is_placed(decorations: &[SpirvDecoration]) -> bool {
    has(decorations, Decoration::BuiltIn) || has(decorations, Decoration::Location)
}

pub fn has(decorations: &[SpirvDecoration], decoration: Decoration) -> bool {
    decorations.iter().any(|it| it.number == decoration as u32)
}

/// The built-in that decorations name, if we know it.
pub fn named_built_in(decorations: &[SpirvDecoration]) -> Option<BuiltIn> {
    match &decorations.iter().find(|it| it.number == Decoration::BuiltIn as u32)?.operands {
        DecorationOperands::Literals(numbers) => BuiltIn::from_u32(*numbers.first()?),
        DecorationOperands::Ids(_) | DecorationOperands::Texts(_) => None,
    }
}

/// Whether a field's decoration belongs on the struct's member. One struct may serve as a stage's input, as a value and
/// in a buffer, and each takes its own.
fn suits_member(decoration: &SpirvDecoration) -> bool {
    use Decoration::*;
    match Decoration::from_u32(decoration.number) {
        // The layout writes these, and has taken the offset into account.
        Some(Offset | MatrixStride | RowMajor | ColMajor) => false,
        // These are for the variable that a field becomes.
        Some(
            BuiltIn | Location | Component | Index | Flat | NoPerspective | Centroid | Sample | Patch | Invariant
            | Stream | XfbBuffer | XfbStride | PerVertexKHR | PerPrimitiveEXT | PerViewNV | ExplicitInterpAMD | SpecId
            | Aliased | AliasedPointer | RestrictPointer | NonUniform,
        ) => false,
        _ => true,
    }
}

/// Whether `OpConstantNull` can have the type `ty`.
pub fn has_null(types: &Types, ty: TypeId) -> bool {
    let ty = types.innermost(ty);
    let Some(inline) = types.spirv(ty).filter(|inline| inline.target.is_none()) else {
        return types.members(ty).iter().all(|member| has_null(types, member.ty));
    };
    use Op::*;
    matches!(
        Op::from_u32(inline.opcode),
        Some(TypeBool | TypeInt | TypeFloat | TypeVector | TypeMatrix | TypeCooperativeMatrixKHR | TypeVectorIdEXT)
    )
}

impl Writer<'_> {
    /// A `vk::SpirvType`, or one of its kin.
    pub fn inline_type(&mut self, ty: &SpirvType, rules: Option<Rules>) -> Id {
        let op = match Op::from_u32(ty.opcode) {
            Some(Op::Nop) => return self.fail("no call of a vk::ext_type_def function defines this vk::ext_type"),
            None if ty.opcode == u32::MAX => return self.fail("a vk::Literal must hold a vk::integral_constant"),
            Some(op) if op.is_type() && op != Op::TypeForwardPointer => op,
            _ => return self.fail(format!("{} is not the opcode of a SPIR-V type", ty.opcode)),
        };
        let mut arguments = Arguments::new();
        for operand in &ty.operands {
            arguments.push(match *operand {
                SpirvOperand::Type(part) => {
                    Argument::Id(self.part_type(self.pointee_form(ty).unwrap_or(Form { rules, ..Form::plain(part) })))
                }
                SpirvOperand::Constant(scalar, bits) => Argument::Id(self.splat_vector(scalar, 1, bits)),
                SpirvOperand::Literal(scalar, bits) => Argument::Literal(literal(scalar, bits)),
            });
        }
        let words = self.checked(ty.opcode, 1, &arguments);
        self.require_width(op, &words);
        let id = self.binary.intern(op, None, &words);
        self.decorate_all(id, &ty.decorations);
        id
    }

    /// The grammar does not know that a scalar's width needs a capability.
    fn require_width(&mut self, op: Op, operands: &[u32]) {
        use spirv::Capability::*;
        let choices = match (op, operands) {
            (Op::TypeInt, [8, _]) => vec![Int8, StorageBuffer8BitAccess, StoragePushConstant8],
            (Op::TypeInt, [16, _]) => vec![Int16],
            (Op::TypeInt, [64, _]) => vec![Int64],
            (Op::TypeFloat, [16]) => vec![Float16],
            (Op::TypeFloat, [64]) => vec![Float64],
            _ => return,
        };
        self.binary.features.expect(choices, "a scalar of this width".to_owned());
    }

    /// A type among another's operands, which may be a texture or a sampler.
    fn part_type(&mut self, form: Form) -> Id {
        match self.module.types[form.ty] {
            Type::Resource(it) if matches!(it.kind.shape(), Shape::Texture(_) | Shape::TypedBuffer) => {
                image_type(self, it, &ResourceBinding::default()).id
            }
            _ => self.form(form),
        }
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
        for &extension in &needs.extensions {
            self.binary.features.extension_unchecked(self.names.name(extension));
        }
        for &(capability, span) in &needs.capabilities {
            self.binary.features.require_named(capability, span);
        }
    }

    /// The words of an instruction's `arguments`, which follow `results` words for its result's type and id.
    pub fn checked(&mut self, opcode: u32, results: usize, arguments: &[Argument]) -> Words {
        if !self.options.trusts_inline
            && let Err(message) = grammar::check(&mut self.binary.features, opcode, results, arguments)
        {
            self.fail(message);
        }
        arguments.iter().flat_map(Argument::words).copied().collect()
    }

    /// Checks an instruction of an extended set.
    pub fn check_extended(&mut self, set: &str, number: u32, arguments: &[Argument]) {
        if !self.options.trusts_inline
            && let Err(message) = grammar::check_extended(&mut self.binary.features, set, number, arguments)
        {
            self.fail(message);
        }
    }

    pub fn decorate_all(&mut self, target: Id, decorations: &[SpirvDecoration]) {
        for decoration in decorations {
            self.decorate_inline(target, None, decoration);
        }
    }

    /// Gives `variable` the decorations that the module keeps for `global`.
    pub fn decorate_global(&mut self, variable: Id, global: GlobalId) {
        for (_, decorations) in self.module.decorations.iter().filter(|(owner, _)| *owner == global) {
            self.decorate_all(variable, decorations);
        }
    }

    /// The storage class that `[[vk::ext_storage_class]]` names.
    pub fn inline_class(&mut self, number: u32) -> StorageClass {
        use StorageClass::*;
        match StorageClass::from_u32(number) {
            Some(Generic | Image | PhysicalStorageBuffer) | None => {
                self.fail(format!("{number} is not a storage class that a variable can have"));
                Private
            }
            Some(class @ (CrossWorkgroup | AtomicCounter)) if !self.options.trusts_inline => {
                self.fail(format!("Vulkan has no storage class {class:?}"));
                Private
            }
            Some(class) => {
                self.checked(Op::Variable as u32, 2, &[Argument::number(number)]);
                class
            }
        }
    }

    pub fn decorate_member_inline(&mut self, structure: Id, index: u32, form: Form) {
        let member = &self.module.types.members(form.ty)[index as usize];
        for decoration in member.decorations.iter().filter(|it| suits_member(it)) {
            self.decorate_inline(structure, Some(index), decoration);
        }
        let is_layout = |it: &&SpirvDecoration| {
            matches!(
                Decoration::from_u32(it.number),
                Some(Decoration::MatrixStride | Decoration::RowMajor | Decoration::ColMajor)
            )
        };
        if let Some(decoration) = member.decorations.iter().find(is_layout).filter(|_| form.rules.is_some()) {
            self.fail_at(decoration.span, "a matrix's layout follows from row_major, column_major and the options");
        }
    }

    fn decorate_inline(&mut self, target: Id, member: Option<u32>, decoration: &SpirvDecoration) {
        let user = std::mem::replace(&mut self.binary.features.span, decoration.span);
        let mut arguments = Arguments::from_iter([Argument::Id(target)]);
        arguments.extend(member.into_iter().chain([decoration.number]).map(Argument::number));
        let op = match &decoration.operands {
            DecorationOperands::Literals(numbers) => {
                arguments.extend(numbers.iter().copied().map(Argument::number));
                if member.is_some() { Op::MemberDecorate } else { Op::Decorate }
            }
            DecorationOperands::Ids(values) => {
                arguments.extend(values.iter().map(|&value| Argument::Id(self.known_id(value))));
                Op::DecorateId
            }
            DecorationOperands::Texts(texts) => {
                arguments.extend(texts.iter().map(|&text| Argument::Literal(string_words(self.names.name(text)))));
                if member.is_some() { Op::MemberDecorateString } else { Op::DecorateString }
            }
        };
        self.annotate_inline(op, &arguments);
        self.binary.features.span = user;
    }

    /// Any instruction of the annotation section, unless it is there already.
    pub fn annotate_inline(&mut self, op: Op, arguments: &[Argument]) {
        let words = self.checked(op as u32, 0, arguments);
        if op == Op::DecorateId && self.options.target_env.spirv_minor() < 2 {
            self.binary.features.extension_unchecked("SPV_GOOGLE_hlsl_functionality1");
        }
        if !words.is_empty() {
            self.binary.annotate_once(op, &words);
        }
    }

    /// The id of a value that must be a constant.
    pub fn known_id(&mut self, value: Value) -> Id {
        value
            .as_constant()
            .map(|constant| self.constant(constant))
            .unwrap_or_else(|| self.fail("this operand must be a constant"))
    }

    /// A value that is to be written as a literal.
    pub fn known_literal(&mut self, value: Value) -> Argument {
        let constants = &self.module.constants;
        let scalar = value.as_constant().and_then(|constant| self.module.types.scalar_of(constants.type_of(constant)));
        match (scalar, constants.get(value)) {
            (Some(scalar), Some(&hlslc_ir::Constant::Scalar(bits))) => Argument::Literal(literal(scalar, bits)),
            (_, Some(&hlslc_ir::Constant::Text(text))) => Argument::Literal(string_words(self.names.name(text))),
            _ => Argument::number(self.fail("a literal operand must be a scalar constant")),
        }
    }
}
