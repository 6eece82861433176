// run: -T cs_6_0
#include "put.hlsli"

// A member that is defined outside belongs to the definition that its name spells.
template <typename T> struct Kind { static int id(); struct Part; };
template <typename T> struct Kind<vector<T, 2> > { static int id(); };
template <> struct Kind<bool> { static int id(); };
template <typename U> int Kind<vector<U, 2> >::id() { return 2; }
template <typename T> int Kind<T>::id() { return 1; }
int Kind<bool>::id() { return 3; }
template <typename T> struct Kind<T>::Part { T x; };

// Each definition joins the declaration that it repeats, and no other.
template <bool B, typename T = void> struct If {};
template <typename T> struct If<true, T> { using type = T; };
template <typename T> typename If<sizeof(T) == 4, int>::type width(T x);
template <typename T> typename If<sizeof(T) == 8, int>::type width(T x);
template <typename U> typename If<sizeof(U) == 8, int>::type width(U y) { return 8; }
template <typename U> typename If<sizeof(U) == 4, int>::type width(U y) { return 4; }

// The result of a specialisation may tell its argument.
template <typename T> T make() { return 1; }
template <> float make() { return 2.5; }

[numthreads(1, 1, 1)]
void main() {
    put(Kind<int>::id() * 100 + Kind<int2>::id() * 10 + Kind<bool>::id()); // expect: 123
    Kind<float>::Part part = { 1.5 };
    put(part.x);                                  // expect: 1.5
    put(width(1.0f) * 10 + width(float2(1, 2)));  // expect: 48
    put(make<int>());                             // expect: 1
    put(make<float>());                           // expect: 2.5
}
