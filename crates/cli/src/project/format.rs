//! `hlslc fmt`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use hlslc_format::{Edit, Refusal, Style};
use hlslc_manifest::{FILE_NAME, is_shader_or_header};

use super::listed::Listed;
use crate::files::{self, STANDARD_STREAM};
use crate::report::tell;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// Change nothing, and fail if a file is not formatted
    #[arg(long)]
    check: bool,
    /// Files, or folders to search for shaders and headers. - formats standard input to standard output
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<Status, String> {
        let mut status = Status::Succeeded;
        let mut styles = HashMap::new();
        for file in self.files.iter().flat_map(|path| files_at(path)) {
            let folder = file.parent().unwrap_or(Path::new("")).to_owned();
            if !styles.contains_key(&folder) {
                let listed = Listed::find(&folder.join(FILE_NAME))?;
                styles.insert(folder.clone(), listed.map(|listed| listed.manifest.style).unwrap_or_default());
            }
            if let Err(message) = self.format(&file.to_string_lossy(), &styles[&folder]) {
                tell(&format!("{message}\n"));
                status = Status::Failed;
            }
        }
        Ok(status)
    }

    fn format(&self, path: &str, style: &Style) -> Result<(), String> {
        let fail = |message: String| format!("hlslc: error: {message}");
        let bytes = files::read(path).map_err(fail)?;
        let formatted = match bytes[..] {
            [0xff, 0xfe, ..] => format_utf16(&bytes, u16::from_le_bytes, u16::to_le_bytes, style),
            [0xfe, 0xff, ..] => format_utf16(&bytes, u16::from_be_bytes, u16::to_be_bytes, style),
            _ => format_bytes(&bytes, style),
        };
        let formatted = formatted.map_err(|(line, message)| format!("{path}:{line}: error: {message}"))?;
        if self.check {
            let same = bytes.iter().zip(&formatted).take_while(|(old, new)| old == new).count();
            let error = || format!("{path}:{}: error: this is not formatted", line_at(&bytes, same));
            return if formatted == bytes { Ok(()) } else { Err(error()) };
        }
        if formatted != bytes || path == STANDARD_STREAM {
            files::write(path, &formatted).map_err(fail)?;
        }
        Ok(())
    }
}

fn files_at(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    // In a folder these are more likely C++.
    let is_c = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "h" || extension == "inc");
    files.filter(|file| is_shader_or_header(&file.to_string_lossy()) && !is_c(file)).collect()
}

/// A line, and what is wrong there.
type Failure = (usize, String);

/// Comments are often in an older encoding than UTF-8. The formatter sees `?` for such bytes, and they stay as they are.
fn format_bytes(bytes: &[u8], style: &Style) -> Result<Vec<u8>, Failure> {
    let text: String =
        bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect();
    let refused = |refusal: Refusal| (line_at(bytes, refusal.offset), refusal.to_string());
    Ok(Edit::apply(&hlslc_format::edits(&text, style).map_err(refused)?, bytes))
}

fn format_utf16(
    bytes: &[u8],
    decode: fn([u8; 2]) -> u16,
    encode: fn(u16) -> [u8; 2],
    style: &Style,
) -> Result<Vec<u8>, Failure> {
    let (pairs, odd) = bytes.as_chunks();
    let text = String::from_utf16(&pairs.iter().copied().map(decode).collect::<Vec<_>>());
    let text = text.ok().filter(|_| odd.is_empty()).ok_or((1, "this is not valid UTF-16".to_owned()))?;
    Ok(String::from_utf8_lossy(&format_bytes(text.as_bytes(), style)?).encode_utf16().flat_map(encode).collect())
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    bytes[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1
}
