// Reading textures without a sampler, and asking their size.

interface Mipped : Texture1D, Texture1DArray, Texture2D, Texture2DArray, Texture3D, vk::SampledTexture1D,
                   vk::SampledTexture1DArray, vk::SampledTexture2D, vk::SampledTexture2DArray, vk::SampledTexture3D {
    [[alias(__builtin_hlsl_texel_load), operands("texture, position, level, offset")]]
    Element __Load(SignedPosition position, int level, [[optional]] Offset offset, [[optional]] out uint status);

    /// The texel at a position, whose last component is the level.
    Element Load(MipPosition position, [[optional]] Offset offset, [[optional]] out uint status) {
        return this.__Load((SignedPosition)position, position[sizeof(SignedPosition) / 4], offset, status);
    }
}

interface Storage : RWTexture1D, RasterizerOrderedTexture1D, RWTexture1DArray, RasterizerOrderedTexture1DArray,
                    RWTexture2D, RasterizerOrderedTexture2D, RWTexture2DArray, RasterizerOrderedTexture2DArray,
                    RWTexture3D, RasterizerOrderedTexture3D {
    /// The texel at a position.
    [[alias(__builtin_hlsl_texel_load)]] Element Load(SignedPosition position, [[optional]] out uint status);
}

interface SampledSamples : Texture2DMS, Texture2DMSArray, vk::SampledTexture2DMS, vk::SampledTexture2DMSArray {
    /// A sample of the texel at a position.
    [[alias(__builtin_hlsl_texel_load), operands("texture, position, sample, offset")]]
    Element Load(SignedPosition position, int sample, [[optional]] Offset offset, [[optional]] out uint status);
}

interface StorageSamples : RWTexture2DMS, RWTexture2DMSArray {
    /// A sample of the texel at a position.
    [[alias(__builtin_hlsl_texel_load), operands("texture, position, sample")]]
    Element Load(SignedPosition position, int sample, [[optional]] out uint status);
}

// The standard pattern of `n` samples starts at element `n`. The unit is a sixteenth of a pixel.
static const float2 __sample_positions[32] = {
    {0, 0}, {0, 0},
    {4, 4}, {-4, -4},
    {-2, -6}, {6, -2}, {-6, 2}, {2, 6},
    {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
    {1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
    {-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8},
};

interface Multisampled : SampledSamples, StorageSamples {
    [[alias(__builtin_hlsl_query_samples)]] uint __Samples();

    /// Where a sample lies, relative to the pixel's centre. Vulkan is taken to use the standard patterns.
    [[alias(__builtin_hlsl_query_sample_position)]] float2 GetSamplePosition(int index) {
        uint count = this.__Samples();
        return __sample_positions[select(and(count <= 16, (uint)index < count), count + (uint)index, 0u)] / 16;
    }
}

interface Levelled : Mipped, TextureCube, TextureCubeArray, vk::SampledTextureCUBE, vk::SampledTextureCUBEArray {
    [[alias(__builtin_hlsl_query_levels)]] uint __Levels();
}

interface LineWithLevels : Texture1D, vk::SampledTexture1D {
    [[alias(__builtin_hlsl_query_size)]] uint __Size(uint level);

    /// The width: of the largest level, or of `level` and with the number of levels.
    [[for(T, uint, float)]] void GetDimensions(uint level, out T width, out T levels) {
        width = (T)this.__Size(level);
        levels = (T)this.__Levels();
    }
}

interface Line : LineWithLevels, RWTexture1D, RasterizerOrderedTexture1D {
    [[alias(__builtin_hlsl_query_size)]] uint __Size();

    /// The width.
    [[for(T, uint, float)]] void GetDimensions(out T width) {
        width = (T)this.__Size();
    }
}

interface PlaneWithLevels : Texture1DArray, Texture2D, TextureCube, vk::SampledTexture1DArray, vk::SampledTexture2D,
                            vk::SampledTextureCUBE {
    [[alias(__builtin_hlsl_query_size)]] uint2 __Size(uint level);

    /// The width, and the height or number of layers: of the largest level, or of `level` and with the number of
    /// levels.
    [[for(T, uint, float)]] void GetDimensions(uint level, out T width, out T height, out T levels) {
        vector<T, 2> size = (vector<T, 2>)this.__Size(level);
        width = size.x;
        height = size.y;
        levels = (T)this.__Levels();
    }
}

interface Plane : PlaneWithLevels, RWTexture1DArray, RasterizerOrderedTexture1DArray, RWTexture2D,
                  RasterizerOrderedTexture2D {
    [[alias(__builtin_hlsl_query_size)]] uint2 __Size();

    /// The width, and the height or number of layers.
    [[for(T, uint, float)]] void GetDimensions(out T width, out T height) {
        vector<T, 2> size = (vector<T, 2>)this.__Size();
        width = size.x;
        height = size.y;
    }
}

interface PlaneWithSamples : Texture2DMS, vk::SampledTexture2DMS, RWTexture2DMS {
    [[alias(__builtin_hlsl_query_size)]] uint2 __Size();

    /// The width, and the height, with the number of samples.
    [[for(T, uint, float)]] void GetDimensions(out T width, out T height, out T samples) {
        vector<T, 2> size = (vector<T, 2>)this.__Size();
        width = size.x;
        height = size.y;
        samples = (T)this.__Samples();
    }
}

interface VolumeWithLevels : Texture2DArray, Texture3D, TextureCubeArray, vk::SampledTexture2DArray,
                             vk::SampledTexture3D, vk::SampledTextureCUBEArray {
    [[alias(__builtin_hlsl_query_size)]] uint3 __Size(uint level);

    /// The width, the height, and the depth or number of layers: of the largest level, or of `level` and with the
    /// number of levels.
    [[for(T, uint, float)]] void GetDimensions(uint level, out T width, out T height, out T depth, out T levels) {
        vector<T, 3> size = (vector<T, 3>)this.__Size(level);
        width = size.x;
        height = size.y;
        depth = size.z;
        levels = (T)this.__Levels();
    }
}

interface Volume : VolumeWithLevels, RWTexture2DArray, RasterizerOrderedTexture2DArray, RWTexture3D,
                   RasterizerOrderedTexture3D {
    [[alias(__builtin_hlsl_query_size)]] uint3 __Size();

    /// The width, the height, and the depth or number of layers.
    [[for(T, uint, float)]] void GetDimensions(out T width, out T height, out T depth) {
        vector<T, 3> size = (vector<T, 3>)this.__Size();
        width = size.x;
        height = size.y;
        depth = size.z;
    }
}

interface VolumeWithSamples : Texture2DMSArray, vk::SampledTexture2DMSArray, RWTexture2DMSArray {
    [[alias(__builtin_hlsl_query_size)]] uint3 __Size();

    /// The width, the height, and the number of layers, with the number of samples.
    [[for(T, uint, float)]] void GetDimensions(out T width, out T height, out T depth, out T samples) {
        vector<T, 3> size = (vector<T, 3>)this.__Size();
        width = size.x;
        height = size.y;
        depth = size.z;
        samples = (T)this.__Samples();
    }
}
