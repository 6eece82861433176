// compile(dxil): -T cs_6_6
// A handle is made once and says what it is, and a row of a constant buffer is loaded once for all its members.
cbuffer Settings { uint index; float scale; }
Texture2D<float> Many[] : register(t4, space1);

// check: cbufferLoadLegacy.i32
// check: createHandleFromBinding(i32 217, %dx.types.ResBind { i32 4, i32 -1, i32 1, i8 0 } ... i1 true)
// check: createHandleFromHeap(i32 218 ... i1 false, i1 false)
// check: annotateHandle(i32 216 ... { i32 36876, i32 4 })
[numthreads(1, 1, 1)]
void main() {
    float value = Many[NonUniformResourceIndex(index) + 1][uint2(0, 0)];
    AppendStructuredBuffer<float> list = ResourceDescriptorHeap[index];
    list.Append(value * scale);
}
