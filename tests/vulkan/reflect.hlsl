// compile(spirv): -T ps_6_0 -fspv-reflect
RWStructuredBuffer<float> Log;

void main(float x : TEXCOORD2) {
    Log[0] = x;
    Log[Log.IncrementCounter()] = x;
}
// check: OpDecorateId %Log ... %counter_var_Log
// check: OpDecorateString %Log UserTypeGOOGLE "rwstructuredbuffer:<float>"
// check: OpDecorateString %in_var_TEXCOORD2 ... "TEXCOORD2"
