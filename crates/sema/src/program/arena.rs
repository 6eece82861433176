//! The arena of expressions and statements.

use super::{Expr, ExprId, ExprKind, Stmt, StmtId, StmtKind};
use cranelift_entity::PrimaryMap;

/// A range of [`Bodies`]' lists of expressions.
#[derive(Debug, Clone, Copy, Default)]
pub struct ExprList {
    start: u32,
    end: u32,
}

impl ExprList {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A range of [`Bodies`]' lists of statements.
#[derive(Debug, Clone, Copy)]
pub struct StmtList {
    start: u32,
    end: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Bodies {
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub stmts: PrimaryMap<StmtId, Stmt>,
    expr_lists: Vec<ExprId>,
    stmt_lists: Vec<StmtId>,
}

impl Bodies {
    pub fn expr_list(&self, list: ExprList) -> &[ExprId] {
        &self.expr_lists[list.start as usize..list.end as usize]
    }

    pub fn stmt_list(&self, list: StmtList) -> &[StmtId] {
        &self.stmt_lists[list.start as usize..list.end as usize]
    }

    /// Gives `visit` each operand of `expr`, in the order in which they are evaluated.
    #[inline]
    pub fn operands(&self, expr: ExprId, visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        let each = |operands: &[ExprId]| operands.iter().copied().for_each(visit);
        match self.exprs[expr].kind {
            Error | Constant(_) | Text(_) | Variable(_) => {}
            Field(one, _) | Swizzle(one, _) | Contents(one) | Heap(one) | Unary(_, one) | Cast(one) => each(&[one]),
            Index(first, second) | Binary(_, first, second) | Comma(first, second) => each(&[first, second]),
            Assign { place, value } | Update { place, value, .. } => each(&[value, place]),
            Texel { resource, position, detail: None } => each(&[resource, position]),
            Texel { resource, position, detail: Some(detail) } => each(&[resource, position, detail]),
            Conditional { condition, then, otherwise } | Select { condition, then, otherwise } => {
                each(&[condition, then, otherwise])
            }
            Construct(list) | Call(_, list) | Print(list) => each(self.expr_list(list)),
        }
    }

    pub(crate) fn add_expr_list(&mut self, exprs: &[ExprId]) -> ExprList {
        let start = self.expr_lists.len() as u32;
        self.expr_lists.extend_from_slice(exprs);
        ExprList { start, end: self.expr_lists.len() as u32 }
    }

    pub(crate) fn add_stmt_list(&mut self, stmts: &[StmtId]) -> StmtList {
        let start = self.stmt_lists.len() as u32;
        self.stmt_lists.extend_from_slice(stmts);
        StmtList { start, end: self.stmt_lists.len() as u32 }
    }

    /// Makes room for this many more of each, and for their lists.
    pub(crate) fn reserve(&mut self, exprs: usize, stmts: usize) {
        self.exprs.reserve(exprs);
        self.stmts.reserve(stmts);
        self.expr_lists.reserve(exprs / 2);
        self.stmt_lists.reserve(stmts);
    }

    pub(crate) fn clear(&mut self) {
        self.exprs.clear();
        self.stmts.clear();
        self.expr_lists.clear();
        self.stmt_lists.clear();
    }

    /// Adds a copy of `other`, and tells what its ids have become.
    pub(crate) fn append(&mut self, other: &Self) -> Relocation {
        let by = Relocation {
            exprs: self.exprs.len() as u32,
            stmts: self.stmts.len() as u32,
            expr_lists: self.expr_lists.len() as u32,
            stmt_lists: self.stmt_lists.len() as u32,
        };
        let mut exprs = Vec::from(std::mem::take(&mut self.exprs));
        exprs.extend_from_slice(other.exprs.as_values_slice());
        for expr in &mut exprs[by.exprs as usize..] {
            by.move_expr(&mut expr.kind);
        }
        self.exprs = exprs.into();
        for &stmt in other.stmts.values() {
            let id = self.stmts.push(stmt);
            by.move_stmt(&mut self.stmts[id].kind);
        }
        self.expr_lists.extend(other.expr_lists.iter().map(|&id| by.expr(id)));
        self.stmt_lists.extend(other.stmt_lists.iter().map(|&id| by.stmt(id)));
        by
    }
}

/// How far [`Bodies::append`] has moved each kind of id.
#[derive(Clone, Copy)]
pub(crate) struct Relocation {
    exprs: u32,
    stmts: u32,
    expr_lists: u32,
    stmt_lists: u32,
}

impl Relocation {
    pub fn expr(self, id: ExprId) -> ExprId {
        ExprId::from_u32(id.as_u32() + self.exprs)
    }

    pub fn stmt(self, id: StmtId) -> StmtId {
        StmtId::from_u32(id.as_u32() + self.stmts)
    }

    #[inline]
    fn move_exprs<const N: usize>(self, ids: [&mut ExprId; N]) {
        for id in ids {
            *id = self.expr(*id);
        }
    }

    #[inline]
    fn move_expr(self, kind: &mut ExprKind) {
        use ExprKind::*;
        match kind {
            Error | Constant(_) | Text(_) | Variable(_) => {}
            Field(one, _) | Swizzle(one, _) | Contents(one) | Heap(one) | Unary(_, one) | Cast(one) => {
                self.move_exprs([one])
            }
            Index(first, second) | Binary(_, first, second) | Comma(first, second) => self.move_exprs([first, second]),
            Assign { place, value } | Update { place, value, .. } => self.move_exprs([place, value]),
            Texel { resource, position, detail } => {
                self.move_exprs([resource, position]);
                *detail = detail.map(|id| self.expr(id));
            }
            Conditional { condition, then, otherwise } | Select { condition, then, otherwise } => {
                self.move_exprs([condition, then, otherwise]);
            }
            Construct(list) | Call(_, list) | Print(list) => {
                *list = ExprList { start: list.start + self.expr_lists, end: list.end + self.expr_lists };
            }
        }
    }

    #[inline]
    fn move_stmt(self, kind: &mut StmtKind) {
        let moved = |list: StmtList| StmtList { start: list.start + self.stmt_lists, end: list.end + self.stmt_lists };
        match kind {
            StmtKind::Block(list) => *list = moved(*list),
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) => self.move_exprs([value]),
            StmtKind::If { condition, then, otherwise, .. } => {
                self.move_exprs([condition]);
                *then = self.stmt(*then);
                *otherwise = otherwise.map(|id| self.stmt(id));
            }
            StmtKind::Loop { condition, step, body, .. } => {
                *condition = condition.map(|id| self.expr(id));
                *step = step.map(|id| self.expr(id));
                *body = self.stmt(*body);
            }
            StmtKind::Switch { selector, body, .. } => {
                self.move_exprs([selector]);
                *body = moved(*body);
            }
            StmtKind::Declare(_) | StmtKind::Case(_) | StmtKind::Return(None) => {}
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard => {}
        }
    }
}
