//! Colours and labelled source, drawn by ariadne.

use std::fmt;

use ariadne::{Color, Config, IndexType, ReportKind, Source};
use hlslc_source::{FileId, Severity, SourceMap};

use crate::Report;
use crate::plain::CONTEXT_BYTES;

/// Returns false if the report is better written plainly: it has no place, or a very long line.
pub(crate) fn draw(report: &Report<'_>, text: &mut String) -> bool {
    let Some(place) = &report.place else { return false };
    let file = report.sources.file(place.file);
    if file.line_range(file.line_index(place.range.start)).is_none_or(|line| line.len() > 2 * CONTEXT_BYTES) {
        return false;
    }
    let color = if report.diagnostic.severity == Severity::Error { Color::Red } else { Color::Yellow };
    let heading = report.heading(Some(place), report.severity());
    let span = (place.file, place.range.clone());
    let mut drawing = ariadne::Report::build(ReportKind::Custom(&heading, color), span.clone())
        .with_config(Config::default().with_index_type(IndexType::Byte))
        .with_message(report.message())
        .with_label(ariadne::Label::new(span).with_color(color).with_message("here"));
    for note in &report.notes {
        match &note.place {
            Some(place) => drawing.add_label(
                ariadne::Label::new((place.file, place.range.clone()))
                    .with_color(Color::Cyan)
                    .with_message(&note.message),
            ),
            None => drawing.add_note(&note.message),
        }
    }
    for location in report.includes().iter().rev().map(|place| report.sources.location_of(place)) {
        drawing.add_note(format!("included from {}:{}", location.file_name, location.line));
    }
    drawing.with_helps(&report.diagnostic.help);
    let mut bytes = Vec::new();
    let is_drawn = drawing.finish().write(Files { sources: report.sources, current: None }, &mut bytes).is_ok();
    if is_drawn {
        text.push_str(&String::from_utf8_lossy(&bytes));
    }
    is_drawn
}

struct Files<'a> {
    sources: &'a SourceMap,
    current: Option<(FileId, Source<&'a str>)>,
}

impl<'a> ariadne::Cache<FileId> for Files<'a> {
    type Storage = &'a str;

    fn fetch(&mut self, file: &FileId) -> Result<&Source<&'a str>, impl fmt::Debug> {
        self.current.take_if(|current| current.0 != *file);
        let sources = self.sources;
        Ok::<_, ()>(&self.current.get_or_insert_with(|| (*file, Source::from(&*sources.file(*file).text))).1)
    }

    fn display<'b>(&self, file: &'b FileId) -> Option<impl fmt::Display + 'b> {
        Some(self.sources.file(*file).name.to_string())
    }
}
