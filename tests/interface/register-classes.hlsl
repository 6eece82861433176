// compile: -T ps_6_0
Texture2D Image : register(u0);               // error: 'Image' needs a 't' register
RWStructuredBuffer<float> Log : register(t1); // error: 'Log' needs a 'u' register
cbuffer Block : register(t2) { float inner; } // error: 'Block' needs a 'b' register
Texture2D Old : register(s3);

float4 main() : SV_Target { return 0; }
