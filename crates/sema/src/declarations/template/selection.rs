//! Chooses the definition that an instance of a struct or variable template is made from: its explicit specialisation,
//! or else the most specialised partial one that fits, or else the primary template.

use super::arguments::Completion;
use super::deduction::{Deduction, Mode};
use super::ordering::most_specialized;
use super::{Arguments, Instance, Partial, Pattern, Variant, complete_arguments, declared_name, own_arguments};
use crate::declarations::{Context, Surroundings};
use crate::error::Error;
use hlslc_source::Span;
use hlslc_syntax::Ident;

pub(super) struct Choice {
    pub variant: Variant,
    pub pattern: Pattern,
    /// For the parameters of `pattern`, which in a specialisation are not those of the template.
    pub arguments: Arguments,
}

/// The use at `span` needs the definition.
pub(super) fn choose_definition(cx: Context, instance: &Instance, span: Span) -> Choice {
    let primary = cx.templates[instance.template].definition;
    let name = Ident { span, ..cx.template_name(instance.template) };
    let mut selection = Selection { cx, instance, name };
    let Some(mut choice) = selection.explicit().or_else(|| selection.partial()) else {
        return Choice { variant: Variant::Primary, pattern: primary, arguments: instance.arguments.clone() };
    };
    // A specialisation may stand outside the template's namespace, and still looks names up there.
    choice.pattern.at = Surroundings { scope: primary.at.scope, ..choice.pattern.at };
    choice
}

struct Selection<'s, 'a> {
    cx: Context<'s, 'a>,
    instance: &'s Instance,
    /// The template's, at the use.
    name: Ident,
}

impl Selection<'_, '_> {
    fn explicit(&mut self) -> Option<Choice> {
        let &pattern = self.cx.templates.explicit.get(&self.instance.canonical())?;
        if pattern.at.position <= self.cx.env.point {
            return Some(Choice { variant: Variant::Explicit, pattern, arguments: Arguments::new() });
        }
        let late = declared_name(self.cx.tree(), pattern.decl)?.ident;
        self.cx.within(pattern.at).report_with(late.span, Error::SpecializedLate(late.symbol), |error| {
            error.with_note(self.name.span, "it is first used here")
        });
        None
    }

    fn partial(&mut self) -> Option<Choice> {
        let mut fitting = Vec::new();
        let mut terms = Vec::new();
        for index in 0..self.cx.templates[self.instance.template].partials.len() {
            let partial = self.cx.templates[self.instance.template].partials[index].clone();
            let Self { instance, name, .. } = *self;
            if partial.since <= self.cx.env.point
                && let Some(arguments) = self.cx.trial(|cx| Selection { cx, instance, name }.arguments_for(&partial))
            {
                fitting.push(Choice { variant: Variant::Partial(index), pattern: partial.pattern, arguments });
                terms.push(partial.terms);
            }
        }
        if fitting.len() <= 1 {
            return fitting.pop();
        }
        let best = most_specialized(self.cx.fork(), &terms).unwrap_or_else(|| {
            self.cx.report(self.name.span, Error::AmbiguousSpecialization(self.name.symbol));
            0
        });
        Some(fitting.swap_remove(best))
    }

    /// The values of a partial specialisation's parameters for which it is the instance. They are deduced, and then
    /// put into its arguments, to check those parts that deduction passes over.
    fn arguments_for(&mut self, partial: &Partial) -> Option<Arguments> {
        let Self { instance, name, .. } = *self;
        let mut deduction = Deduction::new(self.cx.fork(), partial.pattern, Mode::Exact);
        if !deduction.match_all(&partial.terms, &instance.arguments) {
            return None;
        }
        let deduced = deduction.finish()?;
        let arguments = Completion::of_partial(self.cx.fork(), partial.pattern, name).fill(&deduced)?;
        let declared = declared_name(self.cx.tree(), partial.pattern.decl)?;
        let written = own_arguments(self.cx.tree(), declared)?;
        let produced = self
            .cx
            .substitute(partial.pattern, &arguments, name, |mut resolver| resolver.template_entities(written))?;
        let produced = complete_arguments(self.cx.fork(), instance.template, &produced, name)?;
        let is_same = produced.iter().zip(&instance.arguments).all(|(one, other)| one.canonical() == other.canonical());
        is_same.then_some(arguments)
    }
}
