//! The limits of the optimiser, and what it refuses.

use hlslc_source::{Code, Diagnostic, Span};

/// How deeply calls and control flow may nest, together.
pub const MAX_NESTING: u32 = 1000;
/// How many instructions one function may grow to by inlining and unrolling.
pub const MAX_INSTRUCTIONS: usize = 4_000_000;
/// How many scalars and vectors a value may have if it is to be taken apart.
pub const MAX_PARTS: u32 = 65_536;

#[derive(Debug, Clone, Copy)]
pub enum Error {
    Recursion(Span),
    TooDeep(Span),
    TooLong(Span),
    TooManyParts(Span),
    UnknownResource(Span),
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let limit = |span, message: String| Self::error(span, message).with_code(Code::Limit);
        match error {
            Error::Recursion(span) => {
                Self::error(span, "recursive functions are not allowed").with_code(Code::Recursion)
            }
            Error::TooDeep(span) => {
                limit(span, format!("calls and control flow nest more than {MAX_NESTING} levels deep"))
            }
            Error::TooLong(span) => {
                limit(span, format!("inlining and unrolling make more than {MAX_INSTRUCTIONS} instructions"))
            }
            Error::TooManyParts(span) => limit(span, format!("cannot copy a value of more than {MAX_PARTS} elements")),
            Error::UnknownResource(span) => Self::error(span, "cannot tell which resource is used here")
                .with_help("assign it a global resource on every path that leads here"),
        }
    }
}
