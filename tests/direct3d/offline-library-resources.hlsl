// In lib_6_x a resource passes as a pointer to its handle.
// compile(dxil): -T lib_6_x
Texture2D<float4> Albedo;
struct Material { Texture2D<float4> colour; float scale; };

float4 imported(Texture2D<float4> image);

// check(dxil): define <4 x float> @"\01?shade ... (%struct.Material*
// check(dxil): @dx.op.annotateHandle( ... { i32 2, i32 1033 }
// check(dxil): @dx.op.textureLoad.f32
// check(dxil): call <4 x float> @"\01?imported ... (%dx.types.Handle*
export float4 shade(Material material) {
    return material.colour[uint2(0, 0)] * material.scale + imported(Albedo);
}

// check(dxil): define void @"\01?count ... (%dx.types.Handle*
// check(dxil): @dx.op.bufferUpdateCounter
export void count(RWStructuredBuffer<uint> items) {
    items[items.IncrementCounter()] = 1;
}
