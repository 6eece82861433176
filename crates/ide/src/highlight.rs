//! What each name of a file is, for colouring.

use std::ops::Range;

use hlslc_sema::{Item, Storage};

use crate::mention::Meaning;
use crate::{Kind, Workspace};

#[derive(Debug, Clone)]
pub struct Highlight {
    /// Within one line.
    pub range: Range<usize>,
    pub kind: Kind,
    pub is_declaration: bool,
    /// It is the compiler's own.
    pub is_built_in: bool,
    /// The application supplies it.
    pub is_uniform: bool,
}

impl Workspace {
    /// In source order, and none overlaps another.
    pub fn highlights(&mut self, path: &str) -> Vec<Highlight> {
        let (Some(unit), Some(text)) = (self.unit(path), self.text(path)) else { return Vec::new() };
        let names = unit.mentions_in(path).filter(|mention| unit.is_verbatim(mention)).map(|mention| Highlight {
            range: mention.written.range.clone(),
            kind: unit.kind_of(mention.name, mention.meaning),
            is_declaration: mention.is_declaration,
            is_built_in: mention.definition.is_none() || unit.sources.is_stdlib(mention.definition),
            is_uniform: matches!(mention.meaning, Meaning::Item(Item::Variable(id))
                if matches!(unit.program.variables[id].storage, Storage::Uniform(_))),
        });
        let mut highlights: Vec<_> = names.collect();

        // A header that is read twice may skip all of its text the second time.
        for Range { mut start, end } in unit.skipped_in(path).into_iter().next().unwrap_or_default() {
            // After `#else` that follows a branch that held, skipping starts on the directive's own line.
            let is_mid_line = !text[..start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
            for (index, line) in text.get(start..end).unwrap_or("").split_inclusive('\n').enumerate() {
                let range = start + line.len() - line.trim_start().len()..start + line.trim_end().len();
                start += line.len();
                if range.start < range.end && !(index == 0 && is_mid_line) {
                    let (is_declaration, is_built_in, is_uniform) = Default::default();
                    highlights.push(Highlight { range, kind: Kind::Inactive, is_declaration, is_built_in, is_uniform });
                }
            }
        }
        highlights.sort_by_key(|highlight| highlight.range.start);
        highlights.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        highlights
    }
}
