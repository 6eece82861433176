//! Structs and enums.

use hlslc_preprocess::TokenKind;
use hlslc_source::{LanguageVersion, kw, sym};
use smallvec::SmallVec;

use super::declaration::Place;
use super::name::NameUse;
use super::{Parsed, Parser};
use crate::scopes::{Meaning, ScopeId};
use crate::tree::*;

/// A body that waits for the end of its struct, because it sees the members that follow it.
pub(super) struct MethodBody {
    function: Id<Function>,
    position: usize,
    scope: ScopeId,
}

/// The type, the scope of its members, and the declaration if this is one.
type Record = (TypeSpecKind, Option<ScopeId>, Option<Decl>);

impl Parser<'_> {
    pub(super) fn struct_specifier(&mut self) -> Parsed<Record> {
        let Ident { symbol, span: start } = self.word();
        let keyword = match symbol {
            kw::Class => StructKeyword::Class,
            kw::Interface => StructKeyword::Interface,
            _ => StructKeyword::Struct,
        };
        let mut attributes = self.attributes();
        // `payload` is a modifier, so it is not ignored as an unknown attribute is.
        if let Some(old) = self.tree[attributes].iter().find(|attribute| attribute.name.symbol == sym::payload) {
            self.error(old.name.span, "the attribute of a ray payload is 'raypayload'");
            attributes = List::EMPTY;
        }
        let (mut name, mut known) = (DeclName { ident: Ident { span: start, ..Ident::default() }, path: None }, None);
        let mut owner_scope = None;
        if !matches!(self.token.kind, TokenKind::LBrace | TokenKind::Colon) {
            let written = self.name(NameUse::Type)?;
            // `struct S` declares `S` if nothing has.
            let is_new = written.is_plain()
                && !written.meaning.is_type()
                && !self.scopes.in_template_head()
                && self.at_identifier();
            if !is_new && !matches!(self.token.kind, TokenKind::LBrace | TokenKind::Colon | TokenKind::Semicolon) {
                return Ok((TypeSpecKind::Named(written.path), written.meaning.scope(), None));
            }
            name =
                DeclName { ident: written.last.name, path: (!written.is_plain()).then(|| self.tree.add(written.path)) };
            let earlier =
                if written.is_plain() { self.scopes.declared_here(name.ident.symbol) } else { Some(written.meaning) };
            known = earlier.and_then(Meaning::scope);
            owner_scope = written.qualifier.and_then(Meaning::scope);
        }
        // A forward declaration, the definition and the specialisations each have a scope, and the first sees them all.
        let outer = self.scopes.open();
        let scope = std::mem::replace(&mut self.scopes.current, outer);
        match known {
            Some(first) => self.scopes.import(first, scope),
            None if name.path.is_none() => self.declare_type(name.ident, Some(scope)),
            None => {}
        }
        self.scopes.current = scope;
        if let Some(owner_scope) = owner_scope {
            self.scopes.import_surroundings(owner_scope);
        }
        let body = self.bases().and_then(|bases| Ok((bases, self.struct_members()?)));
        self.scopes.current = outer;
        let (bases, members) = body?;
        let id = self.tree.add(Struct { attributes, keyword, name, bases, members });
        Ok((TypeSpecKind::Struct(id), Some(scope), Some(Decl { kind: DeclKind::Struct(id), span: self.since(start) })))
    }

    fn bases(&mut self) -> Parsed<List<TypeSpec>> {
        let mut bases = SmallVec::<[TypeSpec; 2]>::new();
        while self.eat(if bases.is_empty() { TokenKind::Colon } else { TokenKind::Comma }) {
            while matches!(self.token.symbol, kw::Public | kw::Private | kw::Protected | kw::Virtual) {
                self.expected("a type");
                self.bump();
            }
            let base = self.plain_specifier()?;
            if let Some(members) = base.members {
                self.scopes.import(self.scopes.current, members);
            }
            bases.push(self.tree[base.ty]);
        }
        Ok(self.tree.add_list(&bases))
    }

    fn struct_members(&mut self) -> Parsed<Option<List<Decl>>> {
        if self.at(TokenKind::Semicolon) || self.at_identifier() {
            return Ok(None);
        }
        if self.method_bodies.is_some() {
            return self.members(Place::Struct).map(Some);
        }
        self.method_bodies = Some(Vec::new());
        let members = self.members(Place::Struct);
        let (position, previous, blamed) = (self.position, self.previous, self.blamed);
        for method in self.method_bodies.take().into_iter().flatten() {
            self.seek(method.position);
            self.scopes.current = method.scope;
            let body = self.block();
            self.tree[method.function].body = Some(self.tree.add(body));
        }
        self.seek(position);
        (self.previous, self.blamed) = (previous, blamed);
        members.map(Some)
    }

    /// Skips the body of a method, and returns a stand-in for it.
    pub(super) fn defer_method_body(&mut self, function: Id<Function>) -> Stmt {
        let body = MethodBody { function, position: self.position, scope: self.scopes.current };
        self.method_bodies.get_or_insert_default().push(body);
        let span = self.token.span;
        self.skip_braces();
        Stmt { kind: StmtKind::Block(List::EMPTY), span }
    }

    pub(super) fn enum_specifier(&mut self) -> Parsed<Record> {
        let start = self.bump();
        self.require(LanguageVersion::V2017, start, "enums");
        let scoped = self.eat_word(kw::Class) || self.eat_word(kw::Struct);
        let attributes = self.attributes();
        if self.at_identifier()
            && !matches!(self.peek(1).kind, TokenKind::LBrace | TokenKind::Colon | TokenKind::Semicolon)
        {
            return Ok((TypeSpecKind::Named(self.name(NameUse::Type)?.path), None, None));
        }
        let name = self.optional_identifier();
        self.declare_type(name, None);
        let underlying = if self.eat(TokenKind::Colon) { Some(self.plain_specifier()?.ty) } else { None };
        let mut enumerators = None;
        if !self.at(TokenKind::Semicolon) {
            self.expect(TokenKind::LBrace)?;
            enumerators = Some(self.bracketed(TokenKind::RBrace, |parser| {
                if scoped { parser.scoped(Self::enumerators) } else { parser.enumerators() }
            })?);
        }
        let id = self.tree.add(Enum { attributes, name, scoped, underlying, enumerators });
        Ok((TypeSpecKind::Enum(id), None, Some(Decl { kind: DeclKind::Enum(id), span: self.since(start) })))
    }

    fn enumerators(&mut self) -> Parsed<List<Enumerator>> {
        let (mut enumerators, chain) = (Vec::new(), self.chain);
        while !self.at(TokenKind::RBrace) {
            let name = self.identifier()?;
            let value = if self.eat(TokenKind::Equal) { Some(self.constant_expression()?) } else { None };
            self.scopes.declare_variable(name.symbol, self.names);
            enumerators.push(Enumerator { name, value });
            self.chain = chain;
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        Ok(self.tree.add_list(&enumerators))
    }

    /// Gives a struct or enum the attributes before its keyword, when no declarator takes them.
    pub(super) fn attach_attributes(&mut self, defined: Decl, leading: List<Attribute>) {
        match defined.kind {
            DeclKind::Struct(id) => self.tree[id].attributes = self.join(leading, self.tree[id].attributes),
            DeclKind::Enum(id) => self.tree[id].attributes = self.join(leading, self.tree[id].attributes),
            _ => {}
        }
    }
}
