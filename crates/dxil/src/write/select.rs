//! Instruction selection: what each op of the IR is written as.
//!
//! Every match here, and in the functions that take a whole family, lists all its ops. A new op stops the build until
//! it has an arm.

use super::body::Body;
use super::code::Scalars;
use super::instruction::Instruction;
use super::{arithmetic, graph, image, lanes, ray};
use crate::ops::DxOp;
use hlslc_ir::{InFamily, InstId, Module, Op, Stage, Stages, family};
use smallvec::smallvec;

/// Writes an instruction whose operands have been written, and gives its scalars. A pointer has none: it gets a place.
pub fn write(body: &mut Body, id: InstId) -> Scalars {
    let inst = &Instruction::new(body.module, body.function, &body.values, id);
    let code = &mut *body.code;
    match inst.op.in_family() {
        InFamily::Structure(op) => structure(body, op, id),
        InFamily::Aggregate(op) => arithmetic::aggregate(code, op, inst),
        InFamily::Memory(op) => memory(body, op, id),
        InFamily::Atomic(op) => body.atomic(op, id),
        InFamily::Arithmetic(op) => smallvec![arithmetic::arithmetic(code, op, inst)],
        InFamily::Math(op) => smallvec![arithmetic::math(code, op, inst)],
        InFamily::Geometry(op) => arithmetic::geometry(code, op, inst),
        InFamily::Image(op) => image(body, op, id),
        InFamily::Pixel(op) => pixel(body, op, id),
        InFamily::Barrier(op) => lanes::barrier(code, op, inst),
        InFamily::Wave(op) => lanes::wave(code, op, inst),
        InFamily::Primitive(op) => body.with_objects(id, |code, inst| ray::primitive(code, op, inst)),
        InFamily::RayTracing(op) => body.with_objects(id, |code, inst| ray::pipeline(code, op, inst)),
        InFamily::RayState(op) => body.with_objects(id, |code, inst| ray::state(code, op, inst)),
        InFamily::RayQuery(op) => body.with_objects(id, |code, inst| ray::query(code, op, inst)),
        InFamily::HitObject(op) => body.with_objects(id, |code, inst| ray::hit_object(code, op, inst)),
        InFamily::Node(op) => match body.node {
            Some(node) => graph::write(code, op, inst, node, &mut body.memory.layouts),
            None => inst.unavailable(code),
        },
        InFamily::LinAlg(op) => body.linear_algebra(op, id),
        InFamily::Debugger(family::Debugger::IsDebuggerPresent) => inst.call(code, DxOp::IsDebuggerPresent),
        InFamily::Vulkan(family::Vulkan::DebugBreak) => inst.call(code, DxOp::DebugBreak),
        InFamily::Vulkan(_) => inst.unavailable(code),
    }
}

fn structure(body: &mut Body, op: family::Structure, id: InstId) -> Scalars {
    use family::Structure::*;
    let inst = Instruction::new(body.module, body.function, &body.values, id);
    match op {
        Precise | NonUniform => inst.all_scalars(),
        Call => body.call(inst.function.callee(id), id),
        CallImport => body.call_import(id),
        Parameter | Control => unreachable!("control flow is written with its regions"),
        Stop => super::trace::stop(body.code),
        Declare => unreachable!("the notes have become steps"),
    }
}

fn memory(body: &mut Body, op: family::Memory, id: InstId) -> Scalars {
    use family::Memory::*;
    let place = match op {
        Variable => body.variable(id),
        Access => body.access(id),
        BufferContents => body.buffer_contents(id),
        BufferAt => body.buffer_at(id),
        TexelAt => body.texel_at(id),
        Load => return body.load(id),
        LoadWithStatus => return body.load_with_status(id),
        Store => return body.store(id),
        AddressAt | Combine | Interleave => unreachable!("{op:?} is resolved or refused before DXIL is written"),
    };
    body.set_place(id, place);
    Scalars::new()
}

fn image(body: &mut Body, op: family::Image, id: InstId) -> Scalars {
    use family::Image::*;
    let inst = &Instruction::new(body.module, body.function, &body.values, id);
    let code = &mut *body.code;
    match op {
        Sample => image::sample(code, inst),
        SampleExplicit => image::sample_explicit(code, inst),
        SampleCompareLevelZero => image::sample_level_zero(code, inst),
        Gather => image::gather(code, inst),
        GatherRaw => image::gather_raw(code, inst),
        TexelLoad => image::load(code, inst),
        TexelStore => image::store(code, inst),
        WriteFeedback => image::write_feedback(code, inst),
        QueryLod => image::level_of_detail(code, inst, true),
        QueryLodUnclamped => image::level_of_detail(code, inst, false),
        QuerySize => image::size(code, inst),
        QueryLevels | QuerySamples => image::levels_or_samples(code, inst),
        QuerySamplePosition => inst.call(code, DxOp::Texture2DMSGetSamplePosition),
        IncrementCounter => image::update_counter(code, inst, 1),
        DecrementCounter => image::update_counter(code, inst, -1),
        FromHeap => body.handle_from_heap(id),
        IsResident | QueryStride => inst.expanded(),
    }
}

fn pixel(body: &mut Body, op: family::Pixel, id: InstId) -> Scalars {
    use family::Pixel::*;
    let inst = &Instruction::new(body.module, body.function, &body.values, id);
    let code = &mut *body.code;
    match op {
        Ddx | DdxCoarse => lanes::derivative(code, DxOp::DerivCoarseX, inst),
        Ddy | DdyCoarse => lanes::derivative(code, DxOp::DerivCoarseY, inst),
        DdxFine => lanes::derivative(code, DxOp::DerivFineX, inst),
        DdyFine => lanes::derivative(code, DxOp::DerivFineY, inst),
        Discard => inst.call(code, DxOp::Discard),
        IsHelperLane => lanes::is_helper_lane(code),
        EvaluateAtCentroid => body.evaluate(DxOp::EvalCentroid, id),
        EvaluateAtSample => body.evaluate(DxOp::EvalSampleIndex, id),
        EvaluateSnapped => body.evaluate(DxOp::EvalSnapped, id),
        AttributeAtVertex => body.evaluate(DxOp::AttributeAtVertex, id),
        RenderTargetSampleCount => inst.call(code, DxOp::RenderTargetGetSampleCount),
        RenderTargetSamplePosition => inst.call(code, DxOp::RenderTargetGetSamplePosition),
        Fwidth => inst.expanded(),
    }
}

/// The stages and the least minor model that a library records for the operations of an instruction. The validator wants
/// its own answer, which in a few cases is not the language's.
pub fn recorded_availability(module: &Module, function: &hlslc_ir::Function, id: InstId) -> (Stages, u8) {
    let op = function.insts[id].op;
    let availability = module.availability(function, id);
    let mut stages = availability.stages;
    let mut minor = availability.model.minor;
    match op.in_family() {
        // What the operands ask for is in the function's flags, or is not recorded.
        InFamily::Image(_) => minor = op.availability().model.minor,
        // A linker can turn the barrier into one that older models have.
        InFamily::Barrier(_) if hlslc_ir::Barrier::of(module, function, id).and_then(lanes::barrier_mode).is_some() => {
            minor = 0;
        }
        InFamily::LinAlg(_) | InFamily::Wave(family::Wave::GroupWaveIndex | family::Wave::GroupWaveCount)
            if stages != Stages::ALL =>
        {
            stages = stages.without(Stages::EXPORT)
        }
        _ if op == Op::HitKind => stages = stages.or(Stages::of(&[Stage::Intersection])),
        _ => {}
    }
    (stages, minor)
}
