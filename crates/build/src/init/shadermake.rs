//! Reads ShaderMake's configuration, in which each line is a shader:
//!
//! ```text
//! passes/blur.hlsl -T cs -E horizontal -D RADIUS={2,4} -D FAST
//! ```
//!
//! What ShaderMake takes from its own command line gets its defaults: shader model 6.5, 16-bit types, and its shifts of registers.

use std::path::Path;

use hlslc::SourceText;

use super::toml::{Recipe, Table};
use super::{Draft, FIRST_MINOR_WITH_SIXTEEN_BITS, SIXTEEN_BITS, Settings, finish};
use crate::Error;

const DEFAULT_MODEL: &str = "6_5";
const SHIFTS: [(char, u32); 4] = [('s', 100), ('t', 200), ('b', 300), ('u', 400)];

struct Line {
    table: Table,
    has_shifts: bool,
}

pub(super) fn draft(file: &Path, sources: &str, mut settings: Settings) -> Result<Draft, Error> {
    let text = SourceText::decode(std::fs::read(file).map_err(Error::io("read", file))?);
    let mut lines = Vec::new();
    // Whether the branch of each open `#if` counts.
    let mut conditions = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let blame = |message: String| Error::Other(format!("{}:{number}: {message}", file.display()));
        let words = split(line);
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] => {}
            ["#ifdef", name] => conditions.push(is_defined(name, &settings)),
            ["#if", value @ ("0" | "1")] => conditions.push(value == "1"),
            ["#else"] | ["#endif"] if conditions.is_empty() => {
                return Err(blame("there is no '#if' before this".into()));
            }
            ["#else"] => conditions.last_mut().into_iter().for_each(|holds| *holds = !*holds),
            ["#endif"] => _ = conditions.pop(),
            [word, ..] if word.starts_with('#') => return Err(blame(format!("ShaderMake has no such '{word}'"))),
            [path, ref options @ ..] if conditions.iter().all(|&holds| holds) => {
                lines.push(read_line(format!("{sources}{}", path.replace('\\', "/")), options).map_err(blame)?);
            }
            _ => {}
        }
    }
    place_shifts(&mut lines, &mut settings);
    let mut tables: Vec<_> = lines.into_iter().map(|line| line.table).collect();
    tell_apart(&mut tables);
    Ok(finish(&settings, &tables, Vec::new()))
}

fn is_defined(name: &str, settings: &Settings) -> bool {
    name == "__spirv__" || settings.defines.iter().any(|define| define.split('=').next() == Some(name))
}

/// The words before any comment. Quotes and braces hold a word together.
fn split(line: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut is_quoted = false;
    let mut is_in_braces = false;
    for character in line.chars() {
        match character {
            '"' => is_quoted = !is_quoted,
            ' ' | '\t' if is_in_braces => {}
            ' ' | '\t' if !is_quoted => words.push(String::new()),
            _ => {
                is_in_braces = character == '{' || is_in_braces && character != '}';
                words.last_mut().expect("there is a word").push(character);
            }
        }
    }
    words.into_iter().filter(|word| !word.is_empty()).take_while(|word| !word.starts_with("//")).collect()
}

fn read_line(path: String, options: &[&str]) -> Result<Line, String> {
    let mut recipe = Recipe::default();
    let mut stage = None;
    let mut entry = "main";
    let mut model = DEFAULT_MODEL;
    let mut has_shifts = true;
    let mut words = options.iter().copied();
    while let Some(word) = words.next() {
        if word == "--noRegShifts" {
            has_shifts = false;
            continue;
        }
        let (option, joined) = match word.split_once('=') {
            Some(pair) if word.starts_with("--") => pair,
            _ if word.starts_with("--") => (word, ""),
            _ => word.split_at_checked(2).unwrap_or((word, "")),
        };
        let value = Some(joined).filter(|joined| !joined.is_empty()).or_else(|| words.next());
        let value = value.ok_or_else(|| format!("'{word}' needs a value"))?;
        match option {
            "-T" | "--profile" => stage = Some(value),
            "-E" | "--entryPoint" => entry = value,
            "-m" | "--shaderModel" => model = value,
            "-D" | "--define" => add_macro(&mut recipe, value),
            "-O" | "--optimization" => {
                recipe.flags.push(if value == "0" { "-Od".into() } else { format!("-O{value}") })
            }
            "-o" | "--output" | "-s" | "--outputSuffix" => recipe.suffix.get_or_insert_default().push_str(value),
            "-X" | "--compilerOptions" => recipe.flags.extend(split(value)),
            "--compilerOptionsSPIRV" => recipe.spirv_flags.extend(split(value)),
            "--compilerOptionsDXIL" | "--compilerDXIL" | "--compilerSPIRV" | "--metalShaderConverterOptions" => {}
            _ => return Err(format!("ShaderMake has no option '{word}'")),
        }
    }
    let profile = format!("{}_{model}", stage.ok_or("this shader has no profile, which '-T' gives")?);
    let parsed = hlslc::parse_profile(&profile).ok_or_else(|| format!("unknown profile '{profile}'"))?;
    if parsed.model.minor >= FIRST_MINOR_WITH_SIXTEEN_BITS {
        recipe.flags.push(SIXTEEN_BITS.into());
    }
    recipe.entries.push((entry.to_owned(), profile));
    Ok(Line { table: Table { files: vec![path], recipe }, has_shifts })
}

fn add_macro(recipe: &mut Recipe, define: &str) {
    match define.strip_suffix('}').and_then(|define| define.split_once("={")) {
        Some((name, values)) => recipe.permutations.push((name.into(), values.split(',').map(Into::into).collect())),
        None => recipe.defines.push(define.into()),
    }
}

/// Shifts that the user gives replace ShaderMake's. They go to the top of the manifest if every shader has them.
fn place_shifts(lines: &mut [Line], settings: &mut Settings) {
    let is_shift = |flag: &String| flag.starts_with("-fvk-") && flag.ends_with("-shift");
    let mut shifts = Vec::new();
    while let Some(at) = settings.flags.iter().position(is_shift) {
        // The settings are checked, so the amount and the space follow.
        shifts.extend(settings.flags.drain(at..at + 3));
    }
    if shifts.is_empty() {
        shifts.extend(
            SHIFTS.iter().flat_map(|(class, by)| [format!("-fvk-{class}-shift"), by.to_string(), "all".into()]),
        );
    }
    if lines.iter().all(|line| line.has_shifts) {
        settings.flags.extend(shifts);
        return;
    }
    for line in lines.iter_mut().filter(|line| line.has_shifts) {
        line.table.recipe.spirv_flags.extend_from_slice(&shifts);
    }
}

/// Lines may differ only in their macros. As permutations of one value, those go into the names of the outputs.
fn tell_apart(tables: &mut [Table]) {
    let name = |table: &Table| (table.files.clone(), table.recipe.entries[0].0.clone(), table.recipe.suffix.clone());
    let names: Vec<_> = tables.iter().map(name).collect();
    for (Table { recipe, .. }, own) in tables.iter_mut().zip(&names) {
        if names.iter().filter(|&other| other == own).count() > 1 {
            for define in recipe.defines.drain(..) {
                let (name, value) = define.split_once('=').unwrap_or((&define, "1"));
                recipe.permutations.push((name.into(), vec![value.into()]));
            }
        }
    }
}
