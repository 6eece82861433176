// Searches an implicit tree with a stack, early returns and divergent lanes.
// run: -T cs_6_0 // dispatch: 4096
StructuredBuffer<uint> Settings : register(t0); // data: 4096 24
RWStructuredBuffer<uint> Results : register(u0); // expect: _*256
#include "common.hlsli"

struct Stack {
    uint items[24];
    uint count;

    void push(uint item) { items[count++] = item; }
    bool pop(out uint item) {
        item = 0;
        if (count == 0) return false;
        item = items[--count];
        return true;
    }
};

bool overlaps(uint node, uint query) {
    if (node < 8) return true;
    uint bits = hash(node ^ query);
    if (bits % 8 == 0) return false;
    for (uint axis = 0; axis < 3; ++axis)
        if ((bits >> (8 + 4 * axis) & 15) == 0) return false;
    return true;
}

uint search(uint query) {
    Stack stack = (Stack)0;
    stack.push(1);
    uint found = 0, node;
    while (stack.pop(node)) {
        if (!overlaps(node, query)) continue;
        if (node >= 512) {
            found += node;
            if (found % 61 == 0) return found;
        } else {
            stack.push(2 * node);
            stack.push(2 * node + 1);
        }
    }
    return found;
}

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint digest = id;
    for (uint i = 0; i < Settings[1]; ++i) digest += search(hash(digest + i));
    report(Results, Settings[0], id, digest);
}
