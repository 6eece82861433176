// What only Vulkan has.

namespace vk {
    static const uint CrossDeviceScope = 0;
    static const uint DeviceScope = 1;
    static const uint WorkgroupScope = 2;
    static const uint SubgroupScope = 3;
    static const uint InvocationScope = 4;
    static const uint QueueFamilyScope = 5;

    /// The time on the clock of the device or of the wave, as `scope` says.
    [[alias(__builtin_hlsl_read_clock)]] uint64_t ReadClock(uint scope);

    /// Gives the entry point a SPIR-V execution mode, whose operands are literals.
    [[alias(__builtin_hlsl_spirv_mode)]]
    void ext_execution_mode(uint mode, [[optional]] uint first, [[optional]] uint second, [[optional]] uint third);

    /// Gives the entry point a SPIR-V execution mode, whose operands are ids.
    [[alias(__builtin_hlsl_spirv_mode_id)]]
    void ext_execution_mode_id(uint mode, [[optional]] uint first, [[optional]] uint second, [[optional]] uint third);

    /// The word, or the `T`, at a device address. The alignment is 4 unless it is given. Only on SPIR-V.
    [[alias(__builtin_hlsl_load)]] uint RawBufferLoad(uint64_t address, [[optional]] uint alignment);
    template <typename T> [[alias(__builtin_hlsl_load)]]
    T RawBufferLoad(uint64_t address, [[optional]] uint alignment);

    /// Writes a value at a device address. The alignment is 4 unless it is given. Only on SPIR-V.
    template <typename T> [[alias(__builtin_hlsl_store)]]
    void RawBufferStore(uint64_t address, T value, [[optional]] uint alignment);
}

interface Subpass : vk::SubpassInput {
    /// This pixel of the input attachment. Only in a pixel shader, on SPIR-V.
    [[alias(__builtin_hlsl_texel_load)]] Element SubpassLoad();
}

interface MultisampledSubpass : vk::SubpassInputMS {
    /// A sample of this pixel of the input attachment. Only in a pixel shader, on SPIR-V.
    [[alias(__builtin_hlsl_texel_load), operands("texture, sample")]] Element SubpassLoad(int sample);
}

template <typename Matrix> [[vk::ext_instruction(4460)]] uint __CooperativeMatrixLength(Matrix of_this_type);

template <typename Matrix> uint __builtin_spv_CooperativeMatrixLengthKHR() {
    Matrix any;
    return __CooperativeMatrixLength(any);
}
