//! Renders diagnostics: plainly for logs and IDE panes, and drawn for a terminal.
//!
//! Both forms start with `file:line:column: error: message`, which is what
//! build tools and editors look for.

mod plain;
mod terminal;

use std::fmt::Write;

use hlslc_source::{Diagnostic, FileRange, Severity, SourceMap, Span};

#[derive(Debug, Clone, Copy, Default)]
pub struct Style {
    /// Colours and box drawing.
    pub terminal: bool,
    /// `file(line,column)`, as Visual Studio expects.
    pub msvc_locations: bool,
    /// Whether a warning names its `-W` flag.
    pub show_groups: bool,
    /// How many errors to show; zero for all.
    pub error_limit: usize,
}

/// How many macros of a nested expansion are shown.
const MAX_EXPANSION_NOTES: usize = 4;

pub fn render(diagnostics: &[Diagnostic], sources: &SourceMap, style: Style) -> String {
    let mut text = String::new();
    let mut errors = 0;
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        if errors == style.error_limit && errors > 0 {
            _ = writeln!(text, "note: {} more not shown; -ferror-limit=0 shows all", diagnostics.len() - index);
            break;
        }
        errors += usize::from(diagnostic.is_error());
        let report = Report::new(diagnostic, sources, style);
        if !(style.terminal && terminal::draw(&report, &mut text)) {
            plain::write(&report, &mut text);
        }
    }
    text
}

/// A diagnostic with its places found and its implied notes added.
struct Report<'a> {
    sources: &'a SourceMap,
    style: Style,
    severity: Severity,
    main: Label,
    notes: Vec<Label>,
    help: Option<&'a str>,
}

struct Label {
    place: Option<FileRange>,
    message: String,
}

impl<'a> Report<'a> {
    fn new(diagnostic: &'a Diagnostic, sources: &'a SourceMap, style: Style) -> Self {
        let message = match diagnostic.group.filter(|_| style.show_groups) {
            Some(group) => format!("{} [-W{group}]", diagnostic.message),
            None => diagnostic.message.clone(),
        };
        let main = Label { place: sources.resolve(diagnostic.span), message };
        let expanded = std::iter::successors(Some(diagnostic.span), |&span| Some(sources.expansion(span)?.call));
        let expanded = expanded.filter(|&span| sources.expansion(span).is_some()).take(MAX_EXPANSION_NOTES);
        let notes = expanded
            .map(|span: Span| Label { place: sources.spelling(span), message: "expanded from this macro".into() })
            .chain(
                diagnostic
                    .notes
                    .iter()
                    .map(|note| Label { place: sources.resolve(note.span), message: note.message.clone() }),
            )
            .collect();
        Self { sources, style, severity: diagnostic.severity, main, notes, help: diagnostic.help.as_deref() }
    }

    fn severity_name(&self) -> &'static str {
        match self.severity {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }

    /// `file:line:column: kind`.
    fn heading(&self, place: Option<&FileRange>, kind: &str) -> String {
        match place.map(|place| self.sources.location_of(place)) {
            Some(at) if self.style.msvc_locations => format!("{}({},{}): {kind}", at.file_name, at.line, at.column),
            Some(at) => format!("{at}: {kind}"),
            None => kind.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use hlslc_source::FileKind;

    use super::*;

    fn rendered(style: Style) -> String {
        let mut sources = SourceMap::new();
        sources.add_file("a.hlsl", "int x;\n\tint é, x;\n".into(), FileKind::User, Span::NONE);
        let error =
            Diagnostic::error(Span::new(17, 18), "redefinition of 'x'").with_note(Span::new(1, 6), "first here");
        let warning = Diagnostic::warning(Span::NONE, "group", "second");
        render(&[error.with_help("rename it"), warning], &sources, style)
    }

    #[test]
    fn plain_text_points_at_the_source() {
        let expected = "a.hlsl:2:10: error: redefinition of 'x'\n\tint é, x;\n\t       ^\n\
                        a.hlsl:1:1: note: first here\nint x;\n^~~~~\nhelp: rename it\nwarning: second [-Wgroup]\n";
        assert_eq!(rendered(Style { show_groups: true, ..Style::default() }), expected);
    }

    #[test]
    fn the_limit_says_what_it_hides() {
        let text = rendered(Style { error_limit: 1, msvc_locations: true, ..Style::default() });
        assert!(text.starts_with("a.hlsl(2,10): error") && text.contains("1 more not shown"), "{text}");
    }

    #[test]
    fn a_terminal_gets_the_same_heading() {
        let text = rendered(Style { terminal: true, ..Style::default() });
        assert!(text.contains("a.hlsl:2:10: error") && text.contains("first here") && text.contains('│'), "{text}");
    }
}
