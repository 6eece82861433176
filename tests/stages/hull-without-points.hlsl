// compile: -T hs_6_0
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors() { return (Factors)1; }

[outputcontrolpoints(0)] // error: from 1 to 32
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [patchconstantfunc("factors")]
void main() {}
