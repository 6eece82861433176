//! File names, source text and line numbers.
//!
//! The plain form is `OpSource` and `OpLine`. The rich form is `NonSemantic.Shader.DebugInfo.100`, which debuggers such
//! as RenderDoc step through. It describes one function for each that is left after inlining.

use crate::binary::{Id, Section, Words, string_words};
use crate::writer::Writer;
use hlslc_ir::TypeId;
use hlslc_source::{FileId, FileKind, SourceMap, Span, Symbol};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Rich, Op, SourceLanguage};

/// Shader model 6, as `OpSource` gives it.
const LANGUAGE_VERSION: u32 = 600;
/// The bytes of text that fit in one instruction, with room to spare for its other operands.
const CHUNK: usize = 0x3_ff00;

#[derive(Debug, Clone, Copy)]
struct File {
    /// An `OpString`.
    name: Id,
    /// A `DebugSource`, in the rich form.
    source: Id,
}

pub struct Debug<'a> {
    sources: &'a SourceMap,
    has_lines: bool,
    files: FxHashMap<&'a str, File>,
    /// The `DebugCompilationUnit` and the current `DebugFunction`, in the rich form.
    unit: Option<Id>,
    function: Id,
    /// The line that the current block is at.
    line: Option<(Id, u32)>,
}

/// `text` in pieces that each fit in an instruction.
fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let chunk;
        (chunk, text) = text.split_at(text.floor_char_boundary(CHUNK));
        Some(chunk).filter(|chunk| !chunk.is_empty())
    })
}

/// Writes a rich instruction into `section`, or among the declarations.
fn rich(writer: &mut Writer, section: Option<&mut Section>, op: Rich, operands: &[Id]) -> Id {
    let head = [
        writer.ty(TypeId::VOID),
        writer.binary.id(),
        writer.binary.import("NonSemantic.Shader.DebugInfo.100"),
        op as u32,
    ];
    section.unwrap_or(&mut writer.binary.declarations).write_parts(Op::ExtInst, &[&head, operands]);
    head[1]
}

impl<'a> Debug<'a> {
    pub fn new(writer: &mut Writer, sources: &'a SourceMap) -> Self {
        let options = &writer.options.debug;
        let has_lines = options.line || options.rich;
        let mut debug = Self { sources, has_lines, files: FxHashMap::default(), unit: None, function: 0, line: None };
        let mut files = sources.files().filter(|(_, file)| file.kind == FileKind::User);
        let wants_files = options.file || options.source || has_lines;
        let Some(main) =
            files.next().filter(|_| wants_files).map(|(id, file)| debug.file(writer, &file.name, Some(id)))
        else {
            writer.binary.sources.write(Op::Source, &[SourceLanguage::HLSL as u32, LANGUAGE_VERSION]);
            return debug;
        };
        for (id, file) in files.filter(|_| options.source) {
            debug.file(writer, &file.name, Some(id));
        }
        if options.rich {
            let [version, dwarf, language] =
                [100, 4, SourceLanguage::HLSL as u32].map(|number| writer.binary.u32(number));
            debug.unit = Some(rich(writer, None, Rich::DebugCompilationUnit, &[version, dwarf, main.source, language]));
        }
        if options.tool && writer.options.target_env.spirv_minor() >= 1 {
            let command = writer.request.arguments.join(" ");
            writer.binary.processes.write_text(Op::ModuleProcessed, &[], &format!("hlslc {command}"));
        }
        debug
    }

    /// `contents` is absent for a name that only `#line` gives.
    fn file(&mut self, writer: &mut Writer, name: &'a str, contents: Option<FileId>) -> File {
        if let Some(&file) = self.files.get(name) {
            return file;
        }
        let options = &writer.options.debug;
        let text = contents.filter(|_| options.source).map_or("", |id| &self.sources.file(id).text);
        // A zero would end a string early.
        let text = text.replace('\0', " ");
        let mut rest = chunks(&text);
        let mut file = File { name: writer.binary.string(name), source: 0 };
        let head = [SourceLanguage::HLSL as u32, LANGUAGE_VERSION, file.name];
        if options.rich {
            writer.binary.sources.write(Op::Source, &head);
            let operands: Words =
                [file.name].into_iter().chain(rest.next().map(|text| writer.binary.string(text))).collect();
            file.source = rich(writer, None, Rich::DebugSource, &operands);
            for chunk in rest {
                let text = writer.binary.string(chunk);
                rich(writer, None, Rich::DebugSourceContinued, &[text]);
            }
        } else {
            writer.binary.sources.write_parts(Op::Source, &[&head, &rest.next().map(string_words).unwrap_or_default()]);
            rest.for_each(|chunk| writer.binary.sources.write_text(Op::SourceContinued, &[], chunk));
        }
        self.files.insert(name, file);
        file
    }

    /// The file, line and column of `span`, unless it is in the standard library.
    fn locate(&mut self, writer: &mut Writer, span: Span) -> Option<(File, u32, u32)> {
        let location = self.sources.location(span).filter(|at| self.sources.file(at.file).kind == FileKind::User)?;
        Some((self.file(writer, location.file_name, None), location.line, location.column))
    }

    pub fn has_lines(&self) -> bool {
        self.has_lines
    }

    /// Describes the function that comes next.
    pub fn enter_callee(&mut self, writer: &mut Writer, name: Symbol, span: Span) {
        self.function = 0;
        let Some(unit) = self.unit else { return };
        let Some((file, line, column)) = self.locate(writer, span) else { return };
        const IS_PUBLIC: u32 = 3;
        let [flags, line, column] = [IS_PUBLIC, line, column].map(|number| writer.binary.u32(number));
        let name = writer.binary.string(writer.names.name(name));
        let void = writer.ty(TypeId::VOID);
        let ty = rich(writer, None, Rich::DebugTypeFunction, &[flags, void]);
        self.function =
            rich(writer, None, Rich::DebugFunction, &[name, ty, file.source, line, column, unit, name, flags, line]);
    }

    /// Describes an entry point, whose function comes next.
    pub fn enter(&mut self, writer: &mut Writer, name: Symbol, span: Span) {
        self.enter_callee(writer, name, span);
        let Some(unit) = self.unit.filter(|_| self.function != 0) else { return };
        let command = if writer.options.debug.tool { writer.request.arguments.join(" ") } else { String::new() };
        let [compiler, command] =
            [concat!("hlslc ", env!("CARGO_PKG_VERSION")), &command].map(|text| writer.binary.string(text));
        rich(writer, None, Rich::DebugEntryPoint, &[self.function, unit, compiler, command]);
    }

    pub fn begin_function(&mut self, writer: &mut Writer, code: &mut Section, id: Id) {
        self.begin_block();
        if self.function != 0 {
            rich(writer, Some(code), Rich::DebugFunctionDefinition, &[self.function, id]);
        }
    }

    /// A line and a scope end with their block.
    pub fn begin_block(&mut self) {
        self.line = None;
    }

    /// Attributes what follows to `span`.
    pub fn line(&mut self, writer: &mut Writer, code: &mut Section, span: Span) {
        let Some((file, line, column)) = self.locate(writer, span) else { return };
        let previous = self.line.replace((file.name, line));
        if previous == self.line {
            return;
        }
        if self.function == 0 {
            return code.write(Op::Line, &[file.name, line, column]);
        }
        if previous.is_none() {
            rich(writer, Some(code), Rich::DebugScope, &[self.function]);
        }
        let [line, column] = [line, column].map(|number| writer.binary.u32(number));
        rich(writer, Some(code), Rich::DebugLine, &[file.source, line, line, column, column]);
    }
}
