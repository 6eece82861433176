//! Ops on resources that are several of DXIL's, or none.

use super::{construct, convert};
use crate::pointer::resource_of;
use crate::resources::properties_of;
use hlslc_interface::layout::Layouts;
use hlslc_ir::{Builder, Inst, Op, Scalar, Type, Value};

/// DXIL's gather has one offset, so each corner comes from a gather of its own.
pub fn gather_with_four_offsets(builder: &mut Builder, inst: &Inst) -> Option<Value> {
    let &[texture, sampler, location, channel, compare, first, second, third, fourth] =
        builder.function.list(inst.operands)
    else {
        unreachable!("a gather has nine operands")
    };
    if second == Value::ABSENT {
        return None;
    }
    let none = Value::ABSENT;
    let gathers = [first, second, third, fourth].map(|offset| {
        builder.emit(Op::Gather, inst.ty, &[texture, sampler, location, channel, compare, offset, none, none, none])
    });
    let has_status = matches!(builder.module.types[inst.ty], Type::Struct(_));
    if !has_status {
        return Some(corners(builder, gathers));
    }
    let texels = gathers.map(|gather| builder.extract(gather, 0));
    let texel = corners(builder, texels);
    let mut status = builder.extract(gathers[0], 1);
    for &gather in &gathers[1..] {
        let next = builder.extract(gather, 1);
        status = builder.apply(Op::And, &[status, next]);
    }
    Some(builder.emit(Op::Construct, inst.ty, &[texel, status]))
}

fn corners(builder: &mut Builder, texels: [Value; 4]) -> Value {
    construct(builder, builder.type_of(texels[0]), |builder, corner| builder.extract(texels[corner as usize], corner))
}

/// The validator lets a status go nowhere but to its check, so a status in the IR is already the check's answer.
pub fn is_resident(builder: &mut Builder, inst: &Inst) -> Value {
    convert(builder, builder.function.list(inst.operands)[0], Scalar::Bool)
}

pub fn stride(builder: &mut Builder, inst: &Inst, layouts: &mut Layouts) -> Value {
    let buffer = resource_of(builder.module, &builder.function, builder.function.list(inst.operands)[0]);
    builder.u32(properties_of(&builder.module.types, layouts, buffer).size)
}
