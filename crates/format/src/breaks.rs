//! Puts statements and the braces of blocks on their lines. Every other line break is the author's.

use std::ops::RangeInclusive;

use hlslc_preprocess::TokenKind::{Comma, Identifier, Semicolon};

use crate::piece::{Kind, Piece};
use crate::role::Role;
use crate::{Braces, Style};

pub(crate) fn place(pieces: &mut [Piece], style: &Style) {
    mark_short_blocks(pieces);
    // `case 0: x = 1; break;` is a row of a table.
    let mut is_on_label_line = false;
    for index in 0..pieces.len() {
        if !pieces[index].is_exempt {
            pieces[index].breaks = match index.checked_sub(1) {
                Some(_) => breaks_before(index, pieces, style, is_on_label_line).min(style.blank_lines + 1),
                None => 0,
            };
        }
        if pieces[index].starts_line() {
            is_on_label_line = pieces[index].role == Role::Label;
        }
    }
}

fn breaks_before(index: usize, pieces: &[Piece], style: &Style, is_on_label_line: bool) -> usize {
    let previous = &pieces[index - 1];
    let piece = &pieces[index];
    let written = piece.breaks;
    if piece.token().is_none() || piece.is_in_short_block || piece.is_macro_argument {
        return written;
    }
    let by_style = match style.braces {
        Braces::Keep => written,
        Braces::SameLine => 0,
        Braces::NextLine => 1,
    };
    match (previous.role, piece.role) {
        (_, Role::BlockClose) => 1,
        _ if previous.kind == Kind::Comment || previous.kind == Kind::Directive => written,
        (Role::BlockOpen, _) => 1,
        (Role::Terminator, _) if previous.is(Comma) || piece.is(Semicolon) || is_on_label_line => written,
        (Role::Terminator, _) => written.max(1),
        (Role::BlockClose, _) if piece.text == "else" && !previous.is_in_short_block => by_style,
        // A name may be that of a variable, as in `struct { ... } s;`, or the `while` of a `do`.
        (Role::BlockClose, _) if piece.is(Semicolon) || previous.is_in_short_block => written,
        (Role::BlockClose, _) if piece.is(Identifier) && !starts_statement(index, pieces) => written,
        (Role::BlockClose, _) => written.max(1),
        (_, Role::BlockOpen) if pieces.get(index + 1).is_some_and(|next| next.is_in_short_block) => written,
        (_, Role::BlockOpen) => by_style,
        _ => written,
    }
}

/// Whether the word after a `}` starts something new, as `return` and `float x` do.
fn starts_statement(index: usize, pieces: &[Piece]) -> bool {
    match pieces[index].role {
        Role::Keyword => pieces[index].text != "while",
        Role::Label => true,
        _ => pieces.get(index + 1).is_some_and(|next| next.is(Identifier)),
    }
}

/// A block that is written on one line stays there if it has one statement at most.
fn mark_short_blocks(pieces: &mut [Piece]) {
    // The blocks that are open on this line, each with the number of statements before it.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut statements = 0;
    // Each is from after its `{` to its `}`, and none is in another.
    let mut short: Vec<RangeInclusive<usize>> = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if piece.starts_line() {
            open.clear();
        }
        match piece.role {
            Role::BlockOpen => open.push((index, statements)),
            Role::Terminator if piece.is(Semicolon) => statements += 1,
            Role::BlockClose => {
                let Some((start, _)) = open.pop().filter(|block| statements - block.1 <= 1) else { continue };
                short.truncate(short.partition_point(|inner| *inner.start() <= start));
                short.push(start + 1..=index);
            }
            _ => {}
        }
    }
    for index in short.into_iter().flatten() {
        pieces[index].is_in_short_block = true;
    }
}
