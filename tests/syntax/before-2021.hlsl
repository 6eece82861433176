// compile: -T lib_6_3 -HV 2018
template <typename T> T same(T x) { return x; } // error: templates require HLSL 2021
struct Packed {
    uint low : 4; // error: bit-fields require HLSL 2021
    uint operator+(uint x) { return x; } // error: overloaded operators require HLSL 2021
};
