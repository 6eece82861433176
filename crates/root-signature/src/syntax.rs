//! Tokens, and the tree of clauses that the grammar builds.

use lalrpop_util::{ParseError, lalrpop_mod};
use logos::Logos;
use smallvec::SmallVec;

use crate::Error;

lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

#[derive(Logos, Clone, Copy, Debug)]
#[logos(skip r"[ \t\r\n]+")]
pub(crate) enum Token<'a> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word(&'a str),
    #[regex(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?[fF]?")]
    Number(&'a str),
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token("|")]
    Bar,
}

/// `Name(arguments)`.
pub(crate) struct Clause<'a> {
    pub name: &'a str,
    pub arguments: Vec<Argument<'a>>,
    pub text: &'a str,
}

pub(crate) enum Argument<'a> {
    /// A register, or the operand of `RootFlags`.
    Bare(Operand<'a>),
    Keyed(&'a str, Operand<'a>),
    Clause(Clause<'a>),
}

pub(crate) enum Operand<'a> {
    Number(&'a str),
    /// One or more names, joined by `|`.
    Words(SmallVec<[&'a str; 1]>),
}

pub(crate) fn parse(text: &str) -> Result<Vec<Clause<'_>>, Error<'_>> {
    let tokens = Token::lexer(text).spanned().map(|(token, range)| match token {
        Ok(token) => Ok((range.start, token, range.end)),
        Err(()) => Err(range.start),
    });
    grammar::SignatureParser::new().parse(text, tokens).map_err(|error| {
        let one_of = |expected: Vec<String>| expected.join(" or ").replace('"', "");
        let (end, message) = match error {
            ParseError::UnrecognizedEof { expected, .. } => {
                (text.len(), format!("expected {} before the end", one_of(expected)))
            }
            ParseError::UnrecognizedToken { token: (start, _, end), expected } => {
                (end, format!("expected {}, found '{}'", one_of(expected), &text[start..end]))
            }
            ParseError::ExtraToken { token: (start, ..) }
            | ParseError::InvalidToken { location: start }
            | ParseError::User { error: start } => {
                let end = text.ceil_char_boundary(start + 1);
                (end, format!("unexpected '{}'", &text[start..end]))
            }
        };
        const LEAD_IN: usize = 48;
        Error::new(text[text.floor_char_boundary(end.saturating_sub(LEAD_IN))..end].trim(), message)
    })
}
