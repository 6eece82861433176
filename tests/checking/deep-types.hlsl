// compile: -T ps_6_0
template <int N> struct Nest { Nest<N - 1> inner; }; // error: nested more than 128 deep, which is the limit
template <> struct Nest<0> { float value; };

float4 main() : SV_Target {
    Nest<200> deep;
    return 0;
}
