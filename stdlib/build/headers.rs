//! Lists the headers in `include/`.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// The code of `NAMES`, which has a line for each header, and of `text`.
pub fn code() -> Result<String, Box<dyn std::error::Error>> {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("include");
    let mut names = String::new();
    let mut arms = String::new();
    for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&folder)?.to_string_lossy().replace('\\', "/");
            writeln!(names, "{name}")?;
            writeln!(arms, "{name:?} => Some({:?}),", fs::read_to_string(entry.path())?)?;
        }
    }
    Ok(format!(
        "const NAMES: &str = {names:?};\nfn text(name: &str) -> Option<&'static str> {{ match name {{ {arms} _ => None }} }}\n"
    ))
}
