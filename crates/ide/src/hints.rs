//! Notes that an editor draws within the code: the names of parameters, byte offsets, and bindings.

use std::ops::Range;

use hlslc_preprocess::TokenKind;
use hlslc_sema::Item;

use crate::Workspace;
use crate::lexical::lexemes;
use crate::mention::{Meaning, Mention};
use crate::placement::Placement;
use crate::unit::Unit;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
    /// It stands before an argument. Any other follows a declaration's name.
    pub is_parameter: bool,
}

impl Workspace {
    /// Those within `range`, in source order. Offsets and bindings are the chosen target's.
    pub fn hints(&mut self, path: &str, range: Range<usize>) -> Vec<Hint> {
        let (Some(unit), Some(text)) = (self.unit(path), self.text(path)) else { return Vec::new() };
        let is_shown = |mention: &&Mention| range.contains(&mention.written.range.start) && unit.is_verbatim(mention);
        let (declarations, uses): (Vec<_>, Vec<_>) =
            unit.mentions_in(path).filter(is_shown).partition(|it| it.is_declaration);
        let mut hints: Vec<_> = uses.iter().flat_map(|callee| parameter_hints(&unit, &text, callee)).collect();

        let has_place =
            |mention: &&Mention| matches!(mention.meaning, Meaning::Item(item) if Placement::concerns(&unit, item));
        let placed: Vec<_> = declarations.into_iter().filter(has_place).collect();
        let build = || self.reflection(&unit);
        if !placed.is_empty()
            && let Some(placement) = Placement::new(&unit, unit.context.options.target, &build)
        {
            let labels = placement.labels(&placed.iter().map(|mention| mention.definition).collect());
            hints.extend(placed.iter().filter_map(|mention| {
                let label = labels.get(&mention.definition)?.clone();
                Some(Hint { offset: mention.written.range.end, label, is_parameter: false })
            }));
        }
        // A template's body is mentioned once for each instance.
        hints.sort();
        hints.dedup_by_key(|hint| hint.offset);
        hints
    }
}

/// A name is left out where it would say nothing: for a lone argument, as one letter, or where the argument has it.
fn parameter_hints(unit: &Unit, text: &str, callee: &Mention) -> Vec<Hint> {
    let Meaning::Item(Item::Function(id)) = callee.meaning else { return Vec::new() };
    let parameters = unit.program.functions[id].written_parameters();
    if parameters.len() < 2 {
        return Vec::new();
    }
    let hint = |(&parameter, argument): (_, Range<usize>)| {
        let name = unit.name(unit.program.variables[parameter].name);
        let is_telling = name.len() > 1 && !text[argument.clone()].to_lowercase().ends_with(&name.to_lowercase());
        is_telling.then(|| Hint { offset: argument.start, label: format!("{name}:"), is_parameter: true })
    };
    let arguments = arguments(text, callee.written.range.end);
    // A macro may stand for several arguments, and a template's brackets may hold a comma.
    let has_default = |&parameter: &hlslc_sema::VariableId| unit.program.variables[parameter].initializer.is_some();
    if !parameters.get(arguments.len()..).is_some_and(|rest| rest.iter().all(has_default)) {
        return Vec::new();
    }
    parameters.iter().zip(arguments).filter_map(hint).collect()
}

/// Those of the call whose callee ends at `start`.
pub(crate) fn arguments(text: &str, start: usize) -> Vec<Range<usize>> {
    let mut arguments = Vec::new();
    let mut current: Option<Range<usize>> = None;
    let mut depth = 0;
    for lexeme in
        lexemes(&text[start..]).skip_while(|lexeme| !matches!(lexeme.kind, TokenKind::LParen | TokenKind::Semicolon))
    {
        let was_inside = depth > 0;
        match lexeme.kind {
            TokenKind::LParen | TokenKind::LBracket | TokenKind::LBrace => depth += 1,
            TokenKind::RParen | TokenKind::RBracket | TokenKind::RBrace => depth -= 1,
            _ => {}
        }
        if depth == 0 || depth == 1 && lexeme.kind == TokenKind::Comma {
            arguments.extend(current.take());
        } else if was_inside {
            current.get_or_insert(start + lexeme.range.start..0).end = start + lexeme.range.end;
        }
        if depth == 0 {
            break;
        }
    }
    arguments
}
