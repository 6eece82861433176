//! Renders diagnostics: plainly for logs and IDE panes, drawn for a terminal, and as JSON or SARIF for programs.
//!
//! The forms for people start with `file:line:column: error: message`, which is what
//! build tools and editors look for. The other reports on a compilation are here too: its includes and its times.

mod explain;
mod json;
mod make_rule;
mod plain;
mod remarks;
mod terminal;

use std::fmt::Write;

use hlslc_source::{Code, Diagnostic, FileRange, Severity, SourceMap, Span};

pub use explain::{Explanation, explanations};
pub use hlslc_source::Format;
pub use make_rule::make_rule;
pub use remarks::{include_tree, misspelt_warnings, timings};

#[derive(Debug, Clone, Copy, Default)]
pub struct Style {
    pub format: Format,
    /// Colours and box drawing, in the formats for people.
    pub terminal: bool,
    /// Whether a message ends with its code or its `-W` flag.
    pub show_codes: bool,
    /// How many errors of one compilation to show; zero for all.
    pub error_limit: usize,
}

/// What a command line asks for, where there is no terminal unless it says so.
impl From<&hlslc::arguments::Report> for Style {
    fn from(report: &hlslc::arguments::Report) -> Self {
        Self {
            format: report.format,
            terminal: report.color == Some(true),
            show_codes: report.show_groups,
            error_limit: report.error_limit,
        }
    }
}

/// How many macros of a nested expansion are shown.
const MAX_EXPANSION_NOTES: usize = 4;

pub fn render(diagnostics: &[Diagnostic], sources: &SourceMap, style: Style) -> String {
    let mut log = Log::new(style);
    log.add(diagnostics, sources);
    log.finish()
}

/// The diagnostics of any number of compilations.
pub struct Log {
    style: Style,
    text: String,
    sarif_results: Vec<serde_json::Value>,
}

impl Log {
    pub fn new(style: Style) -> Self {
        Self { style, text: String::new(), sarif_results: Vec::new() }
    }

    pub fn add(&mut self, diagnostics: &[Diagnostic], sources: &SourceMap) {
        let Self { style, text, sarif_results } = self;
        let mut errors = 0;
        for (index, diagnostic) in diagnostics.iter().enumerate() {
            if errors == style.error_limit && errors > 0 {
                if matches!(style.format, Format::Clang | Format::Msvc) {
                    _ = writeln!(text, "note: {} more not shown; -ferror-limit=0 shows all", diagnostics.len() - index);
                }
                break;
            }
            errors += usize::from(diagnostic.is_error());
            let report = Report::new(diagnostic, sources, *style);
            match style.format {
                Format::Json => _ = writeln!(text, "{}", json::object(&report)),
                Format::Sarif => sarif_results.push(json::sarif_result(&report)),
                Format::Clang | Format::Msvc if style.terminal && terminal::draw(&report, text) => {}
                Format::Clang | Format::Msvc => plain::write(&report, text),
            }
        }
    }

    pub fn finish(self) -> String {
        if self.style.format == Format::Sarif {
            format!("{:#}\n", json::sarif_log(self.sarif_results))
        } else {
            self.text
        }
    }
}

/// A diagnostic with its places found and its implied notes added.
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    sources: &'a SourceMap,
    style: Style,
    place: Option<FileRange>,
    notes: Vec<Label>,
}

struct Label {
    place: Option<FileRange>,
    message: String,
}

impl<'a> Report<'a> {
    fn new(diagnostic: &'a Diagnostic, sources: &'a SourceMap, style: Style) -> Self {
        let calls = std::iter::successors(Some(diagnostic.span), |&span| Some(sources.expansion(span)?.call));
        let expanded = calls.filter_map(|span: Span| {
            let name = sources.spelling(sources.expansion(span)?.call).map(|call| macro_name(sources, call));
            Some(Label { place: sources.spelling(span), message: format!("expanded from macro '{}'", name?) })
        });
        let own = diagnostic
            .notes
            .iter()
            .map(|note| Label { place: sources.resolve(note.span), message: note.message.clone() });
        let notes = expanded.take(MAX_EXPANSION_NOTES).chain(own).collect();
        Self { diagnostic, sources, style, place: sources.resolve(diagnostic.span), notes }
    }

    fn severity(&self) -> &'static str {
        match self.diagnostic.severity {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }

    /// What `hlslc explain` knows the diagnostic by.
    fn code(&self) -> Option<&'static str> {
        self.diagnostic.group.or(self.diagnostic.code.map(Code::name))
    }

    /// The message as people see it.
    fn message(&self) -> String {
        let message = &self.diagnostic.message;
        match self.code().filter(|_| self.style.show_codes) {
            Some(group) if self.diagnostic.group.is_some() => format!("{message} [-W{group}]"),
            Some(code) => format!("{message} [{code}]"),
            None => message.clone(),
        }
    }

    /// Each `#include` on the way to the diagnostic's file, the outermost first.
    fn includes(&self) -> Vec<FileRange> {
        let includer = |place: &FileRange| self.sources.resolve(self.sources.file(place.file).included_from);
        let mut includes: Vec<_> = std::iter::successors(self.place.as_ref().and_then(includer), includer).collect();
        includes.reverse();
        includes
    }

    /// `file:line:column: kind`.
    fn heading(&self, place: Option<&FileRange>, kind: &str) -> String {
        match place.map(|place| self.sources.location_of(place)) {
            Some(at) if self.style.format == Format::Msvc => {
                format!("{}({},{}): {kind}", at.file_name, at.line, at.column)
            }
            Some(at) => format!("{at}: {kind}"),
            None => kind.to_owned(),
        }
    }
}

/// The word that the macro call at `call` starts with.
fn macro_name(sources: &SourceMap, call: FileRange) -> &str {
    let text = sources.file(call.file).text.get(call.range.start..).unwrap_or("");
    text.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or("")
}

#[cfg(test)]
mod tests {
    use hlslc_source::FileKind;
    use serde_json::{Value, json};

    use super::*;

    fn rendered(style: Style) -> String {
        let mut sources = SourceMap::new();
        sources.add_file("a b.hlsl", "int x;\n\tint é, x;\n".into(), FileKind::User, Span::NONE);
        let error =
            Diagnostic::error(Span::new(17, 18), "redefinition of 'x'").with_note(Span::new(1, 6), "first here");
        let warning = Diagnostic::warning(Span::NONE, "group", "second");
        render(&[error.with_code(Code::Redefinition).with_help("rename it"), warning], &sources, style)
    }

    #[test]
    fn plain_text_points_at_the_source() {
        let expected = "a b.hlsl:2:10: error: redefinition of 'x' [E203]\n\tint é, x;\n\t       ^\n\
                        a b.hlsl:1:1: note: first here\nint x;\n^~~~~\nhelp: rename it\nwarning: second [-Wgroup]\n";
        assert_eq!(rendered(Style { show_codes: true, ..Style::default() }), expected);
    }

    #[test]
    fn the_limit_says_what_it_hides() {
        let text = rendered(Style { error_limit: 1, format: Format::Msvc, ..Style::default() });
        assert!(text.starts_with("a b.hlsl(2,10): error") && text.contains("1 more not shown"), "{text}");
    }

    #[test]
    fn a_terminal_gets_the_same_heading() {
        let text = rendered(Style { terminal: true, ..Style::default() });
        assert!(text.contains("a b.hlsl:2:10: error") && text.contains("first here") && text.contains('│'), "{text}");
    }

    #[test]
    fn json_has_an_object_a_line() {
        let text = rendered(Style { format: Format::Json, ..Style::default() });
        let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(
            lines[0]["location"],
            json!({"file": "a b.hlsl", "line": 2, "column": 9, "end_line": 2, "end_column": 10})
        );
        assert_eq!(
            (&lines[0]["code"], &lines[1]["code"], &lines[1]["location"]),
            (&json!("E203"), &json!("group"), &Value::Null)
        );
    }

    #[test]
    fn sarif_names_rules_and_escapes_paths() {
        let log: Value = serde_json::from_str(&rendered(Style { format: Format::Sarif, ..Style::default() })).unwrap();
        let run = &log["runs"][0];
        let result = &log["runs"][0]["results"][0];
        assert_eq!((&run["tool"]["driver"]["rules"][0]["id"], &result["ruleId"]), (&json!("E203"), &json!("E203")));
        assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%20b.hlsl");
        assert_eq!(result["relatedLocations"][0]["message"]["text"], "first here");
    }
}
