//! Image ops, which in Vulkan give four 32-bit components whatever the texture's element is.

use super::{Outcome, Subject, convert, gather};
use crate::form::sampled_scalar;
use hlslc_ir::{Builder, Op, Scalar, Type, TypeId, Value};

pub(super) fn expand(builder: &mut Builder, subject: &Subject) -> Outcome {
    let mut operands = subject.operands.clone();
    let is_constant = |value: &Value| value.as_constant().is_some();
    match (subject.op, &mut operands[..]) {
        (Op::TexelStore, [.., value]) => {
            let scalar = sampled_scalar(&builder.module.types, builder.type_of(*value));
            *value = convert(builder, *value, scalar);
            Ok((operands != subject.operands).then(|| {
                builder.emit(Op::TexelStore, TypeId::VOID, &operands);
                Value::ABSENT
            }))
        }
        // The view has one channel of integers, so its bits are those of the red one.
        (Op::GatherRaw, &mut [texture, sampler, location, offset]) => {
            let none = Value::ABSENT;
            let operands = [texture, sampler, location, builder.u32(0), none, offset, none, none, none];
            Ok(Some(read(
                builder,
                &Subject { op: Op::Gather, ty: subject.ty, operands: operands[..].into() },
                &operands,
            )))
        }
        (Op::TexelLoad, [_, texel, _, _, offset]) if !is_constant(offset) => {
            *texel = shift(builder, *texel, std::mem::replace(offset, Value::ABSENT));
            Ok(Some(read(builder, subject, &operands)))
        }
        (Op::Gather, [.., first, second, third, fourth])
            if second.present().is_some() && ![*first, *second, *third, *fourth].iter().all(is_constant) =>
        {
            Ok(Some(gather_apart(builder, subject)))
        }
        (Op::Sample | Op::SampleExplicit | Op::SampleCompareLevelZero | Op::Gather | Op::TexelLoad, _) => {
            let texel = texel_type(builder, subject.ty);
            Ok((wide_type(builder, subject, texel) != texel).then(|| read(builder, subject, &operands)))
        }
        _ => Ok(None),
    }
}

/// The texel part of a result that may also hold a status.
fn texel_type(builder: &Builder, result: TypeId) -> TypeId {
    let types = &builder.module.types;
    if matches!(types[result], Type::Struct(_)) { types.element(result, 0) } else { result }
}

/// What Vulkan gives in place of `texel`.
fn wide_type(builder: &mut Builder, subject: &Subject, texel: TypeId) -> TypeId {
    let compares = !matches!(subject.op, Op::Gather | Op::TexelLoad) && subject.operands[3].present().is_some();
    let types = &mut builder.module.types;
    types.vector(sampled_scalar(types, texel), if compares { 1 } else { 4 })
}

/// The op as Vulkan has it, cut down to the subject's type.
fn read(builder: &mut Builder, subject: &Subject, operands: &[Value]) -> Value {
    let texel = texel_type(builder, subject.ty);
    let wide = wide_type(builder, subject, texel);
    let Type::Struct(id) = builder.module.types[subject.ty] else {
        let value = builder.emit(subject.op, wide, operands);
        return narrow(builder, value, texel);
    };
    let mut pair = builder.module.types.structs[id].clone();
    pair.members[0].ty = wide;
    let pair = builder.module.types.add_struct(pair);
    let pair = builder.emit(subject.op, pair, operands);
    let [value, status] = [0, 1].map(|index| builder.extract(pair, index));
    let value = narrow(builder, value, texel);
    builder.emit(Op::Construct, subject.ty, &[value, status])
}

fn narrow(builder: &mut Builder, mut value: Value, to: TypeId) -> Value {
    let types = &builder.module.types;
    let (length, scalar) = (types.element_count(to).unwrap_or(1), types.scalar_of(to).unwrap_or(Scalar::F32));
    if length < types.element_count(builder.type_of(value)).unwrap_or(1) {
        value = builder.swizzle(value, &[0, 1, 2, 3][..length as usize]);
    }
    convert(builder, value, scalar)
}

/// Adds an offset, which has no component for the layer, to a texel's position.
fn shift(builder: &mut Builder, texel: Value, offset: Value) -> Value {
    let (types, ty) = (&builder.module.types, builder.type_of(texel));
    let axes = types.element_count(builder.type_of(offset));
    let is_layered = axes != types.element_count(ty);
    let scalar = types.scalar_of(ty).expect("a position is numeric");
    let mut offset = convert(builder, offset, scalar);
    if is_layered {
        offset = gather(builder, ty, |builder, index| match axes {
            Some(axes) if index < axes => builder.extract(offset, index),
            None if index == 0 => offset,
            _ => builder.module.constants.scalar(scalar, 0),
        });
    }
    builder.apply(Op::Add, &[texel, offset])
}

/// Vulkan takes four offsets only as constants, so each component gets a gather of its own.
fn gather_apart(builder: &mut Builder, subject: &Subject) -> Value {
    let (common, offsets) = subject.operands.split_at(subject.operands.len() - 4);
    let texel = texel_type(builder, subject.ty);
    let mut status = None;
    let value = gather(builder, texel, |builder, index| {
        let operands = [common, &[offsets[index as usize], Value::ABSENT, Value::ABSENT, Value::ABSENT]].concat();
        let mut value = read(builder, subject, &operands);
        if texel != subject.ty {
            // The status of the whole is that of a part that is not resident, if there is one.
            let own = builder.extract(value, 1);
            let is_resident = builder.emit(Op::IsResident, TypeId::BOOL, &[own]);
            status = Some(status.map_or(own, |earlier| builder.select(is_resident, earlier, own)));
            value = builder.extract(value, 0);
        }
        builder.extract(value, index)
    });
    status.map_or(value, |status| builder.emit(Op::Construct, subject.ty, &[value, status]))
}
