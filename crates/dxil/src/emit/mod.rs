//! Turns IR functions into LLVM functions of DXIL operations.

mod arithmetic;
mod arrays;
mod body;
mod buffers;
mod callees;
mod calls;
mod code;
mod control;
mod flow;
mod graph;
mod handles;
mod image;
mod lanes;
mod linear;
mod memory;
mod ray;
mod records;
mod scalars;
mod stage_io;
mod values;

pub use arrays::GROUP_SHARED_SPACE;
pub use code::{Code, Handle};
pub use handles::Symbol;
pub use lanes::{barrier_mode, barrier_needs_group, barrier_semantics, barrier_stages, legacy_barrier_mode};
pub use memory::Memory;
pub use records::size_and_alignment;

use crate::analysis::usage::Usage;
use crate::entry::{Side, Signatures};
use crate::ops::DxOp;
use crate::shader::NodeState;
use crate::{Denormals, Options};
use body::Body;
use calls::Convention;
use hlslc_bitcode::{Attributes, Linkage, TypeId, Value};
use hlslc_ir::{EntryPoint, FunctionId, GlobalId, Mode, Module, Rate, Stage, Storage};
use memory::Place;
use records::RecordPlace;
use stage_io::StagePlace;

pub struct Emitter<'m> {
    pub module: &'m Module,
    pub usage: &'m Usage,
    pub options: &'m Options,
    pub code: Code<'m>,
    pub memory: Memory<'m>,
    /// Of the entry point that is being emitted.
    pub node: Option<NodeState>,
}

impl Emitter<'_> {
    /// The LLVM type of a payload or of hit attributes.
    pub fn record_type(&mut self, global: GlobalId) -> TypeId {
        let global = &self.module.globals[global];
        self.memory.records.get(&mut self.code.llvm, global.ty, global.order)
    }

    /// Emits one of the functions of `entry`.
    pub fn entry_function(&mut self, entry: &EntryPoint, id: FunctionId, name: &str, signatures: &Signatures) -> Value {
        let module = self.module;
        let incoming =
            || entry.payloads.iter().copied().filter(|&it| matches!(module.globals[it].storage, Storage::Ray(_)));
        let pointer = |global| {
            let ty = self.record_type(global);
            self.code.llvm.types.pointer(ty, 0)
        };
        let parameters: Vec<_> = incoming().map(pointer).collect();
        let ty = self.code.llvm.types.function(TypeId::VOID, &parameters);
        let function = self.begin(name, ty, id);
        if entry.modes.contains(&Mode::WaveOpsIncludeHelperLanes) {
            self.code.llvm.add_string_attribute(function, "waveops-include-helper-lanes", "");
        }
        let (used, has_branches) = (&self.usage.functions[&id].globals, !module.functions[id].constructs.is_empty());
        for &port in &signatures.ports {
            let definition = &module.globals[port.global];
            let place = Place::Stage(StagePlace::new(port, &module.types, definition.ty, definition.order));
            // Loading an input here lets every branch share it. What none uses is removed again.
            if has_branches && port.side == Side::Input && port.rate == Rate::Single && used.contains(&port.global) {
                self.memory.load(&mut self.code, &place, definition.ty, &mut <_>::default());
            }
            self.memory.globals.insert(port.global, place);
        }
        for (position, global) in incoming().enumerate() {
            let place = RecordPlace::new(self.code.llvm.parameter(function, position), module.globals[global].order);
            self.memory.globals.insert(global, Place::Record(place));
        }
        if let Some(payload) = mesh_payload(module, entry).filter(|_| entry.stage == Stage::Mesh) {
            let ty = self.record_type(payload);
            let pointer = self.code.llvm.types.pointer(ty, 0);
            let place =
                RecordPlace::new(self.code.op_as(DxOp::GetMeshPayload, pointer, &[]), module.globals[payload].order);
            self.memory.globals.insert(payload, Place::Record(place.read_only()));
        }
        self.body(function, id, signatures)
    }

    /// Emits a function that a library offers to others. `None` if there was an error.
    pub fn exported_function(&mut self, id: FunctionId, name: &str) -> Option<Value> {
        let (source, errors) = (&self.module.functions[id], self.code.diagnostics.len());
        self.code.span = source.span;
        let mut convention = Convention { module: self.module, code: &mut self.code, memory: &mut self.memory };
        let ty = convention.function_type(source.result, source.parameters.iter().map(|&it| source.insts[it].ty));
        let function = (self.code.diagnostics.len() == errors).then(|| self.begin(name, ty, id))?;
        self.body(function, id, &Signatures::default());
        (self.code.diagnostics.len() == errors).then_some(function)
    }

    fn body(&mut self, function: Value, id: FunctionId, signatures: &Signatures) -> Value {
        let (module, source) = (self.module, &self.module.functions[id]);
        let mut body =
            Body::new(&mut self.code, &mut self.memory, (module, source), &self.usage.functions[&id], signatures);
        body.node = self.node.as_ref();
        body.is_ieee_strict = self.options.is_ieee_strict;
        body.result_address =
            calls::returns_in_memory(module, source.result).then(|| body.code.llvm.parameter(function, 0));
        for (&parameter, position) in source.parameters.iter().zip(usize::from(body.result_address.is_some())..) {
            let (ty, passed) = (source.insts[parameter].ty, body.code.llvm.parameter(function, position));
            if let Some(pointee) = module.types.pointee(ty) {
                let place = body.convention().place(passed, pointee);
                body.set_place(parameter, place);
            } else {
                let mut scalars = <_>::default();
                body.convention().unwrap(ty, passed, &mut scalars);
                body.values.set(parameter, &scalars);
            }
        }
        control::emit(&mut body, function);
        self.code.leave_scope(0);
        self.code.llvm.remove_dead_instructions(function);
        function
    }

    /// Declares a function and starts its first block.
    fn begin(&mut self, name: &str, ty: TypeId, id: FunctionId) -> Value {
        let llvm = &mut self.code.llvm;
        let attributes = if self.options.profile.stage.is_none() { Attributes::NO_UNWIND } else { Attributes::empty() };
        llvm.set_origin(self.module.functions[id].span.start());
        let function = llvm.add_function(name, ty, Linkage::External, attributes);
        match self.options.denormals {
            Denormals::Any => {}
            Denormals::Preserve => llvm.add_string_attribute(function, "fp32-denorm-mode", "preserve"),
            Denormals::FlushToZero => llvm.add_string_attribute(function, "fp32-denorm-mode", "ftz"),
        }
        let block = llvm.new_block(function);
        llvm.position_at(block);
        self.code.function = Some(function);
        (self.code.span, self.code.is_precise) = (self.module.functions[id].span, false);
        self.memory.begin_function(&mut self.code, &self.usage.functions[&id].globals);
        function
    }
}

fn mesh_payload(module: &Module, entry: &EntryPoint) -> Option<GlobalId> {
    entry.payloads.iter().copied().find(|&global| matches!(module.globals[global].storage, Storage::MeshPayload))
}
