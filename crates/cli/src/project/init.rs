//! `hlslc init`.

use std::path::{Path, PathBuf};

use hlslc_build::init::{HELP, Settings};
use hlslc_build::{FILE_NAME, path_from};

use crate::files;
use crate::report::tell;
use crate::status::Status;

/// How many of the files that are left out for one reason are named.
const MAX_NAMED: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the shaders are, and where the manifest goes
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Replace a manifest that is there
    #[arg(long)]
    force: bool,
    /// A macro that the shaders need
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// A folder of headers. Those below the shaders' folder are found without this
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// The version of Vulkan to build for
    #[arg(long, value_name = "VERSION", default_value = "1.3", value_parser = ["1.0", "1.1", "1.2", "1.3", "1.4"])]
    vulkan: String,
    /// Take the shaders from this configuration of ShaderMake
    #[arg(long, value_name = "FILE")]
    shadermake: Option<PathBuf>,
    /// More of the compiler's flags for every shader
    #[arg(last = true)]
    flags: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> Result<Status, String> {
        let path = self.folder.join(FILE_NAME);
        if path.exists() && !self.force {
            return Err(format!("'{}' exists already; --force replaces it", path.display()));
        }
        let from_manifest = |other: &Path| path_from(&path, other);
        let include = self.include.iter().map(|folder| from_manifest(folder)).collect();
        let settings = Settings { defines: self.defines, include, flags: self.flags, vulkan: self.vulkan };
        let draft = match &self.shadermake {
            Some(file) => {
                let spelled = from_manifest(file);
                settings.import_shadermake(file, &spelled[..spelled.rfind('/').map_or(0, |slash| slash + 1)])
            }
            None => settings.draft(&self.folder),
        };
        let draft = draft.map_err(|error| error.to_string())?;
        for (reason, files) in &draft.skipped {
            let more =
                if files.len() > MAX_NAMED { format!(" and {} more", files.len() - MAX_NAMED) } else { String::new() };
            tell(&format!("Left out {}{more}: {reason}\n", files[..files.len().min(MAX_NAMED)].join(", ")));
        }
        if draft.skipped.iter().any(|(reason, _)| reason.contains("undeclared") || reason.contains("not found")) {
            tell(&format!("{HELP}\n"));
        }
        if draft.entry_points == 0 {
            return Err(format!("no shader in '{}' has an entry point that compiles", self.folder.display()));
        }
        files::write(&path.to_string_lossy(), draft.text.as_bytes())?;
        let plural = if draft.entry_points == 1 { "" } else { "s" };
        tell(&format!("Wrote {} with {} entry point{plural}\n", path.display(), draft.entry_points));
        Ok(Status::Succeeded)
    }
}
