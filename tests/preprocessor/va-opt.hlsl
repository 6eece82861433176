// compile: -P
#define CALL(f, ...) f(0 __VA_OPT__(,) __VA_ARGS__)
#define NAME(a, ...) a ## __VA_OPT__(_ ## __VA_ARGS__) end
#define NOTHING
CALL(one)          // check: one(0)
CALL(two, 1, 2)    // check: two(0, 1, 2)
CALL(three, NOTHING) // check: three(0)
NAME(four)         // check: four end
NAME(five, six)    // check: five_six end
