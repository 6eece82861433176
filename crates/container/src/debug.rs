//! The sources and the arguments that a shader was compiled from.
//!
//! They are in a part of their own, `SRCI`, or else in the metadata of the debug module.

use hlslc_dxil::container::{argument_pairs, own_version_part};

use crate::bytes::Fields;
use crate::entry::Entry;
use crate::module::Module;
use crate::parts::Program;
use crate::{Container, Malformed, Result};

/// No source is larger than this once it is inflated.
const MAX_SOURCE_BYTES: usize = 512 << 20;

#[derive(Debug, Default)]
pub struct DebugInfo {
    /// The name and the text of each file, the main file first.
    pub sources: Vec<(String, String)>,
    /// The name of each flag without its dash, and its value. Either may be empty.
    pub arguments: Vec<(String, String)>,
    pub entry_point: String,
    pub profile: String,
    /// The name by which a debugger looks for the PDB, if there is one.
    pub pdb_name: String,
    pub compiler: Option<CompilerVersion>,
}

/// What the `VERS` part says.
#[derive(Debug, Clone)]
pub struct CompilerVersion {
    pub major: u16,
    pub minor: u16,
    pub flags: u32,
    pub commit_count: u32,
    pub commit_hash: String,
    pub description: String,
}

impl CompilerVersion {
    /// hlslc's, as its PDBs have it.
    pub fn own() -> Self {
        Self::read(&own_version_part()).expect("the part is well formed")
    }

    fn read(part: &[u8]) -> Option<Self> {
        let mut texts = part.range(16, part.size(12)?)?.split(|&byte| byte == 0).map(String::from_utf8_lossy);
        Some(Self {
            major: part.half_word(0)?,
            minor: part.half_word(2)?,
            flags: part.word(4)?,
            commit_count: part.word(8)?,
            commit_hash: texts.next().unwrap_or_default().into_owned(),
            description: texts.next().unwrap_or_default().into_owned(),
        })
    }
}

impl DebugInfo {
    pub fn of(container: &Container) -> Result<Self> {
        let compiler = container.part(b"VERS").and_then(CompilerVersion::read);
        let mut info = Self { pdb_name: container.pdb_name().unwrap_or_default(), compiler, ..Self::default() };
        if let Some(part) = container.part(b"SRCI") {
            info.read_sections(part).ok_or(Malformed("the source information"))?;
        } else if let Some(part) = container.part(b"ILDB") {
            info.read_metadata(&Module::parse(Program::parse(part)?.bitcode)?);
        }
        for (flag, value) in &info.arguments {
            match flag.as_str() {
                "E" => info.entry_point.clone_from(value),
                "T" => info.profile.clone_from(value),
                _ => {}
            }
        }
        Ok(info)
    }

    fn read_metadata(&mut self, module: &Module) {
        let owned = |text: Option<&str>| text.unwrap_or_default().to_owned();
        self.entry_point = owned(Entry::first(module).symbol());
        let files = module.list("dx.source.contents");
        self.sources = files.map(|file| (owned(file.at(0).text()), owned(file.at(1).text()))).collect();
        let pairs = argument_pairs(module.first("dx.source.args").operands().filter_map(|word| word.text()));
        self.arguments = pairs.into_iter().map(|(flag, value)| (flag.to_owned(), value.to_owned())).collect();
    }

    fn read_sections(&mut self, part: &[u8]) -> Option<()> {
        const CONTENTS: u16 = 0;
        const NAMES: u16 = 1;
        const ARGUMENTS: u16 = 2;
        let mut names = Vec::new();
        let mut texts = Vec::new();
        for section in entries(part.get(8..)?, part.half_word(6)?.into())? {
            let body = section.get(8..)?;
            match section.half_word(6)? {
                NAMES => names = texts_of(body.get(10..)?, body.size(4)?, 16)?,
                CONTENTS => texts = source_texts(body)?,
                ARGUMENTS => self.read_arguments(body.range(12, body.size(4)?)?, body.size(8)?),
                _ => {}
            }
        }
        self.sources = names.into_iter().zip(texts).collect();
        Some(())
    }

    /// Each name and each value ends with a zero.
    fn read_arguments(&mut self, bytes: &[u8], count: usize) {
        let words: Vec<_> = bytes.split(|&byte| byte == 0).map(String::from_utf8_lossy).collect();
        for [flag, value] in words.as_chunks().0.iter().take(count) {
            let flag = if flag == "<input>" { "" } else { flag };
            // DXC splits even a flag that must be joined to its value.
            let is_joined = flag.ends_with('=') || flag == "W";
            let pair =
                if is_joined { (format!("{flag}{value}"), String::new()) } else { (flag.into(), value.to_string()) };
            self.arguments.push(pair);
        }
    }
}

fn source_texts(body: &[u8]) -> Option<Vec<String>> {
    let stored = body.range(20, body.size(8)?)?;
    let count = body.size(16)?;
    let is_compressed = body.half_word(6)? != 0;
    if is_compressed {
        texts_of(&miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stored, MAX_SOURCE_BYTES).ok()?, count, 12)
    } else {
        texts_of(stored, count, 12)
    }
}

/// The text at `offset` in each of `count` entries.
fn texts_of(bytes: &[u8], count: usize, offset: usize) -> Option<Vec<String>> {
    entries(bytes, count)?.iter().map(|entry| entry.text(offset)).collect()
}

/// Splits off `count` entries that each start with their own length.
fn entries(mut bytes: &[u8], count: usize) -> Option<Vec<&[u8]>> {
    let mut entries = Vec::new();
    for _ in 0..count {
        let (entry, rest) = bytes.split_at_checked(bytes.size(0).filter(|&length| length > 0)?)?;
        entries.push(entry);
        bytes = rest;
    }
    Some(entries)
}
