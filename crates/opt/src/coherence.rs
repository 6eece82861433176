//! Resources whose contents other thread groups can change while a shader runs.

use hlslc_ir::{Access, Constant, Function, Module, Op, Storage, Type, Value};

/// The resource that `value` is, or that it points into. Any other value gives its root.
pub fn resource_behind(function: &Function, value: Value) -> Value {
    let root = function.root_of(value);
    match function.definition(root) {
        Some(inst) if matches!(inst.op, Op::BufferContents | Op::BufferAt | Op::TexelAt) => {
            function.list(inst.operands)[0]
        }
        _ => root,
    }
}

/// Whether `value` is a writable resource that is `globallycoherent`, or whose origin is not known.
pub fn may_be_coherent(module: &Module, function: &Function, value: Value) -> bool {
    let Type::Resource(resource) = module.types[module.type_of(function, value)] else { return false };
    let is_plain = function.definition(value).is_some_and(|inst| match inst.op {
        Op::FromHeap => inst.immediate == 0,
        Op::Load => match module.constants.get(function.root_of(function.list(inst.operands)[0])) {
            Some(&Constant::Address(global)) => {
                matches!(&module.globals[global].storage, Storage::Resource(binding) if !binding.is_globally_coherent)
            }
            _ => false,
        },
        _ => false,
    });
    resource.kind.access() != Access::Read && !is_plain
}
