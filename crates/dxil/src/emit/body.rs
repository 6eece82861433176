//! Emits the instructions of one function, other than its control flow.

use super::arrays::Home;
use super::buffers::{BufferPlace, load_status};
use super::calls::Convention;
use super::code::{Code, Scalars, arguments};
use super::lanes::HelperFlag;
use super::memory::{Memory, Place};
use super::scalars::register_type;
use super::values::{Instruction, Values, contains, flatten, scalar_count, scalars_before};
use super::{arithmetic, graph, handles, image, lanes, ray};
use crate::analysis::usage::FunctionUsage;
use crate::entry::Signatures;
use crate::ops::DxOp;
use crate::resources::properties_of;
use crate::shader::NodeState;
use hlslc_bitcode::Value;
use hlslc_ir::{self as ir, Constant, Family, Flags, InstId, MatrixOrder, Op, Scalar, Shape, Type, TypeId};

pub struct Body<'a, 'm> {
    pub module: &'m ir::Module,
    pub function: &'m ir::Function,
    pub usage: &'m FunctionUsage,
    pub signatures: &'a Signatures,
    pub code: &'a mut Code<'m>,
    pub memory: &'a mut Memory<'m>,
    pub values: Values,
    pub node: Option<&'a NodeState>,
    pub is_ieee_strict: bool,
    /// Where an exported function writes a result that is a struct or an array.
    pub result_address: Option<Value>,
    helper_flag: Option<HelperFlag>,
    /// For each instruction that gives a pointer, where it is in `places`.
    place_numbers: Vec<u32>,
    places: Vec<Place>,
}

impl<'a, 'm> Body<'a, 'm> {
    pub fn new(
        code: &'a mut Code<'m>,
        memory: &'a mut Memory<'m>,
        (module, function): (&'m ir::Module, &'m ir::Function),
        usage: &'m FunctionUsage,
        signatures: &'a Signatures,
    ) -> Self {
        let (values, place_numbers) = (Values::new(module, function), vec![0; function.insts.len()]);
        let places = vec![Place::Invalid];
        let helper_flag = usage.asks_if_helper.then(|| HelperFlag::new(code)).flatten();
        Self {
            module,
            function,
            usage,
            signatures,
            code,
            memory,
            values,
            node: None,
            is_ieee_strict: false,
            result_address: None,
            helper_flag,
            place_numbers,
            places,
        }
    }

    pub fn set_place(&mut self, inst: InstId, place: Place) {
        self.place_numbers[inst.as_u32() as usize] = self.places.len() as u32;
        self.places.push(place);
    }

    fn place(&mut self, pointer: ir::Value) -> Place {
        match (pointer.as_inst(), self.module.constants.get(pointer)) {
            (Some(inst), _) => self.places[self.place_numbers[inst.as_u32() as usize] as usize].clone(),
            (_, Some(&Constant::Address(global))) => self.memory.global(self.code, global),
            _ => Place::Invalid,
        }
    }

    fn pointee(&self, pointer: ir::Value) -> TypeId {
        self.module.types.pointee(self.module.type_of(self.function, pointer)).unwrap_or(TypeId::VOID)
    }

    fn view(&self, id: InstId) -> Instruction<'_> {
        view(self.module, self.function, &self.values, id)
    }

    pub fn convention(&mut self) -> Convention<'_, 'm> {
        Convention { module: self.module, code: self.code, memory: self.memory }
    }

    pub fn return_value(&mut self, result: ir::Value) {
        self.values.prepare(self.module, &mut self.code.llvm, &[result]);
        let (ty, scalars) = (self.function.result, Scalars::from(self.values.get(result)));
        let passed = match self.result_address {
            Some(address) => {
                self.convention().store(address, ty, &scalars);
                None
            }
            None => result.present().map(|_| self.convention().wrap(ty, &scalars)),
        };
        self.code.llvm.ret(passed);
    }

    /// Ends a block whose end control never reaches. Only a library may say so.
    pub fn end_invocation(&mut self) {
        match self.code.is_library() {
            true => self.code.llvm.unreachable(),
            false => self.code.llvm.ret(None),
        };
    }

    pub fn instruction(&mut self, id: InstId) {
        let (inst, operands) = (&self.function.insts[id], self.function.operands(id));
        self.code.span = inst.span.or(self.code.span);
        self.code.llvm.set_origin(self.code.span.start());
        self.code.is_precise = self.is_ieee_strict || inst.flags.contains(Flags::PRECISE);
        self.values.prepare(self.module, &mut self.code.llvm, operands);
        let types = &self.module.types;
        match inst.op {
            Op::Precise | Op::NonUniform => self.values.alias(id, operands[0], 0, u32::MAX),
            Op::Extract => {
                let skipped = scalars_before(types, self.module.type_of(self.function, operands[0]), inst.immediate);
                self.values.alias(id, operands[0], skipped, scalar_count(types, inst.ty));
            }
            _ if matches!(types[inst.ty], Type::Pointer(_)) => {
                let place = self.pointer(id);
                self.set_place(id, place);
            }
            _ => {
                let mut out = Scalars::new();
                self.compute(id, &mut out);
                self.values.set(id, &out);
            }
        }
    }

    /// Operand `operand` as the 32-bit integer that every index in DXIL is.
    fn index(&mut self, id: InstId, operand: usize) -> Value {
        let inst = self.view(id);
        let (value, scalar) = (inst.value(operand), inst.operand_scalar(operand));
        self.code.convert(value, scalar, if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 })
    }

    fn pointer(&mut self, id: InstId) -> Place {
        let (inst, operands) = (&self.function.insts[id], self.function.operands(id));
        match inst.op {
            Op::Variable => self.variable(id),
            Op::Access => {
                let (base, index) = (self.place(operands[0]), self.index(id, 1));
                let mut place = self.memory.access(self.code, &base, self.pointee(operands[0]), index);
                if let Place::Resource(resource) = &mut place {
                    resource.is_non_uniform |= self.usage.non_uniform.contains(operands[1]);
                }
                place
            }
            Op::BufferContents => {
                let inst = self.view(id);
                let (handle, resource) = (inst.value(0), inst.resource(0));
                match resource.kind.shape() {
                    Shape::NodeRecord => Place::NodeRecords(handle, resource.kind.access() != ir::Access::Read),
                    _ => Place::Buffer(BufferPlace::new(self.code, handle, resource.order)),
                }
            }
            Op::BufferAt => {
                let order = if inst.immediate == 1 { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor };
                let (start, offset) = (BufferPlace::new(self.code, self.view(id).value(0), order), self.index(id, 1));
                Place::Buffer(start.at(self.code, offset))
            }
            Op::TexelAt => {
                let inst = view(self.module, self.function, &self.values, id);
                if matches!(inst.resource(0).kind.shape(), Shape::Texture(dimension) if dimension.is_multisampled()) {
                    self.code.error("DXIL has no atomic operations on multisampled textures");
                }
                let coordinates = [0, 1, 2].map(|axis| inst.scalars(1).get(axis).copied());
                Place::Texel { handle: inst.value(0), coordinates }
            }
            _ => {
                self.unsupported(id, &mut Scalars::new());
                Place::Invalid
            }
        }
    }

    fn variable(&mut self, id: InstId) -> Place {
        let (types, ty) = (&self.module.types, self.pointee(id.into()));
        match types[ty] {
            Type::Resource(query) if query.kind.shape() == Shape::RayQuery && !self.usage.assigns_queries => {
                Place::Query(ray::allocate_query(self.code, query.parameter))
            }
            _ => {
                let place = Place::Array(self.memory.arrays.add(
                    types,
                    ty,
                    Home::Local,
                    !self.usage.indexes_vectors(id.into()),
                ));
                if holds_query(types, ty) {
                    self.memory.for_each_piece(self.code, &place, ty, &mut |memory, code, place, ty| {
                        if let Type::Resource(query) = types[ty]
                            && holds_query(types, ty)
                        {
                            let query = ray::allocate_query(code, query.parameter);
                            memory.store(code, place, ty, &[query]);
                        }
                    });
                }
                place
            }
        }
    }

    fn compute(&mut self, id: InstId, out: &mut Scalars) {
        let takes_pointer = self.function.operands(id).first().is_some_and(|&first| self.is_pointer(first));
        let (inst, code) = (view(self.module, self.function, &self.values, id), &mut *self.code);
        match inst.op.family() {
            Family::Aggregate => arithmetic::aggregate(code, &inst, out),
            Family::Arithmetic => {
                let (scalar, result) = (inst.operand_scalar(0), inst.result_scalar());
                arithmetic::by_component(&inst, out, |it| arithmetic::arithmetic(code, inst.op, scalar, result, it));
            }
            Family::Math => {
                let scalar = inst.operand_scalar(0);
                arithmetic::by_component(&inst, out, |operands| arithmetic::math(code, inst.op, scalar, operands));
            }
            Family::Geometry => arithmetic::geometry(code, &inst, out),
            Family::Wave => lanes::wave(code, &inst, out),
            Family::Barrier => lanes::barrier(code, &inst),
            Family::Image if inst.op == Op::FromHeap => self.handle_from_heap(id, out),
            Family::Image => image::emit(code, &inst, out),
            Family::Pixel if takes_pointer => self.evaluate(id, out),
            Family::Pixel => lanes::pixel(code, &inst, self.helper_flag, out),
            Family::Memory | Family::Atomic => self.transfer(id, out),
            Family::Primitive if inst.op == Op::EmitVertex => {
                _ = code.op(DxOp::EmitStream, arguments![inst.immediate as u8])
            }
            Family::Primitive if inst.op == Op::EndPrimitive => {
                _ = code.op(DxOp::CutStream, arguments![inst.immediate as u8])
            }
            Family::Primitive | Family::RayTracing | Family::RayState | Family::RayQuery | Family::HitObject => {
                self.pipeline(id, out)
            }
            Family::Node if let Some(node) = self.node => graph::emit(code, &inst, node, &mut self.memory.layouts, out),
            Family::Structure if inst.op == Op::CallImport => self.call_import(id, out),
            _ => self.unsupported(id, out),
        }
    }

    fn unsupported(&mut self, id: InstId, out: &mut Scalars) {
        let inst = view(self.module, self.function, &self.values, id);
        self.code.error(format!("'{}' is not available in DXIL", inst.op.name()));
        flatten(self.module, &mut self.code.llvm, inst.ty, &Constant::Zero, out);
    }

    fn handle_from_heap(&mut self, id: InstId, out: &mut Scalars) {
        let Type::Resource(resource) = self.module.types[self.function.insts[id].ty] else { return };
        let mut properties = properties_of(&self.module.types, &mut self.memory.layouts, resource);
        properties.has_counter = self.usage.counters.contains_key(&id.into());
        properties.is_globally_coherent = self.function.insts[id].immediate == 1 && properties.is_writable;
        let (index, is_non_uniform) =
            (self.index(id, 0), self.usage.non_uniform.contains(self.function.operands(id)[0]));
        out.push(handles::from_heap(self.code, index, is_non_uniform, properties));
    }

    /// Loads, stores and atomics.
    fn transfer(&mut self, id: InstId, out: &mut Scalars) {
        let pointer = self.function.operands(id)[0];
        let (place, ty) = (self.place(pointer), self.pointee(pointer));
        let (inst, code) = (view(self.module, self.function, &self.values, id), &mut *self.code);
        match inst.op {
            Op::Load => _ = self.memory.load(code, &place, ty, out),
            Op::LoadWithStatus => {
                let result = self.memory.load(code, &place, ty, out);
                out.push(load_status(code, result));
            }
            Op::Store => self.memory.store(code, &place, ty, inst.scalars(1)),
            _ => {
                let operands: Scalars = (1..inst.operands.len()).map(|operand| inst.value(operand)).collect();
                out.push(self.memory.atomic(code, &place, inst.op, inst.operand_scalar(1), &operands));
            }
        }
    }

    /// The ops that take a pointer to a pixel shader's input.
    fn evaluate(&mut self, id: InstId, out: &mut Scalars) {
        let pointer = self.function.operands(id)[0];
        let (place, ty) = (self.place(pointer), self.pointee(pointer));
        let inst = view(self.module, self.function, &self.values, id);
        self.memory.for_each_piece(self.code, &place, ty, &mut |_, code, place, _| {
            let scalar = inst.result_scalar();
            out.push(match place {
                Place::Stage(input) => input.evaluate(code, self.signatures, inst.op, scalar, inst.scalars(1)),
                _ => {
                    code.error("only a pixel shader's input can be evaluated");
                    code.llvm.zero(register_type(scalar))
                }
            });
        });
    }

    fn is_pointer(&self, value: ir::Value) -> bool {
        matches!(self.module.types[self.module.type_of(self.function, value)], Type::Pointer(_))
    }

    /// The ops of the mesh and ray-tracing stages.
    fn pipeline(&mut self, id: InstId, out: &mut Scalars) {
        let (mut query, mut payload) = (None, None);
        for &operand in self.function.operands(id) {
            if self.is_pointer(operand) {
                let (place, ty) = (self.place(operand), self.pointee(operand));
                match (&place, self.module.types[ty]) {
                    (_, Type::Resource(_)) => {
                        self.memory.load(self.code, &place, ty, out);
                        query = out.pop();
                    }
                    (Place::Record(record), Type::Struct(_)) => payload = Some(record.address(self.code)),
                    _ => {
                        self.code.error("a payload must be a struct");
                        return self.unsupported(id, out);
                    }
                }
            }
        }
        ray::emit(self.code, &view(self.module, self.function, &self.values, id), query, payload, out);
    }

    fn call_import(&mut self, id: InstId, out: &mut Scalars) {
        let operands = self.function.operands(id);
        let Some(&Constant::Text(name)) = self.module.constants.get(operands[0]) else { return };
        let argument = |&it| (self.module.type_of(self.function, it), self.values.get(it).into(), self.place(it));
        let arguments: Vec<_> = operands[1..].iter().map(argument).collect();
        let result = self.function.insts[id].ty;
        self.convention().call(name, result, &arguments, out);
    }
}

fn view<'v>(module: &'v ir::Module, function: &'v ir::Function, values: &'v Values, id: InstId) -> Instruction<'v> {
    let inst = &function.insts[id];
    let operands = function.list(inst.operands);
    Instruction { op: inst.op, ty: inst.ty, immediate: inst.immediate, operands, module, function, values }
}

fn holds_query(types: &ir::Types, ty: TypeId) -> bool {
    contains(types, ty, |shape| shape == Shape::RayQuery)
}
