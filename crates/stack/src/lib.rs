//! Runs a function on a stack of its own, on the caller's thread.
//!
//! The compiler recurses as deeply as a shader nests, and the caller's stack may be small.
//!
//! ```
//! fn depth(levels: u32) -> u32 {
//!     let frame = std::hint::black_box([1; 256]);
//!     if levels == 0 { 0 } else { depth(levels - 1) + frame[255] }
//! }
//! let mut stack = hlslc_stack::Stack::new(128 << 20)?;
//! assert_eq!(stack.run(|| depth(20_000)), 20_000);
//! # std::io::Result::Ok(())
//! ```
//!
//! On the commonest systems corosensei switches stacks. It needs no C compiler and asks the system nothing about the
//! current stack, which would take a good part of a small compilation's time. Everywhere else, such as on Windows on
//! Arm and in WebAssembly, stacker does, as it does for rustc.

use std::io;

/// Address space for a stack. Only the part that is used takes memory.
pub struct Stack(Reservation);

impl Stack {
    pub fn new(bytes: usize) -> io::Result<Self> {
        reserve(bytes).map(Self)
    }

    /// Calls `work` on this stack. A panic passes through to the caller.
    pub fn run<T>(&mut self, work: impl FnOnce() -> T) -> T {
        switch(&mut self.0, work)
    }
}

cfg_select! {
    any(all(unix, target_arch = "aarch64"), all(any(unix, windows), target_arch = "x86_64")) => {
        type Reservation = corosensei::stack::DefaultStack;

        fn reserve(bytes: usize) -> io::Result<Reservation> {
            Reservation::new(bytes)
        }

        fn switch<T>(stack: &mut Reservation, work: impl FnOnce() -> T) -> T {
            corosensei::on_stack(stack, work)
        }
    }
    _ => {
        /// The size alone, because stacker reserves a stack for each call.
        type Reservation = usize;

        fn reserve(bytes: usize) -> io::Result<Reservation> {
            Ok(bytes)
        }

        fn switch<T>(bytes: &mut Reservation, work: impl FnOnce() -> T) -> T {
            stacker::grow(*bytes, work)
        }
    }
}
