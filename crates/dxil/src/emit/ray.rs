//! Ray tracing (the pipeline's stages, ray queries and hit objects), and the other ops that pass a payload.

use super::code::{Argument, Arguments, Code, Scalars, arguments};
use super::values::Instruction;
use crate::ops::DxOp::{self, *};
use hlslc_bitcode::Value;
use hlslc_ir::Op;

const QUERY_FLAGS_SHIFT: u32 = 16;

/// Makes a `RayQuery` whose type has `parameter`: its ray flags, with its query flags above them.
pub fn allocate_query(code: &mut Code, parameter: u32) -> Value {
    match parameter >> QUERY_FLAGS_SHIFT {
        0 => code.op(AllocateRayQuery, arguments![parameter]),
        flags => code.op(AllocateRayQuery2, arguments![parameter & ((1 << QUERY_FLAGS_SHIFT) - 1), flags]),
    }
}

/// The scalars of the operands in `range`.
fn flattened(inst: &Instruction, range: std::ops::Range<usize>) -> Arguments {
    Arguments::of(&range.flat_map(|operand| inst.scalars(operand)).copied().collect::<Scalars>())
}

/// `query` and `payload` stand for the operands that are pointers, which come first and last.
pub fn emit(code: &mut Code, inst: &Instruction, query: Option<Value>, payload: Option<Value>, out: &mut Scalars) {
    let op = match inst.op {
        Op::TraceRay => TraceRay,
        Op::CallShader => CallShader,
        Op::ReportHit => ReportHit,
        Op::DispatchMesh => DispatchMesh,
        Op::SetMeshOutputCounts => SetMeshOutputCounts,
        Op::HitNop => HitObjectMakeNop,
        Op::HitMiss => HitObjectMakeMiss,
        Op::HitFromQuery if payload.is_some() => HitObjectFromRayQueryWithAttrs,
        Op::HitFromQuery => HitObjectFromRayQuery,
        Op::HitTrace => HitObjectTraceRay,
        Op::HitInvoke => HitObjectInvoke,
        Op::HitIsMiss => HitObjectIsMiss,
        Op::HitIsHit => HitObjectIsHit,
        Op::HitIsNop => HitObjectIsNop,
        Op::HitT => HitObjectRayTCurrent,
        Op::HitObjectKind => HitObjectHitKind,
        Op::HitTableIndex => HitObjectShaderTableIndex,
        Op::HitWithTableIndex => HitObjectSetShaderTableIndex,
        Op::HitRootConstant => HitObjectLoadLocalRootTableConstant,
        Op::HitAttributes => HitObjectAttributes,
        Op::ReorderThread => MaybeReorderThread,
        _ => return state(code, inst, query, out),
    };
    let mut list = Arguments::of(query.as_slice());
    list.0.extend(flattened(inst, 0..inst.operands.len()).0);
    list.0.extend(Arguments::of(payload.as_slice()).0);
    match op {
        MaybeReorderThread if list.0.len() == 1 => list.0.extend_from_slice(arguments![None, 0u32]),
        HitObjectLoadLocalRootTableConstant if code.constant(inst.value(1)).is_some_and(|at| at % 4 != 0) => {
            code.error("the offset of a root constant must be a multiple of 4");
        }
        _ => {}
    }
    let result = match payload {
        Some(payload) => code.op_as(op, code.llvm.type_of(payload), &list.0),
        None => code.op(op, &list.0),
    };
    out.extend((inst.result_count() > 0).then_some(result));
}

fn of_hit_object(op: Op) -> DxOp {
    match op {
        Op::RayFlags => HitObjectRayFlags,
        Op::RayTMin => HitObjectRayTMin,
        Op::WorldRayOrigin => HitObjectWorldRayOrigin,
        Op::WorldRayDirection => HitObjectWorldRayDirection,
        Op::ObjectRayOrigin => HitObjectObjectRayOrigin,
        Op::ObjectRayDirection => HitObjectObjectRayDirection,
        Op::ObjectToWorld => HitObjectObjectToWorld3x4,
        Op::WorldToObject => HitObjectWorldToObject3x4,
        Op::InstanceIndex => HitObjectInstanceIndex,
        Op::InstanceId => HitObjectInstanceID,
        Op::GeometryIndex => HitObjectGeometryIndex,
        Op::PrimitiveIndex => HitObjectPrimitiveIndex,
        other => unreachable!("{other:?} does not take a hit object"),
    }
}

/// The operation for the shader's own ray, for a query's candidate hit, and for its committed hit.
fn operations(op: Op) -> [DxOp; 3] {
    let of_query = |candidate, committed| [candidate, candidate, committed];
    match op {
        Op::IgnoreHit => [IgnoreHit; 3],
        Op::AcceptHitAndEndSearch => [AcceptHitAndEndSearch; 3],
        Op::LaunchIndex => [DispatchRaysIndex; 3],
        Op::LaunchSize => [DispatchRaysDimensions; 3],
        Op::RayTCurrent => [RayTCurrent; 3],
        Op::HitKind => [HitKind; 3],
        Op::RayFlags => [RayFlags, QueryRayFlags, QueryRayFlags],
        Op::RayTMin => [RayTMin, QueryRayTMin, QueryRayTMin],
        Op::WorldRayOrigin => [WorldRayOrigin, QueryWorldRayOrigin, QueryWorldRayOrigin],
        Op::WorldRayDirection => [WorldRayDirection, QueryWorldRayDirection, QueryWorldRayDirection],
        Op::ObjectRayOrigin => [ObjectRayOrigin, CandidateObjectRayOrigin, CommittedObjectRayOrigin],
        Op::ObjectRayDirection => [ObjectRayDirection, CandidateObjectRayDirection, CommittedObjectRayDirection],
        Op::ObjectToWorld => [ObjectToWorld, CandidateObjectToWorld3x4, CommittedObjectToWorld3x4],
        Op::WorldToObject => [WorldToObject, CandidateWorldToObject3x4, CommittedWorldToObject3x4],
        Op::InstanceIndex => [InstanceIndex, CandidateInstanceIndex, CommittedInstanceIndex],
        Op::InstanceId => [InstanceID, CandidateInstanceID, CommittedInstanceID],
        Op::GeometryIndex => [GeometryIndex, CandidateGeometryIndex, CommittedGeometryIndex],
        Op::PrimitiveIndex => [PrimitiveIndex, CandidatePrimitiveIndex, CommittedPrimitiveIndex],
        Op::QueryStart => [TraceRayInline; 3],
        Op::QueryProceed => [Proceed; 3],
        Op::QueryAbort => [Abort; 3],
        Op::QueryCommitTriangle => [CommitNonOpaqueTriangleHit; 3],
        Op::QueryCommitProcedural => [CommitProceduralPrimitiveHit; 3],
        Op::QueryProceduralNonOpaque => [CandidateProceduralPrimitiveNonOpaque; 3],
        Op::QueryHitType => of_query(CandidateType, CommittedStatus),
        Op::QueryHitT => of_query(CandidateTriangleRayT, CommittedRayT),
        Op::QueryFrontFace => of_query(CandidateTriangleFrontFace, CommittedTriangleFrontFace),
        Op::QueryBarycentrics => of_query(CandidateTriangleBarycentrics, CommittedTriangleBarycentrics),
        Op::QueryHitGroupOffset => {
            of_query(CandidateInstanceContributionToHitGroupIndex, CommittedInstanceContributionToHitGroupIndex)
        }
        other => unreachable!("{other:?} is not a ray-tracing op"),
    }
}

/// An op of the shader's own ray, of `query` or of a hit object, which DXIL gives a component at a time.
fn state(code: &mut Code, inst: &Instruction, query: Option<Value>, out: &mut Scalars) {
    let committed = inst.named("committed");
    let is_committed = committed.first().is_some_and(|&flag| code.constant(flag) == Some(1));
    let hit = inst.optional(0).filter(|_| query.is_none());
    let op = match hit {
        Some(_) => of_hit_object(inst.op),
        None => operations(inst.op)[usize::from(query.is_some()) + usize::from(is_committed)],
    };
    let component = |at: u32| if hit.is_some() { Argument::I32(at) } else { Argument::I8(at as u8) };
    let mut list = Arguments::of(query.or(hit).as_slice());
    if committed.is_empty() && query.is_some() {
        list.0.extend(flattened(inst, 1..inst.operands.len()).0);
    }
    let (fixed, count) = (list.0.len(), inst.result_count());
    if count == 0 {
        code.op(op, &list.0);
    }
    for at in 0..count {
        list.0.truncate(fixed);
        match count {
            1 => {}
            // The result is the transpose of DXIL's three rows of four.
            12 => list.0.extend_from_slice(arguments![at % 3, component(at / 3)]),
            _ => list.push(component(at)),
        }
        out.push(code.op(op, &list.0));
    }
}
