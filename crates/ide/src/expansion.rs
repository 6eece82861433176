//! What a use of a macro expands to. The preprocessor is run again, with a mark on each side of the use.

use std::ops::Range;

use hlslc::{Emit, Options};

use crate::Workspace;
use crate::hints::arguments;
use crate::lexical::Before;
use crate::unit::Unit;

const START: &str = "__expansion_start__";
const END: &str = "__expansion_end__";
/// A longer expansion is cut.
const MAX_LENGTH: usize = 2000;

impl Workspace {
    /// `name` is the macro's. `None` in a directive, and where the preprocessor fails.
    pub(crate) fn expansion(&self, unit: &Unit, path: &str, name: Range<usize>) -> Option<String> {
        let text = self.text(path)?;
        if Before::new(&text[..name.start]).is_in_directive {
            return None;
        }
        let mut end = name.end;
        // The macro may be the name of another, which takes the arguments.
        if text[end..].trim_start().starts_with('(') {
            end = arguments(&text, end).last().map_or(end, |last| last.end);
            end += text[end..].find(')')? + 1;
        }
        let marked = format!("{} {START} {} {END} {}", &text[..name.start], &text[name.start..end], &text[end..]);
        let options = Options { emit: Emit::Preprocessed, ..unit.context.options.clone() };
        let printed = self.as_if(&[(path, marked.into())], || self.compile(&unit.context.shader, &options))?.text?;
        let lines = printed.split_once(START)?.1.split_once(END)?.0.lines().filter(|line| !line.starts_with("#line"));
        let mut expansion = lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        if expansion.len() > MAX_LENGTH {
            expansion.replace_range(expansion.floor_char_boundary(MAX_LENGTH).., " ...");
        }
        Some(expansion)
    }
}
