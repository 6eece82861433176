//! Which branches are better as selects.

use hlslc_ir::{
    Constant, Construct, ConstructKind, Effects, Family, Function, Hint, InstId, Module, Op, RegionId, Scalar, Storage,
    Terminator, Type, Value,
};

/// About what a branch costs, in arithmetic instructions.
const BUDGET: u32 = 8;
const FLATTEN_BUDGET: u32 = 256;

/// Whether both arms of an `If` can run whatever the condition, and cost little.
pub fn is_worthwhile(module: &Module, function: &Function, construct: &Construct) -> bool {
    let left = if construct.hint == Hint::Flatten { FLATTEN_BUDGET } else { BUDGET };
    Budget { module, function, left }.construct(construct).is_some()
}

struct Budget<'a> {
    module: &'a Module,
    function: &'a Function,
    left: u32,
}

impl Budget<'_> {
    fn spend(&mut self, cost: u32) -> Option<()> {
        self.left = self.left.checked_sub(cost)?;
        Some(())
    }

    fn construct(&mut self, construct: &Construct) -> Option<()> {
        let ConstructKind::If { then, otherwise } = construct.kind else { return None };
        let is_selectable = |&parameter: &InstId| {
            let ty = self.module.types[self.function.insts[parameter].ty];
            matches!(ty, Type::Scalar(_) | Type::Vector(..))
        };
        let results = &self.function.labels[construct.merge].parameters;
        (construct.hint != Hint::Branch && results.iter().all(is_selectable)).then_some(())?;
        // A select costs what a parameter does, but where there are many the branch saves them all.
        self.spend(results.len() as u32 / 2)?;
        [then, otherwise].into_iter().try_for_each(|arm| self.arm(arm, construct))
    }

    fn arm(&mut self, arm: RegionId, construct: &Construct) -> Option<()> {
        let region = &self.function.regions[arm];
        matches!(region.terminator, Terminator::Jump(label, _) if label == construct.merge).then_some(())?;
        region.insts.iter().try_for_each(|&inst| self.inst(inst))
    }

    fn inst(&mut self, id: InstId) -> Option<()> {
        let (inst, operands) = (&self.function.insts[id], self.function.operands(id));
        let is_float = self.module.types.scalar_of(inst.ty).is_some_and(Scalar::is_float);
        match (inst.op, inst.op.family()) {
            (Op::Control, _) => self.spend(1).and_then(|()| self.construct(self.function.construct(id))),
            (Op::Load, _) if self.is_always_readable(operands[0]) => {
                self.spend(matches!(self.module.types[inst.ty], Type::Scalar(_) | Type::Vector(..)).into())
            }
            (Op::Access | Op::BufferContents | Op::Construct | Op::Extract | Op::Swizzle | Op::Bitcast, _) => Some(()),
            (Op::Divide | Op::Remainder, _) if !is_float => {
                self.module.constants.bits(operands[1]).filter(|&divisor| (1..0x7fff).contains(&divisor))?;
                self.spend(2)
            }
            (Op::Select, _) | (_, Family::Arithmetic) => self.spend(1),
            (op, Family::Math | Family::Geometry) if op.effects() == Effects::Pure => self.spend(2),
            _ => None,
        }
    }

    /// Whether a pointer leads by constant indices into inputs or constants that are there on every path.
    fn is_always_readable(&self, pointer: Value) -> bool {
        let Some(inst) = self.function.definition(pointer) else {
            let Some(&Constant::Address(global)) = self.module.constants.get(pointer) else { return false };
            let global = &self.module.globals[global];
            return match (&global.storage, self.module.types[global.ty]) {
                (Storage::Resource(_), Type::Resource(resource)) => {
                    resource.kind == hlslc_ir::ResourceKind::ConstantBuffer
                }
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
            (Op::Access, &[base, index]) => index.as_inst().is_none() && self.is_always_readable(base),
            (Op::BufferContents | Op::Load, &[source]) => self.is_always_readable(source),
            _ => false,
        }
    }
}
