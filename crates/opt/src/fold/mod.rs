//! A builder that folds, simplifies and numbers what it is given.
//!
//! [`Folder::emit`] is asked for an op on operands that are already in the output. It tries three things in turn:
//!
//! 1. *Constant folding*: `2 + 3` is `5`.
//! 2. *Peepholes*, which look at the instructions that gave the operands: `(x + 1) + 2` is `x + 3`.
//! 3. *Value numbering*: if an equal instruction is visible, that is the result. Otherwise a new one is appended.
//!
//! An instruction is visible from its definition to the end of its region, which in structured control flow is just
//! where it dominates. A load or a convergent op also has a *version*, which stands for the state of memory or the set
//! of active lanes, and equals another only if their versions are equal too.

mod aggregate;
mod bit_reversal;
mod component_wise;
mod geometry;
mod known_bits;
mod matrix;
mod peephole;
mod pointer;
mod ranges;

pub use component_wise::repeated_component;
pub use pointer::{Memory, paths_diverge};

use crate::TargetDescription;
use cranelift_entity::SecondaryMap;
use hashbrown::HashTable;
use hlslc_ir::{
    Builder, Constant, Family, Flags, Function, Global, GlobalId, InstId, Op, RegionId, Storage, Type, TypeId, Types,
    Value, Values,
};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};

/// Which rewrites apply.
#[derive(Debug, Clone, Copy)]
pub struct Rules {
    pub target: &'static TargetDescription,
    /// Float rewrites that can change a result's last bits, except on precise instructions.
    pub inexact: bool,
    /// Vectors of up to four components are taken apart wherever an op allows it.
    pub scalarize: bool,
}

#[derive(Debug, Clone, Copy)]
struct Facts {
    /// Of a condition, inside the branch that it guards.
    truth: Option<bool>,
    /// Of a pointer.
    memory: Memory,
    /// Stands for the state, of memory or of the active lanes, that the instruction saw.
    version: Value,
}

/// What a type is made of.
#[derive(Debug, Clone, Copy)]
pub struct Contents {
    /// How many scalars, vectors, matrices and resources, saturating.
    pub parts: u32,
    /// Whether there is a resource that cannot be stored.
    pub has_resource: bool,
}

/// A point in the output, for hiding what comes after it when its region ends.
#[derive(Debug, Clone, Copy)]
pub struct VisibilityMark {
    insts: usize,
    assumptions: usize,
}

pub struct Folder<'m> {
    /// Instructions are made only through the folder, which keeps a table beside them.
    pub out: Builder<'m>,
    /// For the arithmetic that is emitted next.
    pub flags: Flags,
    pub rules: Rules,
    facts: Vec<Facts>,
    is_visible: Vec<bool>,
    /// Entries that are no longer visible stay until an equal instruction takes their place.
    numbers: HashTable<(u32, InstId)>,
    is_numbering: bool,
    assumptions: Vec<InstId>,
    /// The version that convergent ops see, if one has needed it since the active lanes last changed.
    lanes: Option<Value>,
    contents: SecondaryMap<TypeId, Option<Contents>>,
    /// The read-only globals, by what they hold.
    tables: FxHashMap<Value, GlobalId>,
    /// Instructions that belong right after an earlier one, and are in no region until the end.
    anchored: FxHashMap<InstId, Vec<InstId>>,
}

/// Whether a convergent op treats each component of its first operand alone.
fn keeps_components_apart(op: Op) -> bool {
    matches!(op.family(), Family::Pixel | Family::Wave) && !matches!(op, Op::WaveBallot | Op::WaveMatch)
}

/// The hash table wants good bits at both ends.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'m> Folder<'m> {
    pub fn new(mut out: Builder<'m>, rules: Rules, expected_insts: usize) -> Self {
        out.function.reserve(expected_insts);
        let table = |(id, global): (_, &Global)| {
            if let Storage::Constant(value) = global.storage { Some((value, id)) } else { None }
        };
        Self {
            tables: out.module.globals.iter().filter_map(table).collect(),
            out,
            flags: Flags::empty(),
            rules,
            facts: Vec::with_capacity(expected_insts),
            is_visible: Vec::with_capacity(expected_insts),
            numbers: HashTable::with_capacity(expected_insts / 2),
            is_numbering: true,
            assumptions: Vec::new(),
            lanes: None,
            anchored: FxHashMap::default(),
            contents: SecondaryMap::new(),
        }
    }

    pub fn finish(self) -> Function {
        let mut function = self.out.function;
        if self.anchored.is_empty() {
            return function;
        }
        let followers = |inst: &InstId| self.anchored.get(inst);
        let is_anchor = |inst: &InstId| function.insts[*inst].op == Op::Load && self.anchored.contains_key(inst);
        for region in function.regions.values_mut().filter(|region| region.insts.iter().any(is_anchor)) {
            let with_followers = |inst| std::iter::once(inst).chain(followers(inst).into_iter().flatten());
            region.insts = region.insts.iter().flat_map(with_followers).copied().collect();
        }
        function
    }

    /// The value of a pure op.
    pub fn emit(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        match op {
            Op::Construct => self.construct(ty, operands),
            Op::Extract => self.extract(operands[0], immediate),
            Op::Insert => self.insert(operands[0], immediate, operands[1]),
            Op::ExtractDynamic => self.extract_dynamic(operands[0], operands[1]),
            Op::Swizzle => self.swizzle(ty, operands[0], immediate),
            Op::Select => self.select(operands[0], operands[1], operands[2]),
            Op::Access => self.access(ty, operands[0], operands[1]),
            Op::Combine | Op::Interleave => {
                let pointer = self.create(op, ty, 0, operands);
                self.set_memory(pointer, Memory::Scattered)
            }
            Op::Precise | Op::NonUniform => self.mark(op, operands[0]),
            Op::BufferContents | Op::BufferAt | Op::TexelAt | Op::AddressAt => {
                self.point_into(op, ty, immediate, operands)
            }
            _ if op.is_component_wise() => self.component_wise(op, ty, operands),
            _ if op.family() == Family::Geometry => self.geometry(op, ty, operands),
            _ => self.number(op, ty, immediate, operands),
        }
    }

    /// Whether values of a vector or matrix type are worked on one component at a time.
    #[inline]
    pub fn takes_apart(&self, ty: TypeId) -> bool {
        self.rules.scalarize && !self.types().is_long_vector(ty)
    }

    /// The value of an op that depends on the active lanes.
    pub fn convergent(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        let is_split = match self.types()[ty] {
            Type::Vector(..) => self.takes_apart(ty),
            Type::Matrix { .. } => self.has_op(op),
            _ => false,
        };
        if is_split && keeps_components_apart(op) {
            let mut own = Values::from_slice(operands);
            return self.by_component(ty, &operands[..1], |folder, ty, parts| {
                own[0] = parts[0];
                folder.convergent(op, ty, immediate, &own)
            });
        }
        let lanes = self.lanes.unwrap_or_else(|| self.new_version());
        self.lanes = Some(lanes);
        self.number_at(lanes, op, ty, immediate, operands)
    }

    /// Keeps later convergent ops from being merged with earlier ones.
    pub fn change_lanes(&mut self) {
        self.lanes = None;
    }

    fn number(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        self.number_at(Value::ABSENT, op, ty, immediate, operands)
    }

    /// An equal instruction that is visible and saw the same `version`, or else a new one.
    pub fn number_at(&mut self, version: Value, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> Value {
        if !self.is_numbering {
            return self.append(version, op, ty, immediate, operands).into();
        }
        let mut hasher = FxHasher::default();
        (u64::from(ty.as_u32()) << 40 ^ (op as u64) << 32 ^ u64::from(immediate), version).hash(&mut hasher);
        for operand in operands {
            operand.hash(&mut hasher);
        }
        let hash = hasher.finish() as u32;
        let flags = self.flags_for(op);
        let function = &self.out.function;
        let new = InstId::from_u32(function.insts.len() as u32);
        let is_equal = |&(other_hash, other): &(u32, InstId)| {
            other_hash == hash && {
                let inst = &function.insts[other];
                (inst.op, inst.ty, inst.immediate, inst.flags) == (op, ty, immediate, flags)
                    && function.list(inst.operands) == operands
                    && self.facts[other.as_u32() as usize].version == version
            }
        };
        let entry = self.numbers.entry(widen(hash), is_equal, |entry| widen(entry.0)).or_insert((hash, new)).into_mut();
        if entry.1 != new && self.is_visible[entry.1.as_u32() as usize] {
            return entry.1.into();
        }
        entry.1 = new;
        self.append(version, op, ty, immediate, operands).into()
    }

    fn flags_for(&self, op: Op) -> Flags {
        match op.family() {
            Family::Structure | Family::Aggregate | Family::Memory => Flags::empty(),
            _ => self.flags,
        }
    }

    /// A new instruction at the end of the current region.
    pub fn append(&mut self, version: Value, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> InstId {
        let inst = self.create(op, ty, immediate, operands);
        self.facts[inst.as_u32() as usize].version = version;
        self.out.function.regions[self.out.region].insts.push(inst);
        inst
    }

    /// A new instruction in no region.
    pub fn create(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value]) -> InstId {
        let inst = self.out.function.add_inst(op, ty, immediate, operands, self.out.span);
        self.out.function.insts[inst].flags = self.flags_for(op);
        self.out.function.insts[inst].scope = self.out.scope;
        self.facts.push(Facts { truth: None, memory: Memory::INTERFACE, version: Value::ABSENT });
        self.is_visible.push(true);
        inst
    }

    pub fn parameter(&mut self, ty: TypeId) -> InstId {
        self.create(Op::Parameter, ty, 0, &[])
    }

    /// A version that equals no other.
    pub fn new_version(&mut self) -> Value {
        self.parameter(TypeId::VOID).into()
    }

    pub fn version_of(&self, inst: InstId) -> Value {
        self.facts[inst.as_u32() as usize].version
    }

    pub fn visibility(&self) -> VisibilityMark {
        VisibilityMark { insts: self.is_visible.len(), assumptions: self.assumptions.len() }
    }

    /// Ends a region that began at `mark`.
    pub fn hide_since(&mut self, mark: VisibilityMark) {
        self.is_visible[mark.insts..].fill(false);
        for condition in self.assumptions.drain(mark.assumptions..) {
            self.facts[condition.as_u32() as usize].truth = None;
        }
        self.change_lanes();
    }

    /// Moves the instructions of a region that has ended to the end of the current one.
    pub fn splice(&mut self, region: RegionId) {
        let function = &mut self.out.function;
        let insts = std::mem::take(&mut function.regions[region].insts);
        for &inst in &insts {
            let results = match function.insts[inst].op {
                Op::Control => &function.labels[function.construct(inst).merge].parameters[..],
                _ => &[inst],
            };
            for result in results {
                self.is_visible[result.as_u32() as usize] = true;
            }
        }
        function.regions[self.out.region].insts.extend(insts);
    }

    /// Adds to the end of a region other than the current one.
    pub fn at_end_of(&mut self, region: RegionId, fill: impl FnOnce(&mut Self)) {
        let mark = self.visibility();
        let current = std::mem::replace(&mut self.out.region, region);
        // What is visible now may be defined after that region.
        self.is_numbering = false;
        fill(self);
        self.is_numbering = true;
        self.out.region = current;
        self.hide_since(mark);
    }

    pub fn is_visible(&self, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| self.is_visible[inst.as_u32() as usize])
    }

    /// Takes a condition's value as known, to the end of the current region.
    pub fn assume(&mut self, condition: Value, truth: bool) {
        if let Some(inst) = condition.as_inst()
            && self.truth(condition).is_none()
        {
            self.facts[inst.as_u32() as usize].truth = Some(truth);
            self.assumptions.push(inst);
        }
    }

    /// The value of a scalar condition, if it is known. An undefined one is false.
    pub fn truth(&self, condition: Value) -> Option<bool> {
        match condition.as_inst() {
            Some(inst) => self.facts[inst.as_u32() as usize].truth,
            None => self.uniform_bits(condition).map(|bits| bits != 0),
        }
    }

    pub fn has_op(&self, op: Op) -> bool {
        (self.rules.target.has_op)(op)
    }

    pub fn types(&self) -> &Types {
        &self.out.module.types
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.out.type_of(value)
    }

    pub fn is_vector(&self, ty: TypeId) -> bool {
        matches!(self.types()[ty], Type::Vector(..))
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, value: Value) -> Option<u64> {
        self.out.module.constants.bits(value)
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(self.out.module.constants.get(value), Some(Constant::Undefined))
    }

    pub fn is_zero(&self, value: Value) -> bool {
        matches!(self.out.module.constants.get(value), Some(Constant::Scalar(0) | Constant::Zero))
    }

    pub fn is_unset(&self, value: Value) -> bool {
        matches!(self.out.module.constants.get(value), Some(Constant::Unset))
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        self.out.module.constants.undefined(ty)
    }

    /// The operands of the instruction that gives `value`, if it is an `op` that has `N`.
    pub fn matching<const N: usize>(&self, op: Op, value: Value) -> Option<[Value; N]> {
        self.out.function.operands_if(op, value)?.try_into().ok()
    }

    pub fn contents(&mut self, ty: TypeId) -> Contents {
        if let Some(contents) = self.contents[ty] {
            return contents;
        }
        let contents = match self.types()[ty] {
            Type::Array(element, length) => {
                let element = self.contents(element);
                Contents { parts: element.parts.max(1).saturating_mul(length.unwrap_or(u32::MAX)), ..element }
            }
            Type::Struct(id) => {
                let mut all = Contents { parts: 0, has_resource: false };
                for at in 0..self.types().structs[id].members.len() {
                    let member = self.contents(self.types().element(ty, at as u32));
                    all.parts = all.parts.saturating_add(member.parts.max(1));
                    all.has_resource |= member.has_resource;
                }
                all
            }
            Type::Resource(_) => Contents { parts: 1, has_resource: self.types().is_handle(ty) },
            Type::Void | Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } | Type::Pointer(_) => {
                Contents { parts: 1, has_resource: false }
            }
        };
        self.contents[ty] = Some(contents);
        contents
    }
}
