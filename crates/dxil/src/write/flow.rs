//! Blocks and the edges between them.
//!
//! A jump is first recorded as an open edge, and becomes a block and a branch only when code follows it. So an empty
//! region costs nothing, and a label with one way in continues the block that it is reached from.

use super::code::{Code, Scalars};
use hlslc_bitcode::{Block, Metadata, Value};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct Edge {
    from: Block,
    /// The fork that `from` ends in and the way out of it. Absent if `from` has no terminator yet.
    way: Option<(u32, u32)>,
    /// Where the values for the target's parameters start in the pool.
    arguments: u32,
}

pub type Edges = SmallVec<[Edge; 2]>;

/// A conditional branch or a switch, which is written once all its targets are known.
struct Fork {
    block: Block,
    selector: Value,
    /// True then false, or each case's.
    targets: SmallVec<[Option<Block>; 2]>,
    /// Of a switch: the default's way, and each value with its way, in the order of the ways.
    cases: Option<(u32, Vec<(Value, u32)>)>,
    hint: Option<(&'static str, Metadata)>,
    /// The number of the last join that one of its edges led to.
    last_join: u32,
}

pub struct Flow {
    function: Value,
    forks: Vec<Fork>,
    pool: Vec<Value>,
    joins: u32,
}

impl Flow {
    pub fn new(function: Value) -> Self {
        Self { function, forks: Vec::new(), pool: Vec::new(), joins: 0 }
    }

    /// An edge from the end of the current block.
    pub fn onward(&self, code: &Code) -> Edge {
        Edge { from: code.llvm.current_block(), way: None, arguments: 0 }
    }

    pub fn with_arguments(&mut self, edge: Edge, arguments: &[Value]) -> Edge {
        self.pool.extend_from_slice(arguments);
        Edge { arguments: (self.pool.len() - arguments.len()) as u32, ..edge }
    }

    pub fn arguments(&self, edge: Edge, count: usize) -> &[Value] {
        &self.pool[edge.arguments as usize..][..count]
    }

    fn fork(
        &mut self,
        code: &Code,
        selector: Value,
        ways: usize,
        hint: Option<Metadata>,
    ) -> impl Fn(u32) -> Edge + use<> {
        let from = code.llvm.current_block();
        let fork = self.forks.len() as u32;
        let hint = hint.map(|node| ("dx.controlflow.hints", node));
        self.forks.push(Fork {
            block: from,
            selector,
            targets: smallvec::smallvec![None; ways],
            cases: None,
            hint,
            last_join: 0,
        });
        move |way| Edge { from, way: Some((fork, way)), arguments: 0 }
    }

    /// Ends the current block in a branch. Gives the edges for true and false.
    pub fn branch(&mut self, code: &Code, condition: Value, hint: Option<Metadata>) -> [Edge; 2] {
        [0, 1].map(self.fork(code, condition, 2, hint))
    }

    /// Ends the current block in a switch with `ways` edges. `cases` gives the way of each value.
    pub fn switch(
        &mut self,
        code: &Code,
        selector: Value,
        ways: usize,
        cases: (u32, Vec<(Value, u32)>),
        hint: Option<Metadata>,
    ) -> Vec<Edge> {
        let edges = (0..ways as u32).map(self.fork(code, selector, ways, hint)).collect();
        self.forks.last_mut().expect("the fork was just made").cases = Some(cases);
        edges
    }

    fn new_block(&self, code: &mut Code) -> Block {
        code.llvm.new_block(self.function)
    }

    /// Closes `edge`. A `hint` is about the loop that the edge closes.
    pub fn connect(&mut self, code: &mut Code, edge: Edge, target: Block, hint: Option<Metadata>) {
        match edge.way {
            Some((fork, way)) => {
                let fork = &mut self.forks[fork as usize];
                fork.targets[way as usize] = Some(target);
                fork.hint = hint.map(|node| ("llvm.loop", node)).or(fork.hint);
            }
            None => {
                code.llvm.position_at(edge.from);
                let branch = code.llvm.branch(target);
                if let Some(node) = hint {
                    code.llvm.attach(branch, "llvm.loop", node);
                }
            }
        }
    }

    /// Closes `edge` with a new block, which the cursor is left at.
    pub fn enter_new_block(&mut self, code: &mut Code, edge: Edge) -> Block {
        let block = self.new_block(code);
        self.connect(code, edge, block, None);
        code.llvm.position_at(block);
        block
    }

    /// An edge that leads where `edge` does from a block of its own, which the cursor is left at.
    pub fn lengthen(&mut self, code: &mut Code, edge: Edge) -> Edge {
        if edge.way.is_none() {
            code.llvm.position_at(edge.from);
            return edge;
        }
        Edge { from: self.enter_new_block(code, edge), way: None, ..edge }
    }

    /// Whether `edge` is several edges to LLVM: a case with more than one value.
    pub fn is_multiple(&self, edge: Edge) -> bool {
        edge.way.is_some_and(|(fork, way)| {
            self.forks[fork as usize].cases.as_ref().is_some_and(|(default, cases)| {
                let start = cases.partition_point(|case| case.1 < way);
                cases[start..].iter().take(2).filter(|case| case.1 == way).count() + usize::from(*default == way) > 1
            })
        })
    }

    /// Moves the cursor to where `edges` meet, and gives the values of the `count` parameters there.
    pub fn join(&mut self, code: &mut Code, edges: &mut [Edge], count: usize) -> Scalars {
        if let [edge] = *edges {
            self.lengthen(code, edge);
            return self.arguments(edge, count).into();
        }
        // A phi tells edges apart by their blocks.
        let differ = edges.iter().any(|&edge| self.arguments(edge, count) != self.arguments(edges[0], count));
        self.joins += 1;
        for edge in edges.iter_mut().filter(|_| differ) {
            let Some((fork, _)) = edge.way else { continue };
            let is_repeated = std::mem::replace(&mut self.forks[fork as usize].last_join, self.joins) == self.joins;
            if is_repeated || self.is_multiple(*edge) {
                *edge = self.lengthen(code, *edge);
            }
        }
        let block = self.new_block(code);
        for &edge in &*edges {
            self.connect(code, edge, block, None);
        }
        code.llvm.position_at(block);
        let parameter = |at: usize| {
            let first = self.arguments(edges[0], count)[at];
            if edges.iter().all(|&edge| self.arguments(edge, count)[at] == first) {
                return first;
            }
            let phi = code.phi(code.llvm.type_of(first));
            for &edge in &*edges {
                code.llvm.add_incoming(phi, self.arguments(edge, count)[at], edge.from);
            }
            phi
        };
        (0..count).map(parameter).collect()
    }

    /// Gives the `phis` of a loop's header what `edge` carries.
    pub fn enter_header(&mut self, code: &mut Code, edge: Edge, phis: &[Value]) {
        for (&phi, &argument) in phis.iter().zip(self.arguments(edge, phis.len())) {
            code.llvm.add_incoming(phi, argument, edge.from);
        }
    }

    pub fn finish(self, code: &mut Code) {
        for fork in self.forks {
            let target = |way: u32| fork.targets[way as usize].expect("every edge is closed");
            code.llvm.position_at(fork.block);
            let terminator = match &fork.cases {
                None => code.llvm.branch_if(fork.selector, target(0), target(1)),
                Some((default, cases)) => {
                    let cases: Vec<_> = cases.iter().map(|&(value, way)| (value, target(way))).collect();
                    code.llvm.switch(fork.selector, target(*default), &cases)
                }
            };
            code.using(fork.selector, terminator);
            if let Some((kind, node)) = fork.hint {
                code.llvm.attach(terminator, kind, node);
            }
        }
    }
}
