//! Whether two modules have the same code, whatever debug information either has.

use rspirv::binary::{Consumer, ParseAction, parse_bytes};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rustc_hash::FxHashMap;
use spirv::Op;

use crate::Result;
use crate::tools::bitcode_of;

/// DXIL's must be the same bytes. SPIR-V's may differ in the numbers of its ids, and in declarations that no code names.
pub fn have_same_code(first: &[u8], second: &[u8]) -> Result<bool> {
    if first.starts_with(b"DXBC") {
        return Ok(bitcode_of(first, b"DXIL") == bitcode_of(second, b"DXIL"));
    }
    Ok(Renumbering::of(&Listing::read(first)?) == Renumbering::of(&Listing::read(second)?))
}

/// A module's instructions. rspirv's own loader refuses those of debug information outside a function.
struct Listing(Vec<Instruction>);

impl Listing {
    fn read(module: &[u8]) -> Result<Vec<Instruction>> {
        let mut listing = Self(Vec::new());
        parse_bytes(module, &mut listing).map_err(|error| error.to_string())?;
        Ok(listing.0)
    }
}

impl Consumer for Listing {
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
        self.0.push(instruction);
        ParseAction::Continue
    }
}

/// Writes code out with its ids numbered in the order of their first mention, and each declaration at that place.
struct Renumbering<'a> {
    /// The declaration and the decorations of each id.
    declarations: FxHashMap<u32, Vec<&'a Instruction>>,
    numbers: FxHashMap<u32, u32>,
    written: Vec<Instruction>,
}

impl<'a> Renumbering<'a> {
    fn of(module: &'a [Instruction]) -> Vec<Instruction> {
        let mut this = Self { declarations: FxHashMap::default(), numbers: FxHashMap::default(), written: Vec::new() };
        let (globals, code) = module.split_at(module.iter().take_while(|it| it.class.opcode != Op::Function).count());
        let mut head = Vec::new();
        let mut debug_set = None;
        for global in globals {
            let id = match global.class.opcode {
                Op::ExtInstImport if global.operands[0].unwrap_literal_string().contains("DebugInfo") => {
                    debug_set = global.result_id;
                    None
                }
                Op::Capability | Op::EntryPoint | Op::ExecutionMode => {
                    head.push(global);
                    None
                }
                Op::Decorate | Op::MemberDecorate => global.operands[0].id_ref_any(),
                _ => global.result_id,
            };
            if let Some(id) = id {
                this.declarations.entry(id).or_default().push(global);
            }
        }
        for instruction in head.into_iter().chain(code) {
            if instruction.class.opcode != Op::ExtInst || instruction.operands[0].id_ref_any() != debug_set {
                this.write(instruction);
            }
        }
        this.written
    }

    fn write(&mut self, instruction: &Instruction) {
        let mut copy = instruction.clone();
        let operands = copy.operands.iter_mut().filter_map(Operand::id_ref_any_mut);
        for id in operands.chain(&mut copy.result_type).chain(&mut copy.result_id) {
            *id = self.number(*id);
        }
        self.written.push(copy);
    }

    fn number(&mut self, id: u32) -> u32 {
        let next = self.numbers.len() as u32;
        let number = *self.numbers.entry(id).or_insert(next);
        for declaration in self.declarations.remove(&id).unwrap_or_default() {
            self.write(declaration);
        }
        number
    }
}
