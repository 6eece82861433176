// A constant buffer that is only read under a condition need not be bound otherwise, so its read stays there. One that
// has been read already may be read early.
// compile: -T ps_6_0
cbuffer Frame { uint hasTint; float exposure; };
cbuffer Tint { float tint; };

float main(float value : VALUE) : SV_Target {
    if (hasTint) value *= tint;
    if (value > 1) value *= exposure;
    return value;
}
// check(spirv): OpBranchConditional
// check(spirv): %Tint
// check(spirv): OpSelect
// check(dxil): br i1
// check(dxil): cbufferLoadLegacy
// check(dxil): select i1
