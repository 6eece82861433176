//! The heads of templates.

use hlslc_preprocess::TokenKind;
use hlslc_source::{LanguageVersion, kw};

use super::declaration::{Decls, Place};
use super::{Parsed, Parser, Reported};
use crate::scopes::Meaning;
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn template(&mut self, place: Place, attributes: List<Attribute>) -> Parsed<DeclKind> {
        let start = self.bump();
        self.require(LanguageVersion::V2021, start, "templates");
        if place == Place::Block {
            return Err(self.fail(start, "a template cannot be declared inside a function"));
        }
        if !self.at(TokenKind::Less) {
            return self.nested(|parser| parser.templated(place, attributes)).map(DeclKind::Instantiation);
        }
        let outer = self.scopes.open_template();
        let template = self.nested(|parser| {
            Ok(DeclKind::Template { params: parser.template_params()?, decl: parser.templated(place, attributes)? })
        });
        self.scopes.current = outer;
        template
    }

    /// The one declaration after a template's head.
    fn templated(&mut self, place: Place, attributes: List<Attribute>) -> Parsed<DeclId> {
        let (start, mut decls) = (self.token.span, Decls::new());
        let attributes = self.more_attributes(attributes);
        self.try_declaration(place, attributes, &mut decls)?;
        if decls.len() != 1 {
            self.error(start, "a template must declare exactly one function, struct, alias or variable");
        }
        decls.first().map(|&decl| self.tree.add(decl)).ok_or(Reported)
    }

    fn template_params(&mut self) -> Parsed<List<TemplateParam>> {
        let params = self.angled_list(Self::template_param)?;
        Ok(self.tree.add_list(&params))
    }

    fn template_param(&mut self) -> Parsed<TemplateParam> {
        let inner = if self.eat_word(kw::Template) { Some(self.scoped(Self::template_params)?) } else { None };
        // `typename T::type N` is a value.
        let has_keyword = matches!(self.token.symbol, kw::Typename | kw::Class)
            && !(self.peek(1).kind == TokenKind::Identifier
                && matches!(self.peek(2).kind, TokenKind::ColonColon | TokenKind::Less));
        let has_constraint = self.dialect.is_stdlib && self.at_identifier() && !self.is_type_at(self.position);
        if !has_keyword && !has_constraint {
            let ty = self.plain_specifier()?.ty;
            let name = self.template_param_name(Meaning::Value)?;
            let default = if self.eat(TokenKind::Equal) { Some(self.constant_expression()?) } else { None };
            return Ok(TemplateParam { name, kind: TemplateParamKind::Value { ty, default } });
        }
        let constraint = Some(self.word()).filter(|_| has_constraint);
        let name =
            self.template_param_name(if inner.is_some() { Meaning::TypeTemplate(None) } else { Meaning::Type(None) })?;
        let default = if self.eat(TokenKind::Equal) { Some(self.type_name()?) } else { None };
        let kind = match inner {
            Some(params) => TemplateParamKind::Template { params, default },
            None => TemplateParamKind::Type { constraint, default },
        };
        Ok(TemplateParam { name, kind })
    }

    fn template_param_name(&mut self, meaning: Meaning) -> Parsed<Ident> {
        if self.at(TokenKind::Ellipsis) {
            return Err(self.not_hlsl(self.token.span, "variadic templates are unsupported in HLSL"));
        }
        let name = self.optional_identifier();
        if !name.is_empty() {
            self.scopes.declare_in(self.scopes.current, name.symbol, meaning, self.names);
        }
        Ok(name)
    }
}
