//! The container's digest: MD5's rounds under a padding of its own.

use md5::block_api::compress;

const INITIAL_STATE: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/// The last block starts with the length in bits and ends with another word made from it. What is left of the data
/// goes between the two if it fits, and otherwise in a block before.
pub fn digest(data: &[u8]) -> [u8; 16] {
    let (blocks, rest) = data.as_chunks::<64>();
    let mut state = INITIAL_STATE;
    compress(&mut state, blocks);

    let mut tail = [[0; 64]; 2];
    let fits = rest.len() < 56;
    let (block, start) = if fits { (1, 4) } else { (0, 0) };
    tail[block][start..][..rest.len()].copy_from_slice(rest);
    tail[block][start + rest.len()] = 0x80;
    let length = data.len() as u32;
    tail[1][..4].copy_from_slice(&(length << 3).to_le_bytes());
    tail[1][60..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &tail[block..]);

    let words = state.map(u32::to_le_bytes);
    std::array::from_fn(|index| words[index / 4][index % 4])
}
