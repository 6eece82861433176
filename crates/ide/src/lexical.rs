//! What the text alone says, however unfinished it is.

use std::ops::Range;

use hlslc_preprocess::TokenKind;
use hlslc_sema::CURSOR;
use logos::Logos;

#[derive(Debug, Clone)]
pub(crate) struct Lexeme {
    pub kind: TokenKind,
    pub range: Range<usize>,
    /// It is in a directive, or is the `#` that starts one.
    pub is_directive: bool,
}

/// Without line breaks and comments.
pub(crate) fn lexemes(text: &str) -> impl Iterator<Item = Lexeme> {
    let (mut starts_line, mut is_directive) = (true, false);
    TokenKind::lexer(text).spanned().filter_map(move |(kind, range)| {
        let kind = kind.unwrap_or(TokenKind::Unknown);
        is_directive = if starts_line { kind == TokenKind::Hash } else { is_directive };
        starts_line = kind == TokenKind::Newline;
        (!starts_line).then_some(Lexeme { kind, range, is_directive })
    })
}

pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// From the start of its line up to `offset`.
pub(crate) fn line_before(text: &str, offset: usize) -> &str {
    &text[text[..offset].rfind('\n').map_or(0, |line_break| line_break + 1)..offset]
}

/// The letters and digits on both sides of `offset`.
pub(crate) fn word_at(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.split_at(offset);
    before.trim_end_matches(is_word_character).len()..text.len() - after.trim_start_matches(is_word_character).len()
}

/// What follows the opening quote or bracket, if `line` is an `#include`.
pub(crate) fn include_operand(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start().strip_prefix(['"', '<'])
}

pub(crate) fn included_names(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| include_operand(line)?.split(['"', '>']).next())
}

/// A line that starts with `#`, even in a comment. Finding these takes no lexer.
pub(crate) struct Directive<'a> {
    /// Such as `ifdef`.
    pub name: &'a str,
    /// With the lines that backslashes join to it.
    pub rest: &'a str,
    pub start: usize,
    /// The start of the next line.
    pub end: usize,
}

pub(crate) fn directives(text: &str) -> impl Iterator<Item = Directive<'_>> {
    let starts_line = |&(start, _): &(usize, &str)| line_before(text, start).trim().is_empty();
    text.match_indices('#').filter(starts_line).map(|(start, _)| {
        let mut ends = text[start..].match_indices('\n').map(|(at, _)| start + at + 1);
        let end = ends
            .find(|&end| !text[..end - 1].trim_end_matches([' ', '\t', '\r']).ends_with('\\'))
            .unwrap_or(text.len());
        let line = text[start + 1..end].trim();
        let rest = line.trim_start_matches(is_word_character);
        Directive { name: &line[..line.len() - rest.len()], rest: rest.trim_start(), start, end }
    })
}

/// A bracket that is open at the cursor.
pub(crate) struct Bracket {
    pub kind: TokenKind,
    /// Its place in [`Before::lexemes`].
    pub index: usize,
    pub commas: usize,
}

/// The text before the cursor.
pub(crate) struct Before<'a> {
    pub text: &'a str,
    /// Without directives, unless the cursor is in one. Then they are that one's alone.
    pub lexemes: Vec<Lexeme>,
    /// The innermost is last.
    pub brackets: Vec<Bracket>,
    pub is_in_directive: bool,
    pub is_in_comment_or_string: bool,
}

impl<'a> Before<'a> {
    pub fn new(text: &'a str) -> Self {
        // A mark at the cursor is a token of its own unless something swallows it, and is in a directive if the cursor is.
        let mut all: Vec<_> = lexemes(&format!("{text} ;")).collect();
        let mark = all.pop_if(|last| last.kind == TokenKind::Semicolon && last.range.start > text.len());
        let is_in_directive = mark.as_ref().is_some_and(|mark| mark.is_directive);
        let is_in_comment_or_string = mark.is_none() || line_before(text, text.len()).matches('"').count() % 2 == 1;
        all.retain(|lexeme| lexeme.range.end <= text.len());
        match is_in_directive {
            true => drop(all.drain(..all.iter().rposition(|lexeme| starts_directive(text, lexeme)).unwrap_or(0))),
            false => all.retain(|lexeme| !lexeme.is_directive),
        }
        Self { text, brackets: open_brackets(&all), lexemes: all, is_in_directive, is_in_comment_or_string }
    }

    pub fn spelling(&self, index: usize) -> &'a str {
        self.lexemes.get(index).map_or("", |lexeme| &self.text[lexeme.range.clone()])
    }

    /// The spelling of the token that is `distance` before the last; empty if there is none.
    pub fn back(&self, distance: usize) -> &'a str {
        self.lexemes.len().checked_sub(distance + 1).map_or("", |index| self.spelling(index))
    }

    /// Ways to go on with [`CURSOR`] that may parse, the likeliest first. One keeps the `rest` of the file, which a
    /// method needs for the members of its struct. The others end the file, with the cursor as a value or as a type.
    pub fn repairs(&self, rest: &str) -> impl Iterator<Item = String> {
        let statement =
            self.brackets.iter().rposition(|bracket| bracket.kind == TokenKind::LBrace).map_or(0, |at| at + 1);
        let (ending, braces) =
            (self.closers(&self.brackets[statement..]) + ";", self.closers(&self.brackets[..statement]));
        // Within a function, a word after the cursor is more likely the next statement than a part of this one.
        let next = rest.trim_start_matches([' ', '\t']);
        let ends_statement = next.starts_with(['\r', '\n']) || statement > 0 && next.starts_with(is_word_character);
        let mut tails = [
            format!("{}{rest}", if ends_statement { &ending } else { "" }),
            format!("{ending}{braces}"),
            format!(" {CURSOR}{ending}{braces}"),
        ];
        if statement == 0 && matches!(self.back(0), "" | ";" | "}" | "]") {
            tails.rotate_right(1);
        }
        tails.into_iter().map(|tail| [self.text, CURSOR, &tail].concat())
    }

    fn closers(&self, brackets: &[Bracket]) -> String {
        let closer = |bracket: &Bracket| match bracket.kind {
            TokenKind::LParen if self.spelling(bracket.index.wrapping_sub(1)) == "for" => {
                let clauses = self.lexemes[bracket.index..].iter().filter(|lexeme| lexeme.kind == TokenKind::Semicolon);
                [";;)", ";)", ")"][clauses.count().min(2)]
            }
            TokenKind::LParen => ")",
            TokenKind::LBracket => "]",
            _ => "};",
        };
        brackets.iter().rev().map(closer).collect()
    }
}

fn starts_directive(text: &str, lexeme: &Lexeme) -> bool {
    let before = text[..lexeme.range.start].trim_end_matches([' ', '\t']);
    lexeme.kind == TokenKind::Hash
        && (before.is_empty() || before.ends_with('\n') && !before.trim_end().ends_with('\\'))
}

fn open_brackets(lexemes: &[Lexeme]) -> Vec<Bracket> {
    use TokenKind::{Comma, LBrace, LBracket, LParen, RBrace, RBracket, RParen};
    let mut open: Vec<Bracket> = Vec::new();
    for (index, &Lexeme { kind, .. }) in lexemes.iter().enumerate() {
        match kind {
            LParen | LBracket | LBrace => open.push(Bracket { kind, index, commas: 0 }),
            RParen | RBracket => drop(open.pop_if(|bracket| bracket.kind != LBrace)),
            RBrace => open.truncate(open.iter().rposition(|bracket| bracket.kind == LBrace).unwrap_or(0)),
            Comma => open.last_mut().into_iter().for_each(|bracket| bracket.commas += 1),
            _ => {}
        }
    }
    open
}

/// The comment just above the line that holds `offset`, or else the one at the end of that line, without its marks.
pub(crate) fn comment_about(text: &str, offset: usize) -> Option<String> {
    let start = offset - line_before(text, offset).len();
    let is_attribute = |line: &&str| line.starts_with('[') && line.ends_with(']') || line.starts_with("template");
    let mut above = text[..start].lines().rev().map(str::trim).skip_while(is_attribute).peekable();
    let mut lines = Vec::new();
    if above.peek().is_some_and(|line| line.ends_with("*/")) {
        while let Some(line) = above.next_if(|line| !line.contains("/*")) {
            lines.push(line);
        }
        lines = above
            .next()
            .filter(|line| line.starts_with("/*"))
            .map(|first| [lines, vec![first]].concat())
            .unwrap_or_default();
    } else {
        lines.extend(above.take_while(|line| line.starts_with("//")));
    }
    if lines.is_empty() {
        lines.extend(text[offset..].lines().next()?.split_once("//").map(|(_, comment)| comment));
    }
    let bare =
        lines.iter().rev().map(|line| line.trim_end_matches("*/").trim_start_matches(['/', '*', '!', '<']).trim());
    // A rule of dashes or the like would be a heading in Markdown.
    let comment =
        bare.filter(|line| line.is_empty() || line.contains(char::is_alphanumeric)).collect::<Vec<_>>().join("\n");
    Some(comment.trim().to_owned()).filter(|comment| !comment.is_empty())
}
