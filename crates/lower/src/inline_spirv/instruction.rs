//! Calls of functions that stand for SPIR-V instructions.

use super::{decorations, note_needs};
use crate::body::{Body, constant_value};
use crate::error::Error;
use hlslc_ir::{
    Constant, DecorationOperands, Op, Scalar, SpirvDecoration, SpirvOperand, SpirvType, TypeId, Value, Values,
};
use hlslc_sema::{self as sema, Attribute, AttributeKind, ExprId};
use hlslc_source::Symbol;

// Opcodes.
const DECORATE: u32 = 71;
const DECORATE_ID: u32 = 332;
const DECORATE_STRING: u32 = 5632;

/// One bit of an operand says how each argument is written.
const MOST_ARGUMENTS: u32 = 64;

/// Whether an instruction is known to depend on its operands alone, so that the optimiser may merge and drop it.
fn is_pure(set: Option<&str>, opcode: u32) -> bool {
    match set {
        // Composites, conversions, arithmetic, comparisons and bits; a cooperative matrix's length.
        None => matches!(opcode, 77..=84 | 109..=205 | 4460),
        // All but those that interpolate an input.
        Some("GLSL.std.450") => !matches!(opcode, 76..=78),
        Some(_) => false,
    }
}

/// An instruction's arguments, and how each is written.
#[derive(Default)]
struct Arguments {
    values: Values,
    literals: u64,
    /// The resources that stand for their variables.
    variables: u64,
}

impl Body<'_, '_> {
    pub fn inline_instruction(
        &mut self,
        function: &sema::Function,
        instruction: &Attribute,
        ty: TypeId,
        operands: &[Value],
    ) -> Value {
        if operands.len() > MOST_ARGUMENTS as usize {
            self.context.fail(self.emit.span, Error::TooMany("arguments of an instruction", MOST_ARGUMENTS));
            return self.emit.undefined(ty);
        }
        let mut arguments = Arguments { values: operands.into(), ..Arguments::default() };
        let mut takes_memory = false;
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let attributes = &self.context.program.variables[parameter].annotations.attributes;
            note_needs(self.context, attributes);
            arguments.literals |= u64::from(attributes.has(AttributeKind::SpirvLiteral)) << position;
            arguments.variables |= u64::from(attributes.has(AttributeKind::SpirvReference)) << position;
            takes_memory |= self.emit.module.types.pointee(self.emit.type_of(operands[position])).is_some();
        }
        let set = instruction.text(1);
        let opcode = instruction.integer(0).unwrap_or(0);
        let decorations = decorations(self.context, self.emit.module, &function.annotations.attributes);
        // A result that is decorated must not be merged with one that is not.
        let is_pure = is_pure(set.map(|set| self.context.names.name(set)), opcode)
            && !takes_memory
            && ty != TypeId::VOID
            && decorations.is_empty();
        let result =
            self.emit_inline(if is_pure { Op::SpirvValue } else { Op::SpirvInstruction }, set, opcode, ty, &arguments);
        if ty != TypeId::VOID {
            self.decorate_value(result, &decorations);
        }
        result
    }

    fn emit_inline(&mut self, op: Op, set: Option<Symbol>, opcode: u32, ty: TypeId, arguments: &Arguments) -> Value {
        let constants = &mut self.emit.module.constants;
        let mut operands = Values::from_slice(&[
            set.map_or(Value::ABSENT, |set| constants.intern(TypeId::VOID, Constant::Text(set))),
            constants.scalar(Scalar::U64, arguments.literals),
            constants.scalar(Scalar::U64, arguments.variables),
        ]);
        operands.extend_from_slice(&arguments.values);
        self.emit.emit_with(op, ty, opcode, &operands)
    }

    /// Each decoration becomes an instruction like any other, which keeps its target alive and in memory.
    pub(super) fn decorate_value(&mut self, target: Value, decorations: &[SpirvDecoration]) {
        let outer = self.emit.span;
        for decoration in decorations {
            let mut values = Values::from_slice(&[target, self.emit.u32(decoration.number)]);
            let (opcode, literals) = match &decoration.operands {
                DecorationOperands::Literals(numbers) => {
                    values.extend(numbers.iter().map(|&number| self.emit.u32(number)));
                    (DECORATE, !1)
                }
                DecorationOperands::Texts(texts) => {
                    let constants = &mut self.emit.module.constants;
                    values.extend(texts.iter().map(|&text| constants.intern(TypeId::VOID, Constant::Text(text))));
                    (DECORATE_STRING, !1)
                }
                DecorationOperands::Ids(ids) => {
                    values.extend_from_slice(ids);
                    (DECORATE_ID, 0b10)
                }
            };
            self.emit.span = decoration.span;
            self.emit_inline(
                Op::SpirvInstruction,
                None,
                opcode,
                TypeId::VOID,
                &Arguments { values, literals, variables: 0 },
            );
        }
        self.emit.span = outer;
    }

    /// A call of a function with `[[vk::ext_type_def]]`. Its arguments are the type's operands, and no code is run.
    pub fn define_type(&mut self, function: &sema::Function, definition: &Attribute, arguments: &[ExprId]) {
        note_needs(self.context, &function.annotations.attributes);
        let parameters = function.parameters.iter().map(|&id| &self.context.program.variables[id]);
        let pairs: Vec<_> = parameters.zip(arguments).collect();
        let operands = pairs.into_iter().filter_map(|(parameter, &argument)| self.type_operand(parameter, argument));
        let operands: Vec<_> = operands.collect();
        let types = &mut self.emit.module.types;
        let ty = self.context.types.defined_type(types, definition.integer(0).unwrap_or(0).into());
        let is_defined = |ty| types.spirv(ty).is_none_or(|inline| inline.opcode != 0);
        // This also keeps a type from containing itself.
        if operands.iter().any(|operand| matches!(*operand, SpirvOperand::Type(part) if !is_defined(part))) {
            self.context.fail(self.emit.span, Error::Rule("a vk::ext_type", "must be defined before it is an operand"));
        } else if !is_defined(ty) {
            let opcode = definition.integer(1).unwrap_or(0);
            types.describe_spirv(ty, SpirvType { opcode, operands, ..SpirvType::default() });
        }
    }

    fn type_operand(&mut self, parameter: &sema::Variable, argument: ExprId) -> Option<SpirvOperand> {
        let ty = self.ty(parameter.ty);
        if self.emit.module.types.spirv(ty).is_some() {
            return Some(SpirvOperand::Type(ty));
        }
        let value = constant_value(self.context, self.emit.module, argument);
        let bits = value.and_then(|value| self.emit.module.constants.bits(value));
        let (Some(scalar), Some(bits)) = (self.emit.module.types.scalar_of(ty), bits) else {
            let span = self.context.program.bodies.exprs[argument].span;
            self.context.fail(span, Error::Rule("a type's operand", "must be a scalar constant or a vk::ext_type"));
            return None;
        };
        let is_literal = parameter.annotations.attributes.has(AttributeKind::SpirvLiteral);
        Some(if is_literal { SpirvOperand::Literal(scalar, bits) } else { SpirvOperand::Constant(scalar, bits) })
    }
}
