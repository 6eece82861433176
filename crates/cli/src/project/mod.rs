//! The commands that fit shaders into an application's build.

mod build;
mod generate;
mod glslc;
mod init;
mod reflect;
mod watch;

use crate::status::Status;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Compile the shaders that hlslc.toml lists, as far as they have changed
    Build(build::Arguments),
    /// Write an hlslc.toml for the shaders in a folder
    Init(init::Arguments),
    /// Show a shader's bindings, constants, vertex inputs and struct layouts
    Reflect(reflect::Arguments),
    /// Generate Rust or C from shaders that another build system compiled
    Generate(generate::Arguments),
    /// Compile HLSL with the flags of glslc
    Glslc(glslc::Arguments),
}

impl Task {
    pub fn run(self) -> Result<Status, String> {
        match self {
            Self::Build(arguments) => arguments.run(),
            Self::Init(arguments) => arguments.run(),
            Self::Reflect(arguments) => arguments.run(),
            Self::Generate(arguments) => arguments.run(),
            Self::Glslc(arguments) => arguments.run(),
        }
    }
}
