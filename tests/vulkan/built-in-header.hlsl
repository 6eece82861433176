// compile(spirv): -T cs_6_0
#include <vk/spirv.h>
#include "vk/spirv.h"
#if !__has_include(<vk/spirv.h>) || __has_include(<vk/no_such_header.h>)
#error __has_include does not know the built-in headers
#endif

RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = vk::CooperativeMatrixLayoutColumnBlockedInterleavedARM; // check(spirv): OpImageWrite ... %uint_4203
}
