//! The expressions of `#if`.

use std::cmp::Ordering;

use hlslc_source::{Diagnostic, Interner, Span, kw};
use lalrpop_util::{ParseError, lalrpop_mod};

use crate::literal::{self, IntSuffix, Number};
use crate::token::{Token, TokenKind};

lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/condition.rs"
);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Terminal {
    Value(Value),
    Punctuator(TokenKind),
}

/// A 64-bit integer, as C's preprocessor computes with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    bits: i64,
    unsigned: bool,
    /// A division by zero went into it. That is an error only if the result depends on it.
    undefined: bool,
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self { bits: value.into(), unsigned: false, undefined: false }
    }
}

impl Value {
    fn map(self, operation: fn(i64) -> i64) -> Self {
        Self { bits: operation(self.bits), ..self }
    }

    fn combine(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        Self {
            bits: operation(self.bits, other.bits),
            unsigned: self.unsigned || other.unsigned,
            undefined: self.undefined || other.undefined,
        }
    }

    fn divide(self, other: Self, signed: fn(i64, i64) -> i64, unsigned: fn(u64, u64) -> u64) -> Self {
        match other.bits {
            0 => Self { undefined: true, ..self },
            _ if self.unsigned || other.unsigned => self.combine(other, |a, b| unsigned(a as u64, b as u64) as i64),
            _ => self.combine(other, signed),
        }
    }

    fn shift(self, count: Self, signed: fn(i64, u32) -> i64, unsigned: fn(u64, u32) -> u64) -> Self {
        let shift = |a: i64, b: i64| {
            let count = u32::try_from(b).unwrap_or(u32::MAX);
            if self.unsigned { unsigned(a as u64, count) as i64 } else { signed(a, count) }
        };
        Self { unsigned: self.unsigned, ..self.combine(count, shift) }
    }

    fn compare(self, other: Self, test: fn(Ordering) -> bool) -> Self {
        let unsigned = self.unsigned || other.unsigned;
        let order = |a: i64, b: i64| if unsigned { (a as u64).cmp(&(b as u64)) } else { a.cmp(&b) };
        Self { unsigned: false, ..self.combine(other, |a, b| test(order(a, b)).into()) }
    }

    fn truth(self) -> Self {
        self.compare(false.into(), Ordering::is_ne)
    }

    fn select(self, then: Self, otherwise: Self) -> Self {
        let chosen = if self.bits != 0 { then } else { otherwise };
        Self { unsigned: then.unsigned || otherwise.unsigned, undefined: self.undefined || chosen.undefined, ..chosen }
    }
}

/// Evaluates the expanded tokens of the directive at `directive`.
pub(crate) fn evaluate(tokens: &[Token], directive: Span, names: &Interner) -> Result<bool, Diagnostic> {
    let terminals = tokens.iter().map(|token| Ok((token.span, terminal(token, names)?, token.span)));
    match grammar::ConditionParser::new().parse(terminals) {
        Ok(value) if value.undefined => {
            Err(Diagnostic::error(directive, "division by zero in preprocessor expression"))
        }
        Ok(value) => Ok(value.bits != 0),
        Err(ParseError::User { error }) => Err(error),
        Err(ParseError::UnrecognizedEof { location, .. }) => {
            Err(Diagnostic::error(location.or(directive).after(), "incomplete preprocessor expression"))
        }
        Err(
            ParseError::InvalidToken { location: span }
            | ParseError::UnrecognizedToken { token: (span, ..), .. }
            | ParseError::ExtraToken { token: (span, ..) },
        ) => Err(Diagnostic::error(span, "unexpected token in preprocessor expression")),
    }
}

fn terminal(token: &Token, names: &Interner) -> Result<Terminal, Diagnostic> {
    let error = |message| Diagnostic::error(token.span, message);
    let (bits, unsigned) = match token.kind {
        TokenKind::Identifier => return Ok(Terminal::Value(token.is(kw::True).into())),
        TokenKind::Char => (literal::character(token.spelling(names)).map_err(error)?.into(), false),
        TokenKind::Number => match literal::number(token.spelling(names)).map_err(error)? {
            Number::Int { value, suffix, .. } => {
                (value as i64, matches!(suffix, IntSuffix::U | IntSuffix::UL | IntSuffix::ULL) || (value as i64) < 0)
            }
            Number::Float { .. } => return Err(error("floating point literal in preprocessor expression".into())),
        },
        kind => return Ok(Terminal::Punctuator(kind)),
    };
    Ok(Terminal::Value(Value { bits, unsigned, undefined: false }))
}
