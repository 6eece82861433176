// compile(spirv): -T ps_6_0
float4 main([[vk::location(1)]] float a : A,
            float b : B) : SV_Target { // error: this input needs a vk::location
    return a + b;
}
