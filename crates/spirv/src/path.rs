//! Traces a pointer back to where it points.

use crate::Options;
use crate::form::Form;
use hlslc_ir::{Constant, Function, GlobalId, MatrixOrder, Module, Op, Shape, Storage, Type, Value, Values};

#[derive(Debug, Clone, Copy)]
pub enum Root {
    Global(GlobalId),
    /// The contents of a buffer.
    Contents(Value),
    Bytes(ByteAddress),
    /// A device address, with the alignment that the author promises.
    Address {
        address: Value,
        alignment: Value,
    },
    /// A variable or a texel.
    Other,
}

/// A place in a byte-address buffer.
#[derive(Debug, Clone, Copy)]
pub struct ByteAddress {
    pub buffer: Value,
    pub offset: Value,
}

#[derive(Debug, Clone)]
pub struct Path {
    pub root: Root,
    /// The pointer that the first index applies to.
    pub base: Value,
    pub indices: Values,
}

/// Whether a global that is not a resource has a layout.
pub fn is_block(storage: &Storage, options: &Options) -> bool {
    match storage {
        Storage::PushConstant | Storage::ShaderRecord => true,
        Storage::MeshPayload => options.uses_nvidia_mesh(),
        _ => false,
    }
}

impl Path {
    pub fn of(module: &Module, function: &Function, pointer: Value) -> Self {
        let (base, indices) = function.path_of(pointer);
        let root = match function.definition(base).map(|inst| (inst.op, function.list(inst.operands))) {
            Some((Op::BufferContents, &[buffer])) => Root::Contents(buffer),
            Some((Op::BufferAt, &[buffer, offset])) => Root::Bytes(ByteAddress { buffer, offset }),
            Some((Op::AddressAt, &[address, alignment])) => Root::Address { address, alignment },
            _ => match module.constants.get(base) {
                Some(&Constant::Address(global)) => Root::Global(global),
                _ => Root::Other,
            },
        };
        Self { root, base, indices }
    }

    /// The global that a resource was loaded from, and the indices into it.
    pub fn of_resource(module: &Module, function: &Function, resource: Value) -> Option<(GlobalId, Self)> {
        let path = Self::of(module, function, function.operands_if(Op::Load, resource)?[0]);
        match path.root {
            Root::Global(global) => Some((global, path)),
            _ => None,
        }
    }

    /// The records of a node, if that is where the path starts.
    pub fn records(&self, module: &Module, function: &Function) -> Option<Value> {
        let Root::Contents(records) = self.root else { return None };
        let ty = module.types[module.type_of(function, records)];
        matches!(ty, Type::Resource(it) if it.kind.shape() == Shape::NodeRecord).then_some(records)
    }

    /// The form of what `base` points to.
    pub fn root_form(&self, module: &Module, function: &Function, options: &Options) -> Form {
        let ty = module.types.pointee(module.type_of(function, self.base)).expect("a path starts at a pointer");
        let stored = Form::stored(ty, options.layout.storage_buffers(), MatrixOrder::default());
        match self.root {
            Root::Contents(buffer) => match module.types[module.type_of(function, buffer)] {
                Type::Resource(it) => Form::in_buffer(&module.types, ty, it, options.layout.rules_of(it)),
                other => unreachable!("{other:?} is not a buffer"),
            },
            Root::Global(global) if is_block(&module.globals[global].storage, options) => stored,
            Root::Bytes(_) => stored,
            Root::Address { .. } => crate::address::form_at_address(ty, options),
            Root::Global(_) | Root::Other => Form::plain(ty),
        }
    }
}
