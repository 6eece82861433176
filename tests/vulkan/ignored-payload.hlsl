// compile(spirv): -T lib_6_3 -fspv-target-env=vulkan1.2
struct Payload { float4 color; };

[shader("anyhit")]
void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    if (hit.barycentrics.x < 0.5) IgnoreHit();
}
// check: %payload = OpVariable ... IncomingRayPayloadKHR
// check: OpLoad %Payload %payload
// check: OpIgnoreIntersectionKHR
