//! How values pass in and out of functions.
//!
//! | | In a library | Elsewhere |
//! |---|---|---|
//! | A scalar | By value | By value |
//! | A vector or matrix | By value | As its scalars |
//! | A struct or array | As a pointer to a copy | As its scalars |
//! | A resource | As a pointer to a copy | Never |
//! | A pointer | As a pointer to a copy | As a pointer to each [column](super::arrays) of a copy |
//!
//! A long vector counts as a scalar. Only a library may hold other vectors, or structs in a function's type. A result
//! that does not pass as one value is written through a pointer, which comes before the parameters.
//!
//! A library's functions have the types that DXC gives them, so that either may call the other's. A matrix passes row by
//! row as a value, and lies in its declared order behind a pointer.

use super::arrays::Home;
use super::code::{Code, Scalars};
use super::facts::Global;
use super::memory::{Memory, Place};
use super::records::{RecordPlace, matrix_class};
use super::values::{flatten, value_type};
use crate::scalars::register_type;
use crate::values::scalar_count;
use hlslc_bitcode::{Attributes, CastOp, Linkage, TypeId as LlvmType, Value};
use hlslc_ir::{Constant, FunctionId, MatrixOrder, Module, Scalar, Type, TypeId, Types};
use hlslc_source::Symbol;
use rustc_hash::FxHashMap;

/// That of a copy which no other library sees.
const OWN_ORDER: MatrixOrder = MatrixOrder::ColumnMajor;

/// Empty unless the function is an export or an import.
pub fn parameter_orders(module: &Module, link_name: Symbol) -> &[MatrixOrder] {
    module.parameter_orders.get(&link_name).map_or(&[], |orders| orders)
}

/// The functions that code can call.
#[derive(Default)]
pub struct Functions {
    pub defined: FxHashMap<FunctionId, Value>,
    /// Other libraries' functions, by their symbols.
    pub imported: FxHashMap<Symbol, Value>,
}

/// An argument or a parameter.
pub enum Passed {
    Value(TypeId, Scalars),
    /// With the type of what it points to.
    Pointer(TypeId, Place),
}

pub struct Convention<'a, 'm> {
    pub code: &'a mut Code,
    pub memory: &'a mut Memory<'m>,
    /// From [`parameter_orders`].
    pub orders: &'m [MatrixOrder],
}

/// An array of arrays is valid only inside a struct.
fn is_wrapped(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Array(element, _) if matches!(types[element], Type::Array(..) | Type::Matrix { .. }))
}

fn holds_matrix(types: &Types, ty: TypeId) -> bool {
    let element = types.innermost(ty);
    matches!(types[element], Type::Matrix { .. }) || types.members(element).iter().any(|it| holds_matrix(types, it.ty))
}

impl<'m> Convention<'_, 'm> {
    fn types(&self) -> &'m Types {
        &self.memory.module.types
    }

    pub fn returns_in_memory(&self, ty: TypeId) -> bool {
        match self.types()[ty] {
            Type::Struct(_) | Type::Array(..) => true,
            Type::Resource(_) => self.types().is_handle(ty),
            Type::Vector(_, ..=4) | Type::Matrix { .. } => !self.code.is_library(),
            Type::Void | Type::Scalar(_) | Type::Vector(..) | Type::Pointer(_) => false,
        }
    }

    fn order_at(&self, position: usize) -> MatrixOrder {
        self.orders.get(position).copied().unwrap_or(OWN_ORDER)
    }

    fn record_type(&mut self, ty: TypeId, order: MatrixOrder) -> LlvmType {
        let records =
            if holds_matrix(self.types(), ty) { &mut self.memory.records } else { &mut self.memory.shared_records };
        let record = records.get(&mut self.code.llvm, ty, order);
        if is_wrapped(self.types(), ty) {
            return self.code.llvm.types.named_struct(&format!("array.{}", record.as_u32()), &[record]);
        }
        record
    }

    /// The type of the one value that [`Convention::wrap`] makes of a `ty`.
    pub fn returned_type(&mut self, ty: TypeId) -> LlvmType {
        let types = self.types();
        let llvm = &mut self.code.llvm;
        match types[ty] {
            Type::Void => LlvmType::VOID,
            Type::Resource(_) if types.is_handle(ty) => self.pointer_types(ty)[0],
            Type::Scalar(_) | Type::Resource(_) => value_type(types, llvm, ty),
            Type::Vector(scalar, length) => llvm.types.vector(register_type(scalar), length.into()),
            Type::Matrix { scalar, rows, columns } => matrix_class(llvm, scalar, rows, columns),
            Type::Struct(_) | Type::Array(..) => self.pointer_types(ty)[0],
            Type::Pointer(_) => unreachable!("a pointer is not passed by value"),
        }
    }

    /// The types of the parameters that pass a pointer to a `ty`.
    fn pointer_types(&mut self, ty: TypeId) -> Vec<LlvmType> {
        let pointees = match self.code.is_library() {
            true => vec![self.memory.shared_records.get(&mut self.code.llvm, ty, OWN_ORDER)],
            false => {
                let place =
                    self.memory.arrays.add(&mut self.code.llvm, &self.memory.module.types, ty, Home::Local, false);
                self.memory.arrays.column_types(self.code, place)
            }
        };
        pointees.into_iter().map(|pointee| self.code.llvm.types.pointer(pointee, 0)).collect()
    }

    fn parameter_types(&mut self, ty: TypeId) -> Vec<LlvmType> {
        if let Some(pointee) = self.types().pointee(ty) {
            return self.pointer_types(pointee);
        }
        if self.code.is_library() {
            return vec![self.returned_type(ty)];
        }
        let mut zeros = Scalars::new();
        flatten(self.memory.module, &mut self.code.llvm, ty, &Constant::Zero, &mut zeros);
        zeros.into_iter().map(|zero| self.code.llvm.type_of(zero)).collect()
    }

    pub fn function_type(&mut self, result: TypeId, parameters: impl Iterator<Item = TypeId>) -> LlvmType {
        let in_memory = self.returns_in_memory(result);
        let mut passed = if in_memory { self.pointer_types(result) } else { Vec::new() };
        for parameter in parameters {
            passed.extend(self.parameter_types(parameter));
        }
        let result = if in_memory { LlvmType::VOID } else { self.returned_type(result) };
        self.code.llvm.types.function(result, &passed)
    }

    /// Declares another library's function.
    pub fn import(&mut self, symbol: Symbol, result: TypeId, parameters: impl Iterator<Item = TypeId>) -> Value {
        let symbol = self.memory.names.name(symbol);
        let ty = self.function_type(result, parameters);
        let function = self.code.llvm.add_function(symbol, ty, Linkage::External, Attributes::empty());
        self.code.facts.declare(function, Global::Import(symbol.to_owned()));
        function
    }

    /// Takes from `passed` the parameters that point to where a result of type `ty` goes.
    pub fn receive_result(&mut self, ty: TypeId, passed: &mut dyn Iterator<Item = Value>) -> Place {
        self.receive_pointer(ty, OWN_ORDER, passed)
    }

    fn receive_pointer(&mut self, ty: TypeId, order: MatrixOrder, passed: &mut dyn Iterator<Item = Value>) -> Place {
        if self.code.is_library() {
            return self.record_place(passed.next().expect("the function has the parameter"), ty, order);
        }
        let place = self.memory.arrays.add(&mut self.code.llvm, &self.memory.module.types, ty, Home::Local, false);
        self.memory.arrays.set_addresses(place, passed);
        Place::Array(place)
    }

    /// Takes from `passed` the parameters that stand for the one at `position`, of type `ty`.
    pub fn receive(&mut self, position: usize, ty: TypeId, passed: &mut dyn Iterator<Item = Value>) -> Passed {
        let order = self.order_at(position);
        if let Some(pointee) = self.types().pointee(ty) {
            return Passed::Pointer(pointee, self.receive_pointer(pointee, order, passed));
        }
        if self.code.is_library() {
            return Passed::Value(ty, self.unwrap(ty, order, passed.next().expect("the function has the parameter")));
        }
        Passed::Value(ty, passed.take(scalar_count(self.types(), ty) as usize).collect())
    }

    /// The same memory as a `pointee`.
    fn view(&mut self, pointer: Value, pointee: LlvmType) -> Value {
        let ty = self.code.llvm.types.pointer(pointee, 0);
        if self.code.llvm.type_of(pointer) == ty { pointer } else { self.code.llvm.cast(CastOp::Bitcast, pointer, ty) }
    }

    fn record_place(&mut self, pointer: Value, ty: TypeId, order: MatrixOrder) -> Place {
        let record = self.record_type(ty, order);
        let wrapper = is_wrapped(self.types(), ty).then(|| self.code.llvm.i32(0));
        Place::Record(RecordPlace::new(self.view(pointer, record), order).within(wrapper))
    }

    /// Fresh memory for a `ty`, and the arguments that point to it.
    fn temporary(&mut self, ty: TypeId, order: MatrixOrder) -> (Place, Scalars) {
        if self.code.is_library() {
            let record = self.record_type(ty, order);
            let address = self.code.llvm.alloca(record, 8);
            let shared = self.memory.shared_records.get(&mut self.code.llvm, ty, order);
            return (self.record_place(address, ty, order), Scalars::from_slice(&[self.view(address, shared)]));
        }
        let place = self.memory.arrays.add(&mut self.code.llvm, &self.memory.module.types, ty, Home::Local, false);
        (Place::Array(place), self.memory.arrays.addresses(self.code, place))
    }

    /// Memory for a matrix: as a pointer to one vector of its scalars, and as a pointer to the value that is passed.
    fn matrix_temporary(&mut self, ty: TypeId, scalar: Scalar) -> (Value, Value) {
        let vector = self.code.llvm.types.vector(register_type(scalar), scalar_count(&self.memory.module.types, ty));
        let address = self.code.llvm.alloca(vector, 8);
        let passed = self.returned_type(ty);
        (address, self.view(address, passed))
    }

    /// The one LLVM value that returns `scalars` in a library.
    pub fn wrap(&mut self, ty: TypeId, scalars: &[Value]) -> Value {
        self.wrap_in_order(ty, OWN_ORDER, scalars)
    }

    fn wrap_in_order(&mut self, ty: TypeId, order: MatrixOrder, scalars: &[Value]) -> Value {
        match self.types()[ty] {
            Type::Vector(_, ..=4) => {
                let passed = self.returned_type(ty);
                self.code.vector(passed, scalars)
            }
            Type::Matrix { scalar, .. } => {
                let (flat, whole) = self.matrix_temporary(ty, scalar);
                let vector = self.code.vector(self.code.llvm.types.element(self.code.llvm.type_of(flat)), scalars);
                self.code.store(flat, vector, 8);
                self.code.load(whole, 8)
            }
            _ if self.returns_in_memory(ty) => {
                let (place, address) = self.temporary(ty, order);
                self.memory.store(self.code, &place, ty, scalars);
                address[0]
            }
            _ => scalars[0],
        }
    }

    /// The reverse of [`Convention::wrap`].
    fn unwrap(&mut self, ty: TypeId, order: MatrixOrder, passed: Value) -> Scalars {
        match self.types()[ty] {
            Type::Void => Scalars::new(),
            Type::Vector(_, length @ ..=4) => self.code.components(passed, length.into()),
            Type::Matrix { scalar, .. } => {
                let (flat, whole) = self.matrix_temporary(ty, scalar);
                self.code.store(whole, passed, 8);
                let vector = self.code.load(flat, 8);
                self.code.components(vector, scalar_count(self.types(), ty))
            }
            _ if self.returns_in_memory(ty) => {
                let place = self.record_place(passed, ty, order);
                self.memory.load(self.code, &place, ty)
            }
            _ => Scalars::from_slice(&[passed]),
        }
    }

    fn copy(&mut self, ty: TypeId, from: &Place, to: &Place) {
        let contents = self.memory.load(self.code, from, ty);
        self.memory.store(self.code, to, ty, &contents);
    }

    pub fn call(&mut self, callee: Value, result: TypeId, arguments: &[Passed]) -> Scalars {
        let mut passed = Scalars::new();
        let mut result_place = None;
        if self.returns_in_memory(result) {
            let (place, addresses) = self.temporary(result, OWN_ORDER);
            result_place = Some(place);
            passed = addresses;
        }
        let mut copies = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let order = self.order_at(position);
            match argument {
                Passed::Value(ty, scalars) if self.code.is_library() => {
                    passed.push(self.wrap_in_order(*ty, order, scalars))
                }
                Passed::Value(_, scalars) => passed.extend_from_slice(scalars),
                Passed::Pointer(ty, original) => {
                    let (copy, addresses) = self.temporary(*ty, order);
                    self.copy(*ty, original, &copy);
                    passed.extend(addresses);
                    copies.push((*ty, copy, original));
                }
            }
        }
        let returned = self.code.llvm.call(callee, &passed);
        for (ty, copy, original) in copies {
            self.copy(ty, &copy, original);
        }
        match result_place {
            Some(place) => self.memory.load(self.code, &place, result),
            None => self.unwrap(result, OWN_ORDER, returned),
        }
    }
}
