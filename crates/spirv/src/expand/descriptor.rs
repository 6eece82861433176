//! Descriptor heaps and counters, which need variables that the source does not declare.

use super::Subject;
use crate::path::Path;
use hlslc_interface::vulkan::Usage;
use hlslc_ir::{Builder, Global, MatrixOrder, Storage, Type, Value};
use hlslc_source::Symbol;

/// A heap is an unbounded array for each type that is taken from it, all with one binding.
pub(super) fn take_from_heap(builder: &mut Builder, usage: &mut Usage, subject: &Subject) -> Value {
    let (module, span) = (&mut *builder.module, builder.span);
    let ty = module.types.intern(Type::Array(subject.ty, None));
    let heap = usage.heaps.iter().copied().find(|&heap| module.globals[heap].ty == ty).unwrap_or_else(|| {
        let storage = Storage::Resource(Box::default());
        let heap = module.globals.push(Global { name: Symbol::default(), span, ty, order: MatrixOrder::default(), storage });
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
