//! Recursive descent: the position in the tokens, errors, recovery and limits.
//! Each submodule holds one part of the grammar.
//!
//! The parser never backtracks. Where a name's role is unclear, `lookahead` scans
//! the tokens without building anything.

mod annotation;
mod declaration;
mod expression;
mod lookahead;
mod name;
mod record;
mod statement;
mod template;
mod types;

use hlslc_preprocess::{Token, TokenKind};
use hlslc_source::{Code, Diagnostic, Interner, LanguageVersion, Span, Symbol, kw};

use crate::Options;
use crate::scopes::Scopes;
use crate::tree::*;

/// How deeply brackets and the like may nest.
const MAX_NESTING: u32 = 256;
/// How long a chain of operators or of `else if` may be.
const MAX_CHAIN: u32 = 1 << 16;

/// Says that an error is on record, and that the caller should find a place to resume.
pub(crate) struct Reported;

type Parsed<T> = Result<T, Reported>;

pub(crate) struct Dialect<'a> {
    pub options: Options,
    pub is_stdlib: bool,
    /// Each `#pragma pack_matrix`, after the index of the token that it precedes.
    pub pack_matrix: &'a [(usize, MatrixOrder)],
}

pub(crate) struct Parser<'a> {
    tokens: &'a [Token],
    /// The last of them, which is also what lies beyond.
    end: &'a Token,
    position: usize,
    /// The token at `position`, or what is left of it after a `>` was split off.
    token: Token,
    previous: Span,
    dialect: Dialect<'a>,
    tree: &'a mut Tree,
    scopes: &'a mut Scopes,
    names: &'a mut Interner,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Where the last syntax error was, so that one token is blamed once.
    blamed: Option<usize>,
    nesting: u32,
    /// Links of chains on the way to the current node.
    chain: u32,
    /// A bound on the depth of the tree.
    pub depth: u32,
    /// Whether `>` ends a template argument instead of comparing.
    in_template_args: bool,
    /// The bodies to parse when the outermost open struct closes; `None` outside structs.
    method_bodies: Option<Vec<record::MethodBody>>,
}

impl<'a> Parser<'a> {
    pub fn new(
        tokens: &'a [Token],
        dialect: Dialect<'a>,
        tree: &'a mut Tree,
        scopes: &'a mut Scopes,
        names: &'a mut Interner,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            tokens,
            end: &tokens[tokens.len() - 1],
            position: 0,
            token: tokens[0],
            previous: tokens[0].span,
            dialect,
            tree,
            scopes,
            names,
            diagnostics,
            blamed: None,
            nesting: 0,
            chain: 0,
            depth: 0,
            in_template_args: false,
            method_bodies: None,
        }
    }

    pub fn file_scope(&mut self) -> List<Decl> {
        let mut decls = Vec::new();
        while !self.at(TokenKind::End) {
            if self.at(TokenKind::RBrace) {
                self.error(self.token.span, "extraneous closing brace");
                self.bump();
            } else {
                self.member_declaration(declaration::Place::Namespace, &mut decls);
            }
        }
        self.tree.add_list(&decls)
    }

    #[inline]
    fn token_at(&self, position: usize) -> &'a Token {
        self.tokens.get(position).unwrap_or(self.end)
    }

    #[inline]
    fn peek(&self, distance: usize) -> &'a Token {
        self.token_at(self.position + distance)
    }

    #[inline]
    fn seek(&mut self, position: usize) {
        self.position = position.min(self.tokens.len() - 1);
        self.token = self.tokens[self.position];
    }

    /// Moves on, and returns the span of the token passed.
    #[inline]
    fn bump(&mut self) -> Span {
        self.previous = self.token.span;
        if let Some(&next) = self.tokens.get(self.position + 1) {
            (self.position, self.token) = (self.position + 1, next);
        }
        self.previous
    }

    #[inline]
    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    fn eat_word(&mut self, word: Symbol) -> bool {
        self.token.is(word) && self.eat(TokenKind::Identifier)
    }

    #[inline]
    fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.expected_punctuator(kind)) }
    }

    /// From `start` to the last token passed.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.previous)
    }

    #[inline]
    fn at_identifier(&self) -> bool {
        is_identifier(&self.token)
    }

    /// Passes the current token, which is a word.
    #[inline]
    fn word(&mut self) -> Ident {
        Ident { symbol: self.token.symbol, span: self.bump() }
    }

    #[inline]
    fn identifier(&mut self) -> Parsed<Ident> {
        if self.at_identifier() { Ok(self.word()) } else { Err(self.expected("a name")) }
    }

    fn optional_identifier(&mut self) -> Ident {
        if self.at_identifier() { self.word() } else { Ident { symbol: Symbol::default(), span: self.token.span } }
    }

    /// Reports a mistake that does not disturb parsing.
    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(span, message));
    }

    /// Reports a mistake at the current token, unless one is on record there.
    #[cold]
    fn fail(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.fail_with(Diagnostic::error(span, message))
    }

    /// The same for something that C++ has and HLSL lacks.
    #[cold]
    fn not_hlsl(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.fail_with(Diagnostic::error(span, message).with_code(Code::NotHlsl))
    }

    #[cold]
    fn fail_with(&mut self, error: Diagnostic) -> Reported {
        if self.blamed.replace(self.position) != Some(self.position) {
            self.diagnostics.push(error);
        }
        Reported
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Reported {
        let found = self.token.spelling(self.names);
        let message = match self.token.kind {
            TokenKind::End => format!("expected {what} at the end of the file"),
            TokenKind::Unknown if matches!(found, "\"" | "'") => format!("missing terminating {found} character"),
            TokenKind::Unknown => format!("unexpected character '{}'", found.escape_debug()),
            _ if is_reserved(self.token.symbol) => {
                return self.not_hlsl(self.token.span, format!("'{found}' is a reserved keyword in HLSL"));
            }
            _ => format!("expected {what}, found '{found}'"),
        };
        self.fail(self.token.span, message)
    }

    #[cold]
    fn expected_punctuator(&mut self, kind: TokenKind) -> Reported {
        let count = self.diagnostics.len();
        self.expected(&format!("'{}'", kind.spelling().unwrap_or_default()));
        self.offer_insertion(count, kind);
        Reported
    }

    /// If an error follows the first `count` diagnostics, says that a `kind` after the last token would mend it.
    fn offer_insertion(&mut self, count: usize, kind: TokenKind) {
        let errors = self.diagnostics.split_off(count).into_iter();
        let (span, text) = (self.previous.after(), kind.spelling().unwrap_or_default());
        self.diagnostics.extend(errors.map(|error| error.with_fix(span, text)));
    }

    /// Reports `feature` if the language is older than `version`.
    fn require(&mut self, version: LanguageVersion, span: Span, feature: &str) {
        if self.dialect.options.language < version {
            let year = version.year();
            let error = Diagnostic::error(span, format!("{feature} require HLSL {year}"));
            self.diagnostics.push(error.with_code(Code::NeedsOption).with_help(format!("compile with -HV {year}")));
        }
    }

    /// Passes the `;` after `what`. Without one, parsing resumes at whatever looks like a fresh start.
    #[inline]
    fn semicolon(&mut self, what: &str) {
        if !self.eat(TokenKind::Semicolon) {
            self.missing_semicolon(what);
        }
    }

    #[cold]
    fn missing_semicolon(&mut self, what: &str) {
        if self.at(TokenKind::Unknown) || is_reserved(self.token.symbol) {
            self.expected("';'");
        } else {
            let count = self.diagnostics.len();
            self.fail(self.previous.after(), format!("expected ';' after {what}"));
            self.offer_insertion(count, TokenKind::Semicolon);
        }
        if is_reserved(self.token.symbol) || !matches!(self.token.kind, TokenKind::Identifier | TokenKind::LBracket) {
            self.skip_construct();
        }
    }

    /// Skips to a token of one of `kinds` outside brackets, or else to a `;` or an unmatched `}`.
    fn skip_until(&mut self, kinds: &[TokenKind]) {
        let (mut braces, mut brackets) = (0usize, 0usize);
        loop {
            match self.token.kind {
                TokenKind::End => break,
                kind if braces + brackets == 0 && kinds.contains(&kind) => break,
                TokenKind::Semicolon | TokenKind::RBrace if braces == 0 => break,
                // A bracket may have been left open.
                TokenKind::LBrace if braces == 0 && kinds.contains(&TokenKind::LBrace) => break,
                TokenKind::Identifier if braces == 0 && starts_statement(self.token.symbol) => break,
                TokenKind::LBrace => braces += 1,
                TokenKind::RBrace => braces -= 1,
                TokenKind::LParen | TokenKind::LBracket if braces == 0 => brackets += 1,
                TokenKind::RParen | TokenKind::RBracket if braces == 0 => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            self.bump();
        }
        // What stopped the search is a consequence of the error, not another one.
        self.blamed = Some(self.position);
    }

    /// Skips the rest of a statement or declaration, with its `;` or its body.
    fn skip_construct(&mut self) {
        self.skip_until(&[TokenKind::LBrace]);
        self.skip_braces();
        self.eat(TokenKind::Semicolon);
    }

    /// Skips `{ .. }` if that comes next.
    fn skip_braces(&mut self) {
        if !self.at(TokenKind::LBrace) {
            return;
        }
        let mut open = 0isize;
        let length = self.tokens[self.position..].iter().position(|token| {
            open += isize::from(token.kind == TokenKind::LBrace) - isize::from(token.kind == TokenKind::RBrace);
            open == 0
        });
        self.seek(length.map_or(self.tokens.len(), |length| self.position + length));
        self.bump();
    }

    /// Passes the `}` that matches the brace at `open`.
    fn close_brace(&mut self, open: Span) {
        if !self.eat(TokenKind::RBrace) && self.blamed != Some(self.position) {
            self.expected("'}'");
            if let Some(error) = self.diagnostics.pop() {
                self.diagnostics.push(error.with_note(open, "to match this '{'"));
            }
        }
    }

    /// Runs `parse` one level deeper.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.give_up(format!("nesting is more than {MAX_NESTING} levels deep")));
        }
        self.nesting += 1;
        self.depth = self.depth.max(self.nesting + self.chain);
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    /// Runs `parse` in a scope of its own.
    #[inline]
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.open();
        let result = parse(self);
        self.scopes.current = outer;
        result
    }

    /// Counts a node that deepens the tree without deepening the parser's own recursion.
    #[inline]
    fn link(&mut self) -> Parsed<()> {
        if self.chain == MAX_CHAIN {
            return Err(self.give_up(format!("more than {MAX_CHAIN} operators or 'else if's in one statement")));
        }
        self.chain += 1;
        self.depth = self.depth.max(self.nesting + self.chain);
        Ok(())
    }

    /// Reports a limit, and drops the rest of the input.
    #[cold]
    fn give_up(&mut self, message: String) -> Reported {
        self.fail_with(Diagnostic::error(self.token.span, message).with_code(Code::Limit));
        self.seek(self.tokens.len());
        self.blamed = Some(self.position);
        Reported
    }
}

#[inline]
fn is_identifier(token: &Token) -> bool {
    token.kind == TokenKind::Identifier && !token.symbol.is_keyword()
}

fn starts_statement(word: Symbol) -> bool {
    matches!(
        word,
        kw::If | kw::For | kw::While | kw::Do | kw::Switch | kw::Return | kw::Break | kw::Continue | kw::Discard
    )
}

/// Whether `word` is a keyword of C++ that means nothing in HLSL.
fn is_reserved(word: Symbol) -> bool {
    (kw::Asm..=kw::Virtual).contains(&word)
}
