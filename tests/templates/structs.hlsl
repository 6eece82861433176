// run: -T cs_6_0
#include "put.hlsli"

template <typename T> struct Traits { static const int size = 1; using Scalar = T; };
template <typename T, int N> struct Traits<vector<T, N> > { static const int size = N; using Scalar = T; };
template <> struct Traits<bool> { static const int size = 0; };

template <bool Condition, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using Type = T; };
template <typename T> typename EnableIf<(Traits<T>::size > 1), int>::Type isWide(T) { return 1; }
template <typename T> typename EnableIf<(Traits<T>::size <= 1), int>::Type isWide(T) { return 0; }

template <typename T, int N = 2> struct Stack {
    T items[N];
    int count;
    void push(T item) { items[count++] = item; }
    T top();
    T operator[](int i) { return items[i]; }
    template <typename U> U first() { return (U)items[0]; }
    // Never used, so never checked.
    void broken() { items[0].missing(); }
};
template <typename T, int N> T Stack<T, N>::top() { return items[count - 1]; }
template <typename T> using Triple = Stack<T, 3>;

[numthreads(1, 1, 1)]
void main() {
    put(int3(Traits<float>::size, Traits<int3>::size, Traits<bool>::size)); // expect: 1 3 0
    Traits<int3>::Scalar truncated = hide(2.5);
    put(truncated);                                // expect: 2
    put(int2(isWide(1.0f), isWide(float2(1, 2)))); // expect: 0 1

    Triple<float> stack = (Triple<float>)0;
    stack.push(hide(1.5));
    stack.push(4);
    put(float2(stack.top(), stack[0])); // expect: 4.0 1.5
    put(stack.first<int>());            // expect: 1
}
