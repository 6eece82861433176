//! Inputs for shaders that are timed. Each number is between 0 and 1, and depends only on the seed.

use crate::scene::Image;

/// Numbers that have nothing to do with each other.
pub fn white(count: usize, seed: u32) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    (0..count).map(|_| random.f32()).collect()
}

/// The channels of each texel of each level. As in a rendered frame, neighbours are alike except across an edge, so
/// that the lanes of a wave mostly take the same branch.
pub fn picture(image: Image, channels: usize, seed: u32) -> Vec<f32> {
    const PATCH: [u32; 2] = [53, 37];
    let mut random = fastrand::Rng::with_seed(seed.into());
    let shades = white(4099, seed);
    let mut numbers = Vec::new();
    for level in 0..image.levels {
        let [width, ..] = image.level_size(level);
        for at in 0..image.texels(level) as u32 {
            let (x, y) = (at % width, at / width);
            let patch = ((x + y / 3) / PATCH[0] + 61 * (y / PATCH[1])) as usize;
            let slope = ((x + 2 * y) % 512).abs_diff(256) as f32 / 256.0;
            let shade = |channel| shades[(patch * channels + channel) % shades.len()];
            numbers.extend((0..channels).map(|channel| 0.6 * shade(channel) + 0.35 * slope + 0.05 * random.f32()));
        }
    }
    numbers
}
