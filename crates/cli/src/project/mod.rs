//! The commands that fit shaders into an application's build.

mod build;
mod check;
mod format;
mod generate;
mod glslc;
mod init;
mod listed;
mod ninja_step;
mod reflect;

use crate::status::Status;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Compile the shaders that hlslc.toml lists, as far as they have changed
    Build(build::Arguments),
    /// Remove the files that builds have written, and their cache
    Clean(build::Cleaning),
    /// Report the errors and warnings in files, or in all that hlslc.toml lists, and write nothing
    Check(check::Arguments),
    /// Format shaders and headers
    Fmt(format::Arguments),
    /// Write an hlslc.toml for the shaders in a folder
    Init(init::Arguments),
    /// Show a shader's bindings, constants, vertex inputs and struct layouts
    Reflect(reflect::Arguments),
    /// Generate Rust or C from shaders that another build system compiled
    Generate(generate::Arguments),
    /// Compile HLSL with the flags of glslc
    Glslc(glslc::Arguments),
    /// Compile a shader for Ninja, and print the files that it read
    #[command(hide = true)]
    NinjaStep(ninja_step::Arguments),
}

impl Task {
    pub fn run(self) -> Result<Status, String> {
        match self {
            Self::Build(arguments) => arguments.run(),
            Self::Clean(arguments) => arguments.run(),
            Self::Check(arguments) => arguments.run(),
            Self::Fmt(arguments) => arguments.run(),
            Self::NinjaStep(arguments) => arguments.run(),
            Self::Init(arguments) => arguments.run(),
            Self::Reflect(arguments) => arguments.run(),
            Self::Generate(arguments) => arguments.run(),
            Self::Glslc(arguments) => arguments.run(),
        }
    }
}
