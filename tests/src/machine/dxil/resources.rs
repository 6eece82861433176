//! Translates DXIL's handles, and its operations on buffers and textures. Comments give the names of the opcodes.

use super::Translator;
use super::metadata::Cursor;
use super::operations::Call;
use crate::machine::arithmetic::Operation::*;
use crate::machine::builder::{Filter, operands, role};
use crate::machine::memory::{CELL, Root};
use crate::machine::program::Register;
use crate::machine::value::{INT, POINTER, Scalar};
use crate::shifts;

const RAW_BUFFER: u64 = 11;
const STRUCTURED_BUFFER: u64 = 12;
const TEXTURE_BUFFER: u64 = 15;

/// How a resource is addressed.
#[derive(Clone, Copy, Default)]
struct Shape {
    kind: u64,
    stride: u32,
}

/// A resource, or an array of them, as the metadata declares it.
#[derive(Clone, Copy)]
pub struct Range {
    space: u64,
    first_register: u64,
    shape: Shape,
}

#[derive(Clone, Copy, Default)]
pub struct Handle {
    shape: Shape,
    /// Its index is neither a constant nor marked as non-uniform.
    must_be_uniform: bool,
}

impl Translator {
    pub(super) fn read_ranges(&mut self, resources: Cursor) -> Option<()> {
        const STRIDE_TAG: u64 = 1;
        for (list, class) in resources.items().zip(0..) {
            for record in list.items() {
                let mut shape = Shape::default();
                if let Some(&properties) = [8, 10].get(class as usize) {
                    let stride = self.property(record.item(properties), STRIDE_TAG).and_then(|it| self.number(it));
                    shape = Shape { kind: self.number(record.item(6))?, stride: stride.unwrap_or(0) as u32 };
                }
                let range =
                    Range { space: self.number(record.item(3))?, first_register: self.number(record.item(4))?, shape };
                self.ranges.insert((class, self.number(record.item(0))?), range);
            }
        }
        Some(())
    }

    fn new_handle(&mut self, region: Register, shape: Shape, index: Register, is_non_uniform: Register) -> Register {
        let must_be_uniform = self.builder.constant_value(index).is_none() && is_non_uniform == Register::ZERO;
        self.handles.insert(region, Handle { shape, must_be_uniform });
        region
    }

    /// A register has the binding that execution tests give it on Vulkan.
    fn bound_handle(&mut self, class: u64, range: Range, register: Register, is_non_uniform: Register) -> Register {
        let shift = [shifts::T, shifts::U, shifts::B, shifts::S][class as usize];
        let set = self.builder.constant(range.space);
        let binding = self.builder.constant(range.first_register + u64::from(shift));
        let index = self.builder.with_number(Subtract, register, range.first_register as u32);
        let region = self.builder.root(Root::Descriptor, &[set, binding, index]);
        self.new_handle(region, range.shape, index, is_non_uniform)
    }

    fn handle(&self, handle: Register) -> Handle {
        self.handles.get(&handle).copied().unwrap_or_default()
    }

    /// The region of a handle that is being used.
    fn resource(&mut self, handle: Register) -> Register {
        if self.handle(handle).must_be_uniform { self.builder.require_uniform(handle, handle) } else { handle }
    }

    /// Where the first component is, and how far apart components of the type `ty` are.
    fn address(&mut self, handle: Register, coordinates: &[Register], ty: Scalar) -> (Register, u32) {
        let shape = self.handle(handle).shape;
        let resource = self.resource(handle);
        match shape.kind {
            RAW_BUFFER => (self.builder.element(resource, coordinates[0], 1, None), ty.bytes()),
            TEXTURE_BUFFER => (self.builder.element(resource, coordinates[0], 16, None), 4),
            STRUCTURED_BUFFER => {
                let element = self.builder.element(resource, coordinates[0], shape.stride, None);
                (self.builder.element(element, coordinates[1], 1, None), ty.bytes())
            }
            _ => (self.builder.texel(resource, coordinates, Register::ZERO), CELL),
        }
    }

    /// The type in which memory holds a component. Loads and stores of texels convert 16-bit numbers.
    fn stored_type(ty: Scalar, stride: u32) -> Scalar {
        match ty {
            Scalar::Half if stride == CELL => Scalar::Float,
            Scalar::Int(16) if stride == CELL => INT,
            _ => ty,
        }
    }

    fn convert(&mut self, value: Register, from: Scalar, to: Scalar) -> Register {
        if from == to { value } else { self.builder.unary(Convert(to), from, value) }
    }

    /// The components in `mask`, and a status.
    fn load_four(&mut self, (pointer, stride): (Register, u32), ty: Scalar, mask: u64) -> Vec<Register> {
        let mut results = vec![Register::UNDEFINED; 5];
        for at in (0..4).filter(|at| mask >> at & 1 == 1) {
            let stored = Self::stored_type(ty, stride);
            let value = self.builder.load(pointer, at * stride, stored);
            results[at as usize] = self.convert(value, stored, ty);
        }
        results
    }

    fn handle_operation(&mut self, call: &Call) -> Option<Register> {
        let number = |register| self.builder.constant_value(register);
        Some(match (call.opcode, call.operands) {
            // CreateHandle
            (57, &[class, id, register, is_non_uniform]) => {
                let range = *self.ranges.get(&(number(class)?, number(id)?))?;
                self.bound_handle(number(class)?, range, register, is_non_uniform)
            }
            // CreateHandleFromBinding
            (217, &[first, _last, space, class, register, is_non_uniform]) => {
                let range = Range { space: number(space)?, first_register: number(first)?, shape: Shape::default() };
                self.bound_handle(number(class)?, range, register, is_non_uniform)
            }
            // CreateHandleFromHeap
            (218, &[index, is_sampler, is_non_uniform]) => {
                let region = self.builder.root(Root::Heap, &[is_sampler, index]);
                self.new_handle(region, Shape::default(), index, is_non_uniform)
            }
            // AnnotateHandle
            (216, &[handle, kind, stride]) => {
                let shape = Shape { kind: number(kind)? & 0xff, stride: number(stride)? as u32 };
                let annotated = self.builder.copy(&[handle])[0];
                self.handles.insert(annotated, Handle { shape, ..self.handle(handle) });
                annotated
            }
            _ => return None,
        })
    }

    pub(super) fn resource_operation(&mut self, call: &Call) -> Option<Vec<Register>> {
        if let Some(handle) = self.handle_operation(call) {
            return Some(vec![handle]);
        }
        let (&handle, rest) = call.operands.split_first()?;
        let ty = call.results.first().copied().unwrap_or(INT);
        Some(match (call.opcode, rest) {
            // CBufferLoadLegacy
            (59, &[row]) => {
                let buffer = self.resource(handle);
                let row = self.builder.element(buffer, row, 16, None);
                let count = call.results.len() as u32;
                (0..count).map(|at| self.builder.load(row, at * 16 / count, ty)).collect()
            }
            (60..=65 | 73 | 74, _) => self.filter(call),
            // TextureLoad
            (66, &[level, x, y, z, ref offsets @ ..]) => {
                let mut coordinates = [x, y, z];
                for (coordinate, &offset) in coordinates.iter_mut().zip(offsets) {
                    if offset != Register::UNDEFINED && *coordinate != Register::UNDEFINED {
                        *coordinate = self.builder.binary(Add, INT, *coordinate, offset);
                    }
                }
                let texture = self.resource(handle);
                let texel = self.builder.texel(texture, &coordinates, level);
                self.load_four((texel, CELL), ty, 0xf)
            }
            // BufferLoad, RawBufferLoad
            (68 | 139, &[index, offset, ref mask_and_alignment @ ..]) => {
                let mask = mask_and_alignment.first().map_or(Some(0xf), |&mask| self.builder.constant_value(mask))?;
                let address = self.address(handle, &[index, offset], ty);
                self.load_four(address, ty, mask)
            }
            // TextureStore, BufferStore, RawBufferStore
            (67 | 69 | 140, _) => {
                let (coordinates, values) = rest.split_at(if call.opcode == 67 { 3 } else { 2 });
                let ty = call.types[1 + coordinates.len()];
                let mask = self.builder.constant_value(values[4])?;
                let (pointer, stride) = self.address(handle, coordinates, ty);
                for at in (0..4).filter(|at| mask >> at & 1 == 1) {
                    let stored = Self::stored_type(ty, stride);
                    let value = self.convert(values[at as usize], ty, stored);
                    self.builder.store(pointer, at * stride, value, stored);
                }
                Vec::new()
            }
            // BufferUpdateCounter gives the count before it grows, or after it shrinks.
            (70, &[step]) => {
                let buffer = self.resource(handle);
                let counter = self.builder.region(buffer, &[]);
                let step = self.builder.unary(SignedConvert(INT), call.types[1], step);
                let old = self.builder.atomic(counter, Some(Add), INT, step, None);
                let decrement = self.builder.with_number(SignedMin, step, 0);
                vec![self.builder.binary(Add, INT, old, decrement)]
            }
            // CheckAccessFullyMapped
            (71, []) => vec![self.builder.constant(1u32)],
            // GetDimensions, Texture2DMSGetSamplePosition, CalculateLOD
            (72 | 75 | 81, _) => self.builder.opaque(call.opcode, call.opaque_operands(0), call.results),
            // AtomicBinOp
            (78, &[kind, x, y, z, value]) => {
                let operations = [Add, And, Or, Xor, SignedMin, SignedMax, Min, Max];
                let operation = operations.get(self.builder.constant_value(kind)? as usize).copied();
                let (pointer, _) = self.address(handle, &[x, y, z], ty);
                vec![self.builder.atomic(pointer, operation, ty, value, None)]
            }
            // AtomicCompareExchange
            (79, &[x, y, z, expected, value]) => {
                let (pointer, _) = self.address(handle, &[x, y, z], ty);
                vec![self.builder.atomic(pointer, None, ty, value, Some(expected))]
            }
            _ => return None,
        })
    }

    fn filter(&mut self, call: &Call) -> Vec<Register> {
        let gradients: Vec<_> = (role::GRADIENT_X..role::OFFSETS).chain([role::CLAMP]).collect();
        // The roles of the operands that follow the coordinates and the offsets.
        let (filter, roles): (_, &[u64]) = match call.opcode {
            60 => (Filter::ImplicitLevel, &[role::CLAMP]),
            61 => (Filter::ImplicitLevel, &[role::BIAS, role::CLAMP]),
            62 => (Filter::ExplicitLevel, &[role::LEVEL]),
            63 => (Filter::ExplicitLevel, &gradients),
            64 => (Filter::ImplicitLevel, &[role::COMPARE, role::CLAMP]),
            65 => (Filter::ExplicitLevel, &[role::COMPARE]),
            73 => (Filter::Gather, &[role::CHANNEL]),
            _ => (Filter::Gather, &[role::CHANNEL, role::COMPARE]),
        };
        let resources = [self.resource(call.operands[0]), self.resource(call.operands[1])];
        let offsets = 6..call.operands.len() - roles.len();
        let mut all: Vec<_> = operands(role::TEXTURE, &resources, POINTER).collect();
        all.extend(operands(role::COORDINATES, &call.operands[2..6], Scalar::Float));
        all.extend(operands(role::OFFSETS, &call.operands[offsets.clone()], INT));
        for (mut operand, &role) in call.opaque_operands(offsets.end).into_iter().zip(roles) {
            operand.role = role;
            all.push(operand);
        }
        self.builder.filter(filter, all, call.results)
    }
}
