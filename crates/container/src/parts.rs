//! The container: a header with a digest, a table of offsets, and parts that each start with a name and a length.

use hlslc_dxil::container::{feature_names, sign};

use crate::bytes::Fields;
use crate::{Malformed, Result};

const MAGIC: &[u8; 4] = b"DXBC";
const VERSION: u32 = 1;
/// The offsets of the header's fields.
const DIGEST: std::ops::Range<usize> = 4..20;
const VERSION_AT: usize = 20;
const LENGTH_AT: usize = 24;
const COUNT_AT: usize = 28;
const HEADER_BYTES: usize = 32;
const PART_HEADER_BYTES: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Part<'a> {
    pub name: [u8; 4],
    pub bytes: &'a [u8],
}

impl<'a> Part<'a> {
    /// The part that `bytes` starts with, and what follows it.
    pub(crate) fn split(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (contents, rest) = bytes.get(PART_HEADER_BYTES..)?.split_at_checked(bytes.size(4)?)?;
        Some((Self { name: *bytes.first_chunk()?, bytes: contents }, rest))
    }

    /// The parts that a count at `offset`, and the offsets after it, lead to.
    pub(crate) fn list(bytes: &'a [u8], offset: usize) -> Option<Vec<Self>> {
        let part = |index: usize| Some(Self::split(bytes.get(bytes.size(offset + 4 + 4 * index)?..)?)?.0);
        (0..bytes.size(offset)?).map(part).collect()
    }
}

#[derive(Debug, Clone)]
pub struct Container<'a> {
    /// Without any bytes past the length that the header gives.
    pub bytes: &'a [u8],
    pub parts: Vec<Part<'a>>,
}

impl<'a> Container<'a> {
    /// The parts that hold a module, the most informative first.
    pub const MODULE_PARTS: [&'static [u8; 4]; 3] = [b"STAT", b"ILDB", b"DXIL"];

    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let parse = || {
            let bytes = bytes.get(..bytes.size(LENGTH_AT)?)?;
            if !bytes.starts_with(MAGIC) || bytes.word(VERSION_AT)? != VERSION {
                return None;
            }
            Some(Self { bytes, parts: Part::list(bytes, COUNT_AT)? })
        };
        parse().ok_or(Malformed("the container"))
    }

    /// The contents of the first part with this name.
    pub fn part(&self, name: &[u8; 4]) -> Option<&'a [u8]> {
        self.parts.iter().find(|part| part.name == *name).map(|part| part.bytes)
    }

    /// The module that says most about the shader's interface.
    pub(crate) fn described_program(&self) -> Result<Program<'a>> {
        self.program(&Self::MODULE_PARTS)
    }

    /// That of the first of `names` that the container has.
    pub(crate) fn program(&self, names: &[&[u8; 4]]) -> Result<Program<'a>> {
        Program::parse(names.iter().find_map(|name| self.part(name)).ok_or(Malformed("a container without code"))?)
    }

    /// What the shader needs of a device.
    pub(crate) fn feature_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        feature_names(self.part(b"SFI0").and_then(<[u8]>::first_chunk).map_or(0, |&bytes| u64::from_le_bytes(bytes)))
    }

    /// The name by which a debugger looks for the PDB.
    pub fn pdb_name(&self) -> Option<String> {
        self.part(b"ILDN")?.text(4)
    }

    /// Whether the header has the digest that Direct3D asks for.
    pub fn is_signed(&self) -> bool {
        self.bytes[DIGEST] != [0; 16] && self.signed() == self.bytes
    }

    /// A copy with that digest, unless it is an offline library.
    pub(crate) fn signed(&self) -> Vec<u8> {
        let minor = self.program(&[b"DXIL"]).map_or(0, |program| program.version & 0xf);
        let mut signed = self.bytes.to_vec();
        sign(&mut signed, minor as u8);
        signed
    }

    /// Makes a container of `parts`, each with its exact length.
    pub fn write(parts: &[Part], is_signed: bool) -> Vec<u8> {
        let mut offsets = Vec::new();
        let mut length = HEADER_BYTES + 4 * parts.len();
        for part in parts {
            offsets.push(length as u32);
            length += PART_HEADER_BYTES + part.bytes.len();
        }
        let mut bytes = MAGIC.to_vec();
        bytes.resize(VERSION_AT, 0);
        bytes
            .extend([VERSION, length as u32, parts.len() as u32].into_iter().chain(offsets).flat_map(u32::to_le_bytes));
        for part in parts {
            bytes.extend(part.name.into_iter().chain((part.bytes.len() as u32).to_le_bytes()));
            bytes.extend_from_slice(part.bytes);
        }
        if is_signed { Container { bytes: &bytes, parts: parts.to_vec() }.signed() } else { bytes }
    }
}

/// What the `DXIL`, `STAT` and `ILDB` parts hold.
pub(crate) struct Program<'a> {
    /// The kind of shader in the upper half, and a hexadecimal digit for each number of the shader model.
    pub version: u32,
    pub bitcode: &'a [u8],
}

impl<'a> Program<'a> {
    pub fn stage(&self) -> u32 {
        self.version >> 16
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let parse = || {
            let header = bytes.get(8..).filter(|header| header.starts_with(b"DXIL"))?;
            Some(Self { version: bytes.word(0)?, bitcode: header.range(header.size(8)?, header.size(12)?)? })
        };
        parse().ok_or(Malformed("the program's header"))
    }
}
