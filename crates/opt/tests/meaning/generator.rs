//! Makes programs that end, stay in bounds and read nothing undefined, but are otherwise as tangled as the IR allows.

use crate::interpreter::BUFFER_LENGTH;
use hlslc_ir::{
    Builder, Case, ConstructKind, EntryPoint, Function, FunctionId, Global, Hint, LabelId, List, MatrixOrder, Member,
    Module, Op, Resource, ResourceKind, Scalar, Stage, Storage, Struct, Terminator, Type, TypeId, Value, Values,
};
use hlslc_source::{Span, sym};

/// What all the functions of a program share.
struct World {
    random: u64,
    types: Vec<TypeId>,
    buffer: TypeId,
    record: TypeId,
    /// A pointer to a read-only buffer of records.
    table: Value,
    /// Pointers to the globals that can be written, and to those that cannot.
    writable: Vec<Value>,
    read_only: Vec<Value>,
}

pub fn program(seed: u64) -> Module {
    let mut module = Module::default();
    let mut world = world(&mut module, seed);
    for functions_left in (0..4).rev() {
        let is_entry = functions_left == 0;
        let result = if is_entry { TypeId::VOID } else { world.pick_type() };
        let b = Builder::new(&mut module, Function::new(sym::main, Span::NONE, result));
        let mut generator =
            Generator { b, places: Vec::new(), values: Vec::new(), exits: Vec::new(), world: &mut world };
        if is_entry {
            generator.entry()
        } else {
            generator.function()
        }
        let function = generator.b.function;
        module.functions.push(function);
    }
    let main = module.functions.keys().next_back().expect("there are functions");
    module.entry_points.push(EntryPoint::new(sym::main, Span::NONE, Stage::Compute, main));
    module
}

fn world(module: &mut Module, seed: u64) -> World {
    let order = MatrixOrder::RowMajor;
    let structure = |module: &mut Module, types: &[TypeId]| {
        let (name, span) = (sym::payload, Span::NONE);
        let member = |&ty| Member { order, ..Member::new(name, span, ty) };
        module.types.add_struct(Struct { name, members: types.iter().map(member).collect() })
    };
    let (kind, element) = (ResourceKind::RWStructuredBuffer, TypeId::U32);
    let buffer =
        module.types.intern(Type::Resource(Resource { kind, element, order, normalization: None, parameter: 0 }));
    let vector = module.types.vector(Scalar::U32, 3);
    let matrix = module.types.intern(Type::Matrix { scalar: Scalar::U32, rows: 2, columns: 3 });
    let array = module.types.intern(Type::Array(TypeId::U32, Some(4)));
    let record = structure(module, &[TypeId::U32, vector, array]);
    let records = module.types.intern(Type::Array(record, Some(2)));
    let buffers = module.types.intern(Type::Array(buffer, Some(2)));
    let holder = structure(module, &[TypeId::U32, buffer, array]);
    let table =
        Resource { kind: ResourceKind::StructuredBuffer, element: record, order, normalization: None, parameter: 0 };
    let table = module.types.intern(Type::Resource(table));
    let mut global = |ty, storage| {
        let id = module.globals.push(Global { name: sym::sample, span: Span::NONE, ty, order, storage });
        module.address(id)
    };
    let resource = || Storage::Resource(Box::default());
    World {
        random: seed,
        types: vec![
            TypeId::U32,
            TypeId::U32,
            TypeId::U32,
            vector,
            vector,
            matrix,
            array,
            record,
            records,
            buffer,
            buffers,
            holder,
        ],
        buffer,
        record,
        table: global(table, resource()),
        read_only: vec![
            global(buffers, resource()),
            global(buffer, resource()),
            global(records, Storage::PushConstant),
        ],
        writable: vec![
            global(TypeId::U32, Storage::Private),
            global(record, Storage::Private),
            global(record, Storage::Workgroup),
        ],
    }
}

impl World {
    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 33) as usize % limit
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn pick_type(&mut self) -> TypeId {
        self.pick(&self.types.clone())
    }
}

struct Generator<'a> {
    b: Builder<'a>,
    world: &'a mut World,
    /// The pointers, values and labels in scope.
    places: Vec<Value>,
    values: Vec<Value>,
    exits: Vec<LabelId>,
}

impl Generator<'_> {
    fn entry(&mut self) {
        for pointer in self.world.writable.clone() {
            let value = self.value(self.b.pointee(pointer), 0);
            self.b.store(pointer, value);
        }
        self.places.clone_from(&self.world.writable);
        self.statements(12, 3);
        for _ in 0..6 {
            self.observe();
        }
        self.b.terminate(Terminator::Return(Value::ABSENT));
    }

    fn function(&mut self) {
        self.places.clone_from(&self.world.writable);
        for _ in 0..self.world.below(4) {
            let (ty, is_pointer) = (self.world.pick_type(), self.world.below(2) == 0);
            let ty = if is_pointer { self.b.module.types.pointer(ty) } else { ty };
            let parameter = self.b.parameter(ty);
            self.b.function.parameters.push(parameter);
            if is_pointer { &mut self.places } else { &mut self.values }.push(parameter.into());
        }
        self.statements(6, 2);
        self.give_back();
    }

    fn give_back(&mut self) {
        let result = self.b.function.result;
        let value = if result == TypeId::VOID { Value::ABSENT } else { self.value(result, 2) };
        self.b.terminate(Terminator::Return(value));
    }

    fn number(&mut self, limit: u32) -> Value {
        let number = self.world.below(limit as usize) as u32;
        self.b.u32(number)
    }

    fn index(&mut self, limit: u32, depth: u32) -> Value {
        if depth == 0 || self.world.below(2) > 0 {
            return self.number(limit);
        }
        let operands = [self.value(TypeId::U32, depth - 1), self.b.u32(limit)];
        self.b.apply(Op::Remainder, &operands)
    }

    fn holds(&self, outer: TypeId, ty: TypeId) -> bool {
        let types = &self.b.module.types;
        outer == ty || (0..types.element_count(outer).unwrap_or(0)).any(|at| self.holds(types.element(outer, at), ty))
    }

    /// A part of type `ty` of one of `wholes`, which are all pointers or all values.
    fn part(&mut self, wholes: &[Value], ty: TypeId, depth: u32) -> Option<Value> {
        let contents =
            |this: &Self, whole| this.b.module.types.pointee(this.b.type_of(whole)).unwrap_or(this.b.type_of(whole));
        let fitting: Vec<_> = wholes.iter().copied().filter(|&whole| self.holds(contents(self, whole), ty)).collect();
        let mut part = (!fitting.is_empty()).then(|| self.world.pick(&fitting))?;
        while contents(self, part) != ty {
            let (outer, types) = (contents(self, part), &self.b.module.types);
            let count = types.element_count(outer).expect("it holds the type");
            let members: Vec<_> = (0..count).filter(|&at| self.holds(types.element(outer, at), ty)).collect();
            let (member, is_struct) = (self.world.pick(&members), matches!(types[outer], Type::Struct(_)));
            let element = types.element(outer, member);
            let index = if is_struct { self.b.u32(member) } else { self.index(count, depth) };
            part = match self.b.module.constants.bits(index) {
                _ if outer != self.b.type_of(part) => self.b.access(part, index),
                Some(index) => self.b.extract(part, index as u32),
                None => self.b.emit(Op::ExtractDynamic, element, &[part, index]),
            };
        }
        Some(part)
    }

    fn buffer_element(&mut self, element: TypeId, depth: u32) -> Value {
        let buffer =
            if element == TypeId::U32 { self.value(self.world.buffer, depth) } else { self.b.load(self.world.table) };
        let types = &mut self.b.module.types;
        let array = types.intern(Type::Array(element, None));
        let pointer = types.pointer(array);
        let (contents, index) = (self.b.emit(Op::BufferContents, pointer, &[buffer]), self.index(BUFFER_LENGTH, depth));
        self.b.access(contents, index)
    }

    fn condition(&mut self, depth: u32) -> Value {
        let operands = [self.value(TypeId::U32, depth), self.value(TypeId::U32, depth.saturating_sub(1))];
        let op = self.world.pick(&[Op::Less, Op::Equal, Op::NotEqual, Op::GreaterEqual, Op::Greater]);
        let condition = self.b.apply_as(op, Scalar::Bool, &operands);
        match self.world.below(8) {
            0 => self.b.apply(Op::Not, &[condition]),
            1 => {
                let operands = [condition, self.condition(0), self.condition(0)];
                self.b.apply(Op::Select, &operands)
            }
            _ => condition,
        }
    }

    fn value(&mut self, ty: TypeId, depth: u32) -> Value {
        let is_arithmetic = matches!(self.b.module.types[ty], Type::Scalar(_) | Type::Vector(..));
        let inner = depth.saturating_sub(1);
        let found = match self.world.below(if depth == 0 { 7 } else { 16 }) {
            0..=2 => self.part(&self.places.clone(), ty, depth).map(|pointer| self.b.load(pointer)),
            3 | 4 => self.part(&self.values.clone(), ty, depth),
            5 => self.part(&self.world.read_only.clone(), ty, depth).map(|pointer| self.b.load(pointer)),
            7..=10 if is_arithmetic => Some(self.arithmetic(ty, inner)),
            11 => {
                let (condition, then, otherwise) =
                    (self.condition(inner), self.value(ty, inner), self.value(ty, inner));
                Some(self.b.select(condition, then, otherwise))
            }
            8..=12 if ty == TypeId::U32 || ty == self.world.record => {
                Some(self.buffer_element(ty, inner)).map(|pointer| self.b.load(pointer))
            }
            13 if let Some(count) = self.b.module.types.element_count(ty) => {
                let at = self.world.below(count as usize) as u32;
                let operands = [self.value(ty, inner), self.value(self.b.module.types.element(ty, at), inner)];
                Some(self.b.emit_with(Op::Insert, ty, at, &operands))
            }
            14 => {
                let (condition, merge) = (self.condition(inner), self.b.new_label(&[ty]));
                let [then, otherwise] = [(); 2].map(|()| self.nested(|this| this.jump_with_values(merge, inner)));
                self.b.control(ConstructKind::If { then, otherwise }, merge, Hint::None, &[condition]);
                Some(self.b.parameters(merge)[0])
            }
            _ => None,
        };
        found.unwrap_or_else(|| match self.b.module.types.element_count(ty) {
            Some(count) => {
                let elements: Values =
                    (0..count).map(|at| self.value(self.b.module.types.element(ty, at), 0)).collect();
                self.b.emit(Op::Construct, ty, &elements)
            }
            None if ty == self.world.buffer => self.value(ty, 0),
            None => self.number(9),
        })
    }

    fn arithmetic(&mut self, ty: TypeId, depth: u32) -> Value {
        use Op::*;
        let operands = [self.value(ty, depth), self.value(ty, depth), self.value(ty, 0)];
        let ops = [
            Add, Add, Subtract, Multiply, And, Or, Xor, Min, Max, ShiftLeft, ShiftRight, Not, Negate, Mad, Swizzle,
            Less,
        ];
        match self.world.pick(&ops) {
            Swizzle if ty == TypeId::U32 => operands[0],
            Swizzle => self.b.swizzle(operands[0], &[(); 3].map(|()| self.world.below(3) as u32)),
            Less => {
                let truth = self.b.apply_as(Less, Scalar::Bool, &operands[..2]);
                self.b.emit(Convert, ty, &[truth])
            }
            op => self.b.apply(op, &operands[..op.operands().expect("it has a fixed number").len()]),
        }
    }

    fn nested(&mut self, fill: impl FnOnce(&mut Self)) -> hlslc_ir::RegionId {
        let (inner, places, values, exits) =
            (self.b.new_region(), self.places.len(), self.values.len(), self.exits.clone());
        let outer = std::mem::replace(&mut self.b.region, inner);
        fill(self);
        (self.b.region, self.exits) = (outer, exits);
        self.places.truncate(places);
        self.values.truncate(values);
        inner
    }

    fn jump_with_values(&mut self, label: LabelId, depth: u32) {
        let arguments: Values =
            self.b.parameters(label).iter().map(|&parameter| self.value(self.b.type_of(parameter), depth)).collect();
        self.b.jump(label, &arguments);
    }

    /// Statements, and then usually a jump to `end`.
    fn block(&mut self, end: LabelId, depth: u32) {
        self.statements(4, depth);
        match self.world.below(8) {
            0 | 1 if !self.exits.is_empty() => {
                let exit = self.world.pick(&self.exits);
                self.jump_with_values(exit, 1);
            }
            2 if self.b.function.result != TypeId::VOID => self.give_back(),
            _ => self.jump_with_values(end, 1),
        }
    }

    fn observe(&mut self) {
        let (pointer, value) = (self.buffer_element(TypeId::U32, 1), self.value(TypeId::U32, 3));
        if self.world.below(3) == 0 {
            self.b.store(pointer, value);
        } else {
            self.b.emit(Op::AtomicXor, TypeId::U32, &[pointer, value]);
        }
    }

    fn declare(&mut self, ty: TypeId) -> Value {
        let (variable, value) = (self.b.variable(ty), self.value(ty, 2));
        self.b.store(variable, value);
        self.places.push(variable);
        variable
    }

    fn statements(&mut self, most: usize, depth: u32) {
        for _ in 0..self.world.below(most + 1) {
            let ty = self.world.pick_type();
            match self.world.below(if depth == 0 { 10 } else { 16 }) {
                0 | 1 => _ = self.declare(ty),
                2..=5 => {
                    let (value, pointer) = (self.value(ty, 2), self.part(&self.places.clone(), ty, 2));
                    pointer.into_iter().for_each(|pointer| self.b.store(pointer, value));
                }
                6 => {
                    let value = self.value(ty, 2);
                    self.values.push(value);
                }
                7 | 8 => self.observe(),
                9 => self.call(),
                kind => self.construct(kind - 10, ty, depth - 1),
            }
        }
    }

    fn call(&mut self) {
        let Some(last) = self.b.module.functions.len().checked_sub(1) else { return };
        let callee = FunctionId::from_u32(self.world.below(last + 1) as u32);
        let function = &self.b.module.functions[callee];
        let (result, types): (_, Vec<_>) =
            (function.result, function.parameters.iter().map(|&inst| function.insts[inst].ty).collect());
        let argument = |ty| match self.b.module.types.pointee(ty) {
            Some(pointee) => self.part(&self.places.clone(), pointee, 1).unwrap_or_else(|| self.declare(pointee)),
            None => self.value(ty, 2),
        };
        let arguments: Values = types.into_iter().map(argument).collect();
        self.values.push(self.b.emit_with(Op::Call, result, callee.as_u32(), &arguments));
    }

    fn construct(&mut self, kind: usize, result: TypeId, depth: u32) {
        let merge = self.b.new_label(&[result][..self.world.below(2)]);
        let (kind, hint, operands) = match kind {
            0 | 1 => {
                let condition = self.condition(1);
                let [then, otherwise] = [(); 2].map(|()| self.nested(|this| this.block(merge, depth)));
                (ConstructKind::If { then, otherwise }, self.world.pick(&[Hint::None, Hint::Flatten]), vec![condition])
            }
            2 | 3 => (
                self.counted_loop(merge, depth),
                self.world.pick(&[Hint::None, Hint::Unroll(None)]),
                vec![self.b.u32(0)],
            ),
            4 => (self.switch(merge, depth), Hint::None, vec![self.index(5, 2)]),
            _ => (
                ConstructKind::Scope { body: self.breakable(&[merge], |this| this.block(merge, depth)) },
                Hint::None,
                Vec::new(),
            ),
        };
        self.b.control(kind, merge, hint, &operands);
        self.values.extend(self.b.parameters(merge));
    }

    fn breakable(&mut self, exits: &[LabelId], fill: impl FnOnce(&mut Self)) -> hlslc_ir::RegionId {
        self.nested(|this| {
            this.exits.extend(exits);
            fill(this);
        })
    }

    fn counted_loop(&mut self, merge: LabelId, depth: u32) -> ConstructKind {
        let (header, next, limit) = (self.b.new_label(&[TypeId::U32]), self.b.new_label(&[]), self.index(4, 2));
        let counter = self.b.parameters(header)[0];
        let body = self.breakable(&[merge, next], |this| {
            let (goes_on, after) = (this.b.apply_as(Op::Less, Scalar::Bool, &[counter, limit]), this.b.new_label(&[]));
            let [then, otherwise] = [after, merge].map(|label| this.nested(|this| this.jump_with_values(label, 0)));
            this.b.control(ConstructKind::If { then, otherwise }, after, Hint::None, &[goes_on]);
            this.values.push(counter);
            this.block(next, depth);
        });
        let continuing = self.nested(|this| {
            this.statements(1, 0);
            let one = this.b.u32(1);
            let counter = this.b.apply(Op::Add, &[counter, one]);
            this.b.jump(header, &[counter]);
        });
        ConstructKind::Loop { header, body, next, continuing }
    }

    fn switch(&mut self, merge: LabelId, depth: u32) -> ConstructKind {
        let labels: Vec<_> = (0..=self.world.below(4)).map(|_| self.b.new_label(&[])).collect();
        let default = self.world.below(labels.len());
        let case = |(at, &label)| {
            let end = self.world.pick(&[merge, labels.get(at + 1).copied().unwrap_or(merge)]);
            let body = self.breakable(&[merge], |this| this.block(end, depth));
            Case { values: [at as u64][..].into(), is_default: at == default, label, arguments: List::default(), body }
        };
        ConstructKind::Switch { cases: labels.iter().enumerate().map(case).collect() }
    }
}
