//! Finds the `// name: text` comments of a test file.

use std::path::{Path, PathBuf};

use crate::Result;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "compile", "run", "flags",
    "error", "warning", "fails", "check", "absent",
    "dispatch", "draw", "tolerance", "target", "counter", "element", "image", "format", "sampler", "data", "expect",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Spirv,
    Dxil,
}

impl Target {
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
        let comments =
            lines.iter().zip(1..).flat_map(|(text, line)| text.split("//").skip(1).map(move |it| (it, line)));
        let suffix = format!("({})", target.name());
        let directives = comments.filter_map(|(comment, line)| {
            let (name, text) = comment.trim_start().split_once(':')?;
            let name = NAMES.iter().find(|&&known| known == name.strip_suffix(&suffix).unwrap_or(name))?;
            Some(Directive { name, text: text.trim().to_owned(), line })
        });
        let directives = directives.collect();
        Ok(Self { path: path.to_owned(), target, lines, directives })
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
