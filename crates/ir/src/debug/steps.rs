//! What a debugger shows at each point of a finished function.

use crate::{InstId, LocalId, RegionId, SourceScopeId, Value};
use hlslc_source::Span;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A variable with more scalars has a value only as a whole.
pub const MOST_TRACKED_SCALARS: u32 = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    Before(InstId),
    /// Before a region's terminator.
    End(RegionId),
}

/// The steps of a function. They are right both for a reader that follows control and for one that takes them in the order
/// of the text, as RenderDoc does.
#[derive(Debug, Clone, Default)]
pub struct Steps(pub FxHashMap<Point, Vec<Step>>);

impl Steps {
    pub fn at(&self, point: Point) -> &[Step] {
        self.0.get(&point).map_or(&[], Vec::as_slice)
    }
}

/// Some variables change, and then the code is at another place.
#[derive(Debug, Clone)]
pub struct Step {
    /// Of variables that are declared in `scope` or around it, in the same function.
    pub updates: Vec<Update>,
    /// One that a debugger shows.
    pub scope: SourceScopeId,
    /// [`Span::NONE`] for code that belongs to no line.
    pub span: Span,
    /// Whether the updates only withdraw what a region has shown, and do not say that a variable has lost its value.
    pub ends_region: bool,
}

#[derive(Debug, Clone)]
pub struct Update {
    pub local: LocalId,
    /// They cover the whole variable, in order.
    pub runs: SmallVec<[Run; 1]>,
    /// Whether an earlier iteration or call may have left values in the runs that have none, by steps further on in the text.
    pub is_reborn: bool,
}

/// `count` scalars of a variable from `start` on, which are those of `value` from `offset` on.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub start: u32,
    pub count: u32,
    /// [`Value::ABSENT`] if they have no value. A pointer is to a whole variable or global that holds them.
    pub value: Value,
    pub offset: u32,
    /// False if the debugger has been told so already, on every way here.
    pub is_new: bool,
}

impl Run {
    pub fn end(&self) -> u32 {
        self.start.saturating_add(self.count)
    }
}
