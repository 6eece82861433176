//! The names and the text of source files.

use super::rich::describe;
use crate::binary::{Id, Words, string_words};
use crate::writer::Writer;
use hlslc_source::{FileKind, SourceMap, Span};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage};

/// Shader model 6, as `OpSource` gives it.
const LANGUAGE_VERSION: u32 = 600;
/// The bytes of text that fit in one instruction, with room to spare for its other operands.
const CHUNK: usize = 0x3_ff00;

/// A file is known by its `DebugSource` in the rich form, and otherwise by the `OpString` of its name.
pub struct Files<'a> {
    sources: &'a SourceMap,
    pub main: Id,
    /// By name, and by whether `#line` has moved the lines away from the text's.
    ids: FxHashMap<(&'a str, bool), Id>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub file: Id,
    pub line: u32,
    pub column: u32,
}

/// `text` in pieces that each fit in an instruction.
fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let chunk;
        (chunk, text) = text.split_at(text.floor_char_boundary(CHUNK));
        Some(chunk).filter(|chunk| !chunk.is_empty())
    })
}

fn write_file(writer: &mut Writer, name: &str, text: &str) -> Id {
    // A zero would end a string early.
    let text = text.replace('\0', " ");
    let mut rest = chunks(&text);
    let name = writer.binary.string(name);
    if !writer.options.debug.rich {
        let head = [SourceLanguage::HLSL as u32, LANGUAGE_VERSION, name];
        writer.binary.sources.write_parts(Op::Source, &[&head, &rest.next().map(string_words).unwrap_or_default()]);
        for chunk in rest {
            writer.binary.sources.write_text(Op::SourceContinued, &[], chunk);
        }
        return name;
    }
    // There is no `OpSource` beside this, since RenderDoc would list the file twice.
    let operands: Words = [name].into_iter().chain(rest.next().map(|text| writer.binary.string(text))).collect();
    let source = describe(writer, DebugOp::DebugSource, &operands);
    for chunk in rest {
        let text = writer.binary.string(chunk);
        describe(writer, DebugOp::DebugSourceContinued, &[text]);
    }
    source
}

impl<'a> Files<'a> {
    /// Writes what the options ask for. Gives nothing if that is no file.
    pub fn new(writer: &mut Writer, sources: &'a SourceMap) -> Option<Self> {
        let options = &writer.options.debug;
        let wanted = match options.source {
            true => usize::MAX,
            false => (options.file || options.line || options.rich).into(),
        };
        let mut ids = FxHashMap::default();
        let mut main = None;
        for (_, file) in sources.files().filter(|(_, file)| file.kind == FileKind::User).take(wanted) {
            let text = if options.source { &*file.text } else { "" };
            let id = *ids.entry((&*file.name, false)).or_insert_with(|| write_file(writer, &file.name, text));
            main.get_or_insert(id);
        }
        if main.is_none() {
            writer.binary.sources.write(Op::Source, &[SourceLanguage::HLSL as u32, LANGUAGE_VERSION]);
        }
        Some(Self { sources, main: main?, ids })
    }

    /// Where `span` starts, unless it is in the standard library.
    pub fn locate(&mut self, writer: &mut Writer, span: Span) -> Option<Place> {
        let range = self.sources.resolve(span)?;
        let file = self.sources.file(range.file);
        if file.kind != FileKind::User {
            return None;
        }
        let location = self.sources.location_of(&range);
        // The validator compares the rich form's lines and columns with the text of their file.
        let options = &writer.options.debug;
        let is_moved = options.rich
            && options.source
            && (location.file_name != &*file.name || location.line as usize != file.line_index(range.range.start) + 1);
        let name = location.file_name;
        let file = *self.ids.entry((name, is_moved)).or_insert_with(|| write_file(writer, name, ""));
        Some(Place { file, line: location.line, column: location.column })
    }
}
