//! Decides which neighbours on a line have a space between them.

use hlslc_preprocess::TokenKind::{self, *};
use logos::Logos;

use crate::piece::{Kind, Piece};
use crate::role::Role;

pub(crate) fn place(pieces: &mut [Piece]) {
    for index in 0..pieces.len() {
        let piece = &pieces[index];
        if piece.starts_line() {
            // The later lines of a comment are lined up with its first.
            let is_long_comment = piece.kind == Kind::Comment && piece.text.contains(['\r', '\n']);
            pieces[index].keeps_blanks = piece.kind == Kind::Directive || is_long_comment;
            continue;
        }
        let previous = &pieces[index - 1];
        if piece.is_exempt || is_lined_up(previous, piece) {
            pieces[index].keeps_blanks = true;
        } else if let Some(wanted) = wants_space(previous, piece).filter(|_| !piece.is_macro_argument) {
            pieces[index].has_space = wanted || piece.has_space && would_merge(previous.text, piece.text);
        }
    }
}

/// Comments at the ends of lines, and the numbers of a table, are often in columns.
fn is_lined_up(previous: &Piece, piece: &Piece) -> bool {
    let is_in_table = previous.is(Comma) && matches!(piece.token(), Some(Number | Minus));
    let is_on_its_line = !piece.gap.is_empty() && piece.written_blanks() == piece.gap;
    is_on_its_line && (piece.kind == Kind::Comment || is_in_table)
}

/// `None` leaves it as it is written.
fn wants_space(left: &Piece, right: &Piece) -> Option<bool> {
    if right.text.starts_with("//") {
        return Some(true);
    }
    Some(match (left.token()?, right.token()?) {
        _ if left.role == Role::Unclear || right.role == Role::Unclear => return None,
        _ if left.role == Role::TemplateClose && right.role == Role::TemplateClose => return None,
        (_, Comma | Semicolon | RParen | RBracket) | (LParen | LBracket, _) => false,
        (Comma | Semicolon, _) => true,
        (LBrace, RBrace) => false,
        _ if left.role == Role::BlockOpen || matches!(right.role, Role::BlockOpen | Role::BlockClose) => true,
        (LBrace, _) | (_, RBrace) => return None,
        _ if right.role == Role::TemplateOpen => return (left.text != "template").then_some(false),
        _ if matches!(left.role, Role::Prefix | Role::TemplateOpen | Role::CastClose) => false,
        _ if matches!(right.role, Role::Postfix | Role::TemplateClose | Role::LabelColon) => false,
        _ if left.role == Role::Binary || right.role == Role::Binary => true,
        _ if matches!(left.role, Role::Keyword | Role::Label | Role::LabelColon | Role::HeaderClose) => true,
        (Dot | Arrow | ColonColon, _) | (_, Dot | Arrow) => false,
        (RBracket, LBracket) if left.role == Role::AttributeClose => return None,
        (Identifier | RBracket | Greater | ShiftRight, LParen | LBracket) => false,
        (RBracket | RBrace | Greater | ShiftRight | Identifier, Identifier) => true,
        // A cast to a type of the shader's own, a string's prefix, or a name that starts with `::`.
        _ => return None,
    })
}

/// As `-` and `-` would.
fn would_merge(left: &str, right: &str) -> bool {
    let joined = [left, right].concat();
    TokenKind::lexer(&joined).spanned().next().is_none_or(|(_, range)| range != (0..left.len()))
}
