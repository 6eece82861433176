//! Checks statements.
//!
//! Checked statements pile up in `open_statements` until a branch, loop or function takes them as its
//! body. Braces that only limit names leave no trace.

use crate::checker::Checker;
use crate::error::Error;
use crate::program::Subjects;
use crate::*;
use hlslc_ir::Hint;
use hlslc_source::{LanguageVersion, Span};
use hlslc_syntax as ast;
use rustc_hash::FxHashSet;

impl Checker<'_> {
    pub fn emit(&mut self, kind: StmtKind, span: Span) {
        let statement = self.program.bodies.stmts.push(Stmt { kind, span });
        self.open_statements.push(statement);
    }

    fn take_statements(&mut self, start: usize) -> StmtList {
        let list = StmtList::from_slice(&self.open_statements[start..], &mut self.program.bodies.stmt_lists);
        self.open_statements.truncate(start);
        list
    }

    /// What `work` emits, as one statement.
    pub fn gather(&mut self, span: Span, work: impl FnOnce(&mut Self)) -> StmtId {
        let start = self.open_statements.len();
        work(self);
        if let [only] = self.open_statements[start..] {
            self.open_statements.truncate(start);
            return only;
        }
        let kind = StmtKind::Block(self.take_statements(start));
        self.program.bodies.stmts.push(Stmt { kind, span })
    }

    /// Runs `work` in a block of its own. What it changes in the context does not last.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context;
        self.context.block_start = self.locals.count();
        let result = work(self);
        self.locals.truncate(self.context.block_start);
        self.context = outer;
        result
    }

    /// Checks the statements of a block without opening a scope for them.
    pub fn block_contents(&mut self, block: ast::StmtId) {
        match self.tree[block].kind {
            ast::StmtKind::Block(statements) => statements.into_iter().for_each(|id| self.statement(id, Hint::None)),
            _ => self.statement(block, Hint::None),
        }
    }

    fn branch(&mut self, syntax: ast::StmtId, is_dead: bool) -> StmtId {
        self.scoped(|checker| {
            checker.context.selector = None;
            checker.context.is_dead |= is_dead;
            checker.gather(checker.tree[syntax].span, |checker| checker.block_contents(syntax))
        })
    }

    fn statement(&mut self, id: ast::StmtId, hint: Hint) {
        let ast::Stmt { kind, span } = self.tree[id];
        match kind {
            ast::StmtKind::Error => self.failures += 1,
            ast::StmtKind::Empty => {}
            ast::StmtKind::Expr(expr) => {
                let expr = self.discarded(expr);
                self.emit(StmtKind::Expr(expr), span);
            }
            ast::StmtKind::Decls(decls) => self.declarations(decls),
            ast::StmtKind::Block(_) => self.scoped(|checker| checker.block_contents(id)),
            ast::StmtKind::Attributed { attributes, statement } => {
                let hint = self.hint(attributes, statement).unwrap_or(hint);
                self.statement(statement, hint);
            }
            ast::StmtKind::If { condition, then, otherwise } => self.scoped(|checker| {
                let condition = checker.controlling(condition);
                let condition = checker.condition(condition);
                let known = checker.program.bodies.known_condition(condition);
                let then = checker.branch(then, known == Some(false));
                let otherwise = otherwise.map(|otherwise| checker.branch(otherwise, known == Some(true)));
                checker.emit(StmtKind::If { condition, then, otherwise, hint }, span);
            }),
            ast::StmtKind::While { condition, body } => self.loop_statement(Some(condition), None, body, hint, span),
            ast::StmtKind::DoWhile { body, condition } => {
                let body = self.loop_body(body);
                let condition = self.expression(condition);
                let condition = Some(self.condition(condition));
                self.emit(StmtKind::Loop { condition, step: None, body, tests_first: false, hint }, span);
            }
            ast::StmtKind::For { init, condition, step, body } => {
                let check = |checker: &mut Self| {
                    let start = checker.locals.count();
                    checker.statement(init, Hint::None);
                    checker.loop_statement(condition, step, body, hint, span);
                    checker.locals.above(start).iter_mut().for_each(|local| local.is_leaked = true);
                };
                if self.language() >= LanguageVersion::V2021 { self.scoped(check) } else { check(self) }
            }
            ast::StmtKind::Switch { selector, body } => {
                self.scoped(|checker| checker.switch(selector, body, hint, span))
            }
            ast::StmtKind::Case(value) => self.label(Some(value), span),
            ast::StmtKind::Default => self.label(None, span),
            ast::StmtKind::Break if self.context.can_break => self.emit(StmtKind::Break, span),
            ast::StmtKind::Break => self.report(span, Error::JumpMisplaced("break", "a loop or a switch")),
            ast::StmtKind::Continue if self.context.can_continue => self.emit(StmtKind::Continue, span),
            ast::StmtKind::Continue => self.report(span, Error::JumpMisplaced("continue", "a loop")),
            ast::StmtKind::Discard => self.emit(StmtKind::Discard, span),
            ast::StmtKind::Return(value) => self.return_statement(value, span),
        }
    }

    fn hint(&mut self, attributes: ast::List<ast::Attribute>, statement: ast::StmtId) -> Option<Hint> {
        use ast::StmtKind::{Attributed, DoWhile, For, If, Switch, While};
        let subject = match self.tree[statement].kind {
            While { .. } | DoWhile { .. } | For { .. } => Subjects::LOOP,
            If { .. } | Switch { .. } => Subjects::BRANCH,
            Attributed { .. } => Subjects::LOOP | Subjects::BRANCH,
            _ => Subjects::empty(),
        };
        let attributes = self.attributes(attributes, subject);
        let mut hints = attributes.0.iter().filter_map(|attribute| match attribute.kind {
            AttributeKind::Unroll => Some((attribute, Hint::Unroll(attribute.integer(0).filter(|&count| count > 0)))),
            AttributeKind::Loop | AttributeKind::FastOpt => Some((attribute, Hint::Loop)),
            AttributeKind::Branch => Some((attribute, Hint::Branch)),
            AttributeKind::Flatten => Some((attribute, Hint::Flatten)),
            _ => None,
        });
        let (first, hint) = hints.next()?;
        if let Some((second, _)) =
            hints.find(|(_, other)| std::mem::discriminant(other) != std::mem::discriminant(&hint))
        {
            self.report(second.span, Error::AttributesConflict(first.kind.name(), second.kind.name()));
        }
        Some(hint)
    }

    /// The value that an `if`, `while` or `switch` goes by, after declaring its variable if it has one.
    fn controlling(&mut self, condition: ast::Condition) -> ExprId {
        match condition {
            ast::Condition::Expr(expr) => self.expression(expr),
            ast::Condition::Variable(syntax) => {
                let span = self.tree[syntax].name.ident.span;
                match self.variable_declaration(syntax) {
                    Some(variable) => self.variable_reference(variable, span),
                    None => self.poison(span),
                }
            }
        }
    }

    fn loop_body(&mut self, body: ast::StmtId) -> StmtId {
        self.scoped(|checker| {
            (checker.context.can_break, checker.context.can_continue) = (true, true);
            checker.branch(body, false)
        })
    }

    fn loop_statement(
        &mut self,
        condition: Option<ast::Condition>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
        hint: Hint,
        span: Span,
    ) {
        self.scoped(|checker| {
            let start = checker.open_statements.len();
            let mut test =
                condition.map(|condition| checker.controlling(condition)).map(|test| checker.condition(test));
            // A variable in the condition gets its value anew before each test.
            if let (Some(ast::Condition::Variable(_)), Some(read)) = (condition, test)
                && let [declaration] = checker.open_statements[start..]
                && let StmtKind::Declare(variable) = checker.program.bodies.stmts[declaration].kind
                && let Some(value) = checker.program.variables[variable].initializer.take()
            {
                checker.program.variables[variable].is_modified = true;
                let ty = checker.type_of(value);
                let place = checker.add(ExprKind::Variable(variable), ty, span);
                let assign = checker.add(ExprKind::Assign { place, value }, ty, span);
                test = Some(checker.add(ExprKind::Comma(assign, read), TypeId::BOOL, span));
            }
            let step = step.map(|step| checker.discarded(step));
            let body = checker.loop_body(body);
            checker.emit(StmtKind::Loop { condition: test, step, body, tests_first: true, hint }, span);
        });
    }

    fn switch(&mut self, selector: ast::Condition, body: ast::StmtId, hint: Hint, span: Span) {
        let selector = self.controlling(selector);
        let Expr { ty, span: selector_span, .. } = self.node(selector);
        let selector = match self.program.types.as_numeric(ty) {
            Some((kind, form)) if form.count() == 1 => {
                let kind = if kind.precision() < 32 || kind.is_float() { ScalarKind::Int } else { kind };
                self.coerce(selector, TypeId::scalar(kind))
            }
            _ => self.fail(selector_span, Error::NotIntegral("a switch's selector", ty)),
        };
        self.context.selector = Some(self.type_of(selector));
        self.context.can_break = true;
        let start = self.open_statements.len();
        self.scoped(|checker| checker.block_contents(body));

        // Nothing before the first label runs, but the cases may use the variables declared there.
        let mut labels = FxHashSet::default();
        let mut cases = Vec::new();
        for id in self.open_statements.split_off(start) {
            let Stmt { kind, span } = self.program.bodies.stmts[id];
            match kind {
                StmtKind::Case(value) if !labels.insert(value) => self.report(span, Error::RepeatedLabel),
                _ if !labels.is_empty() => cases.push(id),
                StmtKind::Declare(variable) => {
                    self.program.variables[variable].initializer = None;
                    self.open_statements.push(id);
                }
                _ => {}
            }
        }
        let body = StmtList::from_slice(&cases, &mut self.program.bodies.stmt_lists);
        let kind = if cases.is_empty() { StmtKind::Expr(selector) } else { StmtKind::Switch { selector, body, hint } };
        self.emit(kind, span);
    }

    fn label(&mut self, value: Option<ast::ExprId>, span: Span) {
        let Some(selector) = self.context.selector else { return self.report(span, Error::LabelMisplaced) };
        let Some(value) = value else { return self.emit(StmtKind::Case(None), span) };
        if let Some(value) = self.integer(value, "a case label")
            && let Some((kind, _)) = self.program.types.as_numeric(selector)
        {
            self.emit(StmtKind::Case(Some(kind.ir().from_i64(value))), span);
        }
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) {
        let id = self.context.function.expect("statements are in functions");
        let mut value = value.map(|value| self.expression(value));
        if std::mem::take(&mut self.functions[id].deduces_result) {
            value = value.map(|value| self.settle_literal(value));
            self.program.functions[id].result = value.map_or(TypeId::VOID, |value| self.type_of(value));
        }
        let Function { name, result, .. } = self.program.functions[id];
        let value = match value {
            Some(value) if result == TypeId::VOID => {
                if ![TypeId::VOID, TypeId::ERROR].contains(&self.type_of(value)) {
                    self.report(span, Error::ReturnValueInVoid(name));
                }
                self.emit(StmtKind::Expr(value), span);
                None
            }
            Some(value) => Some(self.convert(value, result)),
            None if [TypeId::VOID, TypeId::ERROR].contains(&result) => None,
            None => Some(self.fail(span, Error::ReturnValueMissing(name))),
        };
        self.emit(StmtKind::Return(value), span);
    }
}
