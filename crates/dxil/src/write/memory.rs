//! Pointers. DXIL has few, so each is followed to its root, and every load and store becomes what that memory needs.

use super::arguments::arguments;
use super::arrays::{self, ArrayPlace, Arrays, Home};
use super::atomics;
use super::buffers::BufferPlace;
use super::code::{Code, Scalars};
use super::graph::NODE_RECORD_SPACE;
use super::handles::{self, ResourcePlace, Symbol};
use super::linear::Linear;
use super::records::{RecordPlace, RecordTypes, Style};
use super::stage_io::StagePlace;
use crate::analysis::usage::Usage;
use crate::ops::DxOp;
use crate::resources::properties_of;
use crate::scalars::register_type;
use crate::shader::BoundResource;
use crate::values::scalar_count;
use hlslc_bitcode::{CastOp, TypeId as LlvmType, Value};
use hlslc_interface::layout::Layouts;
use hlslc_ir::{Constant, FunctionId, GlobalId, Module, Scalar, Storage, Type, TypeId, family};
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
    /// A node's records, by their handle.
    NodeRecords(Value),
    /// A `RayQuery`, by its number.
    Query(Value),
    /// A mesh shader's indices, and the primitive once it is chosen.
    Indices(Option<Value>),
}

/// The memory of a module.
pub struct Memory<'a> {
    pub module: &'a Module,
    pub names: &'a Interner,
    pub usage: &'a Usage,
    pub layouts: Layouts,
    pub arrays: Arrays<'a>,
    pub records: RecordTypes<'a>,
    /// The types by which libraries pass records to each other.
    pub shared_records: RecordTypes<'a>,
    node_records: RecordTypes<'a>,
    pub resources: Vec<BoundResource>,
    pub symbols: Vec<Symbol>,
    /// The places of the globals that all functions share.
    globals: FxHashMap<GlobalId, Place>,
    /// Those of the globals that belong to the current function: its stage variables and payloads.
    pub locals: FxHashMap<GlobalId, Place>,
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
        resources: Vec<BoundResource>,
        symbols: Vec<Symbol>,
    ) -> Self {
        let place =
            |resource| Place::Resource(ResourcePlace { resource, index: Linear::default(), is_non_uniform: false });
        let globals = resources.iter().zip(0..).map(|(it, index)| (it.binding.global, place(index))).collect();
        Self {
            module,
            names,
            usage,
            layouts,
            arrays: Arrays::default(),
            records: RecordTypes::new(module, names, if code.is_library() { Style::Vectors } else { Style::Flat }),
            shared_records: RecordTypes::new(module, names, Style::Shared),
            node_records: RecordTypes::new(module, names, Style::Flat),
            resources,
            symbols,
            globals,
            locals: FxHashMap::default(),
            handles: Vec::new(),
        }
    }

    /// Makes the handles that a function needs whatever path it takes.
    pub fn begin_function(&mut self, code: &mut Code, function: FunctionId) {
        self.locals.clear();
        self.handles.clear();
        self.handles.resize(self.resources.len(), None);
        for global in &self.usage.functions[&function].globals {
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
        if let Some(place) = self.locals.get(&id).or_else(|| self.globals.get(&id)) {
            return place.clone();
        }
        let global = &self.module.globals[id];
        let name = self.names.name(global.name);
        let place = match global.storage {
            Storage::Constant(contents) => self.array(code, id, Home::Table(name), Some(contents)),
            Storage::Private => {
                let mut statics = self.module.exports.iter().flat_map(|export| &export.statics);
                let contents = statics.find(|&&(global, _)| global == id).map(|&(_, contents)| contents);
                self.array(code, id, Home::Static(name), contents)
            }
            Storage::Workgroup if self.usage.is_mesh_payload(id) => {
                let ty = self.records.get(&mut code.llvm, global.ty, global.order);
                let address = arrays::group_shared(code, &format!("{name}.payload"), ty, 4);
                Place::Record(RecordPlace::new(address, global.order))
            }
            Storage::Workgroup => self.array(code, id, Home::GroupShared(name), None),
            // What a function passes on, which it holds itself.
            Storage::Ray(_) | Storage::MeshPayload => {
                let ty = self.records.get(&mut code.llvm, global.ty, global.order);
                let place = Place::Record(RecordPlace::new(code.llvm.alloca(ty, 8), global.order));
                self.locals.insert(id, place.clone());
                return place;
            }
            Storage::PrimitiveIndices => Place::Indices(None),
            Storage::Resource(_) | Storage::Input(_) | Storage::Output(_) => unreachable!("'{name}' has a place"),
            Storage::PushConstant
            | Storage::ShaderRecord
            | Storage::SpecializationConstant { .. }
            | Storage::Spirv { .. } => {
                unreachable!("DXIL has no such memory as '{name}' is in")
            }
        };
        self.globals.insert(id, place.clone());
        place
    }

    fn array(&mut self, code: &mut Code, id: GlobalId, home: Home<'a>, contents: Option<hlslc_ir::Value>) -> Place {
        let module = self.module;
        let ty = module.globals[id].ty;
        // Drivers read and write a groupshared vector in one access, if its components lie together.
        let is_shared_array = matches!((home, module.types[ty]), (Home::GroupShared(_), Type::Array(..)));
        let splits_vectors = !is_shared_array && !self.usage.indexes_vectors(module, id);
        let place = self.arrays.add(&mut code.llvm, &module.types, ty, home, splits_vectors);
        if let Some(contents) = contents {
            self.arrays.fill(code, module, place, ty, module.constants.get(contents).unwrap_or(&Constant::Zero));
        }
        Place::Array(place)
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
            &Place::NodeRecords(handle) => {
                let record = self.node_records.get(&mut code.llvm, types.element(ty, 0), <_>::default());
                let pointer = code.llvm.types.pointer(record, NODE_RECORD_SPACE);
                let root = code.op_as(DxOp::GetNodeRecordPtr, pointer, arguments![handle, index]);
                Place::Record(RecordPlace::new(root, <_>::default()))
            }
            Place::Indices(None) => Place::Indices(Some(index)),
            Place::Indices(Some(_)) | Place::Texel { .. } | Place::Query(_) => unreachable!("it is only used whole"),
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
            (Type::Vector(_, 5..), _) => true,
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

    pub fn load(&mut self, code: &mut Code, place: &Place, ty: TypeId) -> Scalars {
        let mut scalars = Scalars::new();
        self.load_into(code, place, ty, &mut scalars);
        scalars
    }

    /// Gives the result of the last operation on a raw or structured buffer, which has a residency status.
    pub fn load_into(&mut self, code: &mut Code, place: &Place, ty: TypeId, out: &mut Scalars) -> Option<Value> {
        let mut result = None;
        self.for_each_piece(code, place, ty, &mut |memory, code, place, ty| {
            let types = &memory.module.types;
            let scalar = types.scalar_of(ty).unwrap_or(Scalar::U32);
            match place {
                Place::Resource(place) => out.push(memory.handle(code, *place)),
                &Place::Query(query) => out.push(query),
                Place::Array(place) => out.push(memory.arrays.load(code, *place, scalar)),
                Place::Stage(place) => out.push(place.load(code, scalar)),
                Place::Record(place) => place.load(code, scalar, scalar_count(types, ty), out),
                Place::Buffer(place) if place.has_rows() => out.push(place.load_from_row(code, scalar)),
                Place::Buffer(place) => result = Some(place.load(code, types, ty, out)),
                Place::Texel { .. } | Place::NodeRecords(_) | Place::Indices(_) => unreachable!("it is not readable"),
            }
            // Memory holds a resource only where that passes between libraries.
            if let (Place::Array(_) | Place::Record(_), Type::Resource(resource)) = (place, types[ty])
                && types.is_handle(ty)
                && let Some(loaded) = out.last_mut()
            {
                *loaded = handles::from_library(code, *loaded, properties_of(types, &mut memory.layouts, resource));
            }
        });
        result
    }

    pub fn store(&mut self, code: &mut Code, place: &Place, ty: TypeId, mut values: &[Value]) {
        self.for_each_piece(code, place, ty, &mut |memory, code, place, ty| {
            let types = &memory.module.types;
            let scalar = types.scalar_of(ty).unwrap_or(Scalar::U32);
            let piece = values.split_off(..scalar_count(types, ty) as usize).expect("each piece has its scalars");
            let source = code.handles.get(&piece[0]).map(|handle| [handle.source]);
            let piece = source.as_ref().map_or(piece, |source| source);
            match place {
                Place::Array(place) => memory.arrays.store(code, *place, scalar, piece[0]),
                Place::Stage(place) => place.store(code, scalar, piece[0]),
                Place::Record(place) => place.store(code, scalar, piece),
                Place::Buffer(place) => place.store(code, types, ty, piece),
                &Place::Indices(primitive) => {
                    let [first, second, third] =
                        [0, 1, 2].map(|at| piece.get(at).copied().unwrap_or_else(|| code.llvm.i32(0)));
                    code.op(DxOp::EmitIndices, arguments![primitive, first, second, third]);
                }
                Place::Resource(_) | Place::Texel { .. } | Place::NodeRecords(_) | Place::Query(_) => {
                    unreachable!("it is not writable")
                }
            }
        });
    }

    /// The address of the first element of the groupshared array of scalars at `place`, whose type is `ty`.
    pub fn first_element(&mut self, code: &mut Code, place: &Place, ty: TypeId) -> Value {
        let zero = code.llvm.i32(0);
        match self.access(code, place, ty, zero) {
            Place::Array(element) => self.arrays.address_within(code, element),
            Place::Record(element) => element.address(code),
            _ => unreachable!("the array is groupshared"),
        }
    }

    /// Gives the old value.
    pub fn atomic(
        &mut self,
        code: &mut Code,
        place: &Place,
        op: family::Atomic,
        scalar: Scalar,
        operands: &[Value],
    ) -> Value {
        let integer = if scalar.bits() == 64 { LlvmType::I64 } else { LlvmType::I32 };
        let operands: Scalars = operands.iter().map(|&operand| code.cast(CastOp::Bitcast, operand, integer)).collect();
        let old = match place {
            Place::Array(place) => match self.arrays.address(code, *place) {
                Some(address) => atomics::at_address(code, address, op, scalar, &operands),
                None => operands[0],
            },
            Place::Record(place) => {
                let address = place.address(code);
                atomics::at_address(code, address, op, scalar, &operands)
            }
            Place::Buffer(place) => {
                let [first, second] = place.coordinates(code, 0);
                atomics::in_resource(code, place.handle, [first, second, None], op, scalar, &operands)
            }
            &Place::Texel { handle, coordinates } => {
                atomics::in_resource(code, handle, coordinates, op, scalar, &operands)
            }
            Place::Stage(_) | Place::Resource(_) | Place::NodeRecords(_) | Place::Query(_) | Place::Indices(_) => {
                unreachable!("no other thread can see it")
            }
        };
        code.cast(CastOp::Bitcast, old, register_type(scalar))
    }
}
