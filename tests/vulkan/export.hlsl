// compile(spirv): -T lib_6_3 -fspv-target-env=universal1.5
export float twice(inout float x) { return x *= 2; }
// check: OpDecorate %twice LinkageAttributes "twice" Export
// check: OpFunctionParameter %_ptr_Function_float
// check: OpReturnValue
