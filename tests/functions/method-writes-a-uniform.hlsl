// compile: -T ps_6_0 -DOBJECT=loose
// compile: -T ps_6_0 -DOBJECT=block
// compile: -T ps_6_0 -DOBJECT=elements[1]
struct Counter {
    float count;
    float next() { return count += 1; } // error: this cannot be written to
};
Counter loose;
ConstantBuffer<Counter> block;
StructuredBuffer<Counter> elements;

float main() : SV_Target { return OBJECT.next(); }
