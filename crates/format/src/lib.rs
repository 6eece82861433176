//! Formats HLSL by changing only the white space between its tokens and comments.
//!
//! ```
//! let text = "float f(float x){if(x<0)x=-x;return x*2;}";
//! let formatted = hlslc_format::format(text, &hlslc_format::Style::default()).unwrap();
//! assert_eq!(formatted, "float f(float x) {\n    if (x < 0) x = -x;\n    return x * 2;\n}\n");
//! ```
//!
//! The file is neither preprocessed nor parsed, so every `#if` branch is formatted, and so is code that has errors or
//! that only makes sense after its macros are expanded. The author's line breaks stay. The steps are:
//!
//! 1. [`piece`] cuts the text into tokens, comments and lines that must stay as they are.
//! 2. [`role`] works out what each token does: a `-` may negate or subtract, and a `{` may start a block or a list.
//! 3. [`breaks`] puts statements and braces on their lines, and [`spacing`] decides the gaps within a line.
//! 4. [`indent`] indents each line, and [`wrap`] breaks those that are too long, until none can be broken.

mod breaks;
mod indent;
mod piece;
mod role;
mod spacing;
mod wrap;

use std::fmt;
use std::ops::Range;

use crate::piece::Piece;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Style {
    pub indent: Indent,
    pub braces: Braces,
    /// Longer lines are broken, where they can be.
    pub width: usize,
    /// The most blank lines in a row.
    pub blank_lines: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self { indent: Indent::Spaces(4), braces: Braces::Keep, width: 120, blank_lines: 1 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Indent {
    Spaces(usize),
    /// It counts as four columns.
    Tab,
}

impl Indent {
    fn columns(self) -> usize {
        match self {
            Self::Spaces(count) => count,
            Self::Tab => 4,
        }
    }

    fn text(self, level: usize) -> String {
        match self {
            Self::Spaces(count) => " ".repeat(count * level),
            Self::Tab => "\t".repeat(level),
        }
    }
}

/// Where the `{` of a block of several lines goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    Keep,
    SameLine,
    NextLine,
}

/// Replaces white space with other white space.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub replacement: String,
}

impl Edit {
    /// What `edits`, which are in order, make of `text`.
    pub fn apply(edits: &[Self], text: &[u8]) -> Vec<u8> {
        let mut result = Vec::with_capacity(text.len());
        let mut end = 0;
        for edit in edits {
            result.extend_from_slice(&text[end..edit.range.start]);
            result.extend_from_slice(edit.replacement.as_bytes());
            end = edit.range.end;
        }
        result.extend_from_slice(&text[end..]);
        result
    }
}

/// The result would not have had the same tokens, as when a file ends inside a comment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Refusal {
    /// Of the first token or comment that would differ.
    pub offset: usize,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("formatting would change the text here, so the file is left alone")
    }
}

impl std::error::Error for Refusal {}

pub fn format(text: &str, style: &Style) -> Result<String, Refusal> {
    Ok(apply(text, &edits(text, style)?))
}

/// What [`format`] changes, in order.
pub fn edits(text: &str, style: &Style) -> Result<Vec<Edit>, Refusal> {
    let mut pieces = piece::cut(text);
    role::assign(&mut pieces);
    breaks::place(&mut pieces, style);
    spacing::place(&mut pieces);
    indent::place(&mut pieces);
    while wrap::break_long_lines(&mut pieces, style) {
        indent::place(&mut pieces);
    }
    let edits = compare_gaps(text, &pieces, style);
    if !edits.is_empty() {
        check_same_pieces(&pieces, &apply(text, &edits))?;
    }
    Ok(edits)
}

fn compare_gaps(text: &str, pieces: &[Piece], style: &Style) -> Vec<Edit> {
    let line_end = line_end_of(text);
    let mut edits = Vec::new();
    let mut replace = |range: Range<usize>, replacement: String| {
        if text[range.clone()] != replacement {
            edits.push(Edit { range, replacement });
        }
    };
    for piece in pieces.iter().filter(|piece| !piece.is_exempt) {
        let blanks = if piece.keeps_blanks {
            piece.written_blanks().to_owned()
        } else if piece.starts_line() {
            style.indent.text(piece.level)
        } else {
            " ".repeat(usize::from(piece.has_space))
        };
        replace(piece.start - piece.gap.len()..piece.start, line_end.repeat(piece.breaks) + &blanks);
    }
    if let Some(last) = pieces.last() {
        replace(last.start + last.text.len()..text.len(), line_end.to_owned());
    }
    edits
}

/// That of the first line.
fn line_end_of(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

fn apply(text: &str, edits: &[Edit]) -> String {
    String::from_utf8(Edit::apply(edits, text.as_bytes())).expect("an edit replaces ASCII with ASCII")
}

fn check_same_pieces(before: &[Piece], formatted: &str) -> Result<(), Refusal> {
    let mut after = piece::cut(formatted).into_iter();
    for old in before {
        if !after.next().is_some_and(|new| new.kind == old.kind && new.text == old.text) {
            return Err(Refusal { offset: old.start });
        }
    }
    Ok(())
}
