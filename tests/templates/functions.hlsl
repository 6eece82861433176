// run: -T cs_6_0
#include "put.hlsli"

template <typename T> int kind(T) { return 0; }
template <typename T, int N> int kind(vector<T, N>) { return N; }
template <> int kind<bool>(bool) { return -1; }
int kind(double) { return -2; }

template <int N> int factorial() { return N * factorial<N - 1>(); }
template <> int factorial<0>() { return 1; }

template <typename T, int N> T total(T values[N]);
template <typename To = float, typename From> To as(From x) { return (To)x; }
template <typename T> void exchange(inout T a, inout T b) {
    T old = a;
    a = b;
    b = old;
}

[numthreads(1, 1, 1)]
void main() {
    put(int4(kind(1), kind(float3(1, 2, 3)), kind(true), kind(1.0L))); // expect: 0 3 -1 -2
    put(factorial<5>());                                               // expect: 120
    int values[3] = {1, hide(2), 4};
    put(total(values));     // expect: 7
    put(as(3));             // expect: 3.0
    put(as<int>(hide(2.5))); // expect: 2
    exchange(values[0], values[2]);
    put(values[0]); // expect: 4
}

template <typename U, int Count> U total(U values[Count]) {
    U sum = 0;
    for (int i = 0; i < Count; ++i) sum += values[i];
    return sum;
}
