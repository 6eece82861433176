//! Checks an inline instruction against SPIR-V's grammar, which rspirv carries.
//!
//! Which operands an instruction takes depends on the values of earlier ones: the mask `Aligned` of an `OpLoad` calls
//! for a literal after it, and `MakePointerVisible` for an id. rspirv's parser knows all that, so the instruction is
//! encoded and parsed back. That finds a wrong count and an unknown enumerant. What the parser took for an id is then
//! compared with what the author gave as one, since in the binary both are only numbers.

use crate::binary::{Features, Id, Words};
use rspirv::binary::{Consumer, ParseAction, ParseState, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::grammar::{self, OperandKind, OperandQuantifier};
use smallvec::SmallVec;
use spirv::{Capability, Op};

/// An operand, as the source gives it.
#[derive(Debug, Clone)]
pub enum Argument {
    Id(Id),
    Literal(Words),
}

pub type Arguments = SmallVec<[Argument; 6]>;

impl Argument {
    pub fn number(number: u32) -> Self {
        Self::Literal(Words::from_slice(&[number]))
    }

    pub fn words(&self) -> &[u32] {
        match self {
            Self::Id(id) => std::slice::from_ref(id),
            Self::Literal(words) => words,
        }
    }
}

/// The instructions that a version of SPIR-V has added with no capability or extension, and that version's minor number.
fn first_version(op: Op) -> u32 {
    match op {
        Op::ExecutionModeId => 2,
        Op::CopyLogical | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => 4,
        _ => 0,
    }
}

/// Says what is wrong with an instruction, or else notes what it needs. `results` counts its result's type and id.
pub fn check(features: &mut Features, opcode: u32, results: usize, arguments: &[Argument]) -> Result<(), String> {
    let Some(grammar) = grammar::INSTRUCTION_TABLE.lookup_opcode(opcode) else {
        return Err(format!("{opcode} is not a known SPIR-V opcode; -Vd lets it pass unchecked"));
    };
    let name = format!("Op{}", grammar.opname);
    let is_result = |kind| matches!(kind, OperandKind::IdResultType | OperandKind::IdResult);
    match grammar.operands.iter().filter(|operand| is_result(operand.kind)).count() {
        wanted if wanted == results => {}
        0 => return Err(format!("{name} has no result, so its function must return void")),
        _ => return Err(format!("{name} has a result, so its function cannot return void")),
    }
    if features.spirv_minor() < first_version(grammar.opcode) {
        return Err(format!("{name} needs SPIR-V 1.{}; see -fspv-target-env", first_version(grammar.opcode)));
    }
    let operands = parse(opcode, results, arguments).map_err(|problem| format!("{name} {problem}"))?;
    compare_kinds(&name, &operands, arguments)?;

    for operand in &operands {
        note_needs(features, operand.required_capabilities(), &operand.required_extensions(), || describe(operand));
    }
    note_needs(features, grammar.capabilities.to_vec(), grammar.extensions, || name);
    Ok(())
}

/// The same for an instruction of an extended set. Nothing is known of the non-semantic sets, which anyone may define.
pub fn check_extended(features: &mut Features, set: &str, number: u32, arguments: &[Argument]) -> Result<(), String> {
    let table = match set {
        "GLSL.std.450" => &grammar::GLSL_STD_450_INSTRUCTION_TABLE,
        "SPV_AMD_gcn_shader" => &grammar::SPV_AMD_GCN_SHADER_INSTRUCTION_TABLE,
        "SPV_AMD_shader_ballot" => &grammar::SPV_AMD_SHADER_BALLOT_INSTRUCTION_TABLE,
        "SPV_AMD_shader_explicit_vertex_parameter" => {
            &grammar::SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER_INSTRUCTION_TABLE
        }
        "SPV_AMD_shader_trinary_minmax" => &grammar::SPV_AMD_SHADER_TRINARY_MINMAX_INSTRUCTION_TABLE,
        _ if set.starts_with("NonSemantic.") => return require_ids(set, arguments),
        _ => return Err(format!("'{set}' is not an instruction set that Vulkan has; -Vd lets it pass unchecked")),
    };
    let grammar = table.lookup_opcode(number).ok_or_else(|| format!("{set} has no instruction {number}"))?;
    let wanted = grammar.operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One).count();
    if arguments.len() != wanted {
        return Err(format!("{} takes {wanted} operands, but has {}", grammar.opname, arguments.len()));
    }
    note_needs(features, grammar.capabilities.to_vec(), grammar.extensions, || grammar.opname.to_owned());
    require_ids(grammar.opname, arguments)
}

fn require_ids(name: &str, arguments: &[Argument]) -> Result<(), String> {
    match arguments.iter().position(|argument| matches!(argument, Argument::Literal(_))) {
        Some(index) => Err(wrong_kind(name, index, true)),
        None => Ok(()),
    }
}

/// One of `capabilities` enables a feature. Without any, one of `extensions` does.
fn note_needs(
    features: &mut Features,
    capabilities: Vec<Capability>,
    extensions: &[&'static str],
    user: impl FnOnce() -> String,
) {
    if capabilities.is_empty() {
        features.expect_extension(extensions);
    } else {
        features.expect(capabilities, user());
    }
}

fn describe(operand: &Operand) -> String {
    format!("the operand {operand}")
}

/// The operands as the parser sees them, or the rest of a sentence about the instruction.
fn parse(opcode: u32, results: usize, arguments: &[Argument]) -> Result<Vec<Operand>, String> {
    const HEADER: [u32; 5] = [spirv::MAGIC_NUMBER, 0x1_0600, 0, u32::MAX, 0];
    let mut words = HEADER.to_vec();
    words.push(opcode);
    words.extend((1..).take(results));
    words.extend(arguments.iter().flat_map(Argument::words));
    words[HEADER.len()] |= ((words.len() - HEADER.len()) as u32) << 16;

    let mut parsed = Parsed::default();
    let Err(error) = parse_words(&words, &mut parsed) else { return Ok(parsed.operands) };
    use rspirv::binary::DecodeError::{LimitReached, StreamExpected};
    Err(match error {
        ParseState::OperandExpected(..) | ParseState::OperandError(LimitReached(_) | StreamExpected(_)) => {
            "has too few operands".to_owned()
        }
        ParseState::OperandExceeded(..) => "has too many operands".to_owned(),
        _ => "has a value that is no enumerant where it takes one, which must be a vk::ext_literal".to_owned(),
    })
}

#[derive(Default)]
struct Parsed {
    operands: Vec<Operand>,
}

impl Consumer for Parsed {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.operands = instruction.operands;
        ParseAction::Continue
    }
}

/// Goes word by word, since a string or a wide literal is several.
fn compare_kinds(name: &str, operands: &[Operand], arguments: &[Argument]) -> Result<(), String> {
    let length = |operand: &Operand| match operand {
        Operand::LiteralString(text) => text.len() / 4 + 1,
        Operand::LiteralBit64(_) => 2,
        _ => 1,
    };
    let wanted = operands.iter().flat_map(|it| std::iter::repeat_n(it.id_ref_any().is_some(), length(it)));
    let given = arguments.iter().enumerate().flat_map(|(index, it)| std::iter::repeat_n((index, it), it.words().len()));
    for (wants_id, (index, argument)) in wanted.zip(given) {
        if wants_id != matches!(argument, Argument::Id(_)) {
            return Err(wrong_kind(name, index, wants_id));
        }
    }
    Ok(())
}

fn wrong_kind(name: &str, index: usize, wants_id: bool) -> String {
    let (wanted, given) = if wants_id { ("an id", "a literal") } else { ("a literal", "an id") };
    format!("operand {} of {name} must be {wanted}, but is {given}", index + 1)
}
