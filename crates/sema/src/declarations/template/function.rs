//! Instantiates function templates, of which the stdlib's functions are most.

use super::arguments::Completion;
use super::deduction::{Deduction, Mode};
use super::ordering::most_specialized;
use super::{Arguments, Instance, Pattern, TemplateId, Term, TermBuilder};
use crate::declarations::{Context, Declarer, Entity, Surroundings};
use crate::overload::Call;
use crate::*;
use hlslc_source::Symbol;
use hlslc_syntax::{self as ast, TemplateParamKind};
use std::sync::Arc;

impl Context<'_, '_> {
    /// The instance of `template` that fits `call`, and how much structure the template's parameters have.
    pub fn specialize_for_call(&mut self, template: TemplateId, call: &Call) -> Option<(FunctionId, u32)> {
        let pattern = self.templates[template].first;
        let (mut arguments, specificity) = if pattern.parameters.is_empty() && call.explicit.is_none() {
            (Arguments::new(), 0)
        } else {
            self.within(pattern.at).trial(|mut cx| cx.deduce_from_call(template, call))?
        };
        arguments.extend(call.object.map(|object| Entity::Type(object.into())));
        let instance = Instance { template, arguments };
        if let Some(&known) = self.instances.functions.get(&instance) {
            return Some((known?, specificity));
        }
        let syntax = pattern.function(self.tree());
        let this = call.object.or(self.this_type(syntax, pattern.at.scope));
        let at = self.bind(pattern, &instance.arguments);
        let function =
            self.instantiating(at, call.name.span)?.trial(|cx| Some(Declarer::new(cx).signature(syntax, this)));
        if let Some(function) = function {
            self.db.functions[function].instance = Some(instance.clone());
        }
        self.db.instances.functions.insert(instance, function);
        Some((function?, specificity))
    }

    fn deduce_from_call(&mut self, template: TemplateId, call: &Call) -> Option<(Arguments, u32)> {
        let pattern = self.templates[template].first;
        let terms = self.parameter_terms(template);
        let syntax = self.tree()[pattern.function(self.tree())];
        let result = call.result.map(|result| (TermBuilder::new(self, pattern).of_type(syntax.result), result));
        let mut deduction = Deduction::new(self.fork(), pattern, Mode::Call);
        if !deduction.give(call.explicit.unwrap_or_default()) {
            return None;
        }
        for ((parameter, term), &argument) in syntax.params.into_iter().zip(terms.iter()).zip(call.arguments) {
            if !deduction.match_parameter(parameter, term, argument) {
                return None;
            }
        }
        if let Some((term, result)) = result
            && !deduction.match_result(&term, result)
        {
            return None;
        }
        let specificity = deduction.specificity;
        let deduced = deduction.finish()?;
        if self.env.is_library && deduced.iter().all(Option::is_some) {
            return Some((deduced.into_iter().flatten().collect(), specificity));
        }
        Some((Completion::of_template(self.fork(), template, call.name).fill(&deduced)?, specificity))
    }

    fn parameter_terms(&mut self, template: TemplateId) -> Arc<[Term]> {
        if let Some(terms) = self.instances.parameter_terms.get(&template) {
            return terms.clone();
        }
        let pattern = self.templates[template].first;
        let function = pattern.function(self.tree());
        let terms = TermBuilder::new(self, pattern).parameters(function);
        self.db.instances.parameter_terms.insert(template, terms.clone());
        terms
    }

    /// Of templates that fit a call with `count` arguments equally well, the position of the one that C++ prefers.
    pub fn most_specialized_function(&mut self, templates: &[TemplateId], count: usize) -> Option<usize> {
        let mut given = |template| self.parameter_terms(template).iter().take(count).cloned().collect();
        let terms: Vec<Arc<[Term]>> = templates.iter().map(|&template| given(template)).collect();
        most_specialized(self.fork(), &terms)
    }

    /// Whether `later` declares a template again: they differ only in the names of their parameters.
    pub(in crate::declarations) fn is_same_function_template(&mut self, template: TemplateId, later: Pattern) -> bool {
        let earlier = self.templates[template].first;
        let function = later.function(self.tree());
        let passing = |pattern: Pattern| {
            let tree = self.tree();
            let parameters = tree[tree[pattern.function(tree)].params].iter();
            parameters.map(|parameter| {
                let modifiers = tree[parameter.ty].modifiers;
                let is_out = modifiers.contains(ast::Modifiers::OUT);
                (
                    is_out,
                    is_out && modifiers.contains(ast::Modifiers::IN),
                    modifiers.contains(ast::Modifiers::GROUPSHARED),
                )
            })
        };
        passing(earlier).eq(passing(later))
            && self.parameter_terms(template) == TermBuilder::new(self, later).parameters(function)
            && self.head_terms(earlier) == self.head_terms(later)
    }

    /// The result of a function template, and the type of each template parameter that is a value.
    fn head_terms(&mut self, pattern: Pattern) -> Vec<Option<Term>> {
        let result = self.tree()[pattern.function(self.tree())].result;
        let mut terms = vec![Some(TermBuilder::new(self, pattern).of_type(result))];
        for parameter in pattern.parameters {
            terms.push(match self.tree()[parameter].kind {
                TemplateParamKind::Value { ty, .. } => Some(TermBuilder::new(self, pattern).of_type(ty)),
                TemplateParamKind::Template { params, .. } => Some(Term::Parameter(params.len())),
                TemplateParamKind::Type { .. } => None,
            });
        }
        terms
    }

    /// A function whose arrays lack lengths acts as a template over them. Gives its instance for `arguments`.
    pub fn specialize_lengths(&mut self, function: FunctionId, arguments: &[TypeId]) -> FunctionId {
        let Program { functions, variables, types, .. } = &self.program;
        let declared = &functions[function];
        if !arguments.iter().any(|&ty| matches!(types[ty], Type::Array(..))) {
            return function;
        }
        let pairs = arguments.iter().zip(declared.written_parameters()).enumerate();
        let filled: Vec<_> = pairs
            .filter(|&(_, (&given, &open))| types.fills_length(given, variables[open].ty))
            .map(|(at, (&given, _))| (at, given))
            .collect();
        if filled.is_empty() {
            return function;
        }
        let this = declared.has_this.then(|| variables[declared.parameters[0]].ty);
        let key = (function, filled);
        if let Some(&known) = self.instances.with_lengths.get(&key) {
            return known;
        }
        self.adopt_template_definition(function);
        let source = &self.functions[function];
        let syntax = source.syntax;
        let at = source.surroundings;
        let scope = self.db.scopes.add(Symbol::default(), at.scope);
        self.db.scopes[scope].is_instance = true;
        let instance = Declarer::new(self.within(Surroundings { scope, ..at })).signature(syntax, this);
        let Program { functions, variables, .. } = &mut self.db.program;
        for &(at, ty) in &key.1 {
            variables[functions[instance].written_parameters()[at]].ty = ty;
        }
        self.db.instances.with_lengths.insert(key, instance);
        instance
    }

    /// Points an instance at its template's definition, which may have come after the first declaration.
    pub(in crate::declarations) fn adopt_template_definition(&mut self, function: FunctionId) {
        let Some(instance) = &self.functions[function].instance else { return };
        let pattern = self.templates[instance.template].definition;
        let syntax = pattern.function(self.tree());
        if syntax == self.functions[function].syntax {
            return;
        }
        let arguments = instance.arguments.clone();
        self.db.functions[function].surroundings = self.bind(pattern, &arguments);
        self.db.functions[function].syntax = syntax;
        let tree = &*self.inputs.tree;
        let Program { functions, variables, .. } = &mut self.db.program;
        for (&id, parameter) in functions[function].written_parameters().iter().zip(&tree[tree[syntax].params]) {
            variables[id].name = parameter.name.ident.symbol;
            variables[id].span = parameter.name.ident.span;
            variables[id].is_const = tree[parameter.ty].modifiers.contains(ast::Modifiers::CONST);
        }
    }
}
