// compile: -T lib_6_9
struct Vertex { float4 position : SV_Position; };

[shader("compute")] [numthreads(1, 1, 1)]
float result() : RESULT { return 0; } // error: compute shaders return nothing

[shader("vertex")]
void patch(InputPatch<Vertex, 3> points) {} // error: vertex shaders take no InputPatch

[shader("pixel")]
void stream(inout PointStream<Vertex> points) {} // error: pixel shaders have no streams

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void unmarked(out Vertex corners[2]) {} // error: mark each output as 'vertices'

struct Wide { vector<float, 8> weights; };
ConstantBuffer<Wide> Constants; // error: a constant buffer cannot hold a vector of more than four components
StructuredBuffer<Wide> Allowed;

[shader("callable")]
void wide(inout Wide data) {} // error: parameter cannot hold a vector of more than four components
