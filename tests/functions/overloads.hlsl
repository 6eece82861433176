// run: -T cs_6_0
#include "put.hlsli"

int kind(int x) { return 1; }
int kind(uint x) { return 2; }
int kind(float x) { return 3; }
int kind(bool x) { return 4; }
int kind(float2 x) { return 5; }
int kind(int2x2 x) { return 6; }

namespace outer {
int kind(int x) { return 7; }
namespace inner {
int call() { return kind(0) + 1; }
}
}

template <typename T> T largest(T a, T b) { return a > b ? a : b; }

template <int N> struct Factorial {
    static const int value = N * Factorial<N - 1>::value;
};
template <> struct Factorial<0> {
    static const int value = 1;
};

template <typename T> int describe() { return 0; }
template <> int describe<int>() { return 1; }

template <typename T, int N> struct Stack {
    T items[N];
    int count;
    void push(T item) { items[count++] = item; }
    T pop() { return items[--count]; }
};

[numthreads(1, 1, 1)]
void main() {
    put(kind(hide(1))); put(kind(1u)); put(kind(1.5f)); put(kind(true)); // expect: 1 2 3 4
    put(kind(float2(1, 2))); put(kind(int2x2(1, 2, 3, 4)));        // expect: 5 6
    put(outer::kind(1)); put(outer::inner::call());                // expect: 7 8

    put(largest(hide(3), 9)); put(largest(hide(2.5f), 1.0f)); // expect: 9 2.5
    put(Factorial<5>::value);                                 // expect: 120
    put(describe<float>()); put(describe<int>());             // expect: 0 1

    Stack<int, 4> stack = (Stack<int, 4>)0;
    stack.push(hide(3));
    stack.push(8);
    put(stack.pop() - 2 * stack.pop()); // expect: 2
}
