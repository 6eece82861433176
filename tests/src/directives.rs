//! Finds the `// name: text` comments of a test file.

use std::path::{Path, PathBuf};

use crate::Result;

/// The directives that say what to do.
const COMMANDS: &[&str] = &["compile", "run", "flags"];
/// Those that only a `compile` line looks at.
const FOR_COMPILE: &[&str] = &["error", "warning", "fails", "check", "absent"];
/// Those that only a `run` line looks at.
const FOR_RUN: &[&str] = &[
    "dispatch",
    "draw",
    "tolerance",
    "target",
    "counter",
    "element",
    "image",
    "format",
    "sampler",
    "data",
    "noise",
    "expect",
    "heap",
    "record",
    "address",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Spirv,
    Dxil,
}

impl Target {
    pub const ALL: [Self; 2] = [Self::Spirv, Self::Dxil];

    pub fn name(self) -> &'static str {
        match self {
            Self::Spirv => "spirv",
            Self::Dxil => "dxil",
        }
    }
}

pub struct Directive {
    pub name: &'static str,
    pub text: String,
    /// From 1.
    pub line: usize,
}

impl Directive {
    /// The directive that a comment gives for `target`, if it gives one.
    ///
    /// A comment that starts with one word and a colon is meant as a directive, so an unknown word is an error:
    /// a misspelt expectation would otherwise check nothing. Prose is told apart by its capital, as in `Note: ...`.
    fn parse(comment: &str, line: usize, target: Target) -> Result<Option<Self>> {
        let Some((head, text)) = comment.split_once(':') else { return Ok(None) };
        let (word, only_target) = match head.trim().strip_suffix(')').and_then(|head| head.split_once('(')) {
            Some((word, only_target)) => (word.trim_end(), Some(only_target)),
            None => (head.trim(), None),
        };
        let mut names = COMMANDS.iter().chain(FOR_COMPILE).chain(FOR_RUN);
        let Some(name) = names.find(|name| name.eq_ignore_ascii_case(word)) else {
            let is_one_word = word.bytes().all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'-' | b'_'));
            let is_prose = word.starts_with(char::is_uppercase) && !word.starts_with("CHECK");
            if word.is_empty() || !is_one_word || is_prose {
                return Ok(None);
            }
            return Err(format!("unknown directive '{word}'; start a remark with a capital").into());
        };
        if word != *name {
            return Err(format!("the directive '{word}' is spelt '{name}'").into());
        }
        match only_target {
            Some(other) if Target::ALL.iter().all(|target| target.name() != other) => {
                Err(format!("unknown target '{other}'; there are spirv and dxil").into())
            }
            Some(other) if other != target.name() => Ok(None),
            _ => Ok(Some(Self { name, text: text.trim().to_owned(), line })),
        }
    }

    /// The command that looks at this directive, unless it is a command itself.
    fn command(&self) -> Option<&'static str> {
        let mut commands = [("compile", FOR_COMPILE), ("run", FOR_RUN)].into_iter();
        commands.find(|(_, names)| names.contains(&self.name)).map(|(command, _)| command)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split_whitespace()
    }
}

/// A test as one target sees it.
pub struct TestFile {
    pub path: PathBuf,
    pub target: Target,
    pub lines: Vec<String>,
    pub directives: Vec<Directive>,
}

impl TestFile {
    pub fn read(path: &Path, target: Target) -> Result<Self> {
        let lines: Vec<_> = String::from_utf8_lossy(&std::fs::read(path)?).lines().map(str::to_owned).collect();
        let mut directives = Vec::new();
        for (text, line) in lines.iter().zip(1..) {
            for comment in text.split("//").skip(1) {
                let directive = Directive::parse(comment, line, target);
                directives.extend(directive.map_err(|error| format!("line {line}: {error}"))?);
            }
        }
        Ok(Self { path: path.to_owned(), target, lines, directives })
    }

    /// Reads a test as each target that it has a `compile` or `run` line for sees it.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let files = Target::ALL.into_iter().map(|target| Self::read(path, target)).collect::<Result<Vec<_>>>()?;
        for directive in files.iter().flat_map(|file| &file.directives) {
            let Some(command) = directive.command() else { continue };
            let is_used = |file: &Self| {
                let applies = file.all(directive.name).any(|own| own.line == directive.line);
                applies && file.all(command).next().is_some()
            };
            if !files.iter().any(is_used) {
                let Directive { line, name, .. } = directive;
                return Err(format!("line {line}: '{name}' has no effect without a `// {command}:` line").into());
            }
        }
        let files: Vec<_> = files.into_iter().filter(Self::has_work).collect();
        if files.is_empty() {
            return Err("the file has no `// compile:` or `// run:` line".into());
        }
        Ok(files)
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Directive> {
        self.directives.iter().filter(move |directive| directive.name == name)
    }

    pub fn has_work(&self) -> bool {
        self.all("compile").chain(self.all("run")).next().is_some()
    }

    /// The arguments of a `compile` or `run` line, and then those of every `flags` line.
    pub fn arguments(&self, command: &Directive) -> Vec<String> {
        command.words().chain(self.all("flags").flat_map(Directive::words)).map(str::to_owned).collect()
    }

    /// The line of code that a directive is about: its own, or the next if it stands alone.
    pub fn subject_line(&self, directive: &Directive) -> usize {
        directive.line
            + self.lines[directive.line - 1..].iter().take_while(|it| it.trim_start().starts_with("//")).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names of the directives that SPIR-V sees in `text`, or what is wrong with it.
    fn read(text: &str) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        match TestFile::read_all(file.path()) {
            Ok(files) => files[0].directives.iter().map(|directive| directive.name).collect::<Vec<_>>().join(" "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn prose_and_the_other_target_are_passed_over() {
        let text = "// compile: a\n// Note: b\n// as in c: d\n// check(dxil): e // absent(spirv): f";
        assert_eq!(read(text), "compile absent");
    }

    #[test]
    fn a_misspelt_directive_is_an_error() {
        assert!(read("// run: a\n// expects: 1").starts_with("line 2: unknown directive 'expects'"));
        assert!(read("// compile: a\n// CHECK-NEXT: b").starts_with("line 2: unknown directive 'CHECK-NEXT'"));
        assert!(read("// compile: a\n// Error: b").starts_with("line 2: the directive 'Error' is spelt 'error'"));
        assert!(read("// compile: a\n// check(spv): b").starts_with("line 2: unknown target 'spv'"));
    }

    #[test]
    fn a_directive_that_nothing_looks_at_is_an_error() {
        assert!(read("// run: a\n// check: b").starts_with("line 2: 'check' has no effect"));
        assert!(read("// compile(spirv): a\n// check(dxil): b").starts_with("line 2: 'check' has no effect"));
        assert!(read("// compile: a\n// expect: 1").starts_with("line 2: 'expect' has no effect"));
    }
}
