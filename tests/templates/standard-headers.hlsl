// run: -T cs_6_0
#include <enable_if>
#include <type_traits>
#include <vector_utils>
#include "put.hlsli"

template <typename T> typename hlsl::enable_if<hlsl::is_signed<T>::value, int>::type kind(T) { return -1; }
template <typename T> typename hlsl::enable_if<!hlsl::is_signed<T>::value, int>::type kind(T) { return 1; }

[numthreads(1, 1, 1)]
void main() {
    put(kind(2.0f));                                 // expect: -1
    put(kind(2u));                                   // expect: 1
    put(hlsl::is_arithmetic<double>::value);         // expect: 1
    put(hlsl::is_arithmetic<float2>::value);         // expect: 0
    put(hlsl::slice<1, 2>(hide(int4(5, 6, 7, 8))));  // expect: 6 7
    put(hlsl::slice<3>(hide(int4(5, 6, 7, 8))));     // expect: 5 6 7
}
