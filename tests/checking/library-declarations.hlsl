// compile(dxil): -T lib_6_6
void fill(out int value) { value = 1; }
void fill(inout int value) { value++; } // error: cannot differ from another only in 'out' and 'inout'
void fill(int value) {}

float4 unused() : SV_Target9 { return 0; } // error: the index of 'SV_Target' must be at most 7
