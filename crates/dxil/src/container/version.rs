//! The `VERS` part: a version of DXIL, a count of commits, and two texts that name the compiler.

use super::bytes::Bytes;

/// Names hlslc, as a PDB does. Engines put the first text in the keys of their caches, so it has the version too.
pub fn own_version_part() -> Vec<u8> {
    let name = concat!("hlslc-", env!("CARGO_PKG_VERSION"));
    write(0, name, name).0
}

/// DXC links two libraries only if this part is the same in both, so a library has that of DXC 1.9.2607, whose
/// conventions it keeps. Its metadata says that hlslc made it.
pub fn for_linker() -> Bytes {
    write(5402, "0d3ee6b5", "1.9.0.5402")
}

fn write(commit_count: u32, commit_hash: &str, description: &str) -> Bytes {
    const FLAGS: u32 = 0;
    const MAJOR: u32 = 1;
    const MINOR: u32 = 9;
    let texts = format!("{commit_hash}\0{description}\0");
    let mut out = Bytes::default();
    out.words([MINOR << 16 | MAJOR, FLAGS, commit_count, texts.len() as u32]).padded(texts.as_bytes());
    out
}
