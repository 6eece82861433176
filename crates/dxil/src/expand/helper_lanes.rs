//! `IsHelperLane` before shader model 6.6, which has no operation for it.
//!
//! A lane is a helper if it covers no sample, or has discarded. A private variable keeps track of that, and the
//! optimiser promotes it like any other. What is left of [`Op::IsHelperLane`] is one instruction at the start of each
//! pixel shader, which the writer answers from the coverage.

use super::defined_functions;
use hlslc_ir::{Builder, Function, Global, InstId, MatrixOrder, Module, Op, Stage, Storage, TypeId, Value};
use hlslc_source::{Span, Symbol};

pub fn track(module: &mut Module) {
    // An exported function cannot know what its caller has discarded.
    let mut functions = defined_functions(module);
    functions.retain(|&function| module.exports.iter().all(|export| export.function != function));
    if !functions.iter().any(|&function| asks_if_helper(&module.functions[function])) {
        return;
    }

    let flag = module.globals.push(Global {
        name: Symbol::default(),
        span: Span::NONE,
        ty: TypeId::BOOL,
        order: MatrixOrder::default(),
        storage: Storage::Private,
    });
    let flag = module.address(flag);
    for function in functions {
        hlslc_opt::edit(module, function, |builder| {
            hlslc_opt::rewrite(builder, &mut |builder, inst| follow(builder, inst, flag));
        });
    }
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        let is_pixel = entry.stage == Stage::Pixel;
        for function in [entry.function].into_iter().chain(entry.patch_function) {
            hlslc_opt::edit(module, function, |builder| initialize(builder, flag, is_pixel));
        }
    }
}

fn asks_if_helper(function: &Function) -> bool {
    function.instructions().any(|inst| function.insts[inst].op == Op::IsHelperLane)
}

fn follow(builder: &mut Builder, inst: InstId, flag: Value) -> Option<Value> {
    match builder.function.insts[inst].op {
        Op::IsHelperLane => Some(builder.load(flag)),
        Op::Discard => {
            let discards = builder.function.operands(inst)[0];
            let was_helper = builder.load(flag);
            let is_helper = builder.apply(Op::Or, &[was_helper, discards]);
            builder.store(flag, is_helper);
            None
        }
        _ => None,
    }
}

fn initialize(builder: &mut Builder, flag: Value, is_pixel: bool) {
    let rest = std::mem::take(&mut builder.function.regions[Function::BODY].insts);
    let is_helper =
        if is_pixel { builder.emit(Op::IsHelperLane, TypeId::BOOL, &[]) } else { builder.module.constants.bool(false) };
    builder.store(flag, is_helper);
    builder.function.regions[Function::BODY].insts.extend(rest);
}
