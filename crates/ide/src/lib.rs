//! What an editor asks about HLSL, answered by the compiler's own front end.
//!
//! Nothing here knows a protocol. A position is a byte offset, and a file is an absolute path with `/` between its
//! parts. There is no incremental engine: after an edit the whole shader is preprocessed again, and checked from the
//! last declaration that has not changed.

mod completion;
mod declaration;
mod files;
mod highlight;
mod hover;
mod lexical;
mod mention;
mod navigation;
mod outline;
mod placement;
mod problem;
mod project;
mod reference;
mod semantics;
mod signature;
mod unit;
mod workspace;

use std::ops::Range;

pub use completion::{Completion, Completions};
pub use declaration::Signature;
pub use files::{HEADER_EXTENSIONS, SHADER_EXTENSIONS};
pub use highlight::Highlight;
pub use hover::Hover;
pub use navigation::Rename;
pub use outline::Symbol;
pub use problem::{Problem, QuickFix};
pub use project::Settings;
pub use reference::intrinsics_reference;
pub use signature::SignatureHelp;
pub use workspace::Workspace;

/// Bytes of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub path: String,
    pub range: Range<usize>,
}

impl Place {
    fn order(&self) -> (&str, usize) {
        (&self.path, self.range.start)
    }
}

/// What a name or a run of text is, as far as an editor shows it differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Namespace,
    Type,
    Struct,
    Enum,
    Enumerator,
    /// A `cbuffer` or `tbuffer`.
    Block,
    Function,
    Method,
    Field,
    Parameter,
    Variable,
    Constant,
    Macro,
    Keyword,
    Semantic,
    Attribute,
    File,
    Folder,
    /// Under an `#if` that is false.
    Inactive,
}
