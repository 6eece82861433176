//! Evaluates what must be known before a shader runs, such as a specialisation constant's default or a constant table.
//!
//! The expression is lowered like any other, into a function of its own, and that function is run here. It may rearrange
//! and compute with constants, branch on them, and call the standard library. Anything else gives no value.

use cranelift_entity::SecondaryMap;
use hlslc_ir::{
    Components, Constant, ConstructKind, Function, InstId, Module, Op, RegionId, SourceScopeId, SourceScopeKind,
    Terminator, TypeId, Value, Values, evaluate,
};
use smallvec::SmallVec;

/// What a function returns for these arguments, if that is a constant and the function does nothing else.
pub fn run(module: &mut Module, function: &Function, arguments: &[Value]) -> Option<Value> {
    let mut evaluator = Evaluator { module, function, values: SecondaryMap::new() };
    for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
        evaluator.values[parameter] = Some(argument);
    }
    match evaluator.region(Function::BODY)? {
        Terminator::Return(value) => evaluator.value(value),
        Terminator::Jump(..) | Terminator::Unreachable => None,
    }
}

struct Evaluator<'a> {
    module: &'a mut Module,
    function: &'a Function,
    values: SecondaryMap<InstId, Option<Value>>,
}

impl Evaluator<'_> {
    fn value(&self, value: Value) -> Option<Value> {
        value.as_inst().map_or(Some(value), |inst| self.values[inst])
    }

    /// Runs a region, and gives the terminator that ends it.
    fn region(&mut self, region: RegionId) -> Option<Terminator> {
        let function = self.function;
        for &id in &function.regions[region].insts {
            let operands: Values = function.operands(id).iter().map(|&it| self.value(it)).collect::<Option<_>>()?;
            if function.insts[id].op != Op::Control {
                self.values[id] = Some(self.instruction(id, &operands)?);
                continue;
            }
            let construct = function.construct(id);
            let ConstructKind::If { then, otherwise } = construct.kind else { return None };
            let arm = if self.module.constants.bits(operands[0])? != 0 { then } else { otherwise };
            match self.region(arm)? {
                Terminator::Jump(label, arguments) if label == construct.merge => {
                    for (&parameter, &argument) in
                        function.labels[label].parameters.iter().zip(function.list(arguments))
                    {
                        self.values[parameter] = self.value(argument);
                    }
                }
                exit => return Some(exit),
            }
        }
        Some(function.regions[region].terminator)
    }

    fn instruction(&mut self, id: InstId, operands: &[Value]) -> Option<Value> {
        let inst = self.function.insts[id];
        match (inst.op, operands) {
            (Op::Precise, &[value]) => Some(value),
            (Op::Construct, _) => self.composite(inst.ty, operands),
            (Op::Extract, &[aggregate]) => self.part(aggregate, inst.immediate),
            (Op::ExtractDynamic, &[aggregate, index]) => {
                self.part(aggregate, self.module.constants.bits(index)?.try_into().ok()?)
            }
            (Op::Swizzle, &[vector]) => {
                let count = self.module.types.element_count(inst.ty)?;
                let parts = (0..count).map(|at| self.part(vector, Components(inst.immediate).get(at)));
                let parts: Values = parts.collect::<Option<_>>()?;
                self.composite(inst.ty, &parts)
            }
            (Op::Select, &[condition, then, otherwise]) if let Some(bits) = self.module.constants.bits(condition) => {
                Some(if bits != 0 { then } else { otherwise })
            }
            (Op::Call, _) => {
                let callee = &self.module.functions[self.function.callee(id)];
                // Whether one of the shader's own functions has been lowered yet is a matter of order.
                let SourceScopeKind::Intrinsic(_) = callee.source_scopes[SourceScopeId::OUTERMOST].kind else {
                    return None;
                };
                let callee = callee.clone();
                run(self.module, &callee, operands)
            }
            (op, _) if op.is_component_wise() || op == Op::Select => self.component_wise(op, inst.ty, operands),
            _ => None,
        }
    }

    fn composite(&mut self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        let is_known = parts.iter().all(|&part| self.module.constants.is_data(part));
        is_known.then(|| self.module.constants.intern(ty, Constant::Composite(parts.into())))
    }

    fn part(&mut self, aggregate: Value, index: u32) -> Option<Value> {
        let ty = self.module.type_of(self.function, aggregate);
        match self.module.constants.get(aggregate)? {
            Constant::Composite(parts) => parts.get(index as usize).copied(),
            Constant::Zero => Some(self.module.zero(self.module.types.element(ty, index))),
            _ => None,
        }
    }

    fn component_wise(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        if let Some(count) = self.module.types.element_count(ty) {
            let element = self.module.types.element(ty, 0);
            let component = |index| {
                let parts: Values = operands.iter().map(|&operand| self.part(operand, index)).collect::<Option<_>>()?;
                self.component_wise(op, element, &parts)
            };
            let components: Values = (0..count).map(component).collect::<Option<_>>()?;
            return self.composite(ty, &components);
        }
        let bits: SmallVec<[u64; 3]> =
            operands.iter().map(|&it| self.module.constants.bits(it)).collect::<Option<_>>()?;
        let result = self.module.types.scalar_of(ty)?;
        let operand = self.module.types.scalar_of(self.module.type_of(self.function, operands[0]))?;
        Some(self.module.constants.scalar(result, evaluate(op, result, operand, &bits)?))
    }
}
