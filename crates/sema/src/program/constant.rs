//! Evaluates constant expressions, with the same arithmetic as the optimiser.

use crate::*;
use hlslc_ir::{Family, Op, Scalar, evaluate};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// Larger aggregates are not treated as constants here; the optimiser still folds them.
const SIZE_LIMIT: u64 = 1 << 16;
/// How long a chain of constants defined by other constants is followed.
const DEPTH_LIMIT: u32 = 256;

/// The bits of each scalar of a value, flattened.
type Scalars = SmallVec<[u64; 4]>;

pub(crate) struct Evaluator<'a> {
    program: &'a Program,
    /// The arena of the expression at hand: the program's, or that of a body that is not linked yet.
    code: &'a Bodies,
    /// The initialisers of that body's constants.
    locals: Option<&'a FxHashMap<VariableId, ExprId>>,
    variables: FxHashMap<VariableId, Option<Scalars>>,
    depth: u32,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, code: &'a Bodies, locals: Option<&'a FxHashMap<VariableId, ExprId>>) -> Self {
        Self { program, code, locals, variables: FxHashMap::default(), depth: 0 }
    }

    pub fn value(&mut self, id: ExprId) -> Option<Scalars> {
        let types = &self.program.types;
        let bodies = self.code;
        let expr = bodies.exprs[id];
        let count = Some(types.flat_count(expr.ty)).filter(|&count| count <= SIZE_LIMIT)? as usize;
        let part = |whole: Scalars, start: u64| whole.get(start as usize..start as usize + count).map(Scalars::from);
        match expr.kind {
            ExprKind::Constant(bits) => Some(smallvec![bits]),
            ExprKind::Variable(id) => self.variable(id),
            ExprKind::Field(base, index) => {
                let Type::Struct(id) = types[bodies.exprs[base].ty] else { return None };
                let fields = &types.structs[id].fields[..=index as usize];
                if fields.iter().any(|field| field.bit_width.is_some()) {
                    return None;
                }
                part(self.value(base)?, fields[..index as usize].iter().map(|field| types.flat_count(field.ty)).sum())
            }
            ExprKind::Index(base, index) => {
                let index = u32::try_from(*self.value(index)?.first()?).ok()?;
                part(self.value(base)?, u64::from(index) * count as u64)
            }
            ExprKind::Swizzle(base, components) => {
                let whole = self.value(base)?;
                let position = |component: u32| match types[bodies.exprs[base].ty] {
                    Type::Numeric(_, Form::Matrix(_, columns)) => component / 4 * u32::from(columns) + component % 4,
                    _ => component,
                };
                (0..count as u32).map(|at| whole.get(position(components.get(at)) as usize).copied()).collect()
            }
            ExprKind::Unary(op, operand) => self.by_component(op, expr.ty, &[operand]),
            ExprKind::Binary(op, left, right) => self.by_component(op, expr.ty, &[left, right]),
            ExprKind::Conditional { condition, then, otherwise } | ExprKind::Select { condition, then, otherwise } => {
                match &self.value(condition)?[..] {
                    [0] => self.value(otherwise),
                    [_] => self.value(then),
                    conditions => {
                        let arms = [self.value(otherwise)?, self.value(then)?];
                        conditions.iter().enumerate().map(|(at, &arm)| arms[arm as usize].get(at).copied()).collect()
                    }
                }
            }
            ExprKind::Cast(operand) => {
                let from = bodies.exprs[operand].ty;
                let value = self.value(operand)?;
                // Such a cast goes by the words that the fields share.
                if types.has_bit_fields(from) || types.has_bit_fields(expr.ty) {
                    return None;
                }
                let typed = value.iter().copied().zip(types.leaves(from));
                match (types[from], types[expr.ty]) {
                    _ if value.len() == 1 => self.convert(std::iter::repeat_n(typed.last()?, count), expr.ty),
                    (Type::Numeric(_, Form::Matrix(_, columns)), Type::Numeric(_, Form::Matrix(_, kept))) => {
                        let corner = typed.enumerate().filter(|(at, _)| at % usize::from(columns) < usize::from(kept));
                        self.convert(corner.map(|(_, scalar)| scalar), expr.ty)
                    }
                    _ => self.convert(typed, expr.ty),
                }
            }
            ExprKind::Construct(operands) => {
                if types.has_bit_fields(expr.ty) {
                    return None;
                }
                let mut typed = Vec::with_capacity(count);
                for &operand in bodies.expr_list(operands) {
                    typed.extend(self.value(operand)?.into_iter().zip(types.leaves(bodies.exprs[operand].ty)));
                }
                self.convert(typed.into_iter(), expr.ty)
            }
            ExprKind::Call(function, arguments) => {
                let op = self.program.functions[function].alias?;
                if !matches!(op.family(), Family::Arithmetic | Family::Math) {
                    return None;
                }
                self.by_component(op, expr.ty, bodies.expr_list(arguments))
            }
            ExprKind::Comma(first, second) => self.value(first).and_then(|_| self.value(second)),
            ExprKind::Error
            | ExprKind::Text(_)
            | ExprKind::Contents(_)
            | ExprKind::Texel { .. }
            | ExprKind::Heap(_)
            | ExprKind::Assign { .. }
            | ExprKind::Update { .. }
            | ExprKind::Print(_) => None,
        }
    }

    fn variable(&mut self, id: VariableId) -> Option<Scalars> {
        let (code, initializer) = match self.locals.and_then(|locals| locals.get(&id)) {
            Some(&initializer) => (self.code, initializer),
            None => (&self.program.bodies, self.program.variables[id].constant_initializer()?),
        };
        if self.depth == DEPTH_LIMIT {
            return None;
        }
        if let Some(known) = self.variables.get(&id) {
            return known.clone();
        }
        // An initialiser that names its own variable finds this.
        self.variables.insert(id, None);
        self.depth += 1;
        let outer = std::mem::replace(&mut self.code, code);
        let value = self.value(initializer);
        self.code = outer;
        self.depth -= 1;
        self.variables.insert(id, value.clone());
        value
    }

    fn scalar(&self, ty: TypeId) -> Option<Scalar> {
        self.program.types.as_numeric(ty).map(|(kind, _)| kind.ir())
    }

    fn by_component(&mut self, op: Op, ty: TypeId, operands: &[ExprId]) -> Option<Scalars> {
        let result = self.scalar(ty)?;
        let operand = self.scalar(self.code.exprs[*operands.first()?].ty)?;
        let values = operands.iter().map(|&operand| self.value(operand)).collect::<Option<Vec<_>>>()?;
        let component = |at: usize| values.iter().map(|value| value.get(at).copied()).collect::<Option<Scalars>>();
        (0..values[0].len()).map(|at| evaluate(op, result, operand, &component(at)?)).collect()
    }

    fn convert(&self, scalars: impl Iterator<Item = (u64, TypeId)>, to: TypeId) -> Option<Scalars> {
        let pairs = scalars.zip(self.program.types.leaves(to));
        pairs.map(|((bits, from), to)| convert_bits(bits, self.scalar(from)?, self.scalar(to)?)).collect()
    }
}

pub(crate) fn convert_bits(bits: u64, from: Scalar, to: Scalar) -> Option<u64> {
    match to {
        _ if from == to => Some(bits),
        // DXC holds such a constant as a half, even where the GPU goes on to compute with 32 bits.
        Scalar::MinF16 => evaluate(Op::Convert, to, Scalar::F16, &[convert_bits(bits, from, Scalar::F16)?]),
        _ => evaluate(Op::Convert, to, from, &[bits]),
    }
}

impl Variable {
    /// The initialiser, if the variable has its value for good.
    pub fn constant_initializer(&self) -> Option<ExprId> {
        let is_fixed = matches!(self.storage, Storage::Local | Storage::Static | Storage::StaticLocal);
        self.initializer.filter(|_| self.is_const && is_fixed)
    }
}

impl Program {
    /// The bits of each scalar of `expr`, if its value is known.
    pub fn constant_value(&self, expr: ExprId) -> Option<SmallVec<[u64; 4]>> {
        Evaluator::new(self, &self.bodies, None).value(expr)
    }
}
