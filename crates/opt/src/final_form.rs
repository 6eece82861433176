//! The last look at a function: its variables go to the top, and every resource must be one that is known.

use crate::error::{Error, Result};
use hlslc_ir::{Builder, Function, InstId, Op, RegionId, Value};

pub fn settle(builder: &mut Builder) -> Result<()> {
    let mut variables = Vec::new();
    let mut pending: Vec<RegionId> = vec![Function::BODY];
    while let Some(region) = pending.pop() {
        let function = &builder.function;
        let before = variables.len();
        for &inst in &function.regions[region].insts {
            match function.insts[inst].op {
                Op::Variable => variables.push(inst),
                Op::Control => pending.extend(function.construct(inst).kind.regions()),
                op if op.is_component_wise() => {}
                _ => check_resources(builder, inst)?,
            }
        }
        if variables.len() > before {
            let Function { regions, insts, .. } = &mut builder.function;
            regions[region].insts.retain(|&inst| insts[inst].op != Op::Variable);
        }
    }
    builder.function.regions[Function::BODY].insts.splice(..0, variables);
    Ok(())
}

fn check_resources(builder: &Builder, inst: InstId) -> Result<()> {
    let function = &builder.function;
    let is_resource = |&operand: &Value| builder.module.types.is_handle(builder.type_of(operand));
    let all_known =
        function.operands(inst).iter().copied().filter(is_resource).all(|resource| is_known(function, resource));
    if all_known { Ok(()) } else { Err(Error::UnknownResource(function.insts[inst].span)) }
}

/// Whether a value is a resource that the back end can name, or has been passed in from another library.
fn is_known(function: &Function, value: Value) -> bool {
    let Some(source) = value.as_inst() else { return false };
    match function.insts[source].op {
        Op::Select | Op::ExtractDynamic => false,
        Op::Extract => is_passed_in(function, function.operands(source)[0]),
        Op::Parameter => function.parameters.contains(&source),
        _ => true,
    }
}

fn is_passed_in(function: &Function, aggregate: Value) -> bool {
    let Some(source) = aggregate.as_inst() else { return false };
    match function.insts[source].op {
        Op::Extract => is_passed_in(function, function.operands(source)[0]),
        op => op == Op::CallImport || function.parameters.contains(&source),
    }
}
