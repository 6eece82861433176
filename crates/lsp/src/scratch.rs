//! A folder for texts that the editor is to open and that are on no disk: assembly, and the compiler's own headers.

use std::cell::OnceCell;
use std::{fs, io};

use hlslc_stdlib::headers;
use tempfile::TempDir;

/// It is made when it is first needed, and removed when the server ends.
#[derive(Default)]
pub(crate) struct Scratch(OnceCell<TempDir>);

const HEADERS: &str = "built-in/";

impl Scratch {
    /// Returns the file's path.
    pub fn write(&self, name: &str, text: &str) -> io::Result<String> {
        let folder = match self.0.get() {
            Some(folder) => folder,
            None => {
                let folder = tempfile::Builder::new().prefix("hlslc-").tempdir()?;
                self.0.get_or_init(|| folder)
            }
        };
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(&path, text)?;
        Ok(path.to_string_lossy().replace('\\', "/"))
    }

    /// The path of a copy, if `path` is that of a built-in header.
    pub fn copy_of(&self, path: &str) -> Option<String> {
        self.write(&path.replacen(headers::FOLDER, HEADERS, 1), headers::load(path)?).ok()
    }

    /// The built-in header that `path` is a copy of.
    pub fn original_of(&self, path: &str) -> Option<String> {
        let name = std::path::Path::new(path).strip_prefix(self.0.get()?.path().join(HEADERS)).ok()?;
        Some(format!("{}{}", headers::FOLDER, name.to_str()?.replace('\\', "/")))
    }
}
