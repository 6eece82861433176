//! A heading, the source line and a caret, as C compilers write them.

use std::fmt::Write;

use hlslc_source::{FileRange, SourceMap};

use crate::{Label, Report};

/// How much of a long line is shown on each side of the caret.
pub(crate) const CONTEXT_BYTES: usize = 160;

pub(crate) fn write(report: &Report<'_>, text: &mut String) {
    let sources = report.sources;
    let includer = |place: &FileRange| sources.resolve(sources.file(place.file).included_from);
    let includes: Vec<_> = std::iter::successors(report.main.place.as_ref().and_then(includer), includer).collect();
    for location in includes.iter().rev().map(|place| sources.location_of(place)) {
        _ = writeln!(text, "In file included from {}:{}:", location.file_name, location.line);
    }
    label(report, &report.main, report.severity_name(), text);
    for note in &report.notes {
        label(report, note, "note", text);
    }
    if let Some(help) = report.help {
        _ = writeln!(text, "help: {help}");
    }
}

fn label(report: &Report<'_>, label: &Label, kind: &str, text: &mut String) {
    _ = writeln!(text, "{}: {}", report.heading(label.place.as_ref(), kind), label.message);
    if let Some(place) = &label.place {
        excerpt(report.sources, place, text);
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
