//! Turns a function's tree of regions into blocks.

use super::arrays;
use super::body::Body;
use super::code::{Code, Scalars};
use super::flow::{Edge, Edges, Flow};
use super::values::value_type;
use crate::analysis::wave_exits::{FalseEdges, false_edges};
use crate::values::scalar_count;
use cranelift_entity::EntitySet;
use hlslc_bitcode::{BinaryOp, Block, Metadata, Predicate, TypeId, Value};
use hlslc_ir::{self as ir, Case, Constant, ConstructKind, Hint, InstId, LabelId, Op, Point, RegionId, Terminator};

/// A two-way switch with at most this many values becomes a branch.
const FEW_CASES: usize = 3;

/// Where control is.
enum Cursor {
    /// At the end of the module's current block.
    Open,
    /// On edges that have no block yet, with the label whose parameters they carry. Nowhere if there are none.
    Between(Edges, Option<LabelId>),
}

struct Layout<'b, 'a, 'm> {
    body: &'b mut Body<'a, 'm>,
    function: &'m ir::Function,
    flow: Flow,
    cursor: Cursor,
    /// By label, the edges that lead to it so far.
    incoming: Vec<Edges>,
    false_edges: FalseEdges,
    /// The merges of scopes, and the labels that those lead to with no code between.
    scope_ends: EntitySet<LabelId>,
    /// The last block that one of those labels became.
    scope_end_block: Option<Block>,
}

fn branch_hint(code: &mut Code, hint: Hint) -> Option<Metadata> {
    let kind = match hint {
        Hint::Branch => 1,
        Hint::Flatten => 2,
        _ => return None,
    };
    let operands = [code.llvm.md_string("dx.controlflow.hints"), code.llvm.md_i32(kind)];
    Some(code.llvm.md_self_referential(&operands))
}

fn loop_hint(code: &mut Code, hint: Hint) -> Option<Metadata> {
    (hint == Hint::Loop).then(|| {
        let name = code.llvm.md_string("llvm.loop.unroll.disable");
        let node = code.llvm.md_node(&[name]);
        code.llvm.md_self_referential(&[node])
    })
}

/// Writes the regions of `body` into `function`, from the current block on.
pub fn write(body: &mut Body, function: Value) {
    let source = body.function;
    let usage = body.memory.usage;
    let calls_wave_op = |call| usage.functions[&source.callee(call)].has_wave_ops;
    let false_edges = if body.usage.has_wave_ops { false_edges(source, calls_wave_op) } else { FalseEdges::default() };
    let incoming = vec![Edges::new(); source.labels.len()];
    let mut layout = Layout {
        body,
        function: source,
        flow: Flow::new(function),
        cursor: Cursor::Open,
        incoming,
        false_edges,
        scope_ends: EntitySet::new(),
        scope_end_block: None,
    };
    layout.region(ir::Function::BODY);
    layout.flow.finish(layout.body.code);
}

impl Layout<'_, '_, '_> {
    fn is_nowhere(&self) -> bool {
        matches!(&self.cursor, Cursor::Between(edges, _) if edges.is_empty())
    }

    fn parameter_count(&self, label: Option<LabelId>) -> usize {
        let parameters = label.map_or(&[][..], |label| &self.function.labels[label].parameters);
        parameters.iter().map(|&it| scalar_count(&self.body.module.types, self.function.insts[it].ty) as usize).sum()
    }

    fn bind(&mut self, label: Option<LabelId>, mut values: &[Value]) {
        for &parameter in label.iter().flat_map(|&label| &self.function.labels[label].parameters) {
            let count = scalar_count(&self.body.module.types, self.function.insts[parameter].ty);
            self.body.values.set(parameter, values.split_off(..count as usize).unwrap_or_default());
        }
    }

    /// Gives the cursor a block.
    fn open(&mut self) {
        if let Cursor::Between(mut edges, label) = std::mem::replace(&mut self.cursor, Cursor::Open) {
            let count = self.parameter_count(label);
            let mut values = self.flow.join(self.body.code, &mut edges, count);
            if label.is_some_and(|label| self.scope_ends.contains(label)) {
                self.scope_end_block = Some(self.body.code.llvm.current_block());
            }
            // Only a phi may take `undef`.
            let llvm = &mut self.body.code.llvm;
            for value in &mut values {
                if llvm.is_undef(*value) {
                    *value = llvm.zero(llvm.type_of(*value));
                }
            }
            self.bind(label, &values);
        }
    }

    /// Puts the cursor on the edges that lead to `label`.
    fn resume_at(&mut self, label: LabelId) {
        self.cursor = Cursor::Between(std::mem::take(&mut self.incoming[label.as_u32() as usize]), Some(label));
    }

    fn region(&mut self, region: RegionId) {
        let scope = self.body.code.enter_scope();
        self.instructions(region);
        if !self.is_nowhere() {
            for next in self.false_edges.remove(&region).into_iter().flatten().rev() {
                self.false_edge(next);
            }
            self.terminator(self.function.regions[region].terminator);
        }
        self.body.code.leave_scope(scope);
    }

    /// Whether `region` is an arm that only gathers scalars for its jump, which takes no LLVM instruction.
    fn only_gathers(&self, region: RegionId) -> bool {
        let region = &self.function.regions[region];
        let module = self.body.module;
        let is_long = |value| module.types.is_long_vector(module.type_of(self.function, value));
        let gathers = |&inst: &InstId| match self.function.insts[inst].op {
            Op::Construct => !is_long(inst.into()),
            Op::Extract => !is_long(self.function.operands(inst)[0]),
            _ => false,
        };
        matches!(self.cursor, Cursor::Between(_, None))
            && matches!(region.terminator, Terminator::Jump(..))
            && region.insts.iter().all(gathers)
    }

    fn instructions(&mut self, region: RegionId) {
        let needs_block = !self.only_gathers(region);
        for &inst in &self.function.regions[region].insts {
            if self.is_nowhere() {
                return;
            }
            if needs_block {
                self.open();
                self.body.trace(Point::Before(inst));
            } else {
                self.body.pass_over(Point::Before(inst));
            }
            if self.function.insts[inst].op == Op::Control {
                self.construct(inst);
            } else {
                self.body.instruction(inst);
            }
        }
        // A jump needs no block, and a debugger must not make it one.
        if !self.is_nowhere() && !matches!(self.function.regions[region].terminator, Terminator::Jump(..)) {
            self.open();
        }
        match self.cursor {
            Cursor::Open => self.body.trace(Point::End(region)),
            Cursor::Between(..) => self.body.pass_over(Point::End(region)),
        }
    }

    fn terminator(&mut self, terminator: Terminator) {
        let Terminator::Jump(label, arguments) = terminator else {
            self.open();
            self.cursor = Cursor::Between(Edges::new(), None);
            return match terminator {
                Terminator::Return(result) => self.body.return_value(result),
                _ => self.body.end_invocation(),
            };
        };
        if matches!(self.cursor, Cursor::Between(_, Some(from)) if self.scope_ends.contains(from)) {
            self.scope_ends.insert(label);
        }
        let edges = self.take_edges(self.function.list(arguments));
        self.incoming[label.as_u32() as usize].extend(edges);
    }

    /// The edges that the cursor is on, carrying `arguments`.
    fn take_edges(&mut self, arguments: &[ir::Value]) -> Edges {
        let (mut edges, label) = match std::mem::replace(&mut self.cursor, Cursor::Between(Edges::new(), None)) {
            Cursor::Open => (smallvec::smallvec![self.flow.onward(self.body.code)], None),
            Cursor::Between(edges, label) => (edges, label),
        };
        let count = self.parameter_count(label);
        for edge in &mut edges {
            let carried: Scalars = self.flow.arguments(*edge, count).into();
            self.bind(label, &carried);
            *edge = self.carrying(*edge, arguments);
        }
        edges
    }

    fn carrying(&mut self, edge: Edge, arguments: &[ir::Value]) -> Edge {
        let Body { module, code, values, .. } = &mut *self.body;
        values.prepare(module, &mut code.llvm, arguments);
        let mut scalars = Scalars::new();
        for &argument in arguments {
            match module.constants.get(argument) {
                Some(Constant::Undefined) => {
                    scalars.extend(values.get(argument).iter().map(|&zero| code.llvm.undef(code.llvm.type_of(zero))));
                }
                _ => scalars.extend_from_slice(values.get(argument)),
            }
        }
        self.flow.with_arguments(edge, &scalars)
    }

    /// Adds a way to `next` that is never taken, and that drivers cannot see through.
    fn false_edge(&mut self, next: LabelId) {
        self.open();
        let always = opaque_true(self.body.code);
        let [out, back] = self.flow.branch(self.body.code, always, None);
        let undefined = self.undefined_arguments(next);
        self.incoming[next.as_u32() as usize].push(self.flow.with_arguments(back, &undefined));
        self.cursor = Cursor::Between(smallvec::smallvec![out], None);
    }

    fn undefined_arguments(&mut self, label: LabelId) -> Scalars {
        let types = &self.body.module.types;
        let llvm = &mut self.body.code.llvm;
        let mut scalars = Scalars::new();
        for &parameter in &self.function.labels[label].parameters {
            let ty = self.function.insts[parameter].ty;
            let component = value_type(types, llvm, ty);
            let undefined = llvm.undef(component);
            scalars.extend((0..scalar_count(types, ty)).map(|_| undefined));
        }
        scalars
    }

    fn construct(&mut self, inst: InstId) {
        let construct = self.function.construct(inst);
        let operands = self.function.operands(inst);
        self.body.values.prepare(self.body.module, &mut self.body.code.llvm, operands);
        match construct.kind {
            ConstructKind::If { then, otherwise } => {
                let hint = branch_hint(self.body.code, construct.hint);
                let edges = self.flow.branch(self.body.code, self.body.values.get(operands[0])[0], hint);
                for (edge, region) in edges.into_iter().zip([then, otherwise]) {
                    self.cursor = Cursor::Between(smallvec::smallvec![edge], None);
                    self.region(region);
                }
            }
            ConstructKind::Switch { ref cases } => {
                self.switch(self.body.values.get(operands[0])[0], cases, construct.hint);
                for case in cases {
                    self.resume_at(case.label);
                    self.region(case.body);
                }
            }
            ConstructKind::Scope { body } => {
                self.scope_ends.insert(construct.merge);
                self.region(body);
            }
            ConstructKind::Loop { .. } => self.write_loop(inst),
        }
        self.resume_at(construct.merge);
    }

    /// Ends the current block, with an edge to each case's label.
    fn switch(&mut self, selector: Value, cases: &[Case], hint: Hint) {
        let code = &mut *self.body.code;
        let mut default = 0;
        let mut values = Vec::with_capacity(cases.len());
        let ty = code.llvm.type_of(selector);
        for (case, way) in cases.iter().zip(0..) {
            if case.is_default {
                default = way;
            } else {
                values.extend(case.values.iter().map(|&bits| (code.llvm.scalar(ty, bits), way)));
            }
        }
        let hint = branch_hint(code, hint);
        let edges = match cases {
            [_] => vec![self.flow.onward(code)],
            // Translators to SPIR-V cope with a jump out of a branch better than with one out of a switch.
            [_, _] if (1..=FEW_CASES).contains(&values.len()) => {
                let tests: Scalars = values.iter().map(|it| code.compare(Predicate::Eq, selector, it.0)).collect();
                let is_listed = tests[1..].iter().fold(tests[0], |any, &test| code.binary(BinaryOp::Or, any, test));
                let mut edges = self.flow.branch(code, is_listed, hint);
                edges.rotate_left(1 - default as usize);
                edges.into()
            }
            _ => self.flow.switch(code, selector, cases.len(), (default, values), hint),
        };
        for (case, edge) in cases.iter().zip(edges) {
            let edge = self.carrying(edge, self.function.list(case.arguments));
            self.incoming[case.label.as_u32() as usize].push(edge);
        }
    }

    fn write_loop(&mut self, inst: InstId) {
        let construct = self.function.construct(inst);
        let ConstructKind::Loop { header, body, next, continuing } = construct.kind else { return };
        let entry = self.take_edges(self.function.operands(inst))[0];
        let block = self.flow.enter_new_block(self.body.code, entry);
        let count = self.parameter_count(Some(header));
        let code = &mut *self.body.code;
        let phis: Scalars =
            self.flow.arguments(entry, count).iter().map(|&first| code.phi(code.llvm.type_of(first))).collect();
        self.flow.enter_header(self.body.code, entry, &phis);
        self.bind(Some(header), &phis);
        self.cursor = Cursor::Open;

        self.region(body);
        self.resume_at(next);
        let scope = self.body.code.enter_scope();
        self.instructions(continuing);
        if let (Terminator::Jump(_, arguments), false) =
            (self.function.regions[continuing].terminator, self.is_nowhere())
        {
            // Lanes that take different paths through the body meet again before the next iteration.
            if matches!(&self.cursor, Cursor::Between(edges, _) if edges.len() > 1 || self.flow.is_multiple(edges[0])) {
                self.open();
            }
            self.keep_latch_from_scope_end();
            let back = self.take_edges(self.function.list(arguments))[0];
            self.flow.enter_header(self.body.code, back, &phis);
            let hint = loop_hint(self.body.code, construct.hint);
            self.flow.connect(self.body.code, back, block, hint);
        }
        self.body.code.leave_scope(scope);
    }

    /// Starts a new block for a loop's back edge, if the current one is where a scope ends.
    ///
    /// Otherwise a driver that restores structured control flow takes the early `return` of an inlined function for a
    /// `continue`, and Mesa then carries a second copy of every variable of the loop.
    fn keep_latch_from_scope_end(&mut self) {
        let code = &mut *self.body.code;
        if matches!(self.cursor, Cursor::Open) && self.scope_end_block == Some(code.llvm.current_block()) {
            self.flow.enter_new_block(code, self.flow.onward(code));
        }
    }
}

/// A condition that is true, in the form that drivers know to leave alone.
fn opaque_true(code: &mut Code) -> Value {
    let table = code.break_condition.unwrap_or_else(|| {
        let ty = code.llvm.types.array(TypeId::I32, 1);
        let zeros = code.llvm.zero(ty);
        arrays::initialized(code, "dx.break.cond", zeros, true)
    });
    code.break_condition = Some(table);
    let zero = code.llvm.i32(0);
    let address = code.element(table, zero);
    let value = code.llvm.load(address, 4);
    code.compare_with(Predicate::Eq, value, 0)
}
