//! Copies the files and expansions of one header from a compilation's map to another's.
//!
//! A header and those that it includes own one run of file positions and one of expanded positions. In another map
//! the two runs start elsewhere, so every position in them moves by one of two distances.

use super::{Expansion, FIRST_EXPANDED, LAST_OF_FILES, SourceFile, SourceMap};
use crate::Span;

/// How far a map had grown at some time.
#[derive(Clone, Copy)]
pub struct Mark {
    files: usize,
    expansions: usize,
    file_position: u32,
    expanded_positions: u32,
}

/// What a map gained between two marks.
pub struct Excerpt {
    start: Mark,
    end: Mark,
    files: Vec<SourceFile>,
    expansions: Vec<Expansion>,
}

/// How the positions of an [`Excerpt`] move. The distances wrap around.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shift {
    files: u32,
    expansions: u32,
}

impl Shift {
    #[inline]
    pub fn position(self, position: u32) -> u32 {
        position.wrapping_add(if position < FIRST_EXPANDED { self.files } else { self.expansions })
    }

    /// The same as [`Shift::span`] for a span whose ends are in one file or one expansion.
    #[inline]
    pub fn token_span(self, span: Span) -> Span {
        let distance = if span.start() < FIRST_EXPANDED { self.files } else { self.expansions };
        Span::new(span.start().wrapping_add(distance), span.end().wrapping_add(distance))
    }

    #[inline]
    pub fn span(self, span: Span) -> Span {
        Span::new(self.position(span.start()), self.position(span.end()))
    }
}

impl Excerpt {
    /// Whether `position` is in a file from before the excerpt, as the definition of a macro that it uses may be.
    #[inline]
    pub fn is_after(&self, position: u32) -> bool {
        position < self.start.file_position
    }

    /// Roughly how much memory it keeps alive.
    pub fn bytes(&self) -> usize {
        size_of_val(self.files.as_slice()) + size_of_val(self.expansions.as_slice()) + self.files[0].text.len()
    }
}

impl SourceMap {
    pub fn mark(&self) -> Mark {
        Mark {
            files: self.files.len(),
            expansions: self.expansions.len(),
            file_position: self.next_file_position(),
            expanded_positions: self.expanded_positions,
        }
    }

    /// How many bytes the files have that were added after `start`.
    pub fn text_since(&self, start: Mark) -> usize {
        (self.next_file_position() - start.file_position) as usize
    }

    /// What has been added since `start`: a header, and all that reading it added.
    pub fn excerpt(&self, start: Mark) -> Excerpt {
        let files = self.files[start.files..].to_vec();
        Excerpt { start, end: self.mark(), files, expansions: self.expansions[start.expansions..].to_vec() }
    }

    /// How `excerpt` would move if it were appended now, or `None` if positions would run out.
    pub fn shift_for(&self, Excerpt { start, end, .. }: &Excerpt) -> Option<Shift> {
        let shift = Shift {
            files: self.next_file_position().wrapping_sub(start.file_position),
            expansions: self.expanded_positions.wrapping_sub(start.expanded_positions),
        };
        let fits = (end.file_position.wrapping_add(shift.files) as usize) < LAST_OF_FILES
            && end.expanded_positions.wrapping_add(shift.expansions) < FIRST_EXPANDED;
        fits.then_some(shift)
    }

    /// Adds `excerpt` as if its header had been read for the `#include` at `included_from`. `moved` says where the body
    /// of a macro is now, which may have been defined before the excerpt.
    pub fn append(&mut self, excerpt: &Excerpt, shift: Shift, included_from: Span, moved: impl Fn(u32) -> u32) {
        let first = self.files.len();
        self.files.extend(excerpt.files.iter().map(|file| SourceFile {
            start: shift.position(file.start),
            included_from: shift.span(file.included_from),
            ..file.clone()
        }));
        self.files[first].included_from = included_from;
        self.expansions.extend(excerpt.expansions.iter().map(|expansion| Expansion {
            name: expansion.name,
            call: shift.span(expansion.call),
            body_start: moved(expansion.body_start),
            start: shift.position(expansion.start),
        }));
        self.expanded_positions = excerpt.end.expanded_positions.wrapping_add(shift.expansions);
    }
}
