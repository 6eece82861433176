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
        let range = self.patterns.span();
        let symbol = if is_spelled(kind) { names.intern(self.patterns.slice()) } else { Symbol::default() };
        let token = Token {
            space_before: range.start != previous_end,
            ..Token::new(kind, symbol, self.span(range.start, range.end))
        };
        if self.text().as_bytes().get(range.end) == Some(&b'\\') { self.splice(token, names) } else { token }
    }

    /// The kind of the next token that is not a line break.
    pub fn peek_past_newlines(&self) -> Option<TokenKind> {
        self.patterns.clone().map(|kind| kind.unwrap_or(TokenKind::Unknown)).find(|&kind| kind != TokenKind::Newline)
    }

    /// Extends `token`, which a backslash follows, if it goes on in the next line.
    #[cold]
    fn splice(&mut self, token: Token, names: &mut Interner) -> Token {
        if token.kind == TokenKind::Newline {
            return token;
        }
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
        match first_token(&joined) {
            Some((kind, length)) if length > own_length => {
                self.advance_to(ends[length - own_length - 1]);
                let symbol = if is_spelled(kind) { names.intern(&joined[..length]) } else { Symbol::default() };
                Token { kind, symbol, span: token.span.to(self.span(0, self.offset())), ..token }
            }
            _ => token,
        }
    }
}

#[inline]
fn is_spelled(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, Identifier | Number | String | Char | Unknown)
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
    Some((kind, if is_spelled(kind) { names.intern(text) } else { Symbol::default() }))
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
        length += match rest[length..] {
            [b'e' | b'E', b'+' | b'-', ..] if !matches!(rest[0], b'x' | b'X') => 2,
            [b'p' | b'P', b'+' | b'-', ..] if matches!(rest[0], b'x' | b'X') => 2,
            [b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => 1,
            [b'.', b'x' | b'r', ..] => break,
            [b'.', ..] if !has_point => {
                has_point = true;
                1
            }
            [b'#', b'I', b'N', b'F', ..] => 4,
            _ => break,
        };
    }
    patterns.bump(length);
}
