//! Breaks lines that are too long.
//!
//! Of the places that leave a first part which fits, the one in the fewest brackets wins, then the one at the
//! loosest operator, and then the last. A break only ever replaces a space, and a comment may stick out.

use hlslc_preprocess::TokenKind::*;

use crate::Style;
use crate::piece::{Kind, Piece};
use crate::role::Role;

/// A place to break a line.
#[derive(Clone, Copy)]
struct Place {
    index: usize,
    /// The lower the better.
    rank: (bool, usize, u8),
}

/// Returns whether it broke any. The new lines are indented by a guess, so some may be too long still.
pub(crate) fn break_long_lines(pieces: &mut [Piece], style: &Style) -> bool {
    let mut has_broken = false;
    let mut start = 0;
    while start < pieces.len() {
        match first_break(pieces, start, style) {
            Ok(index) => {
                pieces[index].breaks = 1;
                pieces[index].keeps_blanks = false;
                pieces[index].level += 1;
                has_broken = true;
                start = index;
            }
            Err(next_line) => start = next_line,
        }
    }
    has_broken
}

/// Where to break the line that starts at `start` or, if nowhere, where the next one starts.
fn first_break(pieces: &[Piece], start: usize, style: &Style) -> Result<usize, usize> {
    let margin = pieces[start].level * style.indent.columns();
    let mut column = margin + pieces[start].text.chars().count();
    let mut best: Option<Place> = None;
    for index in start + 1..pieces.len() {
        let piece = &pieces[index];
        if piece.starts_line() {
            return Err(index);
        }
        if let Some(looseness) = looseness(&pieces[index - 1], piece) {
            let leaves_little = column - margin < style.width.saturating_sub(margin) / 3;
            let place = Place { index, rank: (leaves_little, piece.depth, looseness) };
            if best.is_none_or(|best| place.rank <= best.rank) {
                best = Some(place);
            }
        }
        column += if piece.keeps_blanks { piece.written_blanks().len() } else { usize::from(piece.has_space) };
        column += piece.text.chars().count();
        if let Some(best) = best.filter(|_| column > style.width && piece.kind != Kind::Comment) {
            return Ok(best.index);
        }
    }
    Err(pieces.len())
}

/// How well a break suits between two pieces, with 0 for the best. `None` if there can be none.
fn looseness(left: &Piece, right: &Piece) -> Option<u8> {
    if !right.has_space || right.is_exempt || right.is_in_short_block || right.role == Role::BlockClose {
        return None;
    }
    match (left.token()?, right.token()?) {
        (Comma | Semicolon, _) if left.role != Role::Terminator || left.is(Comma) => Some(0),
        _ if right.role != Role::Binary => None,
        (_, Question) => Some(1),
        (_, PipePipe) => Some(2),
        (_, AmpAmp) => Some(3),
        (_, Pipe) => Some(4),
        (_, Plus | Minus) => Some(5),
        (_, Star | Slash) => Some(6),
        _ => None,
    }
}
