// The last steps of a bitonic merge.
// run: -T cs_6_0 // dispatch: 1024
// The length of a run, register(b0) // data: 4096
// Where the count is, and the key that pads, register(b1) // data: 0 0xffffffff
// The count, ByteAddressBuffer register(t0) // data: 2097152
// Keys, RWByteAddressBuffer register(u0) // noise: 0 4000000000 2097152 // expect: u32 _
#include "DirectX-Graphics-Samples/MiniEngine/Core/Shaders/Bitonic32InnerSortCS.hlsl"
