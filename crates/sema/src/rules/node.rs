//! The attributes of work-graph nodes.

use super::Rules;
use crate::error::Error;
use crate::*;
use AttributeKind as Kind;
use hlslc_ir::Stage;

/// The most thread groups in a dispatch grid.
const GRID_LIMIT: u64 = (1 << 24) - 1;

const OF_NODES: [Kind; 8] = [
    Kind::NodeLaunch,
    Kind::NodeIsProgramEntry,
    Kind::NodeId,
    Kind::NodeRootArgumentsIndex,
    Kind::NodeShareInputOf,
    Kind::NodeDispatchGrid,
    Kind::NodeMaxDispatchGrid,
    Kind::NodeMaxRecursionDepth,
];

pub(super) fn check_stage(rules: &mut Rules, function: &Function, stage: Stage) {
    for attribute in &function.annotations.attributes.0 {
        if stage != Stage::Node && OF_NODES.contains(&attribute.kind) {
            rules.report(attribute.span, Error::AttributeOnlyOn(attribute.kind.name(), "node shaders"));
        }
    }
}

pub(super) fn check<'a>(rules: &mut Rules<'a>, function: &'a Function) {
    let attributes = &function.annotations.attributes;
    rules.require(function.result == TypeId::VOID, function.span, "a node shader", "must return void");
    let launch = rules.text(attributes, Kind::NodeLaunch).unwrap_or("broadcasting");
    let grids = [Kind::NodeDispatchGrid, Kind::NodeMaxDispatchGrid].map(|kind| attributes.get(kind));
    for grid in grids.into_iter().flatten() {
        if launch != "broadcasting" {
            rules.report(grid.span, Error::AttributeOnlyOn(grid.kind.name(), "broadcasting nodes"));
        }
        let groups =
            (0..3).filter_map(|axis| grid.integer(axis)).fold(1u64, |groups, size| groups.saturating_mul(size.into()));
        rules.require(groups <= GRID_LIMIT, grid.span, "a dispatch grid", "has at most 16,777,215 groups");
    }
    match grids {
        [Some(fixed), Some(most)] => {
            rules.report(most.span, Error::AttributesConflict(fixed.kind.name(), most.kind.name()))
        }
        [None, None] if launch == "broadcasting" => {
            rules.report(
                function.span,
                Error::Rule("a broadcasting node", "needs 'nodedispatchgrid' or 'nodemaxdispatchgrid'"),
            );
        }
        _ => {}
    }
    match attributes.get(Kind::NumThreads) {
        Some(size) if launch == "thread" => {
            rules.require(
                (0..3).all(|axis| size.integer(axis) == Some(1)),
                size.span,
                "a thread node",
                "has a group of one thread",
            );
        }
        None if launch != "thread" => {
            rules.report(function.span, Error::AttributeMissing("node", Kind::NumThreads.name()))
        }
        _ => {}
    }
}
