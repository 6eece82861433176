//! The text form, for `--emit ir` and for tests. [`Module::display`](crate::Module::display) writes it, and
//! [`Module::parse`](crate::Module::parse) reads it.
//!
//! ```text
//! struct Light { position: f32x3, range: f32 }
//! constant @weights: [f32; 2] = [f32; 2](0.25, 0.75)
//! output @total: u32
//! entry compute main
//!
//! function main() -> void {
//!   loop L0(%0: u32) from (0u) {
//!     %1: bool = less(%0, 4u)
//!     if %1 {
//!       jump L1()
//!     } else {
//!       jump L2(%0)
//!     } L1()
//!     jump L3()
//!   } continuing L3() {
//!     %2: u32 = add(%0, 1u)
//!     jump L0(%2)
//!   } L2(%3: u32)
//!   store(@total, %3)
//!   return _
//! }
//! ```
//!
//! - A construct is followed by its merge label. An op's immediate stands in square brackets after its name.
//! - `1`, `1u`, `1.0` and `true` are an `i32`, a `u32`, an `f32` and a `bool`. Any other constant is its type and then
//!   its contents: `f16(0.5)`, `f32(0x7f800000)`, `u32x2(1u, 2u)`, `Light(zero)`, `f32(undefined)`. `_` is an absent
//!   operand.
//! - Values and labels are numbered in the order of the text. In text written by hand they may have any names, and `//`
//!   starts a comment.
//!
//! The text has all that the optimiser decides by. It leaves out places in the source, and what only the back ends read:
//! bindings, semantics, layouts and modes.

mod parse;
mod print;

use crate::{Hint, Passing, RayData, Scalar};

/// How a scalar type is written, such as `f32`.
fn scalar_name(scalar: Scalar) -> String {
    format!("{scalar:?}").to_lowercase()
}

/// The hints that take no number.
const HINTS: [(Hint, &str); 4] =
    [(Hint::Branch, "branch"), (Hint::Flatten, "flatten"), (Hint::Loop, "loop"), (Hint::Unroll(None), "unroll")];

const PASSINGS: [(Passing, &str); 2] = [(Passing::InOut, "inout"), (Passing::Out, "out")];

const RAY_DATA: [(RayData, &str); 6] = [
    (RayData::IncomingPayload, "incoming_payload"),
    (RayData::IncomingCallable, "incoming_callable"),
    (RayData::HitAttributes, "hit_attributes"),
    (RayData::OutgoingPayload, "outgoing_payload"),
    (RayData::OutgoingCallable, "outgoing_callable"),
    (RayData::ReportedAttributes, "reported_attributes"),
];

/// The word that one of the tables above has for an item.
fn word_for<T: PartialEq>(table: &[(T, &'static str)], item: T) -> Option<&'static str> {
    table.iter().find(|(candidate, _)| *candidate == item).map(|&(_, word)| word)
}

/// The item that one of the tables above has for a word.
fn item_for<T: Copy>(table: &[(T, &str)], word: &str) -> Option<T> {
    table.iter().find(|&&(_, candidate)| candidate == word).map(|&(item, _)| item)
}
