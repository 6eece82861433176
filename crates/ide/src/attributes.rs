//! What the attributes are for.

use std::ops::Range;

use hlslc_preprocess::TokenKind;
use hlslc_sema::AttributeKind;

use crate::Signature;
use crate::lexical::Before;

/// A line for each: its name, the names of its arguments in brackets, a colon, and what it does.
const HELP: &str = include_str!("attributes.txt");

pub(crate) struct AttributeHelp {
    /// Without brackets if it takes no arguments.
    pub usage: &'static str,
    /// Markdown.
    pub purpose: &'static str,
}

/// `name` has its namespace.
pub(crate) fn help(name: &str) -> Option<AttributeHelp> {
    let mut entries = HELP.lines().filter_map(|line| line.split_once(": "));
    let is_named =
        |(usage, _): &(&str, &str)| usage.split('(').next().is_some_and(|own| own.eq_ignore_ascii_case(name));
    entries.find(is_named).map(|(usage, purpose)| AttributeHelp { usage, purpose })
}

/// What stands before the name, such as `vk::`, if the cursor is on an attribute's.
pub(crate) fn attribute_namespace(before: &Before) -> Option<String> {
    let bracket = before.brackets.last().filter(|bracket| bracket.kind == TokenKind::LBracket)?;
    let earlier = |distance| before.spelling(bracket.index.wrapping_sub(distance));
    // A subscript follows an operand. After `]`, only a new line tells `[a] [b]` from `x[a][b]`.
    let starts_line =
        before.text[..before.lexemes[bracket.index].range.start].trim_end_matches([' ', '\t']).ends_with('\n');
    let is_attribute = starts_line || matches!(earlier(1), "" | "[" | ";" | "{" | "}" | "(" | "," | "else" | "struct");
    is_attribute.then(|| if before.back(0) == "::" { format!("{}::", before.back(1)) } else { String::new() })
}

/// The help for the word at `name`, if that stands where an attribute's name does.
pub(crate) fn attribute_at(text: &str, name: Range<usize>) -> Option<AttributeHelp> {
    help(&(attribute_namespace(&Before::new(&text[..name.start]))? + &text[name]))
}

impl AttributeHelp {
    pub fn signature(&self) -> Option<Signature> {
        let (name, arguments) = self.usage.strip_suffix(')')?.split_once('(')?;
        Some(Signature::new(name, arguments.split(", ")))
    }
}

pub(crate) fn public() -> impl Iterator<Item = AttributeKind> {
    AttributeKind::ALL.iter().copied().filter(|kind| kind.is_public())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_attribute_has_help() {
        let lacking: Vec<_> =
            super::public().map(|kind| kind.name()).filter(|name| super::help(name).is_none()).collect();
        assert!(lacking.is_empty(), "attributes.txt lacks {lacking:?}");
    }
}
