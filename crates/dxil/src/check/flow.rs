//! The rules about the paths through a function.

use super::{Errors, forbid};
use crate::analysis::usage::global_at;
use cranelift_entity::{EntitySet, SecondaryMap};
use hlslc_ir::{
    ConstructKind, EntryPoint, Function, InstId, LabelId, Module, Op, RegionId, Stage, Storage, Terminator, Value,
};
use hlslc_source::{Diagnostic, Span};

/// Reports each loop that no jump or return leaves.
pub fn loops_end(function: &Function, errors: &mut Errors) {
    if !function.constructs.is_empty() {
        LoopExits { function, depths: SecondaryMap::new(), errors }.region(Function::BODY, 0);
    }
}

struct LoopExits<'a, 'e> {
    function: &'a Function,
    /// How many loops are around each label.
    depths: SecondaryMap<LabelId, usize>,
    errors: &'a mut Errors<'e>,
}

impl LoopExits<'_, '_> {
    /// Gives the fewest loops that are around any place which a region inside `depth` loops can go to.
    fn region(&mut self, id: RegionId, depth: usize) -> usize {
        let region = &self.function.regions[id];
        let is_control = |inst: &InstId| self.function.insts[*inst].op == Op::Control;
        let mut outermost = depth;
        for &inst in region.insts.iter().filter(|inst| is_control(inst)) {
            outermost = outermost.min(self.construct(inst, depth));
        }
        match region.terminator {
            Terminator::Jump(label, _) => outermost.min(self.depths[label]),
            Terminator::Unreachable if region.insts.last().is_some_and(is_control) => outermost,
            Terminator::Unreachable | Terminator::Return(_) => 0,
        }
    }

    fn construct(&mut self, inst: InstId, depth: usize) -> usize {
        let construct = self.function.construct(inst);
        self.depths[construct.merge] = depth;
        let mut inner = depth;
        match construct.kind {
            ConstructKind::Loop { header, next, .. } => {
                inner += 1;
                self.depths[header] = inner;
                self.depths[next] = inner;
            }
            ConstructKind::Switch { ref cases } => {
                for case in cases {
                    self.depths[case.label] = depth;
                }
            }
            ConstructKind::If { .. } | ConstructKind::Scope { .. } => {}
        }
        let mut outermost = inner;
        for region in construct.kind.regions() {
            let is_unused = self.function.regions[region].insts.is_empty()
                && self.function.regions[region].terminator == Terminator::Unreachable;
            if !is_unused {
                outermost = outermost.min(self.region(region, inner));
            }
        }
        if outermost > depth {
            let span = self.function.insts[inst].span;
            self.errors.report(span, forbid("this loop never ends, which DXIL does not allow"));
        }
        outermost
    }
}

/// Reports each use of a node's records after they were sent on. `completed` are those that were, before the region.
pub fn records_stay_open(function: &Function, region: RegionId, completed: &mut Vec<Value>, errors: &mut Errors) {
    let outer = completed.len();
    for &id in &function.regions[region].insts {
        let inst = &function.insts[id];
        let records = match (inst.op, function.operands(id)) {
            (Op::OutputComplete | Op::ResourceBarrier, &[records, ..]) => Some(records),
            (Op::Access, &[base, _]) => function.operands_if(Op::BufferContents, base).map(|operands| operands[0]),
            _ => None,
        };
        if records.is_some_and(|records| completed.contains(&records)) {
            errors.report(inst.span, forbid("these records cannot be used after OutputComplete"));
        }
        if inst.op == Op::OutputComplete {
            completed.extend(records);
        } else if inst.op == Op::Control {
            for inner in function.construct(id).kind.regions() {
                records_stay_open(function, inner, completed, errors);
            }
        }
    }
    completed.truncate(outer);
}

/// An amplification shader must dispatch once, and a mesh shader must give its counts before any output.
pub fn mesh_calls(module: &Module, entry: &EntryPoint) -> Result<(), Diagnostic> {
    let function = &module.functions[entry.function];
    let is_output = |pointer| {
        global_at(module, function.root_of(pointer))
            .is_some_and(|it| matches!(module.globals[it].storage, Storage::Output(_) | Storage::PrimitiveIndices))
    };
    let (span, message) = match entry.stage {
        Stage::Amplification => match places_of(function, Op::DispatchMesh)[..] {
            [] => (entry.span, "an amplification shader must call DispatchMesh"),
            [_] if !PathsAround::search(function, Op::DispatchMesh).returns => return Ok(()),
            [.., call] => (call, "DispatchMesh must be called once, by every thread"),
        },
        Stage::Mesh => match places_of(function, Op::SetMeshOutputCounts)[..] {
            [_, call, ..] => (call, "SetMeshOutputCounts may be called in only one place"),
            ref calls => {
                let stores = PathsAround::search(function, Op::SetMeshOutputCounts).stores;
                if !stores.into_iter().any(is_output) {
                    return Ok(());
                }
                let span = calls.first().copied().unwrap_or(entry.span);
                (span, "SetMeshOutputCounts must come before the outputs are written, on every path")
            }
        },
        _ => return Ok(()),
    };
    Err(Diagnostic::error(span, message))
}

fn places_of(function: &Function, op: Op) -> Vec<Span> {
    function.instructions().map(|id| &function.insts[id]).filter(|inst| inst.op == op).map(|inst| inst.span).collect()
}

/// What control can get to without passing an op.
struct PathsAround<'a> {
    function: &'a Function,
    op: Op,
    labels: EntitySet<LabelId>,
    /// The pointers that are stored to.
    stores: Vec<Value>,
    returns: bool,
}

impl<'a> PathsAround<'a> {
    fn search(function: &'a Function, op: Op) -> Self {
        let mut paths = Self { function, op, labels: EntitySet::new(), stores: Vec::new(), returns: false };
        paths.region(Function::BODY);
        paths
    }

    fn region(&mut self, id: RegionId) {
        let region = &self.function.regions[id];
        let mut before_block = self.stores.len();
        for &inst in &region.insts {
            match self.function.insts[inst].op {
                Op::Store => self.stores.push(self.function.operands(inst)[0]),
                Op::Control if self.passes_through(inst) => before_block = self.stores.len(),
                Op::Control => return,
                // The validator reasons about basic blocks, so the op counts from the start of its own.
                op if op == self.op => return self.stores.truncate(before_block),
                _ => {}
            }
        }
        match region.terminator {
            Terminator::Jump(label, _) => _ = self.labels.insert(label),
            Terminator::Return(_) => self.returns = true,
            Terminator::Unreachable => {}
        }
    }

    fn passes_through(&mut self, control: InstId) -> bool {
        let construct = self.function.construct(control);
        if let ConstructKind::Loop { body, next, continuing, .. } = construct.kind {
            self.region(body);
            if self.labels.contains(next) {
                self.region(continuing);
            }
        } else {
            for region in construct.kind.regions() {
                self.region(region);
            }
        }
        self.labels.contains(construct.merge)
    }
}
