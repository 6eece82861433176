//! Works out where pointers and resources lead, and writes one access chain for each.

use super::Body;
use crate::binary::{Id, Words};
use crate::form::{Form, is_scattered, is_single_row, is_true_matrix, resource_in};
use crate::path::{Path, Root};
use crate::variables::{Aspect, HeapView, Key, Variable, View, block, descriptor_count, is_coherent, untyped_pointer};
use hlslc_interface::layout::Rules;
use hlslc_ir::{Access, GlobalId, Op, Rate, Resource, Scalar, Shape, Storage, Type, TypeId, Value};
use spirv::{Capability, Decoration, Op as Spv, StorageClass};

/// What a pointer points to, before any instruction is written for it.
pub struct Place {
    /// A variable, and then the indices into it.
    pub chain: Words,
    pub class: StorageClass,
    pub form: Form,
    pub is_non_uniform: bool,
    pub is_coherent: bool,
    /// Of a device address.
    pub alignment: Option<u32>,
}

/// One descriptor.
pub struct Descriptor {
    pub variable: Variable,
    pub resource: Resource,
    pub index: Option<Id>,
    /// The resource.
    value: Value,
    pub is_non_uniform: bool,
    pub is_coherent: bool,
}

/// What an index that differs between lanes needs, into an array of `resource`.
fn non_uniform_capability(resource: Resource) -> Capability {
    use Capability::*;
    let is_storage = resource.kind.access() != Access::Read;
    match resource.kind.shape() {
        Shape::TypedBuffer if is_storage => StorageTexelBufferArrayNonUniformIndexing,
        Shape::TypedBuffer => UniformTexelBufferArrayNonUniformIndexing,
        Shape::SubpassInput(_) => InputAttachmentArrayNonUniformIndexing,
        Shape::Texture(_) if is_storage => StorageImageArrayNonUniformIndexing,
        Shape::Texture(_) | Shape::SampledTexture(_) | Shape::Sampler => SampledImageArrayNonUniformIndexing,
        // As in DXC, buffers ask for no more, so that a device that runs its output runs ours.
        _ => ShaderNonUniform,
    }
}

impl Body<'_, '_> {
    /// Absent, with an error, if the resource does not come from one global.
    pub(super) fn descriptor(&mut self, value: Value, aspect: Aspect) -> Option<Descriptor> {
        let module = self.module;
        let found = Path::of_resource(module, self.function, value).and_then(|(global, path)| {
            let Storage::Resource(binding) = &module.globals[global].storage else { return None };
            Some((global, path, binding, resource_in(&module.types, module.globals[global].ty)?))
        });
        let Some((global, path, binding, resource)) = found else {
            self.writer.fail("a resource must be traceable to one global variable when the shader is compiled");
            return None;
        };
        let known = self.known_element(global, &path.indices);
        let is_bounded = matches!(module.types[module.globals[global].ty], Type::Array(_, Some(_)));
        let is_flattened = is_bounded && self.writer.options.bindings.flatten_arrays && aspect != Aspect::Counter;
        if is_flattened && known.is_none() {
            self.writer.fail("with -fspv-flatten-resource-arrays, an index into resources must be a constant");
        }
        let view = View { aspect, element: known.filter(|_| is_flattened) };
        let variable = self.variables.get(self.writer, Key::Descriptor(global, view));
        let is_non_uniform = path.indices.iter().any(|&index| self.non_uniform.contains(index));
        if is_non_uniform {
            self.writer.require(Capability::ShaderNonUniform);
            self.writer.require(non_uniform_capability(resource));
        }
        self.needs.interlock |= resource.kind.access() == Access::RasterizerOrdered;
        let index = match (&path.indices[..], known) {
            ([], _) => None,
            _ if is_flattened => None,
            (&[index], _) => Some(self.either_sign(index)),
            (_, Some(element)) => Some(self.u32(element)),
            (indices, None) => Some(self.linear_index(value, global, indices)),
        };
        let is_coherent = is_coherent(resource, binding);
        Some(Descriptor { variable, resource, index, value, is_non_uniform, is_coherent })
    }

    /// A descriptor, as the start of a place whose contents have this form.
    pub(super) fn place_of(&mut self, descriptor: &Descriptor, form: Form) -> Place {
        let chain = match descriptor.variable.heap {
            Some(view) => Words::from_slice(&[self.heap_pointer(descriptor, view)]),
            None => [descriptor.variable.id].into_iter().chain(descriptor.index).collect(),
        };
        let Descriptor { is_non_uniform, is_coherent, .. } = *descriptor;
        Place { chain, class: descriptor.variable.class, form, is_non_uniform, is_coherent, alignment: None }
    }

    /// A pointer to a descriptor in a heap, or to the block of a buffer there. It is written once, where the heap is
    /// indexed. A byte-address buffer has one for each type of block that it is seen as.
    fn heap_pointer(&mut self, descriptor: &Descriptor, view: HeapView) -> Id {
        let Descriptor { variable, index, value, .. } = *descriptor;
        if let Some(&known) = self.heap_pointers.get(&(value, variable.element)) {
            return known;
        }
        let id = self.before_definition(value, |body| {
            let untyped = untyped_pointer(body.writer, StorageClass::UniformConstant);
            let operands = [view.array, variable.id, index.expect("a heap is an array")];
            let pointer = body.emit_as(Spv::UntypedAccessChainKHR, untyped, &operands);
            if !view.is_buffer {
                return pointer;
            }
            let ty = body.writer.binary.pointer_type(variable.class, variable.element);
            body.emit_as(Spv::BufferPointerEXT, ty, &[pointer])
        });
        if descriptor.is_coherent && !self.writer.options.vulkan_memory_model {
            self.writer.binary.decorate_once(if view.is_buffer { id } else { variable.id }, Decoration::Coherent);
        }
        self.heap_pointers.insert((value, variable.element), id);
        id
    }

    /// Has `write` put its instructions just before the deferred instruction that gives `value`.
    fn before_definition(&mut self, value: Value, write: impl FnOnce(&mut Self) -> Id) -> Id {
        let written = self.written[value.as_inst().expect("the value has an instruction").as_u32() as usize];
        let outer = self.code.begin_insertion();
        let id = write(self);
        self.code.end_insertion(outer, written.position, written.sequence - 1);
        id
    }

    /// Each index into an array of resources, with the descriptors that one step of it passes.
    fn strides<'i>(&self, global: GlobalId, indices: &'i [Value]) -> impl Iterator<Item = (Value, u32)> + use<'i, '_> {
        let types = &self.module.types;
        indices.iter().scan(self.module.globals[global].ty, move |ty, &index| {
            *ty = types.element(*ty, 0);
            Some((index, descriptor_count(types, *ty).flatten().unwrap_or(1)))
        })
    }

    fn known_element(&self, global: GlobalId, indices: &[Value]) -> Option<u32> {
        self.strides(global, indices).try_fold(0u32, |sum, (index, stride)| {
            Some(sum.wrapping_add((self.module.constants.bits(index)? as u32).wrapping_mul(stride)))
        })
    }

    /// Vulkan's arrays of descriptors have one dimension. The id of the last access is this index.
    fn linear_index(&mut self, resource: Value, global: GlobalId, indices: &[Value]) -> Id {
        let access = self.function.operands_if(Op::Load, resource).and_then(|operands| operands[0].as_inst());
        let terms: Vec<_> = self.strides(global, indices).collect();
        self.at_definition(access.expect("the resource is loaded through an access"), |body| {
            terms.into_iter().fold(body.u32(0), |sum, (index, stride)| {
                let factors = [body.either_sign(index), body.u32(stride)];
                let term = body.emit(Spv::IMul, TypeId::U32, &factors);
                body.emit(Spv::IAdd, TypeId::U32, &[sum, term])
            })
        })
    }

    /// The value of an image, sampler or acceleration structure.
    pub(super) fn load_descriptor(&mut self, resource: Value) -> Id {
        let Some(descriptor) = self.descriptor(resource, Aspect::Whole) else { return self.writer.binary.id() };
        let pointer = self.descriptor_pointer(&descriptor);
        let id = self.emit_as(Spv::Load, descriptor.variable.element, &[pointer]);
        self.writer.relax(id, descriptor.resource.element);
        self.mark_non_uniform(id, descriptor.is_non_uniform)
    }

    pub(super) fn descriptor_pointer(&mut self, descriptor: &Descriptor) -> Id {
        let place = self.place_of(descriptor, Form::plain(TypeId::VOID));
        self.access_chain(&place, descriptor.variable.element)
    }

    pub(super) fn mark_non_uniform(&mut self, id: Id, is_non_uniform: bool) -> Id {
        if is_non_uniform {
            self.writer.binary.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }

    pub(super) fn access_chain(&mut self, place: &Place, pointee: Id) -> Id {
        if let [variable] = place.chain[..] {
            return variable;
        }
        let ty = self.writer.binary.pointer_type(place.class, pointee);
        let id = self.emit_as(Spv::AccessChain, ty, &place.chain);
        self.mark_non_uniform(id, place.is_non_uniform)
    }

    /// The id of `pointer`, and what it points to.
    pub(super) fn pointer(&mut self, pointer: Value) -> (Id, Place) {
        let write = |body: &mut Self, place: &Place| {
            let pointee = body.writer.form(place.form);
            body.access_chain(place, pointee)
        };
        let Some(inst) = pointer.as_inst() else {
            let place = self.place(pointer, None);
            return (write(self, &place), place);
        };
        let mut fresh = None;
        let id = self.at_definition(inst, |body| {
            let place = fresh.insert(body.place(pointer, None));
            write(body, place)
        });
        (id, fresh.unwrap_or_else(|| self.place(pointer, None)))
    }

    /// `vertex` picks the vertex of an input that has a value for each; the first serves where there is none.
    pub(super) fn place(&mut self, pointer: Value, vertex: Option<Id>) -> Place {
        let module = self.module;
        let types = &self.module.types;
        let path = Path::of(module, self.function, pointer);
        let mut place = self.root(&path, vertex);
        let mut indices = path.indices.iter().copied();
        while let Some(index) = indices.next() {
            let matrix = place.form;
            place.form = place.form.part(types, module.constants.bits(index).unwrap_or(0) as u32);
            // A scattered matrix is indexed by column first, and a dimension of one has no index.
            if is_scattered(types, matrix)
                && let Some(column) = indices.next()
            {
                place.chain.push(self.either_sign(column));
                place.form = place.form.part(types, 0);
            }
            if !is_single_row(types, matrix.ty) {
                place.chain.push(self.either_sign(index));
            }
        }
        if let Some(promised) = &mut place.alignment {
            let natural = self.writer.layouts.of(types, place.form.ty, Rules::Scalar, place.form.order).alignment;
            *promised = if path.indices.is_empty() { natural.max(*promised) } else { natural };
        }
        place
    }

    fn root(&mut self, path: &Path, vertex: Option<Id>) -> Place {
        let form = path.root_form(self.module, self.function, self.writer.options);
        let start = |id, class| Place {
            chain: Words::from_slice(&[id]),
            class,
            form,
            is_non_uniform: false,
            is_coherent: false,
            alignment: None,
        };
        match path.root {
            Root::Global(global) => {
                let variable = self.variables.get(self.writer, Key::Global(global));
                self.picks_vertex |= path.indices.first().is_some_and(|index| index.as_inst().is_some())
                    && matches!(&self.module.globals[global].storage, Storage::Input(it) if it.rate == Rate::PerVertex);
                let mut place = start(variable.id, variable.class);
                place.form.ty = variable.shared_type.unwrap_or(form.ty);
                let is_wrapped = form.rules.is_some() && !matches!(self.module.types[form.ty], Type::Struct(_));
                if is_wrapped || self.variables.signatures.read_per_vertex.contains(&global) {
                    place.chain.push(vertex.unwrap_or_else(|| self.u32(0)));
                }
                place
            }
            _ if let Some(records) = path.records(self.module, self.function) => {
                start(self.value(records), StorageClass::NodePayloadAMDX)
            }
            Root::Contents(buffer) => {
                let aspect = match (self.module.types[self.type_of(buffer)], self.module.types[form.ty]) {
                    (Type::Resource(it), Type::Array(element, _)) if it.kind.shape() == Shape::ByteAddressBuffer => {
                        Some(self.scalar(element))
                            .filter(|&it| it != Scalar::U32)
                            .map_or(Aspect::Whole, Aspect::Elements)
                    }
                    _ => Aspect::Whole,
                };
                let Some(descriptor) = self.descriptor(buffer, aspect) else { return start(0, StorageClass::Uniform) };
                let mut place = self.place_of(&descriptor, form);
                if !matches!(self.module.types[form.ty], Type::Struct(_)) {
                    place.chain.push(self.u32(0));
                }
                place
            }
            Root::Address { address, alignment } => {
                let mut place = start(self.address(path.base, address, form), StorageClass::PhysicalStorageBuffer);
                place.chain.extend(self.needs_wrapper(form).then(|| self.u32(0)));
                place.alignment = Some(self.module.constants.bits(alignment).unwrap_or(1) as u32);
                place
            }
            Root::Bytes(_) | Root::Other => {
                let is_texel = self.function.operands_if(Op::TexelAt, path.base).is_some();
                start(self.value(path.base), if is_texel { StorageClass::Image } else { StorageClass::Function })
            }
        }
    }

    /// A matrix has its stride and order only as a struct's member.
    fn needs_wrapper(&self, form: Form) -> bool {
        is_true_matrix(&self.module.types, form)
    }

    /// The pointer to a device address.
    fn address(&mut self, pointer: Value, address: Value, form: Form) -> Id {
        let inst = pointer.as_inst().expect("an address comes from an instruction");
        if let Some(&(id, _)) = self.loaded.get(&inst) {
            return id;
        }
        self.writer.require(Capability::PhysicalStorageBufferAddresses);
        crate::variables::require_if_narrow(self.writer, form.ty, Capability::StorageBuffer16BitAccess);
        let pointee = if self.needs_wrapper(form) {
            block(self.writer, form, "type.Address", false)
        } else {
            self.writer.check_straddling(form);
            self.writer.form(form)
        };
        let ty = self.writer.binary.pointer_type(StorageClass::PhysicalStorageBuffer, pointee);
        let id = self.before_definition(pointer, |body| body.device_pointer(address, ty));
        self.loaded.insert(inst, (id, form));
        id
    }
}
