//! Mesh shading by `SPV_NV_mesh_shader`, which has variables where the portable extension has instructions.

use super::stage_types::{Adapter, AdapterMap};
use super::{Subject, buffer};
use crate::Options;
use crate::path::{Path, Root};
use hlslc_ir::{Builder, EntryPoint, Global, GlobalId, Module, Op, Stage, Storage, Type, TypeId, Value, Values};

/// Each task shader's payload, now in group memory, with the output that it is copied to.
#[derive(Default)]
pub(super) struct Payloads(Vec<(GlobalId, GlobalId)>);

/// Makes the primitives' indices one flat array, and moves a task shader's payload to where atomics work.
pub(super) fn adapt(module: &mut Module, adapters: &mut AdapterMap) -> Payloads {
    let mut payloads = Payloads::default();
    for id in module.globals.keys() {
        let is_incoming = |entry: &EntryPoint| entry.stage == Stage::Mesh && entry.payloads.contains(&id);
        match module.globals[id].storage {
            Storage::PrimitiveIndices => {
                let length = module.types.scalar_count(module.globals[id].ty);
                let ty = module.types.intern(Type::Array(TypeId::U32, Some(length)));
                let target = module.globals.push(Global { ty, ..module.globals[id].clone() });
                adapters[id] = Some(Adapter::Flattened { target, first: 0, is_arrayed: false });
                module.entry_points.iter_mut().for_each(|entry| entry.payloads.retain(|&payload| payload != id));
            }
            Storage::MeshPayload if !module.entry_points.iter().any(is_incoming) => {
                payloads.0.push((id, module.globals.push(module.globals[id].clone())));
                module.globals[id].storage = Storage::Workgroup;
            }
            _ => {}
        }
    }
    payloads
}

impl Payloads {
    /// Copies the payload out before a `DispatchMesh`. Every thread writes the same values.
    pub fn dispatch(&self, builder: &mut Builder, subject: &Subject, options: &Options) -> Option<Value> {
        let mut operands = Values::from_slice(&subject.operands);
        let Root::Global(shared) = Path::of(builder.module, &builder.function, operands[3]).root else { return None };
        let &(_, output) = self.0.iter().find(|&&(known, _)| known == shared)?;
        builder.emit(Op::GroupMemoryBarrierWithGroupSync, TypeId::VOID, &[]);
        let payload = builder.load(operands[3]);
        operands[3] = builder.module.address(output);
        let store = Subject { op: Op::Store, ty: TypeId::VOID, operands: [operands[3], payload][..].into() };
        buffer::split(builder, &store, &Path::of(builder.module, &builder.function, operands[3]), options);
        builder.emit(Op::DispatchMesh, TypeId::VOID, &operands);
        Some(Value::ABSENT)
    }
}
