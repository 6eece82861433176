//! What the writer and the container need to know about the IR.

pub mod dependencies;
pub mod usage;
pub mod wave_exits;
