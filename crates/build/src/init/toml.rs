//! The text of a manifest.

use std::fmt::Write;

use super::Settings;

/// A list that is longer than this gets a line for each item.
const LONGEST_LINE: usize = 100;

/// One `[[shader]]`.
pub(super) struct Table {
    pub files: Vec<String>,
    pub recipe: Recipe,
}

/// How files are compiled.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Recipe {
    /// Names and profiles.
    pub entries: Vec<(String, String)>,
    pub flags: Vec<String>,
    pub spirv_flags: Vec<String>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub permutations: Vec<(String, Vec<String>)>,
    pub suffix: Option<String>,
}

pub(super) fn manifest(settings: &Settings, tables: &[Table]) -> String {
    let mut text = String::from("targets = [\"spirv\"]  # or \"dxil\", or both\noutput = \"build/shaders\"\n");
    write_strings(&mut text, "include", &settings.include);
    text.push_str("# Every shader is built for this version of Vulkan.\n");
    write_flags(&mut text, "spirv.flags", &settings.spirv_flags());
    write_defines(&mut text, &settings.defines);
    text.push_str("\n# `hlslc build --config debug`, or CMake's Debug.\n[configuration.debug]\nflags = [\"-Zi\"]\n");
    text.push_str("\n[configuration.release]\n");
    for Table { files, recipe } in tables {
        text.push_str("\n[[shader]]\n");
        write_strings(&mut text, "path", &files.iter().map(|file| as_pattern(file)).collect::<Vec<_>>());
        write_recipe(&mut text, recipe);
    }
    text
}

fn write_recipe(text: &mut String, recipe: &Recipe) {
    match &recipe.entries[..] {
        [(name, profile)] if name == "main" => _ = writeln!(text, "profile = \"{profile}\""),
        entries => {
            let pairs: Vec<_> =
                entries.iter().map(|(name, profile)| format!("{} = \"{profile}\"", key(name))).collect();
            _ = writeln!(text, "entries = {{ {} }}", pairs.join(", "));
        }
    }
    write_strings(text, "suffix", recipe.suffix.as_slice());
    write_flags(text, "flags", &recipe.flags);
    write_flags(text, "spirv.flags", &recipe.spirv_flags);
    write_defines(text, &recipe.defines);
    for (name, values) in &recipe.permutations {
        let values: Vec<_> = values.iter().map(|value| macro_value(value)).collect();
        _ = writeln!(text, "permutations.{} = [{}]", key(name), values.join(", "));
    }
}

/// Of two with one name, the later counts.
fn write_defines(text: &mut String, defines: &[String]) {
    let pairs: Vec<_> = defines.iter().map(|define| define.split_once('=').unwrap_or((define, "1"))).collect();
    for (index, (name, value)) in pairs.iter().enumerate() {
        if pairs[index + 1..].iter().all(|later| later.0 != *name) {
            _ = writeln!(text, "defines.{} = {}", key(name), macro_value(value));
        }
    }
}

fn write_strings(text: &mut String, key: &str, strings: &[String]) {
    match strings {
        [only] => _ = writeln!(text, "{key} = {}", quote(only)),
        _ => write_list(text, key, strings.iter().map(|string| quote(string)).collect()),
    }
}

/// A flag and its values stay on one line.
fn write_flags(text: &mut String, key: &str, flags: &[String]) {
    let row = |words: &[String]| words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(", ");
    write_list(text, key, flags.chunk_by(|_, next| !next.starts_with('-')).map(row).collect());
}

fn write_list(text: &mut String, key: &str, items: Vec<String>) {
    let line = format!("{key} = [{}]", items.join(", "));
    if line.len() > LONGEST_LINE {
        _ = writeln!(text, "{key} = [\n    {},\n]", items.join(",\n    "));
    } else if !items.is_empty() {
        _ = writeln!(text, "{line}");
    }
}

/// A pattern that matches `file` alone.
fn as_pattern(file: &str) -> String {
    file.chars().map(|it| if "*?[]{}".contains(it) { format!("[{it}]") } else { it.into() }).collect()
}

fn macro_value(value: &str) -> String {
    if value.parse::<i64>().is_ok_and(|number| number.to_string() == value) { value.into() } else { quote(value) }
}

/// JSON's strings are TOML's too.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    if name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') { name.into() } else { quote(name) }
}
