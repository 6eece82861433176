//! The hash that the build script and the look-up share.

/// The first slot to try, and a tag that tells most names apart without a look at their text.
///
/// This is FNV-1a, which gives the same on every host.
pub fn of(owner: &str, name: &str) -> (usize, u16) {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = owner.bytes().chain(name.bytes()).fold(0x811c_9dc5, step);
    ((hash >> 16) as usize, hash as u16)
}
