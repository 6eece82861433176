//! Clears large arrays in a loop, for a target that stores one scalar at a time.
//!
//! A static array without an initialiser starts as zeros, which would otherwise take a store for each element.

use crate::rewrite::rewrite;
use hlslc_ir::{Builder, Constant, ConstructKind, Hint, InstId, Op, Type, TypeId, Types, Value, Values};

/// A value of more scalars than this is cleared in a loop.
const MOST_STORES: u32 = 256;

pub fn use_loops(builder: &mut Builder) {
    if builder.function.insts.keys().any(|inst| is_large_clearing(builder, inst)) {
        rewrite(builder, &mut |builder, inst| {
            if !is_large_clearing(builder, inst) {
                return None;
            }
            clear(builder, builder.function.operands(inst)[0]);
            Some(Value::ABSENT)
        });
    }
}

fn is_large_clearing(builder: &Builder, inst: InstId) -> bool {
    let Some(&[_, value]) = builder.function.operands_if(Op::Store, inst.into()) else { return false };
    builder.module.constants.get(value) == Some(&Constant::Zero) && is_large(builder, builder.type_of(value))
}

fn is_large(builder: &Builder, ty: TypeId) -> bool {
    store_count(&builder.module.types, ty) > MOST_STORES
}

fn store_count(types: &Types, ty: TypeId) -> u32 {
    match types[ty] {
        Type::Array(element, length) => store_count(types, element).saturating_mul(length.unwrap_or(1)),
        Type::Struct(id) => {
            types.structs[id].members.iter().fold(0, |sum, member| store_count(types, member.ty).saturating_add(sum))
        }
        _ => types.scalar_count(ty),
    }
}

fn clear(builder: &mut Builder, pointer: Value) {
    let ty = builder.pointee(pointer);
    match builder.module.types[ty] {
        Type::Array(_, Some(length)) if is_large(builder, ty) => clear_elements(builder, pointer, length),
        Type::Struct(id) if is_large(builder, ty) => {
            for index in 0..builder.module.types.structs[id].members.len() as u32 {
                let member = builder.access_at(pointer, index);
                clear(builder, member);
            }
        }
        _ => {
            let zero = builder.module.zero(ty);
            builder.store(pointer, zero);
        }
    }
}

/// `i = 0; do { array[i] = 0; } while (++i < length);`
fn clear_elements(builder: &mut Builder, array: Value, length: u32) {
    let [header, next] = [(); 2].map(|()| builder.new_label(&[TypeId::U32]));
    let merge = builder.new_label(&[]);
    let [zero, one, length] = [0, 1, length].map(|number| builder.u32(number));
    let body = builder.arm(next, |builder| {
        let index = builder.parameters(header)[0];
        let element = builder.access(array, index);
        clear(builder, element);
        let following = builder.apply(Op::Add, &[index, one]);
        let is_done = builder.emit(Op::Equal, TypeId::BOOL, &[following, length]);
        let after = builder.new_label(&[]);
        let then = builder.arm(merge, |_| Values::new());
        let otherwise = builder.arm(after, |_| Values::new());
        builder.control(ConstructKind::If { then, otherwise }, after, Hint::None, &[is_done]);
        Values::from_elem(following, 1)
    });
    let continuing = builder.arm(header, |builder| builder.parameters(next));
    builder.control(ConstructKind::Loop { header, body, next, continuing }, merge, Hint::Loop, &[zero]);
}
