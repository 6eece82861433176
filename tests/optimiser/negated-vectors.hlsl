// A negation moves out of a dot product or a reflection.
// run: -T cs_6_0
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float3 light = hide(float3(1, 2, 3)), normal = hide(float3(0, 0.5, -1));
    put(dot(normal, light));                       // expect: -2.0
    put(dot(-light, normal));                      // expect: 2.0
    put(dot(-light, -normal));                     // expect: -2.0
    put(dot(float3(-light.xy, light.z), normal));  // expect: -4.0
    put(dot(normal, float3(-light.z, -light.xy))); // expect: 1.5
    put(reflect(-light, normal));                  // expect: -1.0 -4.0 1.0
    put(reflect(light, -normal));                  // expect: 1.0 4.0 -1.0
    put(dot(-hide(int2(3, 4)), hide(int2(5, 6)))); // expect: -39
}
