//! A heading, the source line and a caret, as C compilers write them.

use std::fmt::Write;

use hlslc_source::{FileRange, SourceMap};

use crate::Report;

/// How much of a long line is shown on each side of the caret.
pub(crate) const CONTEXT_BYTES: usize = 160;

pub(crate) fn write(report: &Report<'_>, text: &mut String) {
    for location in report.includes().iter().map(|place| report.sources.location_of(place)) {
        _ = writeln!(text, "In file included from {}:{}:", location.file_name, location.line);
    }
    let mut label = |place: Option<&FileRange>, kind: &str, message: &str| {
        _ = writeln!(text, "{}: {message}", report.heading(place, kind));
        if let Some(place) = place {
            excerpt(report.sources, place, text);
        }
    };
    label(report.place.as_ref(), report.severity(), &report.message());
    for note in &report.notes {
        label(note.place.as_ref(), "note", &note.message);
    }
    if let Some(help) = &report.diagnostic.help {
        label(None, "help", help);
    }
}

fn excerpt(sources: &SourceMap, place: &FileRange, text: &mut String) {
    let file = sources.file(place.file);
    let Some(range) = file.line_range(file.line_index(place.range.start)) else { return };
    let line = file.text[range.clone()].trim_end_matches(['\r', '\n']);
    let (before, after) = line.split_at(line.floor_char_boundary(place.range.start - range.start));
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES))..];
    let after = &after[..after.floor_char_boundary(CONTEXT_BYTES)];
    let printable = |character: char| if character.is_control() && character != '\t' { ' ' } else { character };
    text.extend(before.chars().chain(after.chars()).map(printable));
    text.push('\n');
    text.extend(before.chars().map(|character| if character == '\t' { '\t' } else { ' ' }));
    text.push('^');
    text.extend(after[..after.floor_char_boundary(place.range.len())].chars().skip(1).map(|_| '~'));
    text.push('\n');
}
