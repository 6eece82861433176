//! Checks an instruction's types against its row of the op table.

use crate::{Function, InstId, Kind, Module, Op, Scalar, Type, TypeId, Types};

pub fn check(module: &Module, function: &Function, id: InstId) -> Result<(), String> {
    let inst = &function.insts[id];
    let operands = function.operands(id);
    let types = &module.types;
    let operand_types: Vec<TypeId> = operands.iter().map(|&operand| module.type_of(function, operand)).collect();
    // An op that keeps its shape for its fallback may take a matrix, and is then typed by its rows.
    let takes_rows = inst.op.availability().only_on.is_some() && (inst.op.is_component_wise() || inst.op == Op::Fwidth);
    let row = |ty| if takes_rows && matches!(types[ty], Type::Matrix { .. }) { types.element(ty, 0) } else { ty };
    let first = operand_types.first().map_or(TypeId::VOID, |&ty| row(ty));

    if let Some(declared) = inst.op.operands() {
        if declared.len() != operands.len() {
            return Err(format!("takes {} operands", declared.len()));
        }
        for ((declared, operand), &ty) in declared.iter().zip(operands).zip(&operand_types) {
            match operand.present() {
                None if declared.is_optional || declared.kind == Kind::Any => {}
                None => return Err(format!("lacks its {}", declared.name)),
                Some(_) if declared.kind.admits(types, row(ty), first) => {}
                Some(_) => return Err(format!("its {} is {:?}, not {:?}", declared.name, types[ty], declared.kind)),
            }
        }
    }
    let is_typed_well = match inst.op.result() {
        Kind::Custom => has_custom_type(module, function, id, &operand_types),
        kind => kind.admits(types, row(inst.ty), first),
    };
    if !is_typed_well {
        let given: Vec<Type> = operand_types.iter().map(|&ty| types[ty]).collect();
        return Err(format!("cannot give {:?} from {given:?}", types[inst.ty]));
    }
    Ok(())
}

/// The type of an aggregate's part, if it has one at `index`.
fn part(types: &Types, aggregate: TypeId, index: u32) -> Option<TypeId> {
    let is_unsized = matches!(types[aggregate], Type::Array(_, None));
    (is_unsized || index < types.element_count(aggregate)?).then(|| types.element(aggregate, index))
}

/// The rows and columns of a factor of a matrix product. A vector is a row on the left and a column on the right.
fn dimensions(ty: Type, is_left: bool) -> Option<(Scalar, u16, u16)> {
    let (scalar, length) = match ty {
        Type::Matrix { scalar, rows, columns } => return Some((scalar, rows.into(), columns.into())),
        Type::Vector(scalar, length) => (scalar, length),
        Type::Scalar(scalar) => (scalar, 1),
        _ => return None,
    };
    Some(if is_left { (scalar, 1, length) } else { (scalar, length, 1) })
}

/// The rules of the ops whose result is [`Kind::Custom`].
fn has_custom_type(module: &Module, function: &Function, id: InstId, operands: &[TypeId]) -> bool {
    let inst = &function.insts[id];
    let types = &module.types;
    let is = |given: Option<TypeId>, ty: TypeId| given.is_some_and(|given| types.are_interchangeable(given, ty));
    let are_parts = |whole: Option<TypeId>, part_behind: &dyn Fn(TypeId) -> Option<TypeId>| {
        let Some(whole) = whole else { return false };
        types.element_count(whole) == Some(operands.len() as u32)
            && (0..).zip(operands).all(|(at, &ty)| is(part_behind(ty), types.element(whole, at)))
    };
    let element_behind = |pointer| part(types, types.pointee(pointer)?, 0);
    match (inst.op, operands) {
        (Op::Call, _) => inst.ty == module.functions[function.callee(id)].result,
        (Op::CallImport, &[name, ..]) => name == TypeId::VOID,
        (Op::Construct, _) => are_parts(Some(inst.ty), &Some),
        (Op::Combine, _) => are_parts(types.pointee(inst.ty), &|ty| types.pointee(ty)),
        (Op::Interleave, _) => are_parts(element_behind(inst.ty), &element_behind),
        (Op::Extract, &[whole]) => is(part(types, whole, inst.immediate), inst.ty),
        (Op::Insert, &[whole, new]) => whole == inst.ty && is(part(types, whole, inst.immediate), new),
        (Op::ExtractDynamic, &[whole, _]) => is(part(types, whole, 0), inst.ty),
        (Op::Swizzle, &[vector]) => {
            matches!((types[vector], types[inst.ty]), (Type::Vector(from, _), Type::Vector(to, _)) if from == to)
        }
        (Op::Select, &[condition, then, otherwise]) => {
            let fits = condition == TypeId::BOOL || Kind::BoolShape.admits(types, condition, inst.ty);
            fits && is(Some(then), inst.ty) && is(Some(otherwise), inst.ty)
        }
        (Op::Access, &[pointer, _]) => {
            let (Some(whole), Some(result)) = (types.pointee(pointer), types.pointee(inst.ty)) else { return false };
            let member = module.constants.bits(function.operands(id)[1]);
            let index = if matches!(types[whole], Type::Struct(_)) { member } else { Some(0) };
            is(index.and_then(|index| part(types, whole, index as u32)), result)
        }
        (Op::LoadWithStatus, &[pointer]) => {
            part(types, inst.ty, 0) == types.pointee(pointer) && part(types, inst.ty, 1) == Some(TypeId::U32)
        }
        (Op::MatrixMultiply, &[x, y]) => {
            let is_row = !matches!(types[x], Type::Matrix { .. });
            match (dimensions(types[x], true), dimensions(types[y], false)) {
                (Some((scalar, rows, inner)), Some((other, depth, columns))) if (scalar, inner) == (other, depth) => {
                    dimensions(types[inst.ty], is_row) == Some((scalar, rows, columns))
                }
                _ => false,
            }
        }
        (Op::Transpose, &[x]) => {
            dimensions(types[x], true).map(|(scalar, rows, columns)| (scalar, columns, rows))
                == dimensions(types[inst.ty], true)
        }
        // A parameter is in no region, and a construct is checked with its regions.
        _ => false,
    }
}
