//! The Language Server Protocol around [`hlslc_ide`].
//!
//! One thread does all the work, in this order: the messages that have arrived, then the diagnostics of the files
//! that changed, and when the editor falls silent whole builds. Each step takes milliseconds, so none is interrupted.

mod capabilities;
mod commands;
mod diagnostics;
mod kinds;
mod notifications;
mod positions;
mod requests;
mod scratch;
mod server;
mod settings;
mod structure;
mod transport;

/// Queries recurse as deeply as the source nests. The stack is reserved, but hardly touched.
const STACK: usize = 256 << 20;

/// Serves one editor on standard input and output, until it says to exit.
pub fn serve_stdio() -> Result<(), String> {
    let serve =
        || server::Server::new(transport::read_standard_input(), Box::new(transport::write_standard_output)).run();
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(serve);
    thread.map_err(|error| error.to_string())?.join().map_err(|_| "the language server crashed")?
}
