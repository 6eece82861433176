//! `hlslc init`.

use std::path::PathBuf;

use hlslc_build::FILE_NAME;

use crate::files;
use crate::report::tell;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the shaders are, and where the manifest goes
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Replace a manifest that is there
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Status, String> {
        let path = self.folder.join(FILE_NAME);
        if path.exists() && !self.force {
            return Err(format!("'{}' exists already; --force replaces it", path.display()));
        }
        let draft = hlslc_build::init::draft(&self.folder).map_err(|error| error.to_string())?;
        draft.skipped.iter().for_each(|(file, reason)| tell(&format!("Left out {file}: {reason}\n")));
        if draft.entry_points == 0 {
            return Err(format!("no shader in '{}' has an entry point that compiles", self.folder.display()));
        }
        files::write(&path.to_string_lossy(), draft.text.as_bytes())?;
        let plural = if draft.entry_points == 1 { "" } else { "s" };
        tell(&format!("Wrote {} with {} entry point{plural}\n", path.display(), draft.entry_points));
        Ok(Status::Succeeded)
    }
}
