//! Ranges of source text.

/// A range of positions in a [`SourceMap`](crate::SourceMap).
///
/// Every file and every macro expansion owns its own run of positions, so a
/// position alone says where a token came from. The two ends are resolved
/// separately: a span may start in a file and end in an expansion.
///
/// The default span points nowhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The span of what has no source, such as a command-line option.
    pub const NONE: Span = Span { start: 0, end: 0 };

    #[inline]
    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    #[inline]
    pub const fn start(self) -> u32 {
        self.start
    }

    /// The position just past the last byte.
    #[inline]
    pub const fn end(self) -> u32 {
        self.end
    }

    #[inline]
    pub const fn is_none(self) -> bool {
        self.start == 0
    }

    /// From the start of `self` to the end of `last`.
    #[inline]
    pub const fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The empty span just after this one, where a missing token belongs.
    pub const fn after(self) -> Span {
        Span { start: self.end, end: self.end }
    }

    /// `self`, or `fallback` if it points nowhere.
    pub const fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}..{}", self.start, self.end)
    }
}
