//! Checks statements.
//!
//! Checked statements pile up in `open_statements` until a branch, loop or function takes them as its
//! body. Braces become a `Block`, whose span ends at the closing one, unless they have a case label in them.

use super::{BodyChecker, Selector, Use};
use crate::error::Error;
use crate::program::Subjects;
use crate::*;
use hlslc_ir::Hint;
use hlslc_source::{LanguageVersion, Span};
use hlslc_syntax as ast;
use rustc_hash::FxHashSet;

impl BodyChecker<'_, '_> {
    pub(super) fn emit(&mut self, kind: StmtKind, span: Span) {
        let statement = self.frame.code.stmts.push(Stmt { kind, span });
        self.open_statements.push(statement);
    }

    fn take_statements(&mut self, start: usize) -> StmtList {
        let list = self.frame.code.add_stmt_list(&self.open_statements[start..]);
        self.open_statements.truncate(start);
        list
    }

    /// What `work` emits, as one statement.
    pub(super) fn gather(&mut self, span: Span, work: impl FnOnce(&mut Self)) -> StmtId {
        let start = self.open_statements.len();
        work(self);
        if let [only] = self.open_statements[start..] {
            self.open_statements.truncate(start);
            return only;
        }
        let kind = StmtKind::Block(self.take_statements(start));
        self.frame.code.stmts.push(Stmt { kind, span })
    }

    /// Emits what `work` does as a `Block`. Case labels must stay directly in their switch, so they leave it unwrapped.
    fn emit_block(&mut self, span: Span, work: impl FnOnce(&mut Self)) {
        let start = self.open_statements.len();
        work(self);
        let is_label = |&id: &StmtId| matches!(self.frame.code.stmts[id].kind, StmtKind::Case(_));
        if self.block.selector.is_none() || !self.open_statements[start..].iter().any(is_label) {
            let statements = self.take_statements(start);
            self.emit(StmtKind::Block(statements), span);
        }
    }

    /// Runs `work` in a block of its own. What it declares does not last.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.block;
        let scope = self.cx.env.scope;
        let locals = self.frame.locals.count();
        self.block.first_local = locals;
        let result = work(self);
        self.frame.locals.truncate(locals);
        self.block = outer;
        self.cx.env.scope = scope;
        result
    }

    /// Checks the statements of a block without opening a scope for them.
    pub(super) fn block_contents(&mut self, block: ast::StmtId) {
        match self.cx.tree()[block].kind {
            ast::StmtKind::Block(statements) => {
                for id in statements {
                    self.statement(id, Hint::None);
                }
            }
            _ => self.statement(block, Hint::None),
        }
    }

    /// The statement that another controls. It may not declare again the locals from `header` on.
    fn branch(&mut self, syntax: ast::StmtId, header: usize, is_dead: bool) -> StmtId {
        self.scoped(|checker| {
            checker.block.first_local = header;
            checker.block.selector = None;
            checker.block.is_dead |= is_dead;
            checker.whole_statement(syntax)
        })
    }

    /// Checks a statement or the contents of a block, without opening a scope, and gives that as one statement.
    pub(super) fn whole_statement(&mut self, syntax: ast::StmtId) -> StmtId {
        let ast::Stmt { kind, span } = self.cx.tree()[syntax];
        self.gather(span.after(), |checker| match kind {
            ast::StmtKind::Block(_) => checker.emit_block(span, |checker| checker.block_contents(syntax)),
            _ => checker.statement(syntax, Hint::None),
        })
    }

    fn statement(&mut self, id: ast::StmtId, hint: Hint) {
        let ast::Stmt { kind, span } = self.cx.tree()[id];
        match kind {
            ast::StmtKind::Error => self.cx.count_syntax_error(),
            ast::StmtKind::Empty => {}
            ast::StmtKind::Expr(expr) => {
                let expr = self.expressions().discarded(expr);
                self.emit(StmtKind::Expr(expr), span);
            }
            ast::StmtKind::Decls(decls) => {
                for decl in decls {
                    self.declaration(decl);
                }
            }
            ast::StmtKind::Block(_) => self.emit_block(span, |checker| checker.scoped(|it| it.block_contents(id))),
            ast::StmtKind::Attributed { attributes, statement } => {
                let hint = self.hint(attributes, statement).unwrap_or(hint);
                self.statement(statement, hint);
            }
            ast::StmtKind::If { condition, then, otherwise } => self.scoped(|checker| {
                let header = checker.frame.locals.count();
                let condition = checker.controlling(condition, true);
                let condition = checker.expressions().condition(condition);
                let known = checker.frame.code.known_condition(condition);
                let then = checker.branch(then, header, known == Some(false));
                let otherwise = otherwise.map(|otherwise| checker.branch(otherwise, header, known == Some(true)));
                checker.emit(StmtKind::If { condition, then, otherwise, hint }, span);
            }),
            ast::StmtKind::While { condition, body } => {
                self.scoped(|checker| checker.loop_statement(Some(condition), None, body, hint, span))
            }
            ast::StmtKind::DoWhile { body, condition } => {
                let body = self.loop_body(body, self.frame.locals.count());
                let condition = self.expressions().tested(condition);
                let condition = Some(self.expressions().condition(condition));
                self.emit(StmtKind::Loop { condition, step: None, body, tests_first: false, hint }, span);
            }
            ast::StmtKind::For { init, condition, step, body } if self.cx.language() >= LanguageVersion::V2021 => {
                // The block that limits the counter has no brace, so its span is empty.
                self.emit_block(span.after(), |checker| {
                    checker.scoped(|checker| {
                        checker.statement(init, Hint::None);
                        checker.loop_statement(condition, step, body, hint, span);
                    });
                });
            }
            // Before HLSL 2021, what the first clause declares outlives the loop.
            ast::StmtKind::For { init, condition, step, body } => {
                let outer = self.block;
                let start = self.frame.locals.count();
                self.block.may_hide = true;
                self.statement(init, Hint::None);
                self.block.may_hide = false;
                self.scoped(|checker| checker.loop_statement(condition, step, body, hint, span));
                self.frame.locals.leak(start);
                self.block = outer;
            }
            ast::StmtKind::Switch { selector, body } => {
                self.scoped(|checker| checker.switch(selector, body, hint, span))
            }
            ast::StmtKind::Case(value) => self.label(Some(value), span),
            ast::StmtKind::Default => self.label(None, span),
            ast::StmtKind::Break if self.block.can_break => self.emit(StmtKind::Break, span),
            ast::StmtKind::Break => self.cx.report(span, Error::JumpMisplaced("break", "a loop or a switch")),
            ast::StmtKind::Continue if self.block.can_continue => self.emit(StmtKind::Continue, span),
            ast::StmtKind::Continue => self.cx.report(span, Error::JumpMisplaced("continue", "a loop")),
            ast::StmtKind::Discard => self.emit(StmtKind::Discard, span),
            ast::StmtKind::Return(value) => self.return_statement(value, span),
        }
    }

    /// The SPIR-V capabilities and extensions that a statement needs go on a nameless local of type void before it.
    fn declare_needs(&mut self, attributes: &Attributes) {
        let is_need =
            |it: &&Attribute| matches!(it.kind, AttributeKind::SpirvCapability | AttributeKind::SpirvExtension);
        let needs: Vec<_> = attributes.0.iter().filter(is_need).cloned().collect();
        let Some(&Attribute { span, .. }) = needs.first() else { return };
        let name = ast::Ident { symbol: hlslc_source::sym::EMPTY, span };
        let annotations = Annotations { attributes: Attributes(needs), ..Annotations::default() };
        let carrier = self.cx.add_local(Variable { annotations, ..Variable::new(name, TypeId::VOID, Storage::Local) });
        self.emit(StmtKind::Declare(carrier), span);
    }

    fn hint(&mut self, attributes: ast::List<ast::Attribute>, statement: ast::StmtId) -> Option<Hint> {
        use ast::StmtKind::{Attributed, DoWhile, For, If, Switch, While};
        let subject = match self.cx.tree()[statement].kind {
            While { .. } | DoWhile { .. } | For { .. } => Subjects::LOOP,
            If { .. } | Switch { .. } => Subjects::BRANCH,
            Attributed { .. } => Subjects::LOOP | Subjects::BRANCH,
            _ => Subjects::empty(),
        };
        let attributes = self.resolver().attributes(attributes, subject | Subjects::STATEMENT);
        self.declare_needs(&attributes);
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
            self.cx.report(second.span, Error::AttributesConflict(first.kind.name(), second.kind.name()));
        }
        Some(hint)
    }

    /// The value that an `if`, `while` or `switch` goes by, after declaring its variable if it has one.
    fn controlling(&mut self, condition: ast::Condition, is_test: bool) -> ExprId {
        match condition {
            ast::Condition::Expr(expr) if is_test => self.expressions().tested(expr),
            ast::Condition::Expr(expr) => self.expressions().expression(expr),
            ast::Condition::Variable(syntax) => {
                let span = self.cx.tree()[syntax].name.ident.span;
                let variable = self.variable(syntax);
                self.expressions().variable_reference(variable, span)
            }
        }
    }

    fn loop_body(&mut self, body: ast::StmtId, header: usize) -> StmtId {
        self.scoped(|checker| {
            checker.block.can_break = true;
            checker.block.can_continue = true;
            checker.branch(body, header, false)
        })
    }

    /// The rest of a loop, in the block of its header.
    fn loop_statement(
        &mut self,
        condition: Option<ast::Condition>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
        hint: Hint,
        span: Span,
    ) {
        let start = self.open_statements.len();
        let mut test =
            condition.map(|condition| self.controlling(condition, true)).map(|test| self.expressions().condition(test));
        // A variable in the condition gets its value anew before each test.
        if let (Some(ast::Condition::Variable(_)), Some(read)) = (condition, test)
            && let [declaration] = self.open_statements[start..]
            && let StmtKind::Declare(variable) = self.frame.code.stmts[declaration].kind
            && let Some(value) = self.take_initializer(variable)
        {
            self.frame.uses.push(Use::Write(variable));
            let ty = self.frame.code.exprs[value].ty;
            let place = self.frame.add(ExprKind::Variable(variable), ty, span);
            let assign = self.frame.add(ExprKind::Assign { place, value }, ty, span);
            test = Some(self.frame.add(ExprKind::Comma(assign, read), TypeId::BOOL, span));
        }
        let step = step.map(|step| self.expressions().discarded(step));
        let body = self.loop_body(body, self.block.first_local);
        self.emit(StmtKind::Loop { condition: test, step, body, tests_first: true, hint }, span);
    }

    fn switch(&mut self, selector: ast::Condition, body: ast::StmtId, hint: Hint, span: Span) {
        let selector = self.controlling(selector, false);
        let Expr { ty, span: selector_span, .. } = self.frame.code.exprs[selector];
        let selector = match self.cx.program.types.as_numeric(ty) {
            Some((kind, form)) if form.count() == 1 => {
                let kind = if kind.precision() < 32 || kind.is_float() { ScalarKind::Int } else { kind };
                self.expressions().coerce(selector, TypeId::scalar(kind))
            }
            _ => self.expressions().fail(selector_span, Error::NotIntegral("a switch's selector", ty)),
        };
        self.block.selector = Some(Selector { written: ty, compared: self.frame.code.exprs[selector].ty });
        self.block.has_initializer = false;
        self.block.can_break = true;
        let start = self.open_statements.len();
        self.scoped(|checker| checker.block_contents(body));

        // Nothing before the first label runs, but the cases may use the variables declared there.
        let mut labels = FxHashSet::default();
        let mut cases = Vec::new();
        for id in self.open_statements.split_off(start) {
            let Stmt { kind, span } = self.frame.code.stmts[id];
            match kind {
                StmtKind::Case(value) if !labels.insert(value) => self.cx.report(span, Error::RepeatedLabel),
                _ if !labels.is_empty() => cases.push(id),
                StmtKind::Declare(_) => self.open_statements.push(id),
                _ => {}
            }
        }
        let body = self.frame.code.add_stmt_list(&cases);
        let kind = if cases.is_empty() { StmtKind::Expr(selector) } else { StmtKind::Switch { selector, body, hint } };
        self.emit(kind, span);
    }

    fn label(&mut self, value: Option<ast::ExprId>, span: Span) {
        let Some(selector) = self.block.selector else { return self.cx.report(span, Error::LabelMisplaced) };
        if std::mem::take(&mut self.block.has_initializer) {
            let rule = "jumps over the initialiser of a variable; put the case before it in braces";
            self.cx.report(span, Error::Rule("this label", rule));
        }
        let Some(value) = value else { return self.emit(StmtKind::Case(None), span) };
        let Some((ty, value)) = self.resolver().typed_integer(value, "a case label") else { return };
        let types = &self.cx.program.types;
        if ty != selector.written && (types.is_scoped_enum(ty) || types.is_scoped_enum(selector.written)) {
            return self.cx.report(span, Error::NeedsCast(ty, selector.written));
        }
        if let Some((kind, _)) = types.as_numeric(selector.compared) {
            self.emit(StmtKind::Case(Some(kind.ir().from_i64(value))), span);
        }
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) {
        let mut value = value.map(|value| self.expressions().expression(value));
        if self.result.is_none() {
            value = value.map(|value| self.expressions().settle_literal(value));
        }
        let deduced = value.map_or(TypeId::VOID, |value| self.frame.code.exprs[value].ty);
        let result = *self.result.get_or_insert(deduced);
        let name = self.cx.program.functions[self.function].name;
        let value = match value {
            Some(value) if result == TypeId::VOID => {
                if ![TypeId::VOID, TypeId::ERROR].contains(&self.frame.code.exprs[value].ty) {
                    self.cx.report(span, Error::ReturnValueInVoid(name));
                }
                self.emit(StmtKind::Expr(value), span);
                None
            }
            Some(value) => Some(self.expressions().convert(value, result)),
            None if [TypeId::VOID, TypeId::ERROR].contains(&result) => None,
            None => Some(self.expressions().fail(span, Error::ReturnValueMissing(name))),
        };
        self.emit(StmtKind::Return(value), span);
    }
}
