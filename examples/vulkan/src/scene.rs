//! What is drawn, in the structs that were generated from the shaders.

use crate::shaders::scene_vertex::{Box, Frame};

pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 360;
pub const SKY: [f32; 4] = [0.6, 0.8, 1.0, 1.0];

/// The camera is two units above the floor, and looks along z. The horizon is a third of the way down.
pub fn frame() -> Frame {
    const EYE_HEIGHT: f32 = 2.0;
    const NEAR: f32 = 0.5;
    const ZOOM: f32 = 1.5;
    Frame {
        world_to_clip: [
            [ZOOM * HEIGHT as f32 / WIDTH as f32, 0.0, 0.0, 0.0],
            [0.0, -ZOOM, -1.0 / 3.0, ZOOM * EYE_HEIGHT],
            [0.0, 0.0, 1.0, -NEAR],
            [0.0, 0.0, 1.0, 0.0],
        ],
        to_sun: [0.2, 0.6, -0.4],
        ambient: 0.4,
    }
}

pub fn boxes() -> [Box; 4] {
    let new = |center, half_size, texture_scale, tint| Box { center, half_size, texture_scale, tint, ..Box::default() };
    [
        new([0.0, -1.0, 0.0], [512.0, 1.0, 512.0], 0.25, [1.0; 3]),
        new([-2.5, 0.75, 5.0], [0.75; 3], 2.0 / 3.0, [1.0, 0.5, 0.25]),
        new([3.0, 1.5, 7.0], [1.0, 1.5, 1.0], 0.5, [0.5, 1.0, 0.5]),
        new([0.25, 0.5, 9.0], [0.5; 3], 1.0, [1.0, 0.4, 1.0]),
    ]
}

/// The triangles of a cube: a position and a normal for each corner.
pub fn cube() -> Vec<[[f32; 3]; 2]> {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let face = |axis: usize, side: f32| {
        corners.map(|[u, v]| {
            [[side, u, v], [side, 0.0, 0.0]].map(|mut vector| {
                vector.rotate_right(axis);
                vector
            })
        })
    };
    (0..3).flat_map(|axis| [face(axis, -1.0), face(axis, 1.0)]).flatten().collect()
}
