//! Cuts a file into the pieces that formatting moves but never changes, with the compiler's own lexer.

use std::ops::Range;

use hlslc_preprocess::TokenKind;
use logos::Logos;

use crate::role::Role;

const BLANKS: [char; 2] = [' ', '\t'];
const WHITE_SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Token(TokenKind),
    Comment,
    /// With all of its lines and comments.
    Directive,
}

/// A token, a comment or a directive, and what is decided about the white space before it.
#[derive(Debug, Clone)]
pub(crate) struct Piece<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// What is written between the previous piece and this one.
    pub gap: &'a str,
    pub is_first: bool,
    /// The gap stays exactly as it is.
    pub is_exempt: bool,
    pub role: Role,
    /// It is among a macro's arguments. `#` may make a string of those, which shows where they have spaces.
    pub is_macro_argument: bool,
    /// It is in a short block that stays on one line, or closes one.
    pub is_in_short_block: bool,
    /// How many line breaks come before it.
    pub breaks: usize,
    /// Within a line.
    pub has_space: bool,
    /// The blanks before it stay as they are written.
    pub keeps_blanks: bool,
    /// The indentation of its line.
    pub level: usize,
    /// How many brackets are open before it.
    pub depth: usize,
}

impl<'a> Piece<'a> {
    pub fn token(&self) -> Option<TokenKind> {
        match self.kind {
            Kind::Token(kind) => Some(kind),
            Kind::Comment | Kind::Directive => None,
        }
    }

    pub fn is(&self, kind: TokenKind) -> bool {
        self.kind == Kind::Token(kind)
    }

    pub fn starts_line(&self) -> bool {
        self.breaks > 0 || self.is_first
    }

    /// The spaces and tabs just before it.
    pub fn written_blanks(&self) -> &'a str {
        &self.gap[self.gap.trim_end_matches(BLANKS).len()..]
    }

    /// The word after the `#` of a directive, and the rest.
    pub fn directive(&self) -> Option<(&'a str, &'a str)> {
        if self.kind != Kind::Directive {
            return None;
        }
        let text = self.text.split_once('#')?.1.trim_start();
        let rest = text.trim_start_matches(|character: char| character.is_ascii_alphabetic());
        Some((&text[..text.len() - rest.len()], rest.trim_start()))
    }
}

pub(crate) fn cut(text: &str) -> Vec<Piece<'_>> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut cutter = Cutter { text, pieces: Vec::new(), end: start, is_off: false };
    let mut line = Vec::new();
    let mut line_start = start;
    for (kind, range) in TokenKind::lexer(text).spanned() {
        match kind.unwrap_or(TokenKind::Unknown) {
            TokenKind::Newline => {
                cutter.add_line(line_start..range.start, &line);
                line.clear();
                line_start = range.end;
            }
            kind => line.push((kind, range)),
        }
    }
    cutter.add_line(line_start..text.len(), &line);
    cutter.pieces
}

struct Cutter<'a> {
    text: &'a str,
    pieces: Vec<Piece<'a>>,
    /// Of the last piece.
    end: usize,
    /// A comment has turned formatting off.
    is_off: bool,
}

impl Cutter<'_> {
    /// `line` has no line breaks but those in comments and after backslashes.
    fn add_line(&mut self, line: Range<usize>, tokens: &[(TokenKind, Range<usize>)]) {
        if tokens.first().is_some_and(|first| first.0 == TokenKind::Hash) {
            let start = line.end - self.text[line.clone()].trim_start_matches(BLANKS).len();
            return self.add(Kind::Directive, start..self.trimmed_end(line));
        }
        let first = self.pieces.len();
        let mut at = line.start;
        for (kind, range) in tokens {
            self.add_comments(at..range.start);
            self.add(Kind::Token(*kind), range.clone());
            at = range.end;
        }
        self.add_comments(at..line.end);

        // Prose under `#if 0` has stray quotes, and spaces mean something in it.
        if self.pieces[first..].iter().any(|piece| piece.is(TokenKind::Unknown) || piece.is(TokenKind::Hash)) {
            for piece in &mut self.pieces[first..] {
                piece.is_exempt = true;
            }
        }
    }

    /// Adds what the lexer skipped. Whatever is neither blank nor a comment, such as a backslash that continues the
    /// line, passes for a comment that reaches to the next token.
    fn add_comments(&mut self, mut skipped: Range<usize>) {
        loop {
            let rest = self.text[skipped.clone()].trim_start_matches(BLANKS);
            if rest.is_empty() {
                return;
            }
            let start = skipped.end - rest.len();
            let end = match rest.strip_prefix("/*").and_then(|inside| inside.find("*/")) {
                Some(length) => start + length + "/**/".len(),
                None => self.trimmed_end(start..skipped.end),
            };
            self.add(Kind::Comment, start..end);
            skipped.start = end;
        }
    }

    /// A line break after a backslash is not trimmed, or the next line would be joined to the piece.
    fn trimmed_end(&self, range: Range<usize>) -> usize {
        range.start + self.text[range].trim_end_matches(BLANKS).len()
    }

    fn add(&mut self, kind: Kind, range: Range<usize>) {
        let gap = &self.text[self.end..range.start];
        let text = &self.text[range.clone()];
        debug_assert!(gap.trim_matches(WHITE_SPACE).is_empty());
        // A space beside a backslash that continues a line could cut a token in two.
        let is_odd = |piece_kind: Kind, text: &str| piece_kind == Kind::Comment && !text.starts_with('/');
        let follows_odd = self.pieces.last().is_some_and(|last| is_odd(last.kind, last.text));
        let is_exempt = self.is_off || is_odd(kind, text) || follows_odd;
        self.pieces.push(Piece {
            kind,
            text,
            start: range.start,
            gap,
            is_first: self.pieces.is_empty(),
            is_exempt,
            role: Role::Other,
            is_macro_argument: false,
            is_in_short_block: false,
            breaks: gap.matches(['\r', '\n']).count() - gap.matches("\r\n").count(),
            has_space: !gap.is_empty(),
            keeps_blanks: false,
            level: 0,
            depth: 0,
        });
        self.end = range.end;
        if kind == Kind::Comment {
            match text.trim_matches(['/', '*', ' ']) {
                "hlslc fmt off" | "clang-format off" => self.is_off = true,
                "hlslc fmt on" | "clang-format on" => self.is_off = false,
                _ => {}
            }
        }
    }
}

/// Makes each branch of an `#if` start from the same state, since each may open or close the same brackets.
pub(crate) struct Branches<S> {
    /// For each `#if` that is open: the state before it, and whether this branch is that of `#if 0`.
    open: Vec<(S, bool)>,
}

impl<S: Clone> Branches<S> {
    pub fn new() -> Self {
        Self { open: Vec::new() }
    }

    /// After `#endif` the state is that of the last branch, unless nothing compiles that.
    pub fn follow(&mut self, piece: &Piece, state: &mut S) {
        match piece.directive() {
            Some(("if" | "ifdef" | "ifndef", condition)) => self.open.push((state.clone(), condition.starts_with('0'))),
            Some(("elif" | "else", _)) => {
                if let Some((before, is_dead)) = self.open.last_mut() {
                    state.clone_from(before);
                    *is_dead = false;
                }
            }
            Some(("endif", _)) => {
                if let Some((before, true)) = self.open.pop() {
                    *state = before;
                }
            }
            _ => {}
        }
    }
}
