//! The syntax tree of HLSL and the parser that builds it.
//!
//! The parser never gives up: after a mistake it reports one error, leaves an
//! error node and goes on. It resolves no names, but it tracks which of them are
//! types and templates, because `(a)-b` and `a<b>(c)` depend on that.

pub mod tree;

pub use tree::*;
