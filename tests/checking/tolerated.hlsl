// compile: -T cs_6_6
// DXC compiles all of this, and shaders in use depend on that.
RWStructuredBuffer<float4> Out;
StructuredBuffer<uint> In;

#define LIGHTS 0
groupshared float4 lights[LIGHTS];
Texture2D shadows[LIGHTS];

struct Instance { float transform[3][4]; };
StructuredBuffer<Instance> Instances;

[numthreads(1, 1, 1)]
void main() {
    float weights[LIGHTS];
    Instance instance = Instances[0];
    Out[0] = instance.transform[3][3]; // warning: the index 3 is out of range for 'float[3][4]'
    Out[1] = unpack_s8s16(In[0]) + unpack_u8u16(In[1]);
}
