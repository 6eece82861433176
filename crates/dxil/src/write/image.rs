//! Sampling, texel access and queries of resources.

use super::arguments::{Arguments, arguments};
use super::code::{Code, Scalars};
use super::facts::Fact;
use super::instruction::Instruction;
use crate::flags::ShaderFlags;
use crate::ops::DxOp;
use crate::scalars::{register_type, stored};
use crate::values::scalar_count;
use hlslc_bitcode::{CastOp, TypeId, Value};
use hlslc_ir::{Access, Dimension, Scalar, Shape, Type};
use smallvec::smallvec;

const BIASES: std::ops::RangeInclusive<f32> = -16.0..=15.99;
/// The member of a size that holds the number of levels or of samples.
const LEVELS: u32 = 3;

/// The dimension of an instruction's first operand, unless that is a buffer.
fn dimension(inst: &Instruction) -> Option<Dimension> {
    match inst.resource(0).kind.shape() {
        Shape::Texture(dimension) | Shape::FeedbackTexture(dimension) => Some(dimension),
        _ => None,
    }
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
        let scalar = types.scalar_of(ty).expect("a texel is made of numbers");
        Self { scalar, count: scalar_count(types, ty), has_status }
    }

    /// Calls an operation that moves the components as `carrier`s. Gives the call and the instruction's scalars.
    fn fetch(self, code: &mut Code, op: DxOp, carrier: Scalar, list: &Arguments) -> (Value, Scalars) {
        let call = code.op_as(op, register_type(carrier), list);
        let mut scalars = unpack(code, call, self.scalar, carrier, self.count);
        if self.has_status {
            scalars.push(status(code, call));
        }
        (call, scalars)
    }
}

/// Reads `count` components from the result of a load that moved them as `carrier`s.
pub fn unpack(code: &mut Code, result: Value, scalar: Scalar, carrier: Scalar, count: u32) -> Scalars {
    let component = |at: u32| {
        if scalar.bits() > carrier.bits() {
            let [low, high] = [2 * at, 2 * at + 1].map(|word| code.member(result, word));
            return code.join(low, high, scalar);
        }
        let component = code.member(result, at);
        code.convert(component, carrier, scalar)
    };
    (0..count).map(component).collect()
}

/// The reverse of [`unpack`].
pub fn pack(code: &mut Code, components: &[Value], scalar: Scalar, carrier: Scalar) -> Scalars {
    if scalar.bits() > carrier.bits() {
        return components.iter().flat_map(|&component| code.split(component)).collect();
    }
    components.iter().map(|&component| code.convert(component, scalar, carrier)).collect()
}

/// The validator lets a status go nowhere but to its check, so what HLSL sees is the check's answer.
pub fn status(code: &mut Code, result: Value) -> Value {
    let last = code.llvm.types[code.llvm.type_of(result)].parts().len() - 1;
    let status = code.member(result, last as u32);
    let is_mapped = code.op(DxOp::CheckAccessFullyMapped, arguments![status]);
    code.cast(CastOp::ZExt, is_mapped, TypeId::I32)
}

/// The texture, the sampler, four coordinates and `offset_count` offsets, which are zero if not given.
fn sampling_arguments(code: &mut Code, inst: &Instruction, offset: &[Value], offset_count: usize) -> Arguments {
    let mut list = Arguments::of(&[inst.value(0), inst.value(1)]);
    list.padded(inst.scalars(2), 4, TypeId::FLOAT);
    let axes = dimension(inst).filter(|dimension| !dimension.is_cube()).map_or(0, Dimension::axes);
    let zeros = [code.llvm.i32(0); 3];
    list.padded(if offset.is_empty() { &zeros[..axes as usize] } else { offset }, offset_count, TypeId::I32);
    list
}

/// How an op chooses its level of detail. A `clamp` is empty if it is not given.
#[derive(Clone, Copy)]
enum Level<'a> {
    Implicit { clamp: &'a [Value] },
    Biased { bias: Value, clamp: &'a [Value] },
    Gradients { ddx: &'a [Value], ddy: &'a [Value], clamp: &'a [Value] },
    Explicit(Value),
    Zero,
}

impl<'a> Level<'a> {
    /// From an op's operands, of which those that are not given are empty.
    fn of(bias: &[Value], level: &[Value], [ddx, ddy]: [&'a [Value]; 2], clamp: &'a [Value]) -> Self {
        match (bias, level, ddx) {
            (&[bias], _, _) => Self::Biased { bias, clamp },
            (_, &[level], _) => Self::Explicit(level),
            (_, _, []) => Self::Implicit { clamp },
            _ => Self::Gradients { ddx, ddy, clamp },
        }
    }

    fn clamp(self) -> Option<&'a [Value]> {
        match self {
            Self::Implicit { clamp } | Self::Biased { clamp, .. } | Self::Gradients { clamp, .. } => Some(clamp),
            Self::Explicit(_) | Self::Zero => None,
        }
    }

    fn add_to(self, code: &mut Code, list: &mut Arguments) {
        match self {
            Self::Implicit { .. } | Self::Zero => {}
            Self::Biased { bias, .. } => {
                // The validator rejects a constant outside the range that hardware clamps to.
                let clamped = |bits| f32::from_bits(bits).clamp(*BIASES.start(), *BIASES.end());
                list.push(code.constant(bias).map_or(bias, |bits| code.llvm.f32(clamped(bits))));
            }
            Self::Gradients { ddx, ddy, .. } => {
                list.padded(ddx, 3, TypeId::FLOAT);
                list.padded(ddy, 3, TypeId::FLOAT);
            }
            Self::Explicit(level) => list.push(level),
        }
        if let Some(clamp) = self.clamp() {
            list.padded(clamp, 1, TypeId::FLOAT);
        }
    }
}

pub fn sample(code: &mut Code, inst: &Instruction) -> Scalars {
    let [_, _, _, compare, bias, offset, clamp] = inst.operands();
    sample_at(code, inst, Level::of(bias, &[], [&[], &[]], clamp), compare, offset)
}

pub fn sample_explicit(code: &mut Code, inst: &Instruction) -> Scalars {
    let [_, _, _, compare, level, ddx, ddy, offset, clamp] = inst.operands();
    sample_at(code, inst, Level::of(&[], level, [ddx, ddy], clamp), compare, offset)
}

pub fn sample_level_zero(code: &mut Code, inst: &Instruction) -> Scalars {
    let [_, _, _, compare, offset] = inst.operands();
    sample_at(code, inst, Level::Zero, compare, offset)
}

fn sample_at(code: &mut Code, inst: &Instruction, level: Level, compare: &[Value], offset: &[Value]) -> Scalars {
    use DxOp::*;
    let op = match (level, compare.is_empty()) {
        (Level::Implicit { .. }, true) => Sample,
        (Level::Implicit { .. }, false) => SampleCmp,
        (Level::Biased { .. }, true) => SampleBias,
        (Level::Biased { .. }, false) => SampleCmpBias,
        (Level::Gradients { .. }, true) => SampleGrad,
        (Level::Gradients { .. }, false) => SampleCmpGrad,
        (Level::Explicit(_), true) => SampleLevel,
        (Level::Explicit(_), false) => SampleCmpLevel,
        (Level::Zero, _) => SampleCmpLevelZero,
    };
    let mut list = sampling_arguments(code, inst, offset, 3);
    list.extend(compare);
    level.add_to(code, &mut list);
    let texel = Texel::of(inst);
    let (call, scalars) = texel.fetch(code, op, carried(texel.scalar), &list);

    record_offset(code, call, offset);
    if !matches!(level, Level::Explicit(_) | Level::Zero) {
        code.facts.record(call, Fact::Sample(matches!(op, SampleCmpBias | SampleCmpGrad)));
    }
    // A clamp of zero has no effect, and needs no feature.
    if let Some(&[clamp]) = level.clamp()
        && code.constant(clamp).is_none_or(|bits| f32::from_bits(bits) != 0.0)
    {
        code.facts.flag(call, ShaderFlags::TILED_RESOURCES);
    }
    scalars
}

fn record_offset(code: &mut Code, call: Value, offset: &[Value]) {
    if !offset.iter().all(|&component| code.llvm.is_constant(component)) {
        code.facts.flag(call, ShaderFlags::ADVANCED_TEXTURE_OPS);
    }
}

pub fn gather(code: &mut Code, inst: &Instruction) -> Scalars {
    let [_, _, _, channel, compare, offset, _, _, _] = inst.operands();
    let mut list = sampling_arguments(code, inst, offset, 2);
    list.extend(channel);
    list.extend(compare);
    let op = if compare.is_empty() { DxOp::TextureGather } else { DxOp::TextureGatherCmp };
    let texel = Texel::of(inst);
    texel.fetch(code, op, carried(texel.scalar), &list).1
}

pub fn gather_raw(code: &mut Code, inst: &Instruction) -> Scalars {
    let [_, _, _, offset] = inst.operands();
    let list = sampling_arguments(code, inst, offset, 2);
    let texel = Texel::of(inst);
    texel.fetch(code, DxOp::TextureGatherRaw, texel.scalar, &list).1
}

pub fn write_feedback(code: &mut Code, inst: &Instruction) -> Scalars {
    let [feedback, texture, sampler, location, bias, level, ddx, ddy, clamp] = inst.operands();
    let level = Level::of(bias, level, [ddx, ddy], clamp);
    let op = match level {
        Level::Implicit { .. } => DxOp::WriteSamplerFeedback,
        Level::Biased { .. } => DxOp::WriteSamplerFeedbackBias,
        Level::Gradients { .. } => DxOp::WriteSamplerFeedbackGrad,
        Level::Explicit(_) | Level::Zero => DxOp::WriteSamplerFeedbackLevel,
    };
    let mut list = Arguments::of(&[feedback[0], texture[0], sampler[0]]);
    list.padded(location, 4, TypeId::FLOAT);
    level.add_to(code, &mut list);
    code.op(op, &list);
    Scalars::new()
}

pub fn load(code: &mut Code, inst: &Instruction) -> Scalars {
    let [texture, position, level, sample, offset] = inst.operands();
    let mut list = Arguments::of(texture);
    let op = match dimension(inst) {
        None => {
            list.padded(position, 2, TypeId::I32);
            DxOp::BufferLoad
        }
        Some(dimension) => {
            let level = match (dimension.is_multisampled(), inst.resource(0).kind.access()) {
                (true, _) => Some(sample),
                (false, Access::Read) => Some(level),
                (false, Access::Write | Access::RasterizerOrdered) => None,
            };
            list.push(level.map(|level| or_zero(code, level)));
            list.padded(position, 3, TypeId::I32);
            list.padded(offset, 3, TypeId::I32);
            DxOp::TextureLoad
        }
    };
    let texel = Texel::of(inst);
    let (call, scalars) = texel.fetch(code, op, carried(texel.scalar), &list);

    record_offset(code, call, offset);
    let handle = code.handles[&texture[0]];
    let is_known = handle.is_traceable || code.has_model(6);
    if is_known && handle.properties.is_writable && handle.properties.component_count > 1 {
        code.facts.flag(call, ShaderFlags::TYPED_UAV_LOADS);
    }
    scalars
}

/// An optional integer operand.
fn or_zero(code: &mut Code, operand: &[Value]) -> Value {
    operand.first().copied().unwrap_or_else(|| code.llvm.i32(0))
}

pub fn store(code: &mut Code, inst: &Instruction) -> Scalars {
    let [texture, position, sample, value] = inst.operands();
    let scalar = inst.operand_scalar(3);
    let mut components = pack(code, value, scalar, carried(scalar));
    // A typed store writes all four components, of which the format keeps what it has.
    components.resize(4, components[0]);
    let dimension = dimension(inst);
    let mut list = Arguments::of(texture);
    list.padded(position, if dimension.is_some() { 3 } else { 2 }, TypeId::I32);
    list.extend(&components);
    list.push(0b1111u8);
    let op = match dimension {
        None => DxOp::BufferStore,
        Some(dimension) if dimension.is_multisampled() => {
            list.push(or_zero(code, sample));
            DxOp::TextureStoreSample
        }
        Some(_) => DxOp::TextureStore,
    };
    code.op_as(op, register_type(carried(scalar)), &list);
    Scalars::new()
}

pub fn level_of_detail(code: &mut Code, inst: &Instruction, is_clamped: bool) -> Scalars {
    let [texture, sampler, location] = inst.operands();
    let axes = dimension(inst).map_or(0, Dimension::axes) as usize;
    let mut list = Arguments::of(&[texture[0], sampler[0]]);
    list.padded(&location[..axes], 3, TypeId::FLOAT);
    list.push(is_clamped);
    smallvec![code.op(DxOp::CalculateLOD, &list)]
}

pub fn size(code: &mut Code, inst: &Instruction) -> Scalars {
    let [_, level] = inst.operands();
    let sizes = dimensions(code, inst, level);
    (0..inst.result_count()).map(|axis| code.shared_member(sizes, axis)).collect()
}

pub fn levels_or_samples(code: &mut Code, inst: &Instruction) -> Scalars {
    let sizes = dimensions(code, inst, &[]);
    smallvec![code.shared_member(sizes, LEVELS)]
}

fn dimensions(code: &mut Code, inst: &Instruction, level: &[Value]) -> Value {
    let level = match dimension(inst) {
        Some(dimension) if !dimension.is_multisampled() => or_zero(code, level),
        _ => code.llvm.undef(TypeId::I32),
    };
    code.shared_op(DxOp::GetDimensions, TypeId::VOID, &[inst.value(0), level], &[])
}

pub fn update_counter(code: &mut Code, inst: &Instruction, step: i8) -> Scalars {
    let buffer = super::handles::with_counter(code, inst.value(0));
    smallvec![code.op(DxOp::BufferUpdateCounter, arguments![buffer, step as u8])]
}
