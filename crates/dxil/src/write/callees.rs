//! Declares the function behind each DXIL operation, and the structs that those return.

use crate::ops::{Behavior, DxOp, PREFIX, Returns};
use hlslc_bitcode::{Attributes, Linkage, Module, Type, TypeId, Value};
use hlslc_ir::LinAlgMatrix;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;

pub struct Callees {
    has_16_bit_types: bool,
    /// Each operation's function and number.
    operations: FxHashMap<(DxOp, TypeId), (Value, Value)>,
    classes: FxHashMap<(&'static str, TypeId), Value>,
}

/// One of the structs that stand for an object of the driver's.
fn opaque_type(llvm: &mut Module, name: &str) -> TypeId {
    let byte_pointer = llvm.types.pointer(TypeId::I8, 0);
    llvm.types.named_struct(name, &[byte_pointer])
}

pub fn handle_type(llvm: &mut Module) -> TypeId {
    opaque_type(llvm, "dx.types.Handle")
}

pub fn hit_type(llvm: &mut Module) -> TypeId {
    opaque_type(llvm, "dx.types.HitObject")
}

const MATRIX_PREFIX: &str = "dx.types.LinAlgMatrix";

pub fn matrix_type(llvm: &mut Module, matrix: LinAlgMatrix) -> TypeId {
    opaque_type(llvm, &[MATRIX_PREFIX, &matrix.mangled()].concat())
}

/// The letter of the operation table, and the suffix of a function's name.
pub fn overload_names(ty: TypeId) -> Option<(char, &'static str)> {
    Some(match ty {
        TypeId::I1 => ('1', "i1"),
        TypeId::I16 => ('w', "i16"),
        TypeId::I32 => ('i', "i32"),
        TypeId::I64 => ('l', "i64"),
        TypeId::HALF => ('h', "f16"),
        TypeId::FLOAT => ('f', "f32"),
        TypeId::DOUBLE => ('d', "f64"),
        _ => return None,
    })
}

/// An operation that is overloaded on several types has a struct of them, without a name, as its overload.
fn overload_suffix(llvm: &Module, overload: TypeId) -> Cow<'static, str> {
    match &llvm.types[overload] {
        Type::Pointer { pointee, .. } => overload_suffix(llvm, *pointee),
        Type::Struct { name: Some(name), .. } => match name.strip_prefix(MATRIX_PREFIX) {
            Some(mangled) => format!("m{mangled}").into(),
            None => name.to_string().into(),
        },
        Type::Struct { name: None, fields } => {
            fields.iter().map(|&field| overload_suffix(llvm, field)).collect::<Vec<_>>().join(".").into()
        }
        &Type::Vector { element, length } => format!("v{length}{}", overload_suffix(llvm, element)).into(),
        _ => overload_names(overload).map_or("", |(_, suffix)| suffix).into(),
    }
}

impl Callees {
    pub fn new(has_16_bit_types: bool) -> Self {
        let operations = FxHashMap::with_capacity_and_hasher(28, <_>::default());
        Self { has_16_bit_types, operations, classes: FxHashMap::with_capacity_and_hasher(14, <_>::default()) }
    }

    /// The function for `op` and its first argument. The other parameters' types are those of `arguments`.
    pub fn get(&mut self, llvm: &mut Module, op: DxOp, overload: TypeId, arguments: &[Value]) -> (Value, Value) {
        if let Some(&known) = self.operations.get(&(op, overload)) {
            return known;
        }
        let class = (op.row().class, overload);
        let callee = self.classes.get(&class).copied().unwrap_or_else(|| self.declare(llvm, op, overload, arguments));
        self.classes.insert(class, callee);
        *self.operations.entry((op, overload)).or_insert((callee, llvm.i32(op as u32)))
    }

    fn declare(&self, llvm: &mut Module, op: DxOp, overload: TypeId, arguments: &[Value]) -> Value {
        let row = op.row();
        let suffix = overload_suffix(llvm, overload);
        let mut parameters = SmallVec::<[TypeId; 20]>::from_slice(&[TypeId::I32]);
        parameters.extend(arguments.iter().map(|&argument| llvm.type_of(argument)));
        let name = [PREFIX, row.class, if suffix.is_empty() { "" } else { "." }, &suffix].concat();
        let result = self.result_type(llvm, row.returns, overload, &suffix);
        let ty = llvm.types.function(result, &parameters);
        let attributes = match row.behavior {
            Behavior::Pure => Attributes::READ_NONE,
            Behavior::Reads => Attributes::READ_ONLY,
            Behavior::Writes => Attributes::empty(),
            Behavior::Synchronizes => Attributes::NO_DUPLICATE,
            Behavior::Ends => Attributes::NO_RETURN,
        };
        llvm.add_function(&name, ty, Linkage::External, attributes | Attributes::NO_UNWIND)
    }

    fn result_type(&self, llvm: &mut Module, returns: Returns, overload: TypeId, suffix: &str) -> TypeId {
        let types = &mut llvm.types;
        match returns {
            Returns::Void => TypeId::VOID,
            Returns::Overload if let Type::Struct { name: None, fields } = &types[overload] => fields[0],
            Returns::Overload => overload,
            Returns::Bool => types.shaped_like(TypeId::I1, overload),
            Returns::Int => types.shaped_like(TypeId::I32, overload),
            Returns::Component => types.scalar(overload),
            Returns::Coordinate => types.vector(TypeId::I32, 2),
            Returns::Triangle => types.vector(overload, 9),
            Returns::Float => TypeId::FLOAT,
            Returns::Handle => handle_type(llvm),
            Returns::Texel => {
                let fields = [overload, overload, overload, overload, TypeId::I32];
                let unused = if types.scalar(overload) == overload { 0 } else { 3 };
                types.named_struct(&["dx.types.ResRet.", suffix].concat(), &fields[unused..])
            }
            Returns::Row => {
                let (count, ending) = match overload {
                    TypeId::I64 | TypeId::DOUBLE => (2, ""),
                    TypeId::I16 | TypeId::HALF if self.has_16_bit_types => (8, ".8"),
                    _ => (4, ""),
                };
                types.named_struct(&["dx.types.CBufRet.", suffix, ending].concat(), &[overload; 8][..count])
            }
            Returns::Dimensions => types.named_struct("dx.types.Dimensions", &[TypeId::I32; 4]),
            Returns::Position => types.named_struct("dx.types.SamplePos", &[TypeId::FLOAT; 2]),
            Returns::Halves => types.named_struct("dx.types.splitdouble", &[TypeId::I32; 2]),
            Returns::Unpacked if overload == TypeId::I16 => types.named_struct("dx.types.fouri16", &[overload; 4]),
            Returns::Unpacked | Returns::Lanes => types.named_struct("dx.types.fouri32", &[TypeId::I32; 4]),
            Returns::Node => opaque_type(llvm, "dx.types.NodeHandle"),
            Returns::Hit => hit_type(llvm),
            Returns::Record => opaque_type(llvm, "dx.types.NodeRecordHandle"),
        }
    }
}
