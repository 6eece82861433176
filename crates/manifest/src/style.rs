//! The table `format`, which says how `hlslc fmt` and the editor lay code out.

use std::ops::RangeInclusive;

use hlslc_format::{Braces, Indent, Style};
use hlslc_source::Diagnostic;

use crate::table::{Checked, Value, unknown};

const KEYS: [&str; 4] = ["indent", "braces", "width", "blank_lines"];
const BRACES: [(&str, Braces); 3] =
    [("keep", Braces::Keep), ("same-line", Braces::SameLine), ("next-line", Braces::NextLine)];

pub(crate) fn read(value: Value) -> Checked<Style> {
    let mut style = Style::default();
    for pair in value.table()?.pairs {
        match pair.key {
            "indent" if pair.value.string().is_ok_and(|word| word == "tab") => style.indent = Indent::Tab,
            "indent" => {
                let help = |error: Diagnostic| error.with_help("for tabs, write `indent = \"tab\"`");
                style.indent = Indent::Spaces(number(pair.value, 1..=16).map_err(help)?);
            }
            "braces" => style.braces = braces(pair.value)?,
            "width" => style.width = number(pair.value, 20..=10_000)?,
            "blank_lines" => style.blank_lines = number(pair.value, 0..=100)?,
            other => return Err(unknown("key", other, pair.span, &KEYS)),
        }
    }
    Ok(style)
}

fn braces(value: Value) -> Checked<Braces> {
    let name = value.string()?;
    let found = BRACES.iter().find(|known| known.0 == name).map(|known| known.1);
    found.ok_or_else(|| unknown("place for braces", name, value.span(), &BRACES.map(|known| known.0)))
}

fn number(value: Value, allowed: RangeInclusive<usize>) -> Checked<usize> {
    let integer = value.raw().as_integer().and_then(|it| usize::from_str_radix(it.as_str(), it.radix()).ok());
    let message = || format!("expected a number from {} to {}", allowed.start(), allowed.end());
    integer.filter(|integer| allowed.contains(integer)).ok_or_else(|| Diagnostic::error(value.span(), message()))
}
