//! Reads LLVM's debug information for the [debugger](crate::machine::debugger). A scalar is known by its offset in bits.

use rustc_hash::FxHashMap;

use super::bitstream::{Block, Record};
use super::metadata::Cursor;
use super::{METADATA_BLOCK, Translator, Value};
use crate::machine::debugger::{Binding, Bindings, Cell, InScope, Note, Variable};
use crate::machine::memory::CELL;
use crate::machine::program::{Instruction, Register};
use crate::machine::value::Scalar;

const ATTACHMENTS_BLOCK: u64 = 16;

const BLOCK_COUNT: u64 = 1;
const SAME_LOCATION: u64 = 33;
const CALL: u64 = 34;
const LOCATION: u64 = 35;

const LEXICAL_BLOCK: u64 = 22;
const LOCAL_VARIABLE: u64 = 28;

#[derive(Default)]
pub struct DebugInfo {
    /// The variables of each scope. Nodes are counted from 1 here, as in a node's fields.
    locals: FxHashMap<u64, Vec<u64>>,
    /// The line, the column, the scope and the call of the instruction that is being translated.
    location: Option<[u64; 4]>,
    last_location: [u64; 4],
    /// What each `alloca` holds.
    pub allocas: FxHashMap<Register, Vec<Scalar>>,
    /// How many of the function's instructions have been met, and the node that is attached to each.
    instruction: u64,
    attachments: FxHashMap<u64, u64>,
    by_text: Bindings,
    /// Where a debugger last stopped, unless it may show something else now.
    stopped_at: Option<[u64; 4]>,
}

impl Translator {
    pub(super) fn find_locals(&mut self) {
        for (number, fields) in self.metadata.records(LOCAL_VARIABLE) {
            self.debug.locals.entry(fields[2]).or_default().push(number);
        }
    }

    /// Reads what a function's block has besides its instructions.
    pub(super) fn begin_debugging(&mut self, body: &Block) {
        body.blocks(METADATA_BLOCK).for_each(|block| self.metadata.add(block));
        self.debug.by_text = Bindings::default();
        self.debug.instruction = 0;
        // The only attachment that a call for a debugger has is its layout.
        let attachments = body.blocks(ATTACHMENTS_BLOCK).flat_map(Block::records);
        self.debug.attachments = attachments.map(|record| (record.fields[0], record.fields[2] + 1)).collect();
    }

    /// Looks at a record before it is translated. An instruction's location is the record after it.
    pub(super) fn locate(&mut self, record: &Record, next: Option<&Record>) {
        if self.debug.locals.is_empty() || matches!(record.code, BLOCK_COUNT | SAME_LOCATION | LOCATION) {
            return;
        }
        self.debug.instruction += 1;
        self.debug.location = match next.map(|record| (record.code, &record.fields[..])) {
            Some((LOCATION, &[line, column, scope, call])) => Some([line, column, scope, call]),
            Some((SAME_LOCATION, _)) => Some(self.debug.last_location),
            _ => None,
        };
        self.debug.last_location = self.debug.location.unwrap_or(self.debug.last_location);
        if record.code != CALL {
            self.stop();
        }
        // A store changes what is shown, and after a terminator control may come from anywhere.
        if matches!(record.code, 10..=12 | 15 | 44) {
            self.debug.stopped_at = None;
        }
    }

    /// Stops before an instruction that is not for a debugger.
    pub(super) fn stop(&mut self) -> Option<()> {
        let [line, _, scope, call] = self.debug.location?;
        if self.debug.stopped_at.replace([line, 0, scope, call]) == self.debug.stopped_at {
            return None;
        }
        let calls =
            std::iter::successors(self.metadata.node(call).record(), |(_, site)| self.metadata.node(site[4]).record());
        let place: Vec<_> = [line].into_iter().chain(calls.map(|(_, site)| site[1])).map(|line| line as u32).collect();
        let parent =
            |&scope: &u64| self.metadata.node(scope).record().filter(|it| it.0 == LEXICAL_BLOCK).map(|it| it.1[1]);
        let mut in_scope = Vec::new();
        for scope in std::iter::successors(Some(scope), parent) {
            for &local in self.debug.locals.get(&scope).into_iter().flatten() {
                let (_, fields) = self.metadata.node(local).record()?;
                let variable = Variable { name: self.metadata.node(fields[3]).text()?, line: fields[5] as u32 };
                in_scope.push(InScope {
                    variable,
                    instance: (local, call),
                    by_text: self.debug.by_text.of((local, call)),
                });
            }
        }
        self.builder.push(Instruction::Note(Box::new(Note::Stop(place.into(), in_scope))));
        Some(())
    }

    /// Follows a call of `llvm.dbg.value` or `llvm.dbg.declare`.
    pub(super) fn debug_call(&mut self, operands: &[u64]) -> Option<()> {
        self.debug.location?;
        let (&[operand, variable, expression] | &[operand, _, variable, expression]) = operands else { return None };
        let [operand, variable, expression] = [operand, variable, expression].map(|number| number + 1);
        let is_declaration = operands.len() == 3;
        let Value { registers, .. } = self.values.get(self.metadata.node(operand).value()? as usize)?;
        let piece = match *self.metadata.node(expression).record()?.1 {
            [_, _, offset, bits] => offset as u32..(offset + bits) as u32,
            _ => 0..u32::MAX,
        };
        let binding = Binding {
            instance: (variable, self.debug.location?[3]),
            cells: match registers[0] {
                Register::UNDEFINED => Vec::new(),
                pointer if is_declaration => self.cells_behind(pointer, piece.start)?,
                register => vec![(piece.start, Cell::Register(register))],
            },
            forgotten: piece,
        };
        self.debug.by_text.apply(&binding, |cell| cell);
        self.debug.stopped_at = None;
        self.builder.push(Instruction::Note(Box::new(Note::Bind(binding))));
        Some(())
    }

    /// The scalars of an `alloca`. They are neighbours from `first` on, but for the strides of a layout.
    fn cells_behind(&self, pointer: Register, first: u32) -> Option<Vec<(u32, Cell)>> {
        let scalars = self.debug.allocas.get(&pointer)?;
        let layout = self.debug.attachments.get(&(self.debug.instruction - 1));
        let layout = layout.into_iter().flat_map(|&layout| self.metadata.node(layout).items());
        let layout: Vec<_> = layout.skip(1).map(|item: Cursor| self.number(item)).collect::<Option<_>>()?;
        let mut starts = vec![first];
        for &[stride, count] in layout.as_chunks().0 {
            let repeated = |start: u32| (0..count).map(move |at| start + (at * stride) as u32);
            starts = starts.into_iter().flat_map(repeated).collect();
        }
        let neighbours = (scalars.len() / starts.len()) as u32;
        let offsets =
            starts.into_iter().flat_map(|start| (0..neighbours).map(move |at| start + at * scalars[0].width()));
        Some(offsets.zip(0..).map(|(offset, at)| (offset, Cell::Memory(pointer, at * CELL))).collect())
    }
}
