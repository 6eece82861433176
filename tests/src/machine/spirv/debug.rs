//! Reads `NonSemantic.Shader.DebugInfo.100` for the [debugger](crate::machine::debugger).

use std::rc::Rc;

use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};

use super::types::{Id, Type};
use super::{Line, Translator};
use crate::machine::debugger::{Binding, Bindings, Cell, InScope, Note, Variable};
use crate::machine::memory::CELL;
use crate::machine::program::Instruction;

#[derive(Default)]
pub struct DebugInfo {
    /// The id of the instruction set.
    set: Option<Id>,
    strings: FxHashMap<Id, Rc<str>>,
    declarations: FxHashMap<Id, (DebugOp, Vec<Id>)>,
    /// The variables of each scope.
    locals: FxHashMap<Id, Vec<Id>>,
    /// The operands of the block's last `DebugScope`, and its line.
    scope: Vec<Id>,
    line: Option<u32>,
    by_text: Bindings,
    /// Whether a debugger may show something else than at the last instruction.
    has_changed: bool,
}

fn string(words: &[u32]) -> Rc<str> {
    let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into()
}

impl DebugInfo {
    /// `globals` are the instructions before the first function.
    pub fn of(globals: &[Line]) -> Self {
        let mut info = Self::default();
        for &(op, operands) in globals {
            match (op, operands) {
                (Op::String, [id, text @ ..]) => drop(info.strings.insert(*id, string(text))),
                (Op::ExtInstImport, [id, name @ ..]) if string(name).contains("DebugInfo") => info.set = Some(*id),
                _ => {}
            }
        }
        info
    }
}

impl Translator {
    /// Looks at an instruction before it is translated.
    pub(super) fn note(&mut self, op: Op, operands: &[u32]) -> Option<()> {
        let set = self.debug.set?;
        match (op, operands) {
            (Op::ExtInst, &[_, id, own, number, ref operands @ ..]) if own == set => {
                self.debug.has_changed = true;
                return self.debug_instruction(id, DebugOp::from_u32(number)?, operands);
            }
            (Op::Label, _) => {
                self.debug.scope.clear();
                self.debug.line = None;
            }
            _ if std::mem::take(&mut self.debug.has_changed) => self.stop()?,
            _ => {}
        }
        self.debug.has_changed |= op == Op::Store;
        Some(())
    }

    fn debug_instruction(&mut self, id: Id, op: DebugOp, operands: &[Id]) -> Option<()> {
        match (op, operands) {
            (DebugOp::DebugScope | DebugOp::DebugNoScope, _) => self.debug.scope = operands.to_vec(),
            (DebugOp::DebugLine, &[_, line, ..]) => self.debug.line = self.number(line),
            (DebugOp::DebugNoLine, _) => self.debug.line = None,
            (DebugOp::DebugValue | DebugOp::DebugDeclare, &[variable, value, _, ref indices @ ..]) => {
                self.bind(variable, value, indices)?;
            }
            (DebugOp::DebugLocalVariable, &[_, _, _, _, _, scope, ..]) => {
                self.debug.locals.entry(scope).or_default().push(id);
            }
            _ => {}
        }
        self.debug.declarations.insert(id, (op, operands.to_vec()));
        Some(())
    }

    /// The types of the parts of a debug type.
    fn debug_parts(&self, ty: Id) -> Option<Vec<Id>> {
        Some(match self.debug.declarations.get(&ty)? {
            (DebugOp::DebugTypeVector | DebugOp::DebugTypeArray | DebugOp::DebugTypeMatrix, operands) => {
                vec![operands[0]; self.number(operands[1])? as usize]
            }
            (DebugOp::DebugTypeComposite, operands) if !self.debug.strings[&operands[0]].starts_with('@') => {
                operands[9..].iter().map(|member| self.debug.declarations[member].1[1]).collect()
            }
            _ => return None,
        })
    }

    fn debug_size(&self, ty: Id) -> u32 {
        self.debug_parts(ty).map_or(1, |parts| parts.into_iter().map(|part| self.debug_size(part)).sum())
    }

    fn bind(&mut self, variable: Id, value: Id, indices: &[Id]) -> Option<()> {
        let mut ty = self.debug.declarations[&variable].1[1];
        let mut first = 0;
        for &index in indices {
            let parts = self.debug_parts(ty)?;
            let (before, rest) = parts.split_at(self.number(index)? as usize);
            first += before.iter().map(|&part| self.debug_size(part)).sum::<u32>();
            ty = rest[0];
        }
        let cells: Vec<_> = match self.debug.declarations.get(&value) {
            Some((DebugOp::DebugInfoNone, _)) => Vec::new(),
            _ if let &Type::Pointer(_, pointee) = self.types.get(self.value(value).ty) => {
                (0..self.types.size(pointee)).map(|at| Cell::Memory(self.scalar(value), at * CELL)).collect()
            }
            _ => self.registers(value).into_iter().map(Cell::Register).collect(),
        };
        // RenderDoc takes all the calls of a function for one.
        let instance = (variable.into(), 0);
        let binding =
            Binding { instance, forgotten: first..first + self.debug_size(ty), cells: (first..).zip(cells).collect() };
        self.debug.by_text.apply(&binding, |cell| cell);
        self.builder.push(Instruction::Note(Box::new(Note::Bind(binding))));
        Some(())
    }

    fn stop(&mut self) -> Option<()> {
        let DebugInfo { declarations, strings, locals, by_text, .. } = &self.debug;
        let mut place = vec![self.debug.line?];
        let mut call = self.debug.scope.get(1);
        while let Some((_, operands)) = call.map(|call| &declarations[call]) {
            place.push(self.number(operands[0])?);
            call = operands.get(2);
        }
        let parent = |scope: &Id| match &declarations[scope] {
            (DebugOp::DebugLexicalBlock, operands) => Some(operands[3]),
            _ => None,
        };
        let mut in_scope = Vec::new();
        for scope in std::iter::successors(self.debug.scope.first().copied(), parent) {
            for local in locals.get(&scope).into_iter().flatten() {
                let operands = &declarations[local].1;
                let variable = Variable { name: strings[&operands[0]].clone(), line: self.number(operands[3])? };
                let instance = (u64::from(*local), 0);
                in_scope.push(InScope { variable, instance, by_text: by_text.of(instance) });
            }
        }
        self.builder.push(Instruction::Note(Box::new(Note::Stop(place.into(), in_scope))));
        Some(())
    }
}
