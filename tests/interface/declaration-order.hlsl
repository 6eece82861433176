// compile(spirv): -T vs_6_0
// Tools number resources as the module lists them, which must not depend on the order of their use.
cbuffer Camera { float4 eye; };
Texture2D Height;
TextureCubeArray Sky;
SamplerState Smooth;
StructuredBuffer<float2x3> Bones;
float scale;

float4 main(float3 position : POSITION, float2 uv : TEXCOORD) : SV_Position {
    float4 sum = uv.x * scale + Bones[0]._12;
    sum += Sky.SampleLevel(Smooth, sum, 0);
    return sum + Height.SampleLevel(Smooth, position.xy, 0) + eye;
}
// check: OpEntryPoint Vertex %main "main" %in_var_POSITION %in_var_TEXCOORD %gl_Position
// check: OpDecorate %Height DescriptorSet 0
// check: OpDecorate %Smooth DescriptorSet 0
// check: %type__Globals = OpTypeStruct %float
// check: %Camera = OpVariable %_ptr_Uniform_type_Camera Uniform
// check: %Height = OpVariable %_ptr_UniformConstant_type_2d_image UniformConstant
// check: %Sky = OpVariable %_ptr_UniformConstant_type_cube_image_array UniformConstant
// check: %Smooth = OpVariable %_ptr_UniformConstant_type_sampler UniformConstant
// check: %Bones = OpVariable %_ptr_Uniform_type_StructuredBuffer_mat2v3float Uniform
// check: %_Globals = OpVariable
// check: %in_var_POSITION = OpVariable %_ptr_Input_v3float Input
// check: %in_var_TEXCOORD = OpVariable %_ptr_Input_v2float Input
// check: %gl_Position = OpVariable
