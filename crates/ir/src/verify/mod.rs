//! Checks the rules that the crate's documentation states. A failure is a fault of the compiler.

mod typing;

use crate::{ConstructKind, Function, InstId, LabelId, Module, Op, RegionId, Terminator, TypeId, Value};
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
        let fit = expected.zip(given).all(|(expected, given)| self.module.types.are_interchangeable(expected, given));
        ensure!(fit && parameters.len() == arguments.len(), "the arguments do not match the parameters {parameters:?}");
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
                ensure!(
                    self.module.types.are_interchangeable(self.type_of(value), function.result),
                    "{id} returns the wrong type"
                );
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
        let construct = function.construct(inst);
        let operands = function.operands(inst);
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
        typing::check(self.module, self.function, id)?;
        if self.function.insts[id].op == Op::Call {
            let callee = &self.module.functions[self.function.callee(id)];
            self.check_arguments(&callee.parameters, self.function.operands(id), callee)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::Module;
    use hlslc_source::Interner;

    fn verify(body: &str) -> Result<(), String> {
        Module::parse(&format!("function f(%c: bool) -> u32 {{ {body} }}"), &mut Interner::new()).unwrap().verify()
    }

    #[test]
    fn a_value_leaves_its_region_only_through_a_label() {
        let branch = "if %c { %inner: u32 = add(1u, 1u) jump done(%inner) } else { jump done(1u) } done(%outer: u32)";
        assert_eq!(verify(&format!("{branch} return %outer")), Ok(()));
        assert!(verify(&format!("{branch} return %inner")).is_err_and(|fault| fault.contains("not visible")));
    }

    #[test]
    fn operands_have_one_type() {
        assert!(verify("%sum: u32 = add(1u, %c) return %sum").is_err_and(|fault| fault.contains("(add)")));
    }
}
