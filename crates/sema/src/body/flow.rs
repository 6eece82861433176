//! Whether control can get past a statement.

use crate::{Bodies, ExprId, ExprKind, StmtId, StmtKind, StmtList, Type, Types};
use rustc_hash::FxHashSet;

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

pub(super) fn can_complete(code: &Bodies, types: &Types, body: StmtId) -> bool {
    Flow { code, types }.exits(body).falls
}

impl Bodies {
    pub(crate) fn known_condition(&self, condition: ExprId) -> Option<bool> {
        match self.exprs[condition].kind {
            ExprKind::Constant(bits) => Some(bits != 0),
            _ => None,
        }
    }
}

struct Flow<'f> {
    code: &'f Bodies,
    types: &'f Types,
}

impl Flow<'_> {
    fn exits(&self, statement: StmtId) -> Exits {
        match self.code.stmts[statement].kind {
            StmtKind::Expr(_) | StmtKind::Declare(_) | StmtKind::Case(_) | StmtKind::Discard => Exits::FALLS,
            StmtKind::Return(_) => Exits::default(),
            StmtKind::Break => Exits { breaks: true, ..Exits::default() },
            StmtKind::Continue => Exits { continues: true, ..Exits::default() },
            StmtKind::Block(statements) => self.sequence_exits(statements),
            StmtKind::If { condition, then, otherwise, .. } => {
                let otherwise = otherwise.map_or(Exits::FALLS, |otherwise| self.exits(otherwise));
                match self.code.known_condition(condition) {
                    Some(true) => self.exits(then),
                    Some(false) => otherwise,
                    None => self.exits(then).or(otherwise),
                }
            }
            StmtKind::Loop { condition, body, tests_first, .. } => {
                let body = self.exits(body);
                let can_fail = condition.is_some_and(|condition| self.code.known_condition(condition) != Some(true));
                Exits {
                    falls: body.breaks || can_fail && (tests_first || body.falls || body.continues),
                    ..Exits::default()
                }
            }
            StmtKind::Switch { selector, body, .. } => {
                let exits = self.sequence_exits(body);
                Exits {
                    falls: exits.falls || exits.breaks || !self.is_exhaustive(selector, body),
                    breaks: false,
                    ..exits
                }
            }
        }
    }

    /// Whether a switch has a default, or a label for every enumerator of its selector.
    fn is_exhaustive(&self, selector: ExprId, body: StmtList) -> bool {
        let mut labels = FxHashSet::default();
        for &statement in self.code.stmt_list(body) {
            match self.code.stmts[statement].kind {
                StmtKind::Case(None) => return true,
                StmtKind::Case(Some(bits)) => _ = labels.insert(bits),
                _ => {}
            }
        }
        let ExprKind::Cast(written) = self.code.exprs[selector].kind else { return false };
        let Type::Enum(id) = self.types[self.code.exprs[written].ty] else { return false };
        let Some((kind, _)) = self.types.as_numeric(self.code.exprs[selector].ty) else { return false };
        let enumeration = &self.types.enums[id];
        let label = |bits| kind.ir().from_i64(enumeration.underlying.ir().to_i64(bits));
        enumeration.values.iter().all(|&bits| labels.contains(&label(bits)))
    }

    fn sequence_exits(&self, statements: StmtList) -> Exits {
        let mut exits = Exits::FALLS;
        for &statement in self.code.stmt_list(statements) {
            if exits.falls || matches!(self.code.stmts[statement].kind, StmtKind::Case(_)) {
                exits = Exits { falls: false, ..exits }.or(self.exits(statement));
            }
        }
        exits
    }
}
