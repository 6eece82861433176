//! Pragmas that later stages act on.

use hlslc_source::{Diagnostic, Interner, Span, kw, sym};

use crate::literal;
use crate::token::{Token, TokenKind, spell};

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Pragma {
    pub kind: PragmaKind,
    /// The index of the first token that follows.
    pub token_index: usize,
    pub span: Span,
    /// What follows `#pragma`.
    pub text: String,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum PragmaKind {
    /// `#pragma pack_matrix(row_major)`.
    RowMajor,
    ColumnMajor,
    /// `#pragma dxc diagnostic push`.
    PushWarnings,
    PopWarnings,
    /// `#pragma dxc diagnostic ignored "-Wgroup"`.
    SetWarning {
        group: String,
        level: WarningLevel,
    },
    /// One that means nothing to the compiler, such as `#pragma region`.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum WarningLevel {
    Ignored,
    Warning,
    Error,
}

impl Pragma {
    /// Interprets the tokens after `#pragma`, and may have something to say about them.
    pub(crate) fn new(
        tokens: &[Token],
        span: Span,
        token_index: usize,
        names: &Interner,
    ) -> (Self, Option<Diagnostic>) {
        let kind = match tokens {
            [name, rest @ ..] if name.is(sym::pack_matrix) => pack_matrix(rest, span),
            [name, rest @ ..] if name.is(sym::message) => Err(message(rest, span, names)),
            [dxc, name, rest @ ..] if dxc.is(sym::dxc) && name.is(sym::diagnostic) => warning_control(rest, names)
                .ok_or_else(|| {
                    let message = "expected 'push', 'pop', or 'ignored', 'warning' or 'error' and a \"-Wname\"";
                    Diagnostic::warning(span, "unknown-pragmas", message)
                }),
            _ => Ok(PragmaKind::Other),
        };
        let (kind, diagnostic) =
            kind.map_or_else(|diagnostic| (PragmaKind::Other, Some(diagnostic)), |kind| (kind, None));
        (Self { kind, token_index, span, text: spell(tokens, names) }, diagnostic)
    }
}

fn pack_matrix(tokens: &[Token], span: Span) -> Result<PragmaKind, Diagnostic> {
    let order = match tokens {
        [open, order, close, ..] if (open.kind, close.kind) == (TokenKind::LParen, TokenKind::RParen) => {
            Some(order.symbol)
        }
        _ => None,
    };
    match (order, tokens.get(3)) {
        (Some(kw::RowMajor), None) => Ok(PragmaKind::RowMajor),
        (Some(kw::ColumnMajor), None) => Ok(PragmaKind::ColumnMajor),
        (Some(kw::RowMajor | kw::ColumnMajor), Some(_)) => {
            Err(Diagnostic::warning(span, "ignored-pragmas", "extra tokens at end of '#pragma pack_matrix'; ignored"))
        }
        _ => Err(Diagnostic::error(span, "expected '(row_major)' or '(column_major)' after 'pack_matrix'")),
    }
}

fn message(tokens: &[Token], span: Span, names: &Interner) -> Diagnostic {
    let mut text = String::new();
    for token in tokens.iter().filter(|token| token.kind == TokenKind::String) {
        literal::unescape(token.spelling(names), &mut text);
    }
    Diagnostic::warning(span, "#pragma-messages", text)
}

fn warning_control(tokens: &[Token], names: &Interner) -> Option<PragmaKind> {
    let level = match tokens.first()?.symbol {
        sym::push => return Some(PragmaKind::PushWarnings),
        sym::pop => return Some(PragmaKind::PopWarnings),
        sym::ignored => WarningLevel::Ignored,
        sym::warning => WarningLevel::Warning,
        sym::error | sym::fatal => WarningLevel::Error,
        _ => return None,
    };
    let group = tokens.get(1)?.spelling(names).strip_prefix("\"-W")?.strip_suffix('"')?;
    Some(PragmaKind::SetWarning { group: group.to_owned(), level })
}
