// compile(spirv): -T cs_6_0
[[vk::input_attachment_index(0)]] SubpassInput Color;

[numthreads(1, 1, 1)]
void main([[vk::builtin("DeviceIndex")]] // error: the built-in DeviceIndex must be a 32-bit integer
          float device : DEVICE) {
    Color.SubpassLoad(); // error: only a pixel shader can read a subpass input
}
