// compile(dxil): -T lib_6_9
// Bit 16 of a handle's properties, and tag 4 of the resource, say that writes are seen after a thread is reordered.
// check: %dx.types.ResourceProperties { i32 69643, i32 0 }
// check: !{i32 4, i1 true}
reordercoherent RWByteAddressBuffer Scratch : register(u0);

[shader("raygeneration")]
void main() { Scratch.Store(0, 1); }
