//! Works out which outputs each input, and the view's number, can affect.
//!
//! The runtime uses the answer to tell which values view instancing must keep for each view. Sets flow forward through
//! values, memory and branches, and round each loop until nothing in it changes.

use crate::entry::Side;
use crate::facts::{SignatureAccess, operation, root_of, signature_access};
use crate::metadata::EntryFunctions;
use crate::ops::DxOp;
use crate::shader::{Components, Dependencies};
use cranelift_entity::EntityRef;
use hlslc_bitcode::{Block, Module, Opcode, Value};
use hlslc_interface::direct3d::Signature;
use hlslc_ir::Stage;
use rustc_hash::FxHashMap;

/// What the sets are of.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Inputs,
    PatchConstants,
    ViewId,
}

const COMPONENTS: usize = Components::BITS as usize;

struct Analysis<'a> {
    llvm: &'a Module,
    signatures: &'a [Signature; 3],
    source: Source,
    /// For a value, what it depends on; for a variable, what its contents do; for a block, what leaving it does.
    sets: Vec<Components>,
    /// What each component depends on: of the outputs of the four streams, then of the patch signature.
    stored: Vec<Components>,
    /// How many times the set of a variable's contents has grown.
    memory_growth: usize,
}

pub fn of(
    llvm: &Module,
    functions: EntryFunctions,
    stage: Stage,
    signatures: &[Signature; 3],
    uses_view_id: bool,
) -> Dependencies {
    let [inputs, outputs, patch] = signatures;
    let tables = if matches!(stage, Stage::Vertex | Stage::Pixel) { 1 } else { 5 };
    let analyze = |source| {
        let (sets, stored) = (vec![0; llvm.value_count()], vec![0; tables * COMPONENTS]);
        let mut analysis = Analysis { llvm, signatures, source, sets, stored, memory_growth: 0 };
        [functions.main].into_iter().chain(functions.patch).for_each(|function| analysis.function(function));
        analysis.stored
    };
    // Turns what each output depends on into what each source affects.
    let affected = |stored: &[Components], table: usize, sources: u32| {
        let mut affected = vec![0; sources as usize];
        for (output, mut set) in stored.iter().copied().skip(table * COMPONENTS).take(COMPONENTS).enumerate() {
            while set != 0 {
                affected[set.trailing_zeros() as usize] |= 1 << output;
                set &= set - 1;
            }
        }
        affected
    };
    let mut found = Dependencies::default();
    let streams = if stage == Stage::Geometry { 4 } else { 1 };
    let stored = if inputs.scalars(0) > 0 && !(outputs.elements.is_empty() && patch.elements.is_empty()) {
        analyze(Source::Inputs)
    } else {
        Vec::new()
    };
    (0..streams).for_each(|stream| found.inputs_to_outputs[stream] = affected(&stored, stream, inputs.scalars(0)));
    match stage {
        Stage::Hull | Stage::Mesh => found.inputs_to_patch = affected(&stored, 4, inputs.scalars(0)),
        Stage::Domain => found.patch_to_outputs = affected(&analyze(Source::PatchConstants), 0, patch.scalars(0)),
        _ => {}
    }
    if uses_view_id {
        let stored = analyze(Source::ViewId);
        found.view_id_to_outputs = [0, 1, 2, 3].map(|stream| affected(&stored, stream, 1)[0]);
        found.view_id_to_patch = affected(&stored, 4, 1)[0];
    }
    found
}

impl Analysis<'_> {
    fn function(&mut self, function: Value) {
        let blocks = self.llvm.blocks(function);
        let positions: FxHashMap<Value, usize> = blocks.iter().map(|block| block.value()).zip(0..).collect();
        // The branches that decide whether control gets here, each with the block at which its paths have met.
        let mut branches: Vec<(Components, usize)> = Vec::new();
        let (mut position, mut growth_at) = (0, vec![0; blocks.len()]);
        while let Some(&block) = blocks.get(position) {
            growth_at[position] = self.memory_growth;
            branches.retain(|&(_, end)| end > position);
            let outer = branches.iter().fold(0, |all, &(set, _)| all | set);
            let terminator = self.block(block, outer);
            let control = self.sets[block.value().index()];
            if control != outer {
                branches.push((control, position));
            }
            let targets = self.llvm.operands(terminator).iter().filter_map(|operand| positions.get(operand).copied());
            let last = targets.clone().max().unwrap_or(usize::MAX);
            branches.iter_mut().for_each(|(_, end)| *end = last.max(*end));
            let is_stale =
                |&header: &usize| growth_at[header] != self.memory_growth || self.has_stale_phi(blocks[header]);
            position = targets.filter(|&target| target <= position).find(is_stale).unwrap_or(position + 1);
        }
    }

    /// Visits a block that `control` decides on, and gives its terminator.
    fn block(&mut self, block: Block, control: Components) -> Value {
        for (instruction, opcode) in self.llvm.block_instructions(block) {
            if opcode.is_terminator() {
                let selector = self.llvm.operands(instruction).first().filter(|_| opcode != Opcode::Branch);
                self.sets[block.value().index()] = control | selector.map_or(0, |it| self.sets[it.index()]);
                return instruction;
            }
            self.instruction(instruction, opcode, control);
        }
        unreachable!("a block ends in a terminator")
    }

    /// A loop's phis are visited before the values that come round to them.
    fn has_stale_phi(&self, header: Block) -> bool {
        let mut phis = self.llvm.block_instructions(header).take_while(|it| it.1 == Opcode::Phi);
        phis.any(|(phi, _)| self.of_operands(phi) & !self.sets[phi.index()] != 0)
    }

    fn of_operands(&self, instruction: Value) -> Components {
        self.llvm.operands(instruction).iter().fold(0, |all, operand| all | self.sets[operand.index()])
    }

    fn instruction(&mut self, instruction: Value, opcode: Opcode, control: Components) {
        let mut set = self.of_operands(instruction);
        match opcode {
            Opcode::Load { .. } | Opcode::Store { .. } | Opcode::AtomicRmw(_) | Opcode::CompareExchange => {
                let contents = &mut self.sets[root_of(self.llvm, self.llvm.operands(instruction)[0]).index()];
                set |= *contents;
                if !matches!(opcode, Opcode::Load { .. }) {
                    self.memory_growth += usize::from((set | control) != *contents);
                    *contents = set | control;
                }
            }
            Opcode::Call => match operation(self.llvm, instruction, opcode) {
                Some((DxOp::ViewID, _)) => set = (self.source == Source::ViewId).into(),
                Some((op, arguments)) => {
                    if let Some(access) = signature_access(self.llvm, op, arguments) {
                        set |= self.signature(&access, set | control);
                    }
                }
                None => {}
            },
            _ => {}
        }
        self.sets[instruction.index()] |= set;
    }

    /// Records a store of something that depends on `set`, or gives what a load depends on.
    fn signature(&mut self, access: &SignatureAccess, set: Components) -> Components {
        let element = &self.signatures[access.side as usize].elements[access.element];
        let Some(start) = element.location else { return 0 };
        let rows = access.row.map_or(0..element.rows, |row| row..(row + 1).min(element.rows));
        let components = rows.map(|row| ((start.row + row) * 4 + start.column + access.column) as usize);
        let table = COMPONENTS * if access.side == Side::Patch { 4 } else { element.stream as usize };
        match (access.side, self.source) {
            _ if access.is_store => components.for_each(|component| self.stored[table + component] |= set),
            (Side::Input, Source::Inputs) | (Side::Patch, Source::PatchConstants) => {
                return components.fold(0, |all, component| all | 1 << component);
            }
            (Side::Output, _) => return components.fold(0, |all, component| all | self.stored[component]),
            _ => {}
        }
        0
    }
}
