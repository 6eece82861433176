//! Writes tokens back as text, for `-P`.

use std::fmt::Write;
use std::ops::Range;

use hlslc_source::{Interner, SourceMap, Span};

use crate::token::{Token, TokenKind};
use crate::{Preprocessed, lexer, literal};

/// A longer gap is written as a `#line`.
const MAX_BLANK_LINES: u32 = 8;

/// Text that preprocesses to the same tokens, each on its own file and line.
pub fn print(preprocessed: &Preprocessed, sources: &SourceMap, names: &Interner) -> String {
    let text = String::with_capacity(preprocessed.tokens.len() * 6);
    let mut printer = Printer { sources, text, file_name: "", line: 0, passed: 0..0, last_token: None, last_end: None };
    let mut pragmas = preprocessed.pragmas.iter().peekable();
    for (index, token) in preprocessed.tokens.iter().enumerate() {
        while let Some(pragma) = pragmas.next_if(|pragma| pragma.token_index <= index) {
            printer.pragma(pragma.span, &pragma.text);
        }
        if token.kind != TokenKind::End {
            printer.token(token, token.spelling(names));
        }
    }
    printer.end_line();
    printer.text
}

struct Printer<'a> {
    sources: &'a SourceMap,
    text: String,
    /// Where a reader of `text` believes that it is.
    file_name: &'a str,
    line: u32,
    /// The positions in its file up to the end of the line that is being written. A macro's body and arguments
    /// interleave, so within a file the line only moves on.
    passed: Range<u32>,
    /// Where in `text` the last token of this line starts.
    last_token: Option<usize>,
    /// The position after the last token, if it stands in the source as it is spelled.
    last_end: Option<u32>,
}

impl Printer<'_> {
    fn token(&mut self, token: &Token, spelling: &str) {
        let (column, span) = (self.move_to(token.span), token.span);
        let is_as_written =
            self.passed.contains(&span.start()) && (span.end() - span.start()) as usize == spelling.len();
        let last_end = std::mem::replace(&mut self.last_end, is_as_written.then_some(span.end()));
        match self.last_token {
            None => self.text.extend(std::iter::repeat_n(' ', column)),
            Some(_) if token.space_before => self.text.push(' '),
            Some(_) if is_as_written && last_end == Some(span.start()) => {}
            Some(last) => {
                // Neighbours from different macros must not read as one token.
                let end = self.text.len();
                self.text.push_str(spelling);
                let apart = lexer::first_token(&self.text[last..]).is_some_and(|(_, length)| last + length == end);
                self.text.truncate(end);
                if !apart {
                    self.text.push(' ');
                }
            }
        }
        self.last_token = Some(self.text.len());
        self.text.push_str(spelling);
    }

    fn pragma(&mut self, span: Span, text: &str) {
        self.end_line();
        self.move_to(span);
        self.last_token = Some(self.text.len());
        self.text.extend(["#pragma ", text]);
        self.end_line();
    }

    fn end_line(&mut self) {
        if self.last_token.take().is_some() {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
            self.passed = 0..0;
        }
    }

    /// Starts the line of `span` unless it is this one, and returns its indentation if so.
    fn move_to(&mut self, span: Span) -> usize {
        if self.passed.contains(&span.start()) {
            return 0;
        }
        let Some(found) = self.sources.resolve(span) else { return 0 };
        let file = self.sources.file(found.file);
        if self.passed.contains(&(file.start() + found.range.start as u32)) {
            return 0;
        }
        self.end_line();
        let location = self.sources.location_of(&found);
        match location.line.checked_sub(self.line) {
            Some(gap @ 0..=MAX_BLANK_LINES) if location.file_name == self.file_name => {
                self.text.extend(std::iter::repeat_n('\n', gap as usize));
            }
            _ => _ = writeln!(self.text, "#line {} {}", location.line, literal::quote(location.file_name)),
        }
        (self.file_name, self.line) = (location.file_name, location.line);
        let line_end = file.line_range(file.line_index(found.range.start)).map_or(0, |line| line.end);
        self.passed = file.start()..file.start() + line_end as u32;
        location.column as usize - 1
    }
}
