// compile: -T lib_6_3

template <typename T> T twice(T x) {
    return later(x); // error: use of undeclared identifier 'later'
}
int later(int x) { return 2 * x; }

struct Open;
void tooEarly() {
    Open open; // error: 'Open' is an incomplete type
}
struct Open { int x; };

int offset(int x, int by);
int withoutDefault() {
    return offset(1); // error: too few arguments to function call
}
int offset(int x, int by = 1) { return x + by; }

template <typename T> struct Size { static const int value = 0; };
static int ofInt = Size<int>::value;
int ofFloat() { return Size<float>::value; }
template <> struct Size<int> {};   // error: 'Size' is specialised for these arguments after they have been used
template <> struct Size<float> {}; // error: 'Size' is specialised for these arguments after they have been used
template <> struct Size<bool> {};
template <> struct Size<bool> {};  // error: redefinition of 'Size'

template <typename T, typename U> struct Both {};
template <typename T> struct Both<T, T> {};
template <typename T> struct Both<T, int> {};

export int main() {
    Both<int, int> both; // error: several specialisations of 'Both' match equally well
    return twice(offset(1));
}
