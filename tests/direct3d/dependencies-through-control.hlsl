// A branch affects what its arms store, and what comes after it only if a path skips that.
// compile(dxil): -T vs_6_0
// check: output 0 depends on inputs: { 0 }
// check: output 1 depends on inputs: { 4 }
// check: output 2 depends on inputs: { 8, 12 }
// check: output 3 depends on inputs: { 16, 20 }
Buffer<float> Table;

float4 main(uint a : A, uint b : B, uint count : C, float seed : D, uint at : E, float stored : F) : OUT {
    float4 result = 0;
    [branch] if (a) result.x = Table[0];
    result.y = b;

    // The seed gets to the result only in the second iteration.
    float next = 0;
    [loop] for (uint i = 0; i < count; i++) {
        result.z += next;
        next = seed;
    }

    struct { float read[4]; float unread[4]; } local = { 0, 0, 0, 0, 0, 0, 0, 0 };
    local.read[at] = stored;
    local.unread[at] = seed;
    result.w = local.read[1];
    return result;
}
