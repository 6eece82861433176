//! What decorates a declaration: attributes, semantics, registers and the remains of effects.

use hlslc_preprocess::TokenKind;
use hlslc_source::{Diagnostic, kw, sym};
use smallvec::SmallVec;

use super::{Parsed, Parser};
use crate::scopes::Meaning;
use crate::tree::*;

type Attributes = SmallVec<[Attribute; 4]>;

const PAYLOAD_STAGES: [(&str, PayloadStages); 4] = [
    ("caller", PayloadStages::CALLER),
    ("closesthit", PayloadStages::CLOSEST_HIT),
    ("miss", PayloadStages::MISS),
    ("anyhit", PayloadStages::ANY_HIT),
];

/// The types that only effects had. DXC skips the variables that have them.
const EFFECT_TYPES: [&str; 17] = [
    "texture",
    "Texture",
    "pixelshader",
    "PixelShader",
    "vertexshader",
    "VertexShader",
    "pixelfragment",
    "vertexfragment",
    "ComputeShader",
    "DomainShader",
    "GeometryShader",
    "HullShader",
    "BlendState",
    "DepthStencilState",
    "DepthStencilView",
    "RasterizerState",
    "RenderTargetView",
];

impl Parser<'_> {
    #[inline]
    pub(super) fn attributes(&mut self) -> List<Attribute> {
        self.more_attributes(List::EMPTY)
    }

    /// `earlier` and any attributes that come next.
    #[inline]
    pub(super) fn more_attributes(&mut self, earlier: List<Attribute>) -> List<Attribute> {
        if self.at(TokenKind::LBracket) { self.attribute_groups(earlier) } else { earlier }
    }

    fn attribute_groups(&mut self, earlier: List<Attribute>) -> List<Attribute> {
        let mut attributes = Attributes::from_slice(&self.tree[earlier]);
        while self.eat(TokenKind::LBracket) {
            // A faulty group has been skipped, and what it decorates can still be parsed.
            _ = self.bracketed(TokenKind::RBracket, |parser| {
                if parser.eat(TokenKind::LBracket) {
                    parser.bracketed(TokenKind::RBracket, |parser| parser.attribute_list(true, &mut attributes))
                } else {
                    parser.attribute_list(false, &mut attributes)
                }
            });
        }
        self.tree.add_list(&attributes)
    }

    fn attribute_list(&mut self, double_brackets: bool, attributes: &mut Attributes) -> Parsed<()> {
        while !(double_brackets && self.at(TokenKind::RBracket)) {
            let start = self.token.span;
            let (mut namespace, mut name) = (None, self.attribute_word()?);
            if self.eat(TokenKind::ColonColon) {
                (namespace, name) = (Some(name.symbol), self.attribute_word()?);
            }
            let args = if self.at(TokenKind::LParen) { self.arguments()? } else { List::EMPTY };
            attributes.push(Attribute { namespace, name, args, double_brackets, span: self.since(start) });
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        Ok(())
    }

    fn attribute_word(&mut self) -> Parsed<Ident> {
        if self.at(TokenKind::Identifier) { Ok(self.word()) } else { Err(self.expected("the name of an attribute")) }
    }

    pub(super) fn join<T: Node>(&mut self, first: List<T>, second: List<T>) -> List<T> {
        if first.is_empty() {
            return second;
        }
        let nodes = [&self.tree[first], &self.tree[second]].concat();
        self.tree.add_list(&nodes)
    }

    #[inline]
    pub(super) fn annotations(&mut self) -> List<Annotation> {
        if self.at(TokenKind::Colon) { self.annotation_list() } else { List::EMPTY }
    }

    fn annotation_list(&mut self) -> List<Annotation> {
        let mut annotations = SmallVec::<[Annotation; 2]>::new();
        while self.eat(TokenKind::Colon) {
            let start = self.token.span;
            if let Ok(kind) = self.annotation() {
                annotations.push(Annotation { kind, span: self.since(start) });
            }
        }
        self.tree.add_list(&annotations)
    }

    fn annotation(&mut self) -> Parsed<AnnotationKind> {
        let operands: fn(&mut Self) -> Parsed<AnnotationKind> = match self.token.symbol {
            kw::Register => Self::register,
            kw::Packoffset => Self::pack_offset,
            sym::read => |parser| parser.payload_stages().map(AnnotationKind::PayloadRead),
            sym::write => |parser| parser.payload_stages().map(AnnotationKind::PayloadWrite),
            _ if !self.at_identifier() => {
                let reported = self.expected("a semantic");
                self.skip_until(&[TokenKind::Comma, TokenKind::RParen, TokenKind::LBrace, TokenKind::Equal]);
                return Err(reported);
            }
            _ if self.peek(1).kind == TokenKind::LParen => |parser| {
                Err(parser
                    .fail(parser.previous, "a semantic takes no arguments; did you mean 'register' or 'packoffset'?"))
            },
            _ => return Ok(AnnotationKind::Semantic(self.word().symbol)),
        };
        self.bump();
        self.expect(TokenKind::LParen)?;
        self.bracketed(TokenKind::RParen, operands)
    }

    /// Passes an identifier that `decode` takes apart.
    fn decoded<T>(&mut self, decode: impl FnOnce(&str) -> Result<T, &'static str>) -> Parsed<T> {
        let Ident { symbol, span } = self.identifier()?;
        decode(self.names.name(symbol)).map_err(|message| self.fail(span, message))
    }

    fn register(&mut self) -> Parsed<AnnotationKind> {
        let mut register = Register { profile: None, slot: None, offset: None, space: None };
        if is_profile(self.token.spelling(self.names)) {
            register.profile = Some(self.word().symbol);
            self.expect(TokenKind::Comma)?;
        }
        if !self.token.spelling(self.names).starts_with("space") {
            register.slot = Some(self.decoded(register_slot)?);
            if self.eat(TokenKind::LBracket) {
                register.offset = Some(self.bracketed(TokenKind::RBracket, Self::constant_expression)?);
            }
            if !self.eat(TokenKind::Comma) {
                return Ok(AnnotationKind::Register(register));
            }
        }
        let space = |text: &str| text.strip_prefix("space")?.parse().ok();
        register.space = Some(self.decoded(|text| space(text).ok_or("expected a register space such as 'space1'"))?);
        Ok(AnnotationKind::Register(register))
    }

    fn pack_offset(&mut self) -> Parsed<AnnotationKind> {
        let register = self.decoded(|text| match register_slot(text)? {
            RegisterSlot { letter: b'c', number } => Ok(number),
            _ => Err("the register of a packoffset must be of type 'c'"),
        })?;
        let mut component = 0;
        if self.eat(TokenKind::Dot) {
            component = self.decoded(|text| {
                let index = "xyzwrgba".find(text).filter(|_| text.len() == 1);
                Ok(index.ok_or("the component of a packoffset must be one of x, y, z, w, r, g, b and a")? as u8 % 4)
            })?;
        }
        Ok(AnnotationKind::PackOffset { register, component })
    }

    fn payload_stages(&mut self) -> Parsed<PayloadStages> {
        let mut stages = PayloadStages::empty();
        while self.at(TokenKind::Identifier) {
            stages |= self.decoded(|text| {
                let stage = PAYLOAD_STAGES.iter().find(|stage| stage.0 == text);
                Ok(stage.ok_or("a payload can be accessed only by 'caller', 'closesthit', 'miss' and 'anyhit'")?.1)
            })?;
            self.eat(TokenKind::Comma);
        }
        Ok(stages)
    }

    /// Skips `< string name = ".."; >`, and returns `earlier` with any annotations after it.
    #[inline]
    pub(super) fn skip_effect_annotations(&mut self, earlier: List<Annotation>) -> List<Annotation> {
        if !self.at(TokenKind::Less) {
            return earlier;
        }
        self.ignore_effect("annotation");
        // Any `>` but the last is in the middle of an item, as in `vector<int, 2> a = 0;`.
        let mut is_between_items = true;
        self.bump();
        while !(is_between_items && self.eat(TokenKind::Greater)) {
            if matches!(self.token.kind, TokenKind::End | TokenKind::RBrace) {
                self.expected("'>' after the annotations");
                break;
            }
            is_between_items = self.at(TokenKind::Semicolon);
            if self.at(TokenKind::LBrace) { self.skip_braces() } else { _ = self.bump() }
        }
        let later = self.annotations();
        self.join(earlier, later)
    }

    /// Skips a declaration such as `BlendState Additive { .. };`, if that is what comes after the modifiers.
    #[inline]
    pub(super) fn skip_effect_object(&mut self) -> bool {
        let is_effect = self.at_identifier()
            && self.scopes.lookup(self.token.symbol, self.names) == Meaning::Value
            && self.peek(1).kind == TokenKind::Identifier
            && EFFECT_TYPES.contains(&self.token.spelling(self.names));
        if !is_effect {
            return false;
        }
        self.ignore_effect("object");
        while !matches!(self.token.kind, TokenKind::Semicolon | TokenKind::RBrace | TokenKind::End) {
            match self.token.kind {
                TokenKind::LBrace => self.skip_braces(),
                TokenKind::Less => _ = self.skip_effect_annotations(List::EMPTY),
                _ => _ = self.bump(),
            }
        }
        self.semicolon("the declaration");
        true
    }

    pub(super) fn ignore_effect(&mut self, what: &str) {
        let span = self.token.span;
        let message = format!("effect {what} ignored: the syntax of effects is deprecated");
        self.diagnostics.push(Diagnostic::warning(span, "effects-syntax", message));
    }
}

/// Whether the first operand of `register` is a stage or a profile.
fn is_profile(text: &str) -> bool {
    matches!(text, "vs" | "ps" | "gs" | "cs" | "hs" | "ds")
        || text.contains('_') && text.contains(|c: char| c.is_ascii_digit())
}

fn register_slot(text: &str) -> Result<RegisterSlot, &'static str> {
    let letter = text.as_bytes()[0].to_ascii_lowercase();
    if !b"bcistu".contains(&letter) {
        return Err("the type of a register must be 'b', 'c', 'i', 's', 't' or 'u'");
    }
    let number = if text.len() == 1 { Ok(0) } else { text[1..].parse() };
    Ok(RegisterSlot { letter, number: number.map_err(|_| "the number of a register must be an integer")? })
}
