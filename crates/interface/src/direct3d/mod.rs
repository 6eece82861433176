//! What a Direct3D application sees of a shader: registers and stage signatures.
//!
//! Root signatures and neighbouring stages are built against these numbers, so they are DXC's exactly.

mod packing;
mod registers;
mod signature;

pub use hlslc_ir::{Role, SignaturePoint};
pub use registers::{Binding, RegisterOptions, assign_registers, resource_of};
pub use signature::*;
