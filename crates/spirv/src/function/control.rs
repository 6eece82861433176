//! Turns the tree of regions into blocks, merge instructions and phis.

use super::Body;
use crate::binary::{Id, Words};
use crate::writer::literal;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{
    Case, Construct, ConstructKind, Function, Hint, InstId, LabelId, List, Op, Point, RegionId, Terminator, Value,
};
use smallvec::SmallVec;
use spirv::{LoopControl, Op as Spv, SelectionControl};

/// A label, and the jumps to it so far.
#[derive(Debug, Clone, Default)]
struct Target {
    block: Id,
    /// For each jump, the block that it leaves and then its arguments.
    edges: SmallVec<[Id; 6]>,
}

/// An `OpLoopMerge` that waits for the end of its header block, so that the header can hold the loop's test.
#[derive(Debug, Clone, Copy)]
struct LoopMerge {
    merge: Id,
    next: Id,
    control: LoopControl,
}

pub struct Flow {
    /// The block being written. There is none after a terminator.
    block: Option<Id>,
    /// Whether `block` has no structural role yet, and so may become a continue target.
    is_plain: bool,
    targets: SecondaryMap<LabelId, Target>,
    loop_merge: Option<LoopMerge>,
    /// For each loop that is open, where its continue target is written.
    continue_targets: Vec<usize>,
    /// For each loop that is open, the labels of `break` and `continue`.
    exits: Vec<[LabelId; 2]>,
    /// Whether the code is in a continue construct, which only its back edge may leave.
    pub is_continuing: bool,
    /// Where the `OpReturn`s are.
    returns: Vec<u32>,
}

impl Flow {
    pub fn new(function: &Function, first_block: Id) -> Self {
        Self {
            block: Some(first_block),
            is_plain: false,
            targets: SecondaryMap::with_capacity(function.labels.len()),
            loop_merge: None,
            continue_targets: Vec::new(),
            exits: Vec::new(),
            is_continuing: false,
            returns: Vec::new(),
        }
    }
}

impl Body<'_, '_> {
    pub(super) fn region(&mut self, region: RegionId) {
        self.instructions(region);
        self.terminator(region);
    }

    fn instructions(&mut self, region: RegionId) {
        for &inst in &self.function.regions[region].insts {
            if self.flow.block.is_none() {
                return;
            }
            self.inst(inst);
        }
        if self.flow.block.is_some() {
            self.mark(Some(Point::End(region)));
        }
    }

    fn terminator(&mut self, region: RegionId) {
        match self.function.regions[region].terminator {
            _ if self.flow.block.is_none() => {}
            Terminator::Jump(label, arguments) => {
                let target = self.edge(label, arguments);
                self.branch(Spv::Branch, &[target]);
            }
            Terminator::Return(result) if result != Value::ABSENT => {
                let result = self.value(result);
                self.end_invocation(Spv::ReturnValue, &[result]);
            }
            Terminator::Return(_) => {
                self.leave_header();
                self.flow.returns.push(self.code.section.position() as u32);
                self.end_invocation(Spv::Return, &[]);
            }
            Terminator::Unreachable => _ = self.end_invocation(Spv::Unreachable, &[]),
        }
    }

    /// A terminator without a successor. Gives 0.
    pub(super) fn end_invocation(&mut self, op: Spv, operands: &[Id]) -> Id {
        if self.flow.is_continuing && op != Spv::Unreachable {
            return self.writer.fail("SPIR-V cannot end an invocation in the increment of a loop");
        }
        self.leave_header();
        self.branch(op, operands);
        0
    }

    fn branch(&mut self, op: Spv, operands: &[u32]) {
        if let Some(LoopMerge { merge, next, control }) = self.flow.loop_merge.take() {
            self.flow.continue_targets.push(self.code.section.position() + 2);
            self.effect(Spv::LoopMerge, &[merge, next, control.bits()]);
        }
        self.effect(op, operands);
        self.flow.block = None;
    }

    /// Ends a loop's header block, if that is the current one, since it cannot hold what comes next.
    fn leave_header(&mut self) {
        if self.flow.loop_merge.is_some() {
            let body = self.writer.binary.id();
            self.branch(Spv::Branch, &[body]);
            self.start_block(body);
        }
    }

    fn start_block(&mut self, block: Id) {
        self.effect(Spv::Label, &[block]);
        (self.flow.block, self.flow.is_plain) = (Some(block), true);
        self.mark(None);
    }

    fn block_of(&mut self, label: LabelId) -> Id {
        if self.flow.targets[label].block == 0 {
            self.flow.targets[label].block = self.writer.binary.id();
        }
        self.flow.targets[label].block
    }

    /// Records a jump from the current block, and gives the block that it goes to.
    fn edge(&mut self, label: LabelId, arguments: List) -> Id {
        let arguments = self.values(self.function.list(arguments));
        let edges = &mut self.flow.targets[label].edges;
        edges.push(self.flow.block.expect("a jump leaves an open block"));
        edges.extend_from_slice(&arguments);
        self.block_of(label)
    }

    fn bind(&mut self, parameter: InstId, id: Id) {
        self.written[parameter.as_u32() as usize].id = id;
    }

    /// Starts the block of a label whose jumps have all been written. Gives whether there are any.
    fn arrive(&mut self, label: LabelId) -> bool {
        let block = self.block_of(label);
        self.start_block(block);
        self.flow.is_plain = false;
        let edges = std::mem::take(&mut self.flow.targets[label].edges);
        let parameters = &self.function.labels[label].parameters;
        for (position, &parameter) in parameters.iter().enumerate() {
            let ty = self.function.insts[parameter].ty;
            let incoming = || edges.chunks(1 + parameters.len()).map(|edge| [edge[1 + position], edge[0]]);
            let id = match incoming().next() {
                None => self.writer.undefined(ty),
                Some([first, _]) if incoming().all(|[value, _]| value == first) => first,
                Some(_) => self.emit(Spv::Phi, ty, &incoming().flatten().collect::<Words>()),
            };
            self.bind(parameter, id);
        }
        !edges.is_empty()
    }

    fn arrive_at_merge(&mut self, merge: LabelId) {
        if !self.arrive(merge) && !self.flow.is_continuing {
            self.branch(Spv::Unreachable, &[]);
        }
    }

    /// Goes on at `label` in the current block, as its only jump.
    fn pass_to(&mut self, label: LabelId, arguments: List) {
        let arguments = self.values(self.function.list(arguments));
        for (&parameter, id) in self.function.labels[label].parameters.iter().zip(arguments) {
            self.bind(parameter, id);
        }
    }

    /// The jump that is all of `region`.
    fn lone_jump(&self, region: RegionId) -> Option<(LabelId, List)> {
        let region = &self.function.regions[region];
        match region.terminator {
            Terminator::Jump(label, arguments) if region.insts.is_empty() => Some((label, arguments)),
            _ => None,
        }
    }

    /// Gives 0, since a construct's results are its merge's parameters.
    pub(super) fn control(&mut self, inst: InstId, operands: &[Value]) -> Id {
        let construct = self.function.construct(inst);
        match construct.kind {
            ConstructKind::If { then, otherwise } => self.choose(construct, operands[0], [then, otherwise]),
            ConstructKind::Loop { header, body, next, continuing } => {
                self.repeat(construct, operands, header, body, next, continuing);
            }
            ConstructKind::Switch { ref cases } => self.switch(construct, operands[0], cases),
            ConstructKind::Scope { .. } => unreachable!("the optimiser turns scopes into switches"),
        }
        0
    }

    fn selection_merge(&mut self, construct: &Construct) {
        let control = match construct.hint {
            Hint::Branch => SelectionControl::DONT_FLATTEN,
            Hint::Flatten => SelectionControl::FLATTEN,
            Hint::None | Hint::Loop | Hint::Unroll(_) => SelectionControl::NONE,
        };
        let merge = self.block_of(construct.merge);
        self.effect(Spv::SelectionMerge, &[merge, control.bits()]);
    }

    fn choose(&mut self, construct: &Construct, mut condition: Value, mut arms: [RegionId; 2]) {
        while let Some(&[negated]) = self.function.operands_if(Op::Not, condition) {
            (condition, arms) = (negated, [arms[1], arms[0]]);
        }
        let condition = self.value(condition);
        let jumps = arms.map(|arm| self.lone_jump(arm));
        // A conditional break or continue needs no merge, and its other arm goes on in line.
        let is_exit =
            |side: usize| jumps[side].is_some_and(|(label, _)| label != construct.merge && self.is_loop_exit(label));
        if let Some(side) = (0..2).find(|&side| is_exit(side)) {
            let (label, arguments) = jumps[side].expect("the arm is a jump");
            let (exit, onward) = (self.edge(label, arguments), self.writer.binary.id());
            let [then, otherwise] = if side == 0 { [exit, onward] } else { [onward, exit] };
            self.branch(Spv::BranchConditional, &[condition, then, otherwise]);
            self.start_block(onward);
            self.instructions(arms[1 - side]);
            return match self.function.regions[arms[1 - side]].terminator {
                Terminator::Jump(label, arguments) if label == construct.merge && self.flow.block.is_some() => {
                    self.pass_to(label, arguments);
                }
                _ => self.terminator(arms[1 - side]),
            };
        }

        self.leave_header();
        let skipped = jumps.iter().rposition(|jump| jump.is_some_and(|(label, _)| label == construct.merge));
        let blocks = [0, 1].map(|side| match jumps[side] {
            Some((label, arguments)) if skipped == Some(side) => self.edge(label, arguments),
            _ => self.writer.binary.id(),
        });
        self.selection_merge(construct);
        self.branch(Spv::BranchConditional, &[condition, blocks[0], blocks[1]]);
        for side in (0..2).filter(|&side| skipped != Some(side)) {
            self.start_block(blocks[side]);
            self.region(arms[side]);
        }
        self.arrive_at_merge(construct.merge);
    }

    fn is_loop_exit(&self, label: LabelId) -> bool {
        self.flow.exits.last().is_some_and(|exits| exits.contains(&label))
    }

    /// Runs an instruction that ends the invocation, or has no result, if `condition` holds.
    pub(super) fn only_if(&mut self, condition: Value, write: impl FnOnce(&mut Self) -> Id) -> Id {
        if let Some(bits) = self.module.constants.bits(condition) {
            return if bits == 0 { 0 } else { write(self) };
        }
        let condition = self.value(condition);
        self.leave_header();
        let [then, merge] = [(); 2].map(|()| self.writer.binary.id());
        self.effect(Spv::SelectionMerge, &[merge, SelectionControl::NONE.bits()]);
        self.branch(Spv::BranchConditional, &[condition, then, merge]);
        self.start_block(then);
        write(self);
        if self.flow.block.is_some() {
            self.branch(Spv::Branch, &[merge]);
        }
        self.start_block(merge);
        self.flow.is_plain = false;
        0
    }

    fn repeat(
        &mut self,
        construct: &Construct,
        first: &[Value],
        header: LabelId,
        body: RegionId,
        next: LabelId,
        continuing: RegionId,
    ) {
        let first = self.values(first);
        self.leave_header();
        let (entry, header_block) = (self.flow.block.expect("a loop starts in an open block"), self.block_of(header));
        self.branch(Spv::Branch, &[header_block]);
        self.start_block(header_block);
        self.flow.is_plain = false;
        // Each phi's last two words, for the back edge, are filled in below.
        let phis = self.code.section.position();
        for (&parameter, &value) in self.function.labels[header].parameters.iter().zip(&first) {
            let phi = self.emit(Spv::Phi, self.function.insts[parameter].ty, &[value, entry, 0, 0]);
            self.bind(parameter, phi);
        }
        let control = match construct.hint {
            Hint::Loop => LoopControl::DONT_UNROLL,
            Hint::Unroll(_) => LoopControl::UNROLL,
            Hint::None | Hint::Branch | Hint::Flatten => LoopControl::NONE,
        };
        self.flow.loop_merge =
            Some(LoopMerge { merge: self.block_of(construct.merge), next: self.block_of(next), control });
        self.flow.exits.push([construct.merge, next]);
        self.instructions(body);
        let is_reached = self.enter_continuing(body, next);
        self.flow.exits.pop();
        self.flow.continue_targets.pop();

        if is_reached {
            let was_continuing = std::mem::replace(&mut self.flow.is_continuing, true);
            self.instructions(continuing);
            if matches!(self.function.regions[continuing].terminator, Terminator::Jump(..)) {
                self.terminator(continuing);
            }
            self.flow.is_continuing = was_continuing;
        }
        let mut back_edge = std::mem::take(&mut self.flow.targets[header].edges);
        if let Some(block) = self.flow.block {
            // SPIR-V wants the back edge of a loop that never repeats, too.
            back_edge = [block].into_iter().chain(first).collect();
            self.branch(Spv::Branch, &[header_block]);
        }
        const PHI_WORDS: usize = 7;
        for (index, &value) in back_edge.iter().skip(1).enumerate() {
            let end = phis + PHI_WORDS * (index + 1);
            self.code.section.patch(end - 2, value);
            self.code.section.patch(end - 1, back_edge[0]);
        }
        self.arrive_at_merge(construct.merge);
    }

    /// Ends a loop's body and opens its continue target. Gives whether control gets there.
    fn enter_continuing(&mut self, body: RegionId, next: LabelId) -> bool {
        if let (Terminator::Jump(label, arguments), Some(block), true) =
            (self.function.regions[body].terminator, self.flow.block, self.flow.is_plain)
            && label == next
            && self.flow.targets[next].edges.is_empty()
            && let Some(&position) = self.flow.continue_targets.last()
        {
            // Nothing else continues, so the body's last block can be the target.
            self.code.section.patch(position, block);
            self.pass_to(next, arguments);
            return true;
        }
        self.terminator(body);
        self.arrive(next)
    }

    fn switch(&mut self, construct: &Construct, selector: Value, cases: &[Case]) {
        let scalar = self.scalar(self.type_of(selector));
        let mut words = Words::from_slice(&[self.value(selector), 0]);
        self.leave_header();
        // Where each case's block is named, since an empty case may turn out to need none.
        let mut mentions: SmallVec<[(usize, LabelId); 8]> = SmallVec::new();
        for case in cases {
            let block = self.edge(case.label, case.arguments);
            if case.is_default {
                words[1] = block;
                mentions.push((1, case.label));
            }
            for &value in &case.values {
                words.extend_from_slice(&literal(scalar, value));
                mentions.push((words.len(), case.label));
                words.push(block);
            }
        }
        self.selection_merge(construct);
        let (start, header) = (self.code.section.position() + 1, self.flow.block);
        self.branch(Spv::Switch, &words);
        let mut has_shortcut = false;
        for case in cases {
            let is_only_picked = self.flow.targets[case.label].edges.len() == 1;
            match self.lone_jump(case.body) {
                Some((label, arguments)) if label == construct.merge && is_only_picked && !has_shortcut => {
                    (has_shortcut, self.flow.block) = (true, header);
                    let merge = self.edge(label, arguments);
                    self.flow.block = None;
                    for &(position, _) in mentions.iter().filter(|&&(_, label)| label == case.label) {
                        self.code.section.patch(start + position, merge);
                    }
                }
                _ => {
                    self.arrive(case.label);
                    self.region(case.body);
                }
            }
        }
        self.arrive_at_merge(construct.merge);
    }

    /// Makes the whole function the critical section, since each invocation must enter and leave it exactly once.
    pub(super) fn interlock(&mut self) {
        let ends =
            std::mem::take(&mut self.flow.returns).into_iter().map(|at| (Spv::EndInvocationInterlockEXT, at, u32::MAX));
        for (op, position, sequence) in ends.chain([(Spv::BeginInvocationInterlockEXT, 0, 0)]) {
            let outer = self.code.begin_insertion();
            self.effect(op, &[]);
            self.code.end_insertion(outer, position, sequence);
        }
    }
}
