//! Descriptor heaps, counters and flattened arrays, which need variables that the source does not declare.

use super::Subject;
use crate::form::resource_in;
use crate::path::Path;
use hlslc_interface::vulkan::Usage;
use hlslc_ir::{
    Builder, Case, ConstructKind, Global, Hint, Inst, List, MatrixOrder, Op, ResourceBinding, Storage, Type, TypeId,
    Value, Values,
};
use hlslc_source::Symbol;

/// A heap is an unbounded array for each type that is taken from it, all with one binding.
pub(super) fn take_from_heap(builder: &mut Builder, usage: &mut Usage, subject: &Subject, immediate: u32) -> Value {
    let module = &mut *builder.module;
    let span = builder.span;
    let ty = module.types.intern(Type::Array(subject.ty, None));
    let is_globally_coherent = immediate == 1;
    let fits = |global: &Global| {
        global.ty == ty
            && matches!(&global.storage, Storage::Resource(it) if it.is_globally_coherent == is_globally_coherent)
    };
    let heap = usage.heaps.iter().copied().find(|&heap| fits(&module.globals[heap])).unwrap_or_else(|| {
        let storage = Storage::Resource(ResourceBinding { is_globally_coherent, ..Default::default() }.into());
        let heap =
            module.globals.push(Global { name: Symbol::default(), span, ty, order: MatrixOrder::default(), storage });
        usage.heaps.push(heap);
        heap
    });
    let address = module.address(heap);
    let element = builder.access(address, subject.operands[0]);
    builder.load(element)
}

pub(super) fn note_counter(builder: &Builder, usage: &mut Usage, buffer: Value) {
    if let Some((global, _)) = Path::of_resource(builder.module, &builder.function, buffer)
        && !usage.counters.contains(&global)
    {
        usage.counters.push(global);
    }
}

/// Where each element of an array has a variable of its own, an index that is not constant becomes a branch for
/// each element, with a copy of the instruction that uses it. `offer` expands each copy.
pub(super) fn branch_on_element(
    builder: &mut Builder,
    inst: &Inst,
    offer: &mut dyn FnMut(&mut Builder, &Inst) -> Option<Value>,
) -> Option<Value> {
    let operands = Values::from_slice(builder.function.list(inst.operands));
    let is_link = matches!(builder.module.types[inst.ty], Type::Resource(_) | Type::Pointer(_));
    let (index, length) = operands.iter().filter(|_| !is_link).find_map(|&operand| varying_index(builder, operand))?;
    let results = if inst.ty == TypeId::VOID { &[][..] } else { &[inst.ty] };
    let merge = builder.new_label(results);
    let scalar = builder.module.types.scalar_of(builder.type_of(index))?;
    let mut case = |element: u32| {
        let body = builder.arm(merge, |builder| {
            let known = builder.module.constants.scalar(scalar, element.into());
            let operands: Values = operands.iter().map(|&operand| substitute(builder, operand, index, known)).collect();
            let copy = Inst { operands: builder.function.add_list(&operands), ..*inst };
            let result =
                offer(builder, &copy).unwrap_or_else(|| builder.emit_with(inst.op, inst.ty, inst.immediate, &operands));
            results.iter().map(|_| result).collect()
        });
        let values = (element > 0).then_some(u64::from(element)).into_iter().collect();
        Case { values, is_default: element == 0, label: builder.new_label(&[]), arguments: List::default(), body }
    };
    let cases = (0..length).map(&mut case).collect();
    builder.control(ConstructKind::Switch { cases }, merge, Hint::None, &[index]);
    Some(builder.parameters(merge).first().copied().unwrap_or(Value::ABSENT))
}

/// The instruction that gives `value`, if that is a step on the way from a global to a resource or its contents.
fn link(builder: &Builder, value: Value) -> Option<Inst> {
    let is_link = |inst: &&Inst| matches!(builder.module.types[inst.ty], Type::Resource(_) | Type::Pointer(_));
    builder.function.definition(value).filter(is_link).filter(|inst| inst.op != Op::Variable).copied()
}

/// An index on the way to `value` that picks a resource at run time, and the length of its array.
fn varying_index(builder: &Builder, mut value: Value) -> Option<(Value, u32)> {
    loop {
        let inst = link(builder, value)?;
        let operands = builder.function.list(inst.operands);
        value = *operands.first()?;
        if inst.op == Op::Access
            && operands[1].as_inst().is_some()
            && let Type::Array(element, Some(length)) = builder.module.types[builder.pointee(value)]
            && resource_in(&builder.module.types, element).is_some()
        {
            return Some((operands[1], length));
        }
    }
}

/// `value`, reached with `known` in place of `index`.
fn substitute(builder: &mut Builder, value: Value, index: Value, known: Value) -> Value {
    let Some(inst) = link(builder, value) else { return value };
    let mut operands = Values::from_slice(builder.function.list(inst.operands));
    operands[0] = substitute(builder, operands[0], index, known);
    if inst.op == Op::Access && operands[1] == index {
        operands[1] = known;
    }
    builder.emit_with(inst.op, inst.ty, inst.immediate, &operands)
}
