// compile: -T cs_6_2 -HV 2018 -enable-16bit-types -DFLAG -DSUM=1+2
#if !defined __hlsl_dx_compiler || __HLSL_VERSION != 2018 || !__HLSL_ENABLE_16_BIT || FLAG != 1 || SUM * 2 != 5
#error language
#endif
#if __SHADER_TARGET_STAGE != __SHADER_STAGE_COMPUTE || __SHADER_TARGET_MAJOR != 6 || __SHADER_TARGET_MINOR != 2
#error profile
#endif
#if __spirv__ && __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ == 0
#warning for Vulkan // warning(spirv): for Vulkan
#endif

[numthreads(1, 1, 1)]
void main() {}
