//! Adds parts to a container and removes them.

use crate::{Container, Part, check_root_signature};

const PRIVATE_DATA: &[u8; 4] = b"PRIV";
const ROOT_SIGNATURE: &[u8; 4] = b"RTS0";

/// A container that is being edited.
#[derive(Default)]
pub struct Draft {
    parts: Vec<([u8; 4], Vec<u8>)>,
    /// The result is signed if the original was.
    is_signed: bool,
    has_new_root_signature: bool,
}

impl Draft {
    /// The parts that a container is valid without, which are the only ones to edit.
    pub const OPTIONAL_PARTS: [&[u8; 4]; 5] = [b"ILDB", b"ILDN", b"STAT", ROOT_SIGNATURE, PRIVATE_DATA];

    pub fn new(original: &Container) -> Self {
        let parts = original.parts.iter().map(|part| (part.name, part.bytes.to_vec())).collect();
        Self { parts, is_signed: original.is_signed(), has_new_root_signature: false }
    }

    pub fn has(&self, name: &[u8; 4]) -> bool {
        self.parts.iter().any(|part| part.0 == *name)
    }

    pub fn remove(&mut self, name: &[u8; 4]) {
        self.parts.retain(|part| part.0 != *name);
    }

    /// Adds a part, in place of any with its name.
    pub fn set(&mut self, name: &[u8; 4], bytes: &[u8]) {
        self.remove(name);
        // Private data may have any length, so it stays last and leaves the other parts aligned.
        let place = self.parts.iter().position(|part| part.0 == *PRIVATE_DATA).unwrap_or(self.parts.len());
        self.parts.insert(place, (*name, bytes.to_vec()));
        self.has_new_root_signature |= name == ROOT_SIGNATURE;
    }

    /// The container, unless a root signature was added that does not suit the shader.
    pub fn finish(&self) -> Result<Vec<u8>, String> {
        let parts: Vec<_> = self.parts.iter().map(|(name, bytes)| Part { name: *name, bytes }).collect();
        let bytes = Container::write(&parts, self.is_signed);
        if self.has_new_root_signature && self.has(ROOT_SIGNATURE) {
            check_root_signature(&Container { bytes: &bytes, parts })?;
        }
        Ok(bytes)
    }
}
