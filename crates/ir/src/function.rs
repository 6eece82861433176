//! Functions: instructions, regions and the constructs that nest them.

use crate::{ConstantId, Op, SourceScope, SourceScopeId, SourceScopeKind, Steps, TypeId, Values};
use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_source::{Span, Symbol};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstId(u32);
entity_impl!(InstId, "%");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegionId(u32);
entity_impl!(RegionId, "region");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LabelId(u32);
entity_impl!(LabelId, "label");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ConstructId(u32);
entity_impl!(ConstructId, "construct");

/// A constant or the result of an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

#[derive(Debug, Clone, Copy)]
pub enum ValueKind {
    Constant(ConstantId),
    Inst(InstId),
}

impl Value {
    const CONSTANT: u32 = 1 << 31;
    /// [`Constant::Absent`](crate::Constant::Absent), which is every module's first constant.
    pub const ABSENT: Self = Self(Self::CONSTANT);

    #[inline]
    pub fn kind(self) -> ValueKind {
        match self.0 & Self::CONSTANT {
            0 => ValueKind::Inst(InstId(self.0)),
            _ => ValueKind::Constant(ConstantId::from_u32(self.0 & !Self::CONSTANT)),
        }
    }

    #[inline]
    pub fn as_constant(self) -> Option<ConstantId> {
        match self.kind() {
            ValueKind::Constant(id) => Some(id),
            ValueKind::Inst(_) => None,
        }
    }

    #[inline]
    pub fn as_inst(self) -> Option<InstId> {
        match self.kind() {
            ValueKind::Constant(_) => None,
            ValueKind::Inst(id) => Some(id),
        }
    }

    /// An optional operand, if it is given.
    #[inline]
    pub fn present(self) -> Option<Self> {
        (self != Self::ABSENT).then_some(self)
    }
}

impl From<ConstantId> for Value {
    #[inline]
    fn from(id: ConstantId) -> Self {
        Self(id.as_u32() | Self::CONSTANT)
    }
}

impl From<InstId> for Value {
    #[inline]
    fn from(id: InstId) -> Self {
        Self(id.0)
    }
}

/// A run of values in a function's pool.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct List {
    start: u32,
    length: u32,
}

impl List {
    /// The first `length` values.
    #[must_use]
    pub fn truncated(self, length: usize) -> Self {
        Self { length: self.length.min(length as u32), ..self }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// No inexact rewrite applies. On an [`Op::Precise`], the optimiser spreads it to all that feeds it.
        const PRECISE = 1;
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Inst {
    pub op: Op,
    pub flags: Flags,
    pub ty: TypeId,
    /// What the op table says; 0 otherwise.
    pub immediate: u32,
    pub operands: List,
    /// [`Span::NONE`] in the standard library, whose instructions take the span of their call when they are inlined.
    pub span: Span,
    pub scope: SourceScopeId,
}

/// Up to four component numbers, as the immediate of [`Op::Swizzle`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Components(pub u32);

impl Components {
    #[inline]
    pub fn get(self, position: u32) -> u32 {
        (self.0 >> (8 * position)) & 0xff
    }
}

impl FromIterator<u32> for Components {
    fn from_iter<I: IntoIterator<Item = u32>>(components: I) -> Self {
        Self(components.into_iter().enumerate().fold(0, |bits, (at, component)| bits | component << (8 * at)))
    }
}

/// A place where control flow joins. Its parameters are [`Op::Parameter`] instructions.
#[derive(Debug, Clone, Default)]
pub struct Label {
    pub parameters: SmallVec<[InstId; 4]>,
}

#[derive(Debug, Clone, Default)]
pub struct Region {
    pub insts: Vec<InstId>,
    pub terminator: Terminator,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Terminator {
    /// One argument for each of the label's parameters.
    Jump(LabelId, List),
    /// With [`Value::ABSENT`] in a void function.
    Return(Value),
    /// Control does not get here: nothing jumps to the last construct's `merge`, or the last
    /// instruction ends the invocation.
    #[default]
    Unreachable,
}

#[derive(Debug, Clone)]
pub struct Construct {
    pub kind: ConstructKind,
    /// Control goes on from here, after the construct. Its parameters are the construct's results.
    pub merge: LabelId,
    pub hint: Hint,
}

#[derive(Debug, Clone)]
pub enum ConstructKind {
    /// The instruction's operand is the condition.
    If { then: RegionId, otherwise: RegionId },
    /// The instruction's operands are the first arguments of `header`, whose parameters both regions
    /// see. `body` jumps to `next`, which starts `continuing`, or out of the loop. No jump leaves
    /// `continuing` but its terminator, the only jump to `header`.
    Loop { header: LabelId, body: RegionId, next: LabelId, continuing: RegionId },
    /// The instruction's first operand is the selector. Exactly one case is the default.
    Switch { cases: Vec<Case> },
    /// A region that can be left early.
    Scope { body: RegionId },
}

impl ConstructKind {
    /// In the order of the text.
    pub fn regions(&self) -> SmallVec<[RegionId; 2]> {
        match *self {
            Self::If { then, otherwise } => [then, otherwise].into(),
            Self::Loop { body, continuing, .. } => [body, continuing].into(),
            Self::Switch { ref cases } => cases.iter().map(|case| case.body).collect(),
            Self::Scope { body } => smallvec::smallvec![body],
        }
    }
}

#[derive(Debug, Clone)]
pub struct Case {
    /// As bits of the selector's type.
    pub values: SmallVec<[u64; 2]>,
    pub is_default: bool,
    /// Only the case before this one may jump here, to fall through.
    pub label: LabelId,
    /// What the label's parameters get when the switch itself picks this case. These count as uses by
    /// the switch instruction.
    pub arguments: List,
    pub body: RegionId,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Hint {
    #[default]
    None,
    Branch,
    Flatten,
    Loop,
    /// With the most iterations that the author allows.
    Unroll(Option<u32>),
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: Symbol,
    pub span: Span,
    /// The name that Direct3D's linker knows it by, if it may stay a function.
    pub link_name: Symbol,
    /// Its calls are to stay calls. The optimiser clears this if they cannot.
    pub is_noinline: bool,
    /// [`Op::Parameter`] instructions.
    pub parameters: Vec<InstId>,
    pub result: TypeId,
    pub insts: PrimaryMap<InstId, Inst>,
    pub regions: PrimaryMap<RegionId, Region>,
    pub labels: PrimaryMap<LabelId, Label>,
    pub constructs: PrimaryMap<ConstructId, Construct>,
    pub source_scopes: PrimaryMap<SourceScopeId, SourceScope>,
    /// Only a finished function with debug information has these.
    pub steps: Option<Box<Steps>>,
    pool: Vec<Value>,
}

impl Function {
    /// The outermost region.
    pub const BODY: RegionId = RegionId(0);

    pub fn new(name: Symbol, span: Span, result: TypeId) -> Self {
        let kind = SourceScopeKind::Function { name, call: Span::NONE };
        Self {
            name,
            span,
            link_name: name,
            is_noinline: false,
            source_scopes: [SourceScope { kind, lexical: None, parent: SourceScopeId::OUTERMOST }]
                .into_iter()
                .collect(),
            steps: None,
            parameters: Vec::new(),
            result,
            insts: PrimaryMap::new(),
            regions: [Region::default()].into_iter().collect(),
            labels: PrimaryMap::new(),
            constructs: PrimaryMap::new(),
            pool: Vec::new(),
        }
    }

    /// The same function with no parameters and no code. It keeps its source scopes, for the code that replaces that.
    pub fn without_body(&self) -> Self {
        Self {
            link_name: self.link_name,
            is_noinline: self.is_noinline,
            source_scopes: self.source_scopes.clone(),
            ..Self::new(self.name, self.span, self.result)
        }
    }

    /// Frees the code of a function that nothing calls any more.
    pub fn clear(&mut self) {
        *self = Self::new(self.name, self.span, self.result);
    }

    /// False once the function has been inlined everywhere.
    pub fn has_body(&self) -> bool {
        let body = &self.regions[Self::BODY];
        !body.insts.is_empty() || body.terminator != Terminator::Unreachable
    }

    /// The instructions that are in its regions, in the order of the text.
    pub fn instructions(&self) -> impl Iterator<Item = InstId> {
        let mut open = vec![self.regions[Self::BODY].insts.iter()];
        std::iter::from_fn(move || {
            loop {
                let Some(&inst) = open.last_mut()?.next() else {
                    open.pop();
                    continue;
                };
                if self.insts[inst].op == Op::Control {
                    let inner = self.construct(inst).kind.regions();
                    open.extend(inner.into_iter().rev().map(|region| self.regions[region].insts.iter()));
                }
                return Some(inst);
            }
        })
    }

    /// The instructions of one region, without its notes for a debugger.
    #[inline]
    pub fn code_of(&self, region: RegionId) -> impl Iterator<Item = InstId> {
        self.regions[region].insts.iter().copied().filter(|&inst| !self.insts[inst].op.is_note())
    }

    /// Makes room for this many more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.pool.reserve(2 * insts);
    }

    /// Replaces every operand and argument with what `replace` gives for it.
    pub fn replace_uses(&mut self, replace: impl Fn(Value) -> Value) {
        for value in &mut self.pool {
            *value = replace(*value);
        }
        for region in self.regions.values_mut() {
            if let Terminator::Return(value) = &mut region.terminator {
                *value = replace(*value);
            }
        }
    }

    #[inline]
    pub fn add_list(&mut self, values: &[Value]) -> List {
        let start = self.pool.len() as u32;
        // Most lists are this short, and copying a slice of unknown length is a call.
        match *values {
            [only] => self.pool.push(only),
            [first, second] => self.pool.extend([first, second]),
            _ => self.pool.extend_from_slice(values),
        }
        List { start, length: values.len() as u32 }
    }

    #[inline]
    pub fn list(&self, list: List) -> &[Value] {
        &self.pool[list.range()]
    }

    #[inline]
    pub fn list_mut(&mut self, list: List) -> &mut [Value] {
        &mut self.pool[list.range()]
    }

    #[inline]
    pub fn operands(&self, inst: InstId) -> &[Value] {
        self.list(self.insts[inst].operands)
    }

    /// Makes an instruction that is in no region yet.
    #[inline]
    pub fn add_inst(&mut self, op: Op, ty: TypeId, immediate: u32, operands: &[Value], span: Span) -> InstId {
        let operands = self.add_list(operands);
        self.insts.push(Inst {
            op,
            flags: Flags::empty(),
            ty,
            immediate,
            operands,
            span,
            scope: SourceScopeId::OUTERMOST,
        })
    }

    /// The instruction that gives `value`, unless it is a constant.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<&Inst> {
        value.as_inst().map(|inst| &self.insts[inst])
    }

    /// The operands of the instruction that gives `value`, if it is an `op`.
    #[inline]
    pub fn operands_if(&self, op: Op, value: Value) -> Option<&[Value]> {
        self.definition(value).filter(|inst| inst.op == op).map(|inst| self.list(inst.operands))
    }

    /// The [root](Self::root_of) of a pointer, and the indices that lead from it, outermost first.
    #[inline]
    pub fn path_of(&self, mut pointer: Value) -> (Value, Values) {
        let mut indices = Values::new();
        while let Some(&[base, index]) = self.operands_if(Op::Access, pointer) {
            indices.push(index);
            pointer = base;
        }
        indices.reverse();
        (pointer, indices)
    }

    /// The pointer that a chain of [`Op::Access`] starts from.
    #[inline]
    pub fn root_of(&self, mut pointer: Value) -> Value {
        while let Some(&[base, _]) = self.operands_if(Op::Access, pointer) {
            pointer = base;
        }
        pointer
    }

    /// The construct of an [`Op::Control`] instruction.
    #[inline]
    pub fn construct(&self, control: InstId) -> &Construct {
        &self.constructs[ConstructId(self.insts[control].immediate)]
    }

    pub fn construct_mut(&mut self, control: InstId) -> &mut Construct {
        &mut self.constructs[ConstructId(self.insts[control].immediate)]
    }
}
