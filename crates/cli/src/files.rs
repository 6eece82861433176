//! Reading and writing files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use hlslc::{Disk, IncludeResolver, SourceText};

use crate::heap;
use crate::status::Status;

/// The name that stands for standard input or standard output.
pub const STANDARD_STREAM: &str = "-";

pub struct Includes;

impl IncludeResolver for Includes {
    fn load(&self, path: &str) -> Option<SourceText> {
        Disk::default().load(path).inspect(|text| heap::note_file(text.len()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        Disk::default().list(folder)
    }
}

pub fn read_input(path: &str) -> Result<SourceText, String> {
    let text = if path == STANDARD_STREAM {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| SourceText::decode(bytes))
    } else {
        fs::read(path).map(SourceText::decode)
    };
    text.inspect(|text| heap::note_file(text.len())).map_err(|error| format!("cannot read '{path}': {error}"))
}

/// Prints `text` as a command's whole result.
pub fn print(text: &str) -> Result<Status, String> {
    write(STANDARD_STREAM, text.as_bytes()).map(|()| Status::Succeeded)
}

/// Writes all of `bytes`, or leaves the file as it was.
pub fn write(path: &str, bytes: &[u8]) -> Result<(), String> {
    let result = if path == STANDARD_STREAM {
        // A reader such as `head` may have seen enough.
        io::stdout()
            .write_all(bytes)
            .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    } else {
        match File::create_new(path) {
            Ok(mut file) => file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => replace(Path::new(path), bytes),
            Err(error) => Err(error),
        }
    };
    result.map_err(|error| format!("cannot write '{path}': {error}"))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    if metadata.is_symlink() && path.is_file() {
        return replace(&path.canonicalize()?, bytes);
    }
    // A device or a pipe cannot be replaced by renaming.
    if !metadata.is_file() {
        return fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().permissions(metadata.permissions()).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
