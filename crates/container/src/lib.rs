//! Reads DXIL containers and their PDBs, whether hlslc or DXC wrote them.
//!
//! ```
//! use hlslc_container::{Container, reflection::Reflection};
//!
//! let options = hlslc::Command::parse(["-T", "cs_6_0"]).unwrap().options;
//! let source = "RWBuffer<int> Out : register(u3); [numthreads(8, 4, 1)] void main() { Out[0] = 1; }";
//! let bytes = hlslc::compile("a.hlsl", source, &options, &hlslc::no_includes).object.unwrap();
//!
//! let Reflection::Shader(shader) = Reflection::of_container(&Container::parse(&bytes)?)? else { panic!() };
//! assert_eq!(shader.thread_group, [8, 4, 1]);
//! assert_eq!(shader.resources.bindings[0].1.first_register, 3);
//! # Ok::<(), hlslc_container::Malformed>(())
//! ```
//!
//! The bytes are not trusted. Damage gives [`Malformed`] or wrong numbers, but no panic, and the work is bounded.

mod annotations;
mod budget;
mod bytes;
mod debug;
mod draft;
mod entry;
mod interface;
mod listing;
mod module;
mod parts;
pub mod pdb;
pub mod reflection;
mod resources;
mod root_signature;
mod runtime_data;
mod signing;

pub use debug::{CompilerVersion, DebugInfo};
pub use draft::Draft;
pub use interface::describe;
pub use listing::{disassemble, listing};
pub use parts::{Container, Part};
pub use root_signature::check_root_signature;
pub use signing::vouch_for;

/// The bytes are not what they should be. It says which structure is at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Malformed(&'static str);

impl std::fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} is malformed", self.0)
    }
}

impl std::error::Error for Malformed {}

type Result<T> = std::result::Result<T, Malformed>;
