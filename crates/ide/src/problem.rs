//! The compiler's diagnostics, each at a place in the file that is being shown.

use std::ops::Range;

use hlslc_source::{Diagnostic, FileRange, Severity, SourceMap, Span};

use crate::files::name_of;
use crate::project::Context;
use crate::unit::place;
use crate::{Place, Workspace};

/// More than this in one file are of no use to anybody.
const MAX_PROBLEMS: usize = 200;
/// How many macros of a nested expansion are shown.
const MAX_EXPANSIONS: usize = 4;
/// How many of a shader's variants are built.
const MAX_BUILDS: usize = 32;

/// A whole compilation that may find more problems.
pub struct Trial(Context);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub range: Range<usize>,
    pub is_error: bool,
    /// What `hlslc explain` takes, or a warning's `-W` flag.
    pub code: Option<String>,
    /// With any help on a second line.
    pub message: String,
    pub related: Vec<(Place, String)>,
    pub fix: Option<QuickFix>,
    /// The variant that it was found in, if the shader has several.
    pub permutation: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QuickFix {
    pub title: String,
    pub range: Range<usize>,
    pub replacement: String,
}

impl Problem {
    /// An error that is about the whole file.
    fn general(message: String) -> Self {
        Self { range: 0..0, is_error: true, code: None, message, related: Vec::new(), fix: None, permutation: None }
    }
}

impl Workspace {
    /// What the front end finds, which is quick enough for every keystroke.
    pub fn problems(&mut self, path: &str) -> Vec<Problem> {
        let mistakes = self.project.manifest_for(path).and_then(Result::err);
        let Some(unit) = self.unit(path) else {
            return mistakes
                .map(|found| problems_in(path, path, &found.diagnostics, &found.sources))
                .unwrap_or_default();
        };
        let mut problems = Vec::new();
        if let Some((mistakes, first)) = mistakes.as_ref().and_then(|found| Some((found, found.diagnostics.first()?))) {
            let related = mistakes.sources.resolve(first.span).and_then(|found| place(&mistakes.sources, found));
            let related = related.map(|place| (place, first.message.clone())).into_iter().collect();
            problems
                .push(Problem { related, ..Problem::general(format!("the manifest is ignored: {}", first.message)) });
        }
        let refusal = self.project.try_chosen(&unit.context.shader).err();
        problems
            .extend(refusal.map(|message| Problem::general(format!("the editor's settings are ignored: {message}"))));
        problems.extend(problems_of(path, &unit.context, &unit.diagnostics, &unit.sources));
        problems
    }

    /// The builds of the file's shader that are worth trying. One with errors is not built, and neither is one
    /// without a stated profile.
    pub fn trials(&mut self, path: &str) -> Vec<Trial> {
        let Some(unit) = self.unit(path).filter(|unit| !unit.has_errors()) else { return Vec::new() };
        if self.project.is_listed(&unit.context.shader) {
            return self.project.sample(&unit.context.shader, &[]).into_iter().take(MAX_BUILDS).map(Trial).collect();
        }
        self.project.settings.profile.iter().map(|_| Trial(unit.context.clone())).collect()
    }

    pub fn trial_problems(&self, path: &str, Trial(context): &Trial) -> Vec<Problem> {
        let output = self.compile(&context.shader, &context.options);
        output.map(|output| problems_of(path, context, &output.diagnostics, &output.sources)).unwrap_or_default()
    }
}

/// A line for each.
pub(crate) fn errors(output: &hlslc::Output) -> impl Iterator<Item = String> {
    output.diagnostics.iter().filter(|it| it.is_error()).map(|error| {
        let place = output.sources.location(error.span).map(|place| format!("{place}: ")).unwrap_or_default();
        format!("{place}error: {}", error.message)
    })
}

fn problems_of(path: &str, context: &Context, diagnostics: &[Diagnostic], sources: &SourceMap) -> Vec<Problem> {
    let shader = if context.shader == path { String::new() } else { format!("{}: ", name_of(&context.shader)) };
    let permutation = context.label.as_ref().map(|label| shader + label);
    let problems = problems_in(path, &context.shader, diagnostics, sources).into_iter();
    problems.map(|problem| Problem { permutation: permutation.clone(), ..problem }).collect()
}

/// `shader` is the main file.
fn problems_in(path: &str, shader: &str, diagnostics: &[Diagnostic], sources: &SourceMap) -> Vec<Problem> {
    diagnostics
        .iter()
        .filter_map(|diagnostic| problem(diagnostic, path, path == shader, sources))
        .take(MAX_PROBLEMS)
        .collect()
}

fn problem(diagnostic: &Diagnostic, path: &str, is_main: bool, sources: &SourceMap) -> Option<Problem> {
    let here = |found: FileRange| (sources.file(found.file).name == path).then_some(found.range);
    let related_at = |found: Option<FileRange>, message: &str| Some((place(sources, found?)?, message.to_owned()));
    let (origin, is_error) = (sources.resolve(diagnostic.span), diagnostic.severity == Severity::Error);
    let mut message = diagnostic.message.clone();
    let mut related = Vec::new();
    let range = match origin.clone().and_then(here) {
        Some(range) => range,
        // An error elsewhere is shown at what in this file led to it. A warning is not worth that.
        None if is_error => {
            let includer = |found: &FileRange| sources.resolve(sources.file(found.file).included_from);
            let notes = diagnostic.notes.iter().filter_map(|note| sources.resolve(note.span));
            let cause = notes.chain(std::iter::successors(origin.clone(), includer)).find_map(here);
            related.extend(related_at(origin, &diagnostic.message));
            if let Some((place, _)) = related.first() {
                message = format!("in {}: {message}", name_of(&place.path));
            }
            cause.or(is_main.then_some(0..0))?
        }
        None => return None,
    };
    let uses = std::iter::successors(Some(diagnostic.span), |&span| Some(sources.expansion(span)?.call));
    let expanded = uses.filter(|&span: &Span| sources.expansion(span).is_some()).take(MAX_EXPANSIONS);
    related.extend(expanded.filter_map(|span| related_at(sources.spelling(span), "expanded from this macro")));
    for note in &diagnostic.notes {
        match related_at(sources.resolve(note.span), &note.message) {
            Some(found) => related.push(found),
            None => message += &format!("\nnote: {}", note.message),
        }
    }
    message.extend(diagnostic.help.iter().map(|help| format!("\nhelp: {help}")));
    let fix = diagnostic.fix.as_ref().and_then(|fix| {
        let range = here(if fix.span.start() == fix.span.end() {
            sources.resolve(fix.span)?
        } else {
            sources.spelling(fix.span)?
        })?;
        let title = format!("{} '{}'", if range.is_empty() { "Insert" } else { "Change to" }, fix.replacement);
        Some(QuickFix { title, range, replacement: fix.replacement.clone() })
    });
    let code =
        diagnostic.group.map(|group| format!("-W{group}")).or(diagnostic.code.map(|code| code.name().to_owned()));
    Some(Problem { range, is_error, code, message, related, fix, permutation: None })
}
