//! Descriptor bindings, locations and built-ins as a Vulkan application sees them.

mod bindings;
mod builtins;
mod locations;
mod options;

pub use bindings::{Bindings, Usage};
pub use builtins::{Direction, built_in};
pub use locations::{Location, assign_locations};
pub use options::*;
