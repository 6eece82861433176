// Barriers and atomics.

/// Waits until this thread's earlier groupshared accesses are visible to its group.
[[alias(__builtin_hlsl_group_memory_barrier)]]
void GroupMemoryBarrier();

/// `GroupMemoryBarrier`, and waits for every thread of the group to get here.
[[alias(__builtin_hlsl_group_memory_barrier_with_group_sync)]]
void GroupMemoryBarrierWithGroupSync();

/// Waits until this thread's earlier accesses to resources are visible to other threads.
[[alias(__builtin_hlsl_device_memory_barrier)]]
void DeviceMemoryBarrier();

/// `DeviceMemoryBarrier`, and waits for every thread of the group to get here.
[[alias(__builtin_hlsl_device_memory_barrier_with_group_sync)]]
void DeviceMemoryBarrierWithGroupSync();

/// Waits until this thread's earlier accesses to any memory are visible to other threads.
[[alias(__builtin_hlsl_all_memory_barrier)]]
void AllMemoryBarrier();

/// `AllMemoryBarrier`, and waits for every thread of the group to get here.
[[alias(__builtin_hlsl_all_memory_barrier_with_group_sync)]]
void AllMemoryBarrierWithGroupSync();

/// The memory that a `Barrier` orders.
typedef uint MEMORY_TYPE_FLAG;
static const uint UAV_MEMORY = 1;
static const uint GROUP_SHARED_MEMORY = 2;
static const uint NODE_INPUT_MEMORY = 4;
static const uint NODE_OUTPUT_MEMORY = 8;
static const uint ALL_MEMORY = 15;

/// How far a `Barrier` reaches.
typedef uint BARRIER_SEMANTIC_FLAG;
static const uint GROUP_SYNC = 1;
static const uint GROUP_SCOPE = 2;
static const uint DEVICE_SCOPE = 4;
static const uint REORDER_SCOPE = 8;

/// Orders this thread's accesses to some kinds of memory, or to one resource.
[[alias(__builtin_hlsl_memory_type_barrier)]] void Barrier(uint memory, uint semantics);
template <typename T> [[alias(__builtin_hlsl_resource_barrier)]] void Barrier(T resource, uint semantics);

/// Adds to `destination`, atomically.
template <Atomic T> [[alias(__builtin_hlsl_atomic_add)]]
void InterlockedAdd([[reference]] inout T destination, T value, [[optional]] out T original);

/// Applies `&` to `destination`, atomically.
template <Atomic T> [[alias(__builtin_hlsl_atomic_and)]]
void InterlockedAnd([[reference]] inout T destination, T value, [[optional]] out T original);

/// Applies `|` to `destination`, atomically.
template <Atomic T> [[alias(__builtin_hlsl_atomic_or)]]
void InterlockedOr([[reference]] inout T destination, T value, [[optional]] out T original);

/// Applies `^` to `destination`, atomically.
template <Atomic T> [[alias(__builtin_hlsl_atomic_xor)]]
void InterlockedXor([[reference]] inout T destination, T value, [[optional]] out T original);

/// Keeps the lesser of `value` and `destination`, atomically.
template <Atomic T> [[alias(__builtin_hlsl_atomic_min)]]
void InterlockedMin([[reference]] inout T destination, T value, [[optional]] out T original);

/// Keeps the greater of `value` and `destination`, atomically.
template <Atomic T> [[alias(__builtin_hlsl_atomic_max)]]
void InterlockedMax([[reference]] inout T destination, T value, [[optional]] out T original);

/// Replaces `destination`, atomically.
template <Atomic T> [[alias(__builtin_hlsl_atomic_exchange)]]
void InterlockedExchange([[reference]] inout T destination, T value, out T original);
[[alias(__builtin_hlsl_atomic_exchange)]]
void InterlockedExchange([[reference]] inout float destination, float value, out float original);

/// Replaces `destination` if it equals `compare`, atomically.
template <Atomic T> [[alias(__builtin_hlsl_atomic_compare_exchange)]]
void InterlockedCompareStore([[reference]] inout T destination, T compare, T value);

/// `InterlockedCompareStore`, giving the earlier value.
template <Atomic T> [[alias(__builtin_hlsl_atomic_compare_exchange)]]
void InterlockedCompareExchange([[reference]] inout T destination, T compare, T value, out T original);

/// Replaces `destination` if it has the bits of `compare`, atomically.
[[alias(__builtin_hlsl_atomic_compare_exchange)]]
void InterlockedCompareStoreFloatBitwise([[reference]] inout float destination, float compare, float value);

/// `InterlockedCompareStoreFloatBitwise`, giving the earlier value.
[[alias(__builtin_hlsl_atomic_compare_exchange)]]
void InterlockedCompareExchangeFloatBitwise([[reference]] inout float destination, float compare, float value,
                                            out float original);
