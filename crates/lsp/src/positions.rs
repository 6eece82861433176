//! Between the protocol's URIs, lines and columns, and paths and byte offsets.

use std::ops::Range;

use gen_lsp_types::{Position, Uri};
use hlslc::SourceText;
use line_index::{LineIndex, TextSize, WideEncoding};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// What is not a file, such as a buffer that has never been saved, goes by its URI.
pub(crate) fn path_of(uri: &Uri) -> String {
    let Some((_, rest)) = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file")) else {
        return uri.to_string();
    };
    // `file:/a`, `file:///a` and `file://localhost/a` are one file.
    let rest = match rest.strip_prefix("//") {
        Some(rest) => rest.strip_prefix("localhost").filter(|path| path.starts_with('/')).unwrap_or(rest),
        None => rest,
    };
    let path = percent_decode_str(rest).decode_utf8_lossy();
    match path.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => path[1..].to_owned(),
        [b'/', ..] | [_, b':', ..] => path.into_owned(),
        _ => format!("//{path}"),
    }
}

pub(crate) fn uri_of(path: &str) -> Uri {
    let root = match path.as_bytes() {
        [b'/', b'/', ..] => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    format!("file:{root}{}", utf8_percent_encode(path, ESCAPED)).into()
}

pub(crate) struct Lines {
    pub text: SourceText,
    index: LineIndex,
    /// Columns are in bytes, and not in UTF-16's units.
    counts_bytes: bool,
}

impl Lines {
    pub fn new(text: SourceText, counts_bytes: bool) -> Self {
        Self { index: LineIndex::new(&hlslc_ide::with_line_feeds(text.clone())), text, counts_bytes }
    }

    /// A position past the end of its line or of the text is at that end, and one inside a character is before it.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(range) = self.index.line(line) else { return self.text.len() };
        let start = usize::from(range.start());
        let text = self.text[range].trim_end_matches(['\r', '\n']);
        let mut column = 0;
        let past = text.char_indices().find(|(_, passed)| {
            column += if self.counts_bytes { passed.len_utf8() } else { passed.len_utf16() };
            column > character as usize
        });
        start + past.map_or(text.len(), |(at, _)| at)
    }

    /// A header may have changed on the disk since `offset` was found in it.
    pub fn position(&self, offset: usize) -> Position {
        let at = self.index.line_col(TextSize::new(self.text.floor_char_boundary(offset) as u32));
        let wide = self.index.to_wide(WideEncoding::Utf16, at).filter(|_| !self.counts_bytes);
        Position::new(at.line, wide.map_or(at.col, |wide| wide.col))
    }

    pub fn range(&self, range: &Range<usize>) -> gen_lsp_types::Range {
        gen_lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_survive_the_round_trip() {
        for path in ["/a b/é#%.hlsl", "c:/shaders/a.hlsl", "//host/share/a.hlsl"] {
            assert_eq!(path_of(&uri_of(path)), path);
        }
    }

    #[test]
    fn positions_are_clamped() {
        let lines = Lines::new("a😀b\r\nc".into(), false);
        let offsets = [(0, 2), (0, 3), (0, 99), (1, 1), (7, 0)].map(|(line, at)| lines.offset(Position::new(line, at)));
        assert_eq!(offsets, [1, 5, 6, 9, 9]);
        assert_eq!(lines.position(5), Position::new(0, 3));
    }
}
