//! Local variables, groupshared variables and constant tables.
//!
//! DXIL has only flat arrays of scalars. A variable becomes one such *column* for each scalar of its innermost element,
//! so that `float3 a[8][2]` is three arrays of 16 floats and its components share one index. A groupshared array, and a
//! variable whose vectors are indexed by a value, keep their components together instead. A long vector is never split:
//! its column is an array of vectors.

use super::code::{Code, Scalars};
use super::facts::{Fact, Global};
use super::linear::Linear;
use super::records::size_and_alignment;
use super::values::{constant_part, scalar_constant, value_type, vector_constant};
use crate::counters::Counter;
use crate::scalars::{register_type, stored};
use hlslc_bitcode::{Linkage, Module as Llvm, TypeId as LlvmType, Value, Variable};
use hlslc_ir::{Constant, Module, Scalar, Type, TypeId, Types};

const GROUP_SHARED_SPACE: u32 = 3;

#[derive(Clone, Copy)]
pub enum Home<'a> {
    Local,
    GroupShared(&'a str),
    Table(&'a str),
    /// A variable that keeps its value between calls.
    Static(&'a str),
}

impl Home<'_> {
    /// What counts the bytes of arrays in this memory, and what counts the accesses to them.
    fn counters(self) -> Option<(Counter, Counter)> {
        match self {
            Self::Local => Some((Counter::LocalArrayBytes, Counter::LocalArrayAccesses)),
            Self::GroupShared(_) => Some((Counter::GroupSharedArrayBytes, Counter::GroupSharedArrayAccesses)),
            Self::Static(_) => Some((Counter::StaticArrayBytes, Counter::StaticArrayAccesses)),
            Self::Table(_) => None,
        }
    }
}

struct Root<'a> {
    home: Home<'a>,
    splits_vectors: bool,
    columns: std::ops::Range<usize>,
}

/// One flat array. It is made when first used.
struct Column {
    scalar: Scalar,
    /// What it holds: a scalar, a long vector or an object.
    element: LlvmType,
    /// Absent for a lone scalar.
    length: Option<u32>,
    contents: Vec<Value>,
    address: Option<Value>,
}

#[derive(Clone, Copy)]
pub struct ArrayPlace {
    root: u32,
    /// The first of the columns that hold the pointee.
    column: u32,
    index: Linear,
    /// Of a long vector.
    component: Option<Value>,
}

#[derive(Default)]
pub struct Arrays<'a> {
    roots: Vec<Root<'a>>,
    columns: Vec<Column>,
}

/// What memory holds for a `ty` that it does not take apart. A `RayQuery` is a number, and other objects move like one.
fn leaf(types: &Types, ty: TypeId) -> Option<Scalar> {
    match types[ty] {
        Type::Scalar(scalar) | Type::Vector(scalar, 5..) => Some(scalar),
        Type::Resource(_) => Some(Scalar::U32),
        _ => None,
    }
}

/// Whether the parts of `ty` go to different columns, and not to different indices.
pub fn is_split(types: &Types, ty: TypeId, splits_vectors: bool) -> bool {
    match types[ty] {
        Type::Struct(_) => true,
        Type::Vector(..) => splits_vectors,
        _ => false,
    }
}

fn column_count(types: &Types, ty: TypeId, splits_vectors: bool) -> u32 {
    match types.element_count(ty) {
        _ if leaf(types, ty).is_some() => 1,
        None => 0,
        Some(count) => {
            columns_before(types, ty, if is_split(types, ty, splits_vectors) { count } else { 1 }, splits_vectors)
        }
    }
}

fn columns_before(types: &Types, ty: TypeId, part: u32, splits_vectors: bool) -> u32 {
    (0..part).map(|index| column_count(types, types.element(ty, index), splits_vectors)).sum()
}

impl<'a> Arrays<'a> {
    pub fn add(
        &mut self,
        llvm: &mut Llvm,
        types: &Types,
        ty: TypeId,
        home: Home<'a>,
        splits_vectors: bool,
    ) -> ArrayPlace {
        let place = ArrayPlace {
            root: self.roots.len() as u32,
            column: self.columns.len() as u32,
            index: <_>::default(),
            component: None,
        };
        self.add_columns(llvm, types, ty, None, splits_vectors);
        self.roots.push(Root { home, splits_vectors, columns: place.column as usize..self.columns.len() });
        place
    }

    /// The columns of the variable that `place` is in.
    fn columns_of(&mut self, place: ArrayPlace) -> &mut [Column] {
        &mut self.columns[self.roots[place.root as usize].columns.clone()]
    }

    /// Whether a variable splits its vectors, and the address of each of its columns that has been made.
    pub fn made_columns(&self, variable: ArrayPlace) -> (bool, impl Iterator<Item = Option<Value>>) {
        let root = &self.roots[variable.root as usize];
        (root.splits_vectors, self.columns[root.columns.clone()].iter().map(|column| column.address))
    }

    pub fn column_types(&mut self, code: &mut Code, variable: ArrayPlace) -> Vec<LlvmType> {
        self.columns_of(variable).iter().map(|column| column.ty(code)).collect()
    }

    /// The address of each column of a local variable, for a function that it is passed to.
    pub fn addresses(&mut self, code: &mut Code, variable: ArrayPlace) -> Scalars {
        self.columns_of(variable).iter_mut().map(|column| column.start(code, Home::Local, 0)).collect()
    }

    /// Makes a variable stand for the one whose columns' addresses were passed.
    pub fn set_addresses(&mut self, variable: ArrayPlace, addresses: &mut dyn Iterator<Item = Value>) {
        for column in self.columns_of(variable) {
            column.address = addresses.next();
        }
    }

    fn add_columns(&mut self, llvm: &mut Llvm, types: &Types, ty: TypeId, length: Option<u32>, splits_vectors: bool) {
        match (leaf(types, ty), types.element_count(ty)) {
            (Some(scalar), _) => {
                let mut element = value_type(types, llvm, ty);
                if scalar == Scalar::Bool {
                    element = llvm.types.shaped_like(register_type(stored(scalar)), element);
                }
                self.columns.push(Column { scalar, element, length, contents: Vec::new(), address: None });
            }
            (_, None) => {}
            (_, Some(count)) if is_split(types, ty, splits_vectors) => {
                for part in 0..count {
                    self.add_columns(llvm, types, types.element(ty, part), length, splits_vectors);
                }
            }
            (_, Some(count)) => {
                let length = Some(length.unwrap_or(1).saturating_mul(count));
                self.add_columns(llvm, types, types.element(ty, 0), length, splits_vectors);
            }
        }
    }

    /// Gives the table at `place` its contents.
    pub fn fill(&mut self, code: &mut Code, module: &Module, place: ArrayPlace, ty: TypeId, constant: &Constant) {
        let types = &module.types;
        let splits_vectors = self.roots[place.root as usize].splits_vectors;
        if let Type::Scalar(scalar) = types[ty] {
            let bits = if let &Constant::Scalar(bits) = constant { bits } else { 0 };
            let value = scalar_constant(&mut code.llvm, stored(scalar), bits);
            return self.columns[place.column as usize].contents.push(value);
        }
        if let Type::Vector(scalar, length @ 5..) = types[ty] {
            let value = vector_constant(module, &mut code.llvm, stored(scalar), length, constant);
            return self.columns[place.column as usize].contents.push(value);
        }
        let mut place = place;
        for index in 0..types.element_count(ty).unwrap_or(0) {
            let part = types.element(ty, index);
            self.fill(code, module, place, part, constant_part(module, constant, index));
            if is_split(types, ty, splits_vectors) {
                place.column += column_count(types, part, splits_vectors);
            }
        }
    }

    /// The place of a part of the `ty` at `place`.
    pub fn access(&self, code: &mut Code, types: &Types, place: ArrayPlace, ty: TypeId, index: Value) -> ArrayPlace {
        let splits_vectors = self.roots[place.root as usize].splits_vectors;
        let count = types.element_count(ty).unwrap_or(1);
        if types.is_long_vector(ty) {
            let component = code.constant(index).map_or(index, |index| code.llvm.i32(index.min(count - 1)));
            return ArrayPlace { component: Some(component), ..place };
        }
        match code.constant(index).filter(|_| is_split(types, ty, splits_vectors)) {
            Some(part) => {
                let skipped = columns_before(types, ty, part.min(count - 1), splits_vectors);
                ArrayPlace { column: place.column + skipped, ..place }
            }
            None => ArrayPlace { index: place.index.times(count).plus_scaled(code, index, 1), ..place },
        }
    }

    /// `None` if the index is a constant past the end, which the validator rejects even where control never gets.
    pub fn address(&mut self, code: &mut Code, place: ArrayPlace) -> Option<Value> {
        let column = &mut self.columns[place.column as usize];
        if place.index.as_constant().is_some_and(|index| index >= column.length.unwrap_or(1)) {
            return None;
        }
        let start = column.start(code, self.roots[place.root as usize].home, place.column);
        let index = column.length.map(|_| place.index.value(code));
        Some(match (index, place.component) {
            (None, None) => start,
            (Some(only), None) | (None, Some(only)) => code.element(start, only),
            (Some(index), Some(component)) => {
                let zero = code.llvm.i32(0);
                code.llvm.element_pointer(start, &[zero, index, component], true)
            }
        })
    }

    /// The same, with the start of the column in place of what lies past its end.
    pub fn address_within(&mut self, code: &mut Code, place: ArrayPlace) -> Value {
        let start = ArrayPlace { index: Linear::default(), ..place };
        self.address(code, place).or_else(|| self.address(code, start)).expect("a column has a first element")
    }

    pub fn load(&mut self, code: &mut Code, place: ArrayPlace, scalar: Scalar) -> Value {
        match self.address(code, place) {
            Some(address) => {
                let value = load(code, address, scalar);
                self.count_access(code, place, value);
                value
            }
            None => {
                let element = self.columns[place.column as usize].element;
                let ty = if place.component.is_some() { code.llvm.types.scalar(element) } else { element };
                let zero = code.llvm.zero(ty);
                code.convert(zero, stored(scalar), scalar)
            }
        }
    }

    pub fn store(&mut self, code: &mut Code, place: ArrayPlace, scalar: Scalar, value: Value) {
        if let Some(address) = self.address(code, place) {
            let store = store(code, address, scalar, value);
            self.count_access(code, place, store);
        }
    }

    fn count_access(&self, code: &mut Code, place: ArrayPlace, access: Value) {
        let counters = self.roots[place.root as usize].home.counters();
        if let Some(((_, accesses), _)) = counters.zip(self.columns[place.column as usize].length) {
            code.facts.record(access, Fact::Count(accesses, 1));
        }
    }
}

impl Column {
    fn ty(&self, code: &mut Code) -> LlvmType {
        self.length.map_or(self.element, |length| code.llvm.types.array(self.element, length))
    }

    /// The address of the whole column. `number` tells it from the others of its variable.
    fn start(&mut self, code: &mut Code, home: Home, number: u32) -> Value {
        if let Some(address) = self.address {
            return address;
        }
        let address = self.create(code, home, number);
        if let Some(((bytes, _), length)) = home.counters().zip(self.length) {
            let (size, _) = size_and_alignment(&code.llvm, self.element, code.has_16_bit_types);
            code.facts.record(address, Fact::Count(bytes, length.saturating_mul(size)));
        }
        *self.address.insert(address)
    }

    fn create(&self, code: &mut Code, home: Home, number: u32) -> Value {
        let ty = self.ty(code);
        let llvm = &mut code.llvm;
        let align = alignment(self.scalar);
        match home {
            Home::Local => llvm.alloca(ty, align),
            Home::GroupShared(name) => group_shared(code, &format!("{name}.{number}"), ty, align),
            Home::Table(name) | Home::Static(name) => {
                let contents = match self.contents[..] {
                    [] => llvm.zero(ty),
                    [only] if self.length.is_none() => only,
                    _ => llvm.aggregate(ty, &self.contents),
                };
                initialized(code, &format!("{name}.{number}"), contents, matches!(home, Home::Table(_)))
            }
        }
    }
}

pub fn group_shared(code: &mut Code, name: &str, ty: LlvmType, align: u32) -> Value {
    let initializer = Some(code.llvm.undef(ty));
    let data = Variable { address_space: GROUP_SHARED_SPACE, initializer, align, ..Variable::default() };
    let variable = code.llvm.add_variable(name, ty, data);
    let (bytes, _) = size_and_alignment(&code.llvm, ty, code.has_16_bit_types);
    code.facts.declare(variable, Global::GroupShared(bytes));
    variable
}

pub fn initialized(code: &mut Code, name: &str, contents: Value, constant: bool) -> Value {
    let initializer = Some(contents);
    let variable =
        Variable { linkage: Linkage::Internal, initializer, constant, align: 8, unnamed_addr: true, address_space: 0 };
    code.llvm.add_variable(name, code.llvm.type_of(contents), variable)
}

fn alignment(scalar: Scalar) -> u32 {
    scalar.bits() / 8
}

pub fn load(code: &mut Code, address: Value, scalar: Scalar) -> Value {
    let value = code.load(address, alignment(scalar));
    code.convert(value, stored(scalar), scalar)
}

pub fn store(code: &mut Code, address: Value, scalar: Scalar, value: Value) -> Value {
    let value = code.convert(value, scalar, stored(scalar));
    code.store(address, value, alignment(scalar))
}
