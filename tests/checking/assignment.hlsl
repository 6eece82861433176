// compile: -T cs_6_0
cbuffer Settings { float gain; };
StructuredBuffer<float> Samples;
static const int limit[2] = {1, 2};
struct Counter {
    int count;
    void step() const { count++; } // error: cannot assign to 'this', which is const
};
void fill(out float x) { x = 1; }

[numthreads(1, 1, 1)]
void main() {
    float2 v = 0;
    gain = 2;       // error: cannot assign to 'gain', which is a uniform
    Samples[0] = 1; // error: cannot write to 'StructuredBuffer<float>', which is read-only
    limit[0] = 3;   // error: cannot assign to 'limit', which is const
    v.xx = 1;       // error: repeats a component
    fill(v.x + 1);  // error: this expression cannot be assigned to
    v[2] = 0;       // error: the index 2 is out of range for 'float2'
    v.x = Samples[uint2(0, 1)]; // error: this resource is indexed with a 'uint', not a 'uint2'
    if (false) v[2] = 0;
}
