//! Statements.

use hlslc_preprocess::TokenKind;
use hlslc_source::{Span, kw, sym};
use smallvec::SmallVec;

use super::declaration::{Decls, Place};
use super::{Parsed, Parser};
use crate::tree::*;

impl Parser<'_> {
    /// `{ .. }`, in the current scope.
    pub(super) fn block(&mut self) -> Stmt {
        let open = self.bump();
        let mut statements = SmallVec::<[Stmt; 8]>::new();
        while !matches!(self.token.kind, TokenKind::RBrace | TokenKind::End) {
            statements.push(self.statement());
        }
        self.close_brace(open);
        Stmt { kind: StmtKind::Block(self.tree.add_list(&statements)), span: self.since(open) }
    }

    fn statement(&mut self) -> Stmt {
        let (start, chain) = (self.token.span, self.chain);
        let statement = self.nested(Self::attributed_statement).unwrap_or_else(|_| {
            self.skip_construct();
            Stmt { kind: StmtKind::Error, span: start }
        });
        self.chain = chain;
        statement
    }

    #[inline]
    fn attributed_statement(&mut self) -> Parsed<Stmt> {
        let attributes = self.attributes();
        let start = self.token.span;
        let kind = self.statement_kind(attributes)?;
        let statement = Stmt { kind, span: self.since(start) };
        if attributes.is_empty() || matches!(kind, StmtKind::Decls(_)) {
            return Ok(statement);
        }
        Ok(Stmt { kind: StmtKind::Attributed { attributes, statement: self.tree.add(statement) }, ..statement })
    }

    #[inline]
    fn statement_kind(&mut self, attributes: List<Attribute>) -> Parsed<StmtKind> {
        match self.token.symbol {
            kw::If => self.scoped(Self::if_chain),
            kw::For => self.for_loop(),
            kw::While => self.scoped(|parser| Ok(StmtKind::While { condition: parser.header()?, body: parser.body() })),
            kw::Do => self.do_loop(),
            kw::Switch => self.scoped(Self::switch),
            kw::Case => {
                self.bump();
                let value = self.constant_expression()?;
                self.label(StmtKind::Case(value))
            }
            kw::Default => {
                self.bump();
                self.label(StmtKind::Default)
            }
            kw::Break => Ok(self.jump(StmtKind::Break, "'break'")),
            kw::Continue => Ok(self.jump(StmtKind::Continue, "'continue'")),
            kw::Discard => Ok(self.jump(StmtKind::Discard, "'discard'")),
            kw::Return => {
                self.bump();
                let value = (!self.at(TokenKind::Semicolon)).then(|| self.expression_until(TokenKind::Semicolon));
                self.semicolon("the return statement");
                Ok(StmtKind::Return(value))
            }
            _ if self.at(TokenKind::LBrace) => Ok(self.scoped(Self::block).kind),
            _ => self.simple_statement(attributes),
        }
    }

    /// What may also start a `for`: nothing, an expression or a declaration, with its `;`.
    #[inline]
    fn simple_statement(&mut self, attributes: List<Attribute>) -> Parsed<StmtKind> {
        if self.eat(TokenKind::Semicolon) {
            return Ok(StmtKind::Empty);
        }
        let has_keyword = matches!(
            self.token.symbol,
            kw::Typedef | kw::Using | kw::StaticAssert | kw::Namespace | kw::Template | kw::Cbuffer | kw::Tbuffer
        );
        if has_keyword || self.token.is(sym::static_assert) || self.at_declaration() {
            let mut decls = Decls::new();
            self.declaration(Place::Block, attributes, &mut decls);
            return Ok(StmtKind::Decls(self.tree.add_list(&decls)));
        }
        if self.at_identifier() && self.peek(1).kind == TokenKind::Colon {
            self.not_hlsl(self.token.span, "labels are unsupported in HLSL");
            self.seek(self.position + 2);
            return Ok(StmtKind::Error);
        }
        let expression = self.expression_id()?;
        self.semicolon("the expression");
        Ok(StmtKind::Expr(expression))
    }

    /// An expression, or else an error node, with the parser left before `end` if it can be.
    fn expression_until(&mut self, end: TokenKind) -> ExprId {
        let start = self.token.span;
        self.expression_id().unwrap_or_else(|_| {
            self.skip_until(&[end]);
            self.error_expression(start)
        })
    }

    fn jump(&mut self, kind: StmtKind, what: &str) -> StmtKind {
        self.bump();
        self.semicolon(what);
        kind
    }

    fn label(&mut self, kind: StmtKind) -> Parsed<StmtKind> {
        self.expect(TokenKind::Colon)?;
        if self.at(TokenKind::RBrace) {
            self.error(self.previous.after(), "a label needs a statement after it, such as 'break;'");
        }
        Ok(kind)
    }

    /// The statement that another controls.
    fn body(&mut self) -> StmtId {
        let body = if self.at(TokenKind::LBrace) { self.statement() } else { self.scoped(Self::statement) };
        self.tree.add(body)
    }

    /// A keyword and the condition in parentheses after it.
    fn header(&mut self) -> Parsed<Condition> {
        self.bump();
        self.expect(TokenKind::LParen)?;
        let start = self.token.span;
        let condition = self.bracketed(TokenKind::RParen, Self::condition);
        Ok(condition.unwrap_or_else(|_| Condition::Expr(self.error_expression(start))))
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if !self.at_declaration() {
            return Ok(Condition::Expr(self.expression_id()?));
        }
        let variable = self.parameter()?;
        if variable.init.is_none() || variable.name.ident.is_empty() {
            return Err(
                self.fail(variable.name.ident.span, "a variable in a condition needs a name and an initializer")
            );
        }
        Ok(Condition::Variable(self.tree.add(variable)))
    }

    /// An `if` and its `else if`s, in a loop because generated code has thousands of them.
    fn if_chain(&mut self) -> Parsed<StmtKind> {
        let mut earlier = SmallVec::<[(Span, Condition, StmtId); 2]>::new();
        let (mut start, mut kind);
        loop {
            start = self.token.span;
            let chain = self.chain;
            let (condition, then) = (self.header()?, self.body());
            self.chain = chain;
            let has_else = self.eat_word(kw::Else);
            if !(has_else && self.token.is(kw::If)) {
                kind = StmtKind::If { condition, then, otherwise: has_else.then(|| self.body()) };
                break;
            }
            self.link()?;
            earlier.push((start, condition, then));
        }
        while let Some((outer_start, condition, then)) = earlier.pop() {
            let otherwise = self.tree.add(Stmt { kind, span: self.since(start) });
            (start, kind) = (outer_start, StmtKind::If { condition, then, otherwise: Some(otherwise) });
        }
        Ok(kind)
    }

    fn for_loop(&mut self) -> Parsed<StmtKind> {
        self.bump();
        self.expect(TokenKind::LParen)?;
        self.scoped(|parser| {
            let start = parser.token.span;
            let kind = parser.simple_statement(List::EMPTY).unwrap_or_else(|_| parser.skip_clause(StmtKind::Error));
            let init = parser.tree.add(Stmt { kind, span: parser.since(start) });
            let condition = parser.for_condition().unwrap_or_else(|_| {
                let error = Some(Condition::Expr(parser.error_expression(start)));
                parser.skip_clause(error)
            });
            let step = (!parser.at(TokenKind::RParen)).then(|| parser.expression_until(TokenKind::RParen));
            parser.expect(TokenKind::RParen)?;
            Ok(StmtKind::For { init, condition, step, body: parser.body() })
        })
    }

    fn for_condition(&mut self) -> Parsed<Option<Condition>> {
        let condition = if self.at(TokenKind::Semicolon) { None } else { Some(self.condition()?) };
        self.expect(TokenKind::Semicolon)?;
        Ok(condition)
    }

    /// Skips the rest of a clause of a `for`, which `substitute` stands for.
    fn skip_clause<T>(&mut self, substitute: T) -> T {
        self.skip_until(&[TokenKind::RParen]);
        self.eat(TokenKind::Semicolon);
        substitute
    }

    fn do_loop(&mut self) -> Parsed<StmtKind> {
        self.bump();
        let body = self.body();
        if !self.eat_word(kw::While) {
            return Err(self.expected("'while'"));
        }
        self.expect(TokenKind::LParen)?;
        let condition = self.bracketed(TokenKind::RParen, Self::expression_id)?;
        self.semicolon("the do/while statement");
        Ok(StmtKind::DoWhile { body, condition })
    }

    fn switch(&mut self) -> Parsed<StmtKind> {
        let selector = self.header()?;
        if self.at(TokenKind::LBrace) {
            return Ok(StmtKind::Switch { selector, body: self.body() });
        }
        let start = self.token.span;
        let mut statements = vec![self.statement()];
        while let Some(Stmt { kind: StmtKind::Case(_) | StmtKind::Default, .. }) = statements.last() {
            statements.push(self.statement());
        }
        let body = Stmt { kind: StmtKind::Block(self.tree.add_list(&statements)), span: self.since(start) };
        Ok(StmtKind::Switch { selector, body: self.tree.add(body) })
    }
}
