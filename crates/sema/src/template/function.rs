//! Function templates, of which the stdlib's functions are most.

use super::deduction::Deduction;
use super::{Instance, Pattern, TemplateId};
use crate::checker::Checker;
use crate::error::Error;
use crate::lookup::Wanted;
use crate::overload::Call;
use crate::scope::{Callable, Entity, ScopeId};
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::{self as ast, DeclKind};
use smallvec::SmallVec;

impl Checker<'_> {
    fn function_syntax(&self, pattern: Pattern) -> ast::Id<ast::Function> {
        match self.tree[pattern.decl].kind {
            DeclKind::Function(function) => function,
            _ => unreachable!("only function templates are among overloads"),
        }
    }

    pub fn syntax_of(&self, callable: Callable) -> ast::Id<ast::Function> {
        match callable {
            Callable::Function(function) => self.functions[function].syntax,
            Callable::Template(template) => self.function_syntax(self.templates.all[template].first),
        }
    }

    pub(super) fn function_template(&mut self, pattern: Pattern, id: ast::Id<ast::Function>) {
        let name = self.tree[id].name;
        match name.path.map_or(Some(None), |path| self.qualifier(self.tree[path], None)) {
            Some(Some(home)) => self.define_template_outside(Pattern { scope: home, ..pattern }, home),
            Some(None) if !self.redeclare_template(pattern, pattern.scope) => {
                self.check_operator(name.ident, self.this_type(id, pattern.scope).is_some());
                let template = self.templates.add(pattern.parameters, pattern.decl, pattern.scope);
                self.note(name.ident, Item::FunctionTemplate(id), true);
                self.add_overload(pattern.scope, name.ident, Callable::Template(template));
            }
            Some(None) | None => {}
        }
    }

    pub(super) fn define_template_outside(&mut self, pattern: Pattern, home: ScopeId) {
        if !self.redeclare_template(pattern, home) {
            let name = self.tree[self.function_syntax(pattern)].name.ident;
            self.report(name.span, Error::NoMatchingDeclaration(name.symbol));
        }
    }

    /// Joins `pattern` to an earlier declaration in `home`, if there is one that looks the same.
    fn redeclare_template(&mut self, pattern: Pattern, home: ScopeId) -> bool {
        let function = self.tree[self.function_syntax(pattern)];
        let Some(Entity::Functions(set)) = self.scopes.get(home, function.name.ident.symbol) else { return false };
        // Parameters' types are compared by the kind of their syntax, since they may use other names.
        let outline = |pattern: Pattern| {
            let function = self.tree[self.function_syntax(pattern)];
            let types = self.tree[function.params].iter().map(|parameter| match self.tree[parameter.ty].kind {
                ast::TypeSpecKind::Numeric(keyword, shape) => (Some((keyword, shape)), None),
                ast::TypeSpecKind::Named(path) => {
                    (None, path.segments.last().and_then(|last| self.tree[last].args).map(|list| list.len()))
                }
                _ => (None, None),
            });
            (pattern.parameters.len(), function.is_const, types.collect::<Vec<_>>())
        };
        let earlier = self.scopes.overloads[set].iter().find_map(|&callable| {
            let Callable::Template(template) = callable else { return None };
            let earlier = self.templates.all[template].pattern;
            let is_open = function.body.is_none() != self.tree[self.function_syntax(earlier)].body.is_none();
            (is_open && outline(earlier) == outline(pattern)).then_some(template)
        });
        if let Some(template) = earlier.filter(|_| function.body.is_some()) {
            self.templates.all[template].pattern = pattern;
        }
        earlier.is_some()
    }

    /// `template <> float f<float>(float x) {}`.
    pub(super) fn specialize_function(&mut self, id: ast::Id<ast::Function>) -> Option<()> {
        let name = self.tree[id].name;
        let home = name.path.map_or(Some(None), |path| self.qualifier(self.tree[path], None))?;
        let explicit = self.template_arguments(self.own_arguments(name).unwrap_or_default())?;
        let explicit: SmallVec<[Entity; 3]> = explicit.into_iter().map(|(entity, _)| entity).collect();
        let Entity::Functions(set) = self.require(home, name.ident, Wanted::Anything)? else {
            self.report(name.ident.span, Error::NotA(name.ident.symbol, "a function template"));
            return None;
        };
        // A specialisation's body is checked where it stands, even in a struct that is an instance.
        let scope = self.scopes.add(Default::default(), home.unwrap_or(self.context.scope));
        self.scopes[scope].is_instance = self.owner().is_some();
        self.within(scope, |checker| {
            let declared = checker.signature(id, None);
            let parameters = checker.program.functions[declared].parameters.iter();
            let arguments: Vec<_> = parameters.map(|&parameter| checker.program.variables[parameter].ty).collect();
            let sets = SmallVec::new();
            let call = Call {
                name: name.ident,
                sets,
                object: None,
                is_object_const: false,
                explicit: Some(&explicit),
                arguments: &arguments,
            };
            let matches = checker.scopes.overloads[set].clone().into_iter().filter_map(|callable| {
                let found = match callable {
                    Callable::Function(function) => (function, 0),
                    Callable::Template(template) => checker.specialize_for_call(template, &call)?,
                };
                checker.same_parameters(found.0, declared).then_some((
                    matches!(callable, Callable::Template(_)),
                    found.1,
                    found.0,
                ))
            });
            match matches.max_by_key(|&(is_template, specificity, _)| (is_template, specificity)) {
                Some((.., instance)) => checker.redeclare(instance, declared),
                None => checker.report(name.ident.span, Error::NoMatchingDeclaration(name.ident.symbol)),
            }
        });
        Some(())
    }

    /// The instance of `template` that fits `call`, and how specific the template is.
    pub fn specialize_for_call(&mut self, template: TemplateId, call: &Call) -> Option<(FunctionId, u32)> {
        let pattern = self.templates.all[template].first;
        let syntax = self.function_syntax(pattern);
        let (mut arguments, specificity) = match (pattern.parameters.is_empty(), call.explicit) {
            (true, None) => (SmallVec::new(), 0),
            _ => {
                self.within(pattern.scope, |checker| checker.trial(|checker| checker.deduce_from_call(pattern, call)))?
            }
        };
        arguments.extend(call.object.map(|object| Entity::Type(object.into())));
        let instance = Instance { template, arguments };
        if let Some(&known) = self.templates.functions.get(&instance) {
            return Some((known?, specificity));
        }
        let (scope, this) =
            (self.bind(pattern, &instance.arguments), call.object.or(self.this_type(syntax, pattern.scope)));
        let signature = |checker: &mut Self| checker.trial(|checker| Some(checker.signature(syntax, this)));
        let function = self.instantiating(scope, call.name.span, signature).flatten();
        if let Some(function) = function {
            self.functions[function].instance = Some(instance.clone());
        }
        self.templates.functions.insert(instance, function);
        Some((function?, specificity))
    }

    fn deduce_from_call(&mut self, pattern: Pattern, call: &Call) -> Option<(super::Arguments, u32)> {
        let parameters: SmallVec<[ast::Variable; 4]> =
            self.tree[self.tree[self.function_syntax(pattern)].params].into();
        let mut deduction = Deduction::new(self, pattern);
        deduction.give(call.explicit.unwrap_or_default())?;
        for (parameter, &argument) in parameters.into_iter().zip(call.arguments) {
            deduction.match_parameter(parameter, argument)?;
        }
        let specificity = deduction.specificity;
        let deduced = deduction.finish()?;
        let arguments = match self.context.is_library && deduced.iter().all(Option::is_some) {
            true => deduced.into_iter().flatten().collect(),
            false => self.complete_arguments(pattern, &deduced, call.name)?,
        };
        Some((arguments, specificity))
    }

    /// A function whose arrays lack lengths acts as a template over them. Gives its instance for `arguments`.
    pub fn specialize_lengths(&mut self, function: FunctionId, arguments: &[TypeId]) -> FunctionId {
        let Function { has_this, parameters, .. } = &self.program.functions[function];
        let written = parameters[usize::from(*has_this)..].iter().map(|&id| self.program.variables[id].ty);
        let pairs = arguments.iter().copied().zip(written).enumerate();
        let filled: Vec<_> = pairs
            .filter(|&(_, (given, open))| self.program.types.fills_length(given, open))
            .map(|(at, (given, _))| (at, given))
            .collect();
        if filled.is_empty() {
            return function;
        }
        let this = has_this.then(|| self.program.variables[parameters[0]].ty);
        let key = (function, filled);
        if let Some(&known) = self.templates.with_lengths.get(&key) {
            return known;
        }
        self.adopt_template_definition(function);
        let scope = self.scopes.add(Default::default(), self.functions[function].scope);
        self.scopes[scope].is_instance = true;
        let instance = self.within(scope, |checker| checker.signature(checker.functions[function].syntax, this));
        for &(at, ty) in &key.1 {
            self.program.variables[self.program.functions[instance].written_parameters()[at]].ty = ty;
        }
        self.templates.with_lengths.insert(key, instance);
        instance
    }

    /// Points an instance at its template's definition, which may have come after the first use.
    pub fn adopt_template_definition(&mut self, function: FunctionId) {
        let Some(instance) = self.functions[function].instance.clone() else { return };
        let pattern = self.templates.all[instance.template].pattern;
        let syntax = self.function_syntax(pattern);
        if syntax != self.functions[function].syntax {
            let scope = self.bind(pattern, &instance.arguments);
            (self.functions[function].syntax, self.functions[function].scope) = (syntax, scope);
        }
    }

    /// Notes a use of `function`, whose body must then be checked if it comes from a template.
    pub fn request_body(&mut self, function: FunctionId, span: Span) {
        let state = &mut self.functions[function];
        if self.program.functions[function].is_library
            || !self.scopes[state.scope].is_instance
            || !state.origin.is_none()
        {
            return;
        }
        (state.origin, state.depth) = (self.context.origin.or(span), self.context.depth + 1);
        if self.instantiating(self.context.scope, span, |_| ()).is_some() {
            match self.functions[function].deduces_result {
                true => self.check_body(function),
                false => self.templates.pending.push(function),
            }
        }
    }

    pub fn check_instances(&mut self) {
        while !self.templates.pending.is_empty() {
            std::mem::take(&mut self.templates.pending).into_iter().for_each(|function| self.check_body(function));
        }
    }
}
