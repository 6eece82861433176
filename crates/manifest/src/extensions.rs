//! The extensions by which HLSL is known where no manifest lists it.

/// Of files that are compiled. Vulkan projects often name HLSL by its stage, as they do GLSL.
pub const SHADER_EXTENSIONS: [&str; 18] = [
    "hlsl", "fx", "usf", "compute", "vert", "frag", "comp", "geom", "tesc", "tese", "mesh", "task", "rgen", "rchit",
    "rahit", "rint", "rmiss", "rcall",
];
/// Of files that are only included.
pub const HEADER_EXTENSIONS: [&str; 6] = ["hlsli", "fxh", "ush", "cginc", "h", "inc"];

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn is_shader(path: &str) -> bool {
    SHADER_EXTENSIONS.contains(&extension(path))
}

pub fn is_header(path: &str) -> bool {
    HEADER_EXTENSIONS.contains(&extension(path))
}

pub fn is_shader_or_header(path: &str) -> bool {
    is_shader(path) || is_header(path)
}
