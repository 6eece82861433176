//! Pointers. DXIL has few, so each is followed to its root, and every load and store becomes what that memory needs.

use super::arrays::{self, ArrayPlace, Arrays, Home};
use super::buffers::{self, BufferPlace};
use super::code::{Code, Scalars, arguments};
use super::graph::NODE_RECORD_SPACE;
use super::handles::{self, ResourcePlace, Symbol};
use super::linear::Linear;
use super::records::{RecordPlace, RecordTypes};
use super::scalars::register_type;
use super::stage_io::StagePlace;
use super::values::scalar_count;
use crate::analysis::usage::Usage;
use crate::ops::DxOp;
use crate::shader::BoundResource;
use hlslc_bitcode::{CastOp, TypeId as LlvmType, Value};
use hlslc_interface::layout::Layouts;
use hlslc_ir::{Constant, GlobalId, Module, Op, Scalar, Storage, Type, TypeId};
use hlslc_source::Interner;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub enum Place {
    Array(ArrayPlace),
    Record(RecordPlace),
    Buffer(BufferPlace),
    Stage(StagePlace),
    Resource(ResourcePlace),
    Texel {
        handle: Value,
        coordinates: [Option<Value>; 3],
    },
    /// A node's records, by their handle, and whether they may be written.
    NodeRecords(Value, bool),
    /// A `RayQuery`, by its number.
    Query(Value),
    /// A mesh shader's indices, and the primitive once it is chosen.
    Indices(Option<Value>),
    /// What an error has been reported about.
    Invalid,
}

/// The memory of a module.
pub struct Memory<'a> {
    module: &'a Module,
    pub names: &'a Interner,
    usage: &'a Usage,
    pub layouts: Layouts,
    pub arrays: Arrays<'a>,
    pub records: RecordTypes<'a>,
    node_records: RecordTypes<'a>,
    pub resources: Vec<BoundResource>,
    pub symbols: Vec<Symbol>,
    /// Those of the whole module, and those of the current function.
    pub globals: FxHashMap<GlobalId, Place>,
    /// The current function's handle to each resource that is not an array.
    handles: Vec<Option<Value>>,
}

impl<'a> Memory<'a> {
    pub fn new(
        code: &Code,
        module: &'a Module,
        names: &'a Interner,
        usage: &'a Usage,
        layouts: Layouts,
        (resources, symbols): (Vec<BoundResource>, Vec<Symbol>),
    ) -> Self {
        let place =
            |resource| Place::Resource(ResourcePlace { resource, index: Linear::default(), is_non_uniform: false });
        let globals = resources.iter().zip(0..).map(|(it, index)| (it.binding.global, place(index))).collect();
        let records = RecordTypes::new(module, names, code.is_library());
        let (arrays, node_records) = (Arrays::default(), RecordTypes::new(module, names, false));
        Self {
            module,
            names,
            usage,
            layouts,
            arrays,
            records,
            node_records,
            resources,
            symbols,
            globals,
            handles: Vec::new(),
        }
    }

    /// Makes the handles that a function needs whatever path it takes.
    pub fn begin_function(&mut self, code: &mut Code, used: &[GlobalId]) {
        self.handles.clear();
        self.handles.resize(self.resources.len(), None);
        for global in used {
            if let (Some(&Place::Resource(place)), Type::Resource(_)) =
                (self.globals.get(global), self.module.types[self.module.globals[*global].ty])
            {
                self.handles[place.resource as usize] = Some(self.handle(code, place));
            }
        }
    }

    fn handle(&self, code: &mut Code, place: ResourcePlace) -> Value {
        let at = place.resource as usize;
        self.handles[at].unwrap_or_else(|| handles::from_binding(code, place, &self.resources[at], self.symbols[at]))
    }

    pub fn global(&mut self, code: &mut Code, id: GlobalId) -> Place {
        if let Some(place) = self.globals.get(&id) {
            return place.clone();
        }
        let (module, global) = (self.module, &self.module.globals[id]);
        let (name, splits_vectors) = (self.names.name(global.name), !self.usage.indexes_vectors(module, id));
        let statics = module.exports.iter().flat_map(|export| &export.statics);
        let contents = match global.storage {
            Storage::Constant(contents) => Some((Home::Table(name), contents)),
            Storage::Private => statics.into_iter().find(|it| it.0 == id).map(|it| (Home::Static(name), it.1)),
            _ => None,
        };
        let place = match global.storage {
            _ if let Some((home, contents)) = contents => {
                let place = self.arrays.add(&module.types, global.ty, home, splits_vectors);
                self.arrays.fill(
                    code,
                    module,
                    place,
                    global.ty,
                    module.constants.get(contents).unwrap_or(&Constant::Zero),
                );
                Place::Array(place)
            }
            Storage::Private => Place::Array(self.arrays.add(&module.types, global.ty, Home::Local, splits_vectors)),
            Storage::Workgroup if self.usage.payloads.contains(&id) => {
                let ty = self.records.get(&mut code.llvm, global.ty, global.order);
                Place::Record(RecordPlace::new(
                    arrays::group_shared(code, &format!("{name}.payload"), ty, 4),
                    global.order,
                ))
            }
            Storage::Workgroup => {
                Place::Array(self.arrays.add(&module.types, global.ty, Home::GroupShared(name), splits_vectors))
            }
            // What a function passes on, which it holds itself.
            Storage::Ray(_) | Storage::MeshPayload => {
                let ty = self.records.get(&mut code.llvm, global.ty, global.order);
                Place::Record(RecordPlace::new(code.llvm.alloca(ty, 8), global.order))
            }
            Storage::PrimitiveIndices => Place::Indices(None),
            _ => {
                code.error(format!("'{name}' cannot be used here in DXIL"));
                Place::Invalid
            }
        };
        self.globals.insert(id, place.clone());
        place
    }

    /// The place of a part of the `ty` at `place`.
    pub fn access(&mut self, code: &mut Code, place: &Place, ty: TypeId, index: Value) -> Place {
        let types = &self.module.types;
        match place {
            Place::Array(place) => Place::Array(self.arrays.access(code, types, *place, ty, index)),
            Place::Record(place) => Place::Record(place.access(code, self.module, ty, index)),
            Place::Buffer(place) => Place::Buffer(place.access(code, types, &mut self.layouts, ty, index)),
            Place::Stage(place) => Place::Stage(place.access(code, types, ty, index)),
            Place::Resource(place) => {
                let index = place.index.times(types.element_count(ty).unwrap_or(1)).plus_scaled(code, index, 1);
                Place::Resource(ResourcePlace { index, ..*place })
            }
            &Place::NodeRecords(handle, is_writable) => {
                let record = self.node_records.get(&mut code.llvm, types.element(ty, 0), <_>::default());
                let pointer = code.llvm.types.pointer(record, NODE_RECORD_SPACE);
                code.require_incomplete(handle);
                let root = code.op_as(DxOp::GetNodeRecordPtr, pointer, arguments![handle, index]);
                let place = RecordPlace::new(root, <_>::default());
                Place::Record(if is_writable { place } else { place.read_only() })
            }
            Place::Indices(None) => Place::Indices(Some(index)),
            Place::Invalid => Place::Invalid,
            Place::Indices(Some(_)) | Place::Texel { .. } | Place::Query(_) => {
                code.error("only the whole of this value can be used here");
                Place::Invalid
            }
        }
    }

    /// Calls `visit` for each part of the `ty` at `place` that its memory moves in one piece.
    pub fn for_each_piece(
        &mut self,
        code: &mut Code,
        place: &Place,
        ty: TypeId,
        visit: &mut dyn FnMut(&mut Self, &mut Code, &Place, TypeId),
    ) {
        let types = &self.module.types;
        let is_piece = match (types[ty], place) {
            (Type::Vector(..) | Type::Matrix { .. }, Place::Buffer(buffer)) => !buffer.has_rows(),
            (Type::Vector(..), Place::Record(record)) => record.is_whole_vector(code),
            (Type::Vector(..), Place::Indices(_)) | (Type::Scalar(_) | Type::Resource(_), _) => true,
            _ => false,
        };
        if is_piece {
            return visit(self, code, place, ty);
        }
        for index in 0..types.element_count(ty).unwrap_or(0) {
            let constant = code.llvm.i32(index);
            let part = self.access(code, place, ty, constant);
            self.for_each_piece(code, &part, types.element(ty, index), visit);
        }
    }

    /// Gives the result of the last operation on a raw or structured buffer, which has a residency status.
    pub fn load(&mut self, code: &mut Code, place: &Place, ty: TypeId, out: &mut Scalars) -> Option<Value> {
        let mut result = None;
        self.for_each_piece(code, place, ty, &mut |memory, code, place, ty| {
            let types = &memory.module.types;
            let scalar = types.scalar_of(ty).unwrap_or(Scalar::U32);
            match place {
                Place::Resource(place) => out.push(memory.handle(code, *place)),
                &Place::Query(query) => out.push(query),
                Place::Array(place) if arrays::leaf(types, ty).is_some() => {
                    out.push(memory.arrays.load(code, *place, scalar))
                }
                Place::Stage(place) => out.push(place.load(code, scalar)),
                Place::Record(place) if types.scalar_of(ty).or(arrays::leaf(types, ty)).is_some() => {
                    place.load(code, scalar, types.element_count(ty), out)
                }
                Place::Buffer(place) if place.has_rows() => {
                    if let Some(resource) = code.handles[&place.handle].resource {
                        memory.resources[resource as usize].read_bytes.push(place.bytes_read(scalar));
                    }
                    out.push(place.load_from_row(code, scalar));
                }
                Place::Buffer(place) => result = Some(place.load(code, types, ty, out)),
                _ => {
                    code.error("this value cannot be read or copied in DXIL");
                    let zero = code.llvm.zero(register_type(scalar));
                    out.extend((0..scalar_count(types, ty)).map(|_| zero));
                }
            }
        });
        result
    }

    pub fn store(&mut self, code: &mut Code, place: &Place, ty: TypeId, mut values: &[Value]) {
        self.for_each_piece(code, place, ty, &mut |memory, code, place, ty| {
            let types = &memory.module.types;
            let Some(scalar) = types.scalar_of(ty).or(arrays::leaf(types, ty)) else {
                return code.error("a resource cannot be stored here");
            };
            let piece = values.split_off(..scalar_count(types, ty) as usize).unwrap_or_default();
            match place {
                Place::Array(place) => memory.arrays.store(code, *place, scalar, piece[0]),
                Place::Stage(place) => place.store(code, scalar, piece[0]),
                Place::Record(place) if !place.is_read_only => place.store(code, scalar, piece),
                Place::Buffer(place) if code.handles[&place.handle].properties.is_writable => {
                    place.store(code, types, ty, piece);
                }
                &Place::Indices(Some(primitive)) => {
                    let [first, second, third] =
                        [0, 1, 2].map(|at| piece.get(at).copied().unwrap_or_else(|| code.llvm.i32(0)));
                    code.op(DxOp::EmitIndices, arguments![primitive, first, second, third]);
                }
                _ => code.error("this cannot be written to"),
            }
        });
    }

    /// Gives the old value.
    pub fn atomic(&mut self, code: &mut Code, place: &Place, op: Op, scalar: Scalar, operands: &[Value]) -> Value {
        let is_exchange = matches!(op, Op::AtomicExchange | Op::AtomicCompareExchange);
        if scalar.bits() == 64 {
            code.require_model(6, "a 64-bit atomic operation");
        }
        if scalar.bits() < 32
            || scalar.is_min_precision()
            || scalar == Scalar::Bool
            || (scalar.is_float() && !is_exchange)
        {
            code.error("an atomic operation needs a 32-bit or 64-bit integer, or a float to exchange");
            return operands[0];
        }
        let integer = if scalar.bits() == 64 { LlvmType::I64 } else { LlvmType::I32 };
        let operands: Scalars = operands.iter().map(|&operand| code.cast(CastOp::Bitcast, operand, integer)).collect();
        let old = match place {
            Place::Array(place) => self.arrays.atomic(code, *place, op, scalar, &operands),
            Place::Record(place) if place.address_space(code) != 0 && !place.is_read_only => {
                let address = place.address(code);
                arrays::atomic(code, address, op, scalar, &operands)
            }
            Place::Buffer(place) => {
                let [first, second] = place.coordinates(code, 0);
                buffers::atomic(code, place.handle, [first, second, None], op, scalar, &operands)
            }
            &Place::Texel { handle, coordinates } => buffers::atomic(code, handle, coordinates, op, scalar, &operands),
            _ => {
                code.error("the destination of an atomic operation must be groupshared or in a writable resource");
                operands[0]
            }
        };
        code.cast(CastOp::Bitcast, old, register_type(scalar))
    }
}
