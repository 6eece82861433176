//! Direct3D 12 root signatures: their text, the rules that they and their shaders must keep, and the `RTS0` part.
//!
//! A [`RootSignature`] is valid, so whatever is serialised is one that Direct3D accepts. The text usually comes from
//! several string literals in a macro, so an error blames the span that it is given and quotes the faulty clause.

mod cache;
mod check;
mod deserialize;
mod model;
mod read;
mod serialize;
mod syntax;
mod words;

pub use cache::Cache;
pub use check::{Binding, Compiled};
pub use deserialize::check_serialized;
pub use model::{Class, RootSignature, Scope, Version, Visibility};

use hlslc_source::{Code, Diagnostic, Span};

/// A fault, and the piece of the text that has it.
struct Error<'a> {
    message: String,
    context: &'a str,
}

impl<'a> Error<'a> {
    fn new(context: &'a str, message: impl Into<String>) -> Self {
        Self { message: message.into(), context }
    }

    fn into_diagnostic(self, span: Span) -> Diagnostic {
        const LONGEST_QUOTE: usize = 160;
        let quote = &self.context[..self.context.floor_char_boundary(LONGEST_QUOTE)];
        let message = format!("invalid root signature: {}", self.message);
        let diagnostic = Diagnostic::error(span, message).with_code(Code::RootSignature);
        if quote.is_empty() { diagnostic } else { diagnostic.with_help(format!("the fault is in `{quote}`")) }
    }
}

impl<'a> RootSignature<'a> {
    /// Reads and checks the text of a root signature, blaming `span` for its first fault.
    pub fn parse(text: &'a str, span: Span, version: Version, scope: Scope) -> Result<Self, Diagnostic> {
        let checked = syntax::parse(text).and_then(|clauses| {
            let signature = read::read(&clauses, version, scope)?;
            signature.check_overlaps()?;
            Ok(signature)
        });
        checked.map_err(|error| error.into_diagnostic(span))
    }
}
