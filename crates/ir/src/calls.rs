//! The functions of a module, and how they reach each other.

use crate::{EntryPoint, Function, FunctionId, InstId, Module, Op, TypeId};
use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

/// How a call passes a pointer, as the immediate of the callee's [`Op::Parameter`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// The callee gets the pointer itself. Values are passed this way too.
    Direct,
    /// As if the callee got a copy, which is written back when it returns. The optimiser leaves the copy out unless the
    /// callee could tell.
    InOut,
    /// Likewise, but the copy starts without a value.
    Out,
}

impl Passing {
    pub const ALL: [Self; 3] = [Self::Direct, Self::InOut, Self::Out];
}

impl Function {
    pub fn passing(&self, parameter: InstId) -> Passing {
        Passing::ALL[self.insts[parameter].immediate as usize]
    }

    /// The function that an [`Op::Call`] calls.
    pub fn callee(&self, call: InstId) -> FunctionId {
        FunctionId::from_u32(self.insts[call].immediate)
    }
}

/// The functions that compute ops for a target that lacks them: the bodies of their declarations in the standard library.
#[derive(Debug, Default, Clone)]
pub struct Fallbacks(FxHashMap<(Op, TypeId, TypeId), FunctionId>);

impl Fallbacks {
    /// Its parameters are the op's operands.
    pub fn get(&self, op: Op, first_operand: TypeId, result: TypeId) -> Option<FunctionId> {
        self.0.get(&(op, first_operand, result)).copied()
    }

    pub fn insert(&mut self, op: Op, first_operand: TypeId, result: TypeId, function: FunctionId) {
        self.0.insert((op, first_operand, result), function);
    }

    /// Each op with its function, in the order in which the functions were made.
    pub fn all(&self) -> Vec<(Op, FunctionId)> {
        let mut all: Vec<_> = self.0.iter().map(|(&(op, ..), &function)| (op, function)).collect();
        all.sort_unstable_by_key(|&(_, function)| function.as_u32());
        all
    }
}

impl Module {
    /// The functions that are called from outside.
    pub fn roots(&self) -> impl Iterator<Item = FunctionId> {
        self.roots_with_entry_points().map(|(root, _)| root)
    }

    /// Each root with its entry point. An export has none.
    pub fn roots_with_entry_points(&self) -> impl Iterator<Item = (FunctionId, Option<&EntryPoint>)> {
        let entries = self.entry_points.iter().flat_map(|entry| {
            [entry.function].into_iter().chain(entry.patch_function).map(move |root| (root, Some(entry)))
        });
        entries.chain(self.exports.iter().map(|export| (export.function, None)))
    }

    /// In an optimised module, `root` and the `[noinline]` functions that it reaches, callees first. Those belong to
    /// that root alone.
    pub fn call_tree(&self, root: FunctionId) -> Vec<FunctionId> {
        let mut order = Vec::new();
        if self.functions.values().any(|function| function.is_noinline) {
            self.add_callees(root, &mut EntitySet::new(), &mut order);
        }
        order.push(root);
        order
    }

    /// The [`call_tree`](Self::call_tree) of every root.
    pub fn functions_in_use(&self) -> Vec<FunctionId> {
        self.roots().flat_map(|root| self.call_tree(root)).collect()
    }

    fn add_callees(&self, caller: FunctionId, seen: &mut EntitySet<FunctionId>, order: &mut Vec<FunctionId>) {
        let function = &self.functions[caller];
        for call in function.instructions().filter(|&inst| function.insts[inst].op == Op::Call) {
            let callee = function.callee(call);
            if seen.insert(callee) {
                self.add_callees(callee, seen, order);
                order.push(callee);
            }
        }
    }

    /// In a module as it was lowered, `starts` and all the functions that they call.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = FunctionId>) -> Vec<FunctionId> {
        let mut seen = EntitySet::new();
        let mut found: Vec<_> = starts.into_iter().filter(|&id| seen.insert(id)).collect();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            next += 1;
            let function = &self.functions[id];
            let calls = function.insts.keys().filter(|&inst| function.insts[inst].op == Op::Call);
            found.extend(calls.map(|call| function.callee(call)).filter(|&callee| seen.insert(callee)));
        }
        found
    }

    /// The fallbacks, and the functions that they call.
    pub fn fallback_functions(&self) -> Vec<FunctionId> {
        self.reached_from(self.fallbacks.all().into_iter().map(|(_, id)| id))
    }

    /// The function that stands in for an instruction's op, if there is one.
    pub fn fallback_for(&self, function: &Function, inst: InstId) -> Option<FunctionId> {
        let &first = function.operands(inst).first()?;
        self.fallbacks.get(function.insts[inst].op, self.type_of(function, first), function.insts[inst].ty)
    }
}
