// Eight copies of the library, in the namespace GROUP.

namespace GROUP {
#define LIBRARY a
#include "library.hlsli"
#define LIBRARY b
#include "library.hlsli"
#define LIBRARY c
#include "library.hlsli"
#define LIBRARY d
#include "library.hlsli"
#define LIBRARY e
#include "library.hlsli"
#define LIBRARY f
#include "library.hlsli"
#define LIBRARY g
#include "library.hlsli"
#define LIBRARY h
#include "library.hlsli"
}

#undef GROUP
