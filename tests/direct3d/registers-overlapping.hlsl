// compile(dxil): -T ps_6_0
Texture2D Four[4] : register(t2);
Texture2D Inside : register(t5); // error: the registers of 'Inside' overlap those of 'Four' in space 0
Texture2D First[] : register(space1);
Texture2D Second[] : register(space1); // error: no register in space 1 is free for 'Second'

float4 main() : SV_Target { return Four[0].Load(0) + Inside.Load(0) + First[0].Load(0) + Second[0].Load(0); }
