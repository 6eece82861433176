//! A module as text, with ids called after what they are.

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{GlslStd450Op, NonsemanticShaderDebuginfo100Op, Op};

/// The text of a module, for `-Fc`.
pub fn disassemble(words: &[u32]) -> Result<String, String> {
    let mut listing = Listing::default();
    parse_words(words, &mut listing).map_err(|error| error.to_string())?;
    let lines = listing.instructions.iter().map(|instruction| listing.line(instruction));
    Ok([listing.header.clone()].into_iter().chain(lines).collect())
}

#[derive(Default)]
struct Listing {
    header: String,
    instructions: Vec<Instruction>,
    /// Where each type and imported set is among the instructions.
    definitions: FxHashMap<u32, usize>,
    names: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
}

impl Consumer for Listing {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        let (major, minor) = header.version();
        self.header = format!("; SPIR-V\n; Version: {major}.{minor}\n; Bound: {}\n", header.bound);
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        if let Some((id, name)) = self.name_from(&instruction).filter(|(id, _)| !self.names.contains_key(id)) {
            let mut name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            while name.is_empty() || !self.taken.insert(name.clone()) {
                name = format!("{name}_{id}");
            }
            self.names.insert(id, name);
        }
        if let (Some(id), None) = (instruction.result_id, instruction.result_type) {
            self.definitions.insert(id, self.instructions.len());
        }
        self.instructions.push(instruction);
        ParseAction::Continue
    }
}

impl Listing {
    fn name(&self, id: u32) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn definition(&self, id: u32) -> Option<(Op, &[Operand])> {
        let instruction = &self.instructions[*self.definitions.get(&id)?];
        Some((instruction.class.opcode, &instruction.operands))
    }

    /// The id that an instruction names, or declares as a simple type or constant.
    fn name_from(&self, instruction: &Instruction) -> Option<(u32, String)> {
        use Operand::{IdRef, LiteralBit32};
        let sized = |kind: &str, width| if width == 32 { kind.to_owned() } else { format!("{kind}{width}") };
        let name = match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Name, [IdRef(id), Operand::LiteralString(name)]) => return Some((*id, name.clone())),
            (Op::Decorate, [IdRef(id), _, Operand::BuiltIn(built_in)]) => {
                return Some((*id, format!("gl_{built_in:?}")));
            }
            (Op::TypeVoid, _) => "void".to_owned(),
            (Op::TypeBool, _) => "bool".to_owned(),
            (Op::TypeSampler, _) => "sampler".to_owned(),
            (Op::ConstantTrue, _) => "true".to_owned(),
            (Op::ConstantFalse, _) => "false".to_owned(),
            (Op::TypeImage, [_, dimension, ..]) => format!("image_{dimension}"),
            (Op::TypeFloat, &[LiteralBit32(width), ..]) => sized("float", width),
            (Op::TypeInt, &[LiteralBit32(width), LiteralBit32(sign)]) => {
                sized(if sign == 0 { "uint" } else { "int" }, width)
            }
            (Op::TypeVector, &[IdRef(component), LiteralBit32(count)]) => format!("v{count}{}", self.name(component)),
            (Op::TypeMatrix, &[IdRef(column), LiteralBit32(count)]) => format!("mat{count}{}", self.name(column)),
            (Op::TypeArray, &[IdRef(element), IdRef(length)]) => {
                format!("_arr_{}_{}", self.name(element), self.name(length))
            }
            (Op::TypeRuntimeArray, &[IdRef(element)]) => format!("_runtimearr_{}", self.name(element)),
            (Op::TypePointer, [class, IdRef(pointee)]) => format!("_ptr_{class}_{}", self.name(*pointee)),
            (Op::Constant, [value]) => {
                format!(
                    "{}_{}",
                    self.name(instruction.result_type?),
                    self.operand(instruction, value).replace('-', "n")
                )
            }
            _ => return None,
        };
        Some((instruction.result_id?, name)).filter(|(_, name)| name.len() <= 64)
    }

    fn line(&self, instruction: &Instruction) -> String {
        let result = instruction.result_id.map_or(String::new(), |id| format!("%{} =", self.name(id)));
        let ty = instruction.result_type.map(Operand::IdRef);
        let operands = ty.iter().chain(&instruction.operands).map(|operand| self.operand(instruction, operand));
        let words: Vec<_> = [format!("Op{}", instruction.class.opname)].into_iter().chain(operands).collect();
        format!("{result:>14} {}\n", words.join(" "))
    }

    fn operand(&self, instruction: &Instruction, operand: &Operand) -> String {
        let is_constant = matches!(instruction.class.opcode, Op::Constant | Op::SpecConstant);
        let readable = match *operand {
            Operand::IdRef(id) | Operand::IdScope(id) | Operand::IdMemorySemantics(id) => {
                Some(format!("%{}", self.name(id)))
            }
            Operand::LiteralExtInstInteger(number) => self.extended_name(&instruction.operands[0], number),
            Operand::LiteralBit32(bits) if is_constant => self.number(instruction, bits.into()),
            Operand::LiteralBit64(bits) if is_constant => self.number(instruction, bits),
            _ => None,
        };
        readable.unwrap_or_else(|| operand.disassemble())
    }

    fn extended_name(&self, set: &Operand, number: u32) -> Option<String> {
        let (_, [Operand::LiteralString(set)]) = self.definition(set.id_ref_any()?)? else { return None };
        match set.as_str() {
            "GLSL.std.450" => GlslStd450Op::from_u32(number).map(|op| format!("{op:?}")),
            "NonSemantic.Shader.DebugInfo.100" => {
                NonsemanticShaderDebuginfo100Op::from_u32(number).map(|op| format!("{op:?}"))
            }
            _ => None,
        }
    }

    /// The value of a constant whose type is not unsigned.
    fn number(&self, constant: &Instruction, bits: u64) -> Option<String> {
        use Operand::LiteralBit32 as Literal;
        Some(match self.definition(constant.result_type?)? {
            (Op::TypeFloat, [Literal(16), ..]) => half::f16::from_bits(bits as u16).to_string(),
            (Op::TypeFloat, [Literal(32), ..]) => f32::from_bits(bits as u32).to_string(),
            (Op::TypeFloat, _) => f64::from_bits(bits).to_string(),
            (Op::TypeInt, [Literal(64), Literal(1)]) => (bits as i64).to_string(),
            (Op::TypeInt, [_, Literal(1)]) => (bits as i32).to_string(),
            _ => return None,
        })
    }
}
