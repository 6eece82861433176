//! Variables followed a field or a component at a time.

use hlslc_sema::{ExprId, ExprKind, Form, Program, Type, VariableId};

/// A bit for each field of a struct or component of a vector. Anything else is all of the bits or none.
pub(crate) type Parts = u64;

pub(crate) const ALL: Parts = Parts::MAX;

/// A variable or a piece of one.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub variable: VariableId,
    /// Those that the piece lies in.
    pub parts: Parts,
    /// How many fields, swizzles and indices lead from the variable to the piece.
    pub depth: u32,
    pub is_indexed: bool,
}

/// The parts of its base that a field or a swizzle picks.
pub(crate) fn picked(program: &Program, expr: ExprId) -> Parts {
    let exprs = &program.bodies.exprs;
    let types = &program.types;
    match exprs[expr].kind {
        ExprKind::Field(_, index) => 1 << index.min(Parts::BITS - 1),
        ExprKind::Swizzle(base, components) if matches!(types[exprs[base].ty], Type::Numeric(_, Form::Vector(_))) => {
            (0..types.flat_count(exprs[expr].ty) as u32).fold(0, |parts, at| parts | 1 << components.get(at))
        }
        _ => ALL,
    }
}

/// The piece of a variable that `expr` names, or else what it is a piece of. `index` is given each index on the way.
pub(crate) fn place(program: &Program, mut expr: ExprId, mut index: impl FnMut(ExprId)) -> Result<Place, ExprId> {
    let mut parts = ALL;
    let mut depth = 0;
    let mut is_indexed = false;
    loop {
        let base = match program.bodies.exprs[expr].kind {
            ExprKind::Variable(variable) => return Ok(Place { variable, parts, depth, is_indexed }),
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => base,
            ExprKind::Index(base, position) => {
                index(position);
                is_indexed = true;
                base
            }
            _ => return Err(expr),
        };
        parts = picked(program, expr);
        depth += 1;
        expr = base;
    }
}

/// The value of a condition that is the same whenever it is tested.
pub(crate) fn known_condition(program: &Program, condition: ExprId) -> Option<bool> {
    Some(*program.constant_value(condition)?.first()? != 0)
}
