// compile: -T ps_6_0
// A member of a buffer's element is read once, where the element is, and what both arms compute comes first.
struct Wave {
    float speed;
    float unused;
};

StructuredBuffer<Wave> Waves;

float main(uint count : COUNT, float x : X) : SV_Target {
    Wave wave = Waves[count];
    for (uint i = 0; i < count; ++i) {
        [branch] if (x > 0) x = sin(x) - wave.speed;
        else x = cos(sin(x) * wave.speed);
    }
    return x;
}

// check(spirv): OpAccessChain ... %Waves
// check(spirv): OpLoopMerge
// check(spirv): Sin
// check(spirv): OpSelectionMerge
// check(dxil): call ... bufferLoad
// check(dxil): phi
// check(dxil): @dx.op.unary.f32(i32 13
// check(dxil): br i1
