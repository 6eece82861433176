//! Copies of a `RayQuery`, which Vulkan can neither load nor store.
//!
//! A query is a handle, so its copy is the same query. A variable that gets nothing but copies of one other variable is
//! replaced by that, as with the result of a function that returns its query:
//!
//! ```text
//! query_start inner, ..                    query_start inner, ..
//! store outer, load inner            =>    query_hit_t inner
//! query_hit_t outer
//! ```

use hlslc_ir::{Builder, Function, InstId, Kind, Op, Terminator, Value};
use hlslc_source::Diagnostic;

pub fn merge_copies(builder: &mut Builder) -> Result<(), Diagnostic> {
    let is_query = |builder: &Builder, pointer: Value| {
        let ty = builder.type_of(pointer);
        Kind::Query.admits(&builder.module.types, ty, ty)
    };
    let is_copy = |builder: &Builder, inst: InstId| {
        builder.function.insts[inst].op == Op::Store && is_query(builder, builder.function.operands(inst)[0])
    };
    if !builder.function.insts.keys().any(|inst| is_copy(builder, inst)) {
        return Ok(());
    }
    let copies: Vec<InstId> = builder.function.instructions().filter(|&inst| is_copy(builder, inst)).collect();
    let function = &mut builder.function;
    for copy in copies {
        let &[destination, value] = function.operands(copy) else { unreachable!("a store has two operands") };
        let source = only_source(function, value).filter(|&source| {
            source == destination || is_variable(function, destination) && is_first_use(function, destination, copy)
        });
        let Some(source) = source else {
            let message = "Vulkan cannot copy a RayQuery, unless into a new variable that always gets the same one";
            return Err(Diagnostic::error(function.insts[copy].span, message));
        };
        // The source must now live as long as the copy did.
        let variable = source.as_inst().expect("the source is a variable");
        for region in function.regions.values_mut() {
            region.insts.retain(|&inst| inst != copy && inst != variable);
        }
        function.regions[Function::BODY].insts.insert(0, variable);
        function.replace_uses(|value| if value == destination { source } else { value });
    }
    Ok(())
}

fn is_variable(function: &Function, pointer: Value) -> bool {
    function.operands_if(Op::Variable, pointer).is_some()
}

fn is_first_use(function: &Function, variable: Value, user: InstId) -> bool {
    function.instructions().find(|&inst| function.operands(inst).contains(&variable)) == Some(user)
}

/// The variable that `value` is loaded from on every path, if there is one. A function with several returns gives its
/// result through a label.
fn only_source(function: &Function, value: Value) -> Option<Value> {
    if let Some(&[pointer]) = function.operands_if(Op::Load, value) {
        return is_variable(function, pointer).then_some(pointer);
    }
    let parameter = value.as_inst()?;
    let mut constructs = function.instructions().filter(|&inst| function.insts[inst].op == Op::Control);
    let (merge, position) = constructs.find_map(|control| {
        let merge = function.construct(control).merge;
        Some((merge, function.labels[merge].parameters.iter().position(|&it| it == parameter)?))
    })?;
    let inner = function.instructions().filter(|&inst| function.insts[inst].op == Op::Control);
    let regions = inner.flat_map(|control| function.construct(control).kind.regions());
    let mut sources = regions.filter_map(|region| match function.regions[region].terminator {
        Terminator::Jump(label, arguments) if label == merge => {
            Some(only_source(function, function.list(arguments)[position]))
        }
        _ => None,
    });
    let first = sources.next()??;
    sources.all(|source| source == Some(first)).then_some(first)
}
