//! A shader's `filter`, which is an `#if` expression and is evaluated by the preprocessor.

use std::fmt::Write;

use hlslc_preprocess::{Options, Token, TokenKind, preprocess, tokenize};
use hlslc_source::{Diagnostic, FileId, FileKind, Interner, SourceMap, Span};

use crate::Axis;
use crate::table::unknown;

/// Words get numbers from here up, which an axis is unlikely to have as values.
const FIRST_WORD: u64 = 1 << 40;

#[derive(Debug, Clone)]
pub(crate) struct Filter {
    /// A number for each value that is a word, so that `MODE == FAST` compares what it seems to.
    words: String,
    expression: String,
}

impl Filter {
    /// `span` is where `expression` is written, with its quotes.
    pub fn new(expression: &str, span: Span, axes: &[Axis]) -> Result<Self, Diagnostic> {
        let values = axes.iter().flat_map(|axis| axis.values.iter().flatten().map(String::as_str));
        let mut words: Vec<_> = values.filter(|value| is_word(value) && !matches!(*value, "true" | "false")).collect();
        words.sort_unstable();
        words.dedup();
        let numbered = words.iter().zip(FIRST_WORD..).map(|(word, number)| format!("#define {word} {number}\n"));
        let filter = Self { words: numbered.collect(), expression: expression.replace(['\n', '\r'], " ") };

        let known = axes.iter().map(|axis| axis.name.as_str()).chain(words).chain(["defined", "true", "false"]);
        filter.check_names(&known.collect::<Vec<_>>(), span)?;
        // A value that is not a number is the only way for one permutation to fail where another does not.
        for axis in axes {
            for value in axis.values.iter().flatten() {
                let others = axes.iter().filter(|other| other.name != axis.name).map(|other| (&*other.name, "1"));
                filter.evaluate(others.chain([(&*axis.name, &**value)])).map_err(|error| invalid(span, &error))?;
            }
        }
        filter.evaluate(axes.iter().map(|axis| (&*axis.name, "1"))).map_err(|error| invalid(span, &error))?;
        Ok(filter)
    }

    /// A permutation that makes the expression divide by zero does not pass.
    pub fn holds<'a>(&self, defines: impl Iterator<Item = (&'a str, &'a str)>) -> bool {
        self.evaluate(defines).unwrap_or(false)
    }

    fn evaluate<'a>(&self, defines: impl Iterator<Item = (&'a str, &'a str)>) -> Result<bool, String> {
        let mut prelude = self.words.clone();
        defines.for_each(|(name, value)| _ = writeln!(prelude, "#define {name} {value}"));
        let (mut sources, file) = lone_file(format!("#if {}\n1\n#endif", self.expression)).ok_or("it is too long")?;
        let options = Options { prelude: &prelude, ..Options::default() };
        let mut errors = Vec::new();
        let output = preprocess(file, &options, &hlslc::no_includes, &mut sources, &mut Interner::new(), &mut errors);
        match errors.into_iter().find(Diagnostic::is_error) {
            Some(error) => Err(error.message),
            None => Ok(output.tokens.len() > 1),
        }
    }

    /// The preprocessor would take a misspelt name for 0.
    fn check_names(&self, known: &[&str], span: Span) -> Result<(), Diagnostic> {
        let (sources, file) = lone_file(self.expression.clone()).ok_or_else(|| invalid(span, "it is too long"))?;
        let mut names = Interner::new();
        let mut tokens = Vec::new();
        tokenize(file, &sources, &mut names, &mut tokens);
        let is_unknown =
            |token: &&Token| token.kind == TokenKind::Identifier && !known.contains(&token.spelling(&names));
        let Some(token) = tokens.iter().find(is_unknown) else { return Ok(()) };
        // Positions count from 1, which stands for the opening quote. Escapes would shift them.
        let is_verbatim = (span.end() - span.start()) as usize == self.expression.len() + 2;
        let inner = Span::new(span.start() + token.span.start(), span.start() + token.span.end());
        Err(unknown("permutation macro", token.spelling(&names), if is_verbatim { inner } else { span }, known))
    }
}

fn invalid(span: Span, reason: &str) -> Diagnostic {
    Diagnostic::error(span, format!("invalid filter: {reason}"))
}

fn lone_file(text: String) -> Option<(SourceMap, FileId)> {
    let mut sources = SourceMap::new();
    let file = sources.add_file("filter", text.into(), FileKind::User, Span::NONE)?;
    Some((sources, file))
}

pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
