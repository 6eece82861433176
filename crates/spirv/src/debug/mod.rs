//! Debug information.
//!
//! The plain form is `OpSource` and `OpLine`. The rich form is `NonSemantic.Shader.DebugInfo.100`, which debuggers such
//! as RenderDoc step through. Its declarations are made here, and its instructions in a function's `steps`.

mod files;
mod rich;
mod types;

pub use rich::Rich;

use crate::binary::{Id, Section};
use crate::writer::Writer;
use files::Files;
use hlslc_source::{SourceMap, Span};
use spirv::Op;

pub enum Debug<'a> {
    Nothing,
    /// With the file's name and the line that the current block is at.
    Lines(Files<'a>, Option<(Id, u32)>),
    Rich(Box<Rich<'a>>),
}

/// The flags of the compilation, as a shell or RenderDoc would take them.
fn command_line(writer: &Writer) -> String {
    let quoted = |argument: &String| match argument.contains([' ', '\t', '"', '\'']) {
        true => format!("\"{}\"", argument.replace('\\', "\\\\").replace('"', "\\\"")),
        false => argument.clone(),
    };
    writer.request.arguments.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

impl<'a> Debug<'a> {
    pub fn new(writer: &mut Writer, sources: &'a SourceMap) -> Self {
        let options = &writer.options.debug;
        let files = Files::new(writer, sources);
        if options.tool && writer.options.target_env.spirv_minor() >= 1 {
            let command = format!("hlslc {}", command_line(writer));
            writer.binary.processes.write_text(Op::ModuleProcessed, &[], &command);
        }
        match files {
            Some(files) if options.rich => Self::Rich(Box::new(Rich::new(writer, files))),
            Some(files) if options.line => Self::Lines(files, None),
            _ => Self::Nothing,
        }
    }

    #[inline]
    pub fn has_lines(&self) -> bool {
        !matches!(self, Self::Nothing)
    }

    /// In the plain form, attributes what follows to `span`.
    pub fn line(&mut self, writer: &mut Writer, code: &mut Section, span: Span) {
        let Self::Lines(files, current) = self else { return };
        let Some(place) = files.locate(writer, span) else { return };
        if current.replace((place.file, place.line)) != Some((place.file, place.line)) {
            code.write(Op::Line, &[place.file, place.line, place.column]);
        }
    }

    /// Describes what no function has mentioned.
    pub fn finish(self, writer: &mut Writer) {
        if let Self::Rich(rich) = self {
            rich.finish(writer);
        }
    }
}
