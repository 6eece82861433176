//! What a rebuild must know before it reads a function: which variables have to stay in memory, and which ones each
//! loop writes.
//!
//! This is an *escape analysis* over *roots*. A root is what a chain of indices starts from: a variable, a pointer
//! parameter, or the address of a private global. Callees are scanned before their callers, and whatever a callee does
//! to a parameter counts as done to the argument's root.
//!
//! A root stays in memory if an op other than a load or a store takes its address, or if an array in it has an index
//! that is not constant. A *table* is an exception: an array that is filled first and afterwards only read. Once the
//! indices that fill it are known, it can be a value, which may turn out to be a constant or a copy of read-only memory.

use crate::error::{Error, MAX_NESTING, Result};
use crate::footprint::Footprints;
use crate::rebuild::Phase;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use hlslc_ir::{
    Constant, ConstructId, ConstructKind, Effects, Function, FunctionId, GlobalId, InstId, Module, Op, RegionId,
    Storage, Type, TypeId, Types, Value, ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// A store to one element of a promoted array copies its list of elements, so longer ones stay in memory.
const LONGEST_PROMOTED_ARRAY: u32 = 256;

type Functions = PrimaryMap<FunctionId, Function>;

/// How a root is used.
#[derive(Debug, Clone, Copy, Default)]
struct Uses {
    /// How many loops are around its declaration.
    loop_depth: u16,
    is_written: bool,
    is_filled_in_loop: bool,
    /// An array in it has an index that is not constant.
    is_indexed: bool,
    stays_in_memory: bool,
}

impl Uses {
    const READ: Self =
        Self { loop_depth: 0, is_written: false, is_filled_in_loop: false, is_indexed: false, stays_in_memory: false };
    const WRITE: Self = Self { is_written: true, ..Self::READ };
    const ESCAPE: Self = Self { stays_in_memory: true, ..Self::WRITE };
}

#[derive(Debug, Clone, Copy)]
struct Write {
    root: Value,
    /// How many loops are around the root's declaration.
    loop_depth: u16,
}

#[derive(Debug, Clone, Default)]
struct FunctionUsage {
    /// By instruction.
    roots: Vec<Uses>,
    /// In the order of the text.
    writes: Vec<Write>,
    /// Each loop's part of `writes`, and the number of loops around it.
    loops: FxHashMap<ConstructId, (Range<usize>, u16)>,
    written_globals: Vec<Value>,
    variables: Vec<InstId>,
    /// The deepest nesting of calls and regions; 0 until the function has been scanned.
    height: u32,
}

pub struct Usage {
    functions: SecondaryMap<FunctionId, Option<FunctionUsage>>,
    globals: FxHashMap<Value, Uses>,
    /// The addresses of the private globals that become variables, in the order of their first use.
    pub private_globals: Vec<Value>,
    /// The private globals that stay globals, because they outlive a call of the function that uses them.
    lasting_globals: FxHashSet<GlobalId>,
    /// In a root that stays in memory, only the parts of these types do.
    memory_types: FxHashSet<TypeId>,
    phase: Phase,
    /// How many instructions the functions have.
    pub instruction_count: usize,
}

impl Usage {
    pub fn of(module: &Module, functions: &Functions, phase: Phase, footprints: &mut Footprints) -> Result<Self> {
        let exported = module.exports.iter().flat_map(|export| &export.statics).map(|&(global, _)| global);
        let mut lasting: FxHashSet<_> = exported.collect();
        for (id, _) in functions.iter().filter(|(_, function)| function.is_noinline && function.has_body()) {
            lasting.extend(&footprints.of(module, functions, id).globals);
        }
        Self::scan(module, functions, phase, lasting)
    }

    /// Fails if calls are recursive or nest too deeply.
    pub fn scan(
        module: &Module,
        functions: &Functions,
        phase: Phase,
        lasting_globals: FxHashSet<GlobalId>,
    ) -> Result<Self> {
        let mut usage = Self {
            functions: SecondaryMap::with_capacity(functions.len()),
            globals: FxHashMap::default(),
            private_globals: Vec::new(),
            lasting_globals,
            memory_types: FxHashSet::default(),
            phase,
            instruction_count: 0,
        };
        for root in module.roots() {
            usage.scan_function(module, functions, root, 0)?;
        }
        for (_, fallback) in module.fallbacks.all() {
            usage.scan_function(module, functions, fallback, 0)?;
        }
        Ok(usage)
    }

    fn scan_function(&mut self, module: &Module, functions: &Functions, id: FunctionId, depth: u32) -> Result<()> {
        if self.functions[id].is_some() {
            return Ok(());
        }
        self.functions[id] = Some(FunctionUsage::default());
        let function = &functions[id];
        let own = FunctionUsage { roots: vec![Uses::default(); function.insts.len()], ..Default::default() };
        let mut scan = Scan { module, functions, function, usage: self, own, loop_depth: 0, base_depth: depth };
        scan.region(Function::BODY, depth + 1)?;
        let mut own = scan.own;
        let written = own.writes.iter().map(|write| write.root);
        own.written_globals.extend(written.filter(|root| root.as_constant().is_some()));
        own.written_globals.sort_unstable();
        own.written_globals.dedup();
        self.functions[id] = Some(own);
        Ok(())
    }

    fn function(&self, id: FunctionId) -> &FunctionUsage {
        self.functions[id].as_ref().expect("every function that is reached has been scanned")
    }

    /// Whether some part of a root has to stay in memory.
    pub fn stays_in_memory(&self, function: FunctionId, root: Value) -> bool {
        match root.as_inst() {
            Some(inst) => self.function(function).roots[inst.as_u32() as usize].stays_in_memory,
            None => self.globals[&root].stays_in_memory,
        }
    }

    /// Whether a function may write through one of its parameters.
    pub fn is_written(&self, function: FunctionId, parameter: InstId) -> bool {
        self.function(function).roots[parameter.as_u32() as usize].is_written
    }

    /// Whether another rebuild would take any of the module's variables out of memory.
    pub fn can_promote(module: &Module) -> Result<bool> {
        let usage = Self::of(module, &module.functions, Phase::Middle, &mut Footprints::default())?;
        Ok(module
            .functions_in_use()
            .into_iter()
            .any(|id| usage.function(id).variables.iter().any(|&variable| !usage.stays_in_memory(id, variable.into()))))
    }

    pub fn is_memory_type(&self, ty: TypeId) -> bool {
        self.memory_types.contains(&ty)
    }

    /// Whether `ty`, or the type of some part of it, is a [memory type](Self::is_memory_type).
    pub fn holds_memory_type(&self, types: &Types, ty: TypeId) -> bool {
        let distinct = if matches!(types[ty], Type::Struct(_)) { u32::MAX } else { 1 };
        let count = types.element_count(ty).unwrap_or(0).min(distinct);
        self.is_memory_type(ty) || (0..count).any(|at| self.holds_memory_type(types, types.element(ty, at)))
    }

    /// The roots from outside a loop that it may write, some of them more than once.
    pub fn written_in(&self, function: FunctionId, construct: ConstructId) -> impl Iterator<Item = Value> {
        let usage = self.function(function);
        let (writes, depth) = &usage.loops[&construct];
        usage.writes[writes.clone()].iter().filter(move |write| write.loop_depth <= *depth).map(|write| write.root)
    }
}

/// The scan of one function.
struct Scan<'a> {
    module: &'a Module,
    functions: &'a Functions,
    function: &'a Function,
    usage: &'a mut Usage,
    own: FunctionUsage,
    loop_depth: u16,
    /// How deeply the call that led here is nested.
    base_depth: u32,
}

impl Scan<'_> {
    fn region(&mut self, region: RegionId, depth: u32) -> Result<()> {
        let function = self.function;
        self.own.height = self.own.height.max(depth - self.base_depth);
        self.usage.instruction_count += function.regions[region].insts.len();
        for &id in &function.regions[region].insts {
            let inst = &function.insts[id];
            match inst.op {
                Op::Control | Op::Call if depth >= MAX_NESTING => return Err(Error::TooDeep(inst.span)),
                Op::Control => self.control(id, depth)?,
                Op::Call => self.call(id, depth)?,
                Op::Variable => {
                    self.own.roots[id.as_u32() as usize].loop_depth = self.loop_depth;
                    self.own.variables.push(id);
                }
                Op::Load => self.record(function.operands(id)[0], Uses::READ),
                Op::Store => self.record(function.operands(id)[0], Uses::WRITE),
                // A private global needs its variable even if nothing is read through the pointer.
                Op::Access => _ = self.uses_of(function.operands(id)[0]),
                op if op.effects() == Effects::Pure => {}
                _ => self.escape(function.operands(id)),
            }
        }
        Ok(())
    }

    fn control(&mut self, inst: InstId, depth: u32) -> Result<()> {
        let kind = &self.function.construct(inst).kind;
        let is_loop = matches!(kind, ConstructKind::Loop { .. });
        let first_write = self.own.writes.len();
        self.loop_depth += u16::from(is_loop);
        for region in kind.regions() {
            self.region(region, depth + 1)?;
        }
        if is_loop {
            self.loop_depth -= 1;
            let construct = ConstructId::from_u32(self.function.insts[inst].immediate);
            self.own.loops.insert(construct, (first_write..self.own.writes.len(), self.loop_depth));
        }
        Ok(())
    }

    fn call(&mut self, id: InstId, depth: u32) -> Result<()> {
        let span = self.function.insts[id].span;
        let callee = self.function.callee(id);
        let arguments = self.function.operands(id);
        self.usage.scan_function(self.module, self.functions, callee, depth)?;
        let inner = self.usage.function(callee);
        match inner.height {
            0 => return Err(Error::Recursion(span)),
            height if depth + height > MAX_NESTING => return Err(Error::TooDeep(span)),
            height => self.own.height = self.own.height.max(depth + height - self.base_depth),
        }
        if self.functions[callee].is_noinline && self.usage.phase != Phase::First {
            self.escape(arguments);
            return Ok(());
        }
        self.own.writes.extend(inner.written_globals.iter().map(|&root| Write { root, loop_depth: 0 }));
        for (&parameter, &argument) in self.functions[callee].parameters.iter().zip(arguments) {
            let mut uses = self.usage.function(callee).roots[parameter.as_u32() as usize];
            // A copy is written back even if the callee never changes it.
            uses.is_written |= self.functions[callee].passing(parameter) != hlslc_ir::Passing::Direct;
            self.record(argument, uses);
        }
        Ok(())
    }

    /// The record of `value`, if it is a root.
    fn uses_of(&mut self, value: Value) -> Option<&mut Uses> {
        match value.kind() {
            ValueKind::Inst(id) => {
                let inst = &self.function.insts[id];
                let is_root =
                    matches!(inst.op, Op::Variable | Op::Parameter) && self.module.types.pointee(inst.ty).is_some();
                is_root.then(|| &mut self.own.roots[id.as_u32() as usize])
            }
            ValueKind::Constant(id) => {
                let Constant::Address(global) = self.module.constants[id] else { return None };
                if !matches!(self.module.globals[global].storage, Storage::Private)
                    || self.usage.lasting_globals.contains(&global)
                {
                    return None;
                }
                Some(self.usage.globals.entry(value).or_insert_with(|| {
                    self.usage.private_globals.push(value);
                    Uses::default()
                }))
            }
        }
    }

    fn pointee(&self, pointer: Value) -> TypeId {
        self.module.types.pointee(self.module.type_of(self.function, pointer)).expect("roots are pointers")
    }

    /// Records that an op may do anything with the pointers among its operands.
    fn escape(&mut self, operands: &[Value]) {
        for &operand in operands {
            if self.uses_of(self.function.root_of(operand)).is_some() {
                self.usage.memory_types.insert(self.pointee(operand));
                self.record(operand, Uses::ESCAPE);
            }
        }
    }

    /// Records that what `pointer` points to is used in the ways that `uses` has set.
    fn record(&mut self, pointer: Value, mut uses: Uses) {
        let function = self.function;
        let root = function.root_of(pointer);
        if self.uses_of(root).is_none() {
            return;
        }
        let mut part = pointer;
        while let Some(&[base, index]) = function.operands_if(Op::Access, part) {
            if let Type::Array(_, length) = self.module.types[self.pointee(base)]
                && (index.as_inst().is_some() || uses.is_written && length > Some(LONGEST_PROMOTED_ARRAY))
            {
                self.usage.memory_types.insert(self.pointee(base));
                uses.is_indexed = true;
            }
            part = base;
        }
        let loop_depth = self.loop_depth;
        let promotes_tables = self.usage.phase == Phase::Middle;
        let Some(known) = self.uses_of(root) else { return };
        known.is_written |= uses.is_written;
        known.is_indexed |= uses.is_indexed;
        known.is_filled_in_loop |= uses.is_written && loop_depth > known.loop_depth;
        let is_table = promotes_tables && !uses.is_written && !known.is_filled_in_loop;
        known.stays_in_memory |= uses.stays_in_memory || known.is_indexed && !is_table;
        let write = Write { root, loop_depth: known.loop_depth };
        if uses.is_written {
            self.own.writes.push(write);
        }
    }
}
