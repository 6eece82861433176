//! Mesh shading by `SPV_NV_mesh_shader`, which has variables where the portable extension has instructions.

use super::stage_types::{Adapter, AdapterMap, scalar_count};
use super::{Subject, buffer};
use crate::Options;
use crate::path::{Path, Root};
use hlslc_ir::{Builder, Global, GlobalId, Module, Op, Stage, Storage, Type, TypeId, Value, Values};

/// Each task shader's payload, now in group memory, with the output that it is copied to.
#[derive(Default)]
pub(super) struct Payloads(Vec<(GlobalId, GlobalId)>);

/// Makes the primitives' indices one flat array, and moves a task shader's payload to where atomics work.
pub(super) fn adapt(module: &mut Module, adapters: &mut AdapterMap) -> Payloads {
    let mut payloads = Payloads::default();
    for entry in &mut module.entry_points {
        for id in &mut entry.payloads {
            let global = module.globals[*id].clone();
            match (&global.storage, entry.stage) {
                (Storage::PrimitiveIndices, _) => {
                    let ty =
                        module.types.intern(Type::Array(TypeId::U32, Some(scalar_count(&module.types, global.ty))));
                    let target = module.globals.push(Global { ty, ..global });
                    adapters[std::mem::replace(id, target)] =
                        Some(Adapter::Flattened { target, first: 0, is_arrayed: false });
                }
                (Storage::MeshPayload, Stage::Amplification) => {
                    module.globals[*id].storage = Storage::Workgroup;
                    let output = module.globals.push(global);
                    payloads.0.push((std::mem::replace(id, output), output));
                }
                _ => {}
            }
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
