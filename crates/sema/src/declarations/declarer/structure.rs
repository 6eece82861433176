//! Declares structs, classes and interfaces.

use super::Declarer;
use crate::declarations::{Context, Entity, ScopeId, StructSource};
use crate::error::Error;
use crate::program::Subjects;
use crate::resolver::{COMPONENT_LIMIT, Site};
use crate::*;
use hlslc_source::Symbol;
use hlslc_syntax::{self as ast, Ident};

impl Context<'_, '_> {
    /// A struct with no members yet.
    pub(in crate::declarations) fn new_struct(&mut self, name: Ident, parent: ScopeId) -> StructId {
        let db = &mut *self.db;
        let id = db.program.types.structs.push(Struct::new(name.symbol, db.scopes.path(parent), name.span));
        let ty = db.program.types.intern(Type::Struct(id));
        let scope = db.scopes.add(name.symbol, parent);
        db.scopes[scope].structure = Some(id);
        db.scopes.bind(scope, name.symbol, Entity::Type(ty.into()));
        db.structs.push(StructSource {
            ty,
            scope,
            is_interface: false,
            defined_at: None,
            instance: None,
            deferred: None,
        })
    }

    pub(in crate::declarations) fn close_struct(&mut self, id: StructId) {
        let types = &mut self.db.program.types;
        let mut fields = types.structs[id].fields.iter();
        types.structs[id].has_bit_fields =
            fields.any(|field| field.bit_width.is_some() || types.has_bit_fields(field.ty));
        // The target decides only where bit-fields lie.
        let target = &self.inputs.options.target;
        types.close_struct(id, if types.structs[id].has_bit_fields { target.get() } else { target.peek() });
    }
}

impl Declarer<'_, '_> {
    /// `earlier` is what the struct's name has meant so far in its scope.
    pub fn struct_declaration(&mut self, syntax: ast::Id<ast::Struct>, mut earlier: Option<Entity>) -> TypeId {
        let ast::Struct { name: ast::DeclName { ident: name, path }, members, .. } = self.cx.tree()[syntax];
        if let Some(path) = path {
            let path = self.cx.tree()[path];
            earlier = self.resolver().type_entity(path).map(|(entity, _)| entity);
        }
        let id = match earlier {
            Some(Entity::Type(earlier)) if let Type::Struct(id) = self.cx.kind_of(earlier.ty) => {
                self.cx.note(name, Item::Type(earlier.ty), true);
                id
            }
            _ => {
                let id = self.cx.new_struct(name, self.cx.env.scope);
                self.declare(name, Entity::Type(self.cx.structs[id].ty.into()));
                id
            }
        };
        let StructSource { ty, defined_at, deferred, .. } = self.cx.structs[id];
        if members.is_none() {
            return ty;
        }
        if defined_at.is_some() || deferred.is_some() {
            self.cx.report_redefinition_of(name, self.cx.program.types.structs[id].span);
        } else if self.is_in_instance() && self.owner().is_some() && !name.is_empty() {
            self.cx.db.structs[id].deferred = Some((syntax, self.cx.env.position));
        } else {
            self.define_struct(id, syntax);
        }
        ty
    }

    /// Declares the members of `id`, if `syntax` has any.
    pub fn define_struct(&mut self, id: StructId, syntax: ast::Id<ast::Struct>) {
        let syntax = self.cx.tree()[syntax];
        let Some(members) = syntax.members else { return };
        let source = &mut self.cx.db.structs[id];
        source.defined_at = Some(self.cx.env.position);
        source.is_interface = syntax.keyword == ast::StructKeyword::Interface;
        self.cx.db.program.types.structs[id].is_class = syntax.keyword == ast::StructKeyword::Class;
        let mut inside = self.inside(self.cx.structs[id].scope);
        inside.cx.db.program.types.structs[id].attributes =
            inside.resolver().attributes(syntax.attributes, Subjects::STRUCT);
        for base in syntax.bases {
            inside.add_base(id, base);
        }
        inside.member_declarations(id, members);
        self.cx.close_struct(id);
        if self.cx.program.types.flat_count(self.cx.structs[id].ty) > COMPONENT_LIMIT {
            self.cx.report(syntax.name.ident.span, Error::TypeTooLarge(COMPONENT_LIMIT));
        }
    }

    fn member_declarations(&mut self, id: StructId, members: ast::List<ast::Decl>) {
        let mut members = members.into_iter().peekable();
        while let Some(member) = members.next() {
            self.declaration(member);
            let ast::Decl { kind: ast::DeclKind::Struct(inner), span } = self.cx.tree()[member] else { continue };
            let is_used = members.peek().is_some_and(|&next| has_type(self.cx.tree(), next, inner));
            // The members of a struct with no name and no declarator are also those of the one around it.
            if self.cx.tree()[inner].name.ident.is_empty()
                && !is_used
                && let Some(ty) = self.frame.last_definition
                && let Some(scope) = self.cx.scope_of(ty, span)
            {
                self.add_part(id, Field::new(Symbol::default(), span, ty), scope, false);
            }
        }
    }

    fn add_base(&mut self, id: StructId, spec: ast::TypeSpecId) {
        let span = self.cx.tree()[spec].span;
        let (base, is_dependent) = self.resolver().resolve_dependent_type(spec);
        let ty = base.ty;
        let Type::Struct(base) = self.cx.kind_of(ty) else { return self.cx.report(span, Error::InvalidBase(ty)) };
        if !self.cx.require_complete(ty, span) || !self.cx.can_nest(ty, span) {
            return;
        }
        let StructSource { scope, is_interface, .. } = self.cx.structs[base];
        if self.cx.structs[id].is_interface || self.cx.scopes[scope].is_library {
            return self.cx.report(span, Error::InvalidBase(ty));
        }
        // An interface only lists methods, which the struct declares again.
        if is_interface {
            return;
        }
        if self.cx.program.types.base_of(id).is_some() {
            return self.cx.report(span, Error::SeveralBases);
        }
        let field = Field { is_base: true, ..Field::new(self.cx.program.types.structs[base].name, span, ty) };
        self.add_part(id, field, scope, is_dependent);
    }

    /// Adds a field whose own members, in `scope`, are those of the struct too.
    fn add_part(&mut self, id: StructId, field: Field, scope: ScopeId, is_dependent: bool) {
        let at = self.cx.surroundings();
        self.cx.db.scopes.import(at, scope, is_dependent);
        self.cx.db.program.types.structs[id].fields.push(field);
    }

    pub(super) fn field_declaration(&mut self, syntax: ast::Variable, owner: StructId) {
        let name = syntax.name.ident;
        if self.cx.structs[owner].is_interface {
            self.cx.report(name.span, Error::InterfaceField);
        }
        let declared = self.resolver().resolve_type(syntax.ty);
        if declared.is_reference {
            self.cx.report(name.span, Error::Rule("a field", "cannot be a reference, which this '__decltype' gives"));
        }
        let annotations =
            self.annotator(Site::Field).declarator(syntax.ty, declared, syntax.annotations, syntax.attributes);
        let mut ty = self.resolver().storable(declared.ty, name, Site::Field);
        if matches!(self.cx.kind_of(ty), Type::Array(_, None)) {
            self.cx.report(name.span, Error::LengthMissing(name.symbol));
            ty = TypeId::ERROR;
        }
        if !self.cx.can_nest(ty, name.span) {
            ty = TypeId::ERROR;
        }
        let bit_width = syntax.bit_width.and_then(|width| self.bit_width(width, ty, name));
        if let Some(annotation) = syntax.annotations.first().filter(|_| bit_width.is_some()) {
            let span = self.cx.tree()[annotation].span;
            self.cx.report(span, Error::AnnotationMisplaced("an annotation", "a bit-field"));
        }
        let fields = &mut self.cx.db.program.types.structs[owner].fields;
        let index = fields.len() as u32;
        let is_const = declared.is_const;
        fields.push(Field { is_const, bit_width, annotations, ..Field::new(name.symbol, name.span, ty) });
        self.declare(name, Entity::Field(owner, index));
    }

    fn bit_width(&mut self, width: ast::ExprId, ty: TypeId, name: Ident) -> Option<u32> {
        let span = self.cx.tree()[width].span;
        let width = self.resolver().integer(width, "a bit-field's width")?;
        let limit = match self.cx.program.types.as_numeric(ty) {
            Some((kind, Form::Scalar)) if !kind.is_float() => kind.ir().bits(),
            _ => {
                self.cx.report(name.span, Error::NotIntegral("a bit-field", ty));
                return None;
            }
        };
        if !(i64::from(!name.is_empty())..=limit.into()).contains(&width) {
            self.cx.report(span, Error::BitFieldWidth(width, limit));
            return None;
        }
        Some(width as u32)
    }
}

/// Whether `decl` is a declarator of the struct that `definition` defines.
fn has_type(tree: &ast::Tree, decl: ast::DeclId, definition: ast::Id<ast::Struct>) -> bool {
    let mut spec = match tree[decl].kind {
        ast::DeclKind::Variable(variable) => tree[variable].ty,
        ast::DeclKind::Function(function) => tree[function].result,
        ast::DeclKind::Alias { ty, .. } => ty,
        _ => return false,
    };
    while let ast::TypeSpecKind::Array { element, .. } = tree[spec].kind {
        spec = element;
    }
    matches!(tree[spec].kind, ast::TypeSpecKind::Struct(id) if id == definition)
}
