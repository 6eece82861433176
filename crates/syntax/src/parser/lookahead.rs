//! Decides what comes next without consuming it.

use hlslc_preprocess::TokenKind;
use hlslc_source::{kw, sym};

use super::types::modifier;
use super::{Parser, is_identifier};
use crate::scopes::{Meaning, ScopeId};

/// How far a scan looks for the `>` of a template's arguments.
const MAX_ARGUMENT_TOKENS: usize = 4096;

/// What a run of tokens starts with.
#[derive(Clone, Copy)]
enum Start {
    /// A keyword that only a type can start with.
    TypeKeyword,
    /// A name, and the position after it.
    Name {
        is_type: bool,
        end: usize,
    },
    Other,
}

impl Parser<'_> {
    /// Whether a statement here would be a declaration.
    #[inline]
    pub(super) fn at_declaration(&mut self) -> bool {
        match self.start_at(self.position) {
            Start::TypeKeyword => true,
            Start::Name { is_type: true, end } => {
                self.token_at(end).kind != TokenKind::LParen
                    || self.is_parenthesized_name(end) && self.token_at(end + 3).kind == TokenKind::Equal
            }
            // Two names in a row can only be a declaration, even if the type is misspelled.
            Start::Name { end, .. } => {
                is_identifier(self.token_at(end))
                    || self.token_at(end).kind == TokenKind::Less && self.is_unknown_template_type(end)
            }
            Start::Other => false,
        }
    }

    /// Whether `(name)` is at `position`, as macros write a declarator.
    pub(super) fn is_parenthesized_name(&self, position: usize) -> bool {
        is_identifier(self.token_at(position + 1)) && self.token_at(position + 2).kind == TokenKind::RParen
    }

    /// Whether the `<` at `position` starts `<type> name`.
    fn is_unknown_template_type(&mut self, position: usize) -> bool {
        self.is_type_at(position + 1)
            && self.end_of_template_args(position).is_some_and(|end| is_identifier(self.token_at(end)))
    }

    /// Whether a type starts at `position`, and not an expression such as `float(x)`.
    pub(super) fn is_type_at(&mut self, position: usize) -> bool {
        match self.start_at(position) {
            Start::TypeKeyword => true,
            Start::Name { is_type: true, end } => self.token_at(end).kind != TokenKind::LParen,
            // `a<int` can only be a type, even if the template is misspelled.
            Start::Name { end, .. } => {
                self.token_at(end).kind == TokenKind::Less
                    && matches!(self.start_at(end + 1), Start::Name { is_type: true, end } if matches!(self.token_at(end).kind, TokenKind::Comma | TokenKind::Greater | TokenKind::ShiftRight))
            }
            Start::Other => false,
        }
    }

    /// Whether the current `(` starts a cast.
    #[inline]
    pub(super) fn at_cast(&mut self) -> bool {
        match self.start_at(self.position + 1) {
            Start::TypeKeyword => true,
            Start::Name { is_type: true, end } => self.token_at(end).kind != TokenKind::LParen,
            // `(a)b` can only be a cast, even if the type is misspelled.
            Start::Name { end, .. } => {
                let operand = self.token_at(end + 1);
                self.token_at(end).kind == TokenKind::RParen
                    && (operand.kind == TokenKind::Number || is_identifier(operand))
            }
            Start::Other => false,
        }
    }

    /// Whether the name here, in an expression, is that of a type.
    pub(super) fn at_type_name(&mut self) -> bool {
        matches!(self.start_at(self.position), Start::Name { is_type: true, .. })
    }

    /// Whether the word at `position` is a modifier. Some, such as `sample`, are names too.
    #[inline]
    pub(super) fn is_modifier_at(&self, position: usize) -> bool {
        let word = self.token_at(position).symbol;
        modifier(word).is_some()
            && (word.is_keyword()
                || matches!(self.token_at(position + 1).kind, TokenKind::Identifier | TokenKind::ColonColon))
    }

    #[inline]
    fn start_at(&mut self, position: usize) -> Start {
        let token = self.token_at(position);
        match (token.kind, token.symbol) {
            (TokenKind::ColonColon, _) => self.name_at(position),
            (TokenKind::Identifier, word) => match word {
                kw::Void
                | kw::Auto
                | kw::Struct
                | kw::Class
                | kw::Interface
                | kw::Enum
                | kw::Typename
                | sym::__decltype => Start::TypeKeyword,
                _ if self.is_modifier_at(position) => Start::TypeKeyword,
                _ if word.is_keyword() => Start::Other,
                _ => self.name_at(position),
            },
            _ => Start::Other,
        }
    }

    fn name_at(&mut self, mut position: usize) -> Start {
        let mut qualifier = None;
        if self.token_at(position).kind == TokenKind::ColonColon {
            qualifier = Some(Meaning::Namespace(ScopeId::GLOBAL));
            position += 1;
        }
        loop {
            let is_template = self.token_at(position).is(kw::Template);
            position += usize::from(is_template);
            let name = self.token_at(position);
            if !is_identifier(name) {
                return Start::Other;
            }
            let meaning = self.meaning(qualifier, name.symbol);
            position += 1;
            if self.token_at(position).kind == TokenKind::Less && (is_template || meaning.is_template()) {
                position = self.end_of_template_args(position).unwrap_or(position);
            }
            if self.token_at(position).kind != TokenKind::ColonColon {
                return Start::Name { is_type: meaning.is_type(), end: position };
            }
            qualifier = Some(meaning);
            position += 1;
        }
    }

    /// Whether the current `<` starts template arguments, after a name that is not known to be a template.
    pub(super) fn at_likely_template_args(&mut self, may_be_template: bool) -> bool {
        (may_be_template || self.is_type_at(self.position + 1))
            && self
                .end_of_template_args(self.position)
                .is_some_and(|end| matches!(self.token_at(end).kind, TokenKind::LParen | TokenKind::ColonColon))
    }

    /// The position after the `>` that matches the `<` at `start`. A `>>` that closes an outer list too is not passed.
    pub(super) fn end_of_template_args(&mut self, start: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (1usize, 0usize);
        for position in start + 1..start + MAX_ARGUMENT_TOKENS {
            match self.token_at(position).kind {
                TokenKind::LParen | TokenKind::LBracket => brackets += 1,
                TokenKind::RParen | TokenKind::RBracket => brackets = brackets.checked_sub(1)?,
                TokenKind::Semicolon | TokenKind::LBrace | TokenKind::RBrace | TokenKind::End => return None,
                _ if brackets > 0 => {}
                TokenKind::Less => {
                    let name = self.token_at(position - 1);
                    angles += usize::from(is_identifier(name) && self.scopes.may_be_template(name.symbol, self.names));
                }
                TokenKind::ShiftRight if angles == 1 => return Some(position),
                TokenKind::ShiftRight => angles -= 2,
                TokenKind::Greater => angles -= 1,
                _ => {}
            }
            if angles == 0 {
                return Some(position + 1);
            }
        }
        None
    }
}
