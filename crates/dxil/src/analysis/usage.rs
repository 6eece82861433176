//! What must be known of the code before any of it is written.

use super::wave_exits::is_wave_op;
use crate::pointer::pointee;
use cranelift_entity::EntitySet;
use hlslc_ir::{Constant, Function, FunctionId, GlobalId, InstId, Module, NonUniformValues, Op, Shape, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct FunctionUsage {
    /// In the order of first use.
    pub globals: Vec<GlobalId>,
    /// The functions that it calls itself, each once.
    pub callees: Vec<FunctionId>,
    /// The buffers whose counters it changes, by the address of their global or by their `FromHeap`.
    pub counters: FxHashSet<Value>,
    /// In the function, or in one that it calls.
    pub has_wave_ops: bool,
    /// Whether a `RayQuery` is assigned to, so that a variable is not always the same query.
    pub assigns_queries: bool,
    /// What an amplification shader passes to `DispatchMesh`.
    pub mesh_payload: Option<GlobalId>,
    /// The variables and addresses of globals in which a value picks a short vector's component.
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
    /// The functions that are only called from inside the module, each after those that it calls.
    pub internal_functions: Vec<FunctionId>,
    pub used: EntitySet<GlobalId>,
    pub with_counters: EntitySet<GlobalId>,
}

impl Usage {
    pub fn of(module: &Module) -> Self {
        let mut usage = Self::default();
        for root in module.roots() {
            usage.add(module, root);
        }
        usage
    }

    fn add(&mut self, module: &Module, id: FunctionId) {
        let function = &module.functions[id];
        let own = FunctionUsage { non_uniform: NonUniformValues::of(function), ..FunctionUsage::default() };
        let mut scan = Scan { module, function, usage: self, own, seen: EntitySet::new() };
        for inst in function.instructions() {
            scan.instruction(inst);
        }
        let mut own = scan.own;
        for &callee in &own.callees {
            if !self.functions.contains_key(&callee) {
                self.add(module, callee);
                self.internal_functions.push(callee);
            }
            own.has_wave_ops |= self.functions[&callee].has_wave_ops;
        }
        self.functions.insert(id, own);
    }

    pub fn indexes_vectors(&self, module: &Module, global: GlobalId) -> bool {
        let mut roots = self.functions.values().flat_map(|function| &function.indexed_vectors);
        roots.any(|&root| global_at(module, root) == Some(global))
    }

    pub fn is_mesh_payload(&self, global: GlobalId) -> bool {
        self.functions.values().any(|function| function.mesh_payload == Some(global))
    }
}

/// The global whose address `value` is.
pub fn global_at(module: &Module, value: Value) -> Option<GlobalId> {
    match module.constants.get(value) {
        Some(&Constant::Address(global)) => Some(global),
        _ => None,
    }
}

/// The variable, global or heap handle that a pointer or a resource comes from.
pub fn origin(function: &Function, mut value: Value) -> Value {
    while let Some(inst) = function.definition(value).filter(|inst| matches!(inst.op, Op::Access | Op::Load)) {
        value = function.list(inst.operands)[0];
    }
    value
}

struct Scan<'a> {
    module: &'a Module,
    function: &'a Function,
    usage: &'a mut Usage,
    own: FunctionUsage,
    seen: EntitySet<GlobalId>,
}

impl Scan<'_> {
    fn instruction(&mut self, id: InstId) {
        let Self { module, function, .. } = *self;
        let inst = &function.insts[id];
        let operands = function.operands(id);
        for global in operands.iter().filter_map(|&operand| global_at(module, operand)) {
            if self.seen.insert(global) {
                self.own.globals.push(global);
                self.usage.used.insert(global);
            }
        }
        match inst.op {
            Op::Access if operands[1].as_inst().is_some() => {
                if let Type::Vector(_, ..=4) = module.types[pointee(module, function, operands[0])] {
                    self.own.indexed_vectors.insert(origin(function, operands[0]));
                }
            }
            Op::IncrementCounter | Op::DecrementCounter => {
                let buffer = origin(function, operands[0]);
                self.own.counters.insert(buffer);
                if let Some(global) = global_at(module, buffer) {
                    self.usage.with_counters.insert(global);
                }
            }
            Op::Store => {
                let stored = module.types[module.type_of(function, operands[1])];
                self.own.assigns_queries |= matches!(stored, Type::Resource(it) if it.kind.shape() == Shape::RayQuery);
            }
            Op::Call => {
                let callee = function.callee(id);
                if !self.own.callees.contains(&callee) {
                    self.own.callees.push(callee);
                }
            }
            Op::DispatchMesh => self.own.mesh_payload = global_at(module, operands[3]),
            op => self.own.has_wave_ops |= is_wave_op(op),
        }
    }
}
