//! The parts of a file that an editor can fold away.

use std::ops::Range;

use hlslc_preprocess::TokenKind;

use crate::Workspace;
use crate::lexical::{directives, lexemes, line_before};

/// From a place on the line that stays visible to one on the last line that is hidden.
#[derive(Debug, Clone)]
pub struct Fold {
    pub range: Range<usize>,
    pub kind: FoldKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FoldKind {
    Block,
    Comment,
    Includes,
    /// A branch of an `#if`, or a `#pragma region`.
    Region,
}

impl Workspace {
    /// In source order. They come from the text alone, so inactive branches have them too.
    pub fn folds(&self, path: &str) -> Vec<Fold> {
        let Some(text) = self.text(path) else { return Vec::new() };
        let mut folds = Vec::new();
        add_blocks_and_comments(&text, &mut folds);
        add_directives(&text, &mut folds);
        folds.retain(|fold| text.get(fold.range.clone()).is_some_and(|hidden| hidden.contains('\n')));
        folds.sort_by_key(|fold| fold.range.start);
        folds
    }
}

/// The end of the line before the one that holds `offset`.
fn line_above(text: &str, offset: usize) -> usize {
    (offset - line_before(text, offset).len()).saturating_sub(1)
}

fn add_blocks_and_comments(text: &str, folds: &mut Vec<Fold>) {
    let mut open = Vec::new();
    // The braces that were open at each `#if`. Each of its branches may open or close the same ones.
    let mut before_branches = Vec::new();
    let mut previous = 0..0;
    for lexeme in lexemes(text) {
        add_comments(text, previous.end..lexeme.range.start, folds);
        match &text[lexeme.range.clone()] {
            word if lexeme.is_directive && text[previous] == *"#" => match word {
                "if" | "ifdef" | "ifndef" => before_branches.push(open.clone()),
                "else" | "elif" => open = before_branches.last().cloned().unwrap_or(open),
                "endif" => _ = before_branches.pop(),
                _ => {}
            },
            _ if lexeme.is_directive => {}
            _ if lexeme.kind == TokenKind::LBrace => open.push(lexeme.range.start),
            _ if lexeme.kind == TokenKind::RBrace => {
                let end = line_above(text, lexeme.range.start);
                folds.extend(open.pop().map(|start| Fold { range: start..end, kind: FoldKind::Block }));
            }
            _ => {}
        }
        previous = lexeme.range;
    }
    add_comments(text, previous.end..text.len(), folds);
}

/// `gap` has only comments and white space. A comment after code is not one of them.
fn add_comments(text: &str, gap: Range<usize>, folds: &mut Vec<Fold>) {
    let whole = &text[gap.clone()];
    let rest = match whole.split_once('\n') {
        _ if gap.start == 0 => whole,
        Some((first, rest)) if !first.contains("/*") => rest,
        _ => whole,
    };
    let start = gap.end - rest.trim_start().len();
    folds.push(Fold { range: start..start + rest.trim().len(), kind: FoldKind::Comment });
    folds.pop_if(|fold| fold.range.is_empty());
}

fn add_directives(text: &str, folds: &mut Vec<Fold>) {
    let mut open = Vec::new();
    let mut includes: Option<Range<usize>> = None;
    for directive in directives(text) {
        let word =
            if directive.name == "pragma" { directive.rest.split(' ').next().unwrap_or("") } else { directive.name };
        if matches!(word, "elif" | "else" | "endif" | "endregion") {
            let end = line_above(text, directive.start);
            folds.extend(open.pop().map(|start| Fold { range: start..end, kind: FoldKind::Region }));
        }
        if matches!(word, "if" | "ifdef" | "ifndef" | "elif" | "else" | "region") {
            open.push(directive.start);
        }
        if word == "include" {
            let is_next_line = |run: &Range<usize>| text[run.end..directive.start].matches('\n').count() == 1;
            let ended = includes.take_if(|run| !is_next_line(run));
            folds.extend(ended.map(|range| Fold { range, kind: FoldKind::Includes }));
            includes.get_or_insert(directive.start..0).end = directive.start;
        }
    }
    folds.extend(includes.map(|range| Fold { range, kind: FoldKind::Includes }));
}
