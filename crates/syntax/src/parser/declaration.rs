//! Variables, functions, aliases, namespaces and buffers.

use hlslc_preprocess::TokenKind;
use hlslc_source::{Diagnostic, LanguageVersion, Span, kw, sym};
use smallvec::SmallVec;

use super::name::NameUse;
use super::types::Specifier;
use super::{Parsed, Parser};
use crate::scopes::{Meaning, ScopeId};
use crate::tree::*;

/// What a declaration is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// A namespace, the file or a `cbuffer`.
    Namespace,
    Struct,
    Block,
}

/// What one declaration declares.
pub(super) type Decls = SmallVec<[Decl; 2]>;

/// What precedes the declarators.
#[derive(Clone, Copy)]
struct Head {
    start: Span,
    place: Place,
    attributes: List<Attribute>,
    specifier: Specifier,
}

impl Parser<'_> {
    /// A declaration with its attributes, outside a function.
    pub(super) fn member_declaration(&mut self, place: Place, all: &mut Vec<Decl>) {
        let (mut decls, chain, start) = (Decls::new(), self.chain, self.position);
        let attributes = self.attributes();
        self.declaration(place, attributes, &mut decls);
        all.extend_from_slice(&decls);
        self.chain = chain;
        // Recovery stops before a statement, and one outside a function would stop it for good.
        if self.position == start {
            self.bump();
            self.skip_construct();
        }
    }

    /// `{ declarations }`.
    pub(super) fn members(&mut self, place: Place) -> Parsed<List<Decl>> {
        let open = self.token.span;
        self.expect(TokenKind::LBrace)?;
        let mut members = Vec::with_capacity(32);
        self.nested(|parser| {
            while !matches!(parser.token.kind, TokenKind::RBrace | TokenKind::End) {
                parser.member_declaration(place, &mut members);
            }
            Ok(())
        })?;
        self.close_brace(open);
        Ok(self.tree.add_list(&members))
    }

    pub(super) fn declaration(&mut self, place: Place, attributes: List<Attribute>, decls: &mut Decls) {
        if self.try_declaration(place, attributes, decls).is_err() {
            self.skip_construct();
        }
    }

    pub(super) fn try_declaration(
        &mut self,
        place: Place,
        attributes: List<Attribute>,
        decls: &mut Decls,
    ) -> Parsed<()> {
        let (start, word) = (self.token.span, self.token.symbol);
        let kind = match word {
            kw::Namespace | kw::Cbuffer | kw::Tbuffer if place != Place::Namespace => {
                let message = format!("a {} can only be declared at global scope", self.token.spelling(self.names));
                return Err(self.fail(start, message));
            }
            kw::Namespace => self.namespace()?,
            kw::Cbuffer | kw::Tbuffer => self.buffer(attributes)?,
            kw::Using => self.using()?,
            kw::Template => self.template(place, attributes)?,
            kw::StaticAssert | sym::static_assert => self.static_assert()?,
            sym::technique | sym::Technique | sym::technique10 | sym::technique11 if place == Place::Namespace => {
                self.ignore_effect("technique");
                self.skip_construct();
                return Ok(());
            }
            kw::Public | kw::Private | kw::Protected if self.peek(1).kind == TokenKind::Colon => {
                self.expected("a member");
                self.seek(self.position + 2);
                return Ok(());
            }
            _ if self.eat(TokenKind::Semicolon) => return Ok(()),
            _ => return self.typed_declaration(place, attributes, decls),
        };
        decls.push(Decl { kind, span: self.since(start) });
        Ok(())
    }

    /// A specifier and its declarators.
    fn typed_declaration(&mut self, place: Place, attributes: List<Attribute>, decls: &mut Decls) -> Parsed<()> {
        let start = self.token.span;
        let modifiers = self.modifiers(Modifiers::empty());
        if self.skip_effect_object() {
            return Ok(());
        }
        let is_typedef = self.eat_word(kw::Typedef);
        let attributes = self.more_attributes(attributes);
        let specifier = self.specifier(modifiers)?;
        let head = Head { start, place, attributes, specifier };
        decls.extend(specifier.defined);
        if let Some(defined) = specifier.defined
            && (matches!(self.token.kind, TokenKind::Semicolon | TokenKind::LBracket | TokenKind::End)
                || self.token.symbol.is_keyword()
                || self.at_declaration())
        {
            self.attach_attributes(defined, attributes);
            self.semicolon("the definition");
            return Ok(());
        }
        if self.at(TokenKind::Semicolon) {
            let span = self.since(start);
            if let TypeSpecKind::Named(path) = self.tree[specifier.ty].kind
                && let [only] = self.tree[path.segments]
                && !self.meaning(None, only.name.symbol).is_type()
            {
                return Err(
                    self.fail(span, format!("'{}' is declared without a type", self.names.name(only.name.symbol)))
                );
            }
            self.diagnostics.push(Diagnostic::warning(
                span,
                "missing-declarations",
                "declaration does not declare anything",
            ));
        }
        let mut more = !self.at(TokenKind::Semicolon);
        while more {
            self.reject_pointers();
            let kind = if is_typedef { self.typedef(head)? } else { self.declarator(head)? };
            decls.push(Decl { kind, span: self.since(head.start) });
            if matches!(kind, DeclKind::Function(function) if self.tree[function].body.is_some()) {
                return Ok(());
            }
            more = self.eat(TokenKind::Comma);
        }
        self.semicolon("the declaration");
        Ok(())
    }

    fn typedef(&mut self, Head { attributes, specifier, .. }: Head) -> Parsed<DeclKind> {
        let name = self.identifier()?;
        self.check_declared_name(name)?;
        self.scopes.declare(name.symbol, Meaning::Type(specifier.members), self.names);
        let ty = self.dimensions(specifier.ty)?;
        let attributes = self.more_attributes(attributes);
        if let Some(annotation) = self.annotations().first() {
            self.error(self.tree[annotation].span, "a typedef cannot have a semantic, register or packoffset");
        }
        Ok(DeclKind::Alias { attributes, name, ty })
    }

    /// The oldest scalar types are keywords; the others may be hidden.
    fn check_declared_name(&mut self, name: Ident) -> Parsed<()> {
        if matches!(name.symbol, sym::bool | sym::int | sym::float | sym::double) {
            return Err(
                self.fail(name.span, format!("'{}' is a type and cannot be a name", self.names.name(name.symbol)))
            );
        }
        Ok(())
    }

    fn declarator(&mut self, head: Head) -> Parsed<DeclKind> {
        let (name, owner_scope) = match (head.place, self.token.kind) {
            (Place::Struct, TokenKind::Colon) => (DeclName { ident: self.optional_identifier(), path: None }, None),
            (_, TokenKind::LParen)
                if self.is_parenthesized_name(self.position) && self.peek(3).kind != TokenKind::LBrace =>
            {
                self.bump();
                let ident = self.word();
                self.bump();
                (DeclName { ident, path: None }, None)
            }
            (Place::Struct, TokenKind::LParen) => return Err(self.not_hlsl(head.start, "HLSL has no constructors")),
            _ => self.declared_name()?,
        };
        self.check_declared_name(name.ident)?;
        let is_function = self.at(TokenKind::LParen);
        if name.path.is_none() {
            if self.scopes.in_template_head() {
                self.scopes.declare(name.ident.symbol, Meaning::ValueTemplate, self.names);
            } else if is_function {
                self.scopes.declare_function(name.ident.symbol, self.names);
            } else {
                self.scopes.declare_variable(name.ident.symbol, self.names);
            }
        }
        if !is_function && owner_scope.is_none() {
            return self.variable(head, name);
        }
        self.scoped(|parser| {
            if let Some(owner_scope) = owner_scope {
                parser.scopes.import_surroundings(owner_scope);
            }
            if is_function { parser.function(head, name) } else { parser.variable(head, name) }
        })
    }

    fn variable(&mut self, head: Head, name: DeclName) -> Parsed<DeclKind> {
        let ty = self
            .dimensions(head.specifier.ty)
            .unwrap_or_else(|_| self.tree.add(TypeSpec { kind: TypeSpecKind::Error, ..self.tree[head.specifier.ty] }));
        let attributes = self.more_attributes(head.attributes);
        let bit_width = if head.place == Place::Struct { self.bit_width()? } else { None };
        let annotations = self.annotations();

        let annotations = self.skip_effect_annotations(annotations);
        let start = self.token.span;
        let mut init = self.variable_initializer().unwrap_or_else(|_| {
            self.skip_until(&[TokenKind::Comma]);
            Some(self.error_expression(start))
        });
        if head.place == Place::Struct && !self.tree[ty].modifiers.contains(Modifiers::STATIC) && init.take().is_some()
        {
            self.not_hlsl(start, "struct members cannot have default values");
        }
        Ok(DeclKind::Variable(self.tree.add(Variable { attributes, ty, name, annotations, bit_width, init })))
    }

    /// `: 3`. A lone name after the colon is a semantic.
    fn bit_width(&mut self) -> Parsed<Option<ExprId>> {
        let is_annotation = self.peek(1).kind == TokenKind::Identifier && !self.peek(1).is(kw::Sizeof);
        if !self.at(TokenKind::Colon) || is_annotation && self.peek(2).kind != TokenKind::ColonColon {
            return Ok(None);
        }
        let colon = self.bump();
        self.require(LanguageVersion::V2021, colon, "bit-fields");
        self.constant_expression().map(Some)
    }

    fn variable_initializer(&mut self) -> Parsed<Option<ExprId>> {
        match self.token.kind {
            TokenKind::Equal if self.peek(1).is(kw::SamplerState) => {
                self.ignore_effect("sampler_state");
                self.seek(self.position + 2);
                self.skip_braces();
                Ok(None)
            }
            TokenKind::LBrace => {
                self.ignore_effect("state block");
                self.skip_braces();
                Ok(None)
            }
            TokenKind::Equal => {
                self.bump();
                self.initializer().map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The rest of a function, in a scope of its own.
    fn function(&mut self, head: Head, name: DeclName) -> Parsed<DeclKind> {
        self.reject_definition(head.specifier);
        if head.place == Place::Block && self.peek(1).kind != TokenKind::RParen && !self.is_type_at(self.position + 1) {
            return Err(self.not_hlsl(self.token.span, "a variable cannot be initialized with parentheses; use '='"));
        }
        let params = self.parameters()?;
        let result = self.dimensions(head.specifier.ty)?;
        let is_const = self.eat_word(kw::Const);
        let attributes = self.more_attributes(head.attributes);
        let annotations = self.annotations();
        let function = self.tree.add(Function { attributes, result, name, params, is_const, annotations, body: None });
        if self.at(TokenKind::LBrace) {
            let body = match head.place {
                Place::Namespace => self.block(),
                Place::Struct => self.defer_method_body(function),
                Place::Block => return Err(self.fail(self.token.span, "a function cannot be defined inside another")),
            };
            self.tree[function].body = Some(self.tree.add(body));
        }
        Ok(DeclKind::Function(function))
    }

    /// `(a, b)`.
    fn parameters(&mut self) -> Parsed<List<Variable>> {
        self.expect(TokenKind::LParen)?;
        if self.token.is(kw::Void) && self.peek(1).kind == TokenKind::RParen {
            self.bump();
        }
        let mut params = SmallVec::<[Variable; 6]>::new();
        while if params.is_empty() {
            !matches!(self.token.kind, TokenKind::RParen | TokenKind::LBrace)
        } else {
            self.eat(TokenKind::Comma)
        } {
            let start = self.token.span;
            params.push(self.nested(Self::parameter).unwrap_or_else(|_| self.faulty_parameter(start)));
        }
        // Without the bracket, a body or a semantic after it still tells where the parameters end.
        if self.expect(TokenKind::RParen).is_err() {
            self.skip_until(&[TokenKind::RParen, TokenKind::LBrace]);
            self.eat(TokenKind::RParen);
        }
        Ok(self.tree.add_list(&params))
    }

    /// Skips a parameter that could not be parsed, and returns one that takes any argument.
    fn faulty_parameter(&mut self, span: Span) -> Variable {
        self.skip_until(&[TokenKind::Comma, TokenKind::RParen, TokenKind::LBrace]);
        let ty = self.add_type(TypeSpecKind::Error, Modifiers::empty(), span, self.position);
        let name = DeclName { ident: Ident { span, ..Ident::default() }, path: None };
        Variable { attributes: List::EMPTY, ty, name, annotations: List::EMPTY, bit_width: None, init: None }
    }

    pub(super) fn parameter(&mut self) -> Parsed<Variable> {
        if self.at(TokenKind::Ellipsis) {
            return Err(self.not_hlsl(self.token.span, "variadic functions are unsupported in HLSL"));
        }
        let attributes = self.attributes();
        let modifiers = self.modifiers(Modifiers::empty());
        let attributes = self.more_attributes(attributes);
        let specifier = self.specifier(modifiers)?;
        self.reject_definition(specifier);
        self.reject_pointers();
        let ident = self.optional_identifier();
        self.scopes.declare_variable(ident.symbol, self.names);
        let ty = self.dimensions(specifier.ty)?;
        let attributes = self.more_attributes(attributes);
        let annotations = self.annotations();
        let init = if self.eat(TokenKind::Equal) { Some(self.initializer()?) } else { None };
        Ok(Variable { attributes, ty, name: DeclName { ident, path: None }, annotations, bit_width: None, init })
    }

    fn namespace(&mut self) -> Parsed<DeclKind> {
        self.bump();
        let name = self.optional_identifier();
        if self.at(TokenKind::ColonColon) {
            return Err(self.fail(self.token.span, "nested namespaces must each be defined separately"));
        }
        let outer = self.scopes.current;
        if let Some(Meaning::Namespace(scope)) = self.scopes.declared_here(name.symbol) {
            self.scopes.current = scope;
        } else if !name.is_empty() {
            self.scopes.open();
            self.scopes.declare_in(outer, name.symbol, Meaning::Namespace(self.scopes.current), self.names);
        }
        let members = self.members(Place::Namespace);
        self.scopes.current = outer;
        Ok(DeclKind::Namespace { name, members: members? })
    }

    fn buffer(&mut self, attributes: List<Attribute>) -> Parsed<DeclKind> {
        let is_tbuffer = self.word().symbol == kw::Tbuffer;
        let name = self.identifier()?;
        let annotations = self.annotations();
        let annotations = self.skip_effect_annotations(annotations);
        let members = self.members(Place::Namespace)?;
        Ok(DeclKind::Buffer(self.tree.add(Buffer { attributes, is_tbuffer, name, annotations, members })))
    }

    fn using(&mut self) -> Parsed<DeclKind> {
        self.bump();
        let kind = if self.eat_word(kw::Namespace) {
            let name = self.name(NameUse::Type)?;
            self.scopes.import(self.scopes.current, name.meaning.scope().unwrap_or(ScopeId::GLOBAL));
            DeclKind::UsingNamespace(name.path)
        } else if matches!(self.peek(1).kind, TokenKind::Equal | TokenKind::LBracket) {
            let (name, attributes) = (self.identifier()?, self.attributes());
            self.expect(TokenKind::Equal)?;
            let specifier = self.plain_specifier()?;
            self.declare_type(name, specifier.members);
            DeclKind::Alias { attributes, name, ty: self.dimensions(specifier.ty)? }
        } else {
            let is_type = self.eat_word(kw::Typename);
            let name = self.name(NameUse::Declarator)?;
            let meaning = if is_type { Meaning::Type(None) } else { name.meaning };
            self.scopes.declare(name.last.name.symbol, meaning, self.names);
            DeclKind::Using(name.path)
        };
        self.semicolon("the using declaration");
        Ok(kind)
    }

    /// Declares a type, or a type template if a template's parameters precede it.
    pub(super) fn declare_type(&mut self, name: Ident, members: Option<ScopeId>) {
        let meaning =
            if self.scopes.in_template_head() { Meaning::TypeTemplate(members) } else { Meaning::Type(members) };
        if !name.is_empty() {
            self.scopes.declare(name.symbol, meaning, self.names);
        }
    }

    fn static_assert(&mut self) -> Parsed<DeclKind> {
        self.bump();
        self.expect(TokenKind::LParen)?;
        let kind = self.bracketed(TokenKind::RParen, |parser| {
            let condition = parser.constant_expression()?;
            let message = match parser.eat(TokenKind::Comma) {
                true if !parser.at(TokenKind::String) => return Err(parser.expected("a string")),
                has_message => has_message.then(|| parser.string()),
            };
            Ok(DeclKind::StaticAssert { condition, message })
        })?;
        self.semicolon("the assertion");
        Ok(kind)
    }
}
