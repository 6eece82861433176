// The header of dispatch.hlsl. renderdoc_test.py knows its line numbers.
struct Light {
    float3 direction;
    float powers[2];
    float2x2 turn;
};

float falloff(float distance) {
    float squared = distance * distance;
    return 1 / squared;
}

float shade(Light light, float distance, inout float total) {
    float amount = light.powers[1] * falloff(distance);
    total += amount;
    return amount * light.direction.z;
}

// Nothing uses these.
static const float ROOT = sqrt(6.25);
static const float2 CORNERS[2] = { float2(1, ROOT), float2(3, 4) };
