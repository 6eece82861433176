// Before HLSL 2021 a loop's variable outlives the loop, and takes the name of any variable of its block.
// compile: -T cs_6_0 -HV 2018
// run: -T cs_6_0 -HV 2018
RWStructuredBuffer<int> Out : register(u0); // expect: 2 6

int count(int i) {
    int limit = i;
    for (int i = 0; i < 2 * limit; ++i) {} // warning: 'i' hides an earlier variable, also after this loop
    return i;
}

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    float k = 7.5;
    for (int k = 0; k < id + 2; ++k) {} // warning: 'k' hides an earlier variable, also after this loop
    Out[0] = k;
    Out[1] = count(id + 3);
}
