//! Starts the process on GNU/Linux, in place of Rust's runtime.
//!
//! The runtime reads `/proc/self/maps` so that it can explain a stack overflow, which takes a tenth of the time of a
//! small compilation. The rest of what it does is done here.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io::Write;

use crate::status::Status;

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // SAFETY: there is one thread so far, and the only pointer is to a C string.
    unsafe {
        // A closed pipe is an error for the writer, and not the end of the process.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // Otherwise the next file to be opened would stand in for a closed stream, and receive messages.
        for stream in 0..3 {
            if libc::fcntl(stream, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
    let status = std::panic::catch_unwind(crate::status).unwrap_or(Status::Crashed);
    _ = std::io::stdout().flush();
    status as c_int
}
