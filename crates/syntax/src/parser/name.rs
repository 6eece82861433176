//! Qualified names, template arguments and the names of operators.

use hlslc_preprocess::TokenKind;
use hlslc_source::{Diagnostic, LanguageVersion, Span, Symbol, kw, operator};
use smallvec::SmallVec;

use super::expression::{assignment_operator, binary_operator};
use super::{Parsed, Parser};
use crate::scopes::{Meaning, ScopeId};
use crate::tree::*;

/// Where a name stands, which decides whether a `<` after it starts template arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameUse {
    /// Always.
    Type,
    /// If the name is a template's.
    Declarator,
    /// Also if it cannot be a comparison.
    Expression,
    /// After `.`, where the parser does not know the scope.
    Member,
}

pub(super) struct Name {
    pub path: Path,
    pub last: Segment,
    pub meaning: Meaning,
    /// The meaning of all but the last segment.
    pub qualifier: Option<Meaning>,
}

impl Name {
    pub fn is_plain(&self) -> bool {
        self.qualifier.is_none() && self.last.args.is_none()
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn meaning(&mut self, qualifier: Option<Meaning>, name: Symbol) -> Meaning {
        match qualifier {
            Some(qualifier) => self.scopes.lookup_in(qualifier, name, self.names),
            None => self.scopes.lookup(name, self.names),
        }
    }

    pub(super) fn name(&mut self, usage: NameUse) -> Parsed<Name> {
        let global = self.eat(TokenKind::ColonColon);
        let mut qualifier = global.then_some(Meaning::Namespace(ScopeId::GLOBAL));
        let mut segments = SmallVec::<[Segment; 2]>::new();
        loop {
            let is_template = (qualifier.is_some() || usage == NameUse::Member) && self.eat_word(kw::Template);
            let is_operator = self.token.is(kw::Operator) && usage != NameUse::Type;
            let name = if is_operator { self.operator_name()? } else { self.identifier()? };
            let meaning = self.meaning(qualifier, name.symbol);
            let has_args = self.at(TokenKind::Less)
                && match usage {
                    _ if is_template || is_operator => true,
                    NameUse::Type => true,
                    NameUse::Declarator => meaning.is_template() && self.end_of_template_args(self.position).is_some(),
                    NameUse::Expression if meaning.is_template() => true,
                    NameUse::Expression if qualifier.is_none() => self.at_likely_template_args(false),
                    NameUse::Expression | NameUse::Member => {
                        let may_be_template = self.scopes.may_be_template(name.symbol, self.names);
                        self.at_likely_template_args(may_be_template)
                    }
                };
            let args = match self.token.kind {
                _ if has_args => Some(self.template_args()?),
                TokenKind::LBracket if self.at_matrix_attributes() => Some(self.matrix_attributes()?),
                _ => None,
            };
            let last = Segment { name, args };
            segments.push(last);
            if !self.eat(TokenKind::ColonColon) {
                return Ok(Name {
                    path: Path { segments: self.tree.add_list(&segments), global },
                    last,
                    meaning,
                    qualifier,
                });
            }
            qualifier = Some(meaning);
        }
    }

    /// The name that a declaration gives, and the scope that its qualifier names.
    #[inline]
    pub(super) fn declared_name(&mut self) -> Parsed<(DeclName, Option<ScopeId>)> {
        if self.at_identifier() && !matches!(self.peek(1).kind, TokenKind::ColonColon | TokenKind::Less) {
            return Ok((DeclName { ident: self.word(), path: None }, None));
        }
        let name = self.name(NameUse::Declarator)?;
        let path = (!name.is_plain()).then(|| self.tree.add(name.path));
        Ok((DeclName { ident: name.last.name, path }, name.qualifier.and_then(Meaning::scope)))
    }

    /// `operator+`.
    fn operator_name(&mut self) -> Parsed<Ident> {
        let start = self.bump();
        self.require(LanguageVersion::V2021, start, "overloaded operators");
        let symbol = match (self.token.kind, self.peek(1).kind) {
            (TokenKind::LParen, TokenKind::RParen) | (TokenKind::LBracket, TokenKind::RBracket) => {
                let symbol = if self.at(TokenKind::LParen) { operator::Call } else { operator::Subscript };
                self.bump();
                symbol
            }
            (TokenKind::Not, _) => operator::Not,
            (TokenKind::Tilde, _) => operator::Tilde,
            (TokenKind::Comma, _) => operator::Comma,
            (kind, _) if let Some((op, _)) = binary_operator(kind) => op.overload_name(),
            (kind, _)
                if assignment_operator(kind).is_some()
                    || matches!(kind, TokenKind::PlusPlus | TokenKind::MinusMinus | TokenKind::Arrow)
                    || matches!(self.token.symbol, kw::New | kw::Delete) =>
            {
                let message = format!("overloading 'operator{}' is not allowed", self.token.spelling(self.names));
                return Err(self.fail(start.to(self.token.span), message));
            }
            _ => return Err(self.expected("an operator")),
        };
        Ok(Ident { symbol, span: start.to(self.bump()) })
    }

    fn template_args(&mut self) -> Parsed<List<TemplateArg>> {
        let args = self.angled_list(Self::template_arg)?;
        Ok(self.tree.add_list(&args))
    }

    fn at_matrix_attributes(&self) -> bool {
        self.peek(1).kind == TokenKind::LBracket && self.peek(2).spelling(self.names) == "__LinAlgMatrix_Attributes"
    }

    /// `[[__LinAlgMatrix_Attributes(a, b)]]` is how the arguments of `__builtin_LinAlgMatrix<a, b>` are written for DXC.
    fn matrix_attributes(&mut self) -> Parsed<List<TemplateArg>> {
        self.seek(self.position + 3);
        let args: SmallVec<[_; 5]> = self.arguments()?.into_iter().map(TemplateArg::Value).collect();
        self.expect(TokenKind::RBracket)?;
        self.expect(TokenKind::RBracket)?;
        Ok(self.tree.add_list(&args))
    }

    fn template_arg(&mut self) -> Parsed<TemplateArg> {
        if self.is_type_at(self.position) {
            return Ok(TemplateArg::Type(self.type_name()?));
        }
        Ok(TemplateArg::Value(self.constant_expression()?))
    }

    /// `<a, b>`.
    pub(super) fn angled_list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<SmallVec<[T; 4]>> {
        self.expect(TokenKind::Less)?;
        let outer = std::mem::replace(&mut self.in_template_args, true);
        let items = self.nested(|parser| {
            let mut items = SmallVec::new();
            while !parser.eat_closing_angle() {
                if !items.is_empty() && !parser.eat(TokenKind::Comma) {
                    return Err(parser.expected("',' or '>'"));
                }
                items.push(item(parser)?);
            }
            Ok(items)
        });
        self.in_template_args = outer;
        items
    }

    fn check_double_angle(&mut self) {
        if self.dialect.options.language < LanguageVersion::V202x {
            let error =
                Diagnostic::error(self.token.span, "before HLSL 202x, two template argument lists must end in '> >'");
            self.diagnostics.push(error.with_fix(self.token.span, "> >"));
        }
    }

    /// Passes a `>`, even one that is the start of a longer token.
    fn eat_closing_angle(&mut self) -> bool {
        if self.at(TokenKind::ShiftRight) {
            self.check_double_angle();
        }
        self.token.kind = match self.token.kind {
            TokenKind::ShiftRight => TokenKind::Greater,
            TokenKind::GreaterEqual => TokenKind::Equal,
            TokenKind::ShiftRightEqual => TokenKind::GreaterEqual,
            _ => return self.eat(TokenKind::Greater),
        };
        let (start, end) = (self.token.span.start(), self.token.span.end());
        let split = end.min(start + 1);
        (self.previous, self.token.span) = (Span::new(start, split), Span::new(split, end));
        true
    }
}
