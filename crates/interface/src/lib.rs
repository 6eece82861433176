//! What an application sees of a shader: memory layout, bindings and stage signatures.
//!
//! Every rule here gives DXC's result, since applications hard-code those numbers.

pub mod assignments;
pub mod direct3d;
pub mod layout;
pub mod vulkan;
