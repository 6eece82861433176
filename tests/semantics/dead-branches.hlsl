// What a stage lacks is no error in code that never runs, whether it is an op or has a body in the library.
// compile: -T vs_6_0
Texture2D<float> Height;
SamplerState Filter;

float soften(float x, bool isPixel) {
    if (isPixel) {
        clip(x);
        return fwidth(x) + Height.Sample(Filter, x);
    }
    return x;
}

// A function that nothing calls changes nothing.
float unused(float x) { return EvaluateAttributeCentroid(x); }

float4 main(float x : X) : SV_Position { return soften(x, false); }
