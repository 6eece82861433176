//! How values pass in and out of a library's functions.
//!
//! Scalars, vectors and matrices go by value. Structs and arrays go by pointer, as a result through a first parameter.

use super::code::{Code, Scalars};
use super::memory::{Memory, Place};
use super::records::RecordPlace;
use super::scalars::register_type;
use super::values::{contains, flatten, value_type};
use hlslc_bitcode::{Attributes, CastOp, Linkage, TypeId as LlvmType, Value};
use hlslc_ir::{Constant, MatrixOrder, Module, Shape, Type, TypeId};
use hlslc_source::Symbol;

const ORDER: MatrixOrder = MatrixOrder::ColumnMajor;

pub struct Convention<'a, 'm> {
    pub module: &'m Module,
    pub code: &'a mut Code<'m>,
    pub memory: &'a mut Memory<'m>,
}

/// An array of arrays is valid only inside a struct.
fn is_wrapped(module: &Module, ty: TypeId) -> bool {
    matches!(module.types[ty], Type::Array(it, _) if matches!(module.types[it], Type::Array(..) | Type::Matrix { .. }))
}

/// Whether a result of this type is written through a pointer that the caller passes first.
pub fn returns_in_memory(module: &Module, ty: TypeId) -> bool {
    matches!(module.types[ty], Type::Struct(_) | Type::Array(..))
}

impl Convention<'_, '_> {
    fn record_type(&mut self, ty: TypeId) -> LlvmType {
        let record = self.memory.records.get(&mut self.code.llvm, ty, ORDER);
        match is_wrapped(self.module, ty) {
            true => self.code.llvm.types.named_struct(&format!("array.{}", record.as_u32()), &[record]),
            false => record,
        }
    }

    fn pointer_to(&mut self, ty: TypeId) -> LlvmType {
        let record = self.record_type(ty);
        self.code.llvm.types.pointer(record, 0)
    }

    /// The `ty` that a passed pointer points to.
    pub fn place(&mut self, pointer: Value, ty: TypeId) -> Place {
        let wrapper = is_wrapped(self.module, ty).then(|| self.code.llvm.i32(0));
        Place::Record(RecordPlace::new(pointer, ORDER).within(wrapper))
    }

    pub fn store(&mut self, pointer: Value, ty: TypeId, scalars: &[Value]) {
        let place = self.place(pointer, ty);
        self.memory.store(self.code, &place, ty, scalars);
    }

    fn load(&mut self, pointer: Value, ty: TypeId, out: &mut Scalars) {
        let place = self.place(pointer, ty);
        self.memory.load(self.code, &place, ty, out);
    }

    fn passed_type(&mut self, ty: TypeId) -> LlvmType {
        if contains(&self.module.types, ty, |shape| shape != Shape::HitObject) {
            self.code
                .error("a function that a library exports or imports cannot take or return a resource or a RayQuery");
        }
        let types = &mut self.code.llvm.types;
        match self.module.types[ty] {
            Type::Void => LlvmType::VOID,
            Type::Scalar(scalar) => register_type(scalar),
            Type::Vector(scalar, length) => types.vector(register_type(scalar), length.into()),
            Type::Matrix { scalar, rows, columns } => {
                let row = types.vector(register_type(scalar), columns.into());
                let rows_type = types.array(row, rows.into());
                let name = format!("class.matrix.{scalar:?}.{rows}.{columns}");
                types.named_struct(&name, &[rows_type])
            }
            Type::Pointer(pointee) => self.pointer_to(pointee),
            Type::Struct(_) | Type::Array(..) => self.pointer_to(ty),
            Type::Resource(_) => value_type(&self.module.types, &mut self.code.llvm, ty),
        }
    }

    pub fn function_type(&mut self, result: TypeId, parameters: impl Iterator<Item = TypeId>) -> LlvmType {
        let in_memory = returns_in_memory(self.module, result);
        let parameters: Vec<_> =
            in_memory.then_some(result).into_iter().chain(parameters).map(|it| self.passed_type(it)).collect();
        let result = self.passed_type(if in_memory { TypeId::VOID } else { result });
        self.code.llvm.types.function(result, &parameters)
    }

    /// Fresh memory for a `ty`.
    fn temporary(&mut self, ty: TypeId) -> Value {
        let record = self.record_type(ty);
        self.code.llvm.alloca(record, 8)
    }

    /// Memory for a matrix: as a record, and as the value that is passed.
    fn matrix_slot(&mut self, ty: TypeId) -> (Value, Value) {
        let (slot, passed) = (self.temporary(ty), self.passed_type(ty));
        let pointer = self.code.llvm.types.pointer(passed, 0);
        (slot, self.code.llvm.cast(CastOp::Bitcast, slot, pointer))
    }

    /// The one LLVM value that passes `scalars`.
    pub fn wrap(&mut self, ty: TypeId, scalars: &[Value]) -> Value {
        match self.module.types[ty] {
            Type::Vector(..) => {
                let passed = self.passed_type(ty);
                self.code.vector(passed, scalars)
            }
            Type::Matrix { .. } => {
                let (slot, whole) = self.matrix_slot(ty);
                self.store(slot, ty, scalars);
                self.code.llvm.load(whole, 4)
            }
            Type::Struct(_) | Type::Array(..) => {
                let slot = self.temporary(ty);
                self.store(slot, ty, scalars);
                slot
            }
            _ => scalars[0],
        }
    }

    /// Calls another library's function. An argument is its type, and its scalars or what it points to.
    pub fn call(&mut self, name: Symbol, result: TypeId, arguments: &[(TypeId, Scalars, Place)], out: &mut Scalars) {
        let errors = self.code.diagnostics.len();
        let callee = self.code.imports.get(&name).copied().unwrap_or_else(|| {
            let ty = self.function_type(result, arguments.iter().map(|argument| argument.0));
            self.code.llvm.add_function(self.memory.names.name(name), ty, Linkage::External, Attributes::empty())
        });
        if self.code.diagnostics.len() > errors {
            return flatten(self.module, &mut self.code.llvm, result, &Constant::Zero, out);
        }
        self.code.imports.insert(name, callee);
        let result_address = returns_in_memory(self.module, result).then(|| self.temporary(result));
        let mut passed: Scalars = result_address.into_iter().collect();
        for (ty, scalars, place) in arguments {
            let value = match self.module.types.pointee(*ty) {
                Some(pointee) => {
                    let slot = self.temporary(pointee);
                    let mut contents = Scalars::new();
                    self.memory.load(self.code, place, pointee, &mut contents);
                    self.store(slot, pointee, &contents);
                    slot
                }
                None => self.wrap(*ty, scalars),
            };
            passed.push(value);
        }
        let returned = self.code.llvm.call(callee, &passed);
        for ((ty, _, place), &slot) in arguments.iter().zip(&passed[usize::from(result_address.is_some())..]) {
            if let Some(pointee) = self.module.types.pointee(*ty) {
                let mut contents = Scalars::new();
                self.load(slot, pointee, &mut contents);
                self.memory.store(self.code, place, pointee, &contents);
            }
        }
        self.unwrap(result, result_address.unwrap_or(returned), out);
    }

    /// The reverse of [`Convention::wrap`].
    pub fn unwrap(&mut self, ty: TypeId, passed: Value, out: &mut Scalars) {
        match self.module.types[ty] {
            Type::Void => {}
            Type::Vector(_, length) => out.extend(self.code.components(passed, length.into())),
            Type::Matrix { .. } => {
                let (slot, whole) = self.matrix_slot(ty);
                self.code.llvm.store(whole, passed, 4);
                self.load(slot, ty, out);
            }
            Type::Struct(_) | Type::Array(..) => self.load(passed, ty, out),
            _ => out.push(passed),
        }
    }
}
