//! The commands that fit shaders into an application's build.

mod reflect;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Show a shader's bindings, constants, vertex inputs and struct layouts
    Reflect(reflect::Arguments),
}

impl Task {
    pub fn run(self) -> Result<ExitCode, String> {
        match self {
            Self::Reflect(arguments) => arguments.run(),
        }
    }
}
