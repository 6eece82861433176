//! What must be known of the code before any of it is emitted.

use super::wave_exits::is_wave_op;
use cranelift_entity::EntitySet;
use hlslc_ir::{Constant, Function, FunctionId, GlobalId, InstId, Module, NonUniformValues, Op, RegionId, Type, Value};
use hlslc_source::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct FunctionUsage {
    /// In the order of first use.
    pub globals: Vec<GlobalId>,
    /// How the counter of each buffer moves, by the address of its global or by its `FromHeap`.
    pub counters: FxHashMap<Value, (Op, Span)>,
    pub asks_if_helper: bool,
    pub has_wave_ops: bool,
    /// Whether a `RayQuery` is assigned to, so that a variable is not always the same query.
    pub assigns_queries: bool,
    /// The variables and addresses of globals in which a value picks a vector's component.
    indexed_vectors: FxHashSet<Value>,
    pub non_uniform: NonUniformValues,
}

impl FunctionUsage {
    pub fn indexes_vectors(&self, root: Value) -> bool {
        self.indexed_vectors.contains(&root)
    }
}

#[derive(Default)]
pub struct Usage {
    pub functions: FxHashMap<FunctionId, FunctionUsage>,
    pub used: EntitySet<GlobalId>,
    pub with_counters: EntitySet<GlobalId>,
    /// What an amplification shader passes to `DispatchMesh`.
    pub payloads: Vec<GlobalId>,
}

impl Usage {
    pub fn of(module: &Module, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut usage = Self::default();
        for id in module.roots() {
            let function = &module.functions[id];
            let mut scan =
                Scan { module, function, usage: &mut usage, own: <_>::default(), seen: <_>::default(), diagnostics };
            scan.region(Function::BODY);
            let own = FunctionUsage { non_uniform: NonUniformValues::of(function), ..scan.own };
            usage.functions.insert(id, own);
        }
        usage
    }

    pub fn indexes_vectors(&self, module: &Module, global: GlobalId) -> bool {
        let mut roots = self.functions.values().flat_map(|function| &function.indexed_vectors);
        roots.any(|&root| module.constants.get(root) == Some(&Constant::Address(global)))
    }
}

struct Scan<'a> {
    module: &'a Module,
    function: &'a Function,
    usage: &'a mut Usage,
    own: FunctionUsage,
    seen: EntitySet<GlobalId>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Scan<'_> {
    fn region(&mut self, region: RegionId) {
        for &id in &self.function.regions[region].insts {
            self.instruction(id);
        }
    }

    fn global(&self, value: Value) -> Option<GlobalId> {
        match self.module.constants.get(value) {
            Some(&Constant::Address(global)) => Some(global),
            _ => None,
        }
    }

    /// The variable, global or heap handle that a pointer or a resource comes from.
    fn root(&self, mut value: Value) -> Value {
        while let Some(inst) = self.function.definition(value).filter(|inst| matches!(inst.op, Op::Access | Op::Load)) {
            value = self.function.list(inst.operands)[0];
        }
        value
    }

    fn instruction(&mut self, id: InstId) {
        let (inst, operands) = (&self.function.insts[id], self.function.operands(id));
        for &operand in operands {
            if let Some(global) = self.global(operand).filter(|&global| self.seen.insert(global)) {
                self.own.globals.push(global);
                self.usage.used.insert(global);
            }
        }
        match inst.op {
            Op::Control => {
                self.function.construct(id).kind.regions().into_iter().for_each(|region| self.region(region))
            }
            Op::Access if operands[1].as_inst().is_some() => {
                let types = &self.module.types;
                let pointee = types.pointee(self.module.type_of(self.function, operands[0]));
                if pointee.is_some_and(|pointee| matches!(types[pointee], Type::Vector(..))) {
                    self.own.indexed_vectors.insert(self.root(operands[0]));
                }
            }
            Op::IncrementCounter | Op::DecrementCounter => self.counter(self.root(operands[0]), inst.op, inst.span),
            Op::Store => {
                let stored = self.module.types[self.module.type_of(self.function, operands[1])];
                self.own.assigns_queries |= matches!(stored, Type::Resource(_));
            }
            Op::IsHelperLane => self.own.asks_if_helper = true,
            Op::DispatchMesh => self.usage.payloads.extend(self.global(operands[3])),
            op => self.own.has_wave_ops |= is_wave_op(op),
        }
    }

    fn counter(&mut self, buffer: Value, op: Op, span: Span) {
        if let Some(global) = self.global(buffer) {
            self.usage.with_counters.insert(global);
        }
        let &mut (first, first_span) = self.own.counters.entry(buffer).or_insert((op, span));
        if first != op && self.global(buffer).is_some() {
            let error = Diagnostic::error(span, "a shader cannot both increment and decrement a buffer's counter");
            self.diagnostics.push(error.with_note(first_span, "it goes the other way here"));
        }
    }
}
