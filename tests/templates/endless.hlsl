// compile: -T ps_6_0
template <int N> int forever() { return forever<N + 1>(); } // error: templates are nested more than 256 deep

float4 main() : SV_Target { return forever<0>(); }
