//! An HLSL compiler that emits SPIR-V and DXIL.
//!
//! ```
//! let options = hlslc::Command::parse(["-spirv", "-T", "ps_6_0"]).unwrap().options;
//! let source = "float4 main(float2 uv : TEXCOORD) : SV_Target { return uv.xyxy; }";
//! let output = hlslc::compile("shader.hlsl", source, &options, &hlslc::no_includes);
//! assert!(output.succeeded());
//! assert_eq!(output.object.unwrap()[..4], 0x0723_0203u32.to_le_bytes());
//! ```
//!
//! Files reach the library only through an [`IncludeResolver`], such as [`Disk`], and it has no global state.
//! The same input gives the same bytes on every machine, and no input makes it panic or overflow the stack.

mod analysis;
pub mod arguments;
mod backend;
mod compiler;
mod disk;
mod frontend;
mod options;
mod output;
mod pipeline;
mod prelude;
mod reflection;
mod session;
mod sharing;
mod tokens;
mod warnings;

pub use analysis::Analysis;
pub use arguments::Command;
pub use compiler::Compiler;
pub use disk::Disk;
pub use hlslc_ir::{MatrixOrder, Profile, ShaderModel, Stage, Target};
pub use hlslc_preprocess::{IncludeResolver, WarningLevel};
pub use hlslc_reflect as reflect;
pub use hlslc_source::{Diagnostic, LanguageVersion, SourceMap, SourceText};
pub use options::{ControlFlow, DxilDebug, Emit, Options, WarningOptions, dxil, parse_profile, spirv};
pub use output::{Output, Pdb};
pub use pipeline::{compile, compile_with_store};
pub use sharing::CheckStore;
pub use tokens::{Gate, Tokens};

/// The parts of a [`Diagnostic`], and what a [`SourceMap`] says about its spans.
pub mod source {
    pub use hlslc_source::{
        Code, Expansion, FileId, FileKind, FileRange, Fix, Format, Location, Note, Severity, SourceFile, Span,
    };
}

/// The version of this compiler.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// An [`IncludeResolver`] for a shader that includes nothing.
pub fn no_includes(_path: &str) -> Option<SourceText> {
    None
}
