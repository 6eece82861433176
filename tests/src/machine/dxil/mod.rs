//! Translates the bitcode in a DXIL container. The numbers of records are those of LLVM 3.7.

mod bitstream;
mod debug;
mod function;
mod metadata;
mod operations;
mod order;
mod resources;
mod types;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::memory::CELL;
use super::program::{Exit, Function, Instruction, Program, Register};
use super::value::{POINTER, Scalar};
use crate::Result;
use crate::tools::bitcode_of;
use bitstream::{Block, Record};
use metadata::{Cursor, Metadata};
use resources::{Handle, Range};
use types::{Type, TypeId, Types};

const CONSTANTS_BLOCK: u64 = 11;
const FUNCTION_BLOCK: u64 = 12;
const METADATA_BLOCK: u64 = 15;
const TYPES_BLOCK: u64 = 17;

const MALFORMED: &str = "the bitcode is malformed";

/// The scalars of an LLVM value.
#[derive(Clone, Default)]
struct Value {
    registers: Vec<Register>,
    scalars: Vec<Scalar>,
}

impl Value {
    fn scalar(register: Register, scalar: Scalar) -> Self {
        Self { registers: vec![register], scalars: vec![scalar] }
    }
}

/// A function that the module defines.
#[derive(Clone)]
struct Definition {
    number: usize,
    parameters: Vec<Value>,
    result: Value,
}

struct Translator {
    builder: Builder,
    types: Types,
    /// By LLVM's numbers: globals, functions and constants, and then those of the function being translated.
    values: Vec<Value>,
    /// The registers of values that were used before their definition.
    forward: FxHashMap<u64, Vec<Register>>,
    definitions: FxHashMap<u64, Definition>,
    /// By class and id.
    ranges: FxHashMap<(u64, u64), Range>,
    handles: FxHashMap<Register, Handle>,
    /// The handles of this function that are used above their definition, by the numbers of their values.
    late_handles: FxHashMap<u64, Handle>,
    /// Empty unless the module is read for a debugger.
    metadata: Metadata,
    debug: debug::DebugInfo,
}

pub fn translate(container: &[u8], for_debugger: bool) -> Result<Program> {
    let module = bitcode_of(container, if for_debugger { b"ILDB" } else { b"DXIL" })
        .and_then(bitstream::read)
        .ok_or(MALFORMED)?;
    let mut translator = Translator {
        builder: Builder::new(),
        types: Types::read(module.blocks(TYPES_BLOCK).next().ok_or(MALFORMED)?),
        values: Vec::new(),
        forward: FxHashMap::default(),
        definitions: FxHashMap::default(),
        ranges: FxHashMap::default(),
        handles: FxHashMap::default(),
        late_handles: FxHashMap::default(),
        metadata: Metadata::default(),
        debug: Default::default(),
    };
    translator.globals(&module)?;
    let mut metadata = Metadata::default();
    module.blocks(METADATA_BLOCK).for_each(|block| metadata.add(block));
    translator.read_ranges(metadata.first("dx.resources")).ok_or(MALFORMED)?;
    translator.call_entry_point(metadata.first("dx.entryPoints"))?;
    if for_debugger {
        translator.metadata = metadata;
        translator.find_locals();
    }
    let start = translator.builder.finish_block(Exit::Return);
    translator.builder.program.functions.push(Function { blocks: vec![start] });

    let mut definitions: Vec<_> = translator.definitions.values().cloned().collect();
    definitions.sort_by_key(|definition| definition.number);
    for (definition, body) in definitions.iter().zip(module.blocks(FUNCTION_BLOCK)) {
        translator.late_handles.clear();
        let mut function = translator.function(definition, body)?;
        if !translator.late_handles.is_empty() {
            // Only now is it known how the resources of those handles are addressed.
            function = translator.function(definition, body)?;
        }
        translator.builder.program.functions.push(function);
    }
    Ok(translator.builder.program)
}

/// LLVM keeps a number's sign in its lowest bit.
fn decode_signed(field: u64) -> i64 {
    match field {
        1 => i64::MIN,
        _ if field & 1 == 1 => -((field >> 1) as i64),
        _ => (field >> 1) as i64,
    }
}

impl Translator {
    fn fresh(&mut self, ty: TypeId) -> Value {
        let scalars = self.types.scalars(ty);
        Value { registers: self.builder.registers(scalars.len()), scalars }
    }

    /// Numbers the variables, functions and constants, and writes the code that initialises the variables.
    fn globals(&mut self, module: &Block) -> Result {
        const GROUPSHARED_SPACE: u64 = 3;
        let mut initializers = Vec::new();
        for record in module.records() {
            match (record.code, &record.fields[..]) {
                (7, &[ty, flags, initializer, ..]) => {
                    let cells = self.types.size(ty);
                    let is_groupshared = flags >> 2 == GROUPSHARED_SPACE;
                    let pointer = match is_groupshared {
                        true => self.builder.groupshared_variable(cells),
                        false => self.builder.private_variable(cells),
                    };
                    if initializer != 0 && !is_groupshared {
                        initializers.push((pointer, initializer as usize - 1));
                    }
                    self.values.push(Value::scalar(pointer, POINTER));
                }
                (8, &[ty, _convention, is_declaration, ..]) => {
                    if is_declaration == 0 {
                        let Type::Function { result, parameters } = self.types.get(ty).clone() else {
                            return Err(MALFORMED.into());
                        };
                        let parameters = parameters.into_iter().map(|parameter| self.fresh(parameter)).collect();
                        let number = self.definitions.len() + 1;
                        let definition = Definition { number, parameters, result: self.fresh(result) };
                        self.definitions.insert(self.values.len() as u64, definition);
                    }
                    self.values.push(Value::default());
                }
                _ => {}
            }
        }
        module.blocks(CONSTANTS_BLOCK).try_for_each(|block| self.constants(block))?;
        for (pointer, value) in initializers {
            self.store(pointer, &self.values[value].clone());
        }
        Ok(())
    }

    fn store(&mut self, pointer: Register, value: &Value) {
        for ((&register, &scalar), at) in value.registers.iter().zip(&value.scalars).zip(0..) {
            self.builder.store(pointer, at * CELL, register, scalar);
        }
    }

    fn constants(&mut self, block: &Block) -> Result {
        const SET_TYPE: u64 = 1;
        let mut ty = 0;
        let mut records = Vec::new();
        for record in block.records() {
            if record.code == SET_TYPE { ty = record.fields[0] } else { records.push((ty, record)) }
        }
        let mut constants = Vec::new();
        for at in 0..records.len() {
            constants.push(self.constant((self.values.len() + at) as u64, &records)?);
        }
        self.values.extend(constants);
        Ok(())
    }

    /// `records` are the constants that follow the values so far. One may refer to a later one.
    fn constant(&mut self, number: u64, records: &[(TypeId, &Record)]) -> Result<Value> {
        let Some(at) = (number as usize).checked_sub(self.values.len()) else {
            return Ok(self.values[number as usize].clone());
        };
        let &(ty, record) = records.get(at).ok_or(MALFORMED)?;
        let scalars = self.types.scalars(ty);
        let mut parts = |numbers: &mut dyn Iterator<Item = &u64>| -> Result<Vec<Register>> {
            let values = numbers.map(|&number| self.constant(number, records)).collect::<Result<Vec<_>>>()?;
            Ok(values.into_iter().flat_map(|value| value.registers).collect())
        };
        let registers = match (record.code, &record.fields[..]) {
            (2, _) => vec![Register::ZERO; scalars.len()],
            (3, _) => vec![Register::UNDEFINED; scalars.len()],
            (4, &[number]) => vec![self.builder.constant(decode_signed(number) as u64 & scalars[0].mask())],
            // A float, and an array of numbers.
            (6 | 8 | 22, numbers) => numbers.iter().map(|&bits| self.builder.constant(bits)).collect(),
            (7, members) => parts(&mut members.iter())?,
            // A cast of a pointer.
            (11, [_, _, pointer]) => parts(&mut [pointer].into_iter())?,
            (12 | 20, [pointee, pairs @ ..]) => {
                let operands = parts(&mut pairs.iter().skip(1).step_by(2))?;
                vec![self.element_pointer(*pointee, &operands)?]
            }
            (code, _) => return Err(format!("the machine lacks LLVM's constant {code}").into()),
        };
        Ok(Value { registers, scalars })
    }

    /// A `getelementptr`, whose operands are the pointer and its indices.
    fn element_pointer(&mut self, mut ty: TypeId, operands: &[Register]) -> Result<Register> {
        let [pointer, first, indices @ ..] = operands else { return Err(MALFORMED.into()) };
        let mut pointer = self.builder.element(*pointer, *first, self.types.size(ty) * CELL, None);
        for &index in indices {
            match self.types.get(ty) {
                &Type::Array(length, element) => {
                    pointer = self.builder.element(pointer, index, self.types.size(element) * CELL, Some(length));
                    ty = element;
                }
                Type::Struct(members) => {
                    let at = self.builder.constant_value(index).ok_or(MALFORMED)? as usize;
                    let before: u32 = members[..at].iter().map(|&member| self.types.size(member)).sum();
                    pointer = self.builder.offset(pointer, before * CELL);
                    ty = members[at];
                }
                _ => return Err(MALFORMED.into()),
            }
        }
        Ok(pointer)
    }

    fn number(&self, node: Cursor) -> Option<u64> {
        self.builder.constant_value(*self.values.get(node.value()? as usize)?.registers.first()?)
    }

    /// What follows `tag` in a list of tags and values.
    fn property<'a>(&self, list: Cursor<'a>, tag: u64) -> Option<Cursor<'a>> {
        let at = list.items().step_by(2).position(|item| self.number(item) == Some(tag))?;
        Some(list.item(2 * at + 1))
    }

    fn call_entry_point(&mut self, entry: Cursor) -> Result {
        let properties = entry.item(4);
        let [geometry, hull, threads, mesh, amplification] = [1, 3, 4, 9, 10].map(|tag| self.property(properties, tag));
        if let Some(size) = threads.or(mesh.or(amplification).map(|state| state.item(0))) {
            self.builder.program.group_size = Some([0, 1, 2].map(|at| self.number(size.item(at)).unwrap_or(1) as u32));
        } else if let Some(count) = hull.map(|state| state.item(2)).or(geometry.map(|state| state.item(4))) {
            // A thread for each control point, or for each instance.
            self.builder.program.group_size = Some([self.number(count).ok_or(MALFORMED)? as u32, 1, 1]);
        }
        for function in [entry].into_iter().chain(hull) {
            let definition = function.item(0).value().and_then(|value| self.definitions.get(&value));
            let function = definition.ok_or("the machine does not run libraries")?.number;
            self.builder.push(Instruction::Call { function });
            if hull.is_some() {
                self.builder.push(Instruction::Barrier);
            }
        }
        Ok(())
    }
}
