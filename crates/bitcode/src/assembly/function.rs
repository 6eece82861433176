//! Prints the blocks and instructions of a function.

use std::fmt::{self, Write, from_fn};

use rustc_hash::FxHashMap;

use super::CallComment;
use super::operand::{Syntax, alignment, element_pointer, list};
use crate::instruction::Opcode;
use crate::module::{Function, Module, Value};
use crate::types::TypeId;

pub(super) fn print_body(out: &mut String, syntax: &Syntax, function: &Function, comment: &CallComment) -> fmt::Result {
    let module = syntax.module;
    let predecessors = predecessors(module, function);
    let mut note = String::new();
    for (position, &block) in function.blocks.iter().enumerate() {
        if position > 0 {
            write!(out, "\n{:<50}", format!("; <label>:{}", syntax.slots.get(block.0)))?;
            match predecessors.get(&block.0) {
                Some(blocks) => writeln!(out, "; preds = {}", list(blocks, |&from| syntax.value(from)))?,
                None => writeln!(out, "; No predecessors!")?,
            }
        }
        for (instruction, opcode) in module.block_instructions(block) {
            out.push_str("  ");
            if module.type_of(instruction) != TypeId::VOID {
                write!(out, "{} = ", syntax.value(instruction))?;
            }
            print_instruction(out, syntax, instruction, opcode)?;
            for &(kind, node) in module.attachments(instruction) {
                write!(out, ", !{} {}", module.metadata.kinds[kind as usize], syntax.metadata(node))?;
            }
            let mut attached = module.attachments(instruction).iter();
            if let Some(&[line, column, ..]) = attached.find_map(|it| module.metadata.get(it.1).location()) {
                write!(out, " ; line:{} col:{}", syntax.metadata(line), syntax.metadata(column))?;
            }
            if let (Opcode::Call, [callee, arguments @ ..]) = (opcode, module.operands(instruction)) {
                comment(*callee, arguments, &mut note);
            }
            writeln!(out, "{}{note}", if note.is_empty() { "" } else { "  ; " })?;
            note.clear();
        }
    }
    Ok(())
}

/// The blocks that branch to each block, latest first as LLVM lists them.
fn predecessors(module: &Module, function: &Function) -> FxHashMap<Value, Vec<Value>> {
    let mut predecessors = FxHashMap::<_, Vec<_>>::default();
    for &block in function.blocks.iter().rev() {
        let terminator = module.block_instructions(block).filter(|(_, opcode)| opcode.is_terminator());
        let operands = terminator.flat_map(|(instruction, _)| module.operands(instruction));
        for &target in operands.filter(|&&operand| module.type_of(operand) == TypeId::LABEL) {
            predecessors.entry(target).or_default().push(block.0);
        }
    }
    predecessors
}

fn print_instruction(out: &mut String, syntax: &Syntax, instruction: Value, opcode: Opcode) -> fmt::Result {
    let args = syntax.module.operands(instruction);
    let ty = syntax.ty(syntax.module.type_of(instruction));
    let all = syntax.typed_list(args);
    match opcode {
        Opcode::Binary(op, flags) => {
            out.push_str(op.word());
            out.extend(flags.words());
            write!(out, " {}, {}", syntax.typed(args[0]), syntax.value(args[1]))
        }
        Opcode::Compare(predicate, flags) => {
            out.push_str(if predicate.is_float() { "fcmp" } else { "icmp" });
            out.extend(flags.words());
            write!(out, " {} {}, {}", predicate.word(), syntax.typed(args[0]), syntax.value(args[1]))
        }
        Opcode::Cast(op) => write!(out, "{} {all} to {ty}", op.word()),
        Opcode::Select => write!(out, "select {all}"),
        Opcode::ExtractValue(index) => write!(out, "extractvalue {all}, {index}"),
        Opcode::InsertValue(index) => write!(out, "insertvalue {all}, {index}"),
        Opcode::ExtractElement => write!(out, "extractelement {all}"),
        Opcode::InsertElement => write!(out, "insertelement {all}"),
        Opcode::ShuffleVector => write!(out, "shufflevector {all}"),
        Opcode::Call => write!(out, "call {ty} {}({})", syntax.value(args[0]), syntax.typed_list(&args[1..])),
        Opcode::Phi => {
            let incoming = |&[value, from]: &[Value; 2]| {
                from_fn(move |f| write!(f, "[ {}, {} ]", syntax.value(value), syntax.value(from)))
            };
            write!(out, "phi {ty} {}", list(args.as_chunks().0, incoming))
        }
        Opcode::Alloca { align } => write!(out, "alloca {}{}", syntax.pointee(instruction), alignment(align)),
        Opcode::Load { align } => write!(out, "load {ty}, {all}{}", alignment(align)),
        Opcode::Store { align } => write!(out, "store {}{}", syntax.typed_list(&[args[1], args[0]]), alignment(align)),
        Opcode::GetElementPtr { in_bounds } => {
            write!(out, "{} {}, {all}", element_pointer(in_bounds), syntax.pointee(args[0]))
        }
        Opcode::AtomicRmw(op) => write!(out, "atomicrmw {} {all} seq_cst", op.word()),
        Opcode::CompareExchange => write!(out, "cmpxchg {all} seq_cst seq_cst"),
        Opcode::Branch | Opcode::BranchIf => write!(out, "br {all}"),
        Opcode::Switch => {
            writeln!(out, "switch {} [", syntax.typed_list(&args[..2]))?;
            args[2..].chunks(2).try_for_each(|case| writeln!(out, "    {}", syntax.typed_list(case)))?;
            write!(out, "  ]")
        }
        Opcode::Return if args.is_empty() => write!(out, "ret void"),
        Opcode::Return => write!(out, "ret {all}"),
        Opcode::Unreachable => write!(out, "unreachable"),
    }
}
