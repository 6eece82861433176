//! Handing data to another shader from the middle of this one: payloads and a geometry shader's streams.

use super::Body;
use crate::context::Context;
use crate::error::Error;
use crate::value::{Emitter, Place};
use hlslc_ir::{Constant, Global, Hint, MatrixOrder, Op, RayData, Storage, TypeId, Value, Values};
use hlslc_sema as sema;

/// A pointer to a global that holds what is in `place`, for `op` to hand to another shader.
pub fn payload(context: &mut Context, emit: &mut Emitter, op: Op, place: &Place) -> Value {
    if op == Op::DispatchMesh
        && let &Place::Pointer(pointer) = place
        && let Some(&Constant::Address(global)) = emit.module.constants.get(pointer)
        && matches!(emit.module.globals[global].storage, Storage::Workgroup | Storage::MeshPayload)
    {
        return pointer;
    }
    let value = place.load(emit);
    let ty = emit.type_of(value);
    let name = context.names.intern("payload");
    let span = emit.span;
    let globals = &mut emit.module.globals;
    let mut add = |storage| globals.push(Global { name, span, ty, order: MatrixOrder::default(), storage });
    let kind = match op {
        Op::TraceRay | Op::HitTrace | Op::HitInvoke => Some(RayData::OutgoingPayload),
        Op::CallShader => Some(RayData::OutgoingCallable),
        Op::ReportHit | Op::HitFromQuery | Op::HitAttributes => Some(RayData::ReportedAttributes),
        _ => None,
    };
    let global = match kind {
        Some(kind) => *context.root.ray_data.entry((kind, ty)).or_insert_with(|| add(Storage::Ray(kind))),
        None => add(Storage::MeshPayload),
    };
    let pointer = emit.module.address(global);
    emit.store(pointer, value);
    pointer
}

/// `Append` or `RestartStrip`. A stream is its number, which is a constant once the optimiser has inlined.
pub fn use_stream(body: &mut Body, op: Op, method: &sema::Function, stream: Value, vertex: Option<Value>) {
    let program = body.context.program;
    let sema::Type::Object(object) = program.types[program.variables[method.parameters[0]].ty] else {
        unreachable!("a stream's method is called on a stream")
    };
    let vertex_type = body.ty(object.element);
    let streams = (0..).zip(body.context.root.streams.clone());
    let streams: Vec<_> = streams.filter(|(_, (ty, _))| *ty == vertex_type).collect();
    if streams.is_empty() {
        body.context.fail(body.emit.span, Error::NoStream);
    }
    for (number, (_, outputs)) in &streams {
        let emit_op = |body: &mut Body| {
            if let Some(vertex) = vertex {
                outputs.place(&mut body.emit, Values::new()).store(&mut body.emit, vertex);
            }
            body.emit.emit_with(op, TypeId::VOID, *number, &[]);
        };
        if streams.len() == 1 {
            return emit_op(body);
        }
        let operands = [stream, body.emit.u32(*number)];
        let is_this = body.emit.emit(Op::Equal, TypeId::BOOL, &operands);
        body.branch(is_this, TypeId::VOID, Hint::None, |body, is_this| {
            if is_this {
                emit_op(body);
            }
            Value::ABSENT
        });
    }
}
