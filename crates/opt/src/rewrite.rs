//! Replaces instructions in place, by a rule.

use crate::replacements::Replacements;
use hlslc_ir::{Builder, Flags, Function, FunctionId, InstId, Module, Op, RegionId, Value};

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

/// Offers each instruction but notes and constructs to `rule`, in the order of the text and with its operands replaced.
pub fn rewrite(builder: &mut Builder, rule: &mut Rule) {
    let mut rewriter = Rewriter { builder, rule, replacements: Replacements::default() };
    rewriter.region(Function::BODY);
    rewriter.replacements.apply(&mut rewriter.builder.function);
}

struct Rewriter<'a, 'm, 'r> {
    builder: &'a mut Builder<'m>,
    rule: &'a mut Rule<'r>,
    replacements: Replacements,
}

impl Rewriter<'_, '_, '_> {
    fn region(&mut self, region: RegionId) {
        let insts = &mut self.builder.function.regions[region].insts;
        for id in std::mem::replace(insts, Vec::with_capacity(insts.len())) {
            let function = &mut self.builder.function;
            if function.insts[id].op == Op::Control {
                for inner in function.construct(id).kind.regions() {
                    self.region(inner);
                }
            } else if self.is_replaced(region, id) {
                continue;
            }
            self.builder.function.regions[region].insts.push(id);
        }
    }

    fn is_replaced(&mut self, region: RegionId, id: InstId) -> bool {
        let function = &mut self.builder.function;
        let inst = function.insts[id];
        let first_new = function.insts.len();
        for operand in function.list_mut(inst.operands) {
            *operand = self.replacements.resolve(*operand);
        }
        if inst.op.is_note() {
            return false;
        }
        self.builder.region = region;
        self.builder.span = inst.span;
        self.builder.scope = inst.scope;
        let Some(value) = (self.rule)(self.builder, id) else { return false };
        if inst.flags.contains(Flags::PRECISE) {
            for new in self.builder.function.insts.values_mut().skip(first_new) {
                new.flags |= Flags::PRECISE;
            }
        }
        self.replacements.add(id, value);
        true
    }
}
