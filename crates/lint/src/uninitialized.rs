//! Finds reads that no write can come before, and `out` parameters that nothing writes.
//!
//! A write on any path is enough: branches that test related conditions would otherwise draw false warnings.

use hlslc_sema::{ExprId, ExprKind, Form, Passing, Program, StmtId, StmtKind, Storage, Type, VariableId};
use hlslc_source::{Diagnostic, Interner, Span};
use smallvec::SmallVec;

use crate::UNINITIALIZED;
use crate::parts::{ALL, Parts, Place, known_condition, place};

/// How many variables are followed at once, which keeps each look-up short.
const MAX_FOLLOWED: usize = 64;

/// A variable that lacks a value, in whole or in part.
struct Followed {
    variable: VariableId,
    /// On some path to here.
    written: Parts,
    /// The same, but also on paths that do not lead here.
    ever_written: Parts,
    /// The number of loops around its declaration.
    loop_depth: usize,
    /// The first read that found nothing, and the parts that it wanted.
    read: Option<(Span, Parts)>,
    /// A write later in a loop may still serve that read, from the second time round.
    is_read_excusable: bool,
}

struct Mistake {
    variable: VariableId,
    span: Span,
    is_partial: bool,
}

struct Walk<'a> {
    program: &'a Program,
    followed: SmallVec<[Followed; 8]>,
    /// For each loop that the walk is in, the number of branches that were open at its start.
    loops: SmallVec<[u32; 4]>,
    /// How many conditions the walk is under. One that may `continue` holds for the rest of its loop.
    branches: u32,
    has_continued: bool,
    mistakes: Vec<Mistake>,
}

pub(crate) fn check(program: &Program, names: &Interner, diagnostics: &mut Vec<Diagnostic>) {
    for function in program.functions.values().filter(|function| !function.is_library) {
        let Some(body) = function.body else { continue };
        let (followed, loops, mistakes) = Default::default();
        let mut walk = Walk { program, followed, loops, branches: 0, has_continued: false, mistakes };
        let is_out = |&&id: &&VariableId| program.variables[id].storage == Storage::Parameter(Passing::Out);
        function.parameters.iter().filter(is_out).for_each(|&id| walk.follow(id));
        let parameters = walk.followed.len();
        walk.statement(body);
        walk.forget(parameters);
        diagnostics.extend(walk.followed.iter().filter_map(|parameter| unwritten(program, parameter, names)));
        walk.forget(0);
        for Mistake { variable, span, is_partial } in walk.mistakes {
            let (variable, name) = (&program.variables[variable], names.name(program.variables[variable].name));
            let help = match variable.storage {
                Storage::Local => "give it a value where it is declared",
                _ => "an 'out' parameter starts with no value; 'inout' takes the caller's",
            };
            let message =
                format!("{}'{name}' is read before it has a value", if is_partial { "this part of " } else { "" });
            let warning = Diagnostic::warning(span, UNINITIALIZED, message);
            diagnostics.push(warning.with_note(variable.span, "it is declared here").with_help(help));
        }
    }
}

fn unwritten(program: &Program, parameter: &Followed, names: &Interner) -> Option<Diagnostic> {
    let variable = &program.variables[parameter.variable];
    let name = names.name(variable.name);
    let warning =
        || Diagnostic::warning(variable.span, UNINITIALIZED, format!("the 'out' parameter '{name}' is never written"));
    (parameter.ever_written == 0 && !name.is_empty())
        .then(|| warning().with_help("the caller's variable loses its value"))
}

impl Walk<'_> {
    fn follow(&mut self, variable: VariableId) {
        let types = &self.program.types;
        let ty = self.program.variables[variable].ty;
        if types.is_data(ty) && types.flat_count(ty) > 0 && self.followed.len() < MAX_FOLLOWED {
            let loop_depth = self.loops.len();
            self.followed.push(Followed {
                variable,
                written: 0,
                ever_written: 0,
                loop_depth,
                read: None,
                is_read_excusable: false,
            });
        }
    }

    /// Stops following all but the first `count` variables.
    fn forget(&mut self, count: usize) {
        let found = self.followed.drain(count..).filter_map(|it| {
            it.read.map(|(span, parts)| Mistake { variable: it.variable, span, is_partial: parts != ALL })
        });
        self.mistakes.extend(found);
    }

    /// Whether some variable still has a part that a read could find empty. Most code has none, and is not looked at.
    fn is_watching(&self) -> bool {
        self.followed.iter().any(|it| it.written != ALL || it.is_read_excusable)
    }

    fn statement(&mut self, id: StmtId) {
        let bodies = &self.program.bodies;
        match bodies.stmts[id].kind {
            StmtKind::Block(list) => {
                let count = self.followed.len();
                bodies.stmt_list(list).iter().for_each(|&statement| self.statement(statement));
                self.forget(count);
            }
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => self.whole_expression(Some(expr)),
            StmtKind::Declare(variable) => match self.program.variables[variable] {
                hlslc_sema::Variable { initializer: None, storage: Storage::Local, .. } => self.follow(variable),
                hlslc_sema::Variable { initializer, .. } => self.whole_expression(initializer),
            },
            StmtKind::If { condition, then, otherwise, .. } => self.branch(condition, then, otherwise),
            StmtKind::Loop { condition, step, body, tests_first, .. } => {
                let outer = (self.branches, std::mem::take(&mut self.has_continued));
                self.loops.push(self.branches);
                self.whole_expression(condition.filter(|_| tests_first));
                self.statement(body);
                self.whole_expression(step);
                self.whole_expression(condition.filter(|_| !tests_first));
                self.loops.pop();
                (self.branches, self.has_continued) = outer;
                self.followed.iter_mut().for_each(|it| it.is_read_excusable &= it.loop_depth < self.loops.len());
            }
            StmtKind::Switch { selector, body, .. } => {
                self.whole_expression(Some(selector));
                self.branches += 1;
                bodies.stmt_list(body).iter().for_each(|&statement| self.statement(statement));
                self.branches -= 1;
            }
            StmtKind::Continue => self.has_continued = true,
            StmtKind::Case(_) | StmtKind::Break | StmtKind::Discard | StmtKind::Return(None) => {}
        }
    }

    fn branch(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) {
        self.whole_expression(Some(condition));
        // What one arm writes, the other cannot read, unless a loop goes round in between.
        let apart = |it: &Followed| if it.loop_depth == self.loops.len() { it.written } else { ALL };
        let before: SmallVec<[Parts; 8]> = self.followed.iter().map(apart).collect();
        self.branches += 1;
        self.arm(condition, true, then);
        if let Some(otherwise) = otherwise {
            let after: SmallVec<[Parts; 8]> = self.followed.iter().map(|it| it.written).collect();
            self.followed.iter_mut().zip(before).for_each(|(it, before)| it.written &= before);
            self.arm(condition, false, otherwise);
            self.followed.iter_mut().zip(after).for_each(|(it, after)| it.written |= after);
        }
        self.branches -= 1;
    }

    /// An arm that a constant rules out may read what it likes.
    fn arm(&mut self, condition: ExprId, when: bool, arm: StmtId) {
        let reads = self.reads();
        let mistakes = self.mistakes.len();
        self.statement(arm);
        if (self.reads() != reads || self.mistakes.len() > mistakes)
            && known_condition(self.program, condition) == Some(!when)
        {
            self.mistakes.truncate(mistakes);
            self.followed
                .iter_mut()
                .enumerate()
                .filter(|(at, _)| reads >> at & 1 == 0)
                .for_each(|(_, it)| it.read = None);
        }
    }

    /// A bit for each variable that has been read too early.
    fn reads(&self) -> u64 {
        self.followed.iter().rfold(0, |bits, it| bits << 1 | u64::from(it.read.is_some()))
    }

    fn whole_expression(&mut self, expr: Option<ExprId>) {
        if let Some(expr) = expr.filter(|_| self.is_watching()) {
            self.expression(expr);
        }
    }

    fn expression(&mut self, id: ExprId) {
        let program = self.program;
        let expr = program.bodies.exprs[id];
        match expr.kind {
            ExprKind::Variable(_) | ExprKind::Field(..) | ExprKind::Swizzle(..) | ExprKind::Index(..) => {
                if let Some(place) = self.place(id) {
                    self.read(place, expr.span);
                }
            }
            ExprKind::Assign { place, value } => {
                self.expression(value);
                self.write(place);
            }
            ExprKind::Call(function, arguments) => {
                for (&argument, &id) in
                    program.bodies.expr_list(arguments).iter().zip(&program.functions[function].parameters)
                {
                    match program.variables[id].storage {
                        Storage::Parameter(Passing::In) => self.expression(argument),
                        // An `inout` argument or an object is often there only to be filled in.
                        _ => self.write(argument),
                    }
                }
            }
            ExprKind::Conditional { .. } => {
                self.branches += 1;
                program.bodies.operands(id, |operand| self.expression(operand));
                self.branches -= 1;
            }
            ExprKind::Cast(_) if program.types[expr.ty] == Type::Void => {}
            _ => program.bodies.operands(id, |operand| self.expression(operand)),
        }
    }

    /// Looks at whatever finding the place evaluates.
    fn place(&mut self, expr: ExprId) -> Option<Place> {
        place(self.program, expr, |index| self.expression(index)).map_err(|base| self.expression(base)).ok()
    }

    fn read(&mut self, Place { variable, parts, .. }: Place, span: Span) {
        let Some(it) = self.followed.iter_mut().rfind(|it| it.variable == variable) else { return };
        if it.written & parts == 0 && it.read.is_none() {
            // An inner loop may not run at all the first time.
            let is_conditional = |&branches: &u32| {
                self.branches > branches || self.has_continued || self.loops.len() > it.loop_depth + 1
            };
            it.is_read_excusable = self.loops.get(it.loop_depth).is_some_and(is_conditional);
            it.read = Some((span, if it.written == 0 { ALL } else { parts }));
        }
    }

    fn write(&mut self, expr: ExprId) {
        let Some(Place { variable, parts, .. }) = self.place(expr) else { return };
        let Some(it) = self.followed.iter_mut().rfind(|it| it.variable == variable) else { return };
        let count = match self.program.types[self.program.variables[variable].ty] {
            Type::Numeric(_, Form::Vector(length)) => length.into(),
            Type::Struct(id) => self.program.types.structs[id].fields.len() as u32,
            _ => Parts::BITS,
        };
        // The bits beyond its parts count as written once all of those are.
        let written = it.written | parts;
        let beyond = ALL.checked_shl(count).unwrap_or(0);
        it.written = if written | beyond == ALL { ALL } else { written };
        it.ever_written |= parts;
        if it.is_read_excusable && it.read.is_some_and(|(_, wanted)| wanted & parts != 0) {
            it.read = None;
            it.is_read_excusable = false;
        }
    }
}
