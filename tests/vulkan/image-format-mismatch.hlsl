// compile(spirv): -T cs_6_0
[[vk::image_format("r32ui")]] RWTexture2D<float> Image; // error: image format 'r32ui' does not suit

[numthreads(1, 1, 1)]
void main() {}
