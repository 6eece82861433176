//! Decides whether a container may be signed.
//!
//! A signature tells Direct3D that a validator has passed the code. hlslc checks a shader as it compiles it, and has no
//! validator for finished code, so it vouches only for its own code as it was written.

use md5::{Digest, Md5};

use crate::bytes::Fields;
use crate::module::Module;
use crate::{Container, Malformed};

/// The container with its signature, or why it gets none.
pub fn vouch_for(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let describe = |error: Malformed| error.to_string();
    let container = Container::parse(bytes).map_err(describe)?;
    if container.is_signed() {
        return Ok(container.bytes.to_vec());
    }
    let program = container.program(&[b"DXIL"]).map_err(describe)?;
    let creator = Module::parse(program.bitcode).map_err(describe)?.creator().unwrap_or_default();
    if !creator.starts_with("hlslc ") {
        return Err(format!("hlslc signs only its own code, and this is from '{creator}'; use Microsoft's validator"));
    }
    let hash = container.part(b"HASH").ok_or("the container has no hash to check its code against")?;
    if hash.word(0) != Some(0) {
        return Err("a hash of the source (-Zss) cannot show that the code is unchanged; compile without -Vd".into());
    }
    if hash[4..] != Md5::digest(program.bitcode)[..] {
        return Err("the code has changed since hlslc compiled it; use Microsoft's validator".into());
    }
    let signed = container.signed();
    if signed == container.bytes {
        return Err("a library for lib_6_x is not signed until it is linked".into());
    }
    Ok(signed)
}
