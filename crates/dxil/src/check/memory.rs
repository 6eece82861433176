//! The rules about what each kind of memory allows.

use super::{Checked, Context, forbid};
use crate::analysis::usage::{global_at, origin};
use crate::entry::Side;
use crate::pointer::{self, Root, pointee, resource_of};
use crate::values::contains;
use crate::write::query_flags;
use hlslc_interface::direct3d::Role;
use hlslc_ir::{GlobalId, InstId, Op, Scalar, Shape, Stage, Storage, Type, Value};
use hlslc_source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

impl Context<'_> {
    fn root(&self, pointer: Value) -> Root {
        Root::of(self.module, self.function, pointer)
    }

    fn storage(&self, root: Root) -> Option<&Storage> {
        match root {
            Root::Global(global) => Some(&self.module.globals[global].storage),
            Root::Local | Root::Contents(_) | Root::Bytes | Root::Texel => None,
        }
    }

    /// Whether the memory behind a pointer holds a resource that DXIL cannot keep there. A linker removes
    /// those of an offline library.
    fn holds_handle(&self, pointer: Value) -> bool {
        let ty = pointee(self.module, self.function, pointer);
        !self.options.profile.is_offline() && contains(&self.module.types, ty, |shape| !shape.is_local())
    }
}

/// Checks the globals whose addresses are among `operands`.
pub fn globals(context: &Context, operands: &[Value]) -> Checked {
    for global in operands.iter().filter_map(|&operand| global_at(context.module, operand)) {
        let global = &context.module.globals[global];
        let is_available = match global.storage {
            Storage::PushConstant | Storage::ShaderRecord | Storage::SpecializationConstant { .. } => false,
            Storage::Input(_) | Storage::Output(_) => context.entry.is_some(),
            Storage::Workgroup => match context.stage() {
                Some(stage) if !stage.has_group() => {
                    return forbid(format!("groupshared memory is not available in a {} shader", stage.name()));
                }
                _ => true,
            },
            Storage::Spirv { .. } => false,
            Storage::Private
            | Storage::Constant(_)
            | Storage::Resource(_)
            | Storage::MeshPayload
            | Storage::PrimitiveIndices
            | Storage::Ray(_) => true,
        };
        if !is_available {
            return forbid(format!("'{}' cannot be used here in DXIL", context.names.name(global.name)));
        }
    }
    Ok(())
}

pub fn variable(context: &Context, id: InstId) -> Checked {
    match context.module.types[pointee(context.module, context.function, id.into())] {
        Type::Resource(query) if query.kind.shape() == Shape::RayQuery && query_flags(query.parameter) != 0 => {
            context.require_model(9, "a RayQuery with query flags")
        }
        _ => Ok(()),
    }
}

pub fn access(context: &Context, pointer: Value, index: Value) -> Checked {
    let types = &context.module.types;
    let root = context.root(pointer);
    let aggregate = pointee(context.module, context.function, pointer);
    let is_vector = matches!(types[aggregate], Type::Vector(..));
    let bounds = context.module.constants.bits(index).zip(types.element_count(aggregate));
    let is_past_end = bounds.is_some_and(|(index, count)| index as u32 >= count);
    match (root, context.storage(root)) {
        (_, Some(Storage::Input(_) | Storage::Output(_))) if is_past_end => {
            forbid("the index is past the end of the stage's input or output")
        }
        (Root::Contents(_) | Root::Bytes, _) if is_vector && is_past_end => {
            forbid("the index is past the end of the vector")
        }
        (Root::Texel, _) | (_, Some(Storage::PrimitiveIndices)) if is_vector => {
            forbid("only the whole of this value can be used here")
        }
        _ => Ok(()),
    }
}

pub fn load(context: &Context, pointer: Value) -> Checked {
    let root = context.root(pointer);
    match context.storage(root) {
        Some(Storage::Resource(_)) => Ok(()),
        Some(Storage::Output(_)) if context.stage() != Some(Stage::Hull) => {
            forbid("this stage cannot read its outputs")
        }
        storage => {
            let is_write_only = matches!(root, Root::Texel) || matches!(storage, Some(Storage::PrimitiveIndices));
            if is_write_only || context.holds_handle(pointer) {
                return forbid("this value cannot be read or copied in DXIL");
            }
            Ok(())
        }
    }
}

pub fn store(context: &Context, pointer: Value) -> Checked {
    if context.holds_handle(pointer) {
        return forbid("a resource cannot be stored here");
    }
    match context.root(pointer) {
        Root::Global(global) if matches!(context.module.globals[global].storage, Storage::Output(_)) => {
            output(context, global, pointer)
        }
        _ => Ok(()),
    }
}

/// Each render target is an element of its own, and an operation names its element by a constant.
fn output(context: &Context, global: GlobalId, pointer: Value) -> Checked {
    let Some((_, signatures)) = context.entry else { return Ok(()) };
    let port = signatures.port(global);
    if port.side == Side::Output && port.role == Role::Target {
        let steps = pointer::steps(context.module, context.function, Root::Global(global), pointer);
        if steps.iter().any(|step| step.index.as_constant().is_none()) {
            return forbid("a render target must be chosen by a constant");
        }
    }
    Ok(())
}

pub fn texel_address(context: &Context, texture: Value) -> Checked {
    match resource_of(context.module, context.function, texture).kind.shape() {
        Shape::Texture(dimension) if dimension.is_multisampled() => {
            forbid("DXIL has no atomic operations on multisampled textures")
        }
        _ => Ok(()),
    }
}

pub fn atomic(context: &Context, op: Op, destination: Value) -> Checked {
    let scalar = context.module.types.scalar_of(pointee(context.module, context.function, destination));
    let is_exchange = matches!(op, Op::AtomicExchange | Op::AtomicCompareExchange);
    match scalar {
        Some(Scalar::I32 | Scalar::U32 | Scalar::I64 | Scalar::U64) => {}
        Some(Scalar::F32 | Scalar::F64) if is_exchange => {}
        _ => return forbid("an atomic operation needs a 32-bit or 64-bit integer, or a float to exchange"),
    }
    Ok(())
}

/// The first op on each buffer's counter, which decides its direction.
#[derive(Default)]
pub struct Counters(FxHashMap<GlobalId, (Op, Span)>);

impl Counters {
    pub fn check(&mut self, context: &Context, id: InstId) -> Result<(), Diagnostic> {
        let inst = &context.function.insts[id];
        if !matches!(inst.op, Op::IncrementCounter | Op::DecrementCounter) {
            return Ok(());
        }
        let buffer = origin(context.function, context.function.operands(id)[0]);
        let Some(global) = global_at(context.module, buffer) else { return Ok(()) };
        let &mut (first, first_span) = self.0.entry(global).or_insert((inst.op, inst.span));
        if first == inst.op {
            return Ok(());
        }
        let error = Diagnostic::error(inst.span, "a shader cannot both increment and decrement a buffer's counter");
        Err(error.with_note(first_span, "it goes the other way here"))
    }
}
