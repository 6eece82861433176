// Sampling and gathering.

interface Filtered : Texture1D, Texture1DArray, Texture2D, Texture2DArray, TextureCube, TextureCubeArray, Texture3D,
                     vk::SampledTexture1D, vk::SampledTexture1DArray, vk::SampledTexture2D, vk::SampledTexture2DArray,
                     vk::SampledTextureCUBE, vk::SampledTextureCUBEArray, vk::SampledTexture3D {
    /// The filtered texel, at the level that the derivatives of `location` pick, but no larger than `clamp`.
    [[alias(__builtin_hlsl_sample), operands("texture, sampler, location, offset, clamp")]]
    Element Sample(SamplerState sampler, Location location,
                   [[optional]] Offset offset, [[optional]] float clamp, [[optional]] out uint status);

    /// `Sample`, with `bias` added to the level.
    [[alias(__builtin_hlsl_sample), operands("texture, sampler, location, bias, offset, clamp")]]
    Element SampleBias(SamplerState sampler, Location location, float bias,
                       [[optional]] Offset offset, [[optional]] float clamp, [[optional]] out uint status);

    /// `Sample`, at the level that these derivatives pick.
    [[alias(__builtin_hlsl_sample_explicit), operands("texture, sampler, location, ddx, ddy, offset, clamp")]]
    Element SampleGrad(SamplerState sampler, Location location, Gradient ddx, Gradient ddy,
                       [[optional]] Offset offset, [[optional]] float clamp, [[optional]] out uint status);

    /// `Sample`, at a given level.
    [[alias(__builtin_hlsl_sample_explicit), operands("texture, sampler, location, level, offset")]]
    Element SampleLevel(SamplerState sampler, Location location, float level,
                        [[optional]] Offset offset, [[optional]] out uint status);

    /// The level that `Sample` would read.
    [[alias(__builtin_hlsl_query_lod), operands("texture, sampler, location")]]
    float CalculateLevelOfDetail(SamplerState sampler, Gradient location);

    /// The level that the derivatives pick, whether or not the texture has it.
    [[alias(__builtin_hlsl_query_lod_unclamped), operands("texture, sampler, location")]]
    float CalculateLevelOfDetailUnclamped(SamplerState sampler, Gradient location);
}

interface Compared : Texture1D, Texture1DArray, Texture2D, Texture2DArray, TextureCube, TextureCubeArray,
                     vk::SampledTexture1D, vk::SampledTexture1DArray, vk::SampledTexture2D, vk::SampledTexture2DArray,
                     vk::SampledTextureCUBE, vk::SampledTextureCUBEArray {
    /// Compares the filtered texels with `compare`, at the level that the derivatives pick.
    [[alias(__builtin_hlsl_sample), operands("texture, sampler, location, compare, offset, clamp")]]
    float SampleCmp(SamplerComparisonState sampler, Location location, float compare,
                    [[optional]] Offset offset, [[optional]] float clamp, [[optional]] out uint status);

    /// `SampleCmp`, with `bias` added to the level. DXIL needs shader model 6.8.
    [[alias(__builtin_hlsl_sample), operands("texture, sampler, location, compare, bias, offset, clamp")]]
    float SampleCmpBias(SamplerComparisonState sampler, Location location, float compare, float bias,
                        [[optional]] Offset offset, [[optional]] float clamp, [[optional]] out uint status);

    /// `SampleCmp`, at the level that these derivatives pick. DXIL needs shader model 6.8.
    [[alias(__builtin_hlsl_sample_explicit), operands("texture, sampler, location, compare, ddx, ddy, offset, clamp")]]
    float SampleCmpGrad(SamplerComparisonState sampler, Location location, float compare, Gradient ddx, Gradient ddy,
                        [[optional]] Offset offset, [[optional]] float clamp, [[optional]] out uint status);

    /// `SampleCmp`, at a given level. DXIL needs shader model 6.7.
    [[alias(__builtin_hlsl_sample_explicit), operands("texture, sampler, location, compare, level, offset")]]
    float SampleCmpLevel(SamplerComparisonState sampler, Location location, float compare, float level,
                         [[optional]] Offset offset, [[optional]] out uint status);

    /// `SampleCmp`, at the largest level.
    [[alias(__builtin_hlsl_sample_compare_level_zero), operands("texture, sampler, location, compare, offset")]]
    float SampleCmpLevelZero(SamplerComparisonState sampler, Location location, float compare,
                             [[optional]] Offset offset, [[optional]] out uint status);
}

interface ComparedLevel : Texture1D, Texture1DArray, Texture2D, Texture2DArray, TextureCube, TextureCubeArray {
    [[alias(__builtin_hlsl_query_lod), operands("texture, sampler, location")]]
    float CalculateLevelOfDetail(SamplerComparisonState sampler, Gradient location);

    [[alias(__builtin_hlsl_query_lod_unclamped), operands("texture, sampler, location")]]
    float CalculateLevelOfDetailUnclamped(SamplerComparisonState sampler, Gradient location);
}

interface Gathered : Texture2D, Texture2DArray, TextureCube, TextureCubeArray, vk::SampledTexture2D,
                     vk::SampledTexture2DArray, vk::SampledTextureCUBE, vk::SampledTextureCUBEArray {
    [[alias(__builtin_hlsl_gather), operands("texture, channel, sampler, location, offset")]]
    vector<Component<Element>, 4>
    __Gather(uint channel, SamplerState sampler, Location location,
             [[optional]] Offset offset, [[optional]] out uint status);

    /// The first component of the four texels that bilinear filtering would read.
    vector<Component<Element>, 4>
    Gather(SamplerState sampler, Location location, [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__Gather(0, sampler, location, offset, status);
    }

    /// The first component of the four texels that bilinear filtering would read.
    vector<Component<Element>, 4>
    GatherRed(SamplerState sampler, Location location, [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__Gather(0, sampler, location, offset, status);
    }

    /// The second component of the four texels that bilinear filtering would read.
    vector<Component<Element>, 4>
    GatherGreen(SamplerState sampler, Location location, [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__Gather(1, sampler, location, offset, status);
    }

    /// The third component of the four texels that bilinear filtering would read.
    vector<Component<Element>, 4>
    GatherBlue(SamplerState sampler, Location location, [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__Gather(2, sampler, location, offset, status);
    }

    /// The fourth component of the four texels that bilinear filtering would read.
    vector<Component<Element>, 4>
    GatherAlpha(SamplerState sampler, Location location, [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__Gather(3, sampler, location, offset, status);
    }

    [[alias(__builtin_hlsl_gather), operands("texture, channel, sampler, location, compare, offset")]]
    vector<Component<Element>, 4>
    __GatherCmp(uint channel, SamplerComparisonState sampler, Location location, float compare,
                [[optional]] Offset offset, [[optional]] out uint status);

    /// Compares `compare` with the first component of each of those four texels.
    vector<Component<Element>, 4>
    GatherCmp(SamplerComparisonState sampler, Location location, float compare,
              [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__GatherCmp(0, sampler, location, compare, offset, status);
    }

    /// Compares `compare` with the first component of each of those four texels.
    vector<Component<Element>, 4>
    GatherCmpRed(SamplerComparisonState sampler, Location location, float compare,
                 [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__GatherCmp(0, sampler, location, compare, offset, status);
    }

    /// Compares `compare` with the second component of each of those four texels. Only on DXIL.
    vector<Component<Element>, 4>
    GatherCmpGreen(SamplerComparisonState sampler, Location location, float compare,
                   [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__GatherCmp(1, sampler, location, compare, offset, status);
    }

    /// Compares `compare` with the third component of each of those four texels. Only on DXIL.
    vector<Component<Element>, 4>
    GatherCmpBlue(SamplerComparisonState sampler, Location location, float compare,
                  [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__GatherCmp(2, sampler, location, compare, offset, status);
    }

    /// Compares `compare` with the fourth component of each of those four texels. Only on DXIL.
    vector<Component<Element>, 4>
    GatherCmpAlpha(SamplerComparisonState sampler, Location location, float compare,
                   [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__GatherCmp(3, sampler, location, compare, offset, status);
    }
}

// With an offset for each of the four texels.
interface GatheredApart : Texture2D, Texture2DArray, vk::SampledTexture2D, vk::SampledTexture2DArray {
    [[alias(__builtin_hlsl_gather), operands("texture, channel, sampler, location, offset, offset2, offset3, offset4")]]
    vector<Component<Element>, 4>
    __Gather(uint channel, SamplerState sampler, Location location,
             int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status);

    vector<Component<Element>, 4>
    GatherRed(SamplerState sampler, Location location,
              int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status) {
        return this.__Gather(0, sampler, location, offset, offset2, offset3, offset4, status);
    }

    vector<Component<Element>, 4>
    GatherGreen(SamplerState sampler, Location location,
                int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status) {
        return this.__Gather(1, sampler, location, offset, offset2, offset3, offset4, status);
    }

    vector<Component<Element>, 4>
    GatherBlue(SamplerState sampler, Location location,
               int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status) {
        return this.__Gather(2, sampler, location, offset, offset2, offset3, offset4, status);
    }

    vector<Component<Element>, 4>
    GatherAlpha(SamplerState sampler, Location location,
                int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status) {
        return this.__Gather(3, sampler, location, offset, offset2, offset3, offset4, status);
    }

    [[alias(__builtin_hlsl_gather),
      operands("texture, channel, sampler, location, compare, offset, offset2, offset3, offset4")]]
    vector<Component<Element>, 4>
    __GatherCmp(uint channel, SamplerComparisonState sampler, Location location, float compare,
                int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status);

    vector<Component<Element>, 4>
    GatherCmpRed(SamplerComparisonState sampler, Location location, float compare,
                 int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status) {
        return this.__GatherCmp(0, sampler, location, compare, offset, offset2, offset3, offset4, status);
    }

    vector<Component<Element>, 4>
    GatherCmpGreen(SamplerComparisonState sampler, Location location, float compare,
                   int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status) {
        return this.__GatherCmp(1, sampler, location, compare, offset, offset2, offset3, offset4, status);
    }

    vector<Component<Element>, 4>
    GatherCmpBlue(SamplerComparisonState sampler, Location location, float compare,
                  int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status) {
        return this.__GatherCmp(2, sampler, location, compare, offset, offset2, offset3, offset4, status);
    }

    vector<Component<Element>, 4>
    GatherCmpAlpha(SamplerComparisonState sampler, Location location, float compare,
                   int2 offset, int2 offset2, int2 offset3, int2 offset4, [[optional]] out uint status) {
        return this.__GatherCmp(3, sampler, location, compare, offset, offset2, offset3, offset4, status);
    }
}

interface GatheredRaw : Texture2D, Texture2DArray {
    /// The bits of the four texels that bilinear filtering would read.
    [[alias(__builtin_hlsl_gather_raw)]] vector<Component<Element>, 4>
    GatherRaw(SamplerState sampler, Location location, [[optional]] Offset offset, [[optional]] out uint status);
}

/// A feedback texture that records the smallest level number read.
static const uint SAMPLER_FEEDBACK_MIN_MIP = 0;

/// A feedback texture that records which regions of each level are read.
static const uint SAMPLER_FEEDBACK_MIP_REGION_USED = 1;

interface Feedback : FeedbackTexture2D, FeedbackTexture2DArray {
    /// Records what `Sample` would read.
    template <typename T>
    [[alias(__builtin_hlsl_write_feedback), operands("feedback, texture, sampler, location, clamp")]]
    void WriteSamplerFeedback(T texture, SamplerState sampler, Location location, [[optional]] float clamp);

    /// Records what `SampleBias` would read.
    template <typename T>
    [[alias(__builtin_hlsl_write_feedback), operands("feedback, texture, sampler, location, bias, clamp")]]
    void WriteSamplerFeedbackBias(T texture, SamplerState sampler, Location location, float bias,
                                  [[optional]] float clamp);

    /// Records what `SampleGrad` would read.
    template <typename T>
    [[alias(__builtin_hlsl_write_feedback), operands("feedback, texture, sampler, location, ddx, ddy, clamp")]]
    void WriteSamplerFeedbackGrad(T texture, SamplerState sampler, Location location, float2 ddx, float2 ddy,
                                  [[optional]] float clamp);

    /// Records what `SampleLevel` would read.
    template <typename T>
    [[alias(__builtin_hlsl_write_feedback), operands("feedback, texture, sampler, location, level")]]
    void WriteSamplerFeedbackLevel(T texture, SamplerState sampler, Location location, float level);
}
