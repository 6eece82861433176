//! The Language Server Protocol around [`hlslc_ide`].
//!
//! One thread does all the work, in this order: the messages that have arrived, then the diagnostics of the files
//! that changed, and when the editor falls silent whole builds. Each step takes milliseconds, so none is interrupted.

mod capabilities;
mod diagnostics;
mod kinds;
mod notifications;
mod positions;
mod requests;
mod server;
mod settings;

use lsp_server::Connection;

/// Queries recurse as deeply as the source nests. The stack is reserved, but hardly touched.
const STACK: usize = 256 << 20;

/// Serves one editor on standard input and output, until it says to exit.
pub fn serve_stdio() -> Result<(), String> {
    let (connection, streams) = Connection::stdio();
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(move || server::serve(connection));
    thread.map_err(|error| error.to_string())?.join().map_err(|_| "the language server crashed")??;
    streams.join().map_err(|error| error.to_string())
}
