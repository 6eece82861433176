//! Removes instructions that nothing depends on, so that a builder may emit a value before it knows of a use.

use cranelift_entity::EntitySet;

use crate::instruction::Opcode;
use crate::module::{Attributes, Module, Value};

/// The values that a function still has or uses, constants and globals included.
pub struct Live(EntitySet<Value>);

impl Live {
    pub fn contains(&self, value: Value) -> bool {
        self.0.contains(value)
    }
}

impl Module {
    /// Makes an instruction of the function that is being written stay, though nothing uses it.
    pub fn keep(&mut self, instruction: Value) {
        self.kept.push(instruction);
    }

    /// Drops each instruction of `function` that has no effect and feeds none that has. A call has no effect if its
    /// callee is `readnone` or `readonly`.
    pub fn remove_dead_instructions(&mut self, function: Value) -> Live {
        let mut live = EntitySet::with_capacity(self.values.len());
        let mut pending = Vec::new();
        let kept = std::mem::take(&mut self.kept);
        let effects = self.instructions(function).filter(|&(root, opcode)| self.has_effect(root, opcode));
        for root in effects.map(|(root, _)| root).chain(kept) {
            if live.insert(root) {
                pending.push(root);
                while let Some(value) = pending.pop() {
                    pending.extend(self.operands(value).iter().filter(|&&operand| live.insert(operand)));
                }
            }
        }

        let function = self.function_index(function);
        for position in 0..self.functions[function].blocks.len() {
            let block = self.functions[function].blocks[position];
            let mut previous = block.0;
            while let Some(value) = self.values[previous].next.expand() {
                if live.contains(value) {
                    previous = value;
                } else {
                    self.link(block, previous, self.values[value].next.expand());
                }
            }
        }
        Live(live)
    }

    fn has_effect(&self, instruction: Value, opcode: Opcode) -> bool {
        match opcode {
            Opcode::Call => {
                let callee = self.function(self.operands(instruction)[0]);
                !callee.attributes.flags.intersects(Attributes::READ_NONE | Attributes::READ_ONLY)
            }
            Opcode::Store { .. } | Opcode::AtomicRmw(_) | Opcode::CompareExchange => true,
            _ => opcode.is_terminator(),
        }
    }
}
