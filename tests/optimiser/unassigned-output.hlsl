// compile: -T vs_6_0
struct Vertex {
    float4 position : SV_Position;
    float2 forgotten : FORGOTTEN;
};

Vertex main(float4 position : POSITION) {
    Vertex vertex;
    vertex.position = position;
    return vertex;
}

// absent(spirv): OpUndef
