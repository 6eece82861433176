//! Declares function templates, and their specialisations.

use super::Declarer;
use crate::declarations::template::{Pattern, own_arguments};
use crate::declarations::{Arguments, Callable, Entity, ScopeId, Surroundings, TemplateId, Wanted};
use crate::error::Error;
use crate::overload::{Call, Candidates};
use crate::resolver::Search;
use crate::*;
use hlslc_source::Symbol;
use hlslc_syntax::{self as ast, DeclKind};

const MATRIX_LENGTH: &str = "__builtin_spv_CooperativeMatrixLengthKHR";

impl Declarer<'_, '_> {
    pub(super) fn function_template(&mut self, pattern: Pattern, id: ast::Id<ast::Function>) {
        let name = self.cx.tree()[id].name;
        // DXC's own copy of the header of cooperative matrices declares this builtin, which the stdlib defines.
        if self.cx.tree()[id].body.is_none() && self.cx.names().name(name.ident.symbol) == MATRIX_LENGTH {
            return;
        }
        match self.resolver().scope_of_declaration(name) {
            Some(Search::In(owner_scope)) => {
                let at = Surroundings { scope: owner_scope, ..pattern.at };
                self.define_template_outside(Pattern { at, ..pattern }, owner_scope);
            }
            Some(Search::Outwards) => {
                let candidates = self.namesakes(pattern, pattern.at.scope);
                match candidates.into_iter().find(|&earlier| self.cx.is_same_function_template(earlier, pattern)) {
                    Some(earlier) => self.redeclare_template(earlier, pattern, name.ident),
                    None => {
                        self.check_operator(name.ident, self.cx.this_type(id, pattern.at.scope).is_some());
                        let template = self.cx.db.templates.add(pattern);
                        self.cx.note(name.ident, Item::FunctionTemplate(id), true);
                        self.add_overload(name.ident, Callable::Template(template));
                    }
                }
            }
            None => {}
        }
    }

    /// The function templates in `owner_scope` that have the name of `pattern` and as many parameters of each kind.
    fn namesakes(&self, pattern: Pattern, owner_scope: ScopeId) -> Vec<TemplateId> {
        let tree = self.cx.tree();
        let outline = |pattern: Pattern| {
            let function = tree[pattern.function(tree)];
            (pattern.parameters.len(), function.params.len(), function.is_const)
        };
        let name = tree[pattern.function(tree)].name.ident.symbol;
        let Some(Entity::Functions(set)) = self.cx.scopes.member(owner_scope, name) else { return Vec::new() };
        let templates = self.cx.scopes.overloads[set].callables().filter_map(|callable| match callable {
            Callable::Template(template) => Some(template),
            Callable::Function(_) => None,
        });
        templates.filter(|&template| outline(self.cx.templates[template].first) == outline(pattern)).collect()
    }

    pub(super) fn define_template_outside(&mut self, pattern: Pattern, owner_scope: ScopeId) {
        let name = self.cx.tree()[pattern.function(self.cx.tree())].name.ident;
        let mut candidates = self.namesakes(pattern, owner_scope);
        // Outside its struct, a type may be spelt in another way, so a lone candidate is taken as it is.
        if candidates.len() > 1 {
            candidates.retain(|&earlier| self.cx.is_same_function_template(earlier, pattern));
        }
        match candidates[..] {
            // `template <> template <typename U> void S<int>::f(U) {}` replaces what the template of `S` gave.
            [earlier] if self.cx.scopes[owner_scope].is_instance => self.cx.db.templates[earlier].definition = pattern,
            [earlier] => self.redeclare_template(earlier, pattern, name),
            _ => self.cx.report(name.span, Error::NoMatchingDeclaration(name.symbol)),
        }
    }

    fn redeclare_template(&mut self, template: TemplateId, pattern: Pattern, name: ast::Ident) {
        let definition = self.definition_among(self.cx.templates[template].definition, pattern, name);
        self.cx.db.templates[template].definition = definition;
        self.cx.db.templates[template].redeclarations.push(pattern);
    }

    /// `template <> float f<float>(float x) {}`.
    pub(super) fn specialize_function(&mut self, id: ast::Id<ast::Function>) {
        if let Some((instance, declared)) = self.named_instance(id) {
            let scope = self.cx.functions[declared].surroundings.scope;
            self.inside(scope).redeclare(instance, declared);
        }
    }

    /// `template float f<float>(float);` has the instance checked, though nothing may use it.
    pub(super) fn explicit_instantiation(&mut self, decl: ast::DeclId) {
        let ast::Decl { kind, span } = self.cx.tree()[decl];
        match kind {
            DeclKind::Function(id)
                if let Some((instance, _)) = self.named_instance(id)
                    && !self.cx.program.functions[instance].is_library =>
            {
                self.cx.request_body(instance, span)
            }
            DeclKind::Struct(id) if let Some(path) = self.cx.tree()[id].name.path => {
                let path = self.cx.tree()[path];
                let mut resolver = self.resolver();
                let Some((template, last)) = resolver.type_entity(path) else { return };
                if let Some(Entity::Type(instance)) = resolver.apply_arguments(template, last) {
                    self.cx.require_complete(instance.ty, span);
                }
            }
            _ => {}
        }
    }

    /// The instance that a specialisation or an explicit instantiation names, and a function with the signature that
    /// it spells out.
    fn named_instance(&mut self, id: ast::Id<ast::Function>) -> Option<(FunctionId, FunctionId)> {
        let name = self.cx.tree()[id].name;
        let written = own_arguments(self.cx.tree(), name).unwrap_or_default();
        let search = self.resolver().scope_of_declaration(name)?;
        let explicit = self.resolver().template_entities(written)?;
        let Entity::Functions(set) = self.resolver().require(search, name.ident, Wanted::Anything)? else {
            self.cx.report(name.ident.span, Error::NotA(name.ident.symbol, "a function template"));
            return None;
        };
        let owner_scope = if let Search::In(owner_scope) = search { owner_scope } else { self.cx.env.scope };
        // A specialisation's body is checked like any that is written out, unless it stands inside a struct.
        let scope = self.cx.db.scopes.add(Symbol::default(), owner_scope);
        self.cx.db.scopes[scope].is_instance = self.owner().is_some();
        let mut inside = self.inside(scope);
        let declared = inside.signature(id, None);
        let callables: Vec<_> = inside.cx.scopes.overloads[set].callables().collect();
        let instance = inside.specialized_function(declared, &callables, &explicit, name.ident);
        if instance.is_none() {
            self.cx.report(name.ident.span, Error::NoMatchingDeclaration(name.ident.symbol));
        }
        Some((instance?, declared))
    }

    /// The function that `declared` specialises: an instance of a template, or else a method of an instance.
    fn specialized_function(
        &mut self,
        declared: FunctionId,
        callables: &[Callable],
        explicit: &Arguments,
        name: ast::Ident,
    ) -> Option<FunctionId> {
        let program = &self.cx.program;
        let Function { parameters, result, .. } = &program.functions[declared];
        let result = *result;
        let arguments: Vec<_> = parameters.iter().map(|&parameter| program.variables[parameter].ty).collect();
        let call = Call {
            name,
            candidates: Candidates::default(),
            object: None,
            is_object_const: false,
            explicit: Some(explicit),
            arguments: &arguments,
            read_only: &[],
            unshared: &[],
            result: Some(result),
        };
        let mut method = None;
        let mut instances = Vec::new();
        for &callable in callables {
            match callable {
                Callable::Function(function) if self.cx.same_parameters(function, declared) => method = Some(function),
                Callable::Function(_) => {}
                Callable::Template(template) => {
                    if let Some((function, _)) = self.cx.specialize_for_call(template, &call)
                        && self.cx.same_parameters(function, declared)
                    {
                        instances.push((template, function));
                    }
                }
            }
        }
        if instances.len() > 1 {
            instances.retain(|&(_, function)| self.cx.program.functions[function].result == result);
        }
        let templates: Vec<_> = instances.iter().map(|&(template, _)| template).collect();
        self.cx.most_specialized_function(&templates, arguments.len()).map(|at| instances[at].1).or(method)
    }
}
