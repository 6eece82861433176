// compile(spirv): -T ps_6_7 -fspv-target-env=vulkan1.1 -Gis
[WaveOpsIncludeHelperLanes]
float main(float depth : DEPTH) : SV_Target { return ddy(WaveActiveMax(depth)); }
// check: OpExtension "SPV_KHR_float_controls"
// check: OpExecutionMode %main MaximallyReconvergesKHR
// check: OpExecutionMode %main RequireFullQuadsKHR
// check: OpExecutionMode %main SignedZeroInfNanPreserve 32
