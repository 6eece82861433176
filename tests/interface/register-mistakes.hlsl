// compile: -T vs_6_0 -Wno-ignored-annotation
Buffer<float> General : register(t3) : register(vs, t2); // error: this register conflicts with an earlier one
cbuffer Frame : register(c3) { // error: a block needs a 'b' or a 't' register
    float time;
}

float main() : VALUE {
    return General[0] + time;
}
