//! Memory whose layout others see: payloads, hit attributes and the arguments of a library's functions.

use super::arrays;
use super::code::{Code, Scalars};
use super::graph::NODE_RECORD_SPACE;
use super::values::value_type;
use crate::reflection::scalar_name;
use crate::scalars::{register_type, stored};
use hlslc_bitcode::{Module as Llvm, Type as LlvmKind, TypeId as LlvmType, Value};
use hlslc_interface::layout::bytes;
use hlslc_ir::{MatrixOrder, Module, Scalar, Type, TypeId};
use hlslc_source::Interner;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// All three give the same layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// With arrays for vectors, which only a library may hold.
    Flat,
    Vectors,
    /// With DXC's names, and its structs for matrices. Code reaches into a matrix through one of the others.
    Shared,
}

/// Makes the LLVM types of records.
pub struct RecordTypes<'a> {
    module: &'a Module,
    names: &'a Interner,
    style: Style,
    structs: FxHashMap<TypeId, LlvmType>,
}

impl<'a> RecordTypes<'a> {
    pub fn new(module: &'a Module, names: &'a Interner, style: Style) -> Self {
        Self { module, names, style, structs: FxHashMap::default() }
    }

    pub fn get(&mut self, llvm: &mut Llvm, ty: TypeId, order: MatrixOrder) -> LlvmType {
        let has_vectors = self.style != Style::Flat;
        let line = |llvm: &mut Llvm, scalar, length| match has_vectors {
            true => llvm.types.vector(register_type(stored(scalar)), length),
            false => llvm.types.array(register_type(stored(scalar)), length),
        };
        match self.module.types[ty] {
            Type::Scalar(scalar) => register_type(stored(scalar)),
            Type::Vector(scalar, length) => line(llvm, scalar, length.into()),
            Type::Matrix { scalar, rows, columns } if self.style == Style::Shared => {
                matrix_class(llvm, scalar, rows, columns)
            }
            Type::Matrix { scalar, rows, columns } => {
                let (count, length) = order.lines(rows, columns);
                let line = line(llvm, scalar, length);
                llvm.types.array(line, count)
            }
            Type::Array(element, length) => {
                let element = self.get(llvm, element, order);
                llvm.types.array(element, length.unwrap_or(0))
            }
            Type::Struct(id) => self.structs.get(&ty).copied().unwrap_or_else(|| {
                let definition = &self.module.types.structs[id];
                let fields: Vec<_> = definition.members.iter().map(|it| self.get(llvm, it.ty, it.order)).collect();
                let numbered = |prefix| format!("{prefix}.{}.{}", self.names.name(definition.name), self.structs.len());
                let name = match (self.style, self.module.types.spellings.get(&ty)) {
                    (Style::Flat, _) => numbered("flat"),
                    (Style::Vectors, _) => numbered("record"),
                    (Style::Shared, Some(&spelling)) => self.names.name(spelling).to_owned(),
                    (Style::Shared, None) => format!("struct.{}", self.names.name(definition.name)),
                };
                let made = llvm.types.named_struct(&name, &fields);
                self.structs.insert(ty, made);
                made
            }),
            Type::Resource(_) => value_type(&self.module.types, llvm, ty),
            _ => llvm.types.literal_struct(&[]),
        }
    }
}

/// The struct that stands for a matrix in DXC's libraries.
pub fn matrix_class(llvm: &mut Llvm, scalar: Scalar, rows: u8, columns: u8) -> LlvmType {
    let row = llvm.types.vector(register_type(scalar), columns.into());
    let all_rows = llvm.types.array(row, rows.into());
    llvm.types.named_struct(&format!("class.matrix.{}.{rows}.{columns}", scalar_name(scalar)), &[all_rows])
}

/// The size and alignment of a type under the module's data layout.
pub fn size_and_alignment(llvm: &Llvm, ty: LlvmType, has_16_bit_types: bool) -> (u32, u32) {
    match &llvm.types[ty] {
        LlvmKind::Half | LlvmKind::Int(16) if has_16_bit_types => (2, 2),
        LlvmKind::Double | LlvmKind::Int(64) => (8, 8),
        &LlvmKind::Array { element, length } | &LlvmKind::Vector { element, length } => {
            let (size, alignment) = size_and_alignment(llvm, element, has_16_bit_types);
            (size.saturating_mul(length), alignment)
        }
        LlvmKind::Struct { fields, .. } => {
            let round_up = |size: u32, alignment| size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
            let (end, alignment) = fields.iter().fold((0, 1), |(end, widest), &field| {
                let (size, alignment) = size_and_alignment(llvm, field, has_16_bit_types);
                (round_up(end, alignment).saturating_add(size), alignment.max(widest))
            });
            (round_up(end, alignment), alignment)
        }
        _ => (4, 4),
    }
}

#[derive(Clone)]
pub struct RecordPlace {
    root: Value,
    path: SmallVec<[Value; 4]>,
    order: MatrixOrder,
    /// In a column-major matrix, the row that comes after the column's index.
    row: Option<Value>,
}

impl RecordPlace {
    pub fn new(root: Value, order: MatrixOrder) -> Self {
        Self { root, path: SmallVec::new(), order, row: None }
    }

    /// The pointer to the record, if this is the place of all of it.
    pub fn whole(&self) -> Option<Value> {
        self.path.is_empty().then_some(self.root)
    }

    /// The place of a member, if one is given.
    pub fn within(mut self, member: Option<Value>) -> Self {
        self.path.extend(member);
        self
    }

    fn address_space(&self, code: &Code) -> u32 {
        code.llvm.types.address_space(code.llvm.type_of(self.root))
    }

    /// The place of a part of the `ty` that is here.
    pub fn access(&self, code: &mut Code, module: &Module, ty: TypeId, index: Value) -> Self {
        let mut place = self.clone();
        let zero = code.llvm.i32(0);
        match (module.types[ty], self.order) {
            (Type::Matrix { columns: 1, .. }, MatrixOrder::RowMajor) => place.path.extend([index, zero]),
            (Type::Matrix { columns: 1, .. }, MatrixOrder::ColumnMajor) => place.path.extend([zero, index]),
            (Type::Matrix { .. }, MatrixOrder::ColumnMajor) => place.row = Some(index),
            (Type::Struct(id), _) => {
                place.order = module.types.structs[id].members[code.constant(index).unwrap_or(0) as usize].order;
                place.path.push(index);
            }
            _ => place.path.extend([index].into_iter().chain(place.row.take())),
        }
        place
    }

    /// Whether the vector that is here can move in one piece. A row of a column-major matrix cannot.
    pub fn is_whole_vector(&self, code: &Code) -> bool {
        code.is_library() && self.row.is_none() && self.address_space(code) != NODE_RECORD_SPACE
    }

    /// Loads a value of `count` scalars: one, or a short vector.
    pub fn load(&self, code: &mut Code, scalar: Scalar, count: u32, out: &mut Scalars) {
        let address = self.address(code);
        if count == 1 {
            return out.push(arrays::load(code, address, scalar));
        }
        let vector = code.load(address, bytes(scalar));
        let components = code.components(vector, count);
        out.extend(components.into_iter().map(|component| code.convert(component, stored(scalar), scalar)));
    }

    pub fn store(&self, code: &mut Code, scalar: Scalar, values: &[Value]) {
        let address = self.address(code);
        if let &[value] = values {
            arrays::store(code, address, scalar, value);
            return;
        }
        let components: Scalars = values.iter().map(|&value| code.convert(value, scalar, stored(scalar))).collect();
        let vector = code.vector(code.llvm.types.element(code.llvm.type_of(address)), &components);
        code.store(address, vector, bytes(scalar));
    }

    pub fn address(&self, code: &mut Code) -> Value {
        if self.path.is_empty() {
            return self.root;
        }
        let mut indices = self.path.clone();
        indices.insert(0, code.llvm.i32(0));
        code.llvm.element_pointer(self.root, &indices, true)
    }
}
