// compile: -T lib_6_8
struct Payload { float4 color; };
struct Vertex { float4 position : SV_Position; };

[shader("compute")] void noSize() {} // error: a compute shader needs the attribute 'numthreads'

[shader("compute")] [numthreads(1, 1, 1)]
[WaveSize(24)] // error: must be a power of two from 4 to 128
void oddWave() {}

[shader("miss")] void copied(Payload payload) {} // error: a ray payload must be an 'inout' parameter
[shader("anyhit")] void lonely(inout Payload payload) {} // error: must be 2, not 1

[shader("geometry")] [maxvertexcount(3)]
void few(triangle Vertex corners[2], // error: one element for each vertex
         inout TriangleStream<Vertex> stream) {}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void lines(out vertices Vertex corners[2],
           out indices uint3 ends[1]) {} // error: of lines must be an array of uint2

struct [raypayload] Flow {
    float used : write(caller) : read(miss);
    float stale : write(miss) : read(anyhit, caller); // error: is read by a stage before any writes it
    float lost : write(miss);                         // error: is written by a stage after which none reads it
    float bare;                                       // error: needs access qualifiers
};
