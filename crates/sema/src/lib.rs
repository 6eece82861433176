//! Resolves names, checks types and instantiates templates: syntax tree in, typed tree out.
//!
//! Checking goes on after an error, and one mistake gives one message.

mod program;

pub use program::*;
