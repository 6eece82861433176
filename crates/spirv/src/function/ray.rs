//! Ray-tracing shaders and ray queries.

use super::Body;
use crate::binary::{Id, Words};
use crate::path::{Path, Root};
use crate::variables::payload_location;
use hlslc_ir::{Family, Inst, Op, Value};
use spirv::{BuiltIn, Capability, Op as Spv};

/// The ray flags that skip triangles or procedural primitives.
const PRIMITIVE_CULLING: u64 = 0x300;
/// The ray flag that gives opacity micromaps two states.
const TWO_STATE_MICROMAPS: u64 = 0x400;

/// Where a ray-tracing shader finds a fact about its own ray.
fn built_in_of(op: Op) -> Option<BuiltIn> {
    Some(match op {
        Op::LaunchIndex => BuiltIn::LaunchIdKHR,
        Op::LaunchSize => BuiltIn::LaunchSizeKHR,
        Op::RayTCurrent => BuiltIn::RayTmaxKHR,
        Op::HitKind => BuiltIn::HitKindKHR,
        Op::RayFlags => BuiltIn::IncomingRayFlagsKHR,
        Op::RayTMin => BuiltIn::RayTminKHR,
        Op::WorldRayOrigin => BuiltIn::WorldRayOriginKHR,
        Op::WorldRayDirection => BuiltIn::WorldRayDirectionKHR,
        Op::ObjectRayOrigin => BuiltIn::ObjectRayOriginKHR,
        Op::ObjectRayDirection => BuiltIn::ObjectRayDirectionKHR,
        Op::ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        Op::WorldToObject => BuiltIn::WorldToObjectKHR,
        Op::InstanceIndex => BuiltIn::InstanceId,
        Op::InstanceId => BuiltIn::InstanceCustomIndexKHR,
        Op::GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        Op::PrimitiveIndex => BuiltIn::PrimitiveId,
        _ => return None,
    })
}

/// Each takes the op's operands in the op's order.
fn instruction_of(op: Op) -> Option<Spv> {
    Some(match op {
        Op::TraceRay => Spv::TraceRayKHR,
        Op::CallShader => Spv::ExecuteCallableKHR,
        Op::ReportHit => Spv::ReportIntersectionKHR,
        Op::IgnoreHit => Spv::IgnoreIntersectionKHR,
        Op::AcceptHitAndEndSearch => Spv::TerminateRayKHR,
        Op::RayFlags => Spv::RayQueryGetRayFlagsKHR,
        Op::RayTMin => Spv::RayQueryGetRayTMinKHR,
        Op::WorldRayOrigin => Spv::RayQueryGetWorldRayOriginKHR,
        Op::WorldRayDirection => Spv::RayQueryGetWorldRayDirectionKHR,
        Op::ObjectRayOrigin => Spv::RayQueryGetIntersectionObjectRayOriginKHR,
        Op::ObjectRayDirection => Spv::RayQueryGetIntersectionObjectRayDirectionKHR,
        Op::ObjectToWorld => Spv::RayQueryGetIntersectionObjectToWorldKHR,
        Op::WorldToObject => Spv::RayQueryGetIntersectionWorldToObjectKHR,
        Op::InstanceIndex => Spv::RayQueryGetIntersectionInstanceIdKHR,
        Op::InstanceId => Spv::RayQueryGetIntersectionInstanceCustomIndexKHR,
        Op::GeometryIndex => Spv::RayQueryGetIntersectionGeometryIndexKHR,
        Op::PrimitiveIndex => Spv::RayQueryGetIntersectionPrimitiveIndexKHR,
        Op::QueryStart => Spv::RayQueryInitializeKHR,
        Op::QueryProceed => Spv::RayQueryProceedKHR,
        Op::QueryAbort => Spv::RayQueryTerminateKHR,
        Op::QueryCommitTriangle => Spv::RayQueryConfirmIntersectionKHR,
        Op::QueryCommitProcedural => Spv::RayQueryGenerateIntersectionKHR,
        Op::QueryHitType => Spv::RayQueryGetIntersectionTypeKHR,
        Op::QueryHitT => Spv::RayQueryGetIntersectionTKHR,
        Op::QueryFrontFace => Spv::RayQueryGetIntersectionFrontFaceKHR,
        Op::QueryBarycentrics => Spv::RayQueryGetIntersectionBarycentricsKHR,
        Op::QueryHitGroupOffset => Spv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        Op::QueryProceduralNonOpaque => Spv::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        _ => return None,
    })
}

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

    pub(super) fn ray(&mut self, inst: &Inst, operands: &[Value]) -> Id {
        let is_nvidia = self.writer.options.uses_nvidia_rays();
        if is_nvidia && inst.op == Op::RayTCurrent {
            return self.built_in(BuiltIn::HitTNV, inst.ty);
        }
        let has_query = inst.op.family() != Family::RayTracing && operands[0] != Value::ABSENT;
        // A hit object answers some of the same questions as a query, but is not a variable.
        if has_query && self.module.types.pointee(self.type_of(operands[0])).is_none() {
            return self.writer.fail("Vulkan has no equivalent of dx::HitObject");
        }
        if let Some(built_in) = built_in_of(inst.op).filter(|_| !has_query) {
            return self.built_in(built_in, inst.ty);
        }
        let Some(op) = instruction_of(inst.op) else { return self.unsupported(inst.op) };
        let mut words = Words::new();
        for (&value, operand) in operands.iter().zip(inst.op.operands().unwrap_or_default()) {
            let known = self.module.constants.bits(value);
            if let Some(flags) = known.filter(|_| operand.name == "flags") {
                self.require_ray_flags(flags, is_nvidia && !has_query);
            }
            words.push(match operand.name {
                "query" | "payload" => self.pointer(value).0,
                "committed" => self.u32(known.unwrap_or(0) as u32),
                _ => self.value(value),
            });
        }
        match inst.op {
            Op::TraceRay | Op::CallShader if is_nvidia => {
                if let Root::Global(payload) = Path::of(self.module, self.function, operands[operands.len() - 1]).root {
                    words[operands.len() - 1] = self.u32(payload_location(self.module, payload));
                }
                self.effect(if inst.op == Op::TraceRay { Spv::TraceNV } else { Spv::ExecuteCallableNV }, &words)
            }
            Op::IgnoreHit | Op::AcceptHitAndEndSearch if is_nvidia => {
                self.effect(
                    if inst.op == Op::IgnoreHit { Spv::IgnoreIntersectionNV } else { Spv::TerminateRayNV },
                    &[],
                );
                self.end_invocation(Spv::Return, &[])
            }
            Op::IgnoreHit | Op::AcceptHitAndEndSearch => self.end_invocation(op, &[]),
            // The attributes are not named: there is only one variable of their class.
            Op::ReportHit => self.emit(op, inst.ty, &words[..2]),
            Op::QueryProceduralNonOpaque => {
                let is_opaque = self.emit(op, inst.ty, &words);
                self.emit(Spv::LogicalNot, inst.ty, &[is_opaque])
            }
            _ if inst.ty == hlslc_ir::TypeId::VOID => self.effect(op, &words),
            _ => self.emit(op, inst.ty, &words),
        }
    }
}
