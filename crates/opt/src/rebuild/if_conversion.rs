//! If-conversion: which branches are better as selects.
//!
//! ```text
//! r = if c { x * 2 } else { y }    becomes    r = select(c, x * 2, y)
//! ```
//!
//! Both arms then run whatever the condition is. So they must be cheap, and must do nothing that the condition guards:
//! no write, no division that may trap, nothing that depends on the other lanes, and no read of memory that may not be
//! there.

use crate::Options;
use hlslc_ir::{
    Constant, Construct, ConstructKind, Family, Function, Hint, InstId, Module, Op, RegionId, ResourceKind, Scalar,
    Storage, Terminator, Type, Value,
};

/// About what a branch costs, in arithmetic on scalars.
const BUDGET: u32 = 12;
const FLATTEN_BUDGET: u32 = 1024;
/// About what the fallback of an op that the target lacks costs.
const FALLBACK_COST: u32 = 4;
/// From this many components, selects are larger than a branch with empty arms.
const MANY_VALUES: u32 = 4;

/// Whether both arms of an `If` can run whatever the condition, and cost little.
pub fn is_worthwhile(module: &Module, function: &Function, construct: &Construct, options: &Options) -> bool {
    let is_asked_for = construct.hint == Hint::Flatten;
    let mut budget = Budget {
        module,
        function,
        options,
        left: if is_asked_for { FLATTEN_BUDGET } else { BUDGET },
        may_open_buffers: is_asked_for || options.all_resources_bound,
    };
    budget.affords_construct(construct)
}

/// Whether the `If` at `inst` only chooses many values for the jump that ends `parent`. As a branch, that is one more edge
/// into a join that is there anyway, where a target without vectors would need a select for each component.
pub fn only_adds_an_edge(module: &Module, function: &Function, inst: InstId, parent: RegionId) -> bool {
    let construct = function.construct(inst);
    let ConstructKind::If { then, otherwise } = construct.kind else { return false };
    let Terminator::Jump(_, arguments) = function.regions[parent].terminator else { return false };
    let results = &function.labels[construct.merge].parameters;
    let width: u32 = results.iter().map(|&result| module.types.scalar_count(function.insts[result].ty)).sum();
    construct.hint != Hint::Flatten
        && width >= MANY_VALUES
        && [then, otherwise].into_iter().all(|arm| function.code_of(arm).next().is_none())
        && function.code_of(parent).last() == Some(inst)
        && results.iter().all(|&result| function.list(arguments).contains(&result.into()))
}

struct Budget<'a> {
    module: &'a Module,
    function: &'a Function,
    options: &'a Options,
    left: u32,
    /// Whether a constant buffer may be read that the code before the branch does not read.
    may_open_buffers: bool,
}

impl Budget<'_> {
    fn affords(&mut self, cost: u32) -> bool {
        let is_affordable = cost <= self.left;
        self.left = self.left.saturating_sub(cost);
        is_affordable
    }

    /// A GPU works on one component at a time, whether or not the target has vectors.
    fn width(&self, inst: InstId) -> u32 {
        self.module.types.element_count(self.function.insts[inst].ty).unwrap_or(1)
    }

    fn is_scalar_or_vector(&self, inst: InstId) -> bool {
        matches!(self.module.types[self.function.insts[inst].ty], Type::Scalar(_) | Type::Vector(..))
    }

    fn affords_construct(&mut self, construct: &Construct) -> bool {
        let ConstructKind::If { then, otherwise } = construct.kind else { return false };
        let results = &self.function.labels[construct.merge].parameters;
        if construct.hint == Hint::Branch || !results.iter().all(|&result| self.is_scalar_or_vector(result)) {
            return false;
        }
        // A select costs what a parameter does, but where there are many the branch saves them all.
        let cost = results.iter().map(|&result| self.width(result)).sum();
        self.affords(cost) && self.affords_arm(then, construct) && self.affords_arm(otherwise, construct)
    }

    fn affords_arm(&mut self, arm: RegionId, construct: &Construct) -> bool {
        let region = &self.function.regions[arm];
        matches!(region.terminator, Terminator::Jump(label, _) if label == construct.merge)
            && self.function.code_of(arm).all(|inst| self.affords_inst(inst))
    }

    fn affords_inst(&mut self, id: InstId) -> bool {
        let inst = &self.function.insts[id];
        let operands = self.function.operands(id);
        let is_float = self.module.types.scalar_of(inst.ty).is_some_and(Scalar::is_float);
        match (inst.op, inst.op.family()) {
            (Op::Control, _) => self.affords(1) && self.affords_construct(self.function.construct(id)),
            // Outside the branch a driver reads this together with its neighbours, and waits once for them all.
            (Op::Load, _) => self.is_always_readable(operands[0]),
            // Value numbering would have merged this with an earlier one. So nothing before the branch reads the
            // buffer, and an application may leave it unbound when the condition is false.
            (Op::BufferContents, _) => self.may_open_buffers,
            (Op::Access | Op::Construct | Op::Extract | Op::Swizzle | Op::Bitcast, _) => true,
            (Op::Divide | Op::Remainder, _) if !is_float => {
                let divisor = self.module.constants.bits(operands[1]);
                divisor.is_some_and(|divisor| (1..0x7fff).contains(&divisor)) && self.affords(2)
            }
            (Op::Select, _) | (_, Family::Arithmetic) => self.affords(self.width(id)),
            (op, Family::Math | Family::Geometry) => {
                self.affords(self.width(id) * if (self.options.target.has_op)(op) { 2 } else { FALLBACK_COST })
            }
            _ => false,
        }
    }

    /// Whether a pointer leads by constant indices into inputs or constants.
    fn is_always_readable(&self, pointer: Value) -> bool {
        let Some(inst) = self.function.definition(pointer) else {
            let Some(&Constant::Address(global)) = self.module.constants.get(pointer) else { return false };
            let global = &self.module.globals[global];
            return match (&global.storage, self.module.types[global.ty]) {
                (Storage::Resource(_), Type::Resource(resource)) => resource.kind == ResourceKind::ConstantBuffer,
                (storage, _) => matches!(
                    storage,
                    Storage::Input(_)
                        | Storage::PushConstant
                        | Storage::Constant(_)
                        | Storage::SpecializationConstant { .. }
                ),
            };
        };
        match (inst.op, self.function.list(inst.operands)) {
            (Op::Access, &[base, index]) => index.as_constant().is_some() && self.is_always_readable(base),
            (Op::BufferContents | Op::Load, &[source]) => self.is_always_readable(source),
            _ => false,
        }
    }
}
