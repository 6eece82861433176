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

/// Splits at white space outside double quotes. A line that starts with `#` is a comment.
///
/// Backslashes are special only before a quote, as on Windows: each pair there stands for one, and one more makes the
/// quote an ordinary character. So paths need no care, and `"dir\\"` ends in one backslash.
fn split(text: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    for line in text.split(['\r', '\n']).filter(|line| !line.trim_start().starts_with('#')) {
        let mut current = None::<String>;
        let mut is_quoted = false;
        let mut backslashes = 0;
        for character in line.chars() {
            if character.is_whitespace() && !is_quoted {
                arguments.extend(current.take());
            } else if character == '"' {
                let argument = current.get_or_insert_default();
                argument.truncate(argument.len() - usize::div_ceil(backslashes, 2));
                if backslashes % 2 == 1 {
                    argument.push('"');
                } else {
                    is_quoted = !is_quoted;
                }
            } else {
                current.get_or_insert_default().push(character);
            }
            backslashes = if character == '\\' { backslashes + 1 } else { 0 };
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

    #[test]
    fn a_quoted_argument_may_be_empty_or_end_in_a_backslash() {
        assert_eq!(super::split(r#"-E "" -I "\\host\dir\\" x"#), ["-E", "", "-I", r"\\host\dir\", "x"]);
    }
}
