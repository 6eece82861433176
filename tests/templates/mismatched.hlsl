// compile: -T lib_6_3
template <typename T> template <typename U> struct Pair {}; // error: has too many lists of template parameters

template <typename T> static const int size = 4;
template <> struct size<half> {}; // error: redefinition of 'size'
