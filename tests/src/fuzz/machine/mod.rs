//! Interprets the DXIL of generated programs, one thread after another.
//!
//! dxil-spirv cannot translate a fifth of them, and gives a few the wrong control flow. This machine shares no code
//! with the compiler, and is stricter than a driver: it tracks undefined values and refuses to branch on or output one.

mod arithmetic;
mod listing;
mod scalar;

use std::collections::HashMap;

use crate::scene::Scene;
use crate::{Result, shifts};
use listing::{ENTRY_BLOCK, Line, Listing, Operand};
use scalar::Scalar;

/// Far more blocks than a generated program's loops run.
const MOST_BLOCKS: usize = 5_000_000;

#[derive(Clone)]
enum Value {
    Undefined,
    Bits(u64),
    Pointer { array: usize, index: u64 },
    Buffer { index: usize, stride: u64 },
    Struct(Vec<Value>),
}

impl Value {
    fn bits(&self) -> Result<u64> {
        if let Self::Bits(bits) = *self { Ok(bits) } else { Err("an undefined value is used".into()) }
    }
}

struct Machine<'a> {
    scene: &'a Scene,
    buffers: Vec<Vec<u8>>,
    /// Globals and `alloca`s, which DXIL makes flat.
    arrays: Vec<Vec<Value>>,
    values: HashMap<&'a str, Value>,
    thread: u32,
}

/// Runs one group of `threads`, which must not wait for each other, and returns the contents of the scene's resources.
pub fn execute(scene: &Scene, disassembly: &str, threads: u32) -> Result<Vec<Vec<u8>>> {
    let listing = Listing::read(disassembly).ok_or("the disassembly has no function")?;
    let buffers = scene.resources.iter().map(|resource| resource.contents()).collect();
    let mut machine = Machine { scene, buffers, arrays: Vec::new(), values: HashMap::new(), thread: 0 };
    for thread in 0..threads {
        machine.thread = thread;
        for global in &listing.globals {
            if thread == 0 || !global.text.contains("addrspace(3)") {
                let array = machine.allocate(global)?;
                machine.values.insert(global.result, array);
            }
        }
        machine.run(&listing)?;
    }
    Ok(machine.buffers)
}

impl<'a> Machine<'a> {
    fn run(&mut self, listing: &Listing<'a>) -> Result {
        let (mut previous, mut block) = (ENTRY_BLOCK, ENTRY_BLOCK);
        for _ in 0..MOST_BLOCKS {
            let (exit, lines) =
                listing.blocks.get(block).and_then(|lines| lines.split_last()).ok_or("no such block")?;
            let (phis, lines) = lines.split_at(lines.partition_point(|line| line.words[0] == "phi"));
            let incoming = phis.iter().map(|phi| Ok((phi.result, self.incoming(phi, previous)?)));
            let incoming = incoming.collect::<Result<Vec<_>>>()?;
            self.values.extend(incoming);
            for line in lines {
                let value = self.instruction(line).map_err(|error| format!("{error}\n{}", line.text))?;
                self.values.insert(line.result, value);
            }
            let Some(next) = self.successor(exit).map_err(|error| format!("{error}\n{}", exit.text))? else {
                return Ok(());
            };
            (previous, block) = (block, next);
        }
        Err("the shader does not end".into())
    }

    fn value(&self, operand: &Operand) -> Result<Value> {
        match *operand {
            Operand::Name(name) => Ok(self.values.get(name).ok_or("a value is used before it is made")?.clone()),
            Operand::Constant(bits) => Ok(Value::Bits(bits)),
            Operand::Undefined => Ok(Value::Undefined),
        }
    }

    fn values(&self, operands: &[Operand]) -> Result<Vec<Value>> {
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    fn incoming(&self, phi: &Line, previous: &str) -> Result<Value> {
        let mut pairs = phi.operands.as_chunks().0.iter();
        self.value(&pairs.find(|[_, block]| label(block) == Some(previous)).ok_or("a phi lacks a predecessor")?[0])
    }

    fn successor(&self, exit: &Line<'a>) -> Result<Option<&'a str>> {
        let target = match (exit.words[0], &exit.operands[..]) {
            ("ret", []) => return Ok(None),
            ("br", [target]) => target,
            ("br", [condition, then, otherwise]) => [otherwise, then][self.value(condition)?.bits()? as usize],
            ("switch", [selector, default, cases @ ..]) => {
                let selector = self.value(selector)?.bits()?;
                let mut cases = cases.as_chunks().0.iter();
                let case = cases.find(|[value, _]| matches!(*value, Operand::Constant(bits) if bits == selector));
                case.map_or(default, |[_, target]| target)
            }
            _ => return Err("a block has no way out".into()),
        };
        Ok(Some(label(target).ok_or("a branch has no label")?))
    }

    fn allocate(&mut self, line: &Line) -> Result<Value> {
        let mut array = self.values(&line.operands)?;
        array.resize(line.length.unwrap_or(1), array.first().cloned().unwrap_or(Value::Undefined));
        self.arrays.push(array);
        Ok(Value::Pointer { array: self.arrays.len() - 1, index: 0 })
    }

    fn element(&mut self, address: &[Value]) -> Option<&mut Value> {
        let Value::Pointer { array, index } = offset_pointer(address) else { return None };
        self.arrays[array].get_mut(index as usize)
    }

    fn instruction(&mut self, line: &Line) -> Result<Value> {
        if let ("call", [Operand::Name(callee), operands @ ..]) = (line.words[0], &line.operands[..]) {
            return self.call(callee, &self.values(operands)?);
        }
        Ok(match (line.words[0], &self.values(&line.operands)?[..]) {
            ("alloca", []) => self.allocate(line)?,
            ("getelementptr", address) => offset_pointer(address),
            ("load", address) => self.element(address).map_or(Value::Undefined, |element| element.clone()),
            ("store", [value, address @ ..]) => {
                std::mem::replace(self.element(address).ok_or("a store is out of bounds")?, value.clone())
            }
            ("extractvalue", [Value::Struct(members), index]) => {
                members.get(index.bits()? as usize).ok_or("no such member")?.clone()
            }
            ("select", [Value::Bits(condition), then, otherwise]) => [otherwise, then][*condition as usize].clone(),
            (_, operands) => match all_bits(operands) {
                Ok(operands) => arithmetic::instruction(line, &operands)?.map_or(Value::Undefined, Value::Bits),
                Err(_) => Value::Undefined,
            },
        })
    }

    fn call(&mut self, callee: &str, operands: &[Value]) -> Result<Value> {
        if callee.starts_with("@llvm.lifetime") {
            return Ok(Value::Undefined);
        }
        let (number, operands) = operands.split_first().ok_or("an unknown function")?;
        let ty = callee.rsplit('.').next().and_then(Scalar::named).unwrap_or(Scalar::Int(32));
        let size = u64::from(ty.width() / 8);
        Ok(match (number.bits()?, operands) {
            // FlattenedThreadIdInGroup
            (96, []) => Value::Bits(self.thread.into()),
            // CreateHandleFromBinding
            (217, [.., class, register, _]) => {
                let binding = [shifts::T, shifts::U, shifts::B][class.bits()? as usize] + register.bits()? as u32;
                let index = self.scene.resources.iter().position(|resource| resource.binding == binding);
                Value::Buffer { index: index.ok_or("nothing is bound to a register")?, stride: 0 }
            }
            // AnnotateHandle
            (216, &[Value::Buffer { index, .. }, _, Value::Bits(stride)]) => Value::Buffer { index, stride },
            // CBufferLoadLegacy
            (59, [Value::Buffer { index, .. }, row]) => {
                let start = 16 * row.bits()?;
                Value::Struct((0..16 / size).map(|at| self.read(*index, start + at * size, size)).collect())
            }
            // RawBufferLoad
            (139, [Value::Buffer { index, stride }, element, offset, mask, _]) => {
                let (start, mask) = (byte_address(*stride, element, offset)?, mask.bits()?);
                let member = |at| {
                    if mask >> at & 1 == 1 { self.read(*index, start + at * size, size) } else { Value::Undefined }
                };
                Value::Struct((0..4).map(member).collect())
            }
            // RawBufferStore
            (140, [Value::Buffer { index, stride }, element, offset, values @ .., mask, _]) => {
                let (start, mask) = (byte_address(*stride, element, offset)?, mask.bits()?);
                for (value, at) in values.iter().zip(0..).filter(|(_, at)| mask >> at & 1 == 1) {
                    let bytes = self.bytes(*index, start + at * size, size).ok_or("a store is out of bounds")?;
                    bytes.copy_from_slice(&value.bits()?.to_le_bytes()[..size as usize]);
                }
                Value::Undefined
            }
            (number, _) => match all_bits(operands) {
                Ok(operands) => Value::Bits(arithmetic::operation(number, ty, &operands)?),
                Err(_) => Value::Undefined,
            },
        })
    }

    fn bytes(&mut self, buffer: usize, start: u64, size: u64) -> Option<&mut [u8]> {
        self.buffers[buffer].get_mut(start as usize..(start + size) as usize)
    }

    fn read(&mut self, buffer: usize, start: u64, size: u64) -> Value {
        let number = |bytes: &mut [u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        self.bytes(buffer, start, size).map(number).map_or(Value::Undefined, Value::Bits)
    }
}

fn label<'a>(operand: &Operand<'a>) -> Option<&'a str> {
    if let Operand::Name(name) = operand { name.strip_prefix('%') } else { None }
}

fn all_bits(values: &[Value]) -> Result<Vec<u64>> {
    values.iter().map(Value::bits).collect()
}

/// `address` is a pointer, or the operands of a `getelementptr`.
fn offset_pointer(address: &[Value]) -> Value {
    match *address {
        [Value::Pointer { array, index }]
        | [Value::Pointer { array, index: 0 }, Value::Bits(0), Value::Bits(index)] => Value::Pointer { array, index },
        _ => Value::Undefined,
    }
}

/// A buffer without a stride is addressed in bytes, and its offset is undefined.
fn byte_address(stride: u64, element: &Value, offset: &Value) -> Result<u64> {
    Ok(if stride == 0 { element.bits()? } else { element.bits()? * stride + offset.bits()? })
}
