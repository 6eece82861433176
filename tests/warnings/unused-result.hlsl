// compile: -T ps_6_0
struct [[nodiscard]] Status { bool failed; };
[[nodiscard]] float doubled(float x) { return 2 * x; }
Status attempt([maybe_unused] float x) { return (Status)0; }

float main(float x : X) : SV_Target {
    doubled(x); // warning: the result of 'doubled' is unused
    attempt(x); // warning: the result of 'attempt' is unused
    (void)attempt(x);
    return doubled(x);
}
