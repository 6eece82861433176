// What only the other target has is an error wherever it is reached, even if its result is ignored.
// compile(dxil): -T lib_6_9
// compile(spirv): -T lib_6_9 -fspv-target-env=vulkan1.3

[shader("raygeneration")]
void generate() {
    dx::HitObject hit; // error(spirv): 'dx::HitObject' is only available in DXIL
}

[shader("pixel")]
void shade() {
    GetRenderTargetSampleCount(); // error(spirv): 'GetRenderTargetSampleCount' is only available in DXIL
    printf("shaded"); // error(dxil): 'printf' is only available in SPIR-V
}
