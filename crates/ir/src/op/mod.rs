//! Ops, and what is known about each.
//!
//! [`table`] has one row for each op. This module turns the rows into the [`Op`] enum and answers questions from them,
//! so that the optimiser, the checks and the back ends keep no lists of their own.

mod kind;
mod table;

pub use kind::Kind;
pub use table::{Family, InFamily, Op, family};

use crate::{Availability, Stages, Target};
use table::ROWS;

/// What the optimiser must respect about an op.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effects {
    /// The result depends on the operands alone.
    Pure,
    /// Each instance is a new object, which can go if nothing uses it.
    Allocates,
    /// Depends on the memory behind its first operand.
    Reads,
    /// Stays, and keeps its order among reads and writes.
    Writes,
    /// Depends on which lanes are active: never moved or merged across regions. It can go if unused.
    Convergent,
    /// Convergent, and other lanes' writes become visible here.
    Synchronizes,
    /// Those of the regions inside.
    Control,
}

/// A place in an op's operand list.
#[derive(Debug, Clone, Copy)]
pub struct Operand {
    /// For messages, and for the `operands` attribute of the standard library.
    pub name: &'static str,
    pub kind: Kind,
    /// Whether it may be [`Value::ABSENT`](crate::Value::ABSENT).
    pub is_optional: bool,
}

struct Row {
    name: &'static str,
    family: Family,
    operands: Option<&'static [Operand]>,
    result: Kind,
    effects: Effects,
    availability: Availability,
}

/// The clauses that may end a row.
impl Row {
    const fn stages(mut self, stages: Stages) -> Self {
        self.availability.stages = stages;
        self
    }

    const fn since(mut self, minor_model: u8) -> Self {
        self.availability.model.minor = minor_model;
        self
    }

    const fn only(mut self, target: Target) -> Self {
        self.availability.only_on = Some(target);
        self
    }
}

impl Op {
    /// In the text form, and after `__builtin_hlsl_` in the standard library.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    #[inline]
    pub fn family(self) -> Family {
        ROWS[self as usize].family
    }

    /// `None` if the op takes any number.
    #[inline]
    pub fn operands(self) -> Option<&'static [Operand]> {
        ROWS[self as usize].operands
    }

    /// Where the first operand of a kind stands.
    pub fn position_of(self, kind: Kind) -> Option<usize> {
        self.operands()?.iter().position(|operand| operand.kind == kind)
    }

    pub fn result(self) -> Kind {
        ROWS[self as usize].result
    }

    #[inline]
    pub fn effects(self) -> Effects {
        ROWS[self as usize].effects
    }

    /// Where the op may be used, whatever its operands. [`Module::availability`](crate::Module::availability) also
    /// looks at those.
    #[inline]
    pub fn availability(self) -> Availability {
        ROWS[self as usize].availability
    }

    /// A target without the op gets the body of its declaration in the standard library, if that has one.
    #[inline]
    pub fn exists_on(self, target: Target) -> bool {
        self.availability().only_on.is_none_or(|only| only == target)
    }

    /// Whether it is a pure op on operands of one type, each of whose components gives one of the result.
    #[inline]
    pub fn is_component_wise(self) -> bool {
        matches!(self.family(), Family::Arithmetic | Family::Math)
    }

    /// Whether it takes a pixel shader's input, and evaluates that somewhere else than the pixel's centre.
    pub fn evaluates_input(self) -> bool {
        self.position_of(Kind::Input).is_some()
    }

    /// Whether it needs the values of the other lanes of its quad to take derivatives.
    pub fn takes_derivatives(self) -> bool {
        self.availability().stages == Stages::QUADS && self.family() != Family::Wave
    }
}
