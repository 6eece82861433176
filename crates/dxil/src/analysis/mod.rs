//! What the writer and the container need to know about the IR.

pub mod dependencies;
pub mod usage;
pub mod wave_exits;

use hlslc_ir::{Function, InstId, Op, RegionId};

/// Visits the instructions of a region and of those nested in it, in the order of the text.
pub fn for_each_inst(function: &Function, region: RegionId, visit: &mut impl FnMut(InstId)) {
    for &inst in &function.regions[region].insts {
        visit(inst);
        if function.insts[inst].op == Op::Control {
            for inner in function.construct(inst).kind.regions() {
                for_each_inst(function, inner, visit);
            }
        }
    }
}
