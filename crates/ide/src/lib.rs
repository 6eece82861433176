//! What an editor asks about HLSL, answered by the compiler's own front end.
//!
//! Nothing here knows a protocol. A position is a byte offset, and a file is an absolute path with `/` between its
//! parts. There is no incremental engine: after an edit the whole shader is preprocessed again, and checked from the
//! last declaration that has not changed.

mod attributes;
mod branches;
mod calls;
mod choosing;
mod completion;
mod declaration;
mod expansion;
mod files;
mod folding;
mod format;
mod highlight;
mod hints;
mod hover;
mod includes;
mod lexical;
mod mention;
mod navigation;
mod outline;
mod placement;
mod problem;
mod project;
mod reference;
mod rename;
mod semantics;
mod signature;
mod templates;
mod unit;
mod variants;
mod vulkan;
mod workspace;

use std::ops::Range;

pub use calls::{Callable, Calls};
pub use choosing::{Assembly, Choices};
pub use completion::{Completion, Completions};
pub use declaration::Signature;
pub use files::with_line_feeds;
pub use folding::{Fold, FoldKind};
pub use highlight::Highlight;
pub use hints::Hint;
pub use hover::Hover;
pub use outline::Symbol;
pub use problem::{Problem, QuickFix, Trial};
pub use project::Settings;
pub use reference::intrinsics_reference;
pub use rename::Rename;
pub use signature::SignatureHelp;
pub use variants::Choice;
pub use workspace::Workspace;

/// Bytes of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub path: String,
    pub range: Range<usize>,
}

impl Place {
    /// Whether the file is one of the headers that the compiler carries, which are on no disk.
    pub fn is_built_in(&self) -> bool {
        self.path.starts_with(hlslc_stdlib::headers::FOLDER)
    }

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
