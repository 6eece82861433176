// compile(spirv): -T gs_6_0
struct Vertex { float4 position : SV_Position; float ignored : IGNORED; };

[maxvertexcount(1)]
void main(triangle Vertex corners[3], uint id : SV_PrimitiveID, inout PointStream<Vertex> points) {
    Vertex result = {corners[id % 3].position, 0};
    points.Append(result);
}
// check: OpLoad %_arr_float_uint_3 %in_var_IGNORED
