//! Records, while a function is written, where its [steps](hlslc_ir::Steps) fall and which LLVM values they speak of.
//!
//! The module that Direct3D runs has no debug information, and must be the same bytes with and without `-Zi`. So nothing is
//! added to the module here, not even a constant: the container's `debug` does that afterwards.
//!
//! The exception is `-Od`, where a stop is an instruction and a variable's new value is a copy. PIX needs both, since it
//! stops only on instructions, ignores constants, and changes a variable where its value is computed.

use super::arrays::{self, ArrayPlace};
use super::body::Body;
use super::code::{Code, Scalars};
use super::memory::{Memory, Place};
use super::values::{constant_part, scalar_constant};
use hlslc_bitcode::{Block, CastOp, Live, TypeId as LlvmType, Value};
use hlslc_ir::{self as ir, Constant, Extents, FunctionId, LocalId, Point, Run, SourceScopeId, Type, TypeId, Update};
use hlslc_source::Span;

/// What a debugger is to be told about one function.
#[derive(Debug, Clone)]
pub struct Trace {
    pub function: FunctionId,
    /// In the order in which they were made.
    pub marks: Vec<Mark>,
}

/// A step, which comes before the instructions of its block that were made after it.
#[derive(Debug, Clone)]
pub struct Mark {
    pub block: Block,
    /// How many values the module had.
    pub value_count: usize,
    pub scope: SourceScopeId,
    pub span: Span,
    pub bindings: Vec<Binding>,
    /// See [`ir::Step::ends_region`].
    pub ends_region: bool,
}

/// Where `count` scalars of a variable are, from `start` on.
#[derive(Debug, Clone)]
pub struct Binding {
    pub local: LocalId,
    pub start: u32,
    pub count: u32,
    pub home: Home,
}

#[derive(Debug, Clone)]
pub enum Home {
    Nowhere,
    Value(Value),
    /// The bits of a scalar.
    Constant(u64),
    /// A payload, which is laid out as the variable is.
    Record(Value),
    /// In the columns that the next bindings give.
    Columns,
    /// A local array that holds the first scalar, and then those that each stride in bits, and its count, lead to.
    Column(Value, Vec<(u32, u32)>),
}

/// The state of the function that is being written, and what all functions share.
#[derive(Default)]
pub struct Tracer {
    marks: Vec<Mark>,
    /// The variables in memory. Each has its mark, its first scalar and its type. Its columns are made as they are used.
    arrays: Vec<(usize, LocalId, u32, TypeId, ArrayPlace)>,
    /// The changes that wait for a block, each with its scope.
    passed_over: Vec<(SourceScopeId, Vec<Binding>)>,
    extents: Extents,
    /// What a stop reads.
    nothing: Option<Value>,
}

/// An instruction that does nothing, in the form that PIX knows.
pub fn stop(code: &mut Code) -> Scalars {
    let table = code.tracer.nothing.unwrap_or_else(|| {
        let ty = code.llvm.types.array(LlvmType::I32, 1);
        let zeros = code.llvm.zero(ty);
        arrays::initialized(code, "dx.nothing.a", zeros, true)
    });
    code.tracer.nothing = Some(table);
    let zero = code.llvm.i32(0);
    let address = code.element(table, zero);
    let load = code.llvm.load(address, 4);
    code.llvm.keep(load);
    Scalars::new()
}

impl Body<'_, '_> {
    /// Records the steps at a point, which is at the end of the current block.
    #[inline]
    pub fn trace(&mut self, point: Point) {
        if let Some(steps) = &self.function.steps {
            self.trace_steps(steps.at(point), point);
        }
    }

    /// Passes a point that has no block. What would change there has no value in the next block.
    #[inline]
    pub fn pass_over(&mut self, point: Point) {
        for step in self.function.steps.iter().flat_map(|steps| steps.at(point)) {
            let mut bindings = Vec::new();
            for &Update { local, ref runs, .. } in &step.updates {
                let lost = |run: &Run| Binding { local, start: run.start, count: run.count, home: Home::Nowhere };
                bindings.extend(runs.iter().filter(|run| run.is_new).map(lost));
            }
            self.code.tracer.passed_over.push((step.scope, bindings));
        }
    }

    fn trace_steps(&mut self, steps: &[ir::Step], point: Point) {
        for (scope, bindings) in std::mem::take(&mut self.code.tracer.passed_over) {
            self.push_mark(scope, Span::NONE, bindings, true);
        }
        let is_stop = matches!(point, Point::Before(inst) if self.function.insts[inst].op == ir::Op::Stop);
        for step in steps {
            let mut bindings = Vec::new();
            for update in &step.updates {
                for &run in update.runs.iter().filter(|run| run.is_new) {
                    self.bind_run(update.local, run, &mut bindings);
                }
            }
            if is_stop && !bindings.is_empty() {
                self.push_mark(step.scope, Span::NONE, Vec::new(), false);
                bindings.iter_mut().for_each(|binding| self.copy(binding));
            }
            self.push_mark(step.scope, step.span, bindings, step.ends_region);
        }
    }

    fn push_mark(&mut self, scope: SourceScopeId, span: Span, bindings: Vec<Binding>, ends_region: bool) {
        let Code { llvm, tracer, .. } = &mut *self.code;
        tracer.marks.push(Mark {
            block: llvm.current_block(),
            value_count: llvm.value_count(),
            scope,
            span,
            bindings,
            ends_region,
        });
    }

    fn bind_run(&mut self, local: LocalId, run: Run, bindings: &mut Vec<Binding>) {
        let Run { start, count, value, offset, .. } = run;
        let types = &self.module.types;
        let ty = self.module.type_of(self.function, value);
        let mut bind = |at: u32, count, home| bindings.push(Binding { local, start: start + at, count, home });
        if value == ir::Value::ABSENT || count > ir::MOST_TRACKED_SCALARS && types.pointee(ty).is_none() {
            return bind(0, count, Home::Nowhere);
        }
        if let Some(pointee) = types.pointee(ty) {
            return match self.place_for_debugger(value) {
                Some(Place::Array(place)) => {
                    let tracer = &mut self.code.tracer;
                    tracer.arrays.push((tracer.marks.len(), local, start, pointee, place));
                    bind(0, count, Home::Columns);
                }
                Some(Place::Record(place)) => bind(0, count, place.whole().map_or(Home::Nowhere, Home::Record)),
                _ => bind(0, count, Home::Nowhere),
            };
        }
        let extents = &mut self.code.tracer.extents;
        if let Some(constant) = self.module.constants.get(value) {
            for at in 0..count {
                bind(at, 1, scalar_of(self.module, extents, ty, constant, offset + at));
            }
            return;
        }
        let scalars = self.values.get(value);
        let size = extents.scalars(types, ty);
        if scalars.len() == size as usize {
            for at in 0..count {
                let is_number = matches!(types[extents.scalar_at(types, ty, offset + at).0], Type::Scalar(_));
                bind(at, 1, if is_number { Home::Value(scalars[(offset + at) as usize]) } else { Home::Nowhere });
            }
        } else {
            // A long vector is one value, which cannot be taken apart.
            bind(
                0,
                count,
                if types.is_long_vector(ty) && count == size { Home::Value(scalars[0]) } else { Home::Nowhere },
            );
        }
    }

    /// The place of a variable, a parameter or a payload. Asking for another global's would make it.
    fn place_for_debugger(&mut self, pointer: ir::Value) -> Option<Place> {
        match self.module.global_behind(self.function, pointer) {
            Some(global) => self.memory.locals.get(&global).cloned(),
            None => Some(self.place(pointer).0),
        }
    }

    /// Gives a value an instruction of its own, at the end of the current block.
    fn copy(&mut self, binding: &mut Binding) {
        let Code { llvm, tracer, .. } = &mut *self.code;
        let types = &self.module.types;
        let (ty, _) = tracer.extents.scalar_at(types, self.module.debug.locals[binding.local].ty, binding.start);
        let value = match (&binding.home, types[ty]) {
            (&Home::Value(value), _) => value,
            (&Home::Constant(bits), Type::Scalar(scalar)) => scalar_constant(llvm, scalar, bits),
            _ => return,
        };
        let copy = if llvm.type_of(value) == LlvmType::I1 {
            llvm.cast(CastOp::ZExt, value, LlvmType::I32)
        } else {
            let always = llvm.i1(true);
            llvm.select(always, value, value)
        };
        llvm.keep(copy);
        binding.home = Home::Value(self.code.using(copy, copy));
    }
}

/// One of the scalars of a constant.
fn scalar_of(module: &ir::Module, extents: &mut Extents, ty: TypeId, constant: &Constant, scalar: u32) -> Home {
    let types = &module.types;
    match (constant, types[ty]) {
        (Constant::Undefined, _) | (_, Type::Resource(_)) => Home::Nowhere,
        (&Constant::Scalar(bits), _) => Home::Constant(bits),
        (_, Type::Scalar(_)) => Home::Constant(0),
        _ => {
            let index = extents.index_of(types, ty, scalar);
            let inner = scalar - extents.position(types, ty, index).scalar;
            scalar_of(module, extents, types.element(ty, index), constant_part(module, constant, index), inner)
        }
    }
}

impl Tracer {
    /// Gives what was recorded of a function, without the values that have turned out to be dead.
    pub fn finish(
        &mut self,
        function: FunctionId,
        memory: &Memory,
        llvm: &hlslc_bitcode::Module,
        live: &Live,
    ) -> Trace {
        self.passed_over.clear();
        let mut marks = std::mem::take(&mut self.marks);
        for (mark, local, start, ty, place) in std::mem::take(&mut self.arrays) {
            let (splits_vectors, mut addresses) = memory.arrays.made_columns(place);
            let mut columns = Columns {
                types: &memory.module.types,
                extents: &mut self.extents,
                splits_vectors,
                strides: Vec::new(),
                found: &mut |start, strides| {
                    let home = addresses.next().flatten().map(|address| Home::Column(address, strides.to_vec()));
                    marks[mark].bindings.extend(home.map(|home| Binding { local, start, count: 1, home }));
                },
            };
            columns.visit(ty, start);
        }
        for binding in marks.iter_mut().flat_map(|mark| &mut mark.bindings) {
            if let Home::Value(value) | Home::Record(value) | Home::Column(value, _) = binding.home
                && llvm.opcode(value).is_some()
                && !live.contains(value)
            {
                binding.home = Home::Nowhere;
            }
        }
        Trace { function, marks }
    }
}

/// Takes each column's first scalar, and its strides.
type Found<'a> = &'a mut dyn FnMut(u32, &[(u32, u32)]);

/// Finds which scalars of a variable each of its [columns](arrays) holds.
struct Columns<'a> {
    types: &'a ir::Types,
    extents: &'a mut Extents,
    splits_vectors: bool,
    /// Of the arrays around the current part, outermost first.
    strides: Vec<(u32, u32)>,
    found: Found<'a>,
}

impl Columns<'_> {
    fn visit(&mut self, ty: TypeId, start: u32) {
        let types = self.types;
        match types.element_count(ty) {
            None if matches!(types[ty], Type::Struct(_)) => {}
            None => (self.found)(start, &self.strides),
            Some(count) if arrays::is_split(types, ty, self.splits_vectors) && !types.is_long_vector(ty) => {
                for index in 0..count {
                    let inner = self.extents.position(types, ty, index).scalar;
                    self.visit(types.element(ty, index), start.saturating_add(inner));
                }
            }
            Some(count) => {
                self.strides.push((self.extents.position(types, ty, 1).bit, count));
                self.visit(types.element(ty, 0), start);
                self.strides.pop();
            }
        }
    }
}
