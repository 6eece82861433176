//! Runs a module in the plainest way.

use hlslc_ir::{
    Components, Constant, ConstructKind, Function, FunctionId, InstId, LabelId, Module, Op, RegionId, Storage,
    Terminator, Type, TypeId, Value, ValueKind, evaluate,
};

/// How many elements a buffer has.
pub const BUFFER_LENGTH: u32 = 8;

#[derive(Debug, Clone, PartialEq)]
pub enum Datum {
    Scalar(u64),
    List(Vec<Datum>),
    /// An object, and a path into it. A resource is a pointer to its contents.
    Pointer(usize, Vec<usize>),
}

impl Datum {
    fn bits(&self) -> u64 {
        if let Self::Scalar(bits) = self { *bits } else { panic!("{self:?} is not a scalar") }
    }

    fn list(&self) -> &[Datum] {
        if let Self::List(elements) = self { elements } else { panic!("{self:?} is not an aggregate") }
    }

    fn at(&mut self, index: usize) -> &mut Datum {
        if let Self::List(elements) = self { &mut elements[index] } else { panic!("not an aggregate") }
    }
}

enum Exit {
    Jump(LabelId, Vec<Datum>),
    Return(Datum),
}

/// The contents of the resources afterwards. `inputs` picks what they hold at first.
pub fn run(module: &Module, inputs: u64) -> Vec<Datum> {
    let mut machine = Machine { module, objects: Vec::new() };
    let mut counter = inputs;
    for global in module.globals.values() {
        let object = match global.storage {
            Storage::Constant(value) => machine.constant(value),
            _ => fill(module, global.ty, &mut || {
                counter = counter.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                counter >> 61
            }),
        };
        machine.objects.push(object);
    }
    machine.call(module.entry_points[0].function, Vec::new());
    let objects = module.globals.values().zip(machine.objects);
    objects.filter(|(global, _)| matches!(global.storage, Storage::Resource(_))).map(|(_, object)| object).collect()
}

fn fill(module: &Module, ty: TypeId, next: &mut dyn FnMut() -> u64) -> Datum {
    let types = &module.types;
    match (types[ty], types.element_count(ty)) {
        (Type::Resource(resource), _) => {
            Datum::List((0..BUFFER_LENGTH).map(|_| fill(module, resource.element, next)).collect())
        }
        (_, Some(count)) => Datum::List((0..count).map(|at| fill(module, types.element(ty, at), next)).collect()),
        (_, None) => Datum::Scalar(next() & types.scalar_of(ty).map_or(0, |scalar| scalar.mask())),
    }
}

struct Machine<'a> {
    module: &'a Module,
    objects: Vec<Datum>,
}

struct Frame<'a> {
    function: &'a Function,
    values: Vec<Option<Datum>>,
}

impl Frame<'_> {
    fn bind(&mut self, parameters: &[InstId], values: Vec<Datum>) {
        for (parameter, value) in parameters.iter().zip(values) {
            self.values[parameter.as_u32() as usize] = Some(value);
        }
    }
}

impl Machine<'_> {
    fn constant(&self, value: Value) -> Datum {
        let id = value.as_constant().expect("a constant");
        let ty = self.module.constants.type_of(id);
        match &self.module.constants[id] {
            &Constant::Scalar(bits) => Datum::Scalar(bits),
            Constant::Composite(elements) => {
                Datum::List(elements.iter().map(|&element| self.constant(element)).collect())
            }
            Constant::Address(global) => Datum::Pointer(global.as_u32() as usize, Vec::new()),
            Constant::Zero => fill(self.module, ty, &mut || 0),
            Constant::Unset | Constant::Undefined | Constant::Absent | Constant::Text(_) => {
                fill(self.module, ty, &mut || 0xbad)
            }
        }
    }

    fn read(&self, frame: &Frame, values: &[Value]) -> Vec<Datum> {
        let read = |value: &Value| match value.kind() {
            ValueKind::Constant(_) => self.constant(*value),
            ValueKind::Inst(inst) => frame.values[inst.as_u32() as usize].clone().expect("it is defined"),
        };
        values.iter().map(read).collect()
    }

    fn call(&mut self, id: FunctionId, arguments: Vec<Datum>) -> Datum {
        let function = &self.module.functions[id];
        let mut frame = Frame { function, values: vec![None; function.insts.len()] };
        frame.bind(&function.parameters, arguments);
        match self.region(&mut frame, Function::BODY) {
            Exit::Return(value) => value,
            Exit::Jump(label, _) => panic!("no construct has {label}"),
        }
    }

    fn region(&mut self, frame: &mut Frame, region: RegionId) -> Exit {
        let function = frame.function;
        for &inst in &function.regions[region].insts {
            let operands = self.read(frame, function.operands(inst));
            if function.insts[inst].op != Op::Control {
                let value = self.instruction(function, inst, operands);
                frame.bind(&[inst], vec![value]);
                continue;
            }
            match self.control(frame, inst, operands) {
                Exit::Jump(label, results) if label == function.construct(inst).merge => {
                    frame.bind(&function.labels[label].parameters, results);
                }
                exit => return exit,
            }
        }
        match function.regions[region].terminator {
            Terminator::Jump(label, arguments) => Exit::Jump(label, self.read(frame, function.list(arguments))),
            Terminator::Return(value) => Exit::Return(self.read(frame, &[value]).remove(0)),
            Terminator::Unreachable => panic!("reached the end of {region}"),
        }
    }

    fn control(&mut self, frame: &mut Frame, inst: InstId, operands: Vec<Datum>) -> Exit {
        let function = frame.function;
        let (mut exit, parts) = match function.construct(inst).kind {
            ConstructKind::If { then, otherwise } => {
                return self.region(frame, if operands[0].bits() != 0 { then } else { otherwise });
            }
            ConstructKind::Scope { body } => return self.region(frame, body),
            ConstructKind::Loop { header, body, next, continuing } => {
                (Exit::Jump(header, operands), vec![(header, body), (next, continuing)])
            }
            ConstructKind::Switch { ref cases } => {
                let listed = cases.iter().find(|case| case.values.contains(&operands[0].bits()));
                let case = listed.or(cases.iter().find(|case| case.is_default)).expect("a default");
                let arguments = self.read(frame, function.list(case.arguments));
                (Exit::Jump(case.label, arguments), cases.iter().map(|case| (case.label, case.body)).collect())
            }
        };
        while let Exit::Jump(label, arguments) = &exit
            && let Some(&(label, region)) = parts.iter().find(|part| part.0 == *label)
        {
            frame.bind(&function.labels[label].parameters, arguments.clone());
            exit = self.region(frame, region);
        }
        exit
    }

    fn place(&mut self, pointer: &Datum) -> &mut Datum {
        let Datum::Pointer(object, path) = pointer else { panic!("{pointer:?} is not a pointer") };
        path.iter().fold(&mut self.objects[*object], |outer, &index| outer.at(index))
    }

    fn load(&mut self, pointer: &Datum, ty: TypeId) -> Datum {
        let (types, Datum::Pointer(object, path)) = (&self.module.types, pointer) else { panic!("not a pointer") };
        let global = self.module.globals.values().nth(*object);
        match (global.map(|global| &global.storage), types[ty]) {
            (Some(Storage::Resource(_)), Type::Resource(_)) => pointer.clone(),
            (Some(Storage::Resource(_)), Type::Array(element, Some(length))) => {
                let part = |at| Datum::Pointer(*object, [&path[..], &[at as usize]].concat());
                Datum::List((0..length).map(|at| self.load(&part(at), element)).collect())
            }
            _ => self.place(pointer).clone(),
        }
    }

    fn instruction(&mut self, function: &Function, id: InstId, mut operands: Vec<Datum>) -> Datum {
        let (inst, types) = (&function.insts[id], &self.module.types);
        let index = inst.immediate as usize;
        match (inst.op, &mut operands[..]) {
            (Op::Call, _) => self.call(FunctionId::from_u32(inst.immediate), operands),
            (Op::Construct, _) => Datum::List(operands),
            (Op::Extract, [aggregate]) => aggregate.list()[index].clone(),
            (Op::ExtractDynamic, [aggregate, index]) => aggregate.list()[index.bits() as usize].clone(),
            (Op::Insert, [aggregate, value]) => {
                *aggregate.at(index) = value.clone();
                aggregate.clone()
            }
            (Op::Swizzle, [vector]) => {
                let picked =
                    (0..types.element_count(inst.ty).expect("a vector")).map(|at| Components(inst.immediate).get(at));
                Datum::List(picked.map(|component| vector.list()[component as usize].clone()).collect())
            }
            (Op::Select, [Datum::Scalar(condition), then, otherwise]) => {
                if *condition != 0 { then } else { otherwise }.clone()
            }
            (Op::Variable, _) => {
                self.objects.push(fill(self.module, types.pointee(inst.ty).expect("a pointer"), &mut || 0xbad));
                Datum::Pointer(self.objects.len() - 1, Vec::new())
            }
            (Op::Access, [Datum::Pointer(object, path), index]) => {
                Datum::Pointer(*object, [&path[..], &[index.bits() as usize]].concat())
            }
            (Op::BufferContents | Op::NonUniform | Op::Precise, [operand]) => operand.clone(),
            (Op::Load, [pointer]) => self.load(pointer, inst.ty),
            (Op::Store, [pointer, value]) => std::mem::replace(self.place(pointer), value.clone()),
            (Op::AtomicXor, [pointer, value]) => {
                let place = self.place(pointer);
                std::mem::replace(place, Datum::Scalar(place.bits() ^ value.bits()))
            }
            (op, operands) => {
                let first = self.module.type_of(function, function.operands(id)[0]);
                let [result, operand] = [inst.ty, first].map(|ty| types.scalar_of(ty).expect("it is component-wise"));
                let apply =
                    |bits: Vec<u64>| Datum::Scalar(evaluate(op, result, operand, &bits).expect("it has a value"));
                match types.element_count(inst.ty) {
                    None => apply(operands.iter().map(Datum::bits).collect()),
                    Some(count) => Datum::List(
                        (0..count as usize)
                            .map(|at| apply(operands.iter().map(|all| all.list()[at].bits()).collect()))
                            .collect(),
                    ),
                }
            }
        }
    }
}
