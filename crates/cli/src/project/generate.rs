//! `hlslc generate`.

use std::path::{Path, PathBuf};

use hlslc_build::generated::{self, Compiled, Files};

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
    /// Put the bytecode in this C file, and not in the header
    #[arg(long, value_name = "FILE", requires = "header")]
    source: Option<String>,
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
            Ok(Compiled { path: shader.clone(), name: name.replace(std::path::MAIN_SEPARATOR, "/"), key: None })
        };
        let shaders = self.shaders.iter().map(split).collect::<Result<Vec<_>, String>>()?;
        let wanted =
            Files { rust: self.rust.as_deref(), header: self.header.as_deref(), source: self.source.as_deref() };
        wanted.check().map_err(|error| error.to_string())?;
        for (file, generator) in wanted.generators() {
            let mut text = Vec::new();
            generated::write(generator, shaders.iter().cloned(), &mut text).map_err(|error| error.to_string())?;
            // A header without bytecode keeps its time, so that what includes it is not compiled again.
            let may_stay = self.source.is_some() && wanted.header == Some(file);
            if !(may_stay && std::fs::read(file).is_ok_and(|old| old == text)) {
                files::write(file, &text)?;
            }
        }
        Ok(Status::Succeeded)
    }
}
