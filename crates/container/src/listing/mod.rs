//! Disassembly: a container's parts as tables in comments, and then its module's assembly.
//!
//! Tools such as MonoGame's effect compiler read the tables with regular expressions, so they have the form of DXC's, to
//! the column.

mod buffers;
mod calls;
mod dependencies;
mod signatures;
mod stage;
mod subobjects;

use std::fmt::{Display, Write};

use hlslc_bitcode::Bodies;

use crate::annotations::Annotations;
use crate::budget::Budget;
use crate::bytes::Fields;
use crate::entry::Entry;
use crate::entry::stage::LIBRARY;
use crate::module::Module;
use crate::parts::Program;
use crate::resources::Resource;
use crate::runtime_data::RuntimeData;
use crate::{Container, Malformed, Part, Result, pdb};

/// Takes a container, a PDB, the contents of a part that holds a module, or bare bitcode.
pub fn disassemble(bytes: &[u8]) -> Result<String> {
    let bytes = pdb::unwrap(bytes);
    if bytes.starts_with(b"DXBC") {
        return listing(&bytes, None);
    }
    let bitcode = Program::parse(&bytes).map_or(&*bytes, |program| program.bitcode);
    let module = Module::read(bitcode, Bodies::Kept)?;
    let mut out = Listing::default();
    out.module_tables(&module)?;
    out.finish(&module)
}

/// The disassembly of a container. `reflection` is what `-Fre` writes, for a container that was stripped of it.
pub fn listing(container: &[u8], reflection: Option<&[u8]>) -> Result<String> {
    let mut container = Container::parse(container)?;
    container.parts.extend(reflection.and_then(Part::split).map(|(statistics, _)| statistics));
    let program = container.program(&[b"ILDB", b"DXIL"])?;
    let module = Module::read(program.bitcode, Bodies::Kept)?;
    let statistics = container.part(b"STAT").map(|part| Module::parse(Program::parse(part)?.bitcode)).transpose()?;

    let mut out = Listing::default();
    out.required_features(&container);
    signatures::registers(&mut out, &container)?;
    out.identity(&container);
    if let Some(part) = container.part(b"PSV0") {
        stage::settings(&mut out, part, program.stage()).ok_or(Malformed("the pipeline state"))?;
    }
    out.module_tables(statistics.as_ref().unwrap_or(&module))?;
    subobjects::write(&mut out, &RuntimeData::parse(container.part(b"RDAT"))?)?;
    out.finish(&module)
}

/// Lines of comment.
#[derive(Default)]
struct Listing {
    text: String,
    budget: Budget,
}

impl Listing {
    /// Adds `text` right after the comment's sign.
    fn raw(&mut self, text: impl Display) {
        writeln!(self.text, ";{text}").expect("a string takes any text");
    }

    fn line(&mut self, text: impl Display) {
        self.raw(format_args!(" {text}"));
    }

    /// For a line that a damaged file could have repeated without end.
    fn row(&mut self, text: impl Display) -> Result<()> {
        let start = self.text.len();
        self.line(text);
        self.budget.spend(self.text.len() - start)
    }

    fn blank(&mut self) {
        self.raw("");
    }

    fn heading(&mut self, title: impl Display) {
        self.blank();
        self.line(title);
        self.blank();
    }

    fn required_features(&mut self, container: &Container) {
        let mut names = container.feature_names().peekable();
        if names.peek().is_some() {
            self.blank();
            self.line("Note: shader requires additional functionality:");
            for name in names {
                self.line(format_args!("      {name}"));
            }
            self.blank();
        }
    }

    fn identity(&mut self, container: &Container) {
        if let Some(name) = container.pdb_name().filter(|name| !name.is_empty()) {
            self.line(format_args!("shader debug name: {name}"));
        }
        if let Some(part) = container.part(b"HASH")
            && let Some(&digest) = part.last_chunk()
        {
            let note = if part.word(0) == Some(0) { "" } else { " (includes source)" };
            self.line(format_args!("shader hash: {:032x}{note}", u128::from_be_bytes(digest)));
        }
    }

    /// What the metadata says.
    fn module_tables(&mut self, module: &Module) -> Result<()> {
        let Some(stage) = module.stage() else { return Ok(()) };
        if stage != LIBRARY {
            signatures::interpolation(self, Entry::first(module), stage)?;
        }
        let annotations = Annotations::new(module);
        let resources = Resource::all(&annotations)?;
        buffers::definitions(self, &resources, &annotations)?;
        buffers::bindings(self, &resources)?;
        dependencies::write(self, module, stage).ok_or(Malformed("the dependencies of outputs"))
    }

    fn finish(self, module: &Module) -> Result<String> {
        let comment = |callee: &str, arguments: &[_], text: &mut String| {
            text.extend(calls::comment(&module.llvm, callee, arguments));
        };
        Ok(self.text + &module.llvm.to_assembly(&comment).ok_or(Malformed("the bitcode"))?)
    }
}

/// The word for a number of DXIL's.
fn word_for(number: u32, words: &[&'static str]) -> &'static str {
    words.get(number as usize).copied().filter(|word| !word.is_empty()).unwrap_or("invalid")
}
