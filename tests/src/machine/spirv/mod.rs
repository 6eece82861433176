//! Translates a SPIR-V module, which must be valid.
//!
//! Each file here takes one kind of instruction, and gives none for an instruction that it does not know.

mod arithmetic;
mod control;
mod debug;
mod extended;
mod image;
mod lanes;
mod memory;
mod types;

use rustc_hash::FxHashMap;
use spirv::{ExecutionMode, ExecutionModel, Op, StorageClass};

use super::builder::Builder;
use super::program::{Exit, Function, Instruction, Program, Register};
use super::value::{BOOL, Scalar};
use crate::Result;
use types::{Id, Layout, Type, Types};

#[derive(Clone, Default)]
struct Value {
    ty: Id,
    registers: Vec<Register>,
    /// Of what a pointer points to.
    layout: Layout,
    /// The variable indices that chose the descriptors which the value comes from.
    descriptor_indices: Vec<Register>,
}

struct Definition {
    number: usize,
    parameters: Vec<Register>,
    result: Vec<Register>,
}

/// An opcode and its operands.
type Line<'a> = (Op, &'a [u32]);

struct Translator {
    builder: Builder,
    types: Types,
    values: Vec<Value>,
    definitions: FxHashMap<Id, Definition>,
    stage: ExecutionModel,
    entry_point: Id,
    /// The id of `GLSL.std.450`. Any other set holds debug information.
    math_set: Id,
    /// The thread's own copy of each output variable, and the name under which it is written out.
    outputs: Vec<(Id, Register)>,
    debug: debug::DebugInfo,
}

pub fn translate(module: &[u8], for_debugger: bool) -> Result<Program> {
    const HEADER_WORDS: usize = 5;
    let words: Vec<_> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (header, mut rest) = words.split_at_checked(HEADER_WORDS).ok_or("the module has no header")?;
    let mut lines = Vec::new();
    while let Some(&first) = rest.first() {
        let words = rest.split_off(..(first as usize >> 16).max(1)).ok_or("the module is cut short")?;
        lines.push((Op::from_u32(first & 0xffff).ok_or("the module has an unknown opcode")?, &words[1..]));
    }
    let mut translator = Translator {
        builder: Builder::new(),
        types: Types::default(),
        values: vec![Value::default(); header[3] as usize],
        definitions: FxHashMap::default(),
        stage: ExecutionModel::GLCompute,
        entry_point: 0,
        math_set: 0,
        outputs: Vec::new(),
        debug: Default::default(),
    };
    let (globals, bodies) = lines.split_at(lines.iter().take_while(|line| line.0 != Op::Function).count());
    if for_debugger {
        translator.debug = debug::DebugInfo::of(globals);
    }
    for &(op, operands) in globals {
        translator.note(op, operands);
        if translator.declaration(op, operands).is_none() {
            translator.instruction(op, operands)?;
        }
    }
    let bodies: Vec<_> = bodies.split_inclusive(|line| line.0 == Op::FunctionEnd).collect();
    bodies.iter().for_each(|body| translator.declare_function(body));
    translator.call_entry_point()?;
    for body in bodies {
        let function = translator.function(body)?;
        translator.builder.program.functions.push(function);
    }
    Ok(translator.builder.program)
}

impl Translator {
    fn value(&self, id: Id) -> &Value {
        &self.values[id as usize]
    }

    fn registers(&self, id: Id) -> Vec<Register> {
        self.value(id).registers.clone()
    }

    /// The first register of a value.
    fn scalar(&self, id: Id) -> Register {
        self.value(id).registers[0]
    }

    /// The type of a value's components.
    fn component_type(&self, id: Id) -> Scalar {
        self.types.scalars(self.value(id).ty)[0]
    }

    fn number(&self, id: Id) -> Option<u32> {
        Some(self.builder.constant_value(self.scalar(id))? as u32)
    }

    fn define(&mut self, ty: Id, id: Id, registers: Vec<Register>) {
        self.values[id as usize] = Value { ty, registers, ..Value::default() };
    }

    fn declaration(&mut self, op: Op, operands: &[u32]) -> Option<()> {
        match (op, operands) {
            (Op::EntryPoint, &[stage, function, ..]) => {
                self.stage = ExecutionModel::from_u32(stage)?;
                self.entry_point = function;
            }
            (Op::ExecutionMode, &[_, mode, ref literals @ ..]) => {
                let size = &mut self.builder.program.group_size;
                match (ExecutionMode::from_u32(mode)?, self.stage, literals) {
                    (ExecutionMode::LocalSize, _, &[x, y, z]) => *size = Some([x, y, z]),
                    (ExecutionMode::OutputVertices, ExecutionModel::TessellationControl, &[count])
                    | (ExecutionMode::Invocations, _, &[count]) => *size = Some([count, 1, 1]),
                    _ => {}
                }
            }
            (Op::ExtInstImport, &[id, name, ..]) if name.to_le_bytes() == *b"GLSL" => self.math_set = id,
            (Op::Decorate, &[id, decoration, ref literals @ ..]) => {
                self.types.decorations.insert((id, None, decoration), literals.first().copied().unwrap_or(0));
            }
            (Op::MemberDecorate, &[id, member, decoration, ref literals @ ..]) => {
                self.types.decorations.insert((id, Some(member), decoration), literals.first().copied().unwrap_or(0));
            }
            (Op::Constant | Op::SpecConstant, &[ty, id, ref words @ ..]) => {
                let bits = words.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word));
                let register = self.builder.constant(bits & self.types.scalars(ty)[0].mask());
                self.define(ty, id, vec![register]);
            }
            (Op::ConstantTrue | Op::SpecConstantTrue, &[ty, id]) => {
                let register = self.builder.constant(1u32);
                self.define(ty, id, vec![register]);
            }
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, &[ty, id]) => {
                self.define(ty, id, vec![Register::ZERO; self.types.size(ty) as usize]);
            }
            (Op::SpecConstantOp, &[ty, id, op, ref rest @ ..]) => {
                self.instruction(Op::from_u32(op)?, &[&[ty, id], rest].concat()).ok()?;
            }
            (Op::Capability | Op::Extension | Op::ExtInstImport | Op::MemoryModel | Op::TypeForwardPointer, _)
            | (Op::Source | Op::SourceContinued | Op::String | Op::Name | Op::MemberName | Op::ModuleProcessed, _)
            | (Op::DecorateId | Op::DecorateString | Op::MemberDecorateString, _) => {}
            (_, &[id, ref rest @ ..]) => {
                let ty = self.declared_type(op, rest)?;
                self.types.by_id.insert(id, ty);
            }
            _ => return None,
        }
        Some(())
    }

    fn declared_type(&self, op: Op, operands: &[u32]) -> Option<Type> {
        Some(match (op, operands) {
            (Op::TypeVoid | Op::TypeFunction, _) => Type::Void,
            (Op::TypeBool, _) => Type::Scalar(BOOL),
            (Op::TypeInt, &[width, _]) => Type::Scalar(Scalar::Int(width)),
            (Op::TypeFloat, [16]) => Type::Scalar(Scalar::Half),
            (Op::TypeFloat, [32]) => Type::Scalar(Scalar::Float),
            (Op::TypeFloat, [64]) => Type::Scalar(Scalar::Double),
            (Op::TypeVector, &[component, count]) => Type::Vector(component, count),
            (Op::TypeMatrix, &[column, count]) => Type::Matrix(column, count),
            (Op::TypeArray, &[element, length]) => Type::Array(element, Some(self.number(length)?)),
            (Op::TypeRuntimeArray, &[element]) => Type::Array(element, None),
            (Op::TypeStruct, members) => Type::Struct(members.to_vec()),
            (Op::TypePointer, &[class, pointee]) => Type::Pointer(StorageClass::from_u32(class)?, pointee),
            (Op::TypeImage | Op::TypeSampler | Op::TypeAccelerationStructureKHR, _) => Type::Resource,
            (Op::TypeSampledImage, _) => Type::SampledImage,
            (Op::TypeRayQueryKHR, _) => Type::RayQuery,
            _ => return None,
        })
    }

    fn call_entry_point(&mut self) -> Result {
        let function = self.definitions.get(&self.entry_point).ok_or("the module has no entry point")?.number;
        self.builder.push(Instruction::Call { function });
        if self.stage != ExecutionModel::Geometry {
            self.write_outputs();
        }
        let start = self.builder.finish_block(Exit::Return);
        self.builder.program.functions.push(Function { blocks: vec![start] });
        Ok(())
    }

    /// An instruction that does not end a block.
    fn instruction(&mut self, op: Op, operands: &[u32]) -> Result {
        if self.effect(op, operands).is_some() || self.memory_instruction(op, operands).is_some() {
            return Ok(());
        }
        let unknown = || format!("the machine lacks this form of Op{op:?}");
        let &[ty, id, ref rest @ ..] = operands else { return Err(unknown().into()) };
        let translations = [Self::composite, Self::arithmetic, Self::extended, Self::image, Self::across_lanes];
        let registers =
            translations.into_iter().find_map(|translate| translate(self, op, ty, rest)).ok_or_else(unknown)?;
        self.define(ty, id, registers);
        if matches!(op, Op::SampledImage | Op::Image | Op::ImageTexelPointer) {
            let sources = rest.iter().map(|&source| self.value(source).descriptor_indices.clone());
            self.values[id as usize].descriptor_indices = sources.flatten().collect();
        }
        Ok(())
    }

    /// An instruction that has no result.
    fn effect(&mut self, op: Op, operands: &[u32]) -> Option<()> {
        match (op, operands) {
            (Op::Nop | Op::Line | Op::NoLine | Op::MemoryBarrier, _) => {}
            (Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT, _) => {}
            (Op::ControlBarrier, _) => self.builder.push(Instruction::Barrier),
            (Op::DemoteToHelperInvocation, _) => self.discard(),
            (Op::ImageWrite, &[image, coordinates, texel, ref rest @ ..]) => {
                self.write_texel(image, coordinates, texel, rest)
            }
            (
                Op::EmitVertex
                | Op::EmitStreamVertex
                | Op::EndPrimitive
                | Op::EndStreamPrimitive
                | Op::SetMeshOutputsEXT,
                _,
            ) => {
                if matches!(op, Op::EmitVertex | Op::EmitStreamVertex) {
                    self.write_outputs();
                }
                self.event(op, operands);
            }
            (Op::RayQueryInitializeKHR | Op::RayQueryTerminateKHR, _)
            | (Op::RayQueryConfirmIntersectionKHR | Op::RayQueryGenerateIntersectionKHR, _) => {
                self.query_step(op, operands, &[]);
            }
            _ => return None,
        }
        Some(())
    }

    fn event(&mut self, op: Op, operands: &[Id]) {
        let operands: Vec<_> = operands.iter().map(|&id| self.scalar(id)).collect();
        self.builder.event(op as u64, &operands);
    }

    fn discard(&mut self) {
        let condition = self.builder.constant(1u32);
        self.builder.push(Instruction::Discard { condition });
    }
}
