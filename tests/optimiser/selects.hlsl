// compile: -T ps_6_0
// Early returns of cheap values leave no control flow.
float ramp(float x) {
    if (x < 0) return 0;
    if (x > 2 && x < 8) return x * 2;
    return x;
}

float main(float x : X) : SV_Target { return ramp(x); }

// check(spirv): OpSelect
// absent(spirv): OpBranch
// check(dxil): select
// absent(dxil): phi
