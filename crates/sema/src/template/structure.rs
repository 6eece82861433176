//! Templates of structs, aliases and variables.

use super::deduction::Deduction;
use super::{Arguments, Instance, Pattern, TemplateId};
use crate::checker::Checker;
use crate::error::Error;
use crate::lookup::Wanted;
use crate::scope::Entity;
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::{self as ast, DeclKind, Ident};
use smallvec::SmallVec;

impl Checker<'_> {
    pub(super) fn type_template(&mut self, pattern: Pattern, name: ast::DeclName) {
        let earlier = match name.path {
            Some(path) => self.resolve_path(self.tree[path], Wanted::Type).map(|(entity, _)| entity),
            None => self.declared_here(name.ident.symbol),
        };
        let kind = |pattern: Pattern| std::mem::discriminant(&self.tree[pattern.decl].kind);
        match earlier {
            Some(Entity::Template(template)) if kind(self.templates.all[template].pattern) != kind(pattern) => {
                self.report_redefinition_of(name.ident, self.tree[self.templates.all[template].pattern.decl].span)
            }
            Some(Entity::Template(template)) if self.own_arguments(name).is_some() => {
                self.templates.all[template].specializations.push(pattern);
            }
            Some(Entity::Template(template)) => {
                match [self.templates.all[template].pattern, pattern].map(|it| self.is_definition(it)) {
                    [true, true] => self
                        .report_redefinition_of(name.ident, self.tree[self.templates.all[template].pattern.decl].span),
                    [false, true] => self.templates.all[template].pattern = pattern,
                    [_, false] => {}
                }
            }
            Some(_) if name.path.is_some() => {
                self.report(name.ident.span, Error::NotA(name.ident.symbol, "a template"))
            }
            None if name.path.is_some() => {}
            _ => {
                let template = self.templates.add(pattern.parameters, pattern.decl, pattern.scope);
                self.declare(name.ident, Entity::Template(template));
            }
        }
    }

    fn is_definition(&self, pattern: Pattern) -> bool {
        !matches!(self.tree[pattern.decl].kind, DeclKind::Struct(id) if self.tree[id].members.is_none())
    }

    /// The template `S` in a declaration named `S<T>::member`.
    pub(super) fn templated_owner(&mut self, name: ast::DeclName) -> Option<TemplateId> {
        let path = self.tree[name.path?];
        let segments = path.segments.split_last()?.1;
        self.tree[segments.last()?].args?;
        match self.trial(|checker| checker.resolve_path(ast::Path { segments, ..path }, Wanted::Type))?.0 {
            Entity::Template(template) => Some(template),
            _ => None,
        }
    }

    pub(super) fn add_outside_member(&mut self, owner: TemplateId, member: Pattern) {
        self.templates.all[owner].outside_members.push(member);
        for id in self.templates.all[owner].structs.clone() {
            if self.program.types.structs[id].is_complete {
                self.define_outside_member(id, member);
            }
        }
    }

    fn define_outside_member(&mut self, id: StructId, member: Pattern) -> Option<()> {
        let (home, given) = (self.structs[id].scope, self.structs[id].instance.as_ref()?.arguments.clone());
        let owner = self.tree[self.declared_name(member.decl)?.path?].segments.split_last()?.1.last()?;
        let (arguments, _) = self.match_pattern(member, self.tree[owner].args?, &given)?;
        let scope = self.bind(Pattern { scope: home, ..member }, &arguments);
        self.within(scope, |checker| match checker.tree[member.decl].kind {
            DeclKind::Function(function) => checker.define_outside(function, home),
            DeclKind::Variable(variable) => checker.define_static_member(checker.tree[variable], home),
            DeclKind::Template { params, decl } if matches!(checker.tree[decl].kind, DeclKind::Function(_)) => {
                checker.define_template_outside(Pattern { parameters: params, decl, scope }, home);
            }
            _ => checker.report(
                checker.tree[member.decl].span,
                Error::Unsupported("defining this member outside its template"),
            ),
        });
        Some(())
    }

    /// The struct, type or variable that a template gives. A struct gets its members when they are needed.
    pub(super) fn instantiate(&mut self, instance: Instance, name: Ident) -> Option<Entity> {
        if let Some(&known) = self.templates.entities.get(&instance) {
            return Some(known);
        }
        let primary = self.templates.all[instance.template].pattern;
        let entity = if let DeclKind::Struct(syntax) = self.tree[primary.decl].kind {
            let id = self.new_struct(self.tree[syntax].name.ident, primary.scope);
            self.structs[id].instance = Some(instance.clone());
            self.templates.all[instance.template].structs.push(id);
            Entity::Type(self.structs[id].ty.into())
        } else {
            let (pattern, arguments) = self.choose_pattern(&instance, name.span)?;
            let (scope, is_trial) = (self.bind(pattern, &arguments), self.context.is_trial);
            let entity = self.instantiating(scope, name.span, |checker| match checker.tree[pattern.decl].kind {
                DeclKind::Alias { ty, attributes, .. } => {
                    checker.context.is_trial = is_trial;
                    let aliased = checker.aliased_type(ty, attributes);
                    (aliased.ty != TypeId::ERROR).then_some(Entity::Type(aliased))
                }
                DeclKind::Variable(variable) => Some(Entity::Variable(checker.variable(checker.tree[variable]))),
                _ => None,
            });
            entity.flatten()?
        };
        self.templates.entities.insert(instance, entity);
        Some(entity)
    }

    /// Declares the members of `id`, if it is an instance that does not have them yet.
    pub fn instantiate_struct(&mut self, id: StructId, span: Span) {
        let state = &self.structs[id];
        let Some(instance) = state.instance.as_ref().filter(|_| !state.is_defined).cloned() else { return };
        let Some((pattern, arguments)) = self.choose_pattern(&instance, span) else { return };
        let DeclKind::Struct(syntax) = self.tree[pattern.decl].kind else { return };
        let (scope, own) = (self.bind(pattern, &arguments), self.structs[id].scope);
        (self.scopes[own].parent, self.scopes[own].is_instance) = (Some(scope), true);
        self.instantiating(scope, span, |checker| {
            checker.define_struct(id, checker.tree[syntax]);
            if checker.structs[id].is_defined {
                for member in checker.templates.all[instance.template].outside_members.clone() {
                    checker.define_outside_member(id, member);
                }
            }
        });
    }

    /// The most specific declaration that fits the instance, with that declaration's own arguments.
    fn choose_pattern(&mut self, instance: &Instance, span: Span) -> Option<(Pattern, Arguments)> {
        let mut best = (self.templates.all[instance.template].pattern, instance.arguments.clone());
        let (mut best_rank, mut is_ambiguous) = (None, false);
        for pattern in self.templates.all[instance.template].specializations.clone() {
            let written = self.declared_name(pattern.decl).and_then(|name| self.own_arguments(name))?;
            let Some((arguments, specificity)) = self.match_pattern(pattern, written, &instance.arguments) else {
                continue;
            };
            let rank = Some((specificity, std::cmp::Reverse(pattern.parameters.len()), self.is_definition(pattern)));
            is_ambiguous = rank == best_rank || is_ambiguous && rank < best_rank;
            if rank > best_rank {
                (best, best_rank) = ((pattern, arguments), rank);
            }
        }
        if is_ambiguous {
            let name = self.declared_name(best.0.decl)?.ident.symbol;
            self.report(span, Error::AmbiguousSpecialization(name));
        }
        Some(best)
    }

    /// The values of `pattern`'s parameters for which `written` comes to `given`, and how specific it is.
    fn match_pattern(
        &mut self,
        pattern: Pattern,
        written: ast::List<ast::TemplateArg>,
        given: &[Entity],
    ) -> Option<(Arguments, u32)> {
        let name = self.declared_name(pattern.decl)?.ident;
        let deduce = |checker: &mut Self| {
            let patterns: SmallVec<[ast::TemplateArg; 3]> = checker.tree[written].into();
            let mut deduction = Deduction::new(checker, pattern);
            patterns
                .into_iter()
                .zip(given)
                .try_for_each(|(pattern, &given)| deduction.match_argument(pattern, given))?;
            let specificity = deduction.specificity;
            let deduced = deduction.finish()?;
            Some((checker.complete_arguments(pattern, &deduced, name)?, specificity))
        };
        let (arguments, specificity) = self.within(pattern.scope, |checker| checker.trial(deduce))?;
        let scope = self.bind(pattern, &arguments);
        let produced = self.instantiating(scope, name.span, |checker| {
            checker.trial(|checker| checker.template_arguments(written))
        })??;
        let is_same = produced.iter().zip(given).all(|(&(produced, _), &given)| self.is_same_argument(produced, given));
        is_same.then_some((arguments, specificity))
    }

    fn is_same_argument(&self, one: Entity, other: Entity) -> bool {
        let value = |ty, bits| self.program.types.as_numeric(ty).map(|(kind, _)| kind.ir().to_i64(bits));
        match (one, other) {
            (Entity::Type(one), Entity::Type(other)) => one.ty == other.ty,
            (Entity::Constant(one, bits), Entity::Constant(other, other_bits)) => {
                value(one, bits) == value(other, other_bits)
            }
            _ => one == other,
        }
    }
}
