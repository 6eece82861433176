//! The form in which the machine runs a shader: blocks of scalar instructions on registers.
//!
//! A vector or a struct is a list of registers, so building one or taking it apart costs no instruction. Registers
//! belong to the whole program, which is enough because HLSL has no recursion.

use super::arithmetic::Operation;
use super::debugger::Note;
use super::value::{Scalar, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

impl Register {
    pub const ZERO: Self = Self(0);
    pub const UNDEFINED: Self = Self(1);
    /// The thread's index in its group.
    pub const THREAD: Self = Self(2);
    /// Whether the thread has discarded its pixel.
    pub const IS_HELPER: Self = Self(3);
    /// Whether any index of a resource counts as uniform.
    pub const IS_LENIENT: Self = Self(4);
    pub const RESERVED: usize = 5;
}

pub enum Instruction {
    Compute {
        result: Register,
        operation: Operation,
        ty: Scalar,
        operands: [Register; 2],
    },
    Select {
        result: Register,
        condition: Register,
        then: Register,
        otherwise: Register,
    },
    Move {
        result: Register,
        value: Register,
    },
    /// The start of the region of memory that `keys` name within the region of `parent`.
    Region {
        result: Register,
        parent: Register,
        keys: Vec<Register>,
    },
    /// `pointer + index * stride`, which is undefined unless `index` is below `length`.
    Element {
        result: Register,
        pointer: Register,
        index: Register,
        stride: u32,
        length: u64,
    },
    Load {
        result: Register,
        pointer: Register,
        ty: Scalar,
    },
    Store {
        pointer: Register,
        value: Register,
        ty: Scalar,
    },
    /// Without an operation it exchanges. With `expected` it changes only memory that holds that value.
    Atomic {
        result: Register,
        pointer: Register,
        operation: Option<Operation>,
        ty: Scalar,
        value: Register,
        expected: Option<Register>,
    },
    /// Combines the `value` of each active lane that is in the mask `lanes`. Of no lanes, it gives `identity`.
    Reduce {
        result: Register,
        operation: Operation,
        ty: Scalar,
        value: Register,
        lanes: Register,
        identity: u64,
    },
    ReadLane {
        result: Register,
        value: Register,
        lane: Register,
    },
    /// Something that the machine does not model, which `name` tells from others.
    Opaque {
        results: Vec<(Register, Scalar)>,
        name: u64,
        operands: Vec<Operand>,
    },
    /// The result is undefined unless the whole quad is active.
    InWholeQuad {
        result: Register,
        value: Register,
    },
    Discard {
        condition: Register,
    },
    Barrier,
    Call {
        function: usize,
    },
    Note(Box<Note>),
}

/// An operand of an opaque instruction. One that is zero counts as absent, as a texel offset does.
#[derive(Clone, Copy)]
pub struct Operand {
    pub role: u64,
    pub value: Register,
    pub ty: Scalar,
}

/// A way out of a block.
#[derive(Clone)]
pub struct Edge {
    pub target: usize,
    /// The target's phis and their values, which are assigned all at once.
    pub moves: Vec<(Register, Register)>,
}

#[derive(Default)]
pub enum Exit {
    /// Takes the edge of the case that equals `selector`, or else `default`.
    Branch {
        selector: Register,
        cases: Vec<(u64, Edge)>,
        default: Edge,
    },
    Return,
    #[default]
    Unreachable,
}

impl Exit {
    pub fn switch(selector: Register, cases: impl IntoIterator<Item = (u64, usize)>, default: usize) -> Self {
        let edge = |target| Edge { target, moves: Vec::new() };
        let cases = cases.into_iter().map(|(value, target)| (value, edge(target))).collect();
        Self::Branch { selector, cases, default: edge(default) }
    }

    pub fn jump(target: usize) -> Self {
        Self::switch(Register::ZERO, [], target)
    }

    pub fn edges(&mut self) -> Vec<&mut Edge> {
        match self {
            Self::Branch { cases, default, .. } => cases.iter_mut().map(|case| &mut case.1).chain([default]).collect(),
            Self::Return | Self::Unreachable => Vec::new(),
        }
    }
}

#[derive(Default)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
}

/// The first block is the entry. Of the blocks that a wave's lanes are waiting at, the earliest runs next, so their
/// order says where lanes reconverge.
#[derive(Default)]
pub struct Function {
    pub blocks: Vec<Block>,
}

impl Function {
    pub fn successors(&mut self) -> Vec<Vec<usize>> {
        self.blocks.iter_mut().map(|block| block.exit.edges().iter().map(|edge| edge.target).collect()).collect()
    }

    pub fn add_phi_value(&mut self, from: usize, to: usize, phi: &[Register], value: &[Register]) {
        for edge in self.blocks[from].exit.edges().into_iter().filter(|edge| edge.target == to) {
            edge.moves.extend(phi.iter().copied().zip(value.iter().copied()));
        }
    }

    /// Keeps the blocks in `order`, which must hold all that can be reached.
    pub fn reorder(&mut self, order: &[usize]) {
        let mut places = vec![0; self.blocks.len()];
        for (place, &block) in order.iter().enumerate() {
            places[block] = place;
        }
        self.blocks = order.iter().map(|&block| std::mem::take(&mut self.blocks[block])).collect();
        for edge in self.blocks.iter_mut().flat_map(|block| block.exit.edges()) {
            edge.target = places[edge.target];
        }
    }
}

/// The blocks that block 0 reaches. A block's first successor comes as late as it can.
pub fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; successors.len()];
    is_seen[0] = true;
    let mut stack = vec![(0, successors[0].iter())];
    while let Some((block, rest)) = stack.last_mut() {
        if let Some(&next) = rest.find(|&&next| !is_seen[next]) {
            is_seen[next] = true;
            stack.push((next, successors[next].iter()));
        } else {
            order.push(*block);
            stack.pop();
        }
    }
    order.reverse();
    order
}

#[derive(Default)]
pub struct Program {
    /// What each register holds at the start.
    pub(super) registers: Vec<Value>,
    /// Which registers are used as floats. Random memory that is loaded into one is given a moderate float.
    pub(super) is_float: Vec<bool>,
    /// Each thread runs the first.
    pub(super) functions: Vec<Function>,
    /// How many scalars a thread's own memory holds.
    pub(super) private_cells: u32,
    /// The size of a thread group, in the stages that have one.
    pub(super) group_size: Option<[u32; 3]>,
}

impl Program {
    pub fn block_count(&self) -> usize {
        self.functions.iter().map(|function| function.blocks.len()).sum()
    }

    /// Whether threads of different waves work together.
    pub fn has_barrier(&self) -> bool {
        let blocks = self.functions.iter().flat_map(|function| &function.blocks);
        blocks.flat_map(|block| &block.instructions).any(|instruction| matches!(instruction, Instruction::Barrier))
    }
}
