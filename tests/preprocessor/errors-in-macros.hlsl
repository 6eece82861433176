// compile: -T lib_6_3
#define SCALE(x) ((x) * missing)
#define SAME(x) x

static float inBody = SCALE(2); // error: use of undeclared identifier 'missing'
static float inArgument = SAME(
    absent); // error: use of undeclared identifier 'absent'
#if 1 + // error: incomplete preprocessor expression
#endif
#frobnicate // error: invalid preprocessing directive '#frobnicate'
