//! Checks the rules that the crate's documentation states. A failure is a fault of the compiler.

use crate::{
    ConstructKind, Function, FunctionId, InstId, LabelId, Module, Op, RegionId, Scalar, Terminator, Type, TypeId, Value,
};
use cranelift_entity::{EntitySet, SecondaryMap};

macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        if !$holds {
            return Err(format!($($message)*));
        }
    };
}

type Checked = Result<(), String>;

impl Module {
    /// Names the first broken rule, if there is one.
    pub fn verify(&self) -> Result<(), String> {
        self.functions.iter().try_for_each(|(id, function)| {
            let mut verifier =
                Verifier { module: self, function, visible: EntitySet::new(), open_labels: SecondaryMap::new() };
            verifier.region(Function::BODY, &function.parameters, None).map_err(|fault| format!("{id}: {fault}"))
        })
    }
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    visible: EntitySet<InstId>,
    /// The labels that any nested region may jump to.
    open_labels: SecondaryMap<LabelId, bool>,
}

impl Verifier<'_> {
    fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    fn check_visible(&self, values: &[Value]) -> Checked {
        match values.iter().filter_map(|value| value.as_inst()).find(|&inst| !self.visible.contains(inst)) {
            Some(inst) => Err(format!("{inst} is used where it is not visible")),
            None => Ok(()),
        }
    }

    fn check_arguments(&self, parameters: &[InstId], arguments: &[Value], of: &Function) -> Checked {
        self.check_visible(arguments)?;
        let expected = parameters.iter().map(|&parameter| of.insts[parameter].ty);
        let given = arguments.iter().map(|&argument| self.type_of(argument));
        ensure!(expected.eq(given), "the arguments do not match the parameters {parameters:?}");
        Ok(())
    }

    fn check_jump(&self, label: LabelId, arguments: &[Value]) -> Checked {
        let parameters = &self.function.labels[label].parameters;
        self.check_arguments(parameters, arguments, self.function).map_err(|fault| format!("to {label}: {fault}"))
    }

    /// `own_exit` is a label that only this region's own terminator may jump to.
    fn region(&mut self, id: RegionId, parameters: &[InstId], own_exit: Option<LabelId>) -> Checked {
        let function = self.function;
        let mut defined = parameters.to_vec();
        self.visible.extend(parameters.iter().copied());
        for &inst in &function.regions[id].insts {
            let op = function.insts[inst].op;
            let blame = |fault| format!("{inst} ({}): {fault}", op.name());
            self.check_visible(function.operands(inst)).map_err(blame)?;
            let results = if op == Op::Control {
                self.control(inst)?;
                &function.labels[function.construct(inst).merge].parameters[..]
            } else {
                self.inst(inst).map_err(blame)?;
                &[inst]
            };
            for &result in results {
                ensure!(self.visible.insert(result), "{result} is defined twice");
                defined.push(result);
            }
        }
        match function.regions[id].terminator {
            Terminator::Jump(label, arguments) => {
                ensure!(self.open_labels[label] || own_exit == Some(label), "{id} cannot jump to {label}");
                self.check_jump(label, function.list(arguments))?;
            }
            Terminator::Return(value) => {
                self.check_visible(&[value])?;
                ensure!(self.type_of(value) == function.result, "{id} returns the wrong type");
            }
            Terminator::Unreachable => {}
        }
        for inst in defined {
            self.visible.remove(inst);
        }
        Ok(())
    }

    fn control(&mut self, inst: InstId) -> Checked {
        let function = self.function;
        let (construct, operands) = (function.construct(inst), function.operands(inst));
        let parameters = |label: LabelId| &function.labels[label].parameters[..];
        self.open_labels[construct.merge] = !matches!(construct.kind, ConstructKind::If { .. });
        match construct.kind {
            ConstructKind::If { then, otherwise } => {
                ensure!(self.type_of(operands[0]) == TypeId::BOOL, "the condition of {inst} is not a bool");
                self.region(then, &[], Some(construct.merge))?;
                self.region(otherwise, &[], Some(construct.merge))?;
            }
            ConstructKind::Loop { header, body, next, continuing } => {
                self.check_jump(header, operands)?;
                self.open_labels[next] = true;
                self.region(body, parameters(header), None)?;
                self.open_labels[next] = false;
                let outer = std::mem::take(&mut self.open_labels);
                self.region(continuing, &[parameters(header), parameters(next)].concat(), Some(header))?;
                self.open_labels = outer;
            }
            ConstructKind::Switch { ref cases } => {
                ensure!(cases.iter().filter(|case| case.is_default).count() == 1, "{inst} needs one default");
                for (at, case) in cases.iter().enumerate() {
                    self.check_jump(case.label, function.list(case.arguments))?;
                    self.region(case.body, parameters(case.label), cases.get(at + 1).map(|next| next.label))?;
                }
            }
            ConstructKind::Scope { body } => self.region(body, &[], None)?,
        }
        self.open_labels[construct.merge] = false;
        Ok(())
    }

    fn inst(&self, id: InstId) -> Checked {
        let (inst, operands, types) = (&self.function.insts[id], self.function.operands(id), &self.module.types);
        if let Some(declared) = inst.op.operands() {
            ensure!(declared.len() == operands.len(), "takes {} operands", declared.len());
            for (declared, operand) in declared.iter().zip(operands) {
                ensure!(declared.is_optional || operand.present().is_some(), "lacks its {}", declared.name);
            }
        }
        let ty = |at: usize| self.type_of(operands[at]);
        let element = |aggregate, index| {
            let is_unsized = matches!(types[aggregate], Type::Array(_, None));
            (is_unsized || index < types.element_count(aggregate)?).then(|| types.element(aggregate, index))
        };
        let is_typed_well = match inst.op {
            Op::Parameter => false,
            Op::Call => {
                let callee = &self.module.functions[FunctionId::from_u32(inst.immediate)];
                self.check_arguments(&callee.parameters, operands, callee)?;
                inst.ty == callee.result
            }
            Op::Construct => {
                types.element_count(inst.ty) == Some(operands.len() as u32)
                    && (0..operands.len()).all(|at| element(inst.ty, at as u32) == Some(ty(at)))
            }
            Op::Extract => element(ty(0), inst.immediate) == Some(inst.ty),
            Op::Insert => ty(0) == inst.ty && element(ty(0), inst.immediate) == Some(ty(1)),
            Op::ExtractDynamic => element(ty(0), 0) == Some(inst.ty),
            Op::Swizzle => matches!((types[ty(0)], types[inst.ty]), (Type::Vector(x, _), Type::Vector(y, _)) if x == y),
            Op::Select => types.scalar_of(ty(0)) == Some(Scalar::Bool) && ty(1) == inst.ty && ty(2) == inst.ty,
            Op::Access => types.pointee(ty(0)).is_some_and(|aggregate| {
                let is_struct = matches!(types[aggregate], Type::Struct(_));
                let index = if is_struct { self.module.constants.bits(operands[1]) } else { Some(0) };
                index.and_then(|index| element(aggregate, index as u32)) == types.pointee(inst.ty)
            }),
            Op::Load => types.pointee(ty(0)) == Some(inst.ty),
            Op::Store => types.pointee(ty(0)) == Some(ty(1)),
            op if op.is_component_wise() => {
                matches!(types[inst.ty], Type::Scalar(_) | Type::Vector(..))
                    && (0..operands.len())
                        .all(|at| ty(at) == ty(0) && types.element_count(ty(at)) == types.element_count(inst.ty))
            }
            _ => true,
        };
        let operand_types = || (0..operands.len()).map(|at| types[ty(at)]).collect::<Vec<_>>();
        ensure!(is_typed_well, "cannot give {:?} from {:?}", types[inst.ty], operand_types());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::{Builder, Function, Module, Op, Terminator, TypeId, Value, Values};
    use hlslc_source::{Span, sym};

    fn verify(fill: impl FnOnce(&mut Builder) -> Value) -> Result<(), String> {
        let mut module = Module::default();
        let mut builder = Builder::new(&mut module, Function::new(sym::main, Span::NONE, TypeId::U32));
        let result = fill(&mut builder);
        builder.terminate(Terminator::Return(result));
        let function = builder.function;
        module.functions.push(function);
        module.verify()
    }

    /// A branch's result, and the value in its first arm that gives it.
    fn branch(builder: &mut Builder) -> (Value, Value) {
        let (condition, one, mut inner) = (builder.module.constants.bool(true), builder.u32(1), Value::ABSENT);
        let then = |builder: &mut Builder| {
            inner = builder.apply(Op::Add, &[one, one]);
            Values::from_elem(inner, 1)
        };
        (builder.if_else(condition, &[TypeId::U32], then, |_| Values::from_elem(one, 1))[0], inner)
    }

    #[test]
    fn a_value_leaves_its_region_only_through_a_label() {
        assert_eq!(verify(|builder| branch(builder).0), Ok(()));
        assert!(verify(|builder| branch(builder).1).is_err_and(|fault| fault.contains("not visible")));
    }

    #[test]
    fn operands_have_one_type() {
        let mixed = verify(|builder| {
            let operands = [builder.u32(1), builder.module.constants.bool(true)];
            builder.apply(Op::Add, &operands)
        });
        assert!(mixed.is_err_and(|fault| fault.contains("(add)")));
    }
}
