// Each member has its name (tag 6), matrix shape (2), offset (3), component type (7) and whether it is read (9).
// compile(dxil): -T ps_6_0 -Zi -Qembed_debug
cbuffer Material { // check: %hostlayout.Material = type { float, [2 x <3 x i32>] }
    float unread; // check: !{i32 6, !"unread", i32 3, i32 0, i32 7, i32 9}
    row_major int2x3 frame; // check: !{i32 6, !"frame", i32 2, ... i32 3, i32 16, i32 7, i32 4, i32 9, i1 true}
};
// check: !{i32 2, i32 3, i32 1}

float main() : SV_Target { return frame._m12; }
