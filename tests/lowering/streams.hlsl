// compile: -T gs_6_0
struct Vertex { float4 position : POSITION; };

// One function serves two streams of one type.
void send(inout PointStream<Vertex> stream, Vertex vertex) { stream.Append(vertex); }

[maxvertexcount(2)]
void main(point Vertex vertices[1], inout PointStream<Vertex> first, inout PointStream<Vertex> second) {
    send(second, vertices[0]);
    send(first, vertices[0]);
}

// check(dxil): @dx.op.emitStream(i32 97, i8 1)
// check(dxil): @dx.op.emitStream(i32 97, i8 0)
// check(spirv): OpEmitStreamVertex ... _1
// check(spirv): OpEmitStreamVertex ... _0
