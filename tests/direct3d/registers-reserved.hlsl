// compile(dxil): -T ps_6_0 -flegacy-resource-reservation
Texture2D Unused : register(t0);
Texture2D Automatic;

// check: Automatic texture ... t1 1
float4 main() : SV_Target { return Automatic.Load(0); }
