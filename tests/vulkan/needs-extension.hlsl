// compile(spirv): -T ps_6_0 -fspv-extension=KHR
float4 main(out uint stencil : SV_StencilRef) : SV_Target { // error: this needs SPV_EXT_shader_stencil_export
    stencil = 1;
    return 0;
}
