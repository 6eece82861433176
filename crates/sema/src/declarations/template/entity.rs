//! Instantiates templates of structs, aliases and variables.

use super::selection::{Choice, choose_definition};
use super::{Arguments, Instance, Pattern, TemplateId, Variant, declared_name};
use crate::declarations::{Context, Declarer, Entity, Surroundings};
use crate::*;
use hlslc_source::Span;
use hlslc_syntax::{DeclKind, Ident};

impl Context<'_, '_> {
    /// The struct, type or variable that a template gives. A struct gets its members when they are needed.
    pub(super) fn instantiate(&mut self, instance: Instance, name: Ident) -> Option<Entity> {
        if let Some(&known) = self.instances.entities.get(&instance) {
            return Some(known);
        }
        let primary = self.templates[instance.template].definition;
        let entity = match self.tree()[primary.decl].kind {
            DeclKind::Struct(syntax) => {
                let id = self.new_struct(self.tree()[syntax].name.ident, primary.at.scope);
                let arguments = instance.arguments.iter().map(|&argument| self.public_argument(argument)).collect();
                self.db.program.types.structs[id].arguments = Some(arguments);
                self.db.structs[id].instance = Some(instance.clone());
                Entity::Type(self.structs[id].ty.into())
            }
            DeclKind::Alias { ty, attributes, .. } => {
                let origin = self.env.origin.or(name.span);
                let aliased = self.substitute(primary, &instance.arguments, name, |mut resolver| {
                    resolver.cx.env.origin = origin;
                    Some(resolver.aliased_type(ty, attributes))
                })?;
                if aliased.ty == TypeId::ERROR {
                    return None;
                }
                Entity::Type(aliased)
            }
            _ => {
                let choice = choose_definition(self.fork(), &instance, name.span);
                let DeclKind::Variable(syntax) = self.tree()[choice.pattern.decl].kind else { return None };
                let syntax = self.tree()[syntax];
                let at = self.bind(choice.pattern, &choice.arguments);
                Entity::Variable(Declarer::new(self.instantiating(at, name.span)?).global(syntax))
            }
        };
        self.db.instances.entities.insert(instance, entity);
        Some(entity)
    }

    fn public_argument(&self, argument: Entity) -> TemplateArgument {
        match argument {
            Entity::Type(qualified) => TemplateArgument::Type { ty: qualified.ty, is_const: qualified.is_const },
            Entity::Constant(ty, bits) => TemplateArgument::Value(ty, bits),
            Entity::Template(template) => TemplateArgument::Template(self.template_name(template).symbol),
            Entity::Builtin(_) => TemplateArgument::Template(Default::default()),
            _ => unreachable!("a template's argument is a type, a value or a template"),
        }
    }

    pub(super) fn template_name(&self, template: TemplateId) -> Ident {
        declared_name(self.tree(), self.templates[template].definition.decl).expect("a template has a name").ident
    }

    /// Whether it is too late to specialise an instance.
    pub(in crate::declarations) fn is_instantiated(&self, instance: &Instance) -> bool {
        match self.instances.entities.get(instance) {
            Some(Entity::Type(made)) if let Type::Struct(id) = self.kind_of(made.ty) => {
                self.structs[id].defined_at.is_some()
            }
            made => made.is_some(),
        }
    }

    pub(in crate::declarations) fn defined_instances(&self, id: TemplateId) -> Vec<(StructId, Variant, Arguments)> {
        self.instances.defined.get(&id).cloned().unwrap_or_default()
    }

    /// Declares the members of `id`, if they come from a template and it does not have them yet.
    #[inline]
    pub(in crate::declarations) fn instantiate_struct(&mut self, id: StructId, span: Span) {
        if self.structs[id].defined_at.is_none() {
            self.declare_members(id, span);
        }
    }

    fn declare_members(&mut self, id: StructId, span: Span) {
        let own = self.structs[id].scope;
        if let Some((syntax, position)) = self.structs[id].deferred {
            if let Some(cx) = self.instantiating(Surroundings { scope: own, position }, span) {
                Declarer::new(cx).define_struct(id, syntax);
            }
            return;
        }
        let Some(instance) = self.structs[id].instance.clone() else { return };
        let Choice { variant, pattern, arguments } = choose_definition(self.fork(), &instance, span);
        let DeclKind::Struct(syntax) = self.tree()[pattern.decl].kind else { return };
        if !pattern.is_definition(self.tree()) {
            return;
        }
        let at = self.bind(pattern, &arguments);
        self.db.scopes.move_into(own, at.scope);
        let Some(mut cx) = self.instantiating(at, span) else { return };
        Declarer::new(cx.fork()).define_struct(id, syntax);
        for (owner, member) in cx.templates[instance.template].outside_members.clone() {
            if owner == variant {
                cx.define_outside_member(id, &arguments, member);
            }
        }
        self.db.instances.defined.entry(instance.template).or_default().push((id, variant, arguments));
    }

    /// Gives the instance `id` a member that is defined outside its template.
    pub(in crate::declarations) fn define_outside_member(
        &mut self,
        id: StructId,
        arguments: &[Entity],
        member: Pattern,
    ) {
        let owner_scope = self.structs[id].scope;
        let at = self.bind(Pattern { at: Surroundings { scope: owner_scope, ..member.at }, ..member }, arguments);
        Declarer::new(self.within(at)).outside_member(member.decl, owner_scope);
    }
}
