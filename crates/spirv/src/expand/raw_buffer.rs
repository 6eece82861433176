//! Byte-address buffers, which are arrays of 32-bit words in SPIR-V.
//!
//! As in DXC, a struct's members lie where the storage-buffer rules put them, while the parts of an array or a matrix
//! follow each other without a gap. Every matrix lies by columns, whatever its declaration and `-Zpr` say.

use super::{Outcome, Subject, apply_constant, convert, gather, scatter, step};
use crate::Options;
use crate::form::Form;
use crate::path::{ByteAddress, Path};
use hlslc_interface::layout::{Layouts, Rules, bytes};
use hlslc_ir::{Builder, Op, Scalar, Type, TypeId, Types, Value, Values};

/// A value's place, as a distance from the address that is known only at run time.
#[derive(Clone, Copy)]
struct Site {
    form: Form,
    offset: u32,
    /// From one component to the next, if this is a row of a matrix.
    row_step: Option<u32>,
}

struct Accessor<'a> {
    layouts: &'a mut Layouts,
    options: &'a Options,
    buffer: Value,
    address: Value,
}

pub(super) fn expand(
    builder: &mut Builder,
    layouts: &mut Layouts,
    options: &Options,
    subject: &Subject,
    start: ByteAddress,
    path: &Path,
) -> Outcome {
    let address = convert(builder, start.offset, Scalar::U32);
    let mut accessor = Accessor { layouts, options, buffer: start.buffer, address };
    let mut site = Site { form: path.root_form(builder.module, &builder.function, options), offset: 0, row_step: None };
    for &index in &path.indices {
        let known = builder.module.constants.bits(index);
        if known.is_none() {
            let stride = accessor.part(&builder.module.types, site, 1).offset.wrapping_sub(site.offset);
            accessor.address = step(builder, accessor.address, index, stride);
        }
        site = accessor.part(&builder.module.types, site, known.unwrap_or(0) as u32);
    }
    if holds_inline_type(&builder.module.types, site.form.ty) {
        return Err("a byte-address buffer cannot hold a vk::SpirvType");
    }
    Ok(Some(match subject.op {
        Op::Load => accessor.load(builder, site),
        Op::Store => {
            accessor.store(builder, site, subject.operands[1]);
            Value::ABSENT
        }
        _ => accessor.atomic(builder, site, subject)?,
    }))
}

impl Accessor<'_> {
    fn size(&mut self, types: &Types, ty: TypeId) -> u32 {
        self.layouts.packed_size(types, ty, self.options.layout.storage_buffers())
    }

    fn part(&mut self, types: &Types, site: Site, index: u32) -> Site {
        let whole = site.form.ty;
        let form = site.form.part(types, index);
        let (distance, row_step) = match types[whole] {
            Type::Struct(_) => {
                (self.layouts.offsets(types, whole, self.options.layout.storage_buffers())[index as usize], None)
            }
            Type::Matrix { .. } => {
                let order = self.options.raw_matrix_order();
                let (row, column) = self.layouts.matrix_steps(types, whole, Rules::Scalar, order);
                (index.wrapping_mul(row), Some(column))
            }
            _ => (index.wrapping_mul(site.row_step.unwrap_or_else(|| self.size(types, form.ty))), None),
        };
        Site { form, offset: site.offset.wrapping_add(distance), row_step }
    }

    /// A pointer to the `scalar` that holds the byte at `offset`, in a view of the buffer as an array of those.
    fn element(&self, builder: &mut Builder, scalar: Scalar, offset: u32) -> Value {
        // Shifting before the whole elements are added lets neighbours share the shift.
        let whole = offset / bytes(scalar);
        let rest = offset % bytes(scalar);
        let address = apply_constant(builder, Op::Add, self.address, rest.into());
        let first = apply_constant(builder, Op::ShiftRight, address, bytes(scalar).ilog2().into());
        let index = apply_constant(builder, Op::Add, first, whole.into());
        let array = builder.module.types.intern(Type::Array(TypeId::scalar(scalar), None));
        let pointer = builder.module.types.pointer(array);
        let contents = builder.emit(Op::BufferContents, pointer, &[self.buffer]);
        builder.access(contents, index)
    }

    /// How far up in their word the 16 bits at `offset` are.
    fn half_shift(&self, builder: &mut Builder, offset: u32) -> Value {
        let address = apply_constant(builder, Op::Add, self.address, (offset % 4).into());
        let bytes = apply_constant(builder, Op::And, address, 2);
        apply_constant(builder, Op::ShiftLeft, bytes, 3)
    }

    fn load(&mut self, builder: &mut Builder, site: Site) -> Value {
        let ty = site.form.ty;
        match builder.module.types[ty] {
            // Doubles go by their words, since a device may have them without 64-bit integers.
            Type::Scalar(Scalar::F64) => {
                let words = [0, 4].map(|distance| self.load_bits(builder, 32, site.offset.wrapping_add(distance)));
                builder.emit(Op::MakeDouble, ty, &words)
            }
            Type::Scalar(scalar) => {
                let bits = self.load_bits(builder, scalar.bits(), site.offset);
                reinterpret(builder, bits, scalar)
            }
            // One cast of the whole vector is shorter than one of each component.
            Type::Vector(scalar, _) if scalar != Scalar::F64 => {
                let bits = builder.module.types.with_scalar(ty, unsigned(scalar));
                let bits = gather(builder, bits, |builder, index| {
                    let offset = self.part(&builder.module.types, site, index).offset;
                    self.load_bits(builder, scalar.bits(), offset)
                });
                reinterpret(builder, bits, scalar)
            }
            Type::Struct(_) if builder.module.types.address_target(ty).is_some() => {
                let words = as_words(builder, site);
                let words = self.load(builder, words);
                builder.emit(Op::CastAddress, ty, &[words])
            }
            _ => gather(builder, ty, |builder, index| {
                let part = self.part(&builder.module.types, site, index);
                self.load(builder, part)
            }),
        }
    }

    fn load_bits(&self, builder: &mut Builder, width: u32, offset: u32) -> Value {
        let word = self.element(builder, Scalar::U32, offset);
        let word = builder.load(word);
        match width {
            16 => {
                let shift = self.half_shift(builder, offset);
                let low = builder.apply(Op::ShiftRight, &[word, shift]);
                convert(builder, low, Scalar::U16)
            }
            64 => {
                let next = self.load_bits(builder, 32, offset.wrapping_add(4));
                let [low, high] = [word, next].map(|word| convert(builder, word, Scalar::U64));
                let high = apply_constant(builder, Op::ShiftLeft, high, 32);
                builder.apply(Op::Or, &[low, high])
            }
            _ => word,
        }
    }

    fn store(&mut self, builder: &mut Builder, site: Site, value: Value) {
        match builder.module.types[site.form.ty] {
            Type::Scalar(Scalar::F64) => {
                for (distance, half) in [(0, Op::DoubleLow), (4, Op::DoubleHigh)] {
                    let word = builder.emit(half, TypeId::U32, &[value]);
                    self.store_bits(builder, site.offset.wrapping_add(distance), word);
                }
            }
            Type::Scalar(scalar) => {
                let bits = reinterpret(builder, value, unsigned(scalar));
                self.store_bits(builder, site.offset, bits);
            }
            Type::Vector(scalar, length) if scalar != Scalar::F64 => {
                let bits = reinterpret(builder, value, unsigned(scalar));
                if scalar.bits() == 16 && site.row_step.is_none_or(|step| step == 2) {
                    return self.store_halves(builder, site.offset, bits, length.into());
                }
                scatter(builder, bits, |builder, index, part| {
                    let offset = self.part(&builder.module.types, site, index).offset;
                    self.store_bits(builder, offset, part);
                });
            }
            Type::Struct(_) if builder.module.types.address_target(site.form.ty).is_some() => {
                let site = as_words(builder, site);
                let words = builder.emit(Op::CastAddress, site.form.ty, &[value]);
                self.store(builder, site, words);
            }
            _ => scatter(builder, value, |builder, index, part| {
                let site = self.part(&builder.module.types, site, index);
                self.store(builder, site, part);
            }),
        }
    }

    /// Neighbouring 16-bit values fill whole words where they can, which needs no atomics.
    fn store_halves(&self, builder: &mut Builder, offset: u32, halves: Value, length: u32) {
        let store = |builder: &mut Builder, first_pair: u32| {
            let mut index = 0;
            while index < length {
                let at = offset.wrapping_add(2 * index);
                let half = builder.extract(halves, index);
                if index < first_pair || index + 1 == length {
                    self.store_bits(builder, at, half);
                    index += 1;
                    continue;
                }
                let next = builder.extract(halves, index + 1);
                let [low, high] = [half, next].map(|half| convert(builder, half, Scalar::U32));
                let high = apply_constant(builder, Op::ShiftLeft, high, 16);
                let both = builder.apply(Op::Or, &[low, high]);
                self.store_bits(builder, at, both);
                index += 2;
            }
            Values::new()
        };
        let compared = [self.half_shift(builder, offset), builder.u32(0)];
        let starts_word = builder.apply_as(Op::Equal, Scalar::Bool, &compared);
        builder.if_else(starts_word, &[], |builder| store(builder, 0), |builder| store(builder, 1));
    }

    fn store_bits(&self, builder: &mut Builder, offset: u32, bits: Value) {
        let word = self.element(builder, Scalar::U32, offset);
        let low = convert(builder, bits, Scalar::U32);
        match builder.module.types.scalar_of(builder.type_of(bits)) {
            // Another thread may be writing the word's other half.
            Some(Scalar::U16) => {
                let shift = self.half_shift(builder, offset);
                let [mask, bits] =
                    [builder.u32(0xffff), low].map(|value| builder.apply(Op::ShiftLeft, &[value, shift]));
                let others = builder.apply(Op::Not, &[mask]);
                builder.emit(Op::AtomicAnd, TypeId::U32, &[word, others]);
                builder.emit(Op::AtomicOr, TypeId::U32, &[word, bits]);
            }
            Some(Scalar::U64) => {
                builder.store(word, low);
                let high = apply_constant(builder, Op::ShiftRight, bits, 32);
                let high = convert(builder, high, Scalar::U32);
                self.store_bits(builder, offset.wrapping_add(4), high);
            }
            _ => builder.store(word, bits),
        }
    }

    /// Works on unsigned integers, unless the op does arithmetic on floats. A signed minimum or maximum
    /// keeps its signed operand and result, which is how the writer knows it.
    fn atomic(&self, builder: &mut Builder, site: Site, subject: &Subject) -> Result<Value, &'static str> {
        let scalar = builder.module.types.scalar_of(site.form.ty).filter(|scalar| scalar.bits() >= 32);
        let scalar = scalar.ok_or("an atomic needs a value of 32 or 64 bits")?;
        let orders = matches!(subject.op, Op::AtomicMin | Op::AtomicMax);
        let viewed =
            if scalar.is_float() && (orders || subject.op == Op::AtomicAdd) { scalar } else { unsigned(scalar) };
        let computed = if orders { scalar } else { viewed };
        let mut operands = Values::from_slice(&[self.element(builder, viewed, site.offset)]);
        operands.extend(subject.operands[1..].iter().map(|&value| reinterpret(builder, value, computed)));
        let old = builder.emit(subject.op, TypeId::scalar(computed), &operands);
        Ok(reinterpret(builder, old, scalar))
    }
}

/// The place of a device address, as that of two words.
fn as_words(builder: &mut Builder, site: Site) -> Site {
    Site { form: Form { ty: builder.module.types.vector(Scalar::U32, 2), ..site.form }, ..site }
}

/// Whether `ty` is, or has in it, a type that is spelled out in SPIR-V. Nothing tells how to make words of that.
fn holds_inline_type(types: &Types, ty: TypeId) -> bool {
    let ty = types.innermost(ty);
    types.spirv(ty).is_some_and(|inline| inline.target.is_none())
        || types.members(ty).iter().any(|member| holds_inline_type(types, member.ty))
}

fn unsigned(scalar: Scalar) -> Scalar {
    match scalar.bits() {
        16 => Scalar::U16,
        64 => Scalar::U64,
        _ => Scalar::U32,
    }
}

/// The same bits as components of type `to`. A bool is 0 or 1.
fn reinterpret(builder: &mut Builder, value: Value, to: Scalar) -> Value {
    match builder.module.types.scalar_of(builder.type_of(value)) {
        Some(from) if from.is_float() != to.is_float() => builder.apply_as(Op::Bitcast, to, &[value]),
        _ => convert(builder, value, to),
    }
}
