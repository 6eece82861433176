//! Sampling, texel access and queries of resources.

use super::code::{Arguments, Code, Scalars, arguments};
use super::scalars::{register_type, stored};
use super::values::{Instruction, scalar_count};
use crate::ops::DxOp;
use hlslc_bitcode::{CastOp, TypeId, Value};
use hlslc_ir::{Access, Dimension, Op, Resource, Scalar, Shape, Type};

const TEXEL_OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;
const BIASES: std::ops::RangeInclusive<f32> = -16.0..=15.99;
/// The member of a result that holds its residency status.
const STATUS: u32 = 4;

fn dimension(resource: Resource) -> Option<Dimension> {
    match resource.kind.shape() {
        Shape::Texture(dimension) | Shape::FeedbackTexture(dimension) => Some(dimension),
        _ => None,
    }
}

pub fn emit(code: &mut Code, inst: &Instruction, out: &mut Scalars) {
    match inst.op {
        Op::Sample | Op::SampleExplicit | Op::SampleCompareLevelZero => sample(code, inst, out),
        Op::Gather | Op::GatherRaw => gather(code, inst, out),
        Op::WriteFeedback => write_feedback(code, inst),
        Op::TexelLoad => load(code, inst, out),
        Op::TexelStore => store(code, inst),
        Op::IsResident => out.push(code.convert(inst.value(0), Scalar::U32, Scalar::Bool)),
        Op::QueryLod | Op::QueryLodUnclamped => {
            if code.handles[&inst.value(1)].properties.is_comparison_sampler {
                code.require_model(8, "a level of detail from a comparison sampler");
            }
            let axes = dimension(inst.resource(0)).map_or(0, Dimension::axes) as usize;
            let mut list = Arguments::of(&[inst.value(0), inst.value(1)]);
            list.padded(&inst.scalars(2)[..axes], 3, TypeId::FLOAT);
            list.push(inst.op == Op::QueryLod);
            out.push(code.op(DxOp::CalculateLOD, &list.0));
        }
        Op::QuerySize => {
            let sizes = dimensions(code, inst, inst.optional(1));
            out.extend((0..inst.result_count()).map(|axis| code.extract(sizes, axis)));
        }
        Op::QueryLevels | Op::QuerySamples => {
            let sizes = dimensions(code, inst, None);
            out.push(code.extract(sizes, 3));
        }
        Op::QueryStride => out.push(code.llvm.i32(code.handles[&inst.value(0)].properties.size)),
        Op::QuerySamplePosition => {
            let position = code.op(DxOp::Texture2DMSGetSamplePosition, arguments![inst.value(0), inst.value(1)]);
            out.extend(code.members(position, 2));
        }
        Op::IncrementCounter => out.push(code.op(DxOp::BufferUpdateCounter, arguments![inst.value(0), 1u8])),
        Op::DecrementCounter => out.push(code.op(DxOp::BufferUpdateCounter, arguments![inst.value(0), u8::MAX])),
        other => unreachable!("{other:?} is not emitted here"),
    }
}

fn dimensions(code: &mut Code, inst: &Instruction, level: Option<Value>) -> Value {
    let level = match dimension(inst.resource(0)) {
        Some(dimension) if !dimension.is_multisampled() => level.unwrap_or_else(|| code.llvm.i32(0)),
        _ => code.llvm.undef(TypeId::I32),
    };
    code.shared_op(DxOp::GetDimensions, TypeId::VOID, &[inst.value(0), level], &[])
}

/// The form in which an op gives its texel.
#[derive(Clone, Copy)]
struct Texel {
    scalar: Scalar,
    count: u32,
    has_status: bool,
}

/// What a typed resource moves a `scalar` as. 64-bit components take two words each.
fn carried(scalar: Scalar) -> Scalar {
    if scalar.bits() == 64 { Scalar::U32 } else { stored(scalar) }
}

impl Texel {
    fn of(inst: &Instruction) -> Self {
        let types = &inst.module.types;
        let has_status = matches!(types[inst.ty], Type::Struct(_));
        let ty = if has_status { types.element(inst.ty, 0) } else { inst.ty };
        Self { scalar: types.scalar_of(ty).unwrap_or(Scalar::U32), count: scalar_count(types, ty), has_status }
    }

    fn overload(self) -> TypeId {
        register_type(carried(self.scalar))
    }

    fn read(self, code: &mut Code, result: Value, out: &mut Scalars) {
        if self.count * self.scalar.bits().max(32) > 128 {
            code.error("a texel has at most four 32-bit components");
            return out.resize((self.count + u32::from(self.has_status)) as usize, result);
        }
        unpack(code, result, self.scalar, carried(self.scalar), self.count, out);
        if self.has_status {
            out.push(status(code, result));
        }
    }
}

/// Reads `count` components from the result of a load that moved them as `carrier`s.
pub fn unpack(code: &mut Code, result: Value, scalar: Scalar, carrier: Scalar, count: u32, out: &mut Scalars) {
    for at in 0..count {
        out.push(if scalar.bits() > carrier.bits() {
            let [low, high] = [2 * at, 2 * at + 1].map(|word| code.llvm.extract_value(result, word));
            code.join(low, high, scalar)
        } else {
            let component = code.llvm.extract_value(result, at);
            code.convert(component, carrier, scalar)
        });
    }
}

/// The reverse of [`unpack`].
pub fn pack(code: &mut Code, components: &[Value], scalar: Scalar, carrier: Scalar) -> Scalars {
    match scalar.bits() > carrier.bits() {
        true => components.iter().flat_map(|&component| code.split(component)).collect(),
        false => components.iter().map(|&component| code.convert(component, scalar, carrier)).collect(),
    }
}

/// The validator lets a status go nowhere but to its check, so what HLSL sees is the check's answer.
pub fn status(code: &mut Code, result: Value) -> Value {
    let status = code.llvm.extract_value(result, STATUS);
    let is_mapped = code.op(DxOp::CheckAccessFullyMapped, arguments![status]);
    code.cast(CastOp::ZExt, is_mapped, TypeId::I32)
}

fn check_offsets(code: &mut Code, offsets: &[Value]) {
    for &offset in offsets {
        match code.constant(offset) {
            Some(offset) if TEXEL_OFFSETS.contains(&(offset as i32)) => {}
            Some(_) => code.error("a texel offset must be from -8 to 7"),
            None => code.require_model(7, "a texel offset that is not constant"),
        }
    }
}

/// The texture, the sampler, four coordinates and `offset_count` offsets, which are zero if not given.
fn sampling_arguments(code: &mut Code, inst: &Instruction, offsets: &[Value], offset_count: usize) -> Arguments {
    let mut list = Arguments::of(&[inst.value(0), inst.value(1)]);
    list.padded(inst.scalars(2), 4, TypeId::FLOAT);
    let axes = dimension(inst.resource(0)).filter(|dimension| !dimension.is_cube()).map_or(0, Dimension::axes);
    let zeros = [code.llvm.i32(0); 3];
    list.padded(if offsets.is_empty() { &zeros[..axes as usize] } else { offsets }, offset_count, TypeId::I32);
    list
}

/// Adds whichever of a bias, a level and gradients the op has.
fn add_level(code: &mut Code, inst: &Instruction, list: &mut Arguments) {
    for &bias in inst.named("bias") {
        // The validator rejects a constant outside the range that hardware clamps to.
        let constant = code.constant(bias).map(|bits| f32::from_bits(bits).clamp(*BIASES.start(), *BIASES.end()));
        list.push(constant.map_or(bias, |bias| code.llvm.f32(bias)));
    }
    inst.named("level").iter().for_each(|&level| list.push(level));
    for gradient in [inst.named("ddx"), inst.named("ddy")].into_iter().filter(|gradient| !gradient.is_empty()) {
        list.padded(gradient, 3, TypeId::FLOAT);
    }
}

fn sample(code: &mut Code, inst: &Instruction, out: &mut Scalars) {
    use DxOp::*;
    let (texel, compare, offsets) = (Texel::of(inst), inst.named("compare"), inst.named("offset"));
    let (plain, comparing, has_clamp) = match inst.op {
        Op::SampleCompareLevelZero => (SampleLevel, SampleCmpLevelZero, false),
        Op::Sample if inst.named("bias").is_empty() => (Sample, SampleCmp, true),
        Op::Sample => (SampleBias, SampleCmpBias, true),
        _ if inst.named("level").is_empty() => (SampleGrad, SampleCmpGrad, true),
        _ => (SampleLevel, SampleCmpLevel, false),
    };
    match inst.module.types.scalar_of(inst.resource(0).element) {
        Some(scalar) if scalar.bits() == 64 => code.error("a texture of 64-bit components cannot be sampled"),
        Some(scalar) if scalar.is_float() => {}
        _ if compare.is_empty() => code.require_model(7, "sampling a texture of integers"),
        _ => code.error("only a texture of floats can be sampled with a comparison"),
    }
    check_offsets(code, offsets);
    let mut list = sampling_arguments(code, inst, offsets, 3);
    compare.iter().for_each(|&reference| list.push(reference));
    add_level(code, inst, &mut list);
    list.padded(inst.named("clamp"), has_clamp.into(), TypeId::FLOAT);
    let result = code.op_as(if compare.is_empty() { plain } else { comparing }, texel.overload(), &list.0);
    texel.read(code, result, out);
}

fn gather(code: &mut Code, inst: &Instruction, out: &mut Scalars) {
    let texel = Texel::of(inst);
    let fetch = |code: &mut Code, offset: &str| {
        let mut list = sampling_arguments(code, inst, inst.named(offset), 2);
        list.0.extend(Arguments::of(inst.named("channel")).0);
        list.0.extend(Arguments::of(inst.named("compare")).0);
        match inst.op {
            Op::GatherRaw => code.op_as(DxOp::TextureGatherRaw, register_type(texel.scalar), &list.0),
            _ if inst.named("compare").is_empty() => code.op_as(DxOp::TextureGather, texel.overload(), &list.0),
            _ => code.op_as(DxOp::TextureGatherCmp, texel.overload(), &list.0),
        }
    };
    let has_four_offsets = !inst.named("offset2").is_empty();
    if inst.op == Op::Gather && !has_four_offsets {
        let result = fetch(code, "offset");
        return texel.read(code, result, out);
    }
    let results = match has_four_offsets {
        true => ["offset", "offset2", "offset3", "offset4"].map(|offset| fetch(code, offset)),
        false => [fetch(code, "offset"); 4],
    };
    for (result, corner) in results.into_iter().zip(0..) {
        let component = code.llvm.extract_value(result, corner);
        out.push(if texel.scalar == Scalar::Bool {
            code.convert(component, Scalar::U32, Scalar::Bool)
        } else {
            component
        });
    }
    if texel.has_status {
        let first = status(code, results[0]);
        out.push(results[1..].iter().filter(|_| has_four_offsets).fold(first, |all, &result| {
            let next = status(code, result);
            code.binary(hlslc_bitcode::BinaryOp::And, all, next)
        }));
    }
}

fn write_feedback(code: &mut Code, inst: &Instruction) {
    let wanted = dimension(inst.resource(0)).map(Shape::Texture);
    if !matches!(inst.module.types[inst.operand_type(1)], hlslc_ir::Type::Resource(it) if Some(it.kind.shape()) == wanted)
    {
        return code.error("feedback is about a texture with the same dimensions as the feedback texture");
    }
    let has = |name| !inst.named(name).is_empty();
    let op = match () {
        () if has("bias") => DxOp::WriteSamplerFeedbackBias,
        () if has("level") => DxOp::WriteSamplerFeedbackLevel,
        () if has("ddx") => DxOp::WriteSamplerFeedbackGrad,
        () => DxOp::WriteSamplerFeedback,
    };
    let mut list = Arguments::of(&[inst.value(0), inst.value(1), inst.value(2)]);
    list.padded(inst.named("location"), 4, TypeId::FLOAT);
    add_level(code, inst, &mut list);
    list.padded(inst.named("clamp"), (!has("level")).into(), TypeId::FLOAT);
    code.op(op, &list.0);
}

fn load(code: &mut Code, inst: &Instruction, out: &mut Scalars) {
    let (texel, resource) = (Texel::of(inst), inst.resource(0));
    let result = match dimension(resource) {
        None => code.op_as(DxOp::BufferLoad, texel.overload(), arguments![inst.value(0), inst.optional(1), None]),
        Some(dimension) => {
            let level = match (dimension.is_multisampled(), resource.kind.access()) {
                (true, _) => Some(inst.named("sample")),
                (false, Access::Read) => Some(inst.named("level")),
                (false, _) => None,
            };
            let mut list = Arguments::of(&[inst.value(0)]);
            list.push(level.map(|level| level.first().copied().unwrap_or_else(|| code.llvm.i32(0))));
            list.padded(inst.named("position"), 3, TypeId::I32);
            check_offsets(code, inst.named("offset"));
            list.padded(inst.named("offset"), 3, TypeId::I32);
            code.op_as(DxOp::TextureLoad, texel.overload(), &list.0)
        }
    };
    texel.read(code, result, out);
}

fn store(code: &mut Code, inst: &Instruction) {
    let scalar = inst.operand_scalar(3);
    let mut components = pack(code, inst.scalars(3), scalar, carried(scalar));
    // A typed store writes all four components, of which the format keeps what it has.
    components.resize(4, components[0]);
    let dimension = dimension(inst.resource(0));
    let mut list = Arguments::of(&[inst.value(0)]);
    list.padded(inst.scalars(1), if dimension.is_some() { 3 } else { 2 }, TypeId::I32);
    list.padded(&components, 4, TypeId::I32);
    list.push(0b1111u8);
    let op = match dimension {
        None => DxOp::BufferStore,
        Some(dimension) if dimension.is_multisampled() => {
            list.push(inst.optional(2).unwrap_or_else(|| code.llvm.i32(0)));
            DxOp::TextureStoreSample
        }
        Some(_) => DxOp::TextureStore,
    };
    code.op_as(op, register_type(carried(scalar)), &list.0);
}
