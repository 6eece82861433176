//! Orders the blocks of a DXIL function so that lanes reconverge where a driver makes them.
//!
//! A driver sees only natural loops: the blocks from which the header can be reached again. Lanes that leave a loop
//! wait until all have left. So in `for (;;) { if (c) { f(); break; } }` the call is outside the loop, and runs once
//! for all lanes, unless the compiler gives its block an edge back into the loop.

use crate::machine::program::{Block, Exit, Function, reverse_postorder};

/// Puts the blocks in reverse postorder, but with each loop's blocks together. A loop gets a last block through which
/// all its back edges go, so that lanes start each iteration together.
pub fn order_blocks(function: &mut Function) {
    let successors = function.successors();
    let mut order = reverse_postorder(&successors);
    let mut ranks = vec![usize::MAX; successors.len()];
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (rank, &block) in order.iter().enumerate() {
        ranks[block] = rank;
        for &successor in &successors[block] {
            predecessors[successor].push(block);
        }
    }

    // A block sorts by the ranks of the headers of its loops, outermost first, and then by its own.
    let mut keys = vec![Vec::new(); successors.len()];
    for header in order.clone() {
        let rank = ranks[header];
        keys[header].push(rank);
        let mut pending: Vec<_> = predecessors[header].iter().copied().filter(|&from| ranks[from] >= rank).collect();
        if pending.is_empty() {
            continue;
        }
        let latch = function.blocks.len();
        function.blocks.push(Block { instructions: Vec::new(), exit: Exit::jump(header) });
        keys.push([&keys[header][..], &[usize::MAX]].concat());
        order.push(latch);
        for &from in &pending {
            for edge in function.blocks[from].exit.edges().into_iter().filter(|edge| edge.target == header) {
                edge.target = latch;
            }
        }
        while let Some(block) = pending.pop() {
            if ranks[block] > rank && keys[block].last() != Some(&rank) {
                keys[block].push(rank);
                pending.extend(&predecessors[block]);
            }
        }
    }
    order.sort_by_key(|&block| &keys[block]);
    function.reorder(&order);
}
