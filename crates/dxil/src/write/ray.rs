//! Ray tracing (the pipeline's stages, ray queries and hit objects), and the other ops that pass a payload.

use super::arguments::{Argument, Arguments, arguments};
use super::code::{Code, Scalars};
use super::facts::Fact;
use super::instruction::Instruction;
use crate::ops::{DxOp as Dx, Returns};
use hlslc_bitcode::Value;
use hlslc_ir::{Stages, family};

const QUERY_FLAGS_SHIFT: u32 = 16;

/// The query flags of a `RayQuery` whose type has `parameter`. Its ray flags are below them.
pub fn query_flags(parameter: u32) -> u32 {
    parameter >> QUERY_FLAGS_SHIFT
}

pub fn allocate_query(code: &mut Code, parameter: u32) -> Value {
    let ray_flags = parameter & ((1 << QUERY_FLAGS_SHIFT) - 1);
    if query_flags(parameter) == 0 {
        return code.op(Dx::AllocateRayQuery, arguments![ray_flags]);
    }
    let query = code.op(Dx::AllocateRayQuery2, arguments![ray_flags, query_flags(parameter)]);
    code.facts.record(query, Fact::Availability(Stages::ALL, 9));
    query
}

/// An instruction with what its pointers stand for. A query is its first operand, and a payload its last.
pub struct RayInstruction<'a> {
    pub inst: Instruction<'a>,
    pub query: Option<Value>,
    pub payload: Option<Value>,
}

impl RayInstruction<'_> {
    /// Writes it as an operation that takes the operands in order.
    fn call(&self, code: &mut Code, op: Dx) -> Scalars {
        let mut list = Arguments::of(self.query.as_slice());
        list.extend(&self.inst.all_scalars());
        list.extend(self.payload.as_slice());
        let call = match self.payload {
            Some(payload) => code.op_as(op, code.llvm.type_of(payload), &list),
            None => code.op(op, &list),
        };
        self.inst.results(code, call)
    }

    /// Writes it as an operation that gives one component of the shader's own ray or of the query.
    fn components(&self, code: &mut Code, op: Dx) -> Scalars {
        self.read(code, op, self.query, |component| Argument::I8(component as u8))
    }

    fn read(&self, code: &mut Code, op: Dx, object: Option<Value>, index: fn(u32) -> Argument) -> Scalars {
        if op.row().returns == Returns::Triangle {
            let corners = code.op(op, &Arguments::of(object.as_slice()));
            return self.inst.results(code, corners);
        }
        let count = self.inst.result_count();
        let component = |at: u32| {
            let mut list = Arguments::of(object.as_slice());
            match count {
                1 => {}
                // The result is the transpose of DXIL's three rows of four.
                12 => list.extend(arguments![at % 3, index(at / 3)]),
                _ => list.push(index(at)),
            }
            code.op(op, &list)
        };
        (0..count).map(component).collect()
    }

    /// Reads from the hit of the query that the op's `committed` operand picks.
    fn hit_of_query(&self, code: &mut Code, candidate: Dx, committed: Dx) -> Scalars {
        let flag = self.inst.operands.get(1).and_then(|&flag| self.inst.module.constants.bits(flag));
        self.components(code, if flag == Some(1) { committed } else { candidate })
    }
}

pub fn primitive(code: &mut Code, op: family::Primitive, ray: &RayInstruction) -> Scalars {
    use family::Primitive::*;
    let mut on_stream = |op| {
        code.op(op, arguments![ray.inst.immediate as u8]);
        Scalars::new()
    };
    match op {
        EmitVertex => on_stream(Dx::EmitStream),
        EndPrimitive => on_stream(Dx::CutStream),
        SetMeshOutputCounts => ray.call(code, Dx::SetMeshOutputCounts),
        DispatchMesh => ray.call(code, Dx::DispatchMesh),
        Partitioning => ray.inst.expanded(),
    }
}

pub fn pipeline(code: &mut Code, op: family::RayTracing, ray: &RayInstruction) -> Scalars {
    use family::RayTracing::*;
    match op {
        TraceRay => ray.call(code, Dx::TraceRay),
        CallShader => ray.call(code, Dx::CallShader),
        ReportHit => ray.call(code, Dx::ReportHit),
        IgnoreHit => ray.call(code, Dx::IgnoreHit),
        AcceptHitAndEndSearch => ray.call(code, Dx::AcceptHitAndEndSearch),
        RayTCurrent => ray.call(code, Dx::RayTCurrent),
        HitKind => ray.call(code, Dx::HitKind),
        LaunchIndex => ray.components(code, Dx::DispatchRaysIndex),
        LaunchSize => ray.components(code, Dx::DispatchRaysDimensions),
    }
}

pub fn state(code: &mut Code, op: family::RayState, ray: &RayInstruction) -> Scalars {
    use {Dx::*, family::RayState as S};
    let [own, candidate, committed, of_hit_object] = match op {
        S::RayFlags => [RayFlags, QueryRayFlags, QueryRayFlags, HitObjectRayFlags],
        S::RayTMin => [RayTMin, QueryRayTMin, QueryRayTMin, HitObjectRayTMin],
        S::WorldRayOrigin => [WorldRayOrigin, QueryWorldRayOrigin, QueryWorldRayOrigin, HitObjectWorldRayOrigin],
        S::WorldRayDirection => {
            [WorldRayDirection, QueryWorldRayDirection, QueryWorldRayDirection, HitObjectWorldRayDirection]
        }
        S::ObjectRayOrigin => {
            [ObjectRayOrigin, CandidateObjectRayOrigin, CommittedObjectRayOrigin, HitObjectObjectRayOrigin]
        }
        S::ObjectRayDirection => {
            [ObjectRayDirection, CandidateObjectRayDirection, CommittedObjectRayDirection, HitObjectObjectRayDirection]
        }
        S::ObjectToWorld => {
            [ObjectToWorld, CandidateObjectToWorld3x4, CommittedObjectToWorld3x4, HitObjectObjectToWorld3x4]
        }
        S::WorldToObject => {
            [WorldToObject, CandidateWorldToObject3x4, CommittedWorldToObject3x4, HitObjectWorldToObject3x4]
        }
        S::InstanceIndex => [InstanceIndex, CandidateInstanceIndex, CommittedInstanceIndex, HitObjectInstanceIndex],
        S::InstanceId => [InstanceID, CandidateInstanceID, CommittedInstanceID, HitObjectInstanceID],
        S::GeometryIndex => [GeometryIndex, CandidateGeometryIndex, CommittedGeometryIndex, HitObjectGeometryIndex],
        S::PrimitiveIndex => {
            [PrimitiveIndex, CandidatePrimitiveIndex, CommittedPrimitiveIndex, HitObjectPrimitiveIndex]
        }
        S::ClusterId => [ClusterID, CandidateClusterID, CommittedClusterID, HitObjectClusterID],
        S::TrianglePositions => [
            TriangleObjectPosition,
            CandidateTriangleObjectPosition,
            CommittedTriangleObjectPosition,
            HitObjectTriangleObjectPosition,
        ],
    };
    match (ray.query, ray.inst.scalars(0)) {
        (Some(_), _) => ray.hit_of_query(code, candidate, committed),
        (None, &[hit_object]) => ray.read(code, of_hit_object, Some(hit_object), Argument::I32),
        (None, _) => ray.components(code, own),
    }
}

pub fn query(code: &mut Code, op: family::RayQuery, ray: &RayInstruction) -> Scalars {
    use {Dx::*, family::RayQuery::*};
    match op {
        QueryStart => ray.call(code, TraceRayInline),
        QueryProceed => ray.call(code, Proceed),
        QueryAbort => ray.call(code, Abort),
        QueryCommitTriangle => ray.call(code, CommitNonOpaqueTriangleHit),
        QueryCommitProcedural => ray.call(code, CommitProceduralPrimitiveHit),
        QueryProceduralNonOpaque => ray.call(code, CandidateProceduralPrimitiveNonOpaque),
        QueryHitType => ray.hit_of_query(code, CandidateType, CommittedStatus),
        QueryHitT => ray.hit_of_query(code, CandidateTriangleRayT, CommittedRayT),
        QueryFrontFace => ray.hit_of_query(code, CandidateTriangleFrontFace, CommittedTriangleFrontFace),
        QueryBarycentrics => ray.hit_of_query(code, CandidateTriangleBarycentrics, CommittedTriangleBarycentrics),
        QueryHitGroupOffset => ray.hit_of_query(
            code,
            CandidateInstanceContributionToHitGroupIndex,
            CommittedInstanceContributionToHitGroupIndex,
        ),
    }
}

pub fn hit_object(code: &mut Code, op: family::HitObject, ray: &RayInstruction) -> Scalars {
    use family::HitObject::*;
    let operation = match op {
        HitNop => Dx::HitObjectMakeNop,
        HitMiss => Dx::HitObjectMakeMiss,
        HitFromQuery if ray.payload.is_some() => Dx::HitObjectFromRayQueryWithAttrs,
        HitFromQuery => Dx::HitObjectFromRayQuery,
        HitTrace => Dx::HitObjectTraceRay,
        HitInvoke => Dx::HitObjectInvoke,
        HitIsMiss => Dx::HitObjectIsMiss,
        HitIsHit => Dx::HitObjectIsHit,
        HitIsNop => Dx::HitObjectIsNop,
        HitT => Dx::HitObjectRayTCurrent,
        HitObjectKind => Dx::HitObjectHitKind,
        HitTableIndex => Dx::HitObjectShaderTableIndex,
        HitWithTableIndex => Dx::HitObjectSetShaderTableIndex,
        HitRootConstant => Dx::HitObjectLoadLocalRootTableConstant,
        HitAttributes => Dx::HitObjectAttributes,
        ReorderThread if ray.inst.scalars(1).is_empty() => {
            code.op(Dx::MaybeReorderThread, arguments![ray.inst.value(0), None, 0u32]);
            return Scalars::new();
        }
        ReorderThread => Dx::MaybeReorderThread,
    };
    ray.call(code, operation)
}
