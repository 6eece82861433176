// compile(dxil): -T ps_6_0
// compile(dxil): -T ps_6_0 -Od
// An index that may differ between lanes still may after it has come through a branch.
// check: dx.op.createHandle( ... i1 true)
Texture2D Many[];

float4 main(uint a : A, uint b : B) : SV_Target {
    uint index;
    [branch] if (a > b) index = NonUniformResourceIndex(a);
    else index = NonUniformResourceIndex(b * 3);
    return Many[index].Load(0);
}
