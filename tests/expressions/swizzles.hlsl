// run: -T cs_6_0
#include "put.hlsli"

void swap(inout int2 a, inout int2 b) {
    int2 old = a;
    a = b;
    b = old;
}

[numthreads(1, 1, 1)]
void main() {
    int4 v = hide(int4(1, 2, 3, 4));
    put(v.wzyx); put(v.rrg); put(v.wzy.yx); // expect: (4 3 2 1) (1 1 2) (3 4)
    put(v.y.xxx);                           // expect: 2 2 2
    v.xz = v.zx;
    put(v); // expect: 3 2 1 4
    v.wzy.xz += int2(10, 20);
    put(v); // expect: 3 22 1 14
    v[hide(2)] = 7;
    put(v[hide(2)] + v.zw[hide(1)]); // expect: 21
    swap(v.xy, v.wz);
    put(v);                              // expect: 14 7 22 3
    put(int4(v.w, int2(5, 6), v.y).yzw); // expect: 5 6 7
}
