#pragma once

static const float3 Light = float3(240, 220, 180) / 255;
static const float3 Dark = float3(40, 80, 100) / 255;

// Four squares each way.
float3 tiles(float2 uv) {
    uint2 square = uint2(uv * 4);
    return (square.x + square.y) % 2 ? Dark : Light;
}
