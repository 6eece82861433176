// compile: -T lib_6_3
// A mistake in a semantic is refused on both targets.
struct Misspelt {
    float4 position : SV_Postion; // error: 'SV_Postion' is not a system value
};
[shader("vertex")] Misspelt misspelt() { return (Misspelt)0; }

[shader("vertex")] float4 secondPosition() : SV_Position1 { // error: the index of 'SV_Position' must be at most 0
    return 0;
}

[shader("pixel")] float4 tooNew(uint rate : SV_ShadingRate) : SV_Target { // error: needs shader model 6.4
    return rate;
}

[shader("pixel")] void twoDepths(out float exact : SV_Depth,
                                 out float bound : SV_DepthLessEqual) { // error: cannot be used with 'SV_Depth0'
    exact = bound = 0;
}

[shader("pixel")] float4 twoWeights(float3 first : SV_Barycentrics,
                                    float3 second : SV_Barycentrics1) : SV_Target { // error: cannot be used with
    return first.x + second.x;
}

[shader("pixel")] float4 ninthTarget() : SV_Target8 { return 0; } // error: must be at most 7
[shader("pixel")] float4 oldColor() : COLOR { return 0; } // error: is invalid on a pixel shader's output
