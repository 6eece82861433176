// A write through an `inout` parameter reaches the payload even if the callee ends the shader.
// compile(dxil): -T lib_6_3
// compile(spirv): -T lib_6_3 -fspv-target-env=vulkan1.2
struct Shadow { float alpha; uint layers; };

void pass(inout uint layers, inout float alpha) {
    layers += 1;
    if (alpha > 0.5) IgnoreHit();
}

[shader("anyhit")]
void main(inout Shadow shadow, BuiltInTriangleIntersectionAttributes hit) { pass(shadow.layers, shadow.alpha); }
// check(dxil): store i32
// check(dxil): @dx.op.ignoreHit
// check(spirv): OpStore
// check(spirv): OpIgnoreIntersection
