//! Functions, blocks and phis.
//!
//! Lanes reconverge at the merge block of the construct in which they parted, and at a loop's continue target. So the
//! blocks are ordered with those after all others of their construct.

use rustc_hash::FxHashMap;
use spirv::Op;

use super::types::Id;
use super::{Definition, Line, Translator};
use crate::Result;
use crate::machine::program::{Exit, Function, Instruction, reverse_postorder};

impl Translator {
    pub(super) fn declare_function(&mut self, body: &[Line]) {
        let (Op::Function, &[result, id, ..]) = body[0] else { return };
        let mut parameters = Vec::new();
        for (_, operands) in body.iter().filter(|line| line.0 == Op::FunctionParameter) {
            self.define_fresh(operands[0], operands[1]);
            self.give_layout(operands[1]);
            parameters.extend(self.registers(operands[1]));
        }
        let result = self.builder.registers(self.types.size(result) as usize);
        self.definitions.insert(id, Definition { number: self.definitions.len() + 1, parameters, result });
    }

    fn define_fresh(&mut self, ty: Id, id: Id) {
        let registers = self.builder.registers(self.types.size(ty) as usize);
        self.define(ty, id, registers);
    }

    pub(super) fn function(&mut self, body: &[Line]) -> Result<Function> {
        let labels = body.iter().filter(|line| line.0 == Op::Label).map(|line| line.1[0]);
        let blocks: FxHashMap<Id, usize> = labels.zip(0..).collect();
        let mut function = Function::default();
        let mut structure = vec![Vec::new(); blocks.len()];
        let mut phis = Vec::new();
        for &(op, operands) in body {
            let block = function.blocks.len();
            self.note(op, operands);
            match (op, operands) {
                (Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Label, _) => {}
                (Op::SelectionMerge, [merge, ..]) => structure[block] = vec![blocks[merge]],
                (Op::LoopMerge, [merge, next, ..]) => structure[block] = vec![blocks[merge], blocks[next]],
                (Op::Phi, &[ty, id, ref pairs @ ..]) => {
                    self.define_fresh(ty, id);
                    phis.extend(pairs.as_chunks().0.iter().map(|[value, from]| (blocks[from], block, id, *value)));
                }
                (Op::FunctionCall, &[ty, id, callee, ref arguments @ ..]) => {
                    let arguments: Vec<_> = arguments.iter().flat_map(|&argument| self.registers(argument)).collect();
                    let callee = &self.definitions[&callee];
                    self.builder.assign(&callee.parameters, &arguments);
                    self.builder.push(Instruction::Call { function: callee.number });
                    let result = self.builder.copy(&callee.result);
                    self.define(ty, id, result);
                }
                _ => match self.exit(op, operands, &blocks, body[0].1[1]) {
                    Some(exit) => function.blocks.push(self.builder.finish_block(exit)),
                    None => self.instruction(op, operands)?,
                },
            }
        }
        for (from, to, phi, value) in phis {
            function.add_phi_value(from, to, &self.value(phi).registers, &self.value(value).registers);
        }
        for (structure, successors) in structure.iter_mut().zip(function.successors()) {
            // The last successor comes first. That puts a branch's `then` before its `else`, as in the source.
            structure.extend(successors.into_iter().rev());
        }
        function.reorder(&reverse_postorder(&structure));
        Ok(function)
    }

    fn exit(&mut self, op: Op, operands: &[u32], blocks: &FxHashMap<Id, usize>, function: Id) -> Option<Exit> {
        Some(match (op, operands) {
            (Op::Branch, [target]) => Exit::jump(blocks[target]),
            (Op::BranchConditional, [condition, then, otherwise, ..]) => {
                Exit::switch(self.scalar(*condition), [(1, blocks[then])], blocks[otherwise])
            }
            (Op::Switch, [selector, default, cases @ ..]) => {
                let ty = self.component_type(*selector);
                let cases = cases.chunks(ty.width().div_ceil(32) as usize + 1).filter_map(|case| {
                    let (target, words) = case.split_last()?;
                    Some((
                        words.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word)) & ty.mask(),
                        blocks[target],
                    ))
                });
                Exit::switch(self.scalar(*selector), cases, blocks[default])
            }
            (Op::Return, _) => Exit::Return,
            (Op::ReturnValue, &[value]) => {
                self.builder.assign(&self.definitions[&function].result, &self.values[value as usize].registers);
                Exit::Return
            }
            (Op::Kill | Op::TerminateInvocation, _) => {
                self.discard();
                Exit::Return
            }
            (Op::EmitMeshTasksEXT, _) => {
                self.event(op, &operands[..3]);
                Exit::Return
            }
            (Op::Unreachable, _) => Exit::Unreachable,
            _ => return None,
        })
    }
}
