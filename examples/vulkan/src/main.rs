//! Renders a textured, mip-mapped scene to a PNG: `scene [--validate] [FILE]`.
//!
//! `build.rs` compiles `shaders/`. No binding number, vertex format or struct layout is written here: all come from
//! the generated module.

#![allow(unsafe_code)]

mod gpu;
mod layout;
mod render;
mod scene;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let (flags, files): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    if files.len() > 1 || flags.iter().any(|flag| flag != "--validate") {
        return Err("usage: scene [--validate] [FILE]".into());
    }
    let pixels = render::picture(&gpu::Gpu::new(!flags.is_empty())?)?;

    let file = std::fs::File::create(files.first().map_or("scene.png", String::as_str))?;
    let mut encoder = png::Encoder::new(file, scene::WIDTH, scene::HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}
