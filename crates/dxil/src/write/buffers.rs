//! Constant, texture, structured and byte-address buffers.

use super::arguments::{Argument, Arguments, arguments};
use super::code::{Code, Scalars};
use super::facts::Fact;
use super::image::{pack, unpack};
use super::linear::Linear;
use crate::ops::DxOp;
use crate::scalars::{full_precision, register_type, stored};
use crate::shader::ResourceShape;
use crate::values::scalar_count;
use hlslc_bitcode::{BinaryOp, CastOp, TypeId as LlvmType, Value};
use hlslc_interface::layout::{Layouts, ROW, Rules, bytes};
use hlslc_ir::{MatrixOrder, Scalar, Stages, Type, TypeId, Types};

#[derive(Clone, Copy)]
pub struct BufferPlace {
    pub handle: Value,
    shape: ResourceShape,
    /// Of a structured buffer, once it has been indexed.
    element: Option<Value>,
    offset: Linear,
    order: MatrixOrder,
    /// From one component to the next in a matrix's row. 0 elsewhere.
    step: u32,
    /// The bytes of the outermost array that a value indexes.
    reach: Option<(u32, u32)>,
}

impl BufferPlace {
    pub fn new(code: &Code, handle: Value, order: MatrixOrder) -> Self {
        let shape = code.handles[&handle].properties.shape;
        Self { handle, shape, element: None, offset: Linear::default(), order, step: 0, reach: None }
    }

    pub fn at(self, code: &mut Code, offset: Value) -> Self {
        Self { offset: self.offset.plus_scaled(code, offset, 1), ..self }
    }

    pub fn has_rows(&self) -> bool {
        matches!(self.shape, ResourceShape::ConstantBuffer | ResourceShape::TextureBuffer)
    }

    fn rules(&self) -> Rules {
        if self.has_rows() { Rules::ConstantRows } else { Rules::Scalar }
    }

    /// The place of a part of the `ty` that is here.
    pub fn access(mut self, code: &mut Code, types: &Types, layouts: &mut Layouts, ty: TypeId, index: Value) -> Self {
        let stride = match types[ty] {
            _ if self.shape == ResourceShape::StructuredBuffer && self.element.is_none() => {
                return Self { element: Some(index), ..self };
            }
            Type::Struct(id) => {
                let member = code.constant(index).unwrap_or(0) as usize;
                let offset = self.offset.plus(layouts.offsets(types, ty, self.rules())[member]);
                return Self { offset, order: types.structs[id].members[member].order, ..self };
            }
            Type::Matrix { .. } => {
                let row_step;
                (row_step, self.step) = layouts.matrix_steps(types, ty, self.rules(), self.order);
                row_step
            }
            Type::Vector(..) if self.step != 0 => self.step,
            Type::Vector(scalar, _) => bytes(scalar),
            _ => layouts.array_stride(types, types.element(ty, 0), self.rules(), self.order),
        };
        if self.has_rows() && code.constant(index).is_none() {
            let count = types.element_count(ty).unwrap_or(1);
            debug_assert_eq!(stride % ROW, 0, "columns are constant");
            let size = layouts.of(types, ty, self.rules(), self.order).size.max(stride.saturating_mul(count - 1) + 1);
            self.reach.get_or_insert((self.offset.constant, size));
        }
        Self { offset: self.offset.plus_scaled(code, index, stride), ..self }
    }

    /// One scalar of a constant or texture buffer.
    pub fn load_from_row(&self, code: &mut Code, scalar: Scalar) -> Value {
        let offset = self.offset;
        let size = code.handles[&self.handle].properties.size;
        // The validator rejects a constant row past the end, even where control never gets.
        if offset.as_constant().is_some_and(|offset| offset >= size) {
            return code.llvm.zero(register_type(scalar));
        }
        let row = offset.over(ROW).value(code);
        let start = offset.constant % ROW;
        let value = if self.shape == ResourceShape::TextureBuffer {
            let texel = code.shared_op(DxOp::BufferLoad, LlvmType::I32, &[self.handle, row], arguments![None]);
            from_words(code, texel, start, scalar)
        } else if !start.is_multiple_of(bytes(scalar)) {
            // Direct3D's layout can leave a matrix of one line misaligned.
            let words = code.shared_op(DxOp::CBufferLoadLegacy, LlvmType::I32, &[self.handle, row], &[]);
            from_words(code, words, start, scalar)
        } else {
            let row = code.shared_op(DxOp::CBufferLoadLegacy, register_type(stored(scalar)), &[self.handle, row], &[]);
            let value = code.shared_member(row, start / bytes(scalar));
            code.convert(value, stored(scalar), scalar)
        };
        if let Some(resource) = code.handles[&self.handle].resource {
            let (first, length) = self.reach.unwrap_or((offset.constant, bytes(scalar)));
            code.facts.record(value, Fact::Read(resource, first..first.saturating_add(length)));
        }
        value
    }

    /// The two coordinates that operations on a raw or structured buffer take.
    pub fn coordinates(&self, code: &mut Code, skipped: u32) -> [Option<Value>; 2] {
        let offset = self.offset.plus(skipped).value(code);
        self.element.map_or([Some(offset), None], |element| [Some(element), Some(offset)])
    }

    /// Where each component of the scalar, vector or matrix `ty` lies, counted in components from here.
    fn positions(&self, types: &Types, ty: TypeId, scalar: Scalar) -> smallvec::SmallVec<[u32; 16]> {
        match types[ty] {
            Type::Matrix { rows, columns, .. } => {
                let (_, length) = self.order.lines(rows, columns);
                let cells =
                    (0..u32::from(rows)).flat_map(|row| (0..u32::from(columns)).map(move |column| (row, column)));
                match self.order {
                    MatrixOrder::RowMajor => cells.map(|(row, column)| row * length + column).collect(),
                    MatrixOrder::ColumnMajor => cells.map(|(row, column)| column * length + row).collect(),
                }
            }
            Type::Vector(_, length) => {
                (0..length.into()).map(|at: u32| at * (self.step / bytes(scalar)).max(1)).collect()
            }
            _ => smallvec::smallvec![0],
        }
    }

    /// Calls `transfer` for each run of the components of `ty` that one operation can move, with the byte at which it
    /// starts and the components' numbers.
    fn for_each_run(
        &self,
        code: &mut Code,
        types: &Types,
        ty: TypeId,
        mut transfer: impl FnMut(&mut Code, u32, &[usize]),
    ) {
        let scalar = types.scalar_of(ty).unwrap_or(Scalar::U32);
        let positions = self.positions(types, ty, scalar);
        let mut components: smallvec::SmallVec<[usize; 16]> = (0..positions.len()).collect();
        components.sort_unstable_by_key(|&component| positions[component]);
        let longest = if scalar.bits() > carrier(code, scalar).bits() { 2 } else { 4 };
        for run in components.chunk_by(|&a, &b| positions[a] + 1 == positions[b]).flat_map(|run| run.chunks(longest)) {
            transfer(code, positions[run[0]] * bytes(scalar), run);
        }
    }

    /// Loads a scalar, vector or matrix from a raw or structured buffer. Gives the last operation's result.
    pub fn load(&self, code: &mut Code, types: &Types, ty: TypeId, out: &mut Scalars) -> Value {
        let scalar = types.scalar_of(ty).unwrap_or(Scalar::U32);
        let carrier = carrier(code, scalar);
        if let Type::Vector(_, length @ 5..) = types[ty] {
            let [first, second] = self.coordinates(code, 0);
            let vector = code.llvm.types.vector(register_type(carrier), length.into());
            let result = vector_op(
                code,
                DxOp::RawBufferVectorLoad,
                vector,
                arguments![self.handle, first, second, bytes(carrier)],
            );
            let value = code.member(result, 0);
            out.push(code.convert(value, carrier, scalar));
            return result;
        }
        let start = out.len();
        let mut result = self.handle;
        out.resize(start + scalar_count(types, ty) as usize, self.handle);
        self.for_each_run(code, types, ty, |code, skipped, run| {
            let [first, second] = self.coordinates(code, skipped);
            let mask = (1u8 << (run.len() as u32 * (scalar.bits() / carrier.bits()))) - 1;
            let list = arguments![self.handle, first, second, mask, bytes(carrier)];
            result = match code.has_model(2) {
                true => code.op_as(DxOp::RawBufferLoad, register_type(carrier), list),
                false => code.op_as(DxOp::BufferLoad, register_type(carrier), &list[..3]),
            };
            for (&component, value) in run.iter().zip(unpack(code, result, scalar, carrier, run.len() as u32)) {
                out[start + component] = value;
            }
        });
        result
    }

    pub fn store(&self, code: &mut Code, types: &Types, ty: TypeId, values: &[Value]) {
        let scalar = types.scalar_of(ty).unwrap_or(Scalar::U32);
        let carrier = carrier(code, scalar);
        if types.is_long_vector(ty) {
            let [first, second] = self.coordinates(code, 0);
            let value = code.convert(values[0], scalar, carrier);
            let list = arguments![self.handle, first, second, value, bytes(carrier)];
            vector_op(code, DxOp::RawBufferVectorStore, code.llvm.type_of(value), list);
            return;
        }
        self.for_each_run(code, types, ty, |code, skipped, run| {
            let words =
                pack(code, &run.iter().map(|&component| values[component]).collect::<Scalars>(), scalar, carrier);
            let mut list = Arguments::of(&[self.handle]);
            list.extend(&self.coordinates(code, skipped));
            list.padded(&words, 4, register_type(carrier));
            list.push((1u8 << words.len()) - 1);
            let op = if code.has_model(2) { DxOp::RawBufferStore } else { DxOp::BufferStore };
            if op == DxOp::RawBufferStore {
                list.push(bytes(carrier));
            }
            code.op_as(op, register_type(carrier), &list);
        });
    }
}

/// An operation that moves a long vector.
fn vector_op(code: &mut Code, op: DxOp, vector: LlvmType, arguments: &[Argument]) -> Value {
    let call = code.op_as(op, vector, arguments);
    code.facts.record(call, Fact::Availability(Stages::ALL, 9));
    call
}

/// What a raw or structured buffer moves a `scalar` as.
fn carrier(code: &Code, scalar: Scalar) -> Scalar {
    if scalar.bits() == 64 && !code.has_model(3) { Scalar::U32 } else { full_precision(stored(scalar)) }
}

/// The `scalar` at byte `start` of four words.
fn from_words(code: &mut Code, words: Value, start: u32, scalar: Scalar) -> Value {
    let bits = match scalar.bits() {
        64 => {
            let [low, high] = [start, start + 4].map(|start| word_at(code, words, start));
            return code.join(low, high, scalar);
        }
        16 => {
            let low = rest_of_word(code, words, start);
            code.cast(CastOp::Trunc, low, LlvmType::I16)
        }
        _ => word_at(code, words, start),
    };
    let whole = full_precision(stored(scalar));
    let value = code.cast(CastOp::Bitcast, bits, register_type(whole));
    code.convert(value, whole, scalar)
}

/// The word that byte `start` is in. Only an index that is out of range leads past the row, and may read anything.
fn word_around(code: &mut Code, words: Value, start: u32) -> Value {
    code.shared_member(words, start / 4 % 4)
}

/// The bytes of four words from `start` to the end of the word that it is in.
fn rest_of_word(code: &mut Code, words: Value, start: u32) -> Value {
    let word = word_around(code, words, start);
    if start.is_multiple_of(4) { word } else { code.binary_with(BinaryOp::LShr, word, 16) }
}

/// The four bytes from `start`, which is even.
fn word_at(code: &mut Code, words: Value, start: u32) -> Value {
    let low = rest_of_word(code, words, start);
    if start.is_multiple_of(4) {
        return low;
    }
    let next = word_around(code, words, start + 4);
    let high = code.binary_with(BinaryOp::Shl, next, 16);
    code.binary(BinaryOp::Or, low, high)
}
