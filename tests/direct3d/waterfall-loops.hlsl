// What a loop with a wave op does on its way out still happens in the iteration that leaves.
// run: -T cs_6_6
RWStructuredBuffer<uint> Out : register(u0);
// expect: 10 20 30 40 10 20 30 40
// expect: 10 20 30 40 10 20 30 40
// expect: 20 40 60 80 20 40 60 80
// expect: 10 20 30 40 10 20 30 40
// expect: 10 20 30 40 10 20 30 40
Texture2D<float4> Tables[4] : register(t0);
// image: 1x1
// data: 10.0 0.0*3
// element:
// image: 1x1
// data: 20.0 0.0*3
// element:
// image: 1x1
// data: 30.0 0.0*3
// element:
// image: 1x1
// data: 40.0 0.0*3

uint fetch(uint table) { return Tables[table].Load(0).x; }

uint by_break(uint wanted) {
    uint value;
    for (;;) {
        uint current = WaveReadLaneFirst(wanted);
        if (current == wanted) {
            value = fetch(current);
            break;
        }
    }
    return value;
}

uint by_return(uint wanted) {
    for (;;) {
        uint current = WaveReadLaneFirst(wanted);
        if (current != wanted) continue;
        return fetch(current);
    }
}

uint in_inner_loop(uint wanted, uint times) {
    uint sum = 0;
    for (;;) {
        uint current = WaveReadLaneFirst(wanted);
        if (current == wanted) {
            [loop] for (uint i = 0; i < times; i++) sum += fetch(current);
            break;
        }
    }
    return sum;
}

uint in_branch(uint wanted, uint id) {
    uint value = 0;
    for (;;) {
        uint current = WaveReadLaneFirst(wanted);
        if (current == wanted) {
            [branch] if (id < 100) value = fetch(current);
            break;
        }
    }
    return value;
}

uint from_switch(uint wanted) {
    for (;;) {
        uint current = WaveReadLaneFirst(wanted);
        switch (current ^ wanted) {
        case 0: return fetch(current);
        default: break;
        }
    }
}

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Out[id] = by_break(id % 4);
    Out[8 + id] = by_return(id % 4);
    Out[16 + id] = in_inner_loop(id % 4, 2 + id / 8);
    Out[24 + id] = in_branch(id % 4, id);
    Out[32 + id] = from_switch(id % 4);
}
