//! The state of the function that is being written, and the ops that need more of it than their operands' scalars.

use super::arguments::Arguments;
use super::arrays::Home;
use super::buffers::BufferPlace;
use super::calls::{Convention, Functions, Passed, parameter_orders};
use super::code::{Code, Scalars, Source};
use super::instruction::Instruction;
use super::memory::{Memory, Place};
use super::ray::{self, RayInstruction};
use super::values::Values;
use super::{handles, image, linear_algebra, select};
use crate::analysis::usage::FunctionUsage;
use crate::ops::DxOp;
use crate::pointer::pointee;
use crate::resources::properties_of;
use crate::shader::NodeState;
use crate::values::contains;
use hlslc_bitcode::Value;
use hlslc_ir::{self as ir, Constant, Flags, FunctionId, InstId, MatrixOrder, Scalar, Shape, Type, TypeId, family};
use smallvec::smallvec;

pub struct Body<'a, 'm> {
    pub module: &'m ir::Module,
    pub function: &'m ir::Function,
    pub usage: &'m FunctionUsage,
    pub code: &'a mut Code,
    pub memory: &'a mut Memory<'m>,
    pub functions: &'a mut Functions,
    pub values: Values,
    pub node: Option<&'a NodeState>,
    pub is_ieee_strict: bool,
    /// Where the function writes a result that it cannot return.
    pub result_place: Option<Place>,
    /// For each instruction that gives a pointer, where it is in `places`.
    place_numbers: Vec<u32>,
    places: Vec<Place>,
}

impl<'a, 'm> Body<'a, 'm> {
    pub fn new(code: &'a mut Code, memory: &'a mut Memory<'m>, functions: &'a mut Functions, id: FunctionId) -> Self {
        let module = memory.module;
        let function = &module.functions[id];
        Self {
            module,
            function,
            usage: &memory.usage.functions[&id],
            code,
            memory,
            functions,
            values: Values::new(module, function),
            node: None,
            is_ieee_strict: false,
            result_place: None,
            place_numbers: vec![0; function.insts.len()],
            places: Vec::new(),
        }
    }

    pub fn set_place(&mut self, inst: InstId, place: Place) {
        self.place_numbers[inst.as_u32() as usize] = self.places.len() as u32;
        self.places.push(place);
    }

    /// Where a pointer points, and the type of what is there.
    pub fn place(&mut self, pointer: ir::Value) -> (Place, TypeId) {
        let place = match (pointer.as_inst(), self.module.constants.get(pointer)) {
            (Some(inst), _) => self.places[self.place_numbers[inst.as_u32() as usize] as usize].clone(),
            (_, Some(&Constant::Address(global))) => self.memory.global(self.code, global),
            _ => unreachable!("a constant pointer is the address of a global"),
        };
        (place, pointee(self.module, self.function, pointer))
    }

    /// The place of an instruction's first operand.
    fn target(&mut self, id: InstId) -> (Place, TypeId) {
        self.place(self.function.operands(id)[0])
    }

    fn is_pointer(&self, value: ir::Value) -> bool {
        matches!(self.module.types[self.module.type_of(self.function, value)], Type::Pointer(_))
    }

    fn view(&self, id: InstId) -> Instruction<'_> {
        Instruction::new(self.module, self.function, &self.values, id)
    }

    pub fn convention(&mut self) -> Convention<'_, 'm> {
        Convention { code: self.code, memory: self.memory, orders: &[] }
    }

    pub fn instruction(&mut self, id: InstId) {
        let inst = &self.function.insts[id];
        self.code.source = Source {
            span: inst.span.or(self.code.source.span),
            is_precise: self.is_ieee_strict || inst.flags.contains(Flags::PRECISE),
            availability: self.code.is_library().then(|| select::recorded_availability(self.module, self.function, id)),
        };
        self.values.prepare(self.module, &mut self.code.llvm, self.function.operands(id));
        let scalars = select::write(self, id);
        self.values.set(id, &scalars);
    }

    pub fn return_value(&mut self, result: ir::Value) {
        self.values.prepare(self.module, &mut self.code.llvm, &[result]);
        let ty = self.function.result;
        let scalars = Scalars::from(self.values.get(result));
        if let Some(place) = &self.result_place {
            self.memory.store(self.code, place, ty, &scalars);
            self.code.llvm.ret(None);
        } else if ty == TypeId::VOID {
            self.code.llvm.ret(None);
        } else {
            let returned = self.convention().wrap(ty, &scalars);
            let ret = self.code.llvm.ret(Some(returned));
            self.code.using(returned, ret);
        }
    }

    /// Ends a block whose end control never reaches. Only a library may say so.
    pub fn end_invocation(&mut self) {
        if self.code.is_library() {
            self.code.llvm.unreachable();
        } else if self.function.result == TypeId::VOID || self.result_place.is_some() {
            self.code.llvm.ret(None);
        } else {
            let result = self.function.result;
            let ty = self.convention().returned_type(result);
            let zero = self.code.llvm.zero(ty);
            self.code.llvm.ret(Some(zero));
        }
    }

    /// An operand as the 32-bit integer that every index in DXIL is.
    fn index(&mut self, id: InstId, operand: usize) -> Value {
        let inst = self.view(id);
        let value = inst.value(operand);
        let scalar = inst.operand_scalar(operand);
        self.code.convert(value, scalar, if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 })
    }

    pub fn variable(&mut self, id: InstId) -> Place {
        let types = &self.module.types;
        let ty = pointee(self.module, self.function, id.into());
        let holds_query = |ty| contains(types, ty, |shape| shape == Shape::RayQuery);
        if let Type::Resource(query) = types[ty]
            && holds_query(ty)
            && !self.usage.assigns_queries
        {
            return Place::Query(ray::allocate_query(self.code, query.parameter));
        }
        let splits_vectors = !self.usage.indexes_vectors(id.into());
        let place = Place::Array(self.memory.arrays.add(&mut self.code.llvm, types, ty, Home::Local, splits_vectors));
        if holds_query(ty) {
            self.memory.for_each_piece(self.code, &place, ty, &mut |memory, code, place, ty| {
                if let Type::Resource(query) = types[ty]
                    && holds_query(ty)
                {
                    let query = ray::allocate_query(code, query.parameter);
                    memory.store(code, place, ty, &[query]);
                }
            });
        }
        place
    }

    pub fn access(&mut self, id: InstId) -> Place {
        let (base, ty) = self.target(id);
        let index = self.index(id, 1);
        let mut place = self.memory.access(self.code, &base, ty, index);
        if let Place::Resource(resource) = &mut place {
            resource.is_non_uniform |= self.usage.non_uniform.contains(self.function.operands(id)[1]);
        }
        place
    }

    pub fn buffer_contents(&mut self, id: InstId) -> Place {
        let inst = self.view(id);
        let buffer = inst.resource(0);
        match buffer.kind.shape() {
            Shape::NodeRecord => Place::NodeRecords(inst.value(0)),
            _ => {
                let order = if inst.immediate == ir::LOADED_MATRICES { MatrixOrder::RowMajor } else { buffer.order };
                Place::Buffer(BufferPlace::new(self.code, inst.value(0), order))
            }
        }
    }

    pub fn buffer_at(&mut self, id: InstId) -> Place {
        let inst = self.view(id);
        let order = if inst.immediate == 1 { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor };
        let start = BufferPlace::new(self.code, inst.value(0), order);
        let offset = self.index(id, 1);
        Place::Buffer(start.at(self.code, offset))
    }

    pub fn texel_at(&mut self, id: InstId) -> Place {
        let [texture, position, _] = self.view(id).operands();
        Place::Texel { handle: texture[0], coordinates: [0, 1, 2].map(|axis| position.get(axis).copied()) }
    }

    pub fn load(&mut self, id: InstId) -> Scalars {
        let (place, ty) = self.target(id);
        self.memory.load(self.code, &place, ty)
    }

    pub fn load_with_status(&mut self, id: InstId) -> Scalars {
        let (place, ty) = self.target(id);
        let mut scalars = Scalars::new();
        let status = match self.memory.load_into(self.code, &place, ty, &mut scalars) {
            Some(last_load) => image::status(self.code, last_load),
            // What takes no memory is resident.
            None => self.code.llvm.i32(1),
        };
        scalars.push(status);
        scalars
    }

    pub fn store(&mut self, id: InstId) -> Scalars {
        let (place, ty) = self.target(id);
        self.memory.store(self.code, &place, ty, self.values.get(self.function.operands(id)[1]));
        Scalars::new()
    }

    pub fn atomic(&mut self, op: family::Atomic, id: InstId) -> Scalars {
        let (place, _) = self.target(id);
        let inst = Instruction::new(self.module, self.function, &self.values, id);
        smallvec![self.memory.atomic(self.code, &place, op, inst.operand_scalar(1), &inst.all_scalars())]
    }

    pub fn handle_from_heap(&mut self, id: InstId) -> Scalars {
        let inst = &self.function.insts[id];
        let Type::Resource(resource) = self.module.types[inst.ty] else { unreachable!("a heap holds resources") };
        let mut properties = properties_of(&self.module.types, &mut self.memory.layouts, resource);
        properties.has_counter = self.usage.counters.contains(&id.into());
        properties.set_coherence(inst.immediate == 1, inst.immediate == 2 && self.code.has_model(9));
        let is_non_uniform = self.usage.non_uniform.contains(self.function.operands(id)[0]);
        let index = self.index(id, 0);
        smallvec![handles::from_heap(self.code, index, is_non_uniform, properties)]
    }

    /// Reads a scalar of a pixel shader's input somewhere else than where the pixel does.
    pub fn evaluate(&mut self, op: DxOp, id: InstId) -> Scalars {
        let (Place::Stage(input), _) = self.target(id) else { unreachable!("only an input is evaluated") };
        let inst = Instruction::new(self.module, self.function, &self.values, id);
        let mut at = Arguments::default();
        if op == DxOp::AttributeAtVertex {
            at.push(self.code.constant(inst.value(1)).expect("the vertex is a constant") as u8);
        } else {
            at.extend(&inst.all_scalars());
        }
        smallvec![input.read(self.code, op, inst.result_scalar(), &at)]
    }

    /// Has `write` write an instruction whose pointers are to a ray query or to a payload.
    pub fn with_objects(&mut self, id: InstId, write: impl FnOnce(&mut Code, &RayInstruction) -> Scalars) -> Scalars {
        let mut query = None;
        let mut payload = None;
        for &operand in self.function.operands(id) {
            if self.is_pointer(operand) {
                match self.place(operand) {
                    (Place::Record(record), _) => payload = Some(record.address(self.code)),
                    (place, ty) => query = self.memory.load(self.code, &place, ty).pop(),
                }
            }
        }
        let inst = Instruction::new(self.module, self.function, &self.values, id);
        write(self.code, &RayInstruction { inst, query, payload })
    }

    pub fn linear_algebra(&mut self, op: family::LinAlg, id: InstId) -> Scalars {
        let memory = self.function.operands(id).iter().find(|&&operand| self.is_pointer(operand));
        let first_element = memory.map(|&array| {
            let (place, ty) = self.place(array);
            self.memory.first_element(self.code, &place, ty)
        });
        let inst = Instruction::new(self.module, self.function, &self.values, id);
        linear_algebra::write(self.code, op, &inst, first_element)
    }

    pub fn call(&mut self, callee: FunctionId, id: InstId) -> Scalars {
        let arguments = self.arguments(self.function.operands(id));
        let callee = self.functions.defined[&callee];
        let result = self.function.insts[id].ty;
        self.convention().call(callee, result, &arguments)
    }

    pub fn call_import(&mut self, id: InstId) -> Scalars {
        let [name, operands @ ..] = self.function.operands(id) else { unreachable!("an import has a name") };
        let Some(&Constant::Text(name)) = self.module.constants.get(*name) else { unreachable!("a name is a text") };
        let result = self.function.insts[id].ty;
        let parameters = operands.iter().map(|&operand| self.module.type_of(self.function, operand));
        let orders = parameter_orders(self.module, name);
        let mut convention = Convention { code: self.code, memory: self.memory, orders };
        let callee =
            *self.functions.imported.entry(name).or_insert_with(|| convention.import(name, result, parameters));
        let arguments = self.arguments(operands);
        Convention { orders, ..self.convention() }.call(callee, result, &arguments)
    }

    fn arguments(&mut self, operands: &[ir::Value]) -> Vec<Passed> {
        let argument = |&operand: &ir::Value| {
            if self.is_pointer(operand) {
                let (place, ty) = self.place(operand);
                return Passed::Pointer(ty, place);
            }
            Passed::Value(self.module.type_of(self.function, operand), self.values.get(operand).into())
        };
        operands.iter().map(argument).collect()
    }
}
