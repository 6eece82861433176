//! Finds calls whose result depends on a choice that DXC makes differently for its two targets.
//!
//! - For SPIR-V it evaluates arguments, and the subscripts in `a[i][j]`, from left to right, as hlslc does. For DXIL it
//!   goes from right to left, so `f(next(), next())` has two meanings.
//! - For DXIL it copies an `inout` argument in and out, as hlslc does. For SPIR-V it passes the variable itself, so
//!   `f(x, x)` has two meanings, and so has `f(global)` if `f` names that global too.
//!
//! The walk lists the accesses to variables in the order in which it meets them, so those of one argument are a range
//! of the list. A call adds a summary of what its callee does to globals.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use hlslc_sema::{ExprId, ExprKind, FunctionId, Passing, Program, Storage, VariableId};
use hlslc_source::{Diagnostic, Interner, Span};
use smallvec::SmallVec;

use crate::parts::{Parts, Place, place};
use crate::{ALIASED_ARGUMENT, EVALUATION_ORDER};

/// Calls that nest deeper are not followed.
const MAX_CALL_DEPTH: u32 = 24;
/// How many accesses a summary keeps, and how many of one argument's are compared.
const MAX_ACCESSES: usize = 32;

pub(crate) fn check(program: &Program, names: &Interner, diagnostics: &mut Vec<Diagnostic>) {
    let mut walk = Walk { program, names, diagnostics, summaries: SecondaryMap::new(), accesses: Vec::new(), depth: 0 };
    for &root in &program.roots {
        walk.summarize(root);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Access {
    variable: VariableId,
    parts: Parts,
    /// It touches all of those parts, and not only something in them.
    is_whole: bool,
    is_write: bool,
}

impl Access {
    fn new(place: Place, is_write: bool) -> Self {
        Self { variable: place.variable, parts: place.parts, is_whole: place.depth <= 1 && !place.is_indexed, is_write }
    }

    /// Whether it is sure to matter which of the two comes first.
    fn conflicts_with(self, other: Self) -> bool {
        self.variable == other.variable
            && self.parts & other.parts != 0
            && (self.is_whole || other.is_whole)
            && (self.is_write || other.is_write)
    }
}

/// The accesses of one argument or subscript, and where it is written.
type Operand = (Range<usize>, Span);

struct Walk<'a> {
    program: &'a Program,
    names: &'a Interner,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// What each function that has been entered does to globals.
    summaries: SecondaryMap<FunctionId, Option<Vec<Access>>>,
    accesses: Vec<Access>,
    depth: u32,
}

impl Walk<'_> {
    fn summarize(&mut self, id: FunctionId) {
        let function = &self.program.functions[id];
        let Some(body) = function.body.filter(|_| !function.is_library) else { return };
        if self.summaries[id].is_some() || self.depth == MAX_CALL_DEPTH {
            return;
        }
        let start = self.accesses.len();
        self.depth += 1;
        self.program.visit_expressions(body, &mut |value| self.expression(value));
        self.depth -= 1;
        let mut summary = Vec::new();
        for access in self.accesses.drain(start..) {
            let is_global =
                !matches!(self.program.variables[access.variable].storage, Storage::Local | Storage::Parameter(_));
            if is_global && summary.len() < MAX_ACCESSES && !summary.contains(&access) {
                summary.push(access);
            }
        }
        self.summaries[id] = Some(summary);
    }

    fn expression(&mut self, id: ExprId) {
        let bodies = &self.program.bodies;
        match bodies.exprs[id].kind {
            ExprKind::Constant(_) => {}
            ExprKind::Variable(_) | ExprKind::Field(..) | ExprKind::Swizzle(..) | ExprKind::Index(..) => self.read(id),
            ExprKind::Assign { place, value } | ExprKind::Update { place, value, .. } => {
                self.expression(value);
                let written = self.place(place);
                self.accesses.extend(written.map(|place| Access::new(place, true)));
            }
            ExprKind::Call(function, arguments) => self.call(function, bodies.expr_list(arguments)),
            _ => bodies.operands(id, |operand| self.expression(operand)),
        }
    }

    #[inline]
    fn read(&mut self, id: ExprId) {
        let Program { bodies, variables, .. } = self.program;
        let mut whole = id;
        while let ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) = bodies.exprs[whole].kind {
            whole = base;
        }
        // Most reads are of a variable that never changes, and need no closer look.
        if matches!(bodies.exprs[whole].kind, ExprKind::Variable(variable) if !variables[variable].is_modified) {
            return;
        }
        if let Some(place) = self.place(id).filter(|place| variables[place.variable].is_modified) {
            self.accesses.push(Access::new(place, false));
        }
    }

    fn operand(&mut self, id: ExprId) -> Operand {
        let start = self.accesses.len();
        self.expression(id);
        (start..self.accesses.len(), self.program.bodies.exprs[id].span)
    }

    /// Walks the subscripts on the way to a place, and gives it if it is in a variable.
    #[inline(never)]
    fn place(&mut self, id: ExprId) -> Option<Place> {
        let mut subscripts = SmallVec::<[Operand; 2]>::new();
        let found = place(self.program, id, |index| subscripts.push(self.operand(index)));
        if subscripts.len() > 1 {
            self.check_order(&subscripts, "subscripts");
        }
        found.inspect_err(|&whole| self.expression(whole)).ok()
    }

    #[inline(never)]
    fn call(&mut self, id: FunctionId, arguments: &[ExprId]) {
        let program = self.program;
        let function = &program.functions[id];
        let start = self.accesses.len();
        let mut values = SmallVec::<[Operand; 4]>::new();
        let mut places = SmallVec::<[(Access, Storage, Span); 2]>::new();
        for (&argument, &parameter) in arguments.iter().zip(&function.parameters) {
            let parameter = &program.variables[parameter];
            if parameter.storage == Storage::Parameter(Passing::In) {
                values.push(self.operand(argument));
            } else if let Some(place) = self.place(argument) {
                let span = program.bodies.exprs[argument].span;
                places.push((Access::new(place, parameter.is_modified), parameter.storage, span));
            }
        }
        if self.accesses[start..].iter().any(|access| access.is_write) {
            self.check_order(&values, "arguments");
        }
        if !function.is_library {
            self.summarize(id);
            let start = self.accesses.len();
            self.accesses.extend(self.summaries[id].iter().flatten());
            self.check_aliases(&places, start, id);
        }
        self.accesses.extend(places.iter().map(|place| place.0));
    }

    fn check_order(&mut self, operands: &[Operand], what: &str) {
        let accesses = |range: &Range<usize>| self.accesses[range.clone()].iter().take(MAX_ACCESSES);
        for (index, (range, span)) in operands.iter().enumerate() {
            for write in accesses(range).filter(|access| access.is_write) {
                let conflicts = |operand: &Operand| accesses(&operand.0).any(|&other| write.conflicts_with(other));
                let mut others = operands[..index].iter().chain(&operands[index + 1..]);
                let Some((_, other)) = others.find(|other| conflicts(other)) else { continue };
                let name = self.names.name(self.program.variables[write.variable].name);
                let message = format!("this changes '{name}', so the order of the {what} matters");
                let help = format!("hlslc evaluates {what} from left to right, and DXC for DXIL from right to left");
                let warning =
                    Diagnostic::warning(*span, EVALUATION_ORDER, message).with_note(*other, "it is used here too");
                return self.diagnostics.push(warning.with_help(help));
            }
        }
    }

    /// Looks for a copied argument that `callee` can reach another way: through another of its `places`, or through the
    /// accesses from `summary` on.
    fn check_aliases(&mut self, places: &[(Access, Storage, Span)], summary: usize, callee: FunctionId) {
        for (index, &(copied, storage, span)) in places.iter().enumerate() {
            let others = places[..index].iter().chain(&places[index + 1..]).map(|place| &place.0);
            let is_aliased = others.chain(&self.accesses[summary..]).any(|&other| copied.conflicts_with(other));
            if is_aliased && storage != Storage::Parameter(Passing::Reference) {
                let name = self.names.name(self.program.variables[copied.variable].name);
                let callee = self.names.name(self.program.functions[callee].name);
                let message =
                    format!("'{callee}' gets a copy of '{name}' here, and reaches the variable another way too");
                let help = "hlslc copies the argument back when the call returns, and DXC for SPIR-V passes the variable itself";
                return self.diagnostics.push(Diagnostic::warning(span, ALIASED_ARGUMENT, message).with_help(help));
            }
        }
    }
}
