// compile(spirv): -T cs_6_9 -fspv-target-env=vulkan1.3
typedef vector<float, 9> Row;
RWStructuredBuffer<Row> Rows;
RWByteAddressBuffer Raw;

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    Row sum = WaveActiveSum(mad(Rows[thread], Raw.Load<Row>(0), 1));
    Rows[thread] = select(sum > 0, tanh(sum), sum[thread]) * dot(sum, sum);
}
// check: OpCapability LongVectorEXT
// check: OpExtension "SPV_EXT_long_vector"
// check: OpTypeVector %float 9
