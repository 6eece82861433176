//! What an IR pointer points into.

use hlslc_ir::{
    Constant, Function, GlobalId, MatrixOrder, Module, Op, Resource, Shape, Storage, Type, TypeId, Types, Value,
};
use smallvec::SmallVec;

/// Where a chain of accesses starts.
#[derive(Clone, Copy)]
pub enum Root {
    /// A variable, or what a parameter points to.
    Local,
    Global(GlobalId),
    /// The contents of a buffer, or a node's records.
    Contents(Resource),
    /// A place in a byte-address buffer.
    Bytes,
    Texel,
}

impl Root {
    pub fn of(module: &Module, function: &Function, pointer: Value) -> Self {
        let root = function.root_of(pointer);
        if let Some(&Constant::Address(global)) = module.constants.get(root) {
            return Self::Global(global);
        }
        let Some(inst) = function.definition(root) else { return Self::Local };
        let resource = || resource_of(module, function, function.list(inst.operands)[0]);
        match inst.op {
            Op::BufferContents => Self::Contents(resource()),
            Op::BufferAt => Self::Bytes,
            Op::TexelAt => Self::Texel,
            _ => Self::Local,
        }
    }

    /// Whether the memory is made of registers of four columns, as signatures and constant buffers are.
    pub fn has_registers(self, module: &Module) -> bool {
        match self {
            Self::Global(global) => matches!(module.globals[global].storage, Storage::Input(_) | Storage::Output(_)),
            Self::Contents(buffer) => matches!(buffer.kind.shape(), Shape::ConstantBuffer | Shape::TextureBuffer),
            Self::Local | Self::Bytes | Self::Texel => false,
        }
    }
}

/// The type of a value that is a resource.
pub fn resource_of(module: &Module, function: &Function, value: Value) -> Resource {
    match module.types[module.type_of(function, value)] {
        Type::Resource(resource) => resource,
        other => unreachable!("{other:?} is not a resource"),
    }
}

pub fn pointee(module: &Module, function: &Function, pointer: Value) -> TypeId {
    module.types.pointee(module.type_of(function, pointer)).expect("the operand is a pointer")
}

/// How an index moves through memory that is made of registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// Within one register.
    Column,
    /// From one register to another, or to a member of a struct.
    Row,
}

/// What decides the [`Axis`] of the next index, on the way from a root to a scalar.
#[derive(Clone, Copy)]
pub struct Orientation {
    /// Of the matrices in the aggregate.
    pub order: MatrixOrder,
    is_in_matrix: bool,
}

impl Orientation {
    pub fn new(order: MatrixOrder) -> Self {
        Self { order, is_in_matrix: false }
    }

    /// Moves to a part of `aggregate`. `member` counts only in a struct.
    pub fn step(&mut self, types: &Types, aggregate: TypeId, member: u32) -> Axis {
        let is_column_major = self.order == MatrixOrder::ColumnMajor;
        let picks_column = match types[aggregate] {
            Type::Matrix { .. } => {
                self.is_in_matrix = true;
                is_column_major
            }
            Type::Vector(..) => !(self.is_in_matrix && is_column_major),
            Type::Struct(id) => {
                self.order = types.structs[id].members[member as usize].order;
                false
            }
            _ => false,
        };
        if picks_column { Axis::Column } else { Axis::Row }
    }
}

/// One access of a chain.
#[derive(Clone, Copy)]
pub struct Step {
    pub aggregate: TypeId,
    pub index: Value,
    pub axis: Axis,
}

/// The accesses that lead to `pointer`, outermost first. `root` is the pointer's.
pub fn steps(module: &Module, function: &Function, root: Root, pointer: Value) -> SmallVec<[Step; 4]> {
    let mut orientation = Orientation::new(match root {
        Root::Global(global) => module.globals[global].order,
        Root::Contents(buffer) => buffer.order,
        Root::Local | Root::Bytes | Root::Texel => MatrixOrder::default(),
    });
    let (start, indices) = function.path_of(pointer);
    let mut aggregate = pointee(module, function, start);
    let mut steps = SmallVec::new();
    for index in indices {
        let member = module.constants.bits(index).unwrap_or(0) as u32;
        steps.push(Step { aggregate, index, axis: orientation.step(&module.types, aggregate, member) });
        aggregate = module.types.element(aggregate, member);
    }
    steps
}
