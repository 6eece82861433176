//! The headers that the compiler carries within itself, such as `<vk/spirv.h>`.
//!
//! They are the files in `include/`. To the preprocessor they lie in [`FOLDER`], which it searches last.

/// Where the headers appear to be. No file system is asked about a path that starts with this.
pub const FOLDER: &str = "<built-in>/";

include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// The text of the header at `path`, such as `<built-in>/vk/spirv.h`.
pub fn load(path: &str) -> Option<&'static str> {
    text(path.strip_prefix(FOLDER)?)
}

/// The name of each header, as `#include` spells it.
pub fn names() -> impl Iterator<Item = &'static str> {
    NAMES.lines()
}
