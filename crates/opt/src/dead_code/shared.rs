//! Treats groupshared memory like a variable: a store to it is needed only if live code has its address.
//!
//! Every thread of a group runs the same entry point, so one that calls nothing holds all the reads that there are.

use crate::graph::Graph;
use hlslc_ir::{FunctionId, Global, GlobalId, InstId, Module, Op, Storage};
use rustc_hash::FxHashMap;

/// The stores to each groupshared variable that only the function `id` can read.
pub(super) fn stores(module: &Module, id: FunctionId, graph: &Graph) -> FxHashMap<GlobalId, Vec<InstId>> {
    let mut stores = FxHashMap::<_, Vec<_>>::default();
    let is_shared = |global: &Global| matches!(global.storage, Storage::Workgroup);
    // Inline SPIR-V can make two variables one.
    if !module.decorations.is_empty() || !module.globals.values().any(is_shared) {
        return stores;
    }
    let function = &module.functions[id];
    for inst in graph.insts(function) {
        match function.insts[inst].op {
            Op::Call | Op::CallImport => return FxHashMap::default(),
            Op::Store => {
                let global = module.global_behind(function, function.operands(inst)[0]);
                if let Some(global) = global.filter(|&global| is_shared(&module.globals[global])) {
                    stores.entry(global).or_default().push(inst);
                }
            }
            _ => {}
        }
    }
    if !stores.is_empty() && module.entry_points.iter().all(|entry| entry.function != id) {
        stores.clear();
    }
    stores
}
