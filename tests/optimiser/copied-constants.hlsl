// compile: -T ps_6_0
// A struct that is copied out of a constant buffer is read only where it is used.
struct Light {
    float4 colour;
    float4x4 shadow;
};

struct Scene {
    Light lights[200];
    float exposure;
};

ConstantBuffer<Scene> Frame;

Scene get_scene() { return Frame; }

float4 main(uint index : INDEX) : SV_Target {
    Scene scene = get_scene();
    scene.exposure *= 2;
    return scene.lights[index].colour * scene.exposure;
}

// absent(spirv): OpVariable ... Function
// absent(spirv): OpCompositeExtract
// absent(dxil): alloca
