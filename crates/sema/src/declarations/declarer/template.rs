//! Declares templates of structs, aliases and variables, with their specialisations and outside members.

use super::Declarer;
use crate::declarations::template::{
    Instance, Partial, Pattern, Term, TermBuilder, complete_arguments, declared_name, own_arguments,
};
use crate::declarations::{Entity, ScopeId, TemplateId, Wanted};
use crate::error::Error;
use crate::resolver::Resolver;
use crate::{Form, Type};
use hlslc_syntax::{self as ast, DeclKind};

impl Declarer<'_, '_> {
    pub(super) fn template_declaration(&mut self, parameters: ast::List<ast::TemplateParam>, decl: ast::DeclId) {
        let pattern = Pattern { parameters, decl, at: self.cx.surroundings() };
        let ast::Decl { kind, span } = self.cx.tree()[decl];
        let Some(name) = declared_name(self.cx.tree(), decl) else {
            return self.cx.report(span, Error::Unsupported("this kind of template"));
        };
        self.check_head(parameters);
        if !parameters.is_empty()
            && let Some((owner, arguments)) = self.templated_owner(name)
        {
            return self.add_outside_member(owner, arguments, pattern, name.ident);
        }
        match kind {
            DeclKind::Function(function) if parameters.is_empty() => self.specialize_function(function),
            DeclKind::Function(function) => self.function_template(pattern, function),
            DeclKind::Variable(variable) if parameters.is_empty() && own_arguments(self.cx.tree(), name).is_none() => {
                self.variable_declaration(variable);
            }
            // `template <> template <typename U> void S<int>::f(U)`.
            DeclKind::Template { params, decl } if parameters.is_empty() && name.path.is_some() => {
                self.template_declaration(params, decl);
            }
            DeclKind::Template { .. } => {
                self.cx.report(span, Error::Rule("this declaration", "has too many lists of template parameters"));
            }
            _ => self.type_template(pattern, name),
        }
    }

    fn check_head(&mut self, parameters: ast::List<ast::TemplateParam>) {
        for (index, parameter) in parameters.into_iter().enumerate() {
            let tree = self.cx.tree();
            let ast::TemplateParam { name, kind } = tree[parameter];
            let earlier = tree[parameters][..index].iter().find(|earlier| earlier.name.symbol == name.symbol);
            if let Some(earlier) = earlier.filter(|_| !name.is_empty()) {
                self.cx.report_redefinition_of(name, earlier.name.span);
            } else if let ast::TemplateParamKind::Value { ty, .. } = kind
                && let ast::TypeSpecKind::Numeric(..) = tree[ty].kind
                && let ty = self.resolver().resolve_type(ty).ty
                && !matches!(self.cx.kind_of(ty), Type::Numeric(kind, Form::Scalar) if !kind.is_float())
            {
                self.cx.report(name.span, Error::NotIntegral("a template's parameter", ty));
            }
        }
    }

    /// A template of a struct, an alias or a variable.
    fn type_template(&mut self, pattern: Pattern, name: ast::DeclName) {
        let earlier = match name.path {
            Some(path) => {
                let path = self.cx.tree()[path];
                let Some((entity, _)) = self.resolver().resolve_path(path, Wanted::Type) else { return };
                Some(entity)
            }
            None => self.declared_here(name.ident),
        };
        let Some(Entity::Template(template)) = earlier else {
            if name.path.is_some() {
                return self.cx.report(name.ident.span, Error::NotA(name.ident.symbol, "a template"));
            }
            let template = self.cx.db.templates.add(pattern);
            return self.declare(name.ident, Entity::Template(template));
        };
        let primary = self.cx.templates[template].definition;
        let kind = |pattern: Pattern| std::mem::discriminant(&self.cx.tree()[pattern.decl].kind);
        if kind(primary) != kind(pattern) {
            return self.cx.report_redefinition_of(name.ident, self.cx.tree()[primary.decl].span);
        }
        match own_arguments(self.cx.tree(), name) {
            Some(written) if pattern.parameters.is_empty() => self.add_explicit(template, pattern, written, name.ident),
            Some(written) => self.add_partial(template, pattern, written, name.ident),
            None if primary.parameters.len() != pattern.parameters.len() => {
                let problem = if pattern.parameters.len() < primary.parameters.len() { "few" } else { "many" };
                self.cx.report(name.ident.span, Error::TemplateRedeclared(name.ident.symbol, problem));
            }
            None => {
                self.cx.db.templates[template].definition = self.definition_among(primary, pattern, name.ident);
                self.cx.db.templates[template].redeclarations.push(pattern);
            }
        }
    }

    /// Of two declarations of one thing, the one that defines it, if either does.
    pub(super) fn definition_among(&mut self, earlier: Pattern, later: Pattern, name: ast::Ident) -> Pattern {
        if !later.is_definition(self.cx.tree()) {
            return earlier;
        }
        if !earlier.is_definition(self.cx.tree()) {
            return later;
        }
        self.cx.report_redefinition_of(name, self.cx.tree()[earlier.decl].span);
        earlier
    }

    /// `template <> struct S<int> {};`
    fn add_explicit(
        &mut self,
        template: TemplateId,
        mut pattern: Pattern,
        written: ast::List<ast::TemplateArg>,
        name: ast::Ident,
    ) {
        let Some(given) = self.resolver().template_entities(written) else { return };
        let Some(arguments) = complete_arguments(self.cx.fork(), template, &given, name) else { return };
        let instance = Instance { template, arguments };
        let key = instance.canonical();
        if let Some(&earlier) = self.cx.templates.explicit.get(&key) {
            pattern = self.definition_among(earlier, pattern, name);
        } else if self.cx.is_instantiated(&instance) {
            return self.cx.report(name.span, Error::SpecializedLate(name.symbol));
        }
        self.cx.db.templates.explicit.insert(key, pattern);
    }

    /// `template <typename T> struct S<vector<T, 3> > {};`
    fn add_partial(
        &mut self,
        template: TemplateId,
        pattern: Pattern,
        written: ast::List<ast::TemplateArg>,
        name: ast::Ident,
    ) {
        if written.len() > self.cx.templates[template].first.parameters.len() {
            return self.cx.report(name.span, Error::TemplateArity(name.symbol, "many"));
        }
        let terms = TermBuilder::new(&mut self.cx, pattern).arguments(written);
        let partials = &self.cx.templates[template].partials;
        let is_same =
            |partial: &Partial| partial.terms == terms && partial.pattern.parameters.len() == pattern.parameters.len();
        match partials.iter().position(is_same) {
            Some(at) => {
                let definition = self.definition_among(partials[at].pattern, pattern, name);
                self.cx.db.templates[template].partials[at].pattern = definition;
            }
            None => {
                self.cx.db.templates[template].partials.push(Partial { pattern, terms, since: pattern.at.position })
            }
        }
    }

    /// The template `S` and its arguments in a declaration named `S<T>::member`.
    fn templated_owner(&mut self, name: ast::DeclName) -> Option<(TemplateId, ast::List<ast::TemplateArg>)> {
        let path = self.cx.tree()[name.path?];
        let owner = ast::Path { segments: path.segments.split_last()?.1, ..path };
        let arguments = self.cx.tree()[owner.segments.last()?].args?;
        let frame = &mut self.frame;
        match self.cx.trial(|cx| Resolver::new(cx, frame).resolve_path(owner, Wanted::Type))? {
            (Entity::Template(template), _) => Some((template, arguments)),
            _ => None,
        }
    }

    fn add_outside_member(
        &mut self,
        owner: TemplateId,
        written: ast::List<ast::TemplateArg>,
        member: Pattern,
        name: ast::Ident,
    ) {
        let terms = TermBuilder::new(&mut self.cx, member).arguments(written);
        // In `template <typename U> void S<int>::f(U)`, the parameters are the member's own.
        if let DeclKind::Function(function) = self.cx.tree()[member.decl].kind
            && terms.iter().all(|term| matches!(term, Term::Known(_)))
        {
            return self.function_template(member, function);
        }
        let Some(variant) = self.cx.templates[owner].variant_named(&terms) else {
            return self.cx.report(name.span, Error::NoMatchingDeclaration(name.symbol));
        };
        self.cx.db.templates[owner].outside_members.push((variant, member));
        for (id, chosen, arguments) in self.cx.defined_instances(owner) {
            if chosen == variant {
                self.cx.define_outside_member(id, &arguments, member);
            }
        }
    }

    /// Defines a member of the instance whose scope is `owner_scope`. The context binds the arguments of the instance.
    pub fn outside_member(&mut self, decl: ast::DeclId, owner_scope: ScopeId) {
        let ast::Decl { kind, span } = self.cx.tree()[decl];
        match kind {
            DeclKind::Function(function) => self.define_outside(function, owner_scope),
            DeclKind::Variable(variable) => self.define_static_member(self.cx.tree()[variable], owner_scope),
            DeclKind::Template { params, decl } if matches!(self.cx.tree()[decl].kind, DeclKind::Function(_)) => {
                self.define_template_outside(
                    Pattern { parameters: params, decl, at: self.cx.surroundings() },
                    owner_scope,
                );
            }
            DeclKind::Template { params, decl }
                if let DeclKind::Struct(syntax) = self.cx.tree()[decl].kind
                    && let name = self.cx.tree()[syntax].name
                    && own_arguments(self.cx.tree(), name).is_none()
                    && let Some(Entity::Template(template)) = self.cx.scopes.member(owner_scope, name.ident.symbol) =>
            {
                self.cx.db.templates[template].definition =
                    Pattern { parameters: params, decl, at: self.cx.surroundings() };
            }
            DeclKind::Struct(syntax) => {
                let name = self.cx.tree()[syntax].name.ident;
                match self.cx.scopes.member(owner_scope, name.symbol) {
                    Some(Entity::Type(member)) if let Type::Struct(id) = self.cx.kind_of(member.ty) => {
                        self.cx.db.scopes.move_into(self.cx.db.structs[id].scope, self.cx.env.scope);
                        self.cx.db.structs[id].deferred = Some((syntax, self.cx.env.position));
                    }
                    _ => self.cx.report(name.span, Error::NoMatchingDeclaration(name.symbol)),
                }
            }
            _ => self.cx.report(span, Error::Unsupported("defining this member outside its template")),
        }
    }
}
