//! What `ID3D12ShaderReflection` and `ID3D12LibraryReflection` say about a container.
//!
//! The numbers are those of Direct3D's enumerations, and the results are DXC's, oddities included. A struct marked
//! `repr(C)` is the part of a description in `d3d12shader.h` that holds no pointer.

mod library;
mod resources;
mod shader;
mod signature;
mod types;

use std::cell::Cell;

pub use library::{Function, Library};
pub(crate) use resources::input;
pub use resources::{Binding, Buffer, BufferKind, Resources, Variable};
pub use shader::{Shader, Statistics};
pub use signature::Parameter;
pub use types::{Shape, Type};

use crate::module::Module;
use crate::parts::Program;
use crate::{Container, Malformed, Part, Result};

/// The kind of shader that a library is.
const LIBRARY: u32 = 6;

#[derive(Debug)]
pub enum Reflection {
    Shader(Box<Shader>),
    Library(Library),
}

impl Reflection {
    /// The parts that hold a module, the most informative first.
    pub const MODULE_PARTS: [&[u8; 4]; 3] = [b"STAT", b"ILDB", b"DXIL"];

    pub fn of_container(container: &Container) -> Result<Self> {
        let program = Self::MODULE_PARTS.into_iter().find_map(|name| container.part(name));
        Self::of_program(program.ok_or(Malformed("a container without code"))?, container.part(b"RDAT"))
    }

    /// Reads what `-Fre` writes, which is a `STAT` part and perhaps an `RDAT` part, or else the contents of one part.
    pub fn of_parts(bytes: &[u8]) -> Result<Self> {
        match Part::split(bytes) {
            Some((first, rest)) if first.name == *b"STAT" => {
                Self::of_program(first.bytes, Part::split(rest).map(|(second, _)| second.bytes))
            }
            _ => Self::of_program(bytes, None),
        }
    }

    fn of_program(program: &[u8], runtime_data: Option<&[u8]>) -> Result<Self> {
        let Program { version, bitcode } = Program::parse(program)?;
        let module = Module::parse(bitcode)?;
        let budget = Budget::default();
        let resources = Resources::read(&module, &budget)?;
        if version >> 16 == LIBRARY {
            Library::read(&module, version, runtime_data, resources, &budget).map(Self::Library)
        } else {
            Ok(Self::Shader(Box::new(Shader::read(&module, version, resources, &budget)?)))
        }
    }
}

/// Bounds the size of the result. Metadata shares its nodes, so a small module can describe an enormous tree.
#[derive(Default)]
struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    const MOST_BYTES: usize = 64 << 20;
    const BYTES_PER_ITEM: usize = 64;

    /// Accounts for one item of the result, and copies its name.
    fn name(&self, name: Option<&str>) -> Result<String> {
        let name = name.unwrap_or_default();
        self.spent.set(self.spent.get() + Self::BYTES_PER_ITEM + name.len());
        if self.spent.get() > Self::MOST_BYTES {
            return Err(Malformed("reflection data of more than 64 MiB"));
        }
        Ok(name.to_owned())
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
