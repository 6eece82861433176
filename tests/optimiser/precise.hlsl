// run: -T cs_6_0
#include "put.hlsli"

float nearest(float x) {
    float shifted = x + 12582912.0;
    return shifted - 12582912.0;
}

[numthreads(1, 1, 1)]
void main() {
    float steps[2] = {0, 0};
    for (int i = 0; i < hide(2); ++i) steps[i] = nearest(hide(2.75) + i);
    precise float rounded = steps[hide(1)];
    put(rounded); // expect: 4.0
}
