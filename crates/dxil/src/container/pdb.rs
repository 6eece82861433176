//! A shader's PDB: a multi-stream file, whose sixth stream is a container with the debug module.

use super::bytes::Bytes;

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK_BYTES: usize = 512;
/// It follows the header and the two maps of free blocks.
const DIRECTORY_MAP: u32 = 3;

fn blocks(bytes: usize) -> u32 {
    bytes.div_ceil(BLOCK_BYTES) as u32
}

pub fn write(container: &[u8], hash: [u8; 16]) -> Vec<u8> {
    const VERSION: u32 = 20_000_404;
    const AGE: u32 = 1;
    const EMPTY_NAME_TABLE: [u32; 7] = [0, 0, 1, 0, 0, 0, 0];
    let mut identity = Bytes::default();
    identity.words([VERSION, 0, AGE]).padded(&hash).words(EMPTY_NAME_TABLE);
    let streams: [&[u8]; 6] = [&[], &identity.0, &[], &[], &[], container];

    // The directory lists each stream's blocks, and a map lists the directory's own.
    let stream_blocks: u32 = streams.iter().map(|stream| blocks(stream.len())).sum();
    let directory_bytes = 4 * (1 + streams.len() + stream_blocks as usize);
    let first_of_directory = DIRECTORY_MAP + blocks(4 * blocks(directory_bytes) as usize);
    let first_of_streams = first_of_directory + blocks(directory_bytes);
    let end = first_of_streams + stream_blocks;

    let [mut header, mut map, mut directory] = <[Bytes; 3]>::default();
    header.padded(MAGIC).words([BLOCK_BYTES as u32, 1, end, directory_bytes as u32, 0, DIRECTORY_MAP]);
    header.0.resize(DIRECTORY_MAP as usize * BLOCK_BYTES, 0);
    map.words(first_of_directory..first_of_streams);
    directory
        .words([streams.len() as u32])
        .words(streams.map(|stream| stream.len() as u32))
        .words(first_of_streams..end);

    let mut file = Vec::with_capacity(end as usize * BLOCK_BYTES);
    for piece in [&header.0[..], &map.0, &directory.0].into_iter().chain(streams) {
        file.extend_from_slice(piece);
        file.resize(file.len().next_multiple_of(BLOCK_BYTES), 0);
    }
    file
}
