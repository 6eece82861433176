//! Turns text into tokens.

use hlslc_source::{Interner, Span, Symbol};
use logos::{Filter, Logos};

use crate::skip;
use crate::token::{Token, TokenKind};

type Patterns<'a> = logos::Lexer<'a, TokenKind>;

/// How far past a line continuation the token that it splits may reach.
const MAX_SPLICED_BYTES: usize = 1024;

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    patterns: Patterns<'a>,
    /// The position of the text's first byte.
    base: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, base: u32) -> Self {
        Self { patterns: TokenKind::lexer(text), base }
    }

    pub fn text(&self) -> &'a str {
        self.patterns.source()
    }

    /// Where the next token will be looked for.
    pub fn offset(&self) -> usize {
        self.patterns.span().end
    }

    pub fn advance_to(&mut self, offset: usize) {
        self.patterns.bump(offset - self.offset());
    }

    pub fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.base + start as u32, self.base + end as u32)
    }

    #[inline(always)]
    pub fn next(&mut self, names: &mut Interner) -> Token {
        let previous_end = self.offset();
        let kind = match self.patterns.next() {
            Some(Ok(kind)) => kind,
            Some(Err(())) => TokenKind::Unknown,
            None => TokenKind::End,
        };
        let start = self.patterns.span().start;
        let (kind, symbol) = match self.text().as_bytes().get(self.offset()) {
            Some(b'\\') if kind != TokenKind::Newline => self.splice(kind, names),
            _ => (kind, symbol_of(kind, self.patterns.slice(), names)),
        };
        Token { space_before: start != previous_end, ..Token::new(kind, symbol, self.span(start, self.offset())) }
    }

    /// The kind of the next token that is not a line break.
    pub fn peek_past_newlines(&self) -> Option<TokenKind> {
        self.patterns.clone().map(|kind| kind.unwrap_or(TokenKind::Unknown)).find(|&kind| kind != TokenKind::Newline)
    }

    /// Extends the last token, which a backslash follows, if it goes on in the next line.
    #[cold]
    fn splice(&mut self, kind: TokenKind, names: &mut Interner) -> (TokenKind, Symbol) {
        let (text, mut offset) = (self.text(), self.offset());
        let mut joined = self.patterns.slice().to_owned();
        let own_length = joined.len();
        // Where in the text each added byte ends.
        let mut ends = Vec::new();
        while ends.len() < MAX_SPLICED_BYTES {
            if let Some(length) = skip::continuation(&text.as_bytes()[offset..]) {
                offset += length;
            } else if let Some(&byte) = text.as_bytes().get(offset).filter(|byte| byte.is_ascii_graphic()) {
                offset += 1;
                joined.push(byte.into());
                ends.push(offset);
            } else {
                break;
            }
        }
        let (kind, length) = first_token(&joined).filter(|found| found.1 > own_length).unwrap_or((kind, own_length));
        if length > own_length {
            self.advance_to(ends[length - own_length - 1]);
        }
        (kind, symbol_of(kind, &joined[..length], names))
    }
}

#[inline(always)]
fn symbol_of(kind: TokenKind, text: &str, names: &mut Interner) -> Symbol {
    use TokenKind::*;
    if matches!(kind, Identifier | Number | String | Char | Unknown) { names.intern(text) } else { Symbol::default() }
}

/// The kind and length of the token that starts at the very beginning of `text`.
pub(crate) fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let (kind, range) = TokenKind::lexer(text).spanned().next()?;
    let kind = kind.ok().filter(|&kind| range.start == 0 && kind != TokenKind::UnterminatedComment)?;
    Some((kind, range.end))
}

/// `text` as one token, if that is what it is.
pub(crate) fn whole_token(text: &str, names: &mut Interner) -> Option<(TokenKind, Symbol)> {
    let (kind, _) = first_token(text).filter(|&(_, length)| length == text.len())?;
    Some((kind, symbol_of(kind, text, names)))
}

pub(crate) fn rest_of_line_comment(patterns: &mut Patterns<'_>) {
    patterns.bump(skip::line_length(patterns.remainder().as_bytes()));
}

pub(crate) fn rest_of_block_comment(patterns: &mut Patterns<'_>) -> Filter<()> {
    let length = skip::block_comment_length(patterns.remainder().as_bytes());
    patterns.bump(length.unwrap_or(patterns.remainder().len()));
    if length.is_some() { Filter::Skip } else { Filter::Emit(()) }
}

/// As C's preprocessing numbers, but `1.xxx` and `1.0.y` are swizzles and `1.#INF` is a number.
pub(crate) fn rest_of_number(patterns: &mut Patterns<'_>) {
    let rest = patterns.remainder().as_bytes();
    let mut has_point = patterns.span().len() > 1;
    let mut length = 0;
    loop {
        length += rest[length..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        length += match rest[length..] {
            [b'.', b'x' | b'r', ..] => break,
            [b'.', ..] if !std::mem::replace(&mut has_point, true) => 1,
            [b'+' | b'-', ..] if ends_in_exponent(&rest[..length]) => 1,
            [b'#', b'I', b'N', b'F', ..] => 4,
            _ => break,
        };
    }
    patterns.bump(length);
}

/// `rest` is a number without its first digit.
fn ends_in_exponent(rest: &[u8]) -> bool {
    match rest {
        [b'x' | b'X', .., last] => matches!(last, b'p' | b'P'),
        _ => matches!(rest.last(), Some(b'e' | b'E')),
    }
}
