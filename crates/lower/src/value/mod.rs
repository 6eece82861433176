//! Values and the places that hold them. Nothing here knows of the typed tree.

mod emitter;
mod place;
mod reshape;
mod scatter;

pub use emitter::Emitter;
pub use place::{Place, Texel};
pub use reshape::Reshape;
pub use scatter::{Scatter, Step};
