//! What the front end knows of a shader, for an editor.

use hlslc_preprocess::Records;
use hlslc_sema::Program;
use hlslc_source::Interner;
use hlslc_syntax::Tree;

/// The result of [`Emit::Analysis`](crate::Emit::Analysis), whether or not the shader has errors.
///
/// These are the data structures of the compiler's inner crates, so they change with any release.
pub struct Analysis {
    pub records: Records,
    pub tree: Tree,
    /// With its index.
    pub program: Program,
    pub names: Interner,
}

impl std::fmt::Debug for Analysis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Analysis").finish_non_exhaustive()
    }
}
