//! Passes over text without tokenising it.

use memchr::{memchr, memchr2, memchr3};

/// The length of the backslash and line break that `text` starts with, if it does.
pub(crate) fn continuation(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|&&byte| is_blank(byte)).count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => Some(blanks + 3),
        [b'\r' | b'\n', ..] => Some(blanks + 2),
        _ => None,
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0b' | b'\x0c')
}

fn trim_blanks(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)]
}

/// Whether a backslash cancels the line break whose first or second byte follows `before`.
fn is_continued(before: &[u8], line_break: u8) -> bool {
    let before = if line_break == b'\n' { before.strip_suffix(b"\r").unwrap_or(before) } else { before };
    trim_blanks(before).ends_with(b"\\")
}

/// The length of the first line with its continuations, but without its line break.
#[inline]
pub(crate) fn line_length(text: &[u8]) -> usize {
    let mut from = 0;
    while let Some(found) = memchr2(b'\n', b'\r', &text[from..]) {
        let at = from + found;
        if !is_continued(&text[..at], text[at]) {
            return at;
        }
        from = at + 1;
    }
    text.len()
}

/// The length of `text`, which follows `/*`, up to and including `*/`.
pub(crate) fn block_comment_length(text: &[u8]) -> Option<usize> {
    let mut from = 1;
    loop {
        from += memchr(b'/', text.get(from..)?)? + 1;
        if text[from - 2] == b'*' {
            return Some(from);
        }
    }
}

/// The offset of the first `#` that starts a directive. `text` starts at the beginning of a line.
pub(crate) fn next_directive(text: &[u8]) -> Option<usize> {
    let mut from = 0;
    // The end of the last comment that has only blanks and comments before it in its line.
    let mut clear_until = 0;
    loop {
        let at = from + memchr3(b'#', b'/', b'"', &text[from..])?;
        let starts_line = || match trim_blanks(&text[clear_until..at]) {
            [] => true,
            [before @ .., line_break @ (b'\n' | b'\r')] => !is_continued(before, *line_break),
            _ => false,
        };
        from = match &text[at..] {
            [b'#', ..] if starts_line() => return Some(at),
            [b'/', b'/', rest @ ..] => at + 2 + line_length(rest),
            [b'/', b'*', rest @ ..] => {
                let end = at + 2 + block_comment_length(rest)?;
                if starts_line() {
                    clear_until = end;
                }
                end
            }
            [b'"', rest @ ..] => at + 1 + string_length(rest),
            _ => at + 1,
        };
    }
}

/// The length of `text`, which follows a quote, up to and including the next quote or line break.
fn string_length(text: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&byte) = text.get(length) {
        length += if byte == b'\\' { continuation(&text[length..]).unwrap_or(2) } else { 1 };
        if matches!(byte, b'"' | b'\n' | b'\r') {
            break;
        }
    }
    length.min(text.len())
}
