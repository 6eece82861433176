//! The IR that every target shares.
//!
//! # Rules
//!
//! - A [`Value`] is a module-level constant or the result of an instruction of one function.
//! - Control flow is a tree. A [`Region`] is a list of instructions and one [`Terminator`]; an
//!   [`Op::Control`] instruction holds a [`Construct`], which holds regions.
//! - A value is visible only after its definition, in its own region and those nested there. Values
//!   leave a region as the arguments of a jump to a [`Label`], whose parameters receive them.
//! - A jump goes to a label of any enclosing loop, switch or scope, however many levels out. Only an `If`'s
//!   own arms jump to its merge, and only the case before it falls through to a case.
//! - The operands of a component-wise op all have one shape, a scalar or a vector. Only
//!   [`Op::MatrixMultiply`], [`Op::Transpose`], [`Op::Determinant`] and the ops on aggregates and
//!   memory take matrices, as do the ops that a target with matrices has for them.
//! - A pointer's type does not say where it points: its root does (a variable, a global, a buffer).
//!   Pointers are passed to functions, and are never stored, selected or passed to a label.
//! - Resources are values, loaded from their globals. They may sit in variables and aggregates until
//!   the optimiser has run.
//! - Matrix order and bools' size are properties of memory. In values, a matrix is a list of rows.
//! - A variable holds [`Constant::Unset`] until it is assigned, which reads as zero.
//! - Every instruction has a span and a [`SourceScope`], whose parents are its call stack.
//! - Notes for a debugger, which [`DebugInfo`] gives their meaning, never change optimised code.
//! - Shift counts are not masked yet: the ops mask them, and back ends spell that out.

mod availability;
mod barrier;
mod builder;
mod calls;
mod constant;
mod debug;
mod entry;
mod evaluate;
mod function;
mod global;
mod non_uniform;
mod op;
mod resource;
mod source;
mod text;
mod types;
mod verify;

pub use availability::{Availability, Stages};
pub use barrier::{Barrier, BarrierSemantics, MemoryTypes};
pub use builder::{Builder, Values};
pub use calls::{Fallbacks, Passing};
pub use constant::{Constant, ConstantId, Constants};
pub use debug::*;
pub use entry::*;
pub use evaluate::evaluate;
pub use function::*;
pub use global::*;
pub use non_uniform::NonUniformValues;
pub use op::*;
pub use resource::*;
pub use source::*;
pub use types::*;

use cranelift_entity::PrimaryMap;

/// A shader, or a library of them.
#[derive(Debug, Default, Clone)]
pub struct Module {
    pub types: Types,
    pub constants: Constants,
    /// In declaration order. Unused resources are here too, since they take up bindings.
    pub globals: PrimaryMap<GlobalId, Global>,
    /// Of the globals that are neither resources nor stage variables, which hold their own.
    pub decorations: Vec<(GlobalId, Vec<SpirvDecoration>)>,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub fallbacks: Fallbacks,
    pub entry_points: Vec<EntryPoint>,
    pub exports: Vec<Export>,
    /// The order of each parameter of the functions that a library exports or imports, by their link names.
    pub parameter_orders: rustc_hash::FxHashMap<hlslc_source::Symbol, Vec<MatrixOrder>>,
    pub subobjects: Vec<Subobject>,
    pub ray_payloads: Vec<RayPayload>,
    /// Whether `pow` multiplies for any small whole exponent, as in HLSL 2016, and so takes a negative base.
    pub multiplies_powers: bool,
    pub debug: DebugInfo,
}

impl Module {
    /// The type of a value of `function`.
    #[inline]
    pub fn type_of(&self, function: &Function, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Constant(constant) => self.constants.type_of(constant),
            ValueKind::Inst(inst) => function.insts[inst].ty,
        }
    }
}

/// What a module is compiled to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Spirv,
    Dxil,
}

/// How 32-bit denormal numbers are treated (`-denorm`).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Denormals {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}
