// A small shader under large headers, of which it uses little.

#define GROUP terrain
#include "libraries.hlsli"
#define GROUP water
#include "libraries.hlsli"
#define GROUP foliage
#include "libraries.hlsli"
#define GROUP decals
#include "libraries.hlsli"
#define GROUP sky
#include "libraries.hlsli"

#ifndef VARIANT
#define VARIANT 0
#endif

float4 main(float2 uv : TEXCOORD, nointerpolation uint tint : COLOR) : SV_Target {
    return terrain::a::unpackColor(tint) * sky::h::valueNoise(uv + VARIANT);
}
