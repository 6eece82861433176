// compile(spirv): -T ps_6_0 -fspv-reflect
AppendStructuredBuffer<float> Log;

void main(float x : TEXCOORD2) { Log.Append(x); }
// check: OpDecorateString %in_var_TEXCOORD2 ... "TEXCOORD2"
// check: OpDecorateString %Log UserTypeGOOGLE "appendstructuredbuffer:<float>"
// check: OpDecorateId %Log ... %counter_var_Log
