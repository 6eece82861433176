//! Expressions.

use hlslc_preprocess::TokenKind;
use hlslc_preprocess::literal::{self, Number};
use hlslc_source::{Code, Diagnostic, LanguageVersion, Span, Symbol, kw, sym};
use smallvec::SmallVec;

use super::name::NameUse;
use super::{Parsed, Parser};
use crate::scopes::Meaning;
use crate::tree::*;

/// The operator and how tightly it binds.
#[inline]
pub(super) fn binary_operator(kind: TokenKind) -> Option<(BinaryOp, u8)> {
    Some(match kind {
        TokenKind::PipePipe => (BinaryOp::Or, 1),
        TokenKind::AmpAmp => (BinaryOp::And, 2),
        TokenKind::Pipe => (BinaryOp::BitOr, 3),
        TokenKind::Caret => (BinaryOp::BitXor, 4),
        TokenKind::Amp => (BinaryOp::BitAnd, 5),
        TokenKind::EqualEqual => (BinaryOp::Equal, 6),
        TokenKind::NotEqual => (BinaryOp::NotEqual, 6),
        TokenKind::Less => (BinaryOp::Less, 7),
        TokenKind::LessEqual => (BinaryOp::LessEqual, 7),
        TokenKind::Greater => (BinaryOp::Greater, 7),
        TokenKind::GreaterEqual => (BinaryOp::GreaterEqual, 7),
        TokenKind::ShiftLeft => (BinaryOp::ShiftLeft, 8),
        TokenKind::ShiftRight => (BinaryOp::ShiftRight, 8),
        TokenKind::Plus => (BinaryOp::Add, 9),
        TokenKind::Minus => (BinaryOp::Subtract, 9),
        TokenKind::Star => (BinaryOp::Multiply, 10),
        TokenKind::Slash => (BinaryOp::Divide, 10),
        TokenKind::Percent => (BinaryOp::Remainder, 10),
        _ => return None,
    })
}

/// `Some(None)` for a plain `=`.
#[inline]
pub(super) fn assignment_operator(kind: TokenKind) -> Option<Option<BinaryOp>> {
    Some(Some(match kind {
        TokenKind::Equal => return Some(None),
        TokenKind::PlusEqual => BinaryOp::Add,
        TokenKind::MinusEqual => BinaryOp::Subtract,
        TokenKind::StarEqual => BinaryOp::Multiply,
        TokenKind::SlashEqual => BinaryOp::Divide,
        TokenKind::PercentEqual => BinaryOp::Remainder,
        TokenKind::AmpEqual => BinaryOp::BitAnd,
        TokenKind::PipeEqual => BinaryOp::BitOr,
        TokenKind::CaretEqual => BinaryOp::BitXor,
        TokenKind::ShiftLeftEqual => BinaryOp::ShiftLeft,
        TokenKind::ShiftRightEqual => BinaryOp::ShiftRight,
        _ => return None,
    }))
}

/// An operator that groups to the right, waiting for its last operand.
enum Unfinished {
    Assign { op: Option<BinaryOp>, op_span: Span, target: ExprId },
    Conditional { condition: ExprId, then: ExprId },
}

impl Parser<'_> {
    pub(super) fn expression_id(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment()?;
        while self.eat(TokenKind::Comma) {
            self.link()?;
            let right = self.assignment()?;
            left = self.node(ExprKind::Comma { left, right }, self.tree[left].span);
        }
        Ok(left)
    }

    /// Adds an expression that reaches from `start` to the last token passed.
    #[inline(always)]
    fn node(&mut self, kind: ExprKind, start: Span) -> ExprId {
        self.tree.add(Expr { kind, span: self.since(start) })
    }

    /// An expression without commas.
    pub(super) fn constant_expression(&mut self) -> Parsed<ExprId> {
        self.assignment()
    }

    /// An error node for what could not be parsed since `start`.
    pub(super) fn error_expression(&mut self, start: Span) -> ExprId {
        self.tree.add(Expr { kind: ExprKind::Error, span: start })
    }

    /// Runs `parse` after an opening bracket, and passes the closing one.
    #[inline]
    pub(super) fn bracketed<T>(&mut self, close: TokenKind, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.in_template_args, false);
        let result = self.nested(parse).and_then(|inner| match self.expect(close) {
            // In `[a(1]` nothing else can be meant.
            Err(reported) if !self.at(TokenKind::RBracket) => Err(reported),
            _ => Ok(inner),
        });
        self.in_template_args = outer;
        if result.is_err() {
            // Only a list has braces in it; any other `{` is the body that follows the brackets.
            self.skip_until(&[close, if close == TokenKind::RBrace { close } else { TokenKind::LBrace }]);
            self.eat(close);
        }
        result
    }

    /// An expression without commas, or a list in braces.
    pub(super) fn initializer(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        if !self.eat(TokenKind::LBrace) {
            return self.assignment();
        }
        let elements = self.bracketed(TokenKind::RBrace, |parser| {
            let (mut elements, chain) = (SmallVec::<[Expr; 4]>::new(), parser.chain);
            while !parser.at(TokenKind::RBrace) {
                let element = parser.initializer()?;
                elements.push(parser.tree.take_last(element));
                parser.chain = chain;
                if !parser.eat(TokenKind::Comma) {
                    break;
                }
            }
            Ok(parser.tree.add_list(&elements))
        })?;
        Ok(self.node(ExprKind::InitList(elements), start))
    }

    /// `(a, b)`.
    pub(super) fn arguments(&mut self) -> Parsed<List<Expr>> {
        self.expect(TokenKind::LParen)?;
        self.bracketed(TokenKind::RParen, |parser| {
            let mut args = SmallVec::<[Expr; 6]>::new();
            while if args.is_empty() { !parser.at(TokenKind::RParen) } else { parser.eat(TokenKind::Comma) } {
                let argument = parser.assignment()?;
                args.push(parser.tree.take_last(argument));
            }
            Ok(parser.tree.add_list(&args))
        })
    }

    #[inline]
    fn assignment(&mut self) -> Parsed<ExprId> {
        let first = self.binary(1)?;
        if self.at(TokenKind::Question) || assignment_operator(self.token.kind).is_some() {
            self.right_chain(first)
        } else {
            Ok(first)
        }
    }

    /// The assignments and conditionals that start with `operand`.
    fn right_chain(&mut self, mut operand: ExprId) -> Parsed<ExprId> {
        let mut unfinished = SmallVec::<[(Unfinished, Span); 2]>::new();
        loop {
            let operator = if let Some(op) = assignment_operator(self.token.kind) {
                Unfinished::Assign { op, op_span: self.bump(), target: operand }
            } else if self.eat(TokenKind::Question) {
                let then = self.nested(Self::expression_id)?;
                self.expect(TokenKind::Colon)?;
                Unfinished::Conditional { condition: operand, then }
            } else {
                break;
            };
            unfinished.push((operator, self.tree[operand].span));
            self.link()?;
            operand = self.binary(1)?;
        }
        while let Some((operator, start)) = unfinished.pop() {
            let kind = match operator {
                Unfinished::Assign { op, op_span, target } => ExprKind::Assign { op, op_span, target, value: operand },
                Unfinished::Conditional { condition, then } => {
                    ExprKind::Conditional { condition, then, otherwise: operand }
                }
            };
            operand = self.node(kind, start);
        }
        Ok(operand)
    }

    #[inline(always)]
    fn binary(&mut self, least_precedence: u8) -> Parsed<ExprId> {
        let first = self.unary()?;
        match binary_operator(self.token.kind) {
            Some((_, precedence)) if precedence >= least_precedence => self.binary_chain(first, least_precedence),
            _ => Ok(first),
        }
    }

    fn binary_chain(&mut self, mut left: ExprId, least_precedence: u8) -> Parsed<ExprId> {
        while let Some((op, precedence)) = binary_operator(self.token.kind)
            && precedence >= least_precedence
            && !(self.in_template_args && matches!(op, BinaryOp::Greater | BinaryOp::ShiftRight))
        {
            let op_span = self.bump();
            self.link()?;
            let right = self.binary(precedence + 1)?;
            left = self.node(ExprKind::Binary { op, op_span, left, right }, self.tree[left].span);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let (start, kind) = (self.token.span, self.token.kind);
        let op = match kind {
            TokenKind::Plus => UnaryOp::Plus,
            TokenKind::Minus => UnaryOp::Negate,
            TokenKind::Not => UnaryOp::Not,
            TokenKind::Tilde => UnaryOp::BitNot,
            TokenKind::PlusPlus => UnaryOp::PreIncrement,
            TokenKind::MinusMinus => UnaryOp::PreDecrement,
            TokenKind::LParen if self.at_cast() => return self.cast(),
            TokenKind::Identifier if self.token.is(kw::Sizeof) => return self.size_of(),
            _ => return self.postfix(),
        };
        self.bump();
        let operand = self.operand()?;
        Ok(self.node(ExprKind::Unary { op, operand }, start))
    }

    fn operand(&mut self) -> Parsed<ExprId> {
        self.nested(Self::unary)
    }

    fn cast(&mut self) -> Parsed<ExprId> {
        let start = self.bump();
        let ty = self.bracketed(TokenKind::RParen, Self::type_name)?;
        if self.at(TokenKind::LBrace) {
            return Err(self.not_hlsl(start, "compound literals are unsupported in HLSL"));
        }
        let operand = self.operand()?;
        Ok(self.node(ExprKind::Cast { ty, operand }, start))
    }

    fn size_of(&mut self) -> Parsed<ExprId> {
        let start = self.bump();
        let kind = if self.at(TokenKind::LParen) && self.is_type_at(self.position + 1) {
            self.bump();
            ExprKind::SizeOfType(self.bracketed(TokenKind::RParen, Self::type_name)?)
        } else {
            ExprKind::SizeOfExpr(self.operand()?)
        };
        Ok(self.node(kind, start))
    }

    #[inline]
    fn postfix(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        let mut operand = self.primary()?;
        loop {
            operand = match self.token.kind {
                TokenKind::LParen => {
                    let args = self.arguments()?;
                    self.node(ExprKind::Call { callee: operand, args }, start)
                }
                TokenKind::LBracket => {
                    self.bump();
                    let index = self.bracketed(TokenKind::RBracket, Self::expression_id)?;
                    self.node(ExprKind::Index { base: operand, index }, start)
                }
                TokenKind::Dot => {
                    self.bump();
                    self.member(operand, start)?
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    let op = if self.at(TokenKind::PlusPlus) { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
                    self.bump();
                    self.node(ExprKind::Unary { op, operand }, start)
                }
                TokenKind::Arrow => {
                    return Err(self.not_hlsl(self.token.span, "operator '->' is unsupported in HLSL; use '.'"));
                }
                _ => return Ok(operand),
            };
            self.link()?;
        }
    }

    #[inline]
    fn at_plain_identifier(&self) -> bool {
        self.at_identifier() && !matches!(self.peek(1).kind, TokenKind::ColonColon | TokenKind::Less)
    }

    #[inline]
    fn member(&mut self, base: ExprId, start: Span) -> Parsed<ExprId> {
        if self.at_plain_identifier() {
            let name = self.word();
            return Ok(self.node(ExprKind::Member { base, name }, start));
        }
        let name = self.name(NameUse::Member)?;
        let kind = if name.is_plain() {
            ExprKind::Member { base, name: name.last.name }
        } else {
            ExprKind::MemberPath { base, path: name.path }
        };
        Ok(self.node(kind, start))
    }

    #[inline]
    fn primary(&mut self) -> Parsed<ExprId> {
        match (self.token.kind, self.token.symbol) {
            (TokenKind::Identifier, kw::True) => Ok(self.leaf(ExprKind::Bool(true))),
            (TokenKind::Identifier, kw::False) => Ok(self.leaf(ExprKind::Bool(false))),
            (TokenKind::Identifier, kw::This) => Ok(self.leaf(ExprKind::This)),
            (TokenKind::Identifier, kw::Typename | kw::Void | kw::Unsigned | sym::__decltype) => self.construct(),
            (TokenKind::Identifier, name) if self.at_plain_identifier() => match self.scopes.lookup(name, self.names) {
                Meaning::Value | Meaning::ValueTemplate | Meaning::Namespace(_) => Ok(self.leaf(ExprKind::Name(name))),
                Meaning::Numeric(..) | Meaning::Type(_) | Meaning::TypeTemplate(_) => self.construct(),
            },
            (TokenKind::Identifier | TokenKind::ColonColon, name) if !name.is_keyword() || name == kw::Operator => {
                self.qualified()
            }
            (TokenKind::Number, text) => Ok(self.number(text)),
            (TokenKind::Char, text) => Ok(match literal::character(self.names.name(text)) {
                Ok(value) => self.leaf(ExprKind::Char(value)),
                Err(message) => self.faulty_literal(message),
            }),
            (TokenKind::String, _) => {
                let start = self.token.span;
                let text = self.string();
                Ok(self.node(ExprKind::String(text), start))
            }
            (TokenKind::LParen, _) => {
                let start = self.bump();
                let inner = self.bracketed(TokenKind::RParen, Self::expression_id)?;
                Ok(self.node(ExprKind::Paren(inner), start))
            }
            (TokenKind::Star | TokenKind::Amp, _) => {
                Err(self.not_hlsl(self.token.span, "pointer operators are unsupported in HLSL"))
            }
            _ => Err(self.expected("an expression")),
        }
    }

    /// Passes the current token, which is an expression of `kind`.
    #[inline(always)]
    fn leaf(&mut self, kind: ExprKind) -> ExprId {
        let span = self.bump();
        self.tree.add(Expr { kind, span })
    }

    fn number(&mut self, text: Symbol) -> ExprId {
        match literal::number(self.names.name(text)) {
            Ok(Number::Int { value, suffix, decimal }) => self.leaf(ExprKind::Int { value, suffix, decimal }),
            Ok(Number::Float { value, suffix }) => {
                if suffix != FloatSuffix::None {
                    self.check_float_suffix(suffix);
                }
                self.leaf(ExprKind::Float { value, suffix })
            }
            Err(message) => self.faulty_literal(message),
        }
    }

    #[cold]
    fn faulty_literal(&mut self, message: String) -> ExprId {
        self.error(self.token.span, message);
        self.leaf(ExprKind::Error)
    }

    /// The suffixes `f16`, `f32` and `f64` are newer than the letters.
    fn check_float_suffix(&mut self, suffix: FloatSuffix) {
        let (options, span) = (self.dialect.options, self.token.span);
        if !self.names.name(self.token.symbol).ends_with(|last: char| last.is_ascii_digit()) {
            return;
        }
        if suffix == FloatSuffix::Half && !options.has_16_bit_types {
            self.diagnostics.push(
                Diagnostic::error(span, "the suffix 'f16' requires -enable-16bit-types").with_code(Code::NeedsOption),
            );
        } else if options.language < LanguageVersion::V202x {
            self.diagnostics.push(Diagnostic::warning(
                span,
                "hlsl-202x-extensions",
                "a suffix with a width is an extension of HLSL 202x",
            ));
        }
    }

    fn qualified(&mut self) -> Parsed<ExprId> {
        if self.at_type_name() {
            return self.construct();
        }
        let start = self.token.span;
        let name = self.name(NameUse::Expression)?;
        let kind = if name.is_plain() { ExprKind::Name(name.last.name.symbol) } else { ExprKind::Path(name.path) };
        Ok(self.node(kind, start))
    }

    /// `T(a, b)`.
    fn construct(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        let ty = self.plain_specifier()?.ty;
        if !self.at(TokenKind::LParen) {
            return Err(self.fail(self.since(start), "expected an expression, found a type"));
        }
        let args = self.arguments()?;
        Ok(self.node(ExprKind::Construct { ty, args }, start))
    }

    /// The joined contents of the string literals here.
    pub(super) fn string(&mut self) -> Symbol {
        let mut contents = String::new();
        while self.at(TokenKind::String) {
            literal::unescape(self.names.name(self.token.symbol), &mut contents);
            self.bump();
        }
        self.names.intern(&contents)
    }
}
