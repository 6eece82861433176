//! Writes IR functions as LLVM functions of DXIL operations.
//!
//! The IR has been [expanded](crate::expand) and [checked](crate::check), so nothing here decides what a shader means.
//! [`select`] says what each op becomes, [`memory`] follows pointers to the memory that they stand for, and [`control`]
//! turns regions into blocks. What the container must say about the code is recorded on the way, as [`facts`].

mod arguments;
mod arithmetic;
mod arrays;
mod atomics;
mod body;
mod buffers;
mod callees;
mod calls;
mod code;
mod control;
mod facts;
mod flow;
mod graph;
mod handles;
mod image;
mod instruction;
mod lanes;
mod linear;
mod linear_algebra;
mod long_vectors;
mod memory;
mod ray;
mod records;
mod select;
mod stage_io;
mod trace;
mod values;

pub use code::Code;
pub use handles::Symbol;
pub use memory::Memory;
pub use ray::query_flags;
pub use trace::{Binding, Home, Mark, Trace};
pub use values::scalar_constant;

use crate::entry::{Side, Signatures};
use crate::features::{model_for_flags, option_flags};
use crate::flags::ShaderFlags;
use crate::ops::DxOp;
use crate::shader::{FunctionFacts, NodeState};
use crate::{Denormals, Options};
use body::Body;
pub use calls::parameter_orders;
use calls::{Convention, Functions, Passed};
use code::Source;
use hlslc_bitcode::{Attributes, Linkage, TypeId, Value};
use hlslc_ir::{Domain, EntryPoint, FunctionId, GlobalId, MatrixOrder, Mode, Module, Rate, Stage, Storage};
use memory::Place;
use records::{RecordPlace, size_and_alignment};
use rustc_hash::FxHashMap;
use stage_io::StagePlace;

pub struct Writer<'m> {
    module: &'m Module,
    options: &'m Options,
    pub code: Code,
    pub memory: Memory<'m>,
    functions: Functions,
    /// Of the functions that are only called from inside the module.
    pub internal_facts: FxHashMap<FunctionId, FunctionFacts>,
}

impl<'m> Writer<'m> {
    pub fn new(options: &'m Options, code: Code, memory: Memory<'m>) -> Self {
        Self { module: memory.module, options, code, memory, functions: <_>::default(), internal_facts: <_>::default() }
    }

    /// The LLVM type of a payload or of hit attributes.
    fn record_type(&mut self, global: GlobalId) -> TypeId {
        let global = &self.module.globals[global];
        self.memory.records.get(&mut self.code.llvm, global.ty, global.order)
    }

    pub fn record_size(&mut self, global: GlobalId) -> u32 {
        let ty = self.record_type(global);
        size_and_alignment(&self.code.llvm, ty, self.code.has_16_bit_types).0
    }

    /// Writes one of the functions of `entry`, and marks in `signatures` what it uses of them.
    pub fn entry_function(
        &mut self,
        entry: &EntryPoint,
        id: FunctionId,
        symbol: &str,
        signatures: &mut Signatures,
        node: Option<&NodeState>,
    ) -> FunctionFacts {
        let module = self.module;
        self.code.stage = Some(entry.stage);
        self.code.domain_axes = if entry.modes.contains(&Mode::Domain(Domain::Triangle)) { 3 } else { 2 };
        let payloads = entry.payloads.iter().copied();
        let incoming: Vec<_> = payloads.filter(|&it| matches!(module.globals[it].storage, Storage::Ray(_))).collect();
        let mut parameters = Vec::new();
        for &global in &incoming {
            let record = self.record_type(global);
            parameters.push(self.code.llvm.types.pointer(record, 0));
        }
        let ty = self.code.llvm.types.function(TypeId::VOID, &parameters);
        let function = self.begin(id, symbol, ty, Linkage::External);
        if entry.modes.contains(&Mode::WaveOpsIncludeHelperLanes) {
            self.code.llvm.add_string_attribute(function, "waveops-include-helper-lanes", "");
        }

        self.place_stage_variables(id, signatures);
        for (position, &global) in incoming.iter().enumerate() {
            let place = RecordPlace::new(self.code.llvm.parameter(function, position), module.globals[global].order);
            self.memory.locals.insert(global, Place::Record(place));
        }
        for &global in &entry.payloads {
            if entry.stage == Stage::Mesh && matches!(module.globals[global].storage, Storage::MeshPayload) {
                let record = self.record_type(global);
                let pointer = self.code.llvm.types.pointer(record, 0);
                let address = self.code.op_as(DxOp::GetMeshPayload, pointer, &[]);
                self.memory
                    .locals
                    .insert(global, Place::Record(RecordPlace::new(address, module.globals[global].order)));
            }
        }
        self.body(function, id, &[], node);
        self.finish(function, id, symbol, signatures)
    }

    fn place_stage_variables(&mut self, id: FunctionId, signatures: &Signatures) {
        let used = &self.memory.usage.functions[&id].globals;
        let has_branches = !self.module.functions[id].constructs.is_empty();
        for &port in &signatures.ports {
            let global = &self.module.globals[port.global];
            let place = Place::Stage(StagePlace::new(port, global.order));
            // Loading an input here lets every branch share it. What none uses is removed again.
            if has_branches && port.side == Side::Input && port.rate == Rate::Single && used.contains(&port.global) {
                self.memory.load(&mut self.code, &place, global.ty);
            }
            self.memory.locals.insert(port.global, place);
        }
    }

    /// Writes a function that a library exports, or one that was not inlined. It comes after those that it calls.
    pub fn plain_function(
        &mut self,
        id: FunctionId,
        symbol: &str,
        orders: &'m [MatrixOrder],
        linkage: Linkage,
    ) -> FunctionFacts {
        let source = &self.module.functions[id];
        self.code.stage = self.options.profile.stage;
        let parameters = source.parameters.iter().map(|&parameter| source.insts[parameter].ty);
        let ty = Convention { code: &mut self.code, memory: &mut self.memory, orders }
            .function_type(source.result, parameters);
        let function = self.begin(id, symbol, ty, linkage);
        self.functions.defined.insert(id, function);
        self.body(function, id, orders, None);
        self.finish(function, id, symbol, &mut Signatures::default())
    }

    /// Declares a function and starts its first block.
    fn begin(&mut self, id: FunctionId, symbol: &str, ty: TypeId, linkage: Linkage) -> Value {
        let source = &self.module.functions[id];
        let mut attributes = Attributes::empty();
        attributes.set(Attributes::NO_UNWIND, self.code.is_library() || linkage == Linkage::Internal);
        attributes.set(Attributes::NO_INLINE, source.is_noinline);
        let llvm = &mut self.code.llvm;
        let function = llvm.add_function(symbol, ty, linkage, attributes);
        match self.options.denormals {
            Denormals::Any => {}
            Denormals::Preserve => llvm.add_string_attribute(function, "fp32-denorm-mode", "preserve"),
            Denormals::FlushToZero => llvm.add_string_attribute(function, "fp32-denorm-mode", "ftz"),
        }
        let block = llvm.new_block(function);
        llvm.position_at(block);
        self.code.source = Source::at(source.span);
        self.memory.begin_function(&mut self.code, id);
        function
    }

    fn body(&mut self, function: Value, id: FunctionId, orders: &'m [MatrixOrder], node: Option<&NodeState>) {
        let source = &self.module.functions[id];
        let mut passed = self.code.llvm.parameters_of(function);
        let mut body = Body::new(&mut self.code, &mut self.memory, &mut self.functions, id);
        body.node = node;
        body.is_ieee_strict = self.options.is_ieee_strict;
        if body.convention().returns_in_memory(source.result) {
            body.result_place = Some(body.convention().receive_result(source.result, &mut passed));
        }
        for (position, &parameter) in source.parameters.iter().enumerate() {
            match (Convention { orders, ..body.convention() }).receive(
                position,
                source.insts[parameter].ty,
                &mut passed,
            ) {
                Passed::Value(_, scalars) => body.values.set(parameter, &scalars),
                Passed::Pointer(_, place) => body.set_place(parameter, place),
            }
        }
        control::write(&mut body, function);
        self.code.leave_scope(0);
    }

    /// Removes what was written and not used, and gives the facts about the rest.
    fn finish(&mut self, function: Value, id: FunctionId, symbol: &str, signatures: &mut Signatures) -> FunctionFacts {
        let live = self.code.llvm.remove_dead_instructions(function);
        for (_, opcode) in self.code.llvm.instructions(function) {
            self.code.facts.counters.add_instruction(opcode);
        }
        let mut facts = FunctionFacts::new(function, symbol);
        if self.module.functions[id].steps.is_some() {
            facts.trace = Some(self.code.tracer.finish(id, &self.memory, &self.code.llvm, &live));
        }
        self.code.facts.finish(&live, &mut facts, &mut self.memory.resources, signatures);
        if self.options.resources_may_alias || !self.code.has_model(7) {
            facts.flags -= ShaderFlags::RESOURCES_DO_NOT_ALIAS;
        }
        facts.flags |= option_flags(self.options);
        for callee in &self.memory.usage.functions[&id].callees {
            facts.include(&self.internal_facts[callee]);
        }
        facts.first_model = facts.first_model.max(model_for_flags(facts.flags));
        facts
    }
}
