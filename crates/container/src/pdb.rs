//! A shader's PDB. It is a multi-stream file: a directory gives each stream's length and then each stream's blocks,
//! and the header points to a list of the directory's own blocks.

use std::borrow::Cow;

use crate::bytes::Fields;
use crate::{Malformed, Result};

const MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
/// The offsets of the header's fields.
const BLOCK_BYTES_AT: usize = 32;
const DIRECTORY_BYTES_AT: usize = 44;
const DIRECTORY_MAP_AT: usize = 52;

const IDENTITY_STREAM: usize = 1;
const HASH_AT: usize = 12;
const CONTAINER_STREAM: usize = 5;

pub struct Pdb {
    pub hash: [u8; 16],
    /// It holds the debug information.
    pub container: Vec<u8>,
}

pub fn is_pdb(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub fn parse(file: &[u8]) -> Result<Pdb> {
    let parse = || {
        let streams = streams(file)?;
        let hash = *streams.get(IDENTITY_STREAM)?.get(HASH_AT..)?.first_chunk()?;
        Some(Pdb { hash, container: streams.into_iter().nth(CONTAINER_STREAM)? })
    };
    parse().ok_or(Malformed("the PDB"))
}

/// The container in a PDB. Any other bytes stay as they are.
pub fn unwrap(bytes: &[u8]) -> Cow<'_, [u8]> {
    parse(bytes).map_or(bytes.into(), |pdb| pdb.container.into())
}

/// The streams up to that of the container.
fn streams(file: &[u8]) -> Option<Vec<Vec<u8>>> {
    let block_bytes = file.size(BLOCK_BYTES_AT).filter(|&bytes| is_pdb(file) && bytes > 0)?;
    let block = |number: usize| file.get(number.checked_mul(block_bytes)?..);
    // Takes as many numbers of blocks from the start of `list` as `length` needs.
    let gather = |list: &mut &[u8], length: usize| {
        if length > file.len() {
            return None;
        }
        let mut stream = Vec::with_capacity(length);
        while stream.len() < length {
            stream.extend_from_slice(block(list.size(0)?)?.get(..block_bytes.min(length - stream.len()))?);
            *list = &list[4..];
        }
        Some(stream)
    };
    let directory = gather(&mut block(file.size(DIRECTORY_MAP_AT)?)?, file.size(DIRECTORY_BYTES_AT)?)?;
    let (lengths, mut blocks) = directory.get(4..)?.split_at_checked(directory.size(0)?.checked_mul(4)?)?;
    (0..=CONTAINER_STREAM).map(|index| gather(&mut blocks, lengths.size(4 * index)?)).collect()
}
