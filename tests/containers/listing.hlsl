// compile(dxil): -T ps_6_0
// check: ; Input signature:
// check: ; TEXCOORD 3 xy 0 NONE float x
// check: ; Output signature:
// check: ; SV_Target 0 xyzw 0 TARGET float xyzw
// check: ; SV_Depth 0 N/A oDepth DEPTH float YES
// check: ;PSVRuntimeInfo:
// check: ; DepthOutput=1
// check: ; SampleFrequency=0
// check: ; TEXCOORD 3 centroid

struct Light {
    float3 direction;
    row_major float2x3 frame;
};

cbuffer Scene : register(b2, space1) { // check: ; cbuffer Scene
    // check: struct hostlayout.Scene
    float exposure; // check: float exposure; ; Offset: 0
    // check: struct hostlayout.struct.Light
    // check: row_major float2x3 frame; ; Offset: 32
    Light lights[2]; // check: } lights[2];; ; Offset: 16
}; // check: } Scene; ; Offset: 0 Size: 108
// check: ; Scene cbuffer NA NA CB0 cb2,space1 1
Texture2DMS<int4, 4> Samples[3]; // check: ; Samples texture i32 2dMS4 T0 t0 3

// check: ; Number of inputs: 2, outputs: 4

float4 main(centroid float2 uv : TEXCOORD3, out float depth : SV_Depth) : SV_Target {
    depth = uv.x; // check: @dx.op.loadInput.f32(i32 4, ... ; LoadInput(
    return exposure * Samples[1].Load(0, 0);
}
