//! Descriptor bindings, locations and built-ins as a Vulkan application sees them.

mod options;

pub use options::*;
