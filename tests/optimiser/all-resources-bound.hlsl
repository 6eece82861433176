// With the promise that every resource is bound, a small guarded read becomes a select.
// compile: -T ps_6_0 -all-resources-bound
cbuffer Frame { uint hasTint; };
cbuffer Tint { float tint; };

float main(float value : VALUE) : SV_Target {
    if (hasTint) value *= tint;
    return value;
}
// absent(spirv): OpBranchConditional
// absent(dxil): br i1
