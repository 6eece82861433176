// Functions that stay functions have variables too.
// compile(spirv): -T lib_6_6 -fspv-debug=vulkan-with-source -fspv-target-env=vulkan1.3
// compile(spirv): -T lib_6_6 -fspv-debug=vulkan-with-source -fspv-target-env=vulkan1.3 -Od
// compile(dxil): -T lib_6_6 -Zi -Qembed_debug
// compile(dxil): -T lib_6_6 -Zi -Qembed_debug -Od
RWStructuredBuffer<float> Out;

struct Payload {
    float3 color;

    float brightness() { return dot(color, color); }
};

[noinline] float pick(Payload payload, uint at) {
    float choices[3] = { payload.brightness(), 2, payload.color.z };
    choices[at] += 1;
    return choices[2];
}

[shader("miss")]
void miss(inout Payload payload) {
    payload.color = payload.brightness() + pick(payload, Out[0]);
}

[shader("compute")] [numthreads(1, 1, 1)]
void compute(uint index : SV_GroupIndex) {
    Payload made = { Out[1].xxx };
    Out[index] = pick(made, index);
}

// check(spirv): OpString "this"
// check(spirv): DebugFunctionDefinition
// check(spirv): DebugFunctionDefinition
// check(spirv): DebugFunctionDefinition
// check(dxil): call void @llvm.dbg.declare(metadata [3 x float]* ... var:"choices"
// check(dxil): !DILocalVariable( ... name: "this"
