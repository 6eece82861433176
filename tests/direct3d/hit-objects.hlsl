// compile(dxil): -T lib_6_9
RaytracingAccelerationStructure Scene;
RWBuffer<float> Values;
struct [raypayload] Payload { float shade : read(caller) : write(closesthit, miss); };

// check: hitObject_TraceRay
// check: maybeReorderThread
// check: hitObject_Invoke
// check: hitObject_StateVector.f32(i32 275 ... i32 1)
// check: !dx.dxrPayloadAnnotations
[shader("raygeneration")]
void main() {
    Payload payload;
    RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 100};
    dx::HitObject hit = dx::HitObject::TraceRay(Scene, 0, 255, 0, 1, 0, ray, payload);
    dx::MaybeReorderThread(hit);
    dx::HitObject::Invoke(hit, payload);
    Values[0] = payload.shade + hit.GetWorldRayOrigin().y;
}
