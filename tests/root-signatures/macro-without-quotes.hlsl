// The macro is read though it has no quotes, as its mistake shows.
// compile(dxil): -T ps_6_0 -rootsig-define LAYOUT
#define TABLE(slot) DescriptorTable(SRV(slot))
#define LAYOUT TABLE(t3), CBV(b0) // error: is not fully bound
Texture1D<float> Ramp : register(t4);
float main(int at : AT) : SV_Target { return Ramp[at]; }
