//! Prints the blocks and instructions of a function.

use std::fmt::{self, Write, from_fn};

use rustc_hash::FxHashMap;

use super::operand::{list, name};
use super::{Printer, Text, metadata};
use crate::reader::{Body, Form, Instruction, Operand, ValueId};
use crate::types::TypeId;

/// Where the comment on a block's predecessors starts.
const PREDECESSORS_COLUMN: usize = 50;

impl Printer<'_> {
    pub(super) fn body(&self, out: &mut Text, body: &Body) -> fmt::Result {
        let predecessors = predecessors(body);
        for (block, instructions) in body.blocks() {
            let label = self.module.values[block.0].name.as_deref().map(|text| format!("{}:", name(text)));
            if block.0 > body.blocks.start {
                let label = label.unwrap_or_else(|| format!("; <label>:{}", self.syntax.slot(block)));
                write!(out, "\n{label:<0$} ", PREDECESSORS_COLUMN - 1)?;
                match predecessors.get(&block) {
                    Some(blocks) => {
                        writeln!(out, "; preds = {}", list(blocks.iter().rev(), |&it| self.syntax.value(it)))?
                    }
                    None => writeln!(out, "; No predecessors!")?,
                }
            } else if let Some(label) = label {
                writeln!(out, "{label}")?;
            }
            for instruction in instructions {
                self.instruction(out, instruction)?;
            }
        }
        Ok(())
    }

    fn instruction(&self, out: &mut Text, instruction: &Instruction) -> fmt::Result {
        out.write_str(" ")?;
        if let Some(result) = instruction.result {
            write!(out, " {} =", self.syntax.value(result))?;
        }
        for word in &instruction.words {
            write!(out, " {word}")?;
        }
        self.operands(out, instruction)?;
        for word in &instruction.last_words {
            write!(out, " {word}")?;
        }
        if let Some(location) = instruction.location {
            write!(out, ", !dbg {}", self.syntax.metadata(Some(location)))?;
        }
        for &(kind, node) in &instruction.attachments {
            write!(out, ", !{} {}", self.module.kinds.get(&kind).ok_or(fmt::Error)?, self.syntax.metadata(Some(node)))?;
        }
        metadata::print_debug_comment(out, &self.syntax, instruction)?;
        if let (Form::Call(_), [callee, arguments @ ..]) = (instruction.form, &instruction.operands[..])
            && let Some(name) = callee.value().and_then(|callee| self.module.value(callee)?.name.as_deref())
        {
            let mut comment = String::new();
            (self.comment)(name, arguments, &mut comment);
            write!(out, "{}{comment}", if comment.is_empty() { "" } else { "  ; " })?;
        }
        writeln!(out)
    }

    fn operands(&self, out: &mut Text, instruction: &Instruction) -> fmt::Result {
        let syntax = &self.syntax;
        let operands = &instruction.operands[..];
        let ty = syntax.ty(instruction.ty);
        match instruction.form {
            Form::Plain | Form::Jump if operands.is_empty() => Ok(()),
            Form::Plain | Form::Jump => write!(out, " {}", syntax.operands(operands)),
            Form::Cast => write!(out, " {} to {ty}", syntax.operands(operands)),
            Form::Call(attributes) => self.call(out, instruction, attributes),
            Form::Phi => {
                let incoming = list(operands.chunks(2), |pair| from_fn(|f| write!(f, "[ {} ]", syntax.operands(pair))));
                write!(out, " {ty} {incoming}")
            }
            Form::Switch => {
                writeln!(out, " {} [", syntax.operands(&operands[..2]))?;
                operands[2..].chunks(2).try_for_each(|case| writeln!(out, "    {}", syntax.operands(case)))?;
                out.write_str("  ]")
            }
        }
    }

    fn call(&self, out: &mut Text, call: &Instruction, attributes: u64) -> fmt::Result {
        out.write_str(" ")?;
        self.result_type(out, call.ty, attributes)?;
        write!(out, " {}(", self.syntax.value(call.operands[0].value().ok_or(fmt::Error)?))?;
        for (position, &argument) in call.operands[1..].iter().enumerate() {
            let (ty, bare) = match argument {
                Operand::Typed(value) => (self.syntax.type_of(value)?, Operand::Bare(value)),
                _ => (TypeId::METADATA, argument),
            };
            self.parameter_type(out, ty, attributes, position)?;
            write!(out, " {}", self.syntax.operand(bare))?;
        }
        self.end_parameters(out, attributes)
    }
}

/// The blocks that jump to each block, in their order.
fn predecessors(body: &Body) -> FxHashMap<ValueId, Vec<ValueId>> {
    let mut predecessors = FxHashMap::<_, Vec<_>>::default();
    for (block, instructions) in body.blocks() {
        let operands = instructions.last().into_iter().flat_map(|terminator| &terminator.operands);
        for target in operands.filter_map(|operand| operand.value()).filter(|it| body.blocks.contains(&it.0)) {
            predecessors.entry(target).or_default().push(block);
        }
    }
    predecessors
}
