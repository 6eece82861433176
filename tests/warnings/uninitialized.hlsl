// compile: -T cs_6_0
RWStructuredBuffer<float> Data;
struct Pair { float a, b; void clear() { a = b = 0; } };

void forgets(out float given, out float forgotten) { // warning: the 'out' parameter 'forgotten' is never written
    given = 1;
}

void accumulates(out float total) {
    total += Data[0]; // warning: 'total' is read before it has a value
    total = min(total, 1);
}

void fills(inout Pair pair) { pair.a = pair.b = 1; }

float mistakes(int count) {
    float sum;
    for (int i = 0; i < count; ++i)
        sum += Data[i]; // warning: 'sum' is read before it has a value
    float4 color;
    color.rgb = 1;
    Data[0] = color.a; // warning: this part of 'color' is read before it has a value
    float either;
    if (count > 0)
        either = 1;
    else
        Data[1] = either; // warning: 'either' is read before it has a value
    float never;
    for (int j = 0; j < count; ++j)
        if (j > 0) Data[j] = never; // warning: 'never' is read before it has a value
    return sum;
}

float sound(int count) {
    float previous, related, size, unused, later;
    for (int i = 0; i < count; ++i) {
        if (i > 0) Data[i] = previous;
        previous = Data[i + 1];
    }
    for (int j = 0; j < count; ++j) {
        if (j == 0) { later = 1; continue; }
        Data[j] = later;
    }
    if (count > 2) related = 1;
    if (count > 3) Data[0] = related;
    if (sizeof(float) == 2) Data[0] = unused;
    (void)unused;
    sincos(1.0, size, unused);
    Pair filled, cleared, half_;
    fills(filled);
    cleared.clear();
    half_.a = 1;
    Pair copy = half_;
    float table[2];
    table[count] = 1;
    return size + filled.a + cleared.b + copy.a + table[0];
}

[numthreads(1, 1, 1)]
void main() { Data[0] = sound(Data[1]); }
