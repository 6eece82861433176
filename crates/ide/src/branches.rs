//! Finds a variant that compiles a branch which the chosen one skips, so that the editor can answer there too.
//!
//! The conditional directives cut a file into branches, which are known by their number and so survive typing. Each
//! variant that is tried tells of all the branches at once, and that is remembered until a directive changes.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::Workspace;
use crate::lexical::{Directive, directives, is_word_character};
use crate::project::Context;
use crate::unit::{Unit, is_compiled};

/// How many variants are tried for one branch, and how many of those may be of other shaders.
const MAX_TRIED: usize = 128;
const MAX_SHADERS: usize = 48;

/// What is known of one file's branches.
pub(crate) struct Survey {
    /// The text of its directives, on which the rest depends.
    directives: String,
    /// Each variant, the chosen one first, and whether it compiles what follows each directive.
    tried: Vec<(Context, Vec<bool>)>,
    /// The branches that have been searched for in vain.
    dead: FxHashSet<usize>,
}

impl Workspace {
    /// A unit that compiles the place, or else the chosen one.
    pub(crate) fn unit_at(&mut self, path: &str, offset: usize) -> Option<Rc<Unit>> {
        let context = self.context_at(path, offset)?;
        if self.context(path)?.is_same(&context) {
            return self.unit(path);
        }
        let is_known = |unit: &Rc<Unit>| {
            unit.context.is_same(&context) && unit.context.options.analyzed_file == context.options.analyzed_file
        };
        if !self.other_unit.as_ref().is_some_and(is_known) {
            self.other_unit = self.check(context).map(Rc::new);
        }
        self.other_unit.clone()
    }

    /// That of [`Workspace::unit_at`], without checking the latest text if it is known.
    pub(crate) fn context_at(&mut self, path: &str, offset: usize) -> Option<Context> {
        let text = self.text(path)?;
        let directives: Vec<_> = directives(&text).collect();
        let passed = directives.partition_point(|directive| directive.end <= offset);
        let macros = macros_of_conditions(&directives[..passed]);
        if macros.is_empty() {
            return self.context(path);
        }
        let spelled: String = directives.iter().flat_map(|directive| [directive.name, directive.rest]).collect();
        let mut survey = match self.surveys.remove(path).filter(|survey| survey.directives == spelled) {
            Some(survey) => survey,
            None => {
                let chosen = self.unit(path)?;
                let tried = vec![(chosen.context.clone(), activity(&chosen, path, &directives))];
                Survey { directives: spelled, tried, dead: FxHashSet::default() }
            }
        };
        let branch = passed - 1;
        if !survey.tried.iter().any(|tried| tried.1[branch]) && survey.dead.insert(branch) {
            for context in self.candidates(path, &survey.tried[0].0, &macros) {
                if survey.tried.iter().any(|tried| tried.0.is_same(&context)) {
                    continue;
                }
                let Some(unit) = self.check(context.focused_on(path)) else { continue };
                let compiled = activity(&unit, path, &directives);
                let is_found = compiled[branch];
                survey.tried.push((unit.context, compiled));
                if is_found {
                    break;
                }
            }
        }
        let context = survey.tried.iter().find(|tried| tried.1[branch]).unwrap_or(&survey.tried[0]).0.clone();
        self.surveys.insert(path.to_owned(), survey);
        Some(context)
    }

    /// The likeliest first: the chosen shader's variants, then the other shaders as they are, and then their variants.
    fn candidates(&mut self, path: &str, chosen: &Context, macros: &[&str]) -> Vec<Context> {
        let mut candidates = self.project.sample(&chosen.shader, macros);
        if chosen.shader != path {
            let mut shaders = self.project.includers(path);
            let mentions = |shader: &str| {
                self.text(shader).map_or(0, |text| macros.iter().filter(|&it| text.contains(it)).count())
            };
            shaders.sort_by_cached_key(|shader| std::cmp::Reverse(mentions(shader)));
            shaders.truncate(MAX_SHADERS);
            candidates.truncate(MAX_TRIED - shaders.len());
            let samples: Vec<_> = shaders.iter().map(|shader| self.project.sample(shader, macros)).collect();
            let rounds = (0..MAX_TRIED).flat_map(|round| samples.iter().filter_map(move |sample| sample.get(round)));
            candidates.extend(rounds.take(MAX_TRIED).cloned());
        }
        candidates.truncate(MAX_TRIED);
        candidates
    }
}

fn activity(unit: &Unit, path: &str, directives: &[Directive]) -> Vec<bool> {
    let readings = unit.skipped_in(path);
    directives.iter().map(|directive| is_compiled(&readings, directive.end)).collect()
}

/// The words in the conditions that are still open after `directives`, and in their earlier branches.
fn macros_of_conditions<'a>(directives: &[Directive<'a>]) -> Vec<&'a str> {
    let mut open: Vec<Vec<&str>> = Vec::new();
    for directive in directives {
        match (directive.name, open.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => open.push(vec![directive.rest]),
            ("elif", Some(conditions)) => conditions.push(directive.rest),
            ("endif", _) => _ = open.pop(),
            _ => {}
        }
    }
    let words = open.into_iter().flatten().flat_map(|condition| condition.split(|it| !is_word_character(it)));
    words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()) && *word != "defined").collect()
}
