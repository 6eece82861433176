// compile: -T ps_6_0
template <typename T, int N> struct Array { T items[N]; };
template <typename T> float firstOf(T x) { return x.first; } // error: 'first' does not name components of 'float'
template <typename T> T larger(T a, T b) { return a > b ? a : b; }

float4 main(float x : X, int n : N) : SV_Target {
    Array<float> a;       // error: too few template arguments for 'Array'
    Array<float, 1, 2> b; // error: too many template arguments for 'Array'
    Array<1, 1> c;        // error: this template argument must be a type
    Array<float, n> d;    // error: a template argument must be a constant expression
    larger(x, n);         // error: no matching function for the call 'larger(float, int)'
    return firstOf(x);
}
