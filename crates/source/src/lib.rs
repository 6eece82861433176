//! What every stage of the compiler shares: source text, positions in it,
//! interned names and diagnostics.
//!
//! Everything here is plain data that belongs to one compilation. Only
//! [`SourceText`] is meant to be shared between compilations.

mod code;
mod diagnostic;
mod interner;
mod language;
mod map;
mod names;
mod span;
mod spelling;
mod text;

pub use code::Code;
pub use diagnostic::{Diagnostic, Fix, Format, Note, Severity};
pub use interner::{Interner, Symbol};
pub use language::LanguageVersion;
pub use map::{Excerpt, Expansion, FileId, FileKind, FileRange, Location, Mark, Shift, SourceFile, SourceMap};
pub use names::{kw, operator, sym};
pub use span::Span;
pub use spelling::nearest;
pub use text::SourceText;
