// compile(spirv): -T ps_6_0
float4 main([[vk::location(1)]] float a[2] : A,
            [[vk::location(2)]] float b : B) : SV_Target { // error: location 2 is taken
    return a[0] + b;
}
