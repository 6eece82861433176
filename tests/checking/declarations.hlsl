// compile: -T ps_6_0
struct Later;
Later early;                     // error: 'Later' is an incomplete type
float none[0];                   // error: an array's length must be from 1
float huge[65536][65536];        // error: which is the limit
row_major float4 line4;          // error: 'row_major' applies only to matrices
unorm int level;                 // error: 'unorm' applies only to floats
globallycoherent Buffer<int> ro; // error: applies only to writable resources
vector<float, 5> five;           // error: a vector's length must be from 1 to 4, not 5
Texture2D<float2x2> squares;     // error: must be a scalar or vector of at most 16 bytes
ConstantBuffer<float> loose;     // error: 'float' cannot be the element of ConstantBuffer
uint16_t small;                  // error: 'uint16_t' needs -enable-16bit-types
const int uniformCount = 3;      // warning: is ignored
static float sized[uniformCount]; // error: must be a constant expression
cbuffer Packed {
    float3 across : packoffset(c0.z); // error: must be a scalar or vector that fits there
};
struct Bits { uint wide : 33; };            // error: width must be from 1 to 32, not 33
_Static_assert(sizeof(float3) == 16, "no"); // error: static assertion failed: no

float4 main() : SV_Target { return 0; }
