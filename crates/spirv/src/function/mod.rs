//! Writes a function's body.
//!
//! An instruction that only rearranges values or computes a pointer is *deferred*: its users may absorb it (into a
//! shuffle, a longer access chain, an operand of either sign), and it is written, at its own place, only if one
//! of them asks for its id.

mod address;
mod aggregate;
mod arithmetic;
mod barrier;
mod code;
mod control;
mod image;
mod inline;
mod math;
mod memory;
mod node;
mod pieces;
mod pointer;
mod ray;
mod stage;
mod steps;
mod wave;

pub use barrier::orders_output_records;

use crate::binary::{Id, Words};
use crate::debug::Debug;
use crate::form::Form;
use crate::variables::Variables;
use crate::writer::Writer;
use code::Code;
use hlslc_ir::{
    EntryPoint, Flags, Function, FunctionId, InFamily, Inst, InstId, Mode, Module, NonUniformValues, Op, Scalar, Stage,
    Type, TypeId, Value, ValueKind, family,
};
use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionControl, Op as Spv, StorageClass};

/// For the ops that never get here: the optimiser or the expansion has replaced them, or the checks have refused them.
#[cold]
fn replaced_earlier(op: Op) -> ! {
    unreachable!("'{}' is left in a finished module", op.name())
}

/// What a body turned out to need of its entry point.
#[derive(Debug, Clone, Default)]
pub struct Needs {
    /// Execution modes that the code spells out: the instruction, and its operands after the entry point.
    pub modes: Vec<(Spv, Words)>,
    pub derivatives: bool,
    pub quads: bool,
    /// Whether it touches a rasteriser-ordered view.
    pub interlock: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct Written {
    /// 0 while the instruction is deferred.
    id: Id,
    /// Where it stands in the code, and among the instructions that stand there.
    position: u32,
    sequence: u32,
}

pub struct Body<'w, 'a> {
    module: &'a Module,
    function: &'a Function,
    stage: Stage,
    modes: &'w [Mode],
    /// The id of each `[noinline]` function that the entry point reaches.
    callees: &'w FxHashMap<FunctionId, Id>,
    writer: &'w mut Writer<'a>,
    variables: &'w mut Variables<'a>,
    debug: &'w mut Debug<'a>,
    marks: Vec<steps::Mark>,
    code: Code,
    flow: control::Flow,
    written: Vec<Written>,
    sequence: u32,
    non_uniform: NonUniformValues,
    /// Whether some input is read at a vertex that is not a constant.
    picks_vertex: bool,
    /// What an instruction gave before it was adapted: an aggregate with its layout, a bare device pointer.
    loaded: FxHashMap<InstId, (Id, Form)>,
    /// By the resource that is taken from a descriptor heap, and the type that it is seen as.
    heap_pointers: FxHashMap<(Value, Id), Id>,
    /// A function that only stops the invocation, if one is called.
    killer: Option<Id>,
    needs: Needs,
}

/// Writes an entry point's or an export's function as `id`, and then the `[noinline]` functions that it reaches.
pub fn write<'a>(
    writer: &mut Writer<'a>,
    variables: &mut Variables<'a>,
    debug: &mut Debug<'a>,
    root: FunctionId,
    entry: Option<&EntryPoint>,
    id: Id,
) -> Needs {
    let module = writer.module;
    let call_tree = module.call_tree(root);
    let callees = call_tree.iter().filter(|&&it| it != root).map(|&callee| (callee, writer.binary.id())).collect();
    let mut needs = Needs::default();
    for &current in call_tree.iter().rev() {
        let function = &module.functions[current];
        let first_block = writer.binary.id();
        let mut body = Body {
            module,
            function,
            stage: entry.map_or(Stage::Compute, |entry| entry.stage),
            modes: entry.map_or(&[], |entry| &entry.modes),
            callees: &callees,
            writer,
            variables,
            debug,
            marks: Vec::new(),
            code: Code::new(function.insts.len()),
            flow: control::Flow::new(function, first_block),
            written: vec![Written::default(); function.insts.len()],
            sequence: 0,
            non_uniform: NonUniformValues::of(function),
            picks_vertex: false,
            loaded: FxHashMap::default(),
            heap_pointers: FxHashMap::default(),
            killer: None,
            needs,
        };
        if current == root {
            body.code_of(id, entry);
        } else {
            let id = body.callees[&current];
            body.writer.binary.name(id, body.writer.names.name(function.name));
            body.code_of(id, None);
        }
        needs = body.finish(first_block);
    }
    needs
}

fn write_killer(writer: &mut Writer, id: Id) {
    let void = writer.ty(TypeId::VOID);
    let (signature, block) = (writer.binary.intern(Spv::TypeFunction, None, &[void]), writer.binary.id());
    let functions = &mut writer.binary.functions;
    functions.result(Spv::Function, void, id, &[FunctionControl::NONE.bits(), signature]);
    functions.write(Spv::Label, &[block]);
    functions.write(Spv::Kill, &[]);
    functions.write(Spv::FunctionEnd, &[]);
}

impl<'a> Body<'_, 'a> {
    /// `entry` is the entry point whose own function this is.
    fn code_of(&mut self, id: Id, entry: Option<&EntryPoint>) {
        self.header(id);
        self.mark(None);
        self.region(Function::BODY);
        if let Some(entry) = entry {
            self.touch_ignored(entry);
        }
        if self.needs.interlock && !self.function.is_noinline {
            self.interlock();
        }
        self.write_steps(id, entry.is_some());
    }

    fn finish(self, first_block: Id) -> Needs {
        let functions = &mut self.writer.binary.functions;
        functions.write(Spv::Label, &[first_block]);
        self.code.finish(functions);
        functions.write(Spv::FunctionEnd, &[]);
        if let Some(id) = self.killer {
            write_killer(self.writer, id);
        }
        self.needs
    }

    /// Opens the function. An entry point's has no parameters.
    fn header(&mut self, id: Id) {
        let mut types = Words::from_slice(&[self.writer.ty(self.function.result)]);
        for &parameter in &self.function.parameters {
            types.push(self.local_type(self.function.insts[parameter].ty));
        }
        let binary = &mut self.writer.binary;
        let signature = binary.intern(Spv::TypeFunction, None, &types);
        let control = if self.function.is_noinline { FunctionControl::DONT_INLINE } else { FunctionControl::NONE };
        binary.functions.result(Spv::Function, types[0], id, &[control.bits(), signature]);
        for (&parameter, &ty) in self.function.parameters.iter().zip(&types[1..]) {
            let id = binary.id();
            binary.functions.result(Spv::FunctionParameter, ty, id, &[]);
            self.written[parameter.as_u32() as usize].id = id;
        }
    }

    /// The type of a value, or of a pointer to one of the function's variables.
    fn local_type(&mut self, ty: TypeId) -> Id {
        let Some(pointee) = self.module.types.pointee(ty) else { return self.writer.ty(ty) };
        let pointee = self.writer.ty(pointee);
        self.writer.binary.pointer_type(StorageClass::Function, pointee)
    }

    fn inst(&mut self, id: InstId) {
        let inst = &self.function.insts[id];
        let operands = self.function.list(inst.operands);
        self.writer.binary.features.span = inst.span;
        let is_deferred = self.is_deferred(inst, operands);
        if self.debug.has_lines() {
            self.locate(id, is_deferred);
        }
        // Odd numbers are for what must precede a deferred instruction.
        self.sequence += 2;
        let result = if is_deferred { 0 } else { self.translate(id, inst, operands) };
        let (position, sequence) = (self.code.section.position() as u32, self.sequence);
        self.written[id.as_u32() as usize] = Written { id: result, position, sequence };
    }

    fn is_deferred(&self, inst: &Inst, operands: &[Value]) -> bool {
        match inst.op {
            Op::Construct | Op::Extract | Op::Swizzle | Op::Access | Op::BufferContents | Op::AddressAt => true,
            Op::CastAddress => true,
            Op::Not => inst.ty == TypeId::BOOL && !self.is_pending(operands[0]),
            Op::Load => matches!(self.module.types[inst.ty], Type::Resource(_)),
            Op::Convert | Op::Bitcast => self.changes_only_sign(inst) && !self.is_pending_cast(operands[0]),
            _ => false,
        }
    }

    /// Gives the result's id, or 0 if there is none yet.
    fn translate(&mut self, id: InstId, inst: &Inst, operands: &'a [Value]) -> Id {
        match inst.op.in_family() {
            InFamily::Structure(op) => self.structure(op, id, inst, operands),
            InFamily::Aggregate(op) => self.aggregate(op, id, inst, operands),
            InFamily::Memory(op) => self.memory(op, id, inst, operands),
            InFamily::Atomic(op) => self.atomic(op, inst, operands),
            InFamily::Arithmetic(op) => self.arithmetic(op, inst, operands),
            InFamily::Math(op) => self.math(op, inst, operands),
            InFamily::Geometry(op) => self.geometry(op, inst, operands),
            InFamily::Image(op) => self.image(op, inst, operands),
            InFamily::Pixel(op) => self.pixel(op, inst, operands),
            InFamily::Barrier(op) => self.barrier(op, id),
            InFamily::Wave(op) => self.wave(op, inst, operands),
            InFamily::Primitive(op) => self.primitive(op, inst, operands),
            InFamily::RayTracing(op) => self.ray_tracing(op, inst, operands),
            InFamily::RayState(op) => self.ray_state(op, inst, operands),
            InFamily::RayQuery(op) => self.ray_query(op, inst, operands),
            InFamily::Vulkan(op) => self.vulkan(op, inst, operands),
            InFamily::HitObject(_) | InFamily::LinAlg(_) | InFamily::Debugger(_) => replaced_earlier(inst.op),
            InFamily::Node(op) => self.node(op, inst, operands),
        }
    }

    fn structure(&mut self, op: family::Structure, id: InstId, inst: &Inst, operands: &'a [Value]) -> Id {
        use family::Structure::*;
        match op {
            Control => self.control(id, operands),
            Call => {
                let mut words = Words::from_slice(&[self.callees[&self.function.callee(id)]]);
                for &argument in operands {
                    let is_pointer = self.module.types.pointee(self.type_of(argument)).is_some();
                    words.push(if is_pointer { self.pointer(argument).0 } else { self.value(argument) });
                }
                self.emit(Spv::FunctionCall, inst.ty, &words)
            }
            CallImport => self.writer.fail("SPIR-V cannot call a function that the library does not define"),
            NonUniform => self.value(operands[0]),
            Stop => self.stop(),
            Parameter | Declare | Precise => replaced_earlier(inst.op),
        }
    }

    #[inline]
    fn value(&mut self, value: Value) -> Id {
        match value.kind() {
            ValueKind::Constant(constant) => self.writer.constant(constant),
            ValueKind::Inst(inst) => match self.written[inst.as_u32() as usize].id {
                0 => self.write_deferred(inst),
                id => id,
            },
        }
    }

    fn values(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn write_deferred(&mut self, id: InstId) -> Id {
        let inst = &self.function.insts[id];
        self.at_definition(id, |body| match body.loaded.get(&id) {
            Some(&(loaded, form)) => body.change_form(loaded, form, Form::plain(inst.ty)),
            None => body.translate(id, inst, body.function.list(inst.operands)),
        })
    }

    /// The id of a deferred instruction. The first call has `write` make it, where the instruction stands.
    fn at_definition(&mut self, inst: InstId, write: impl FnOnce(&mut Self) -> Id) -> Id {
        let index = inst.as_u32() as usize;
        if self.written[index].id == 0 {
            let outer = self.code.begin_insertion();
            self.written[index].id = write(self);
            self.code.end_insertion(outer, self.written[index].position, self.written[index].sequence);
        }
        self.written[index].id
    }

    /// Whether `value` has no id yet, so that going round it may save an instruction.
    fn is_pending(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.written[inst.as_u32() as usize].id == 0)
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    /// The component type of a scalar, vector or matrix.
    fn scalar(&self, ty: TypeId) -> Scalar {
        self.module.types.scalar_of(ty).expect("the type is numeric")
    }

    /// An instruction whose result has the SPIR-V type `ty`.
    #[inline]
    fn emit_as(&mut self, op: Spv, ty: Id, operands: &[u32]) -> Id {
        let id = self.writer.binary.id();
        self.code.section.result(op, ty, id, operands);
        id
    }

    fn emit(&mut self, op: Spv, ty: TypeId, operands: &[u32]) -> Id {
        let result_type = self.writer.ty(ty);
        let id = self.emit_as(op, result_type, operands);
        if self.writer.is_relaxed(ty) {
            self.writer.binary.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        id
    }

    /// An instruction with the type of `inst`, which a driver may not fuse with another if `inst` is precise.
    fn emit_exact(&mut self, op: Spv, inst: &Inst, operands: &[u32]) -> Id {
        let id = self.emit(op, inst.ty, operands);
        if self.is_precise(inst) && self.scalar(inst.ty).is_float() {
            self.writer.binary.decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }

    fn is_precise(&self, inst: &Inst) -> bool {
        inst.flags.contains(Flags::PRECISE) || self.writer.request.ieee_strict
    }

    /// An instruction without a result. Gives 0.
    fn effect(&mut self, op: Spv, operands: &[u32]) -> Id {
        self.code.section.write(op, operands);
        0
    }

    /// An instruction of an extended set.
    fn extended(&mut self, set: &'a str, op: u32, ty: TypeId, operands: &[Id]) -> Id {
        let mut words = Words::from_slice(&[self.writer.binary.import(set), op]);
        words.extend_from_slice(operands);
        self.emit(Spv::ExtInst, ty, &words)
    }

    fn glsl(&mut self, op: spirv::GlslStd450Op, ty: TypeId, operands: &[Id]) -> Id {
        self.extended("GLSL.std.450", op as u32, ty, operands)
    }

    fn u32(&mut self, value: u32) -> Id {
        self.writer.binary.u32(value)
    }
}
