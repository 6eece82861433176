//! Reading and writing files.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use hlslc::arguments::Encoding;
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

    fn is_link(&self, folder: &str) -> Option<bool> {
        Disk::default().is_link(folder)
    }
}

pub fn read(path: &str) -> Result<Vec<u8>, String> {
    let bytes = if path == STANDARD_STREAM {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        fs::read(path)
    };
    bytes.map_err(|error| format!("cannot read '{path}': {error}"))
}

pub fn read_input(path: &str) -> Result<SourceText, String> {
    read(path).map(SourceText::decode).inspect(|text| heap::note_file(text.len()))
}

/// Prints `text` as a command's whole result.
pub fn print(text: &str) -> Result<Status, String> {
    write(STANDARD_STREAM, text.as_bytes()).map(|()| Status::Succeeded)
}

/// The bytes of `text` for the file at `path`. A wide encoding starts with a byte-order mark.
pub fn encode<'a>(text: &'a str, encoding: Encoding, path: &str) -> Cow<'a, [u8]> {
    let marked = || format!("\u{feff}{text}");
    match encoding {
        _ if path == STANDARD_STREAM => text.as_bytes().into(),
        Encoding::Utf8 => text.as_bytes().into(),
        Encoding::Utf16 => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf32 => marked().chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
    }
}

/// Fails if writing to `path` would replace one of the `sources`, of which the first is the main file.
pub fn protect(sources: &[&str], path: &str) -> Result<(), String> {
    if path == STANDARD_STREAM || !Path::new(path).is_file() {
        return Ok(());
    }
    let Ok(output) = fs::canonicalize(path) else { return Ok(()) };
    // Headers are many, so only those with a likely name are looked up.
    let name = output.file_name().unwrap_or_default();
    let headers = sources.iter().skip(1).filter(|header| {
        Path::new(header)
            .file_name()
            .is_some_and(|own| own.eq_ignore_ascii_case(name) || Path::new(path).ends_with(own))
    });
    let mut suspects = sources.first().into_iter().chain(headers);
    match suspects.find(|source| fs::canonicalize(source).is_ok_and(|source| source == output)) {
        Some(source) => Err(format!("'{source}' is both an input and an output")),
        None => Ok(()),
    }
}

/// Writes all of `bytes`, or leaves the file as it was.
pub fn write(path: &str, bytes: &[u8]) -> Result<(), String> {
    let result = if path == STANDARD_STREAM {
        write_stream(io::stdout(), bytes)
    } else {
        match File::create_new(path) {
            Ok(mut file) => file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => write_existing(Path::new(path), bytes),
            Err(error) => Err(error),
        }
    };
    result.map_err(|error| format!("cannot write '{path}': {error}"))
}

fn write_stream(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        // A reader such as `head` may have seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn write_existing(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A descriptor may lead to a log that others write to as well, so the bytes go after what is there.
    match descriptor(path) {
        Some(1) => return write_stream(io::stdout(), bytes),
        Some(2) => return write_stream(io::stderr(), bytes),
        Some(_) => return write_stream(File::options().append(true).open(path)?, bytes),
        None => {}
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    let metadata = fs::symlink_metadata(path)?;
    // Links are followed one at a time, because `/dev/stderr` leads through a descriptor.
    if metadata.is_symlink() && path.exists() {
        return write_existing(&folder.join(path.read_link()?), bytes);
    }
    // A device or a pipe cannot be replaced by renaming.
    if !metadata.is_file() {
        return fs::write(path, bytes);
    }
    let mut file = tempfile::Builder::new().permissions(metadata.permissions()).tempfile_in(folder)?;
    file.write_all(bytes)?;
    match file.persist(path) {
        // Windows does not rename over a file that another program has open, but may let it be written.
        Err(_) if cfg!(windows) => fs::write(path, bytes),
        result => result.map(drop).map_err(io::Error::from),
    }
}

/// The number of the open file that a path such as `/dev/fd/2` or `/proc/self/fd/2` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = path.parent()?.canonicalize().ok()?;
    (folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))).then_some(number)
}
