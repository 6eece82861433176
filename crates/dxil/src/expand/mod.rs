//! Rewrites, as IR, what DXIL cannot say.
//!
//! Most of it is done by [`run`], so that the optimiser's last rebuild can fold the result. Only [`columns`] comes after
//! that rebuild, which decides what indices are constant.

pub mod columns;
mod helper_lanes;
mod image;
mod lanes;
mod numeric;

use crate::Options;
use hlslc_interface::layout::Layouts;
use hlslc_ir::{Builder, Family, FunctionId, Inst, Module, Op, Scalar, Target, TypeId, Value, Values};

pub fn run(module: &mut Module, options: &Options) {
    let minor = options.profile.model.minor;
    if minor < 6 {
        helper_lanes::track(module);
    }
    let mut layouts = Layouts::new(Target::Dxil);
    for function in defined_functions(module) {
        hlslc_opt::edit(module, function, |builder| {
            hlslc_opt::rewrite(builder, &mut |builder, id| {
                let inst = builder.function.insts[id];
                expand(builder, &inst, minor, &mut layouts)
            });
        });
    }
}

/// Gives the value that replaces an instruction, unless it stays. `minor` is the version of shader model 6.
fn expand(builder: &mut Builder, inst: &Inst, minor: u8, layouts: &mut Layouts) -> Option<Value> {
    match inst.op {
        Op::Abs => numeric::integer_abs(builder, inst),
        Op::Bitcast => numeric::min_precision_bitcast(builder, inst),
        Op::IsNan | Op::IsInf | Op::IsFinite => numeric::classify(builder, inst, minor),
        Op::HalfToFloat | Op::FloatToHalf | Op::MakeDouble | Op::DoubleLow | Op::DoubleHigh => {
            numeric::split_long_vector(builder, inst)
        }
        Op::Dot => numeric::dot(builder, inst),
        Op::Dot2Add => numeric::dot2_add(builder, inst),
        Op::Gather => image::gather_with_four_offsets(builder, inst),
        Op::IsResident => Some(image::is_resident(builder, inst)),
        Op::QueryStride => Some(image::stride(builder, inst, layouts)),
        Op::EvaluateAtCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex => {
            let [input, at @ ..] = &operands(builder, inst)[..] else { unreachable!("the op takes an input") };
            Some(lanes::evaluate_scalars(builder, inst.op, *input, at))
        }
        Op::QuadAny | Op::QuadAll if minor < 7 => Some(lanes::quad_vote(builder, inst)),
        Op::WaveMatch => Some(lanes::match_components(builder, inst)),
        op if op.family() == Family::Wave => lanes::widen_bools(builder, inst),
        _ => None,
    }
}

/// The functions that are called from outside, and those that were not inlined.
fn defined_functions(module: &Module) -> Vec<FunctionId> {
    module.functions.iter().filter(|(_, function)| function.has_body()).map(|(id, _)| id).collect()
}

fn operands(builder: &Builder, inst: &Inst) -> Values {
    builder.function.list(inst.operands).into()
}

/// The component type of a scalar or vector.
fn scalar_of(builder: &Builder, value: Value) -> Scalar {
    builder.module.types.scalar_of(builder.type_of(value)).expect("the operand is a scalar or a vector")
}

/// The components of a vector. A scalar is its own only one.
fn components(builder: &mut Builder, value: Value) -> Values {
    match builder.module.types.element_count(builder.type_of(value)) {
        Some(count) => (0..count).map(|index| builder.extract(value, index)).collect(),
        None => Values::from_slice(&[value]),
    }
}

/// `value` with components of type `scalar`.
fn convert(builder: &mut Builder, value: Value, scalar: Scalar) -> Value {
    if scalar_of(builder, value) == scalar { value } else { builder.apply_as(Op::Convert, scalar, &[value]) }
}

/// Builds an aggregate of type `ty` from what `part` gives for each index.
fn construct(builder: &mut Builder, ty: TypeId, mut part: impl FnMut(&mut Builder, u32) -> Value) -> Value {
    let count = builder.module.types.element_count(ty).unwrap_or(0);
    let parts: Values = (0..count).map(|index| part(builder, index)).collect();
    builder.emit(Op::Construct, ty, &parts)
}
