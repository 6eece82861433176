//! Ray-tracing shaders and ray queries.

use super::Body;
use crate::binary::{Id, Words};
use crate::variables::payload_location;
use hlslc_ir::{Family, Inst, Kind, Op, TypeId, Value, family};
use spirv::{BuiltIn, Capability, Op as Spv};

/// The ray flags that skip triangles or procedural primitives.
const PRIMITIVE_CULLING: u64 = 0x300;
/// The ray flag that gives opacity micromaps two states.
const TWO_STATE_MICROMAPS: u64 = 0x400;

impl Body<'_, '_> {
    fn require_ray_flags(&mut self, flags: u64, is_nvidia: bool) {
        for (mask, capability) in [
            (PRIMITIVE_CULLING, Capability::RayTraversalPrimitiveCullingKHR),
            (TWO_STATE_MICROMAPS, Capability::RayTracingOpacityMicromapEXT),
        ] {
            match flags & mask {
                0 => {}
                used if is_nvidia => _ = self.writer.fail(format!("SPV_NV_ray_tracing lacks the ray flag {used:#x}")),
                _ => self.writer.require(capability),
            }
        }
    }

    /// The words of an instruction that takes the op's operands in the op's order.
    fn ray_operands(&mut self, op: Op, operands: &[Value]) -> Words {
        let is_nvidia = self.writer.options.uses_nvidia_rays() && op.family() == Family::RayTracing;
        let mut words = Words::new();
        for (&value, operand) in operands.iter().zip(op.operands().unwrap_or_default()) {
            let known = self.module.constants.bits(value);
            if let (Kind::RayFlags, Some(flags)) = (operand.kind, known) {
                self.require_ray_flags(flags, is_nvidia);
            }
            words.push(match operand.kind {
                Kind::Query | Kind::QueryOrHit | Kind::Payload => self.pointer(value).0,
                Kind::Committed => self.u32(known.unwrap_or(0) as u32),
                _ => self.value(value),
            });
        }
        words
    }

    pub(super) fn ray_tracing(&mut self, op: family::RayTracing, inst: &Inst, operands: &[Value]) -> Id {
        use family::RayTracing::*;
        let is_nvidia = self.writer.options.uses_nvidia_rays();
        let mut words = self.ray_operands(inst.op, operands);
        match op {
            TraceRay | CallShader if is_nvidia => {
                // NVIDIA's instructions name the payload by its location.
                let last = operands.len() - 1;
                if let Some(payload) = self.module.global_behind(self.function, operands[last]) {
                    words[last] = self.u32(payload_location(self.module, payload));
                }
                self.effect(if op == TraceRay { Spv::TraceNV } else { Spv::ExecuteCallableNV }, &words)
            }
            TraceRay => self.effect(Spv::TraceRayKHR, &words),
            CallShader => self.effect(Spv::ExecuteCallableKHR, &words),
            // The attributes are not named: there is only one variable of their class.
            ReportHit => self.emit(Spv::ReportIntersectionKHR, inst.ty, &words[..2]),
            IgnoreHit | AcceptHitAndEndSearch if is_nvidia => {
                self.effect(if op == IgnoreHit { Spv::IgnoreIntersectionNV } else { Spv::TerminateRayNV }, &[]);
                self.end_invocation(Spv::Return, &[])
            }
            IgnoreHit => self.end_invocation(Spv::IgnoreIntersectionKHR, &[]),
            AcceptHitAndEndSearch => self.end_invocation(Spv::TerminateRayKHR, &[]),
            LaunchIndex => self.built_in(BuiltIn::LaunchIdKHR, inst.ty),
            LaunchSize => self.built_in(BuiltIn::LaunchSizeKHR, inst.ty),
            RayTCurrent => self.built_in(if is_nvidia { BuiltIn::HitTNV } else { BuiltIn::RayTmaxKHR }, inst.ty),
            HitKind => self.built_in(BuiltIn::HitKindKHR, inst.ty),
        }
    }

    pub(super) fn ray_state(&mut self, op: family::RayState, inst: &Inst, operands: &[Value]) -> Id {
        use family::RayState::*;
        let (of_own_ray, of_query) = match op {
            RayFlags => (BuiltIn::IncomingRayFlagsKHR, Spv::RayQueryGetRayFlagsKHR),
            RayTMin => (BuiltIn::RayTminKHR, Spv::RayQueryGetRayTMinKHR),
            WorldRayOrigin => (BuiltIn::WorldRayOriginKHR, Spv::RayQueryGetWorldRayOriginKHR),
            WorldRayDirection => (BuiltIn::WorldRayDirectionKHR, Spv::RayQueryGetWorldRayDirectionKHR),
            ObjectRayOrigin => (BuiltIn::ObjectRayOriginKHR, Spv::RayQueryGetIntersectionObjectRayOriginKHR),
            ObjectRayDirection => (BuiltIn::ObjectRayDirectionKHR, Spv::RayQueryGetIntersectionObjectRayDirectionKHR),
            ObjectToWorld => (BuiltIn::ObjectToWorldKHR, Spv::RayQueryGetIntersectionObjectToWorldKHR),
            WorldToObject => (BuiltIn::WorldToObjectKHR, Spv::RayQueryGetIntersectionWorldToObjectKHR),
            InstanceIndex => (BuiltIn::InstanceId, Spv::RayQueryGetIntersectionInstanceIdKHR),
            InstanceId => (BuiltIn::InstanceCustomIndexKHR, Spv::RayQueryGetIntersectionInstanceCustomIndexKHR),
            GeometryIndex => (BuiltIn::RayGeometryIndexKHR, Spv::RayQueryGetIntersectionGeometryIndexKHR),
            PrimitiveIndex => (BuiltIn::PrimitiveId, Spv::RayQueryGetIntersectionPrimitiveIndexKHR),
            ClusterId => {
                self.writer.require(Capability::RayTracingClusterAccelerationStructureNV);
                (BuiltIn::ClusterIDNV, Spv::RayQueryGetIntersectionClusterIdNV)
            }
            TrianglePositions => {
                self.writer.require(match operands[0] {
                    Value::ABSENT => Capability::RayTracingPositionFetchKHR,
                    _ => Capability::RayQueryPositionFetchKHR,
                });
                (BuiltIn::HitTriangleVertexPositionsKHR, Spv::RayQueryGetIntersectionTriangleVertexPositionsKHR)
            }
        };
        if operands[0] == Value::ABSENT {
            return self.built_in(of_own_ray, inst.ty);
        }
        let words = self.ray_operands(inst.op, operands);
        self.emit(of_query, inst.ty, &words)
    }

    pub(super) fn ray_query(&mut self, op: family::RayQuery, inst: &Inst, operands: &[Value]) -> Id {
        use family::RayQuery::*;
        let words = self.ray_operands(inst.op, operands);
        let instruction = match op {
            QueryStart => Spv::RayQueryInitializeKHR,
            QueryProceed => Spv::RayQueryProceedKHR,
            QueryAbort => Spv::RayQueryTerminateKHR,
            QueryCommitTriangle => Spv::RayQueryConfirmIntersectionKHR,
            QueryCommitProcedural => Spv::RayQueryGenerateIntersectionKHR,
            QueryHitType => Spv::RayQueryGetIntersectionTypeKHR,
            QueryHitT => Spv::RayQueryGetIntersectionTKHR,
            QueryFrontFace => Spv::RayQueryGetIntersectionFrontFaceKHR,
            QueryBarycentrics => Spv::RayQueryGetIntersectionBarycentricsKHR,
            QueryHitGroupOffset => Spv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
            QueryProceduralNonOpaque => {
                let is_opaque = self.emit(Spv::RayQueryGetIntersectionCandidateAABBOpaqueKHR, inst.ty, &words);
                return self.emit(Spv::LogicalNot, inst.ty, &[is_opaque]);
            }
        };
        if inst.ty == TypeId::VOID { self.effect(instruction, &words) } else { self.emit(instruction, inst.ty, &words) }
    }
}
