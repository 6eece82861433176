//! An LLVM 3.7 module in memory, with a bitcode writer, and a [`reader`] that can print any file as assembly.
//!
//! The crate knows the subset of LLVM that DXIL is made of, and nothing of DXIL itself. It checks no types: whoever
//! builds a module promises that it is well formed.
//!
//! Only what is reachable is written. The roots are named metadata, function definitions that are not
//! [`Linkage::Internal`], and [`Linkage::Appending`] variables, so an unused declaration, variable, constant, type or
//! node costs nothing in the output.
//!
//! ```
//! use hlslc_bitcode::{Attributes, BinaryOp, Bodies, Flags, Linkage, Module, TypeId, reader};
//!
//! let mut module = Module::new("dxil-ms-dx", "e");
//! let ty = module.types.function(TypeId::I32, &[TypeId::I32]);
//! let next = module.add_function("next", ty, Linkage::External, Attributes::NO_UNWIND);
//! let entry = module.new_block(next);
//! module.position_at(entry);
//! let one = module.i32(1);
//! let sum = module.binary(BinaryOp::Add, module.parameter(next, 0), one, Flags::NONE);
//! module.ret(Some(sum));
//!
//! let file = reader::Module::read(&module.to_bitcode(Bodies::Kept), Bodies::Kept).unwrap();
//! assert!(file.to_assembly(&|_, _, _| ()).unwrap().contains("%2 = add i32 %0, 1"));
//! ```

mod assembly;
mod bitstream;
mod builder;
mod codes;
mod constant;
mod dead_code;
mod debug_info;
mod debug_nodes;
mod instruction;
mod metadata;
mod module;
mod numbering;
pub mod reader;
mod types;
mod writer;

pub use assembly::CallComment;
pub use dead_code::Live;
pub use debug_info::{DebugIntrinsics, Declaration, Encoding, Location, Size, Whereabouts};
pub use instruction::{AtomicOp, BinaryOp, CastOp, Flags, Opcode, Predicate};
pub use metadata::Metadata;
pub use module::{Attributes, Block, Linkage, Module, Value, Variable};
pub use numbering::Bodies;
pub use types::{Type, TypeId, Types};
