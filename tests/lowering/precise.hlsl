// compile: -T vs_6_0
struct Output {
    precise float4 position : SV_Position;
};

void scaled(float4 x, out float4 result) { result = x * 3; }

Output main(float4 a : A, float4 b : B) {
    precise float4 product;
    scaled(a, product);
    Output output = {product + b};
    return output;
}

// check(spirv): NoContraction
// check(spirv): NoContraction
// absent(dxil): fmul fast
// absent(dxil): fadd fast
