//! What the walk must know ahead: which variables have to stay in memory, and which ones each loop writes.
//!
//! A root is a variable, a pointer parameter or the address of a private global.

use crate::error::{Error, MAX_NESTING, Result};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use hlslc_ir::{
    Constant, ConstructId, ConstructKind, Effects, Family, Function, FunctionId, InstId, Module, Op, RegionId, Storage,
    Type, TypeId, Value, ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// A store to one element of a promoted array copies its list of elements, so longer ones stay in memory.
const LONGEST_PROMOTED_ARRAY: u32 = 256;

/// What becomes of an array that is filled first and afterwards only read, at indices that are not constant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tables {
    StayInMemory,
    /// It may then turn out to be a constant, or a copy of read-only memory.
    BecomeValues,
}

#[derive(Debug, Clone, Copy, Default)]
struct Root {
    /// How many loops are around its declaration.
    loops: u16,
    is_written: bool,
    is_filled_in_loop: bool,
    /// An array in it has an index that is not constant.
    is_indexed: bool,
    is_pinned: bool,
}

#[derive(Debug, Clone, Default)]
struct FunctionUsage {
    roots: Vec<Root>,
    /// Each write's root and the number of loops around that root's declaration, in the order of the text.
    writes: Vec<(Value, u16)>,
    /// Each loop's part of `writes`, and the number of loops around it.
    loops: FxHashMap<ConstructId, (Range<usize>, u16)>,
    written_globals: Vec<Value>,
    variables: Vec<InstId>,
    /// The deepest nesting of calls and regions; 0 until the function has been scanned.
    height: u32,
}

pub struct Usage {
    functions: SecondaryMap<FunctionId, Option<FunctionUsage>>,
    globals: FxHashMap<Value, Root>,
    /// The addresses of the private globals in use, in the order of their first use.
    pub private_globals: Vec<Value>,
    /// In a pinned root, the parts of these types stay in memory.
    pinned_types: FxHashSet<TypeId>,
    tables: Tables,
}

impl Usage {
    pub fn of(module: &Module, functions: &PrimaryMap<FunctionId, Function>, tables: Tables) -> Result<Self> {
        let mut usage = Self {
            functions: SecondaryMap::with_capacity(functions.len()),
            globals: FxHashMap::default(),
            private_globals: Vec::new(),
            pinned_types: FxHashSet::default(),
            tables,
        };
        for root in module.roots() {
            usage.scan(module, functions, root, 0)?;
        }
        Ok(usage)
    }

    fn scan(
        &mut self,
        module: &Module,
        functions: &PrimaryMap<FunctionId, Function>,
        id: FunctionId,
        depth: u32,
    ) -> Result<()> {
        if self.functions[id].is_none() {
            self.functions[id] = Some(FunctionUsage::default());
            let function = &functions[id];
            let own = FunctionUsage { roots: vec![Root::default(); function.insts.len()], ..Default::default() };
            let mut scan = Scan { module, functions, function, usage: self, own, loops: 0, base_depth: depth };
            scan.region(Function::BODY, depth + 1)?;
            let mut own = scan.own;
            own.written_globals.extend(own.writes.iter().map(|write| write.0).filter(|root| root.as_inst().is_none()));
            own.written_globals.sort_unstable();
            own.written_globals.dedup();
            self.functions[id] = Some(own);
        }
        Ok(())
    }

    fn function(&self, id: FunctionId) -> &FunctionUsage {
        self.functions[id].as_ref().expect("every function that is reached has been scanned")
    }

    /// Whether some part of a variable or private global has to stay in memory.
    pub fn is_pinned(&self, function: FunctionId, root: Value) -> bool {
        match root.as_inst() {
            Some(inst) => self.function(function).roots[inst.as_u32() as usize].is_pinned,
            None => self.globals[&root].is_pinned,
        }
    }

    /// Whether a walk would take any of the module's variables out of memory.
    pub fn can_promote(module: &Module) -> Result<bool> {
        let usage = Self::of(module, &module.functions, Tables::BecomeValues)?;
        Ok(module
            .roots()
            .any(|id| usage.function(id).variables.iter().any(|&variable| !usage.is_pinned(id, variable.into()))))
    }

    pub fn is_pinned_type(&self, ty: TypeId) -> bool {
        self.pinned_types.contains(&ty)
    }

    /// The roots from outside a loop that it may write, some of them more than once.
    pub fn written_in(&self, function: FunctionId, construct: ConstructId) -> impl Iterator<Item = Value> {
        let usage = self.function(function);
        let (writes, loops) = &usage.loops[&construct];
        usage.writes[writes.clone()].iter().filter(move |write| write.1 <= *loops).map(|write| write.0)
    }
}

struct Scan<'a> {
    module: &'a Module,
    functions: &'a PrimaryMap<FunctionId, Function>,
    function: &'a Function,
    usage: &'a mut Usage,
    own: FunctionUsage,
    loops: u16,
    base_depth: u32,
}

impl Scan<'_> {
    fn region(&mut self, region: RegionId, depth: u32) -> Result<()> {
        let function = self.function;
        self.own.height = self.own.height.max(depth - self.base_depth);
        for &id in &function.regions[region].insts {
            let (inst, operands) = (&function.insts[id], function.operands(id));
            match inst.op {
                Op::Control | Op::Call if depth >= MAX_NESTING => return Err(Error::TooDeep(inst.span)),
                Op::Control => self.control(id, depth)?,
                Op::Call => self.call(id, depth)?,
                Op::Variable => {
                    self.own.roots[id.as_u32() as usize].loops = self.loops;
                    self.own.variables.push(id);
                }
                Op::Load => self.touch(operands[0], Root::default(), false),
                Op::Store => self.touch(operands[0], Root { is_written: true, ..Root::default() }, false),
                Op::Access => {
                    self.root(operands[0]);
                }
                op if op.effects() == Effects::Pure && op.family() != Family::Pixel => {}
                _ => {
                    let escapes = Root { is_written: true, is_pinned: true, ..Root::default() };
                    operands.iter().for_each(|&operand| self.touch(operand, escapes, true));
                }
            }
        }
        Ok(())
    }

    fn control(&mut self, inst: InstId, depth: u32) -> Result<()> {
        let kind = &self.function.construct(inst).kind;
        let (is_loop, first_write) = (matches!(kind, ConstructKind::Loop { .. }), self.own.writes.len());
        self.loops += u16::from(is_loop);
        for region in kind.regions() {
            self.region(region, depth + 1)?;
        }
        if is_loop {
            self.loops -= 1;
            let construct = ConstructId::from_u32(self.function.insts[inst].immediate);
            self.own.loops.insert(construct, (first_write..self.own.writes.len(), self.loops));
        }
        Ok(())
    }

    fn call(&mut self, id: InstId, depth: u32) -> Result<()> {
        let inst = &self.function.insts[id];
        let callee = FunctionId::from_u32(inst.immediate);
        self.usage.scan(self.module, self.functions, callee, depth)?;
        let inner = self.usage.function(callee);
        match inner.height {
            0 => return Err(Error::Recursion(inst.span)),
            height if depth + height > MAX_NESTING => return Err(Error::TooDeep(inst.span)),
            height => self.own.height = self.own.height.max(depth + height - self.base_depth),
        }
        self.own.writes.extend(inner.written_globals.iter().map(|&global| (global, 0)));
        for (parameter, &argument) in self.functions[callee].parameters.iter().zip(self.function.operands(id)) {
            let inner = self.usage.function(callee).roots[parameter.as_u32() as usize];
            self.touch(argument, inner, false);
        }
        Ok(())
    }

    /// The record of `value`, if it is a root.
    fn root(&mut self, value: Value) -> Option<&mut Root> {
        match value.kind() {
            ValueKind::Inst(id) => {
                let inst = &self.function.insts[id];
                (matches!(inst.op, Op::Variable | Op::Parameter) && self.module.types.pointee(inst.ty).is_some())
                    .then(|| &mut self.own.roots[id.as_u32() as usize])
            }
            ValueKind::Constant(id) => {
                let Constant::Address(global) = self.module.constants[id] else { return None };
                let persists =
                    || self.module.exports.iter().flat_map(|export| &export.statics).any(|kept| kept.0 == global);
                (matches!(self.module.globals[global].storage, Storage::Private) && !persists()).then(|| {
                    self.usage.globals.entry(value).or_insert_with(|| {
                        self.usage.private_globals.push(value);
                        Root::default()
                    })
                })
            }
        }
    }

    /// Records that what `pointer` points to is used in the ways that `uses` has set.
    fn touch(&mut self, pointer: Value, mut uses: Root, escapes: bool) {
        let (function, module) = (self.function, self.module);
        let root = function.root_of(pointer);
        if self.root(root).is_none() {
            return;
        }
        let pointee = |pointer| module.types.pointee(module.type_of(function, pointer)).expect("roots are pointers");
        if escapes {
            self.usage.pinned_types.insert(pointee(pointer));
        }
        let mut part = pointer;
        while let Some(&[base, index]) = function.operands_if(Op::Access, part) {
            if let Type::Array(_, length) = module.types[pointee(base)]
                && (index.as_inst().is_some() || uses.is_written && length > Some(LONGEST_PROMOTED_ARRAY))
            {
                self.usage.pinned_types.insert(pointee(base));
                uses.is_indexed = true;
            }
            part = base;
        }
        let (loops, tables) = (self.loops, self.usage.tables);
        let Some(record) = self.root(root) else { return };
        record.is_written |= uses.is_written;
        record.is_indexed |= uses.is_indexed;
        record.is_filled_in_loop |= uses.is_written && loops > record.loops;
        let is_table = tables == Tables::BecomeValues && !uses.is_written && !record.is_filled_in_loop;
        record.is_pinned |= uses.is_pinned || record.is_indexed && !is_table;
        let write = (root, record.loops);
        self.own.writes.extend(uses.is_written.then_some(write));
    }
}
