// compile: -T cs_6_0
// Each assertion is checked while compiling.

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
#define SAME(...) _Static_assert(Same<__VA_ARGS__ >::value, "same")
#define DIFFERENT(...) _Static_assert(!Same<__VA_ARGS__ >::value, "different")

template <typename T> struct Unconst { using type = T; };
template <typename T> struct Unconst<const T> { using type = T; };
DIFFERENT(int, const int);
SAME(Unconst<const int>::type, int);
SAME(Unconst<const int[2]>::type, int[2]);

template <typename T> struct Rank { static const int value = 0; };
template <> struct Rank<const int> { static const int value = 1; };
template <typename T> struct Rank<T[]> { static const int value = 2; };
template <typename T, int N> struct Rank<T[N]> { static const int value = 3; };
template <typename T, int N> struct Rank<vector<T, N> > { static const int value = 4; };
template <typename T> struct Rank<vector<T, 3> > { static const int value = 5; };
_Static_assert(Rank<int>::value == 0 && Rank<const int>::value == 1, "explicit");
_Static_assert(Rank<int[]>::value == 2 && Rank<int[4]>::value == 3, "arrays");
_Static_assert(Rank<int2>::value == 4 && Rank<int3>::value == 5 && Rank<const int3>::value == 0, "vectors");

// Deduction looks through aliases, their defaults included.
template <typename T, int N = 2> using Row = vector<T, N>;
template <typename T> using Rows = Row<T>[3];
template <typename T> struct Element { using type = void; };
template <typename T> struct Element<Rows<T> > { using type = T; };
SAME(Element<uint2[3]>::type, uint);
SAME(Element<uint3[3]>::type, void);
template <typename T> T first(Row<T, 4> row);
SAME(__decltype(first(int4(1, 2, 3, 4))), int);

// A specialisation that leaves an argument out is for its default.
template <typename T, typename U = void> struct Pair { static const int value = 0; };
template <typename T> struct Pair<T[1]> { static const int value = 1; };
_Static_assert(Pair<int[1]>::value == 1 && Pair<int[1], int>::value == 0, "defaults");

// A later declaration may give a default.
template <typename T, typename U> struct Late;
template <typename T, typename U = T> struct Late { using type = U; };
SAME(Late<half>::type, half);

// The operands of __decltype and sizeof are not run, so what they call needs no body, or no valid one.
template <typename T> T declval();
template <typename T> T broken() { return T::missing; }
template <typename> struct Void { using type = void; };
template <typename T, typename = void> struct CanGet { static const bool value = false; };
template <typename T> struct CanGet<T, typename Void<__decltype(declval<T>().get(declval<float>()))>::type> {
    static const bool value = true;
};
struct Source { void get(inout float x); };
struct Empty {};
_Static_assert(CanGet<Source>::value && !CanGet<Empty>::value, "detection");
_Static_assert(sizeof(broken<float2>()) == 8, "sizes");

static const int constant = 1;
static int cells[2];
SAME(__decltype(constant), const int);
SAME(__decltype(constant + 1), int);
DIFFERENT(__decltype(cells[0]), int);
template <typename T, typename = void> struct IsReference { static const bool value = true; };
template <typename T> struct IsReference<T, typename Void<T[1]>::type> { static const bool value = false; };
_Static_assert(IsReference<__decltype(cells[0])>::value && !IsReference<int>::value, "references");

// A struct inside an instance is read only if it is needed.
template <typename T> struct Outer {
    struct Inner { typename T::missing x; };
    static const int value = 1;
};
_Static_assert(Outer<int>::value == 1, "lazy");

template <typename T> struct Rank<const T> { static const int value = 6; };
template <typename T> struct Rank<const T[2]> { static const int value = 7; };
_Static_assert(Rank<const float[2]>::value == 7 && Rank<const float>::value == 6, "constant arrays");

template <typename T, typename = void> struct HasX { static const bool value = false; };
template <typename T> struct HasX<T, typename Void<__decltype(declval<T>().x)>::type> { static const bool value = true; };
struct Maker { static int x(); };
_Static_assert(HasX<float2>::value && HasX<Maker>::value && !HasX<float>::value, "members");

template <typename T> struct Nest { template <typename U> struct Egg; };
template <typename T> template <typename U> struct Nest<T>::Egg { static const int size = sizeof(T) + sizeof(U); };
_Static_assert(Nest<int>::Egg<double>::size == 12, "outside");

[numthreads(1, 1, 1)] void main() {}
