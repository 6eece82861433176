//! Modifiers, type names and array dimensions.

use hlslc_preprocess::TokenKind;
use hlslc_source::{Diagnostic, Span, Symbol, kw, sym};
use smallvec::SmallVec;

use super::name::NameUse;
use super::{Parsed, Parser, is_identifier};
use crate::scopes::{Meaning, ScopeId};
use crate::tree::*;

/// The modifiers that come from C++, which may also follow the type's name.
const MAY_FOLLOW_TYPE: Modifiers = Modifiers::CONST
    .union(Modifiers::VOLATILE)
    .union(Modifiers::UNSIGNED)
    .union(Modifiers::STATIC)
    .union(Modifiers::EXTERN)
    .union(Modifiers::INLINE);

#[inline]
pub(super) fn modifier(word: Symbol) -> Option<Modifiers> {
    Some(match word {
        kw::Const => Modifiers::CONST,
        kw::Volatile => Modifiers::VOLATILE,
        kw::Unsigned => Modifiers::UNSIGNED,
        kw::RowMajor => Modifiers::ROW_MAJOR,
        kw::ColumnMajor => Modifiers::COLUMN_MAJOR,
        kw::Unorm => Modifiers::UNORM,
        kw::Snorm => Modifiers::SNORM,
        kw::Static => Modifiers::STATIC,
        kw::Extern => Modifiers::EXTERN,
        kw::Uniform => Modifiers::UNIFORM,
        kw::Shared => Modifiers::SHARED,
        kw::Groupshared => Modifiers::GROUPSHARED,
        kw::Inline => Modifiers::INLINE,
        kw::Export => Modifiers::EXPORT,
        kw::In => Modifiers::IN,
        kw::Out => Modifiers::OUT,
        kw::Inout => Modifiers::INOUT,
        kw::Nointerpolation => Modifiers::NOINTERPOLATION,
        kw::Noperspective => Modifiers::NOPERSPECTIVE,
        sym::globallycoherent => Modifiers::GLOBALLYCOHERENT,
        sym::reordercoherent => Modifiers::REORDERCOHERENT,
        sym::precise => Modifiers::PRECISE,
        sym::linear => Modifiers::LINEAR,
        sym::centroid => Modifiers::CENTROID,
        sym::sample => Modifiers::SAMPLE,
        sym::center => Modifiers::CENTER,
        sym::point => Modifiers::POINT,
        sym::line => Modifiers::LINE,
        sym::triangle => Modifiers::TRIANGLE,
        sym::lineadj => Modifiers::LINEADJ,
        sym::triangleadj => Modifiers::TRIANGLEADJ,
        sym::vertices => Modifiers::VERTICES,
        sym::indices => Modifiers::INDICES,
        sym::primitives => Modifiers::PRIMITIVES,
        sym::payload => Modifiers::PAYLOAD,
        _ => return None,
    })
}

/// What all the declarators of a declaration share.
#[derive(Clone, Copy)]
pub(super) struct Specifier {
    pub ty: TypeSpecId,
    /// The scope of the type's members.
    pub members: Option<ScopeId>,
    /// The struct or enum that the specifier defines or forward-declares.
    pub defined: Option<Decl>,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn modifiers(&mut self, mut modifiers: Modifiers) -> Modifiers {
        while self.is_modifier_at(self.position) {
            self.add_modifier(&mut modifiers);
        }
        modifiers
    }

    fn add_modifier(&mut self, modifiers: &mut Modifiers) {
        let Ident { symbol, span } = self.word();
        if symbol == kw::Volatile {
            self.not_hlsl(span, "'volatile' is a reserved keyword in HLSL");
            return;
        }
        let added = modifier(symbol).unwrap_or_default();
        if modifiers.intersects(added) {
            let message = format!("duplicate '{}' modifier", self.names.name(symbol));
            self.diagnostics.push(if Modifiers::INOUT.contains(added) {
                Diagnostic::error(span, message)
            } else {
                Diagnostic::warning(span, "duplicate-decl-specifier", message)
            });
        }
        *modifiers |= added;
    }

    /// A type without array dimensions, of which `modifiers` were read already.
    pub(super) fn specifier(&mut self, modifiers: Modifiers) -> Parsed<Specifier> {
        let mut modifiers = self.modifiers(modifiers);
        let (start, position, word) = (self.token.span, self.position, self.token.symbol);
        let (kind, members, defined) = match word {
            kw::Struct | kw::Class | kw::Interface => self.nested(Self::struct_specifier)?,
            kw::Enum => self.nested(Self::enum_specifier)?,
            _ if modifiers.contains(Modifiers::UNSIGNED) && !self.at_type_name() => {
                (TypeSpecKind::Numeric(ScalarKeyword::Int, Shape::Scalar), None, None)
            }
            _ => self.named_type().map(|(kind, members)| (kind, members, None))?,
        };
        let span = if self.position == position { self.previous } else { self.since(start) };
        // What follows a definition that lacks its `;` is the next declaration.
        while let Some(late) = modifier(self.token.symbol)
            && self.is_modifier_at(self.position)
            && (defined.is_none() || late == Modifiers::CONST)
            && (self.token.symbol.is_keyword() || is_identifier(self.peek(1)))
        {
            if !MAY_FOLLOW_TYPE.contains(late) {
                self.error(self.token.span, "modifiers must appear before the type");
            }
            self.add_modifier(&mut modifiers);
        }
        Ok(Specifier { ty: self.add_type(kind, modifiers, span, position), members, defined })
    }

    /// Adds a type whose name starts at token `position`.
    pub(super) fn add_type(
        &mut self,
        kind: TypeSpecKind,
        modifiers: Modifiers,
        span: Span,
        position: usize,
    ) -> TypeSpecId {
        let pragmas = self.dialect.pack_matrix;
        let pack_matrix =
            pragmas[..pragmas.partition_point(|pragma| pragma.0 <= position)].last().map(|pragma| pragma.1);
        self.tree.add(TypeSpec { kind, modifiers, pack_matrix, span })
    }

    #[inline]
    pub(super) fn named_type(&mut self) -> Parsed<(TypeSpecKind, Option<ScopeId>)> {
        let word = self.token.symbol;
        let kind = match word {
            kw::Void => TypeSpecKind::Void,
            kw::Auto => TypeSpecKind::Auto,
            sym::__decltype => {
                self.bump();
                self.expect(TokenKind::LParen)?;
                let operand = self.bracketed(TokenKind::RParen, Self::expression_id)?;
                return Ok((TypeSpecKind::Decltype(operand), None));
            }
            name if self.at_identifier()
                && let Meaning::Numeric(scalar, shape) = self.scopes.lookup(name, self.names) =>
            {
                TypeSpecKind::Numeric(scalar, shape)
            }
            _ if self.eat_word(kw::Typename) || self.at_identifier() || self.at(TokenKind::ColonColon) => {
                let name = self.name(NameUse::Type)?;
                return Ok(match name.meaning {
                    Meaning::Numeric(scalar, shape) => (TypeSpecKind::Numeric(scalar, shape), None),
                    meaning => (TypeSpecKind::Named(name.path), meaning.scope()),
                });
            }
            kw::Operator => {
                return Err(self.not_hlsl(self.token.span, "conversion operators cannot be overloaded in HLSL"));
            }
            _ => return Err(self.expected("a type")),
        };
        self.bump();
        Ok((kind, None))
    }

    /// A specifier in a place where no type may be defined.
    pub(super) fn plain_specifier(&mut self) -> Parsed<Specifier> {
        let specifier = self.specifier(Modifiers::empty())?;
        self.reject_definition(specifier);
        Ok(specifier)
    }

    pub(super) fn reject_definition(&mut self, specifier: Specifier) {
        if let Some(defined) = specifier.defined {
            self.error(defined.span, "a type cannot be defined here");
            self.tree[specifier.ty].kind = TypeSpecKind::Error;
        }
    }

    /// A type with no declarator, as in a cast.
    pub(super) fn type_name(&mut self) -> Parsed<TypeSpecId> {
        let ty = self.plain_specifier()?.ty;
        self.reject_pointers();
        self.dimensions(ty)
    }

    #[inline]
    pub(super) fn reject_pointers(&mut self) {
        while matches!(self.token.kind, TokenKind::Star | TokenKind::Amp | TokenKind::AmpAmp) {
            let what = if self.at(TokenKind::Star) { "pointers" } else { "references" };
            let span = self.bump();
            self.not_hlsl(span, format!("{what} are unsupported in HLSL"));
        }
    }

    /// `element` with any `[n]` that follow.
    #[inline]
    pub(super) fn dimensions(&mut self, element: TypeSpecId) -> Parsed<TypeSpecId> {
        if self.at(TokenKind::LBracket) { self.array_of(element) } else { Ok(element) }
    }

    fn array_of(&mut self, mut element: TypeSpecId) -> Parsed<TypeSpecId> {
        let mut lengths = SmallVec::<[Option<ExprId>; 4]>::new();
        while self.at(TokenKind::LBracket) && self.peek(1).kind != TokenKind::LBracket {
            self.bump();
            self.link()?;
            let is_empty = self.eat(TokenKind::RBracket);
            lengths.push(if is_empty { None } else { Some(self.bracketed(TokenKind::RBracket, Self::expression_id)?) });
        }
        for length in lengths.into_iter().rev() {
            element = self.tree.add(TypeSpec { kind: TypeSpecKind::Array { element, length }, ..self.tree[element] });
        }
        Ok(element)
    }
}
