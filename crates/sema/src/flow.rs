//! Whether control can get past a statement.

use crate::{Bodies, ExprId, ExprKind, StmtId, StmtKind, StmtList};

/// The ways in which control can leave a statement, other than by returning.
#[derive(Clone, Copy, Default)]
struct Exits {
    falls: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const FALLS: Self = Self { falls: true, breaks: false, continues: false };

    fn or(self, other: Self) -> Self {
        Self {
            falls: self.falls || other.falls,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }
}

impl Bodies {
    pub(crate) fn can_complete(&self, body: StmtId) -> bool {
        self.exits(body).falls
    }

    pub(crate) fn known_condition(&self, condition: ExprId) -> Option<bool> {
        match self.exprs[condition].kind {
            ExprKind::Constant(bits) => Some(bits != 0),
            _ => None,
        }
    }

    fn exits(&self, statement: StmtId) -> Exits {
        match self.stmts[statement].kind {
            StmtKind::Expr(_) | StmtKind::Declare(_) | StmtKind::Case(_) | StmtKind::Discard => Exits::FALLS,
            StmtKind::Return(_) => Exits::default(),
            StmtKind::Break => Exits { breaks: true, ..Exits::default() },
            StmtKind::Continue => Exits { continues: true, ..Exits::default() },
            StmtKind::Block(statements) => self.sequence_exits(statements),
            StmtKind::If { condition, then, otherwise, .. } => {
                let otherwise = otherwise.map_or(Exits::FALLS, |otherwise| self.exits(otherwise));
                match self.known_condition(condition) {
                    Some(true) => self.exits(then),
                    Some(false) => otherwise,
                    None => self.exits(then).or(otherwise),
                }
            }
            StmtKind::Loop { condition, body, tests_first, .. } => {
                let body = self.exits(body);
                let can_fail = condition.is_some_and(|condition| self.known_condition(condition) != Some(true));
                Exits {
                    falls: body.breaks || can_fail && (tests_first || body.falls || body.continues),
                    ..Exits::default()
                }
            }
            StmtKind::Switch { body, .. } => {
                let is_default = |&id: &StmtId| matches!(self.stmts[id].kind, StmtKind::Case(None));
                let has_default = self.stmt_list(body).iter().any(is_default);
                let body = self.sequence_exits(body);
                Exits { falls: body.falls || body.breaks || !has_default, breaks: false, ..body }
            }
        }
    }

    fn sequence_exits(&self, statements: StmtList) -> Exits {
        let mut exits = Exits::FALLS;
        for &statement in self.stmt_list(statements) {
            if exits.falls || matches!(self.stmts[statement].kind, StmtKind::Case(_)) {
                exits = Exits { falls: false, ..exits }.or(self.exits(statement));
            }
        }
        exits
    }
}
