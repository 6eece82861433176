//! The rules about one instruction.

use super::{Checked, Context, forbid, linear_algebra, linkable, memory};
use crate::pointer::{Root, pointee, resource_of};
use crate::values::scalar_count;
use hlslc_interface::direct3d::InterpolationMode;
use hlslc_ir::{Family, InstId, Mode, Op, Shape, Storage, SystemValue, Type, TypeId, Value};

const TEXEL_OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

pub fn check(context: &Context, id: InstId) -> Checked {
    let inst = &context.function.insts[id];
    let operands = context.function.operands(id);
    if inst.op.is_component_wise() {
        return Ok(());
    }
    memory::globals(context, operands)?;
    match (inst.op, operands) {
        (Op::Access, &[pointer, index]) => memory::access(context, pointer, index),
        (Op::Load | Op::LoadWithStatus, &[pointer]) => memory::load(context, pointer),
        (Op::Store, &[pointer, _]) => memory::store(context, pointer),
        (Op::TexelAt, &[texture, ..]) => memory::texel_address(context, texture),
        (Op::Variable, _) => memory::variable(context, id),
        (Op::IsHelperLane, _) if context.entry.is_none() => {
            context.require_model(6, "IsHelperLane in an exported function")
        }
        (Op::Sample, &[texture, _, _, _, _, offset, _]) => {
            quads(context)?;
            sample(context, texture, offset)
        }
        (Op::SampleExplicit, &[texture, _, _, _, _, _, _, offset, _])
        | (Op::SampleCompareLevelZero, &[texture, _, _, _, offset]) => sample(context, texture, offset),
        (Op::Gather, _) => texel_size(context, inst.ty),
        (Op::TexelLoad, &[_, _, _, _, offset]) => {
            texel_offset(context, offset)?;
            texel_size(context, inst.ty)
        }
        (Op::WriteFeedback, &[feedback, texture, ..]) => write_feedback(context, feedback, texture),
        (Op::QueryLod | Op::QueryLodUnclamped, _) => quads(context),
        (Op::Ddx | Op::Ddy | Op::DdxCoarse | Op::DdyCoarse | Op::DdxFine | Op::DdyFine, &[x]) => {
            if x.as_constant().is_some() { Ok(()) } else { quads(context) }
        }
        (Op::EvaluateAtCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped, &[input, ..]) => {
            evaluate(context, input, None)
        }
        (Op::AttributeAtVertex, &[input, vertex]) => evaluate(context, input, Some(vertex)),
        (Op::HitRootConstant, &[_, offset]) if context.module.constants.bits(offset).is_some_and(|at| at % 4 != 0) => {
            forbid("the offset of a root constant must be a multiple of 4")
        }
        (Op::CallImport, [_, arguments @ ..]) => {
            let passed = arguments.iter().map(|&argument| context.module.type_of(context.function, argument));
            linkable(&context.module.types, context.options.profile, passed.chain([inst.ty]))
        }
        (op, _) if op.family() == Family::LinAlg => linear_algebra::check(context, id),
        (op, &[destination, ..]) if op.family() == Family::Atomic => memory::atomic(context, op, destination),
        (op, &[.., last]) if matches!(op.family(), Family::Primitive | Family::RayTracing | Family::HitObject) => {
            payload(context, last)
        }
        _ => Ok(()),
    }
}

/// Outside a pixel shader, the shape of the thread group decides which lanes form a quad.
fn quads(context: &Context) -> Checked {
    let Some((entry, _)) = context.entry.filter(|(entry, _)| entry.stage.has_group()) else { return Ok(()) };
    for &mode in &entry.modes {
        if let Mode::ThreadGroupSize([x, y, z]) = mode {
            let is_line = x % 4 == 0 && y == 1 && z == 1;
            let is_grid = x % 2 == 0 && y % 2 == 0;
            if !is_line && !is_grid {
                return forbid("derivatives need quads: numthreads must be (4n, 1, 1), or even in x and y");
            }
        }
    }
    Ok(())
}

fn sample(context: &Context, texture: Value, offset: Value) -> Checked {
    let element = resource_of(context.module, context.function, texture).element;
    if context.module.types.scalar_of(element).is_some_and(|scalar| scalar.bits() == 64) {
        return forbid("a texture of 64-bit components cannot be sampled");
    }
    texel_offset(context, offset)
}

fn texel_offset(context: &Context, offset: Value) -> Checked {
    let constants = &context.module.constants;
    let components = match constants.get(offset) {
        Some(hlslc_ir::Constant::Composite(components)) => components,
        _ => context.function.operands_if(Op::Construct, offset).unwrap_or(std::slice::from_ref(&offset)),
    };
    for &component in components {
        if component.as_constant().is_none() {
            context.require_model(7, "a texel offset that is not constant")?;
        } else if constants.bits(component).is_some_and(|bits| !TEXEL_OFFSETS.contains(&(bits as i32))) {
            return forbid("a texel offset must be from -8 to 7");
        }
    }
    Ok(())
}

/// `result` is a texel, or a struct of one and a status.
fn texel_size(context: &Context, result: TypeId) -> Checked {
    let types = &context.module.types;
    let texel = if matches!(types[result], Type::Struct(_)) { types.element(result, 0) } else { result };
    let words = types.scalar_of(texel).map_or(1, |scalar| scalar.bits().div_ceil(32));
    if scalar_count(types, texel) * words > 4 {
        return forbid("a texel has at most four 32-bit components");
    }
    Ok(())
}

fn write_feedback(context: &Context, feedback: Value, texture: Value) -> Checked {
    let shape = |value| match context.module.types[context.module.type_of(context.function, value)] {
        Type::Resource(resource) => Some(resource.kind.shape()),
        _ => None,
    };
    match (shape(feedback), shape(texture)) {
        (Some(Shape::FeedbackTexture(wanted)), Some(Shape::Texture(given))) if wanted == given => Ok(()),
        _ => forbid("feedback is about a texture with the same dimensions as the feedback texture"),
    }
}

/// The ops that read an input somewhere else than where the pixel does, which is at a `vertex` if one is given.
fn evaluate(context: &Context, input: Value, vertex: Option<Value>) -> Checked {
    let (signatures, global) = match (context.entry, Root::of(context.module, context.function, input)) {
        (Some((_, signatures)), Root::Global(global))
            if matches!(context.module.globals[global].storage, Storage::Input(_)) =>
        {
            (signatures, global)
        }
        _ => return forbid("only a pixel shader's input can be evaluated"),
    };
    let element = signatures.element(signatures.port(global));
    let Some(vertex) = vertex else {
        let is_interpolated = element.is_some_and(|element| {
            element.interpolation != InterpolationMode::Constant && element.system_value != Some(SystemValue::Position)
        });
        return match is_interpolated {
            true => Ok(()),
            false => forbid("only an interpolated input other than SV_Position can be evaluated"),
        };
    };
    if !element.is_some_and(|it| it.location.is_some() && it.interpolation == InterpolationMode::Constant) {
        return forbid("the attribute must be an input that is declared 'nointerpolation'");
    }
    match context.module.constants.bits(vertex) {
        Some(0..3) => Ok(()),
        _ => forbid("the vertex must be the constant 0, 1 or 2"),
    }
}

/// `last` is the last operand of an op that may pass a payload.
fn payload(context: &Context, last: Value) -> Checked {
    let Context { module, function, .. } = *context;
    let is_pointer = matches!(module.types[module.type_of(function, last)], Type::Pointer(_));
    if is_pointer && !matches!(module.types[pointee(module, function, last)], Type::Struct(_)) {
        return forbid("a payload must be a struct");
    }
    Ok(())
}
