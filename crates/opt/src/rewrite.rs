//! Replaces instructions in place, by a rule.

use cranelift_entity::EntityRef;
use hlslc_ir::{
    Builder, ConstructKind, Flags, Function, FunctionId, InstId, List, Module, Op, RegionId, Terminator, Value,
};

/// Looks at an instruction, may append code in its place, and gives the value that replaces it, if any does.
pub type Rule<'a> = dyn FnMut(&mut Builder, InstId) -> Option<Value> + 'a;

/// Lends a function of the module to a builder.
pub fn edit<T>(module: &mut Module, id: FunctionId, change: impl FnOnce(&mut Builder) -> T) -> T {
    let function = &mut module.functions[id];
    let function = std::mem::replace(function, Function::new(function.name, function.span, function.result));
    let mut builder = Builder::new(module, function);
    let result = change(&mut builder);
    module.functions[id] = builder.function;
    result
}

pub fn rewrite(builder: &mut Builder, rule: &mut Rule) {
    Rewriter { builder, rule, replacements: Vec::new() }.region(Function::BODY);
}

struct Rewriter<'a, 'm, 'r> {
    builder: &'a mut Builder<'m>,
    rule: &'a mut Rule<'r>,
    /// Empty until something has been replaced.
    replacements: Vec<Option<Value>>,
}

impl Rewriter<'_, '_, '_> {
    fn replacement(replacements: &[Option<Value>], value: Value) -> Value {
        value.as_inst().and_then(|inst| *replacements.get(inst.index())?).unwrap_or(value)
    }

    fn update(&mut self, list: List) {
        if !self.replacements.is_empty() {
            let values = self.builder.function.list_mut(list);
            values.iter_mut().for_each(|value| *value = Self::replacement(&self.replacements, *value));
        }
    }

    fn region(&mut self, region: RegionId) {
        let insts = &mut self.builder.function.regions[region].insts;
        for id in std::mem::replace(insts, Vec::with_capacity(insts.len())) {
            self.update(self.builder.function.insts[id].operands);
            if self.builder.function.insts[id].op == Op::Control {
                self.control(id);
            } else if self.is_replaced(region, id) {
                continue;
            }
            self.builder.function.regions[region].insts.push(id);
        }
        match &mut self.builder.function.regions[region].terminator {
            &mut Terminator::Jump(_, arguments) => self.update(arguments),
            Terminator::Return(value) => *value = Self::replacement(&self.replacements, *value),
            Terminator::Unreachable => {}
        }
    }

    fn control(&mut self, inst: InstId) {
        let kind = &self.builder.function.construct(inst).kind;
        let regions = kind.regions();
        if let ConstructKind::Switch { cases } = kind {
            cases.iter().map(|case| case.arguments).collect::<Vec<_>>().into_iter().for_each(|list| self.update(list));
        }
        regions.into_iter().for_each(|region| self.region(region));
    }

    fn is_replaced(&mut self, region: RegionId, id: InstId) -> bool {
        let (inst, count) = (self.builder.function.insts[id], self.builder.function.insts.len());
        (self.builder.region, self.builder.span) = (region, inst.span);
        let Some(value) = (self.rule)(self.builder, id) else { return false };
        if inst.flags.contains(Flags::PRECISE) {
            self.builder.function.insts.values_mut().skip(count).for_each(|new| new.flags |= Flags::PRECISE);
        }
        if self.replacements.is_empty() {
            self.replacements.resize(count, None);
        }
        self.replacements[id.index()] = Some(value);
        true
    }
}
