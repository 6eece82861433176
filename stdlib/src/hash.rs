//! The hash that the build script and the look-up share.

/// FNV-1a, which gives the same on every host.
pub fn of(owner: &str, name: &str) -> usize {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    (owner.bytes().chain(name.bytes()).fold(0x811c_9dc5, step) >> 8) as usize
}
