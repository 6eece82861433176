// compile: -T ps_6_0
float pick(int x) { return 1; }
float pick(uint x) { return 2; }
float offset(float x, float by = 1) { return x + by; }
float declared(float x);
int down(int n) { return n > 0 ? down(n - 1) : 0; } // error: 'down' calls itself
SamplerState Linear;

float4 main() : SV_Target {
    pick(1);         // error: the call 'pick(literal int)' is ambiguous
    pick(Linear);    // error: no matching function for the call 'pick(SamplerState)'
    offset();        // error: too few arguments to function call, expected at least 1, have 0
    offset(1, 2, 3); // error: too many arguments to function call, expected at most 2, have 3
    declared(1);     // error: 'declared' is used but never defined
    return down(3);
}
