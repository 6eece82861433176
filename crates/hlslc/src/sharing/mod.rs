//! The work that compilations share.
//!
//! Most of a shader is headers, and most of those it never reaches. Two things keep it from paying for them:
//!
//! - `headers` keeps what the preprocessor made of each header, to be replayed.
//! - `selection` leaves out the declarations that no entry point reaches and that are known to be *clean*: to draw no
//!   diagnostic. `fingerprint` gives each declaration the hash by which it is known, and `clean` remembers those.
//!
//! Neither changes a result. Code that is not reached never changes the object, and an unreached declaration is still
//! checked the first time that it is seen in its surroundings.

mod clean;
mod fingerprint;
mod headers;
mod selection;

use hlslc_dxil::RootSignatureCache;

use crate::session::SpareStacks;

pub use clean::CheckStore;
pub(crate) use clean::CleanSet;
pub(crate) use headers::{HeaderCache, HeaderView};
pub(crate) use selection::Selection;

/// What one compilation may use of earlier ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sharing<'a> {
    pub headers: Option<&'a HeaderCache>,
    pub clean: Option<&'a CleanSet>,
    pub root_signatures: Option<&'a RootSignatureCache>,
    pub stacks: Option<&'a SpareStacks>,
}
