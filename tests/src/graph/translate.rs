//! Rewrites the nodes of `SPV_AMDX_shader_enqueue` as compute shaders, and reads how they are connected.
//!
//! Each type of payload array gets a storage buffer of batches:
//!
//! ```text
//! struct Batch { uint count; uint node_index; uint is_enqueued; Record records[8]; };
//! ```
//!
//! A node's input is the first batch of its buffer. An allocation takes the batch of its thread or of its group along
//! x, so each may allocate once from each output in a launch.

use rspirv::binary::{Assemble, Consumer, ParseAction};
use rspirv::dr::{Builder, Instruction, Loader, Module, ModuleHeader, Operand};
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, Scope, StorageClass};

use crate::Result;

pub const HEADER_BYTES: usize = 16;
/// Room for any record of a test.
pub const RECORD_BYTES: usize = 64;
const RECORDS: usize = 8;
pub const BATCH_BYTES: usize = HEADER_BYTES + RECORDS * RECORD_BYTES;
/// Above those of all registers.
const FIRST_BINDING: u32 = 600;

// The members of a batch.
const COUNT: u32 = 0;
const NODE_INDEX: u32 = 1;
const IS_ENQUEUED: u32 = 2;
const ARRAY: u32 = 3;

type Id = u32;

pub struct Port {
    pub binding: u32,
    /// Empty for an input.
    pub receiver: String,
    pub base_index: u32,
    pub most_records: u32,
}

pub enum Grid {
    Fixed([u32; 3]),
    InRecord { offset: usize, axes: usize },
}

pub struct Node {
    pub entry: String,
    pub index: u32,
    pub grid: Grid,
    pub input: Option<Port>,
    pub outputs: Vec<Port>,
}

fn id(instruction: &Instruction, position: usize) -> Id {
    instruction.operands[position].id_ref_any().expect("the operand is an id")
}

/// Answers questions about the module as it was compiled.
struct Graph<'a>(&'a Module);

impl Graph<'_> {
    fn definition(&self, id: Id) -> &Instruction {
        self.0.all_inst_iter().find(|it| it.result_id == Some(id)).expect("a valid module defines its ids")
    }

    fn number(&self, constant: Id) -> u32 {
        self.definition(constant).operands[0].unwrap_literal_bit32()
    }

    /// The type of payload array that a pointer leads to.
    fn array_behind(&self, pointer: Id) -> Id {
        id(self.definition(self.definition(pointer).result_type.expect("a pointer has a type")), 1)
    }

    fn decoration(&self, target: Id, decoration: Decoration) -> Option<Id> {
        let head = [Operand::IdRef(target), Operand::Decoration(decoration)];
        self.0.annotations.iter().find(|it| it.operands.starts_with(&head)).map(|it| id(it, 2))
    }

    fn mode(&self, function: Id, mode: ExecutionMode) -> Option<Vec<u32>> {
        let head = [Operand::IdRef(function), Operand::ExecutionMode(mode)];
        let found = self.0.execution_modes.iter().find(|it| it.operands.starts_with(&head))?;
        Some((2..found.operands.len()).map(|position| self.number(id(found, position))).collect())
    }

    fn port(&self, array: Id) -> Port {
        let name = self.decoration(array, Decoration::PayloadNodeNameAMDX);
        let number = |decoration| self.decoration(array, decoration).map_or(0, |constant| self.number(constant));
        Port {
            binding: FIRST_BINDING + array,
            receiver: name.map_or("", |name| self.definition(name).operands[0].unwrap_literal_string()).to_owned(),
            base_index: number(Decoration::PayloadNodeBaseIndexAMDX),
            most_records: number(Decoration::NodeMaxPayloadsAMDX),
        }
    }

    /// The variable that is an entry point's input.
    fn input(&self, entry: &Instruction) -> Option<Id> {
        let is_payload = |&id: &Id| self.definition(id).operands[0] == StorageClass::NodePayloadAMDX.into();
        (3..entry.operands.len()).map(|position| id(entry, position)).find(is_payload)
    }

    fn grid_in_record(&self, array: Id) -> Option<Grid> {
        let record = self.definition(array).operands[0].clone();
        let of_record = || self.0.annotations.iter().filter(|it| it.operands[0] == record && it.operands.len() > 2);
        let member =
            &of_record().find(|it| it.operands[2] == Decoration::PayloadDispatchIndirectAMDX.into())?.operands[1];
        let offset = of_record().find(|it| it.operands[1] == *member && it.operands[2] == Decoration::Offset.into())?;
        let ty = self.definition(id(self.definition(record.unwrap_id_ref()), member.unwrap_literal_bit32() as usize));
        let axes = if ty.class.opcode == Op::TypeVector { ty.operands[1].unwrap_literal_bit32() } else { 1 };
        Some(Grid::InRecord { offset: offset.operands[3].unwrap_literal_bit32() as usize, axes: axes as usize })
    }

    fn node(&self, entry: &Instruction) -> Result<Node> {
        let function = id(entry, 1);
        let input = self.input(entry).map(|variable| self.array_behind(variable));
        let grid = match self.mode(function, ExecutionMode::StaticNumWorkgroupsAMDX).as_deref() {
            Some(&[x, y, z]) => Grid::Fixed([x, y, z]),
            _ if self.mode(function, ExecutionMode::CoalescingAMDX).is_some() => Grid::Fixed([1; 3]),
            _ => input.and_then(|array| self.grid_in_record(array)).ok_or("a broadcasting node has no grid")?,
        };
        let code = self.0.functions.iter().filter(|it| it.def_id() == Some(function)).flat_map(|it| it.all_inst_iter());
        let allocations = code.filter(|it| it.class.opcode == Op::AllocateNodePayloadsAMDX);
        let mut outputs: Vec<_> = allocations.filter_map(|it| Some(self.array_behind(it.result_id?))).collect();
        outputs.sort_unstable();
        outputs.dedup();
        Ok(Node {
            entry: entry.operands[2].unwrap_literal_string().to_owned(),
            index: self.mode(function, ExecutionMode::ShaderIndexAMDX).ok_or("a node has no index")?[0],
            grid,
            input: input.map(|array| self.port(array)),
            outputs: outputs.into_iter().map(|array| self.port(array)).collect(),
        })
    }
}

struct Translator<'a> {
    graph: Graph<'a>,
    /// Holds the new module's declarations, and gives ids.
    builder: Builder,
    uint: Id,
    /// The buffer for each type of payload array.
    buffers: FxHashMap<Id, Id>,
    /// The variables that number the thread and the group.
    thread: Id,
    group: Id,
    /// For each pointer to records, its buffer and the index of its batch.
    batches: FxHashMap<Id, [Id; 2]>,
    /// The block that is being rewritten.
    code: Vec<Instruction>,
}

/// rspirv's loader refuses two instructions, which this one sets aside.
#[derive(Default)]
struct NodeLoader {
    loader: Loader,
    modes: Vec<Instruction>,
    strings: Vec<Instruction>,
}

impl Consumer for NodeLoader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        match instruction.class.opcode {
            Op::ExecutionModeId => self.modes.push(instruction),
            Op::ConstantStringAMDX => self.strings.push(instruction),
            _ => return self.loader.consume_instruction(instruction),
        }
        ParseAction::Continue
    }
}

fn load(words: &[u32]) -> Result<Module> {
    let mut consumer = NodeLoader::default();
    rspirv::binary::parse_words(words, &mut consumer).map_err(|error| error.to_string())?;
    let mut module = consumer.loader.module();
    module.execution_modes.extend(consumer.modes);
    module.types_global_values.extend(consumer.strings);
    Ok(module)
}

/// The new module, in which every node is a compute shader.
pub fn to_compute(words: &[u32]) -> Result<(Vec<u32>, Vec<Node>)> {
    let original = load(words)?;
    let graph = Graph(&original);
    let nodes = original.entry_points.iter().map(|entry| graph.node(entry)).collect::<Result<_>>()?;

    let mut module = original.clone();
    let is_of_extension = |operand: &Operand| operand.required_capabilities() == [Capability::ShaderEnqueueAMDX];
    for section in [&mut module.execution_modes, &mut module.annotations] {
        section.retain(|instruction| !instruction.operands.iter().any(is_of_extension));
    }
    module.capabilities.retain(|it| it.operands[0] != Capability::ShaderEnqueueAMDX.into());
    module.extensions.retain(|it| it.operands[0].unwrap_literal_string() != "SPV_AMDX_shader_enqueue");
    module.debug_names.clear();
    let functions = std::mem::take(&mut module.functions);

    let mut translator = Translator::new(graph, module);
    translator.declarations();
    for mut function in functions {
        translator.function(&mut function)?;
        translator.builder.module_mut().functions.push(function);
    }
    Ok((translator.builder.module().assemble(), nodes))
}

impl<'a> Translator<'a> {
    fn new(graph: Graph<'a>, module: Module) -> Self {
        let mut builder = Builder::new_from_module(module);
        let uint = builder.type_int(32, 0);
        let uint3 = builder.type_vector(uint, 3);
        let pointer = builder.type_pointer(None, StorageClass::Input, uint3);
        let [thread, group] = [BuiltIn::GlobalInvocationId, BuiltIn::WorkgroupId].map(|built_in| {
            let variable = builder.variable(pointer, None, StorageClass::Input, None);
            builder.decorate(variable, Decoration::BuiltIn, [built_in.into()]);
            variable
        });
        Self { graph, builder, uint, buffers: <_>::default(), thread, group, batches: <_>::default(), code: Vec::new() }
    }

    fn declarations(&mut self) {
        for mut declaration in std::mem::take(&mut self.builder.module_mut().types_global_values) {
            let is_payload = declaration.operands.first() == Some(&StorageClass::NodePayloadAMDX.into());
            match (declaration.class.opcode, declaration.result_id) {
                (Op::ConstantStringAMDX, _) => {}
                (Op::Variable, _) if is_payload => {}
                (Op::TypeNodePayloadArrayAMDX, Some(array)) => self.declare_buffer(array, id(&declaration, 0)),
                _ => {
                    if is_payload {
                        declaration.operands[0] = StorageClass::StorageBuffer.into();
                    }
                    self.builder.module_mut().types_global_values.push(declaration);
                }
            }
        }
    }

    fn declare_buffer(&mut self, array: Id, record: Id) {
        let builder = &mut self.builder;
        let length = builder.constant_bit32(self.uint, RECORDS as u32);
        builder.type_array_id(Some(array), record, length);
        builder.decorate(array, Decoration::ArrayStride, [(RECORD_BYTES as u32).into()]);
        let batch = builder.type_struct([self.uint, self.uint, self.uint, array]);
        for (member, offset) in [(COUNT, 0), (NODE_INDEX, 4), (IS_ENQUEUED, 8), (ARRAY, HEADER_BYTES as u32)] {
            builder.member_decorate(batch, member, Decoration::Offset, [offset.into()]);
        }
        let batches = builder.type_runtime_array(batch);
        builder.decorate(batches, Decoration::ArrayStride, [(BATCH_BYTES as u32).into()]);
        let block = builder.type_struct([batches]);
        builder.member_decorate(block, 0, Decoration::Offset, [0u32.into()]);
        builder.decorate(block, Decoration::Block, []);
        let pointer = builder.type_pointer(None, StorageClass::StorageBuffer, block);
        let variable = builder.variable(pointer, None, StorageClass::StorageBuffer, None);
        builder.decorate(variable, Decoration::DescriptorSet, [0u32.into()]);
        builder.decorate(variable, Decoration::Binding, [(FIRST_BINDING + array).into()]);
        self.buffers.insert(array, variable);
    }

    fn function(&mut self, function: &mut rspirv::dr::Function) -> Result {
        let module = self.graph.0;
        let entry = module.entry_points.iter().position(|entry| Some(id(entry, 1)) == function.def_id());
        let mut input = entry.and_then(|entry| self.graph.input(&module.entry_points[entry]));
        if let Some(entry) = entry {
            let interface = &mut self.builder.module_mut().entry_points[entry].operands;
            interface.retain(|operand| input.is_none_or(|input| *operand != Operand::IdRef(input)));
            interface
                .extend([self.thread, self.group].iter().chain(self.buffers.values()).map(|&id| Operand::IdRef(id)));
        }
        for block in &mut function.blocks {
            for instruction in std::mem::take(&mut block.instructions) {
                if instruction.class.opcode != Op::Variable
                    && let Some(input) = input.take()
                {
                    let first = self.constant(0);
                    self.point_to_batch(input, first);
                }
                self.instruction(instruction)?;
            }
            block.instructions = std::mem::take(&mut self.code);
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: Instruction) -> Result {
        match (instruction.class.opcode, instruction.result_id) {
            (Op::AllocateNodePayloadsAMDX, Some(records)) => {
                let is_per_thread = self.graph.number(id(&instruction, 0)) == Scope::Invocation as u32;
                let pointer = self.builder.type_pointer(None, StorageClass::Input, self.uint);
                let operands = [if is_per_thread { self.thread } else { self.group }, self.constant(0)];
                let x = self.emit(Op::AccessChain, pointer, None, &operands);
                let batch = self.emit(Op::Load, self.uint, None, &[x]);
                self.point_to_batch(records, batch);
                self.store(records, COUNT, id(&instruction, 1));
                self.store(records, NODE_INDEX, id(&instruction, 2));
            }
            (Op::EnqueueNodePayloadsAMDX, _) => {
                let yes = self.constant(1);
                self.store(id(&instruction, 0), IS_ENQUEUED, yes);
            }
            (Op::NodePayloadArrayLengthAMDX, result) => {
                let count = self.word(id(&instruction, 0), COUNT);
                self.emit(Op::Load, self.uint, result, &[count]);
            }
            (op @ (Op::IsNodePayloadValidAMDX | Op::FinishWritingNodePayloadAMDX), _) => {
                return Err(format!("the harness cannot run Op{op:?}").into());
            }
            _ => self.code.push(instruction),
        }
        Ok(())
    }

    /// Defines `records`, which keeps its id, as the array of one batch.
    fn point_to_batch(&mut self, records: Id, batch: Id) {
        let buffer = self.buffers[&self.graph.array_behind(records)];
        self.batches.insert(records, [buffer, batch]);
        let ty = self.graph.definition(records).result_type.expect("a pointer has a type");
        let operands = [buffer, self.constant(0), batch, self.constant(ARRAY)];
        self.emit(Op::AccessChain, ty, Some(records), &operands);
    }

    /// A pointer to a word of the batch that holds `records`.
    fn word(&mut self, records: Id, member: u32) -> Id {
        let [buffer, batch] = self.batches[&records];
        let ty = self.builder.type_pointer(None, StorageClass::StorageBuffer, self.uint);
        let operands = [buffer, self.constant(0), batch, self.constant(member)];
        self.emit(Op::AccessChain, ty, None, &operands)
    }

    fn store(&mut self, records: Id, member: u32, value: Id) {
        let operands = [self.word(records, member), value].map(Operand::IdRef);
        self.code.push(Instruction::new(Op::Store, None, None, operands.to_vec()));
    }

    fn constant(&mut self, number: u32) -> Id {
        self.builder.constant_bit32(self.uint, number)
    }

    fn emit(&mut self, op: Op, ty: Id, result: Option<Id>, operands: &[Id]) -> Id {
        let result = result.unwrap_or_else(|| self.builder.id());
        self.code.push(Instruction::new(
            op,
            Some(ty),
            Some(result),
            operands.iter().copied().map(Operand::IdRef).collect(),
        ));
        result
    }
}
