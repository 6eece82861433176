// compile(dxil): -T ps_6_0 -Zi -Qembed_debug -DSCALE=2
cbuffer Material {
    float unread;
    row_major int2x3 frame;
};

float main(float x : X) : SV_Target {
    return x * frame._m12 * SCALE; // check: fmul ... !dbg ... ; line:8
}

// check: distinct !DICompileUnit(
// check: !DISubprogram( ... name: "main" ... line: 7
// check: !{!"SCALE=2"}
