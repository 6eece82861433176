//! A module as text, with ids called after what they are.
//!
//! The form and the names are those of `spirv-dis`, which DXC prints. Tools parse them: MonoGame's effect compiler
//! takes a variable for a texture if its type's name ends in `_type_2d_image`.

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, GlslStd450Op, NonsemanticShaderDebuginfo100Op, Op};

const LONGEST_NAME: usize = 256;

/// The text of a module, for `-Fc`.
pub fn disassemble(words: &[u32]) -> Result<String, String> {
    let mut listing = Listing::default();
    parse_words(words, &mut listing).map_err(|error| error.to_string())?;
    let lines = listing.instructions.iter().map(|instruction| listing.line(instruction));
    Ok([listing.header.clone()].into_iter().chain(lines).collect())
}

/// rspirv has no names for this mask.
fn matrix_operands(mask: u32) -> String {
    const NAMES: [&str; 5] = [
        "MatrixASignedComponentsKHR",
        "MatrixBSignedComponentsKHR",
        "MatrixCSignedComponentsKHR",
        "MatrixResultSignedComponentsKHR",
        "SaturatingAccumulationKHR",
    ];
    let names: Vec<_> = (0..).zip(NAMES).filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, name)| name).collect();
    if names.is_empty() { "NoneKHR".to_owned() } else { names.join("|") }
}

#[derive(Default)]
struct Listing {
    header: String,
    instructions: Vec<Instruction>,
    /// Where each type and imported set is among the instructions.
    definitions: FxHashMap<u32, usize>,
    names: FxHashMap<u32, String>,
    /// Each name, with how many numbers have been tried after it.
    taken: FxHashMap<String, u32>,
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
        self.header = format!(
            "; SPIR-V\n; Version: {major}.{minor}\n; Generator: Khronos; 0\n; Bound: {}\n; Schema: 0\n",
            header.bound
        );
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        if let Some((id, name)) = self.name_from(&instruction).filter(|(id, _)| !self.names.contains_key(id)) {
            let name = self.unique(&name);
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
    /// The second `x` is `x_0`, and the third `x_1`.
    fn unique(&mut self, wanted: &str) -> String {
        let stem = wanted.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let stem = if stem.is_empty() { "_".to_owned() } else { stem };
        let mut name = stem.clone();
        while self.taken.contains_key(&name) {
            let tried = self.taken.entry(stem.clone()).or_default();
            name = format!("{stem}_{tried}");
            *tried += 1;
        }
        self.taken.insert(name.clone(), 0);
        name
    }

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
        let name = match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Name, [IdRef(id), Operand::LiteralString(name)]) => return Some((*id, name.clone())),
            (Op::Decorate, [IdRef(id), _, Operand::BuiltIn(built_in)]) => {
                return Some((*id, built_in_name(*built_in)?));
            }
            (Op::TypeVoid, _) => "void".to_owned(),
            (Op::TypeBool, _) => "bool".to_owned(),
            (Op::ConstantTrue, _) => "true".to_owned(),
            (Op::ConstantFalse, _) => "false".to_owned(),
            (Op::TypeFloat, [LiteralBit32(16), ..]) => "half".to_owned(),
            (Op::TypeFloat, [LiteralBit32(32), ..]) => "float".to_owned(),
            (Op::TypeFloat, [LiteralBit32(64), ..]) => "double".to_owned(),
            (Op::TypeInt, &[LiteralBit32(width), LiteralBit32(sign)]) => {
                let stem = match width {
                    8 => "char",
                    16 => "short",
                    64 => "long",
                    _ => "int",
                };
                [if sign == 0 { "u" } else { "" }, stem].concat()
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
        Some((instruction.result_id?, name)).filter(|(_, name)| name.len() <= LONGEST_NAME)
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
            Operand::CooperativeMatrixOperands(mask) => Some(matrix_operands(mask.bits())),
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

/// GLSL's name for a built-in, if `spirv-dis` knows one.
fn built_in_name(built_in: BuiltIn) -> Option<String> {
    use BuiltIn::*;
    Some(match built_in {
        PrimitiveId | InvocationId | SampleId | WorkgroupId | NumWorkgroups | LocalInvocationId
        | GlobalInvocationId => format!("gl_{built_in:?}").replace("Id", "ID").replace("group", "Group"),
        Position | PointSize | ClipDistance | CullDistance | Layer | ViewportIndex | TessLevelOuter
        | TessLevelInner | TessCoord | PatchVertices | FragCoord | PointCoord | FrontFacing | SamplePosition
        | SampleMask | FragDepth | HelperInvocation | LocalInvocationIndex | VertexIndex | InstanceIndex
        | BaseInstance => format!("gl_{built_in:?}"),
        SubgroupSize | NumSubgroups | SubgroupId | SubgroupLocalInvocationId => format!("{built_in:?}"),
        _ => return None,
    })
}
