// compile(dxil): -T ps_6_0
// An array of structs is one element for each member, so its semantic indices interleave.
// check: LIGHT 0 xyz 0
// check: LIGHT 1 w 0
// check: LIGHT 2 xyz 1
// check: LIGHT 3 w 1
// check: loadInput.f32(i32 4, i32 1, i32 1, i8 0
struct Light { float3 direction; float power; };

float main(Light lights[2] : LIGHT) : SV_Target { return lights[1].power; }
