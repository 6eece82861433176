//! Statements.

use super::Body;
use super::call::is_ray_query;
use super::debug::closing_brace;
use crate::value::Place;
use hlslc_ir::{Case, ConstructKind, Hint, LabelId, List, Op, Terminator, TypeId, Value};
use hlslc_sema::{ExprId, Stmt, StmtId, StmtKind, Storage, Variable, VariableId};
use hlslc_source::Span;
use std::mem::replace;

/// A longer chain of `else if`s is not nested, since the optimiser, SPIR-V and drivers all limit nesting.
const MOST_NESTED_ELSE_IFS: usize = 64;

impl Body<'_, '_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        if self.flow.has_ended {
            return;
        }
        let bodies = &self.context.program.bodies;
        let Stmt { kind, span } = bodies.stmts[id];
        self.at(span);
        let outer = self.emit.scope;
        if !matches!(kind, StmtKind::Block(_) | StmtKind::Case(_)) {
            self.stop_at(span);
        }
        match kind {
            StmtKind::Block(list) => self.block(bodies.stmt_list(list), span),
            StmtKind::Expr(expr) => self.discard_value(expr),
            StmtKind::Declare(variable) => self.declare(variable),
            StmtKind::If { .. } if self.else_if_chain(id).nth(MOST_NESTED_ELSE_IFS).is_some() => self.flat_chain(id),
            StmtKind::If { condition, then, otherwise, hint } => {
                let condition = self.value(condition);
                self.branch(condition, TypeId::VOID, self.branch_hint(hint), |body, holds| {
                    if let Some(arm) = if holds { Some(then) } else { otherwise } {
                        body.statement(arm);
                    }
                    Value::ABSENT
                });
            }
            StmtKind::Loop { condition, step, body, tests_first, hint } => {
                self.repeat(condition, step, body, tests_first, hint);
            }
            StmtKind::Switch { selector, body, hint } => self.switch(selector, bodies.stmt_list(body), hint),
            StmtKind::Case(_) => {}
            StmtKind::Break => self.jump(self.flow.on_break.expect("`break` is in a loop or switch"), Value::ABSENT),
            StmtKind::Continue => self.jump(self.flow.on_continue.expect("`continue` is in a loop"), Value::ABSENT),
            StmtKind::Discard => self.discard(),
            StmtKind::Return(value) => self.leave(value),
        }
        self.emit.scope = outer;
    }

    fn branch_hint(&self, written: Hint) -> Hint {
        if written == Hint::None { self.context.options.branch_hint } else { written }
    }

    /// A statement, its `else`, the `else` of that, and so on.
    fn else_if_chain(&self, first: StmtId) -> impl Iterator<Item = StmtId> {
        let bodies = &self.context.program.bodies;
        let without_braces = |id: StmtId| match bodies.stmts[id].kind {
            StmtKind::Block(list) if let &[only] = bodies.stmt_list(list) => only,
            _ => id,
        };
        std::iter::successors(Some(first), move |&id| match bodies.stmts[id].kind {
            StmtKind::If { otherwise, .. } => otherwise.map(without_braces),
            _ => None,
        })
    }

    /// Lowers `if (a) x; else if (b) y; else z;` as `{ if (a) { x; goto end; } if (b) { y; goto end; } z; } end:`.
    fn flat_chain(&mut self, first: StmtId) {
        let chain: Vec<_> = self.else_if_chain(first).collect();
        let outer = self.emit.scope;
        self.scope(|body, end| {
            for id in chain {
                let Stmt { kind, span } = body.context.program.bodies.stmts[id];
                let StmtKind::If { condition, then, hint, .. } = kind else { return body.statement(id) };
                body.at(span);
                body.emit.scope = outer;
                body.stop_at(span);
                let condition = body.value(condition);
                body.branch(condition, TypeId::VOID, body.branch_hint(hint), |body, holds| {
                    if holds {
                        body.statement(then);
                        body.jump(end, Value::ABSENT);
                    }
                    Value::ABSENT
                });
            }
        });
    }

    /// A block is a scope of its own if it declares something, unless it is the function's outermost.
    fn block(&mut self, statements: &[StmtId], span: Span) {
        let stmts = &self.context.program.bodies.stmts;
        let is_outermost = span == self.code_span;
        let lower_all = |body: &mut Self| {
            for &statement in statements {
                body.statement(statement);
            }
            if let Some(brace) = closing_brace(span).filter(|_| !is_outermost) {
                body.stop_at(brace);
            }
        };
        let declares = |&statement: &StmtId| matches!(stmts[statement].kind, StmtKind::Declare(_));
        if self.lexical.is_some() && !is_outermost && statements.iter().any(declares) {
            // A block without braces starts with its first statement.
            self.in_block(if closing_brace(span).is_some() { span } else { stmts[statements[0]].span }, lower_all);
        } else {
            lower_all(self);
        }
    }

    fn declare(&mut self, id: VariableId) {
        let variable = &self.context.program.variables[id];
        if variable.storage != Storage::Local {
            self.declare_static(id);
            return self.describe_static_local(id);
        }
        let ty = self.ty(variable.ty);
        let inline = self.inline_local(id, ty);
        // This one only carries the attributes of a statement.
        if ty == TypeId::VOID {
            return;
        }
        let needs_memory = variable.is_modified || is_ray_query(self.context.program, variable.ty);
        let storage = inline.or(self.hoisted.remove(&id));
        let storage = storage.or_else(|| needs_memory.then(|| self.emit.variable(ty)));
        // The variable is in scope in its own initialiser.
        let place = storage.map_or_else(|| Place::Value(self.emit.module.unset(ty)), Place::Pointer);
        self.locals.insert(id, place.clone());
        let value = match variable.initializer {
            Some(initializer) => Some(self.value(initializer)),
            None => self.default_value(ty),
        };
        let value = value.map(|value| self.held(variable.annotations.qualifiers, value));
        match (storage, value) {
            (None, Some(value)) => return self.bind(id, Place::Value(value)),
            (Some(pointer), Some(value)) => self.emit.store(pointer, value),
            (_, None) => {}
        }
        self.bind(id, place);
    }

    fn discard(&mut self) {
        let always = self.emit.module.constants.bool(true);
        self.emit.emit(Op::Discard, TypeId::VOID, &[always]);
    }

    fn leave(&mut self, value: Option<ExprId>) {
        let value = value.map_or(Value::ABSENT, |value| self.value(value));
        let value = if self.emit.type_of(value) == TypeId::VOID { Value::ABSENT } else { value };
        let value = self.held(self.flow.result_qualifiers, value);
        self.stop_at_function_end();
        self.emit.terminate(Terminator::Return(value));
        self.flow.has_ended = true;
    }

    fn exit_unless(&mut self, condition: Option<ExprId>, exit: LabelId) {
        let Some(condition) = condition.filter(|_| !self.flow.has_ended) else { return };
        let outer = self.emit.scope;
        self.stop_at(self.context.program.bodies.exprs[condition].span);
        let condition = self.value(condition);
        self.branch(condition, TypeId::VOID, Hint::None, |body, holds| {
            if !holds {
                body.jump(exit, Value::ABSENT);
            }
            Value::ABSENT
        });
        self.emit.scope = outer;
    }

    fn repeat(&mut self, condition: Option<ExprId>, step: Option<ExprId>, code: StmtId, tests_first: bool, hint: Hint) {
        let span = self.emit.span;
        let [header, next, merge] = [(); 3].map(|()| self.label(TypeId::VOID));
        let outer = (self.flow.on_break.replace(merge), self.flow.on_continue.replace(next));
        let body = self.region(next, |body| {
            if tests_first {
                body.exit_unless(condition, merge);
                body.statement(code);
            } else {
                body.scope(|body, end| {
                    body.flow.on_continue = Some(end);
                    body.statement(code);
                });
                body.exit_unless(condition, merge);
            }
            Value::ABSENT
        });
        (self.flow.on_break, self.flow.on_continue) = outer;
        let continuing = self.region(header, |body| {
            if let Some(step) = step {
                let outer = body.emit.scope;
                body.stop_at(body.context.program.bodies.exprs[step].span);
                body.discard_value(step);
                body.emit.scope = outer;
            }
            Value::ABSENT
        });
        self.emit.span = span;
        self.control(ConstructKind::Loop { header, body, next, continuing }, merge, hint, Value::ABSENT);
    }

    /// Makes the variables that later cases can see: those declared directly in the switch, and the counters of
    /// `for` loops, which outlive their blocks in HLSL 2018.
    fn hoist(&mut self, statements: &[StmtId], is_direct: bool) {
        let program = self.context.program;
        let outlives_case =
            |variable: &Variable| variable.storage == Storage::Local && (is_direct || variable.is_modified);
        for &statement in statements {
            match program.bodies.stmts[statement].kind {
                StmtKind::Declare(id) if outlives_case(&program.variables[id]) => {
                    let ty = self.ty(program.variables[id].ty);
                    let pointer = self.emit.variable(ty);
                    self.hoisted.insert(id, pointer);
                    self.locals.insert(id, Place::Pointer(pointer));
                }
                StmtKind::Block(list) => self.hoist(program.bodies.stmt_list(list), false),
                _ => {}
            }
        }
    }

    fn switch(&mut self, selector: ExprId, statements: &[StmtId], hint: Hint) {
        let stmts = &self.context.program.bodies.stmts;
        let span = self.emit.span;
        let selector = self.value(selector);
        self.hoist(statements, true);
        let merge = self.label(TypeId::VOID);
        let outer = self.flow.on_break.replace(merge);
        let case_of = |&statement: &StmtId| match stmts[statement].kind {
            StmtKind::Case(value) => Some(value),
            _ => None,
        };
        let mut groups = statements.chunk_by(|x, y| case_of(x).is_some() || case_of(y).is_none()).peekable();
        let mut cases = Vec::new();
        let mut next = self.label(TypeId::VOID);
        while let Some(group) = groups.next() {
            let following = if groups.peek().is_some() { self.label(TypeId::VOID) } else { merge };
            let body = self.region(following, |body| {
                for &statement in group {
                    body.statement(statement);
                }
                Value::ABSENT
            });
            let values = group.iter().filter_map(case_of).flatten().collect();
            let is_default = group.iter().any(|statement| case_of(statement) == Some(None));
            cases.push(Case {
                values,
                is_default,
                label: replace(&mut next, following),
                arguments: List::default(),
                body,
            });
        }
        if !cases.iter().any(|case| case.is_default) {
            let label = self.label(TypeId::VOID);
            let body = self.region(merge, |_| Value::ABSENT);
            cases.push(Case {
                values: [].into_iter().collect(),
                is_default: true,
                label,
                arguments: List::default(),
                body,
            });
        }
        self.flow.on_break = outer;
        self.emit.span = span;
        self.control(ConstructKind::Switch { cases }, merge, hint, selector);
    }
}
