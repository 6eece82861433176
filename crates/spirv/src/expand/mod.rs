//! Rewrites, as IR, what SPIR-V cannot say. The optimiser's last rebuild folds what comes out.

mod buffer;
mod descriptor;
mod image;
mod numeric;
mod nvidia_mesh;
mod raw_buffer;
mod ray_query;
mod stage;
mod stage_types;

use crate::Options;
use crate::path::{Path, Root};
use crate::signature::Signatures;
use hlslc_interface::layout::Layouts;
use hlslc_interface::vulkan::Usage;
use hlslc_ir::{
    Builder, Family, Function, Inst, Module, Op, Scalar, Stage, Storage, Target, Type, TypeId, Value, Values,
};
use hlslc_source::Diagnostic;

/// An instruction that is up for replacement.
struct Subject {
    op: Op,
    ty: TypeId,
    operands: smallvec::SmallVec<[Value; 12]>,
}

/// A replacement, nothing if the instruction stays, or why there can be neither.
type Outcome = Result<Option<Value>, &'static str>;

struct Expander<'a> {
    options: &'a Options,
    layouts: Layouts,
    stages: stage::Adapters,
    payloads: nvidia_mesh::Payloads,
    usage: Usage,
    /// Whether the shader has `CheckAccessFullyMapped`, once that has mattered.
    asks_residency: Option<bool>,
    errors: Vec<Diagnostic>,
}

/// Also finds out which counters and heaps the code uses.
pub fn run(module: &mut Module, signatures: &mut Signatures, options: &Options) -> Result<Usage, Vec<Diagnostic>> {
    for id in module.functions_in_use() {
        hlslc_opt::edit(module, id, ray_query::merge_copies).map_err(|error| vec![error])?;
    }
    claim_mesh_payloads(module);
    let mut adapters = stage_types::adapt(module, signatures, options).map_err(|error| vec![error])?;
    let payloads =
        if options.uses_nvidia_mesh() { nvidia_mesh::adapt(module, &mut adapters) } else { Default::default() };
    let mut expander = Expander {
        options,
        layouts: Layouts::new(Target::Spirv),
        stages: stage::Adapters::new(adapters),
        payloads,
        usage: Usage::default(),
        asks_residency: None,
        errors: Vec::new(),
    };
    hlslc_opt::expand(module, &mut |builder, inst| expander.offer(builder, &{ builder.function.insts[inst] }));
    signatures.read_per_vertex = expander.stages.read_per_vertex;
    expander.errors.dedup();
    if expander.errors.is_empty() { Ok(expander.usage) } else { Err(expander.errors) }
}

/// The groupshared variable that an amplification shader hands on has a storage class of its own on Vulkan.
fn claim_mesh_payloads(module: &mut Module) {
    let amplifiers = module.entry_points.iter().filter(|entry| entry.stage == Stage::Amplification);
    let mut payloads = Vec::new();
    for function in amplifiers.map(|entry| &module.functions[entry.function]) {
        for inst in function.instructions().filter(|&inst| function.insts[inst].op == Op::DispatchMesh) {
            payloads.extend(module.global_behind(function, function.operands(inst)[3]));
        }
    }
    for payload in payloads {
        module.globals[payload].storage = Storage::MeshPayload;
    }
}

impl Expander<'_> {
    fn offer(&mut self, builder: &mut Builder, inst: &Inst) -> Option<Value> {
        if self.options.bindings.flatten_arrays
            && let Some(result) =
                descriptor::branch_on_element(builder, inst, &mut |builder, copy| self.offer(builder, copy))
        {
            return Some(result);
        }
        self.expand(builder, inst).unwrap_or_else(|message| {
            self.errors.push(Diagnostic::error(inst.span, message));
            None
        })
    }

    fn expand(&mut self, builder: &mut Builder, inst: &Inst) -> Outcome {
        let family = inst.op.family();
        if inst.op == Op::Access {
            return Ok(widen_index(builder, inst));
        }
        if matches!(family, Family::Structure | Family::Aggregate | Family::Arithmetic) && inst.op != Op::Remainder {
            return Ok(None);
        }
        let subject = Subject { op: inst.op, ty: inst.ty, operands: builder.function.list(inst.operands).into() };
        match inst.op {
            Op::Load | Op::Store => self.memory(builder, &subject),
            _ if family == Family::Atomic => self.memory(builder, &subject),
            Op::LoadWithStatus => self.load_with_status(builder, &subject),
            Op::FromHeap => Ok(Some(descriptor::take_from_heap(builder, &mut self.usage, &subject, inst.immediate))),
            Op::IncrementCounter | Op::DecrementCounter => {
                descriptor::note_counter(builder, &mut self.usage, subject.operands[0]);
                Ok(None)
            }
            Op::TrianglePositions => Ok(triangle_positions(builder, &subject)),
            Op::DispatchMesh => Ok(self.payloads.dispatch(builder, &subject, self.options)),
            Op::QueryStride => Ok(buffer::stride(builder, &mut self.layouts, subject.operands[0], self.options)),
            Op::EvaluateAtCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex => {
                self.stages.evaluate(builder, &subject)
            }
            _ if family == Family::Image => image::expand(builder, &subject),
            _ => Ok(numeric::expand(builder, &subject)),
        }
    }

    /// A status means nothing until `CheckAccessFullyMapped` reads it, so any will do in a shader that never asks.
    fn load_with_status(&mut self, builder: &mut Builder, subject: &Subject) -> Outcome {
        let asks = |it: &Function| it.insts.values().any(|inst| inst.op == Op::IsResident);
        let any_asks = || asks(&builder.function) || builder.module.functions.values().any(asks);
        if *self.asks_residency.get_or_insert_with(any_asks) {
            return Err("Vulkan cannot tell whether a part of a buffer is resident");
        }
        let pointer = subject.operands[0];
        let load = Subject { op: Op::Load, ty: builder.pointee(pointer), operands: subject.operands.clone() };
        let parts = [self.memory(builder, &load)?.unwrap_or_else(|| builder.load(pointer)), builder.u32(0)];
        Ok(Some(builder.emit(Op::Construct, subject.ty, &parts)))
    }

    /// A load, a store or an atomic.
    fn memory(&mut self, builder: &mut Builder, subject: &Subject) -> Outcome {
        let path = Path::of(builder.module, &builder.function, subject.operands[0]);
        match path.root {
            _ if subject.op.family() == Family::Atomic && path.records(builder.module, &builder.function).is_some() => {
                Err("Vulkan has no atomic operations on the records of a node")
            }
            Root::Bytes(start) => raw_buffer::expand(builder, &mut self.layouts, self.options, subject, start, &path),
            Root::Global(global) if self.stages.adapts(global) => {
                Ok(Some(self.stages.access(builder, subject, global, &path.indices)))
            }
            Root::Global(global)
                if matches!(builder.module.globals[global].storage, Storage::Input(_)) && subject.op == Op::Load =>
            {
                Ok(stage::load_component(builder, subject.operands[0]))
            }
            _ => Ok(buffer::split(builder, subject, &path, self.options)),
        }
    }
}

/// SPIR-V takes every index as signed, which would halve the range of a 16-bit one.
fn widen_index(builder: &mut Builder, access: &Inst) -> Option<Value> {
    let &[pointer, index] = builder.function.list(access.operands) else { return None };
    (builder.type_of(index) == TypeId::scalar(Scalar::U16)).then(|| {
        let index = convert(builder, index, Scalar::U32);
        builder.emit(Op::Access, access.ty, &[pointer, index])
    })
}

/// Builds an aggregate of type `ty` from what `part` gives for each index.
fn gather(builder: &mut Builder, ty: TypeId, mut part: impl FnMut(&mut Builder, u32) -> Value) -> Value {
    let count = builder.module.types.element_count(ty).unwrap_or(0);
    let parts: Values = (0..count).map(|index| part(builder, index)).collect();
    builder.emit(Op::Construct, ty, &parts)
}

/// Hands each part of `aggregate` to `visit`, with its index.
fn scatter(builder: &mut Builder, aggregate: Value, mut visit: impl FnMut(&mut Builder, u32, Value)) {
    for index in 0..builder.module.types.element_count(builder.type_of(aggregate)).unwrap_or(0) {
        let part = builder.extract(aggregate, index);
        visit(builder, index, part);
    }
}

/// `op` of `value` and a constant of the same type.
fn apply_constant(builder: &mut Builder, op: Op, value: Value, bits: u64) -> Value {
    let constant = builder.module.splat_constant(builder.type_of(value), bits);
    builder.apply(op, &[value, constant])
}

/// `value` with components of type `scalar`.
fn convert(builder: &mut Builder, value: Value, scalar: Scalar) -> Value {
    let is_already = builder.module.types.scalar_of(builder.type_of(value)) == Some(scalar);
    if is_already { value } else { builder.apply_as(Op::Convert, scalar, &[value]) }
}

/// `base + index * stride`, as `U32`s.
fn step(builder: &mut Builder, base: Value, index: Value, stride: u32) -> Value {
    let index = convert(builder, index, Scalar::U32);
    let distance = apply_constant(builder, Op::Multiply, index, stride.into());
    builder.apply(Op::Add, &[base, distance])
}

/// Vulkan gives the corners of a triangle as an array, and HLSL as a struct.
fn triangle_positions(builder: &mut Builder, subject: &Subject) -> Option<Value> {
    let corner = builder.module.types.members(subject.ty).first()?.ty;
    let array = builder.module.types.intern(Type::Array(corner, Some(3)));
    let positions = builder.emit(subject.op, array, &subject.operands);
    let corners = [0, 1, 2].map(|index| builder.extract(positions, index));
    Some(builder.emit(Op::Construct, subject.ty, &corners))
}
