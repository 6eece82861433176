//! An interpreter for SPIR-V modules and DXIL containers. It shares no code with the compiler.
//!
//! Both formats are first translated to one small [`Program`] of scalar instructions, which then runs as a group of
//! threads in waves of [`WAVE_SIZE`]. A run takes about a millisecond, where a driver takes a hundred to compile.
//!
//! The machine is stricter than a driver, because it tracks which bits are undefined. These give an undefined value:
//!
//! - memory that was never written, and an index out of range;
//! - a division by zero, a shift by too much, and a conversion of a float that does not fit;
//! - a word that another thread has written since the last barrier;
//! - a read from an inactive lane, and so a derivative in divergent flow;
//! - a resource that differs between the lanes and is not marked as non-uniform.
//!
//! Branching on an undefined value, or storing through one, stops the run.
//!
//! Filtering, ray traversal and size queries are not modelled. Each is an arbitrary smooth function of its operands,
//! so two modules agree on it only if they ask the same question.

mod arithmetic;
mod builder;
mod debugger;
mod dxil;
mod execute;
mod memory;
mod program;
mod spirv;
#[cfg(test)]
mod tests;
mod value;

pub use debugger::{Shown, Stop, Variable};
pub use execute::{Outcome, Settings, run};
pub use memory::Inputs;
pub use program::Program;

use crate::Result;

/// As on lavapipe.
pub const WAVE_SIZE: usize = 8;

impl Program {
    /// Translates a SPIR-V module or a DXIL container that has one entry point.
    pub fn read(object: &[u8]) -> Result<Self> {
        if object.starts_with(b"DXBC") { dxil::translate(object, false) } else { spirv::translate(object, false) }
    }

    /// The same with the debug information, which must be in the object. A run can then [watch](Settings::watched) a thread.
    pub fn read_for_debugger(object: &[u8]) -> Result<Self> {
        if object.starts_with(b"DXBC") { dxil::translate(object, true) } else { spirv::translate(object, true) }
    }
}
