//! Writes tokens back as text, for `-P`.

use std::fmt::Write;
use std::ops::Range;

use hlslc_source::{FileId, Interner, SourceMap, Span};

use crate::token::{Token, TokenKind};
use crate::{Preprocessed, lexer, literal};

/// A longer gap is written as a `#line`.
const MAX_BLANK_LINES: u32 = 8;

/// Text that preprocesses to the same tokens, each on its own file and line.
pub fn print(preprocessed: &Preprocessed, sources: &SourceMap, names: &Interner) -> String {
    let text = String::with_capacity(preprocessed.tokens.len() * 6);
    let mut printer = Printer { sources, text, file_name: "", line: 0, source_line: None, last_token: None };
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
    /// The bytes of the line that is being written.
    source_line: Option<(FileId, Range<usize>)>,
    /// Where in `text` the last token of this line starts.
    last_token: Option<usize>,
}

impl Printer<'_> {
    fn token(&mut self, token: &Token, spelling: &str) {
        let column = self.move_to(token.span);
        match self.last_token {
            None => self.text.extend(std::iter::repeat_n(' ', column)),
            Some(_) if token.space_before => self.text.push(' '),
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
            self.source_line = None;
        }
    }

    /// Starts the line of `span` unless it is this one, and returns its indentation if so.
    fn move_to(&mut self, span: Span) -> usize {
        let Some(found) = self.sources.resolve(span) else { return 0 };
        // A macro's body and arguments interleave, so within a file the line only moves on.
        if let Some((file, line)) = &self.source_line
            && *file == found.file
            && found.range.start < line.end
        {
            return 0;
        }
        self.end_line();
        let (location, file) = (self.sources.location_of(&found), self.sources.file(found.file));
        match location.line.checked_sub(self.line) {
            Some(gap @ 0..=MAX_BLANK_LINES) if location.file_name == self.file_name => {
                self.text.extend(std::iter::repeat_n('\n', gap as usize));
            }
            _ => _ = writeln!(self.text, "#line {} {}", location.line, literal::quote(location.file_name)),
        }
        (self.file_name, self.line) = (location.file_name, location.line);
        self.source_line = file.line_range(file.line_index(found.range.start)).map(|line| (found.file, line));
        location.column as usize - 1
    }
}
