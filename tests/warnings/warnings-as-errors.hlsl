// A build that DXC passes with -WX must not fail on a warning that DXC lacks.
// compile: -T vs_6_0 -WX
float4 main() : SV_Position {
    float4 position;
    return position; // warning: 'position' is read before it has a value
}
