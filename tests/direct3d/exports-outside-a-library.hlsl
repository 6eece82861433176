// compile(dxil): -T ps_6_0 -export-shaders-only
float main() : SV_Target { return 1; }
// check: define void @main()
