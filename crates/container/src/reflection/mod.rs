//! What `ID3D12ShaderReflection` and `ID3D12LibraryReflection` say about a container.
//!
//! The numbers are those of Direct3D's enumerations, and the results are DXC's, oddities included. A struct marked
//! `repr(C)` is the part of a description in `d3d12shader.h` that holds no pointer.

mod library;
mod resources;
mod shader;
mod signature;
mod types;

pub use library::{Function, Library};
pub(crate) use resources::input;
pub use resources::{Binding, Buffer, BufferKind, Resources, Variable};
pub use shader::{Shader, Statistics};
pub use signature::Parameter;
pub use types::{Shape, Type};

use crate::budget::Budget;
use crate::entry::stage::LIBRARY;
use crate::module::Module;
use crate::parts::Program;
use crate::{Container, Part, Result};

#[derive(Debug)]
pub enum Reflection {
    Shader(Box<Shader>),
    Library(Library),
}

impl Reflection {
    pub fn of_container(container: &Container) -> Result<Self> {
        Self::of_program(container.described_program()?, container.part(b"RDAT"))
    }

    /// Reads what `-Fre` writes, which is a `STAT` part and perhaps an `RDAT` part, or else the contents of one part.
    pub fn of_parts(bytes: &[u8]) -> Result<Self> {
        match Part::split(bytes) {
            Some((first, rest)) if first.name == *b"STAT" => {
                Self::of_program(Program::parse(first.bytes)?, Part::split(rest).map(|(second, _)| second.bytes))
            }
            _ => Self::of_program(Program::parse(bytes)?, None),
        }
    }

    fn of_program(program: Program, runtime_data: Option<&[u8]>) -> Result<Self> {
        let version = program.version;
        let module = Module::parse(program.bitcode)?;
        let budget = Budget::default();
        let resources = Resources::read(&module, &budget)?;
        if program.stage() == LIBRARY {
            Library::read(&module, version, runtime_data, resources, &budget).map(Self::Library)
        } else {
            Ok(Self::Shader(Box::new(Shader::read(&module, version, resources, &budget)?)))
        }
    }
}

/// Whether the metadata says which variables and components are used, as it does from validator 1.5 on.
fn records_usage(module: &Module) -> bool {
    let version = module.first("dx.valver");
    (version.at(0).number(), version.at(1).number()) >= (1, 5) || version.at(0).number() == 0
}

/// The `D3D_SHADER_REQUIRES_*` bits for the features that a container records.
fn requirements(features: u64, shader_flags: u64) -> u64 {
    const FLAG_OF_EARLY_DEPTH: u64 = 1 << 3;
    // Among the features this bit has another meaning.
    const REQUIRES_EARLY_DEPTH: u64 = 1 << 1;
    if shader_flags & FLAG_OF_EARLY_DEPTH == 0 {
        features & !REQUIRES_EARLY_DEPTH
    } else {
        features | REQUIRES_EARLY_DEPTH
    }
}
