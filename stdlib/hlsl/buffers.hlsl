// Buffers.

/// `index`, which may differ between the lanes of a wave when it picks a resource from an array or a heap.
template <Anys T> [[alias(__builtin_hlsl_non_uniform)]] T NonUniformResourceIndex(T index);

/// Whether all the memory that an access touched was mapped.
[[alias(__builtin_hlsl_is_resident)]] bool CheckAccessFullyMapped(uint status);

interface Sized : Buffer, RWBuffer, RasterizerOrderedBuffer, ByteAddressBuffer, RWByteAddressBuffer,
                  RasterizerOrderedByteAddressBuffer {
    /// How many elements, or in a byte-address buffer how many bytes, there are.
    [[alias(__builtin_hlsl_query_size)]] void GetDimensions(out uint count);
}

interface Typed : Buffer, RWBuffer, RasterizerOrderedBuffer {
    /// An element.
    [[alias(__builtin_hlsl_texel_load)]] Element Load(int position, [[optional]] out uint status);
}

interface Counted : RWStructuredBuffer, RasterizerOrderedStructuredBuffer {
    /// Adds 1 to the buffer's counter, and gives the old count.
    [[alias(__builtin_hlsl_increment_counter)]] uint IncrementCounter();

    /// Takes 1 from the buffer's counter, and gives the new count.
    [[alias(__builtin_hlsl_decrement_counter)]] uint DecrementCounter();
}

interface Indexed : StructuredBuffer, Counted {
    /// An element.
    [[alias(__builtin_hlsl_load)]] Element Load(int index);
    [[alias(__builtin_hlsl_load_with_status)]] Element Load(int index, out uint status);
}

interface Appending : AppendStructuredBuffer {
    [[alias(__builtin_hlsl_increment_counter)]] uint __Increment();
    [[alias(__builtin_hlsl_store)]] void __Store(uint index, Element value);

    /// Adds an element at the end.
    void Append(Element value) { this.__Store(this.__Increment(), value); }
}

interface Consuming : ConsumeStructuredBuffer {
    [[alias(__builtin_hlsl_decrement_counter)]] uint __Decrement();
    [[alias(__builtin_hlsl_load)]] Element __Load(uint index);

    /// Takes an element from the end.
    Element Consume() { return this.__Load(this.__Decrement()); }
}

interface Structured : Indexed, Appending, Consuming {
    [[alias(__builtin_hlsl_query_size)]] uint __Count();
    [[alias(__builtin_hlsl_query_stride)]] uint __Stride();

    /// How many elements there are, and how many bytes apart.
    void GetDimensions(out uint count, out uint stride) {
        count = this.__Count();
        stride = this.__Stride();
    }
}

interface Raw : ByteAddressBuffer, RWByteAddressBuffer, RasterizerOrderedByteAddressBuffer {
    /// The word, or the `T`, that starts at a byte.
    [[alias(__builtin_hlsl_load)]] uint Load(uint offset);
    [[alias(__builtin_hlsl_load_with_status)]] uint Load(uint offset, out uint status);
    template <typename T> [[alias(__builtin_hlsl_load)]] T Load(uint offset);
    template <typename T> [[alias(__builtin_hlsl_load_with_status)]] T Load(uint offset, out uint status);

    /// The two words that start at a byte.
    [[alias(__builtin_hlsl_load)]] uint2 Load2(uint offset);
    [[alias(__builtin_hlsl_load_with_status)]] uint2 Load2(uint offset, out uint status);

    /// The three words that start at a byte.
    [[alias(__builtin_hlsl_load)]] uint3 Load3(uint offset);
    [[alias(__builtin_hlsl_load_with_status)]] uint3 Load3(uint offset, out uint status);

    /// The four words that start at a byte.
    [[alias(__builtin_hlsl_load)]] uint4 Load4(uint offset);
    [[alias(__builtin_hlsl_load_with_status)]] uint4 Load4(uint offset, out uint status);
}

interface WritableRaw : RWByteAddressBuffer, RasterizerOrderedByteAddressBuffer {
    /// Writes a value, starting at a byte.
    template <typename T> [[alias(__builtin_hlsl_store)]] void Store(uint offset, T value);

    /// Writes two words, starting at a byte.
    [[alias(__builtin_hlsl_store)]] void Store2(uint offset, uint2 value);

    /// Writes three words, starting at a byte.
    [[alias(__builtin_hlsl_store)]] void Store3(uint offset, uint3 value);

    /// Writes four words, starting at a byte.
    [[alias(__builtin_hlsl_store)]] void Store4(uint offset, uint4 value);

    /// Adds to the word at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_add)]]
    void InterlockedAdd(uint offset, uint value, [[optional]] out uint original);

    /// Applies `&` to the word at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_and)]]
    void InterlockedAnd(uint offset, uint value, [[optional]] out uint original);

    /// Applies `|` to the word at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_or)]]
    void InterlockedOr(uint offset, uint value, [[optional]] out uint original);

    /// Applies `^` to the word at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_xor)]]
    void InterlockedXor(uint offset, uint value, [[optional]] out uint original);

    /// Keeps the lesser of `value` and the word at a byte, atomically.
    [[for(T, int, uint)]] [[alias(__builtin_hlsl_atomic_min)]]
    void InterlockedMin(uint offset, T value, [[optional]] out T original);

    /// Keeps the greater of `value` and the word at a byte, atomically.
    [[for(T, int, uint)]] [[alias(__builtin_hlsl_atomic_max)]]
    void InterlockedMax(uint offset, T value, [[optional]] out T original);

    /// Adds to the 64 bits at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_add)]]
    void InterlockedAdd64(uint offset, uint64_t value, [[optional]] out uint64_t original);

    /// Applies `&` to the 64 bits at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_and)]]
    void InterlockedAnd64(uint offset, uint64_t value, [[optional]] out uint64_t original);

    /// Applies `|` to the 64 bits at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_or)]]
    void InterlockedOr64(uint offset, uint64_t value, [[optional]] out uint64_t original);

    /// Applies `^` to the 64 bits at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_xor)]]
    void InterlockedXor64(uint offset, uint64_t value, [[optional]] out uint64_t original);

    /// Keeps the lesser of `value` and the 64 bits at a byte, atomically.
    [[for(T, int64_t, uint64_t)]] [[alias(__builtin_hlsl_atomic_min)]]
    void InterlockedMin64(uint offset, T value, [[optional]] out T original);

    /// Keeps the greater of `value` and the 64 bits at a byte, atomically.
    [[for(T, int64_t, uint64_t)]] [[alias(__builtin_hlsl_atomic_max)]]
    void InterlockedMax64(uint offset, T value, [[optional]] out T original);

    /// Replaces the word at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_exchange)]] void InterlockedExchange(uint offset, uint value, out uint original);

    /// Replaces the word at a byte if the bits are those of `compare`, atomically.
    [[alias(__builtin_hlsl_atomic_compare_exchange)]]
    void InterlockedCompareStore(uint offset, uint compare, uint value);

    /// `InterlockedCompareStore`, giving the earlier value.
    [[alias(__builtin_hlsl_atomic_compare_exchange)]]
    void InterlockedCompareExchange(uint offset, uint compare, uint value, out uint original);

    /// Replaces the 64 bits at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_exchange)]]
    void InterlockedExchange64(uint offset, uint64_t value, out uint64_t original);

    /// Replaces the 64 bits at a byte if the bits are those of `compare`, atomically.
    [[alias(__builtin_hlsl_atomic_compare_exchange)]]
    void InterlockedCompareStore64(uint offset, uint64_t compare, uint64_t value);

    /// `InterlockedCompareStore64`, giving the earlier value.
    [[alias(__builtin_hlsl_atomic_compare_exchange)]]
    void InterlockedCompareExchange64(uint offset, uint64_t compare, uint64_t value, out uint64_t original);

    /// Replaces the float at a byte, atomically.
    [[alias(__builtin_hlsl_atomic_exchange)]]
    void InterlockedExchangeFloat(uint offset, float value, out float original);

    /// Replaces the float at a byte if the bits are those of `compare`, atomically.
    [[alias(__builtin_hlsl_atomic_compare_exchange)]]
    void InterlockedCompareStoreFloatBitwise(uint offset, float compare, float value);

    /// `InterlockedCompareStoreFloatBitwise`, giving the earlier value.
    [[alias(__builtin_hlsl_atomic_compare_exchange)]]
    void InterlockedCompareExchangeFloatBitwise(uint offset, float compare, float value, out float original);
}
