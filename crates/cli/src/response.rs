//! Response files: `@file` stands for the arguments in the file.

use std::ffi::OsString;

use crate::files;

const MAX_DEPTH: usize = 16;
const MAX_ARGUMENTS: usize = 1 << 20;

pub fn expand(arguments: impl Iterator<Item = OsString>) -> Result<Vec<String>, String> {
    let mut expanded = Vec::new();
    for argument in arguments {
        let argument = argument.into_string().map_err(|argument| format!("'{}' is not Unicode", argument.display()))?;
        push(argument, 0, &mut expanded)?;
    }
    Ok(expanded)
}

fn push(argument: String, depth: usize, expanded: &mut Vec<String>) -> Result<(), String> {
    match argument.strip_prefix('@') {
        Some(path) if depth == MAX_DEPTH => {
            Err(format!("response file '{path}' is nested more than {MAX_DEPTH} deep, or includes itself"))
        }
        Some(path) if expanded.len() > MAX_ARGUMENTS => {
            Err(format!("more than {MAX_ARGUMENTS} arguments come before response file '{path}'"))
        }
        Some(path) => {
            split(&files::read_input(path)?).into_iter().try_for_each(|inner| push(inner, depth + 1, expanded))
        }
        None => {
            expanded.push(argument);
            Ok(())
        }
    }
}

/// Splits at white space outside double quotes. A backslash escapes only a quote, so Windows paths need no care.
/// A line that starts with `#` is a comment.
fn split(text: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    for line in text.split(['\r', '\n']).filter(|line| !line.trim_start().starts_with('#')) {
        let (mut current, mut is_quoted) = (None::<String>, false);
        let mut characters = line.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\\' if characters.next_if_eq(&'"').is_some() => current.get_or_insert_default().push('"'),
                '"' => is_quoted = !is_quoted,
                _ if character.is_whitespace() && !is_quoted => arguments.extend(current.take()),
                _ => current.get_or_insert_default().push(character),
            }
        }
        arguments.extend(current);
    }
    arguments
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_group_and_backslashes_stay() {
        let arguments = super::split("-I \"C:\\my shaders\\lib\"\r\n# comment\n-DS=\\\"a\\\"  x");
        assert_eq!(arguments, ["-I", "C:\\my shaders\\lib", "-DS=\"a\"", "x"]);
    }
}
