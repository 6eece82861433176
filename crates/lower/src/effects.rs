//! Whether a static's initialiser does anything besides giving a value. If not, it runs only when the static is
//! reached: engines declare hundreds and use a few.

use hlslc_ir::Effects;
use hlslc_sema::{ExprId, ExprKind, FunctionId, Passing, Program, StmtId, StmtKind, Storage};
use rustc_hash::FxHashSet;

enum Node {
    Expr(ExprId),
    Stmt(StmtId),
}

pub struct EffectSearch<'a> {
    program: &'a Program,
    pending: Vec<Node>,
    /// The functions that have no effects, or that this search has already come to.
    seen: FxHashSet<FunctionId>,
}

impl<'a> EffectSearch<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, pending: Vec::new(), seen: FxHashSet::default() }
    }

    pub fn has_effects(&mut self, expr: ExprId) -> bool {
        self.pending.push(Node::Expr(expr));
        while let Some(node) = self.pending.pop() {
            let found = match node {
                Node::Expr(expr) => self.expr(expr),
                Node::Stmt(stmt) => self.stmt(stmt),
            };
            if found {
                self.pending.clear();
                self.seen.clear();
                return true;
            }
        }
        false
    }

    fn visit(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        self.pending.extend(exprs.into_iter().map(Node::Expr));
    }

    fn outlives_call(&self, place: ExprId) -> bool {
        let root = crate::body::root_variable(self.program, place);
        root.is_none_or(|root| !matches!(self.program.variables[root].storage, Storage::Local | Storage::Parameter(_)))
    }

    fn expr(&mut self, expr: ExprId) -> bool {
        let bodies = &self.program.bodies;
        match bodies.exprs[expr].kind {
            ExprKind::Error | ExprKind::Constant(_) | ExprKind::Text(_) | ExprKind::Variable(_) => {}
            ExprKind::Field(x, _)
            | ExprKind::Swizzle(x, _)
            | ExprKind::Contents(x)
            | ExprKind::Heap(x)
            | ExprKind::Unary(_, x)
            | ExprKind::Cast(x) => self.visit([x]),
            ExprKind::Index(x, y) | ExprKind::Binary(_, x, y) | ExprKind::Comma(x, y) => self.visit([x, y]),
            ExprKind::Texel { resource, position, detail } => {
                self.visit([resource, position].into_iter().chain(detail))
            }
            ExprKind::Conditional { condition, then, otherwise } | ExprKind::Select { condition, then, otherwise } => {
                self.visit([condition, then, otherwise]);
            }
            ExprKind::Assign { place, value } | ExprKind::Update { place, value, .. } => {
                self.visit([place, value]);
                return self.outlives_call(place);
            }
            ExprKind::Construct(operands) => self.visit(bodies.expr_list(operands).iter().copied()),
            ExprKind::Call(function, arguments) => return self.call(function, bodies.expr_list(arguments)),
            ExprKind::Print(_) => return true,
        }
        false
    }

    fn call(&mut self, id: FunctionId, arguments: &[ExprId]) -> bool {
        let function = &self.program.functions[id];
        self.visit(arguments.iter().copied());
        if self.seen.insert(id) {
            self.pending.extend(function.body.map(Node::Stmt));
        }
        let writes_argument = function.parameters.iter().zip(arguments).any(|(&parameter, &argument)| {
            let parameter = &self.program.variables[parameter];
            parameter.storage != Storage::Parameter(Passing::In)
                && parameter.is_modified
                && self.outlives_call(argument)
        });
        writes_argument
            || function.alias.is_some_and(|op| matches!(op.effects(), Effects::Writes | Effects::Synchronizes))
    }

    fn stmt(&mut self, stmt: StmtId) -> bool {
        let bodies = &self.program.bodies;
        match bodies.stmts[stmt].kind {
            StmtKind::Block(list) => self.pending.extend(bodies.stmt_list(list).iter().copied().map(Node::Stmt)),
            StmtKind::Expr(expr) => self.visit([expr]),
            StmtKind::Declare(variable) => self.visit(self.program.variables[variable].initializer),
            StmtKind::If { condition, then, otherwise, .. } => {
                self.visit([condition]);
                self.pending.extend([then].into_iter().chain(otherwise).map(Node::Stmt));
            }
            StmtKind::Loop { condition, step, body, .. } => {
                self.visit(condition.into_iter().chain(step));
                self.pending.push(Node::Stmt(body));
            }
            StmtKind::Switch { selector, body, .. } => {
                self.visit([selector]);
                self.pending.extend(bodies.stmt_list(body).iter().copied().map(Node::Stmt));
            }
            StmtKind::Return(value) => self.visit(value),
            StmtKind::Case(_) | StmtKind::Break | StmtKind::Continue => {}
            StmtKind::Discard => return true,
        }
        false
    }
}
