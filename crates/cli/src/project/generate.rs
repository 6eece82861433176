//! `hlslc generate`.

use std::path::{Path, PathBuf};

use hlslc_build::generated::{self, Language};

use crate::files;
use crate::status::Status;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("language").required(true).multiple(true))]
pub struct Arguments {
    /// Write Rust to this file
    #[arg(long, value_name = "FILE", group = "language")]
    rust: Option<String>,
    /// Write a header for C and C++ to this file
    #[arg(long, value_name = "FILE", group = "language")]
    header: Option<String>,
    /// Name each shader by its path within this folder, and not by its file's name alone
    #[arg(long)]
    folder: Option<PathBuf>,
    /// Compiled shaders. Each has the result of --reflect beside it, with .json added to its name
    shaders: Vec<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<Status, String> {
        let split = |shader: &'_ PathBuf| {
            let folder = self.folder.as_deref().or(shader.parent()).unwrap_or(Path::new(""));
            let outside = |_| format!("'{}' is not in '{}'", shader.display(), folder.display());
            let name = shader.strip_prefix(folder).map_err(outside)?.to_string_lossy();
            Ok((shader.clone(), name.replace(std::path::MAIN_SEPARATOR, "/")))
        };
        let shaders = self.shaders.iter().map(split).collect::<Result<Vec<_>, String>>()?;
        for (language, file) in [(Language::Rust, &self.rust), (Language::C, &self.header)] {
            let (Some(file), mut text) = (file, Vec::new()) else { continue };
            generated::write(language, file, shaders.iter().cloned(), &mut text).map_err(|error| error.to_string())?;
            files::write(file, &text)?;
        }
        Ok(Status::Succeeded)
    }
}
