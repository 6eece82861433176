// run(spirv): -T cs_6_0
// Each function stores what only the other reads.
groupshared uint There, Back;
RWStructuredBuffer<uint> Result : register(u0); // expect: 8

[noinline] void reply() { Back = There + 1; }

[numthreads(1, 1, 1)]
void main() {
    There = 7;
    reply();
    Result[0] = Back;
}
