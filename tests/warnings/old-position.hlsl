// compile: -T vs_6_0
float4 main(float4 position : POSITION) : POSITION { return position; } // warning: the rasteriser reads 'SV_Position'
