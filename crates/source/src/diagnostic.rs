//! Errors and warnings as plain data. Rendering them is another crate's job.

use crate::{Code, Span};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Severity {
    Warning,
    Error,
}

/// How diagnostics are written out.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Format {
    /// `file:line:column: error: message`.
    #[default]
    Clang,
    /// `file(line,column): error: message`, as Visual Studio expects.
    Msvc,
    /// One object a line.
    Json,
    /// One SARIF 2.1 log.
    Sarif,
}

/// A second place that explains a diagnostic, such as an earlier declaration.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What is blamed; [`Span::NONE`] if no source is.
    pub span: Span,
    /// Starts in lower case and has no full stop.
    pub message: String,
    /// An error that has none when its stage ends gets the stage's usual one.
    pub code: Option<Code>,
    /// The name that `-W` flags and pragmas know a warning by.
    pub group: Option<&'static str>,
    pub notes: Vec<Note>,
    /// What to do about it.
    pub help: Option<String>,
    pub fix: Option<Box<Fix>>,
}

/// An edit that probably mends what a diagnostic reports.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Fix {
    /// Empty for an insertion.
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    #[cold]
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span,
            message: message.into(),
            code: None,
            group: None,
            notes: Vec::new(),
            help: None,
            fix: None,
        }
    }

    /// A warning that `-Wno-<group>` silences.
    #[cold]
    pub fn warning(span: Span, group: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, group: Some(group), ..Self::error(span, message) }
    }

    #[must_use]
    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    #[must_use]
    pub fn with_help(mut self, message: impl Into<String>) -> Self {
        self.help = Some(message.into());
        self
    }

    #[must_use]
    pub fn with_code(mut self, code: Code) -> Self {
        self.code = Some(code);
        self
    }

    #[must_use]
    pub fn with_fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fix = Some(Box::new(Fix { span, replacement: replacement.into() }));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
