//! What a function touches by name, with all that it calls.
//!
//! Few shaders need this, so it is worked out only for the functions that are asked about.

use cranelift_entity::PrimaryMap;
use hlslc_ir::{Access, Constant, Function, FunctionId, GlobalId, InstId, Module, Op, Storage, Type};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug, Default, Clone)]
pub struct Footprint {
    pub globals: FxHashSet<GlobalId>,
    /// Whether it makes a pointer into any writable buffer.
    pub uses_writable_buffer: bool,
    /// Whether it does so for a buffer that is not plainly one of `globals`: a parameter, say, or a device address.
    pub uses_unnamed_buffer: bool,
    /// Whether it has an op that only an entry point's own function may have.
    pub has_entry_point_op: bool,
}

#[derive(Default)]
pub struct Footprints(FxHashMap<FunctionId, Footprint>);

impl Footprints {
    /// The functions must be known to nest within the limit, without recursion.
    pub fn of(&mut self, module: &Module, functions: &PrimaryMap<FunctionId, Function>, id: FunctionId) -> &Footprint {
        if !self.0.contains_key(&id) {
            let function = &functions[id];
            let mut footprint = Footprint::default();
            for inst in function.instructions().filter(|&inst| !function.insts[inst].op.is_note()) {
                footprint.add_instruction(module, function, inst);
                if function.insts[inst].op == Op::Call {
                    footprint.add_all(self.of(module, functions, function.callee(inst)));
                }
            }
            self.0.insert(id, footprint);
        }
        &self.0[&id]
    }
}

impl Footprint {
    fn add_all(&mut self, other: &Self) {
        self.globals.extend(&other.globals);
        self.uses_writable_buffer |= other.uses_writable_buffer;
        self.uses_unnamed_buffer |= other.uses_unnamed_buffer;
        self.has_entry_point_op |= other.has_entry_point_op;
    }

    fn add_instruction(&mut self, module: &Module, function: &Function, inst: InstId) {
        let op = function.insts[inst].op;
        let operands = function.operands(inst);
        for &operand in operands {
            if let Some(&Constant::Address(global)) = module.constants.get(operand) {
                self.globals.insert(global);
            }
        }
        let is_for_entry_point = !op.availability().stages.contains(None);
        self.has_entry_point_op |= is_for_entry_point || matches!(op, Op::SpirvMode | Op::SpirvModeId);

        if !matches!(op, Op::BufferContents | Op::BufferAt | Op::AddressAt) {
            return;
        }
        let buffer = operands[0];
        if matches!(module.types[module.type_of(function, buffer)], Type::Resource(it) if it.kind.access() == Access::Read)
        {
            return;
        }
        let source = function.operands_if(Op::Load, buffer).and_then(|load| module.global_behind(function, load[0]));
        self.uses_writable_buffer = true;
        self.uses_unnamed_buffer |=
            !source.is_some_and(|it| matches!(module.globals[it].storage, Storage::Resource(_)));
    }
}
