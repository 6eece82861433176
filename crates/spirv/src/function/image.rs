//! Samples, fetches, writes and queries.

use super::Body;
use super::pointer::Descriptor;
use crate::binary::{Id, Words};
use crate::variables::Aspect;
use hlslc_ir::{Access, Dimension, Inst, Op, Scalar, Shape, Stage, Type, TypeId, Value, family};
use spirv::{Capability, ImageFormat, ImageOperands, Op as Spv, StorageClass};

/// The optional operands of an image instruction, which are added in the order of their bits.
struct Optional {
    mask: ImageOperands,
    ids: Words,
}

impl Optional {
    fn new() -> Self {
        Self { mask: ImageOperands::NONE, ids: Words::new() }
    }

    fn add(&mut self, bit: ImageOperands, id: Id) {
        self.mask |= bit;
        self.ids.push(id);
    }

    fn after(self, mut words: Words) -> Words {
        if !self.mask.is_empty() {
            words.push(self.mask.bits());
            words.extend_from_slice(&self.ids);
        }
        words
    }
}

/// The variant of an instruction that also gives a residency code.
fn sparse(op: Spv) -> Spv {
    match op {
        Spv::ImageSampleImplicitLod => Spv::ImageSparseSampleImplicitLod,
        Spv::ImageSampleExplicitLod => Spv::ImageSparseSampleExplicitLod,
        Spv::ImageSampleDrefImplicitLod => Spv::ImageSparseSampleDrefImplicitLod,
        Spv::ImageSampleDrefExplicitLod => Spv::ImageSparseSampleDrefExplicitLod,
        Spv::ImageGather => Spv::ImageSparseGather,
        Spv::ImageDrefGather => Spv::ImageSparseDrefGather,
        Spv::ImageFetch => Spv::ImageSparseFetch,
        _ => Spv::ImageSparseRead,
    }
}

/// Whether an image has mip levels.
fn has_levels(image: &Descriptor) -> bool {
    let has = |dimension: Dimension| !dimension.is_multisampled() && image.resource.kind.access() == Access::Read;
    matches!(image.resource.kind.shape(), Shape::Texture(dimension) | Shape::SampledTexture(dimension) if has(dimension))
}

impl Body<'_, '_> {
    pub(super) fn image(&mut self, op: family::Image, inst: &Inst, operands: &[Value]) -> Id {
        use family::Image::*;
        let write: fn(&mut Self, &Inst, &Descriptor, &[Value]) -> Id = match op {
            Sample | SampleExplicit | SampleCompareLevelZero => Self::sample,
            Gather => Self::gather,
            TexelLoad => Self::fetch,
            TexelStore => Self::write_texel,
            QueryLod | QueryLodUnclamped => Self::query_lod,
            QuerySize | QueryLevels | QuerySamples => Self::query_size,
            IncrementCounter | DecrementCounter => return self.count(inst, operands[0]),
            IsResident => {
                self.writer.require(Capability::SparseResidency);
                let status = self.value(operands[0]);
                return self.emit(Spv::ImageSparseTexelsResident, inst.ty, &[status]);
            }
            GatherRaw | WriteFeedback | QuerySamplePosition | QueryStride | FromHeap => {
                super::replaced_earlier(inst.op)
            }
        };
        let Some(image) = self.descriptor(operands[0], Aspect::Whole) else { return self.writer.binary.id() };
        write(self, inst, &image, operands)
    }

    fn write_texel(&mut self, _: &Inst, image: &Descriptor, operands: &[Value]) -> Id {
        let &[texture, position, sample, value] = operands else { unreachable!("a store has four operands") };
        let words = Words::from_slice(&[self.value(texture), self.either_sign(position), self.value(value)]);
        let mut optional = Optional::new();
        self.add(&mut optional, ImageOperands::SAMPLE, sample);
        self.storage_access(&mut optional, image, ImageOperands::MAKE_TEXEL_AVAILABLE);
        self.effect(Spv::ImageWrite, &optional.after(words))
    }

    fn query_lod(&mut self, inst: &Inst, image: &Descriptor, operands: &[Value]) -> Id {
        let &[texture, sampler, location] = operands else { unreachable!("the query has three operands") };
        self.writer.require(Capability::ImageQuery);
        self.needs.derivatives = true;
        let location = self.value(location);
        let pair = self.writer.vector(Scalar::F32, 2);
        let sampled = self.sampled_image(image, texture, sampler);
        let levels = self.emit_as(Spv::ImageQueryLod, pair, &[sampled, location]);
        self.emit(Spv::CompositeExtract, inst.ty, &[levels, (inst.op == Op::QueryLodUnclamped).into()])
    }

    /// Asks for the size, the levels or the samples.
    fn query_size(&mut self, inst: &Inst, image: &Descriptor, operands: &[Value]) -> Id {
        if image.variable.image.is_none() {
            return self.buffer_size(inst.ty, image);
        }
        self.writer.require(Capability::ImageQuery);
        let mut words = Words::from_slice(&[self.bare_image(image, operands[0])]);
        let op = match inst.op {
            Op::QueryLevels => Spv::ImageQueryLevels,
            Op::QuerySamples => Spv::ImageQuerySamples,
            // Vulkan allows a size query on a sampled image only with a level.
            _ if has_levels(image) => {
                words.push(self.or_zero(operands[1]));
                Spv::ImageQuerySizeLod
            }
            _ => Spv::ImageQuerySize,
        };
        self.emit(op, inst.ty, &words)
    }

    fn or_zero(&mut self, value: Value) -> Id {
        if value == Value::ABSENT { self.u32(0) } else { self.either_sign(value) }
    }

    fn add(&mut self, optional: &mut Optional, bit: ImageOperands, value: Value) {
        if value != Value::ABSENT {
            optional.add(bit, self.either_sign(value));
        }
    }

    fn add_constant_offset(&mut self, optional: &mut Optional, offset: Value) {
        if offset.as_inst().is_some() {
            self.writer.fail("in Vulkan, the offset of a sample must be a constant");
        }
        let constants = &self.module.constants;
        let is_zero = |value: &Value| constants.bits(*value) == Some(0);
        let is_nothing = is_zero(&offset)
            || matches!(constants.get(offset), Some(hlslc_ir::Constant::Composite(parts)) if parts.iter().all(is_zero));
        if !is_nothing {
            self.add(optional, ImageOperands::CONST_OFFSET, offset);
        }
    }

    /// SPIR-V wants this made anew in each block that uses it.
    fn sampled_image(&mut self, image: &Descriptor, texture: Value, sampler: Value) -> Id {
        let texture = self.value(texture);
        let (Some(ty), false) = (image.variable.image, image.variable.is_combined) else { return texture };
        let is_non_uniform = self.descriptor(sampler, Aspect::Whole).is_some_and(|sampler| sampler.is_non_uniform);
        let (ty, sampler) = (self.writer.binary.sampled_image_type(ty.id), self.value(sampler));
        let id = self.emit_as(Spv::SampledImage, ty, &[texture, sampler]);
        self.mark_non_uniform(id, is_non_uniform || image.is_non_uniform)
    }

    fn bare_image(&mut self, image: &Descriptor, texture: Value) -> Id {
        let texture = self.value(texture);
        let (Some(ty), true) = (image.variable.image, image.variable.is_combined) else { return texture };
        let id = self.emit_as(Spv::Image, ty.id, &[texture]);
        self.mark_non_uniform(id, image.is_non_uniform)
    }

    /// Writes `op`, or its sparse variant if `ty` is a struct of the texel and a status.
    fn read(&mut self, op: Spv, ty: TypeId, words: &[u32]) -> Id {
        let types = &self.module.types;
        if !matches!(types[ty], Type::Struct(_)) {
            return self.emit(op, ty, words);
        }
        self.writer.require(Capability::SparseResidency);
        let [texel, status] = [0, 1].map(|index| self.writer.ty(types.element(ty, index)));
        let pair = self.writer.binary.intern(Spv::TypeStruct, None, &[status, texel]);
        let result = self.emit_as(sparse(op), pair, words);
        let parts =
            [(texel, 1), (status, 0)].map(|(ty, index)| self.emit_as(Spv::CompositeExtract, ty, &[result, index]));
        self.emit(Spv::CompositeConstruct, ty, &parts)
    }

    fn sample(&mut self, inst: &Inst, image: &Descriptor, operands: &[Value]) -> Id {
        let &[texture, sampler, location, compare, ref rest @ ..] = operands else {
            unreachable!("the verifier counts operands")
        };
        let mut optional = Optional::new();
        let (offset, clamp) = match *rest {
            [bias, offset, clamp] => {
                self.needs.derivatives = true;
                self.add(&mut optional, ImageOperands::BIAS, bias);
                (offset, clamp)
            }
            [level, ddx, ddy, offset, clamp] => {
                self.add(&mut optional, ImageOperands::LOD, level);
                self.add(&mut optional, ImageOperands::GRAD, ddx);
                self.add(&mut optional, ImageOperands::GRAD, ddy);
                (offset, clamp)
            }
            _ => {
                optional.add(ImageOperands::LOD, self.writer.splat(TypeId::F32, 0));
                (rest[0], Value::ABSENT)
            }
        };
        self.add_constant_offset(&mut optional, offset);
        self.add(&mut optional, ImageOperands::MIN_LOD, clamp);
        if clamp != Value::ABSENT {
            self.writer.require(Capability::MinLod);
        }
        let op = match (inst.op == Op::Sample, compare == Value::ABSENT) {
            (true, true) => Spv::ImageSampleImplicitLod,
            (true, false) => Spv::ImageSampleDrefImplicitLod,
            (false, true) => Spv::ImageSampleExplicitLod,
            (false, false) => Spv::ImageSampleDrefExplicitLod,
        };
        let mut words = Words::from_slice(&[self.sampled_image(image, texture, sampler), self.value(location)]);
        words.extend(compare.present().map(|compare| self.value(compare)));
        self.read(op, inst.ty, &optional.after(words))
    }

    fn gather(&mut self, inst: &Inst, image: &Descriptor, operands: &[Value]) -> Id {
        let &[texture, sampler, location, channel, compare, ref offsets @ ..] = operands else {
            unreachable!("the verifier counts operands");
        };
        let mut optional = Optional::new();
        if offsets[1] != Value::ABSENT {
            let (pair, parts) = (self.writer.ty(self.type_of(offsets[0])), self.values(offsets));
            let ty = self.writer.binary.array_type(pair, Some(4), None);
            optional
                .add(ImageOperands::CONST_OFFSETS, self.writer.binary.intern(Spv::ConstantComposite, Some(ty), &parts));
        } else if offsets[0].as_inst().is_some() {
            self.add(&mut optional, ImageOperands::OFFSET, offsets[0]);
        } else {
            self.add_constant_offset(&mut optional, offsets[0]);
        }
        if optional.mask.intersects(ImageOperands::CONST_OFFSETS | ImageOperands::OFFSET) {
            self.writer.require(Capability::ImageGatherExtended);
        }
        let (op, last) =
            if compare == Value::ABSENT { (Spv::ImageGather, channel) } else { (Spv::ImageDrefGather, compare) };
        let words =
            Words::from_slice(&[self.sampled_image(image, texture, sampler), self.value(location), self.value(last)]);
        self.read(op, inst.ty, &optional.after(words))
    }

    fn fetch(&mut self, inst: &Inst, image: &Descriptor, operands: &[Value]) -> Id {
        let &[texture, position, level, sample, offset] = operands else {
            unreachable!("the verifier counts operands")
        };
        // A subpass input is read at no distance from the pixel.
        let position = match position.present() {
            Some(position) => self.either_sign(position),
            None => self.writer.splat_vector(Scalar::I32, 2, 0),
        };
        let words = Words::from_slice(&[self.bare_image(image, texture), position]);
        let mut optional = Optional::new();
        if has_levels(image) {
            optional.add(ImageOperands::LOD, self.or_zero(level));
        }
        self.add_constant_offset(&mut optional, offset);
        self.add(&mut optional, ImageOperands::SAMPLE, sample);
        let op = match (image.resource.kind.shape(), image.resource.kind.access()) {
            (Shape::SubpassInput(_), _) if self.stage != Stage::Pixel => {
                return self.writer.fail("only a pixel shader can read a subpass input");
            }
            (Shape::SubpassInput(_), _) => Spv::ImageRead,
            (_, Access::Read) => Spv::ImageFetch,
            _ => {
                self.storage_access(&mut optional, image, ImageOperands::MAKE_TEXEL_VISIBLE);
                Spv::ImageRead
            }
        };
        self.read(op, inst.ty, &optional.after(words))
    }

    /// What a read or a write of a storage image needs; `publishes` tells which it is.
    fn storage_access(&mut self, optional: &mut Optional, image: &Descriptor, publishes: ImageOperands) {
        if image.variable.image.is_some_and(|image| image.format == ImageFormat::Unknown) {
            self.writer.require(match publishes == ImageOperands::MAKE_TEXEL_VISIBLE {
                true => Capability::StorageImageReadWithoutFormat,
                false => Capability::StorageImageWriteWithoutFormat,
            });
        }
        if self.writer.options.vulkan_memory_model {
            if image.is_coherent {
                optional.add(publishes, self.device_scope());
            }
            optional.mask |= ImageOperands::NON_PRIVATE_TEXEL;
        }
    }

    fn buffer_size(&mut self, ty: TypeId, buffer: &Descriptor) -> Id {
        let pointer = self.descriptor_pointer(buffer);
        let length = self.emit(Spv::ArrayLength, ty, &[pointer, 0]);
        if buffer.resource.kind.shape() != Shape::ByteAddressBuffer {
            return length;
        }
        let word = self.u32(4);
        self.emit(Spv::IMul, ty, &[length, word])
    }

    pub(super) fn texel_pointer(&mut self, ty: TypeId, texture: Value, position: Value, sample: Value) -> Id {
        let Some(image) = self.descriptor(texture, Aspect::Whole) else { return self.writer.binary.id() };
        use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
        if !image.variable.image.is_some_and(|image| matches!(image.format, R32f | R32i | R32ui | R64i | R64ui)) {
            self.writer.fail("in Vulkan, an atomic needs an image whose format is one component of 32 or 64 bits");
        }
        let operands = [self.descriptor_pointer(&image), self.either_sign(position), self.or_zero(sample)];
        if image.variable.heap.is_some() {
            let ty = crate::variables::untyped_pointer(self.writer, StorageClass::Image);
            return self.emit_as(
                Spv::UntypedImageTexelPointerEXT,
                ty,
                &[&[image.variable.element], &operands[..]].concat(),
            );
        }
        let texel = self.writer.ty(self.module.types.pointee(ty).expect("the result is a pointer"));
        let ty = self.writer.binary.pointer_type(StorageClass::Image, texel);
        let id = self.emit_as(Spv::ImageTexelPointer, ty, &operands);
        self.mark_non_uniform(id, image.is_non_uniform)
    }
}
