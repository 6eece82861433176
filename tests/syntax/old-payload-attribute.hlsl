// compile: -T lib_6_6
struct [payload] Colour { float3 value; }; // error: the attribute of a ray payload is 'raypayload'
