//! Renders a textured, mip-mapped scene to a PNG: `scene [--validate] [--watch[=FOLDER]] [FILE]`.
//!
//! `build.rs` compiles `shaders/`. No binding number, vertex format or struct layout is written here: all come from
//! the generated module.

#![allow(unsafe_code)]

mod gpu;
mod layout;
mod reload;
mod render;
mod scene;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use reload::Reloaded;

const SHADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let mut validates = false;
    let mut watched = None;
    let mut file = String::from("scene.png");
    for argument in std::env::args().skip(1) {
        match argument.as_str() {
            "--validate" => validates = true,
            "--watch" => watched = Some(SHADERS.to_owned()),
            flag if flag.starts_with("--watch=") => watched = Some(flag["--watch=".len()..].to_owned()),
            flag if flag.starts_with('-') => return Err("usage: scene [--validate] [--watch[=FOLDER]] [FILE]".into()),
            _ => file = argument,
        }
    }
    let draw = |reloaded: &Reloaded| save(&render::picture(&gpu::Gpu::new(validates)?, reloaded)?, &file);
    match watched {
        Some(folder) => reload::watch(folder.as_ref(), draw),
        None => draw(&Reloaded::default()),
    }
}

fn save(pixels: &[u8], file: &str) -> Result {
    let mut encoder = png::Encoder::new(std::fs::File::create(file)?, scene::WIDTH, scene::HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(pixels)?)
}
