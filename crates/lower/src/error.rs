//! What lowering can find wrong with a program.

use hlslc_source::{Code, Diagnostic, Span};
use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum Error {
    NotConstant(&'static str),
    TooMany(&'static str, u32),
    Unsupported(&'static str),
    Undefined(String),
    NotAtomic,
    ReadOnly,
    /// A subject, and the rest of the sentence.
    Rule(&'static str, &'static str),
    NoStream,
    NotAStageValue(String),
    UnknownChoice {
        attribute: &'static str,
        choices: String,
    },
}

impl Error {
    pub fn at(&self, span: Span) -> Diagnostic {
        Diagnostic::error(span, self.to_string()).with_code(match self {
            Self::NoStream => Code::Stage,
            Self::NotConstant(_) => Code::NotConstant,
            Self::TooMany(..) => Code::Limit,
            Self::Unsupported(_) => Code::Unsupported,
            Self::Undefined(_) | Self::NotAtomic | Self::Rule(..) => Code::Call,
            Self::ReadOnly => Code::NotAssignable,
            Self::NotAStageValue(_) => Code::Semantic,
            Self::UnknownChoice { .. } => Code::EntryPoint,
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotConstant(what) => write!(f, "{what} must be a constant"),
            Self::TooMany(what, limit) => write!(f, "there are more than {limit} {what}"),
            Self::Unsupported(what) => write!(f, "{what} is not supported"),
            Self::Undefined(name) => write!(f, "'{name}' is called but never defined"),
            Self::NotAtomic => f.write_str("an atomic's destination must be groupshared or in a writable resource"),
            Self::ReadOnly => f.write_str("this cannot be written to"),
            Self::NoStream => f.write_str("this stream is not a parameter of the entry point"),
            Self::Rule(subject, rule) => write!(f, "{subject} {rule}"),
            Self::NotAStageValue(name) => write!(f, "'{name}' has a type that cannot pass between stages"),
            Self::UnknownChoice { attribute, choices } => write!(f, "'{attribute}' must be one of {choices}"),
        }
    }
}
