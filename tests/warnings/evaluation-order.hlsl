// compile: -T cs_6_0
RWStructuredBuffer<uint> Out;
static uint seed = 1;
struct Pair { uint a, b; };

uint next() { return seed++; }
uint through() { return next(); }
uint step_on(inout uint state) { return state++; }
uint join(uint high, uint low) { return high * 10 + low; }
void both(inout uint a, inout uint b) { a += 1; b += 10; }
void mix(inout uint a) { a += seed; }

[numthreads(1, 1, 1)]
void main() {
    uint i = Out[0];
    Pair pair = { i, i };
    uint grid[4][4] = (uint[4][4])i;
    Out[0] = join(through(), next()); // warning: this changes 'seed', so the order of the arguments matters
    Out[1] = min(i, step_on(i));      // warning: this changes 'i', so the order of the arguments matters
    Out[2] = grid[i++][i];            // warning: this changes 'i', so the order of the subscripts matters
    both(i, i);                       // warning: 'both' gets a copy of 'i' here
    mix(seed);                        // warning: 'mix' gets a copy of 'seed' here

    // DXC's targets agree on all of these.
    Out[3] = uint2(next(), next()).x + next() * next();
    Out[4] = join(pair.a++, pair.b++) + join(seed, seed);
    both(pair.a, pair.b);
    both(grid[0][0], grid[0][1]);
    mix(i);
}
