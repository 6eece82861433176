//! Checks structs, classes and interfaces.

use super::annotation::Site;
use crate::checker::Checker;
use crate::error::Error;
use crate::program::Subjects;
use crate::scope::{Entity, ScopeId};
use crate::template::Instance;
use crate::type_spec::COMPONENT_LIMIT;
use crate::*;
use hlslc_source::Symbol;
use hlslc_syntax::{self as ast, Ident};

#[derive(Clone)]
pub(crate) struct StructState {
    pub ty: TypeId,
    pub scope: ScopeId,
    pub is_interface: bool,
    /// Its members have been, or are being, declared.
    pub is_defined: bool,
    pub instance: Option<Instance>,
}

impl Checker<'_> {
    /// A struct with no members yet.
    pub fn new_struct(&mut self, name: Ident, parent: ScopeId) -> StructId {
        let id = self.program.types.structs.push(Struct::new(name.symbol, self.scopes.path(parent), name.span));
        let ty = self.program.types.intern(Type::Struct(id));
        let scope = self.scopes.add(name.symbol, parent);
        self.scopes[scope].structure = Some(id);
        _ = self.scopes.declare(scope, name.symbol, Entity::Type(ty.into()));
        self.structs.push(StructState { ty, scope, is_interface: false, is_defined: false, instance: None })
    }

    pub fn struct_declaration(&mut self, id: ast::Id<ast::Struct>) -> TypeId {
        let syntax = self.tree[id];
        let name = syntax.name.ident;
        let earlier = match syntax.name.path {
            Some(path) => self.type_entity(self.tree[path]).map(|(entity, _)| entity),
            None if name.is_empty() => None,
            None => self.declared_here(name.symbol),
        };
        let id = match earlier {
            Some(Entity::Type(earlier)) if let Type::Struct(id) = self.kind_of(earlier.ty) => {
                self.note(name, Item::Type(earlier.ty), true);
                id
            }
            _ => {
                let parent = self.capture_locals();
                let id = self.new_struct(name, parent);
                self.declare(name, Entity::Type(self.structs[id].ty.into()));
                id
            }
        };
        if syntax.members.is_some() && self.structs[id].is_defined {
            self.report_redefinition_of(name, self.program.types.structs[id].span);
        } else {
            self.define_struct(id, syntax);
        }
        self.structs[id].ty
    }

    pub fn define_struct(&mut self, id: StructId, syntax: ast::Struct) {
        let Some(members) = syntax.members else { return };
        let is_outermost = self.owner().is_none();
        let waiting = self.open_methods.len();
        let state = &mut self.structs[id];
        (state.is_defined, state.is_interface) = (true, syntax.keyword == ast::StructKeyword::Interface);
        self.within(self.structs[id].scope, |checker| {
            checker.program.types.structs[id].attributes = checker.attributes(syntax.attributes, Subjects::STRUCT);
            syntax.bases.into_iter().for_each(|base| checker.add_base(id, base));
            checker.member_declarations(id, members);
        });
        self.program.types.close_struct(id, self.options.target);
        if self.program.types.flat_count(self.structs[id].ty) > COMPONENT_LIMIT {
            self.report(syntax.name.ident.span, Error::TypeTooLarge(COMPONENT_LIMIT));
        }
        if is_outermost {
            self.open_methods.split_off(waiting).into_iter().for_each(|method| self.check_body(method));
        }
    }

    fn member_declarations(&mut self, id: StructId, members: ast::List<ast::Decl>) {
        let mut members = members.into_iter().peekable();
        while let Some(member) = members.next() {
            self.declaration(member);
            let ast::Decl { kind: ast::DeclKind::Struct(inner), span } = self.tree[member] else { continue };
            let is_used = members.peek().is_some_and(|&next| self.has_type(next, inner));
            // The members of a struct with no name and no declarator are also those of the one around it.
            if let Some(ty) = self.last_definition.filter(|_| self.tree[inner].name.ident.is_empty() && !is_used)
                && let Some(scope) = self.scope_of(ty, span)
            {
                self.scopes[self.structs[id].scope].imports.push(scope);
                self.program.types.structs[id].fields.push(Field::new(Symbol::default(), span, ty));
            }
        }
    }

    /// Whether `decl` is a declarator of the struct that `definition` defines.
    fn has_type(&self, decl: ast::DeclId, definition: ast::Id<ast::Struct>) -> bool {
        let mut spec = match self.tree[decl].kind {
            ast::DeclKind::Variable(variable) => self.tree[variable].ty,
            ast::DeclKind::Function(function) => self.tree[function].result,
            ast::DeclKind::Alias { ty, .. } => ty,
            _ => return false,
        };
        while let ast::TypeSpecKind::Array { element, .. } = self.tree[spec].kind {
            spec = element;
        }
        matches!(self.tree[spec].kind, ast::TypeSpecKind::Struct(id) if id == definition)
    }

    fn add_base(&mut self, id: StructId, spec: ast::TypeSpecId) {
        let (ty, span) = (self.resolve_type(spec).ty, self.tree[spec].span);
        let Type::Struct(base) = self.kind_of(ty) else { return self.report(span, Error::InvalidBase(ty)) };
        if !self.require_complete(ty, span) || !self.can_nest(ty, span) {
            return;
        }
        if self.structs[id].is_interface || self.scopes[self.structs[base].scope].is_library {
            return self.report(span, Error::InvalidBase(ty));
        }
        // An interface only lists methods, which the struct declares again.
        if self.structs[base].is_interface {
            return;
        }
        if self.program.types.base_of(id).is_some() {
            return self.report(span, Error::SeveralBases);
        }
        self.scopes[self.structs[id].scope].imports.push(self.structs[base].scope);
        let name = self.program.types.structs[base].name;
        let field = Field { is_base: true, ..Field::new(name, span, ty) };
        self.program.types.structs[id].fields.push(field);
    }

    pub fn field_declaration(&mut self, syntax: ast::Variable, owner: StructId) {
        let name = syntax.name.ident;
        if self.structs[owner].is_interface {
            self.report(name.span, Error::InterfaceField);
        }
        let declared = self.resolve_type(syntax.ty);
        let annotations =
            self.annotations_of(Site::Field, (syntax.ty, declared), syntax.annotations, syntax.attributes);
        let mut ty = self.storable(declared.ty, name, Site::Field);
        if matches!(self.kind_of(ty), Type::Array(_, None)) {
            self.report(name.span, Error::LengthMissing(name.symbol));
            ty = TypeId::ERROR;
        }
        if !self.can_nest(ty, name.span) {
            ty = TypeId::ERROR;
        }
        let bit_width = syntax.bit_width.and_then(|width| self.bit_width(width, ty, name));
        if let Some(annotation) = syntax.annotations.first().filter(|_| bit_width.is_some()) {
            self.report(self.tree[annotation].span, Error::AnnotationMisplaced("an annotation", "a bit-field"));
        }
        let fields = &mut self.program.types.structs[owner].fields;
        let index = fields.len() as u32;
        let is_const = declared.is_const;
        fields.push(Field { is_const, bit_width, annotations, ..Field::new(name.symbol, name.span, ty) });
        self.declare(name, Entity::Field(owner, index));
    }

    fn bit_width(&mut self, width: ast::ExprId, ty: TypeId, name: Ident) -> Option<u32> {
        let span = self.tree[width].span;
        let width = self.integer(width, "a bit-field's width")?;
        let limit = match self.program.types.as_numeric(ty) {
            Some((kind, Form::Scalar)) if !kind.is_float() => kind.ir().bits(),
            _ => {
                self.report(name.span, Error::NotIntegral("a bit-field", ty));
                return None;
            }
        };
        if !(i64::from(!name.is_empty())..=limit.into()).contains(&width) {
            self.report(span, Error::BitFieldWidth(width, limit));
            return None;
        }
        Some(width as u32)
    }
}
