// compile: -T ps_6_0 -HV 202x
template <typename T> struct IsConst { static const bool value = false; };
template <typename T> struct IsConst<const T> { static const bool value = true; };
struct Limits { static const int Most = 4; };

Texture2D Image;
float Exposure;
static Limits limits;

_Static_assert(IsConst<__decltype(Exposure)>::value, "a uniform number is const");
_Static_assert(!IsConst<__decltype(Image)>::value, "a resource is not");
_Static_assert(IsConst<__decltype(Limits::Most)>::value, "a static member has its declared type");
_Static_assert(!IsConst<__decltype(limits.Most)>::value, "but through an object it is a reference");

// Only the first component chooses between scalars.
// check(dxil): @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0
// absent(dxil): @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1
float main(float2 uv : UV) : SV_Target { return uv > 0 ? 1.0 : 2.0; }
