//! Gives each line its level of indentation.
//!
//! What is inside a bracket is one level deeper than the line on which that opened. The body of an `if` or a loop
//! without braces is one deeper than its keyword, and so is the rest of a statement that a line break cuts:
//!
//! ```text
//! for (...)               0
//!     if (a)              1   the body of `for`
//!         x = f(b,        2   the body of `if`
//!             c);         3   inside `(`
//!     else                1   as the `if` of the statement that has just ended
//!         x = b +         2
//!             c;          3   after an operator
//! ```

use hlslc_preprocess::TokenKind::{Comma, Dot, LBrace, LBracket, LParen, RBrace, RBracket, RParen};

use crate::piece::{Branches, Kind, Piece};
use crate::role::Role;

/// Lines are not indented further, however deeply they nest.
const MAX_LEVEL: usize = 64;

/// An `if`, an `else` or a loop whose body has not ended.
#[derive(Clone, Copy)]
struct Control {
    is_if: bool,
    level: usize,
}

/// The file, or a bracket that is open.
#[derive(Clone, Default)]
struct Frame {
    /// Of the line that it opened on, which its closing bracket gets too.
    outer: usize,
    inner: usize,
    holds_statements: bool,
    /// Statements are one deeper than the labels before them.
    has_labels: bool,
    /// The level of the line on which the current statement began, if one has.
    statement: Option<usize>,
    /// The innermost is last.
    controls: Vec<Control>,
    /// Those that ended with the last statement. An `else` brings some back.
    ended: Vec<Control>,
}

#[derive(Clone)]
struct State {
    file: Frame,
    brackets: Vec<Frame>,
    /// The level of the current line.
    line: usize,
    /// Whether the last token needs another after it, as an operator does.
    is_unfinished: bool,
    follows_label: bool,
}

pub(crate) fn place(pieces: &mut [Piece]) {
    let file = Frame { holds_statements: true, ..Frame::default() };
    let mut state = State { file, brackets: Vec::new(), line: 0, is_unfinished: false, follows_label: false };
    let mut branches = Branches::new();
    let mut next_code = 0;
    for index in 0..pieces.len() {
        if next_code <= index {
            next_code = index + pieces[index..].iter().take_while(|piece| piece.kind == Kind::Comment).count();
        }
        let piece = &pieces[index];
        if piece.starts_line() {
            // A comment is about the code after it, unless that only closes a bracket.
            let subject = match piece.kind {
                Kind::Comment => pieces.get(next_code).filter(|next| next.token().is_some() && !closes(next)),
                _ => Some(piece),
            };
            state.line = state.level_of(subject).min(MAX_LEVEL);
        }
        match piece.kind {
            Kind::Token(_) => state.pass(piece),
            Kind::Directive => branches.follow(piece, &mut state),
            Kind::Comment => {}
        }
        pieces[index].level = state.line;
    }
}

fn closes(piece: &Piece) -> bool {
    matches!(piece.token(), Some(RParen | RBracket | RBrace)) && piece.role != Role::Unclear
}

impl Frame {
    /// Of a statement that starts a line here.
    fn statement_level(&self) -> usize {
        self.controls.last().map_or(self.inner + usize::from(self.has_labels), |control| control.level + 1)
    }

    fn end_statement(&mut self) {
        self.statement = None;
        self.ended = std::mem::take(&mut self.controls);
    }

    /// Goes back into the statements around the `if` that an `else` belongs to.
    fn reopen_for_else(&mut self) {
        if let Some(own) = self.ended.iter().rposition(|control| control.is_if) {
            self.controls = std::mem::take(&mut self.ended);
            self.controls.truncate(own);
        }
    }
}

impl State {
    fn frame(&self) -> &Frame {
        self.brackets.last().unwrap_or(&self.file)
    }

    fn frame_mut(&mut self) -> &mut Frame {
        self.brackets.last_mut().unwrap_or(&mut self.file)
    }

    /// Of a line that starts with `piece`, or with any statement.
    fn level_of(&self, piece: Option<&Piece>) -> usize {
        let frame = self.frame();
        let Some(piece) = piece else {
            return if frame.holds_statements { frame.statement_level() } else { frame.inner };
        };
        if closes(piece) {
            return frame.outer;
        }
        if !frame.holds_statements || piece.role == Role::Label {
            return frame.inner;
        }
        if piece.is(LBrace) {
            return self.block_level();
        }
        if piece.text == "else"
            && let Some(own) = frame.ended.iter().rfind(|control| control.is_if)
        {
            return own.level;
        }
        // An attribute, or a macro without a semicolon, leaves a statement begun. What follows it is not indented.
        let continues = self.is_unfinished || piece.role == Role::Binary || matches!(piece.token(), Some(Dot | Comma));
        match frame.statement {
            Some(level) => level + usize::from(continues),
            None => frame.statement_level(),
        }
    }

    /// Of the braces of a block that opens here.
    fn block_level(&self) -> usize {
        let frame = self.frame();
        match (frame.statement, frame.controls.last()) {
            _ if self.follows_label => frame.inner,
            (Some(level), _) => level,
            (None, Some(control)) => control.level,
            (None, None) => frame.statement_level(),
        }
    }

    fn pass(&mut self, piece: &Piece) {
        if closes(piece) {
            self.close(piece);
        } else if piece.role == Role::BlockOpen {
            let outer = self.block_level();
            self.brackets.push(Frame { outer, inner: outer + 1, holds_statements: true, ..Frame::default() });
        } else {
            if self.frame().holds_statements {
                self.pass_among_statements(piece);
            }
            if matches!(piece.token(), Some(LParen | LBracket | LBrace)) {
                self.brackets.push(Frame { outer: self.line, inner: self.line + 1, ..Frame::default() });
            }
        }
        self.is_unfinished = piece.role == Role::Binary || piece.is(Comma) || piece.is(Dot) || piece.text == "return";
        self.follows_label = piece.role == Role::LabelColon;
    }

    fn pass_among_statements(&mut self, piece: &Piece) {
        let line = self.line;
        let frame = self.frame_mut();
        match (piece.role, piece.text) {
            (Role::Terminator, _) => frame.end_statement(),
            (Role::LabelColon, _) => {
                frame.has_labels = true;
                frame.end_statement();
            }
            (Role::Keyword, word @ ("if" | "else" | "for" | "while" | "do" | "switch")) => {
                if word == "else" {
                    frame.reopen_for_else();
                }
                frame.controls.push(Control { is_if: word == "if", level: line });
                frame.statement = None;
            }
            _ => _ = frame.statement.get_or_insert(line),
        }
    }

    fn close(&mut self, piece: &Piece) {
        // Brackets that the code forgot to close end with their block.
        if piece.role == Role::BlockClose {
            while self.brackets.pop().is_some_and(|frame| !frame.holds_statements) {}
            self.frame_mut().end_statement();
        } else if self.brackets.pop_if(|frame| !frame.holds_statements).is_some() && piece.role == Role::HeaderClose {
            self.frame_mut().statement = None;
        }
    }
}
