//! Passes over text without tokenising it.

// The searchers that choose vector instructions first ask the processor, which a virtual machine makes very slow.
use memchr::arch::all::memchr::{One, Three, Two};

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

/// In Shift-JIS and its kin, the second byte of some characters is that of a backslash.
#[cold]
fn ends_in_double_byte_character(line: &[u8]) -> bool {
    matches!(trim_blanks(line), [.., 0x80..=0xff, b'\\'])
        && String::from_utf8_lossy(line).contains(char::REPLACEMENT_CHARACTER)
}

/// The length of the first line with its continuations, but without its line break.
#[inline]
pub(crate) fn line_length(text: &[u8]) -> usize {
    let mut from = 0;
    while let Some(found) = Two::new(b'\n', b'\r').find(&text[from..]) {
        let at = from + found;
        if !is_continued(&text[..at], text[at]) || ends_in_double_byte_character(&text[from..at]) {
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
        from += One::new(b'/').find(text.get(from..)?)? + 1;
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
        let at = from + Three::new(b'#', b'/', b'"').find(&text[from..])?;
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
