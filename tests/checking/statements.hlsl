// compile: -T ps_6_0
float sometimes(bool b) {
    if (b) return 1;
} // error: control can reach the end of 'sometimes'
float always(int n) {
    switch (n) {
    case 0: return 1;
    default: for (;;) if (++n > 9) return n;
    }
}
void nothing() { return 1; } // error: 'nothing' returns void

float4 main(int n : COUNT) : SV_Target {
    break; // error: 'break' is not in a loop or a switch
    switch (n) {
    case 1: continue; // error: 'continue' is not in a loop
    case 1: break;    // error: repeats an earlier one
    case n: break;    // error: a case label must be a constant expression
    }
    [loop] [unroll] for (;;) break; // error: cannot be used together
    return; // error: 'main' must return a value
}
