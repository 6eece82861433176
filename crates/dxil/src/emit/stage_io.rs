//! Reads and writes of a stage's inputs and outputs.

use super::code::{Argument, Arguments, Code, Scalars, arguments};
use super::linear::Linear;
use super::scalars::{register_type, stored};
use crate::entry::{Port, Side, Signatures};
use crate::ops::DxOp;
use hlslc_bitcode::{Predicate, Value};
use hlslc_interface::direct3d::{InterpolationMode, Role};
use hlslc_ir::{MatrixOrder, Op, Rate, Scalar, Stage, SystemValue, Type, TypeId, Types};

#[derive(Clone, Copy)]
pub struct StagePlace {
    port: Port,
    order: MatrixOrder,
    /// The vertex, control point or primitive, once the variable's outermost array has been indexed.
    vertex: Option<Value>,
    row: Linear,
    column: Linear,
}

/// The registers that a `ty` takes.
fn rows(types: &Types, ty: TypeId, order: MatrixOrder) -> u32 {
    match types[ty] {
        Type::Matrix { rows, columns, .. } => hlslc_interface::layout::lines(rows, columns, order).0,
        Type::Array(element, length) => rows(types, element, order) * length.unwrap_or(0),
        _ => 1,
    }
}

impl StagePlace {
    pub fn new(port: Port, types: &Types, ty: TypeId, order: MatrixOrder) -> Self {
        let is_matrix = matches!(types[crate::reflection::innermost(types, ty)], Type::Matrix { .. });
        let order = if is_matrix { order } else { MatrixOrder::RowMajor };
        Self { port, order, vertex: None, row: Linear::default().plus(port.first_row), column: Linear::default() }
    }

    /// The place of a part of the `ty` that is here.
    pub fn access(mut self, code: &mut Code, types: &Types, ty: TypeId, index: Value) -> Self {
        if code.constant(index).zip(types.element_count(ty)).is_some_and(|(index, count)| index >= count) {
            code.error("the index is past the end of the stage's input or output");
        }
        match (types[ty], self.order) {
            _ if matches!(self.port.rate, Rate::PerVertex | Rate::PerPrimitive) && self.vertex.is_none() => {
                self.vertex = Some(index);
            }
            (Type::Array(element, _), _) => {
                self.row = self.row.plus_scaled(code, index, rows(types, element, self.order))
            }
            (Type::Matrix { .. }, MatrixOrder::RowMajor) | (Type::Vector(..), MatrixOrder::ColumnMajor) => {
                self.row = self.row.plus_scaled(code, index, 1);
            }
            _ => self.column = self.column.plus_scaled(code, index, 1),
        }
        self
    }

    /// Calls `read` for the column, or picks among all columns if a value chooses.
    fn read_column(&self, code: &mut Code, mut read: impl FnMut(&mut Code, u32) -> Value) -> Value {
        let Some(index) = self.column.variable else { return read(code, self.column.constant) };
        let candidates: Scalars = (0..self.port.columns).map(|column| read(code, column)).collect();
        code.pick(index, &candidates)
    }

    /// The element's id, the row and the column.
    fn coordinates(&self, code: &mut Code, column: u32) -> Arguments {
        let mut list = Arguments::default();
        list.0.extend_from_slice(arguments![self.port.element, self.row.value(code), column as u8]);
        list
    }

    pub fn load(&self, code: &mut Code, scalar: Scalar) -> Value {
        match (self.vertex, self.row.as_constant(), self.column.as_constant()) {
            (None, Some(row), Some(column)) if self.port.side == Side::Input => {
                code.input(self.port.global, row, column, |code| self.load_anew(code, scalar))
            }
            _ => self.load_anew(code, scalar),
        }
    }

    fn load_anew(&self, code: &mut Code, scalar: Scalar) -> Value {
        if let (Role::Unlisted | Role::Shadow, Some(value)) = (self.port.role, self.port.system_value) {
            return self.read_column(code, |code, column| system_value(code, value, column, scalar));
        }
        let op = match (self.port.side, code.stage) {
            (Side::Input, _) => DxOp::LoadInput,
            (Side::Patch, Some(Stage::Domain | Stage::Hull)) => DxOp::LoadPatchConstant,
            (Side::Output, Some(Stage::Hull)) => DxOp::LoadOutputControlPoint,
            _ => {
                code.error("this stage cannot read its outputs");
                return code.llvm.zero(register_type(scalar));
            }
        };
        let vertex: &[Argument] = if op == DxOp::LoadPatchConstant { &[] } else { arguments![self.vertex] };
        self.read(code, op, scalar, vertex)
    }

    fn read(&self, code: &mut Code, op: DxOp, scalar: Scalar, rest: &[Argument]) -> Value {
        let value = self.read_column(code, |code, column| {
            let mut list = self.coordinates(code, column);
            list.0.extend_from_slice(rest);
            code.op_as(op, register_type(stored(scalar)), &list.0)
        });
        code.convert(value, stored(scalar), scalar)
    }

    /// One of the ops that evaluate an input somewhere else than where the pixel does.
    pub fn evaluate(&self, code: &mut Code, signatures: &Signatures, op: Op, scalar: Scalar, at: &[Value]) -> Value {
        let element =
            signatures.element(self.port).filter(|element| element.location.is_some() || op != Op::AttributeAtVertex);
        let is_flat = element.map(|element| element.interpolation == InterpolationMode::Constant);
        let mut rest = Arguments::of(at);
        let op = match op {
            Op::AttributeAtVertex => {
                if is_flat != Some(true) {
                    code.error("the attribute must be an input that is declared 'nointerpolation'");
                }
                match code.constant(at[0]) {
                    Some(vertex @ ..3) => rest.0[0] = (vertex as u8).into(),
                    _ => {
                        code.error("the vertex must be the constant 0, 1 or 2");
                        rest.0[0] = 0u8.into();
                    }
                }
                return self.read(code, DxOp::AttributeAtVertex, scalar, &rest.0);
            }
            Op::EvaluateAtCentroid => DxOp::EvalCentroid,
            Op::EvaluateAtSample => DxOp::EvalSampleIndex,
            _ => DxOp::EvalSnapped,
        };
        if is_flat != Some(false) || self.port.system_value == Some(SystemValue::Position) {
            code.error("only an interpolated input other than SV_Position can be evaluated");
        }
        self.read(code, op, scalar, &rest.0)
    }

    pub fn store(&self, code: &mut Code, scalar: Scalar, value: Value) {
        // The operation's column must be constant.
        if let Some(index) = self.column.variable {
            for column in 0..self.port.columns {
                let is_chosen = code.compare_with(Predicate::Eq, index, column.into());
                code.only_if(is_chosen, |code| {
                    Self { column: Linear::default().plus(column), ..*self }.store(code, scalar, value)
                });
            }
            return;
        }
        let column = self.column.constant;
        let (op, vertex) = match (self.port.side, code.stage) {
            (Side::Output, Some(Stage::Mesh)) => (DxOp::StoreVertexOutput, self.vertex),
            (Side::Patch, Some(Stage::Mesh)) => (DxOp::StorePrimitiveOutput, self.vertex),
            (Side::Patch, _) => (DxOp::StorePatchConstant, None),
            (Side::Output, _) => (DxOp::StoreOutput, None),
            (Side::Input, _) => return code.error("a stage's input cannot be written"),
        };
        let mut list = match (self.port.role, self.row.as_constant()) {
            (Role::Target, Some(row)) => {
                let target =
                    Self { port: Port { element: self.port.element + row, ..self.port }, row: <_>::default(), ..*self };
                target.coordinates(code, column)
            }
            (Role::Target, None) => return code.error("a render target must be chosen by a constant"),
            _ => self.coordinates(code, column),
        };
        list.push(code.convert(value, scalar, stored(scalar)));
        vertex.into_iter().for_each(|vertex| list.push(vertex));
        code.op_as(op, register_type(stored(scalar)), &list.0);
    }
}

/// A system value that has an operation of its own.
fn system_value(code: &mut Code, value: SystemValue, column: u32, scalar: Scalar) -> Value {
    use SystemValue as V;
    let (op, list): (DxOp, &[Argument]) = match value {
        V::DispatchThreadID => (DxOp::ThreadId, arguments![column]),
        V::GroupID => (DxOp::GroupId, arguments![column]),
        V::GroupThreadID => (DxOp::ThreadIdInGroup, arguments![column]),
        V::GroupIndex => (DxOp::FlattenedThreadIdInGroup, &[]),
        V::DomainLocation if column >= code.domain_axes => return code.llvm.zero(register_type(scalar)),
        V::DomainLocation => (DxOp::DomainLocation, arguments![column as u8]),
        V::OutputControlPointID => (DxOp::OutputControlPointID, &[]),
        V::PrimitiveID => (DxOp::PrimitiveID, &[]),
        V::GSInstanceID => (DxOp::GSInstanceID, &[]),
        V::SampleIndex => (DxOp::SampleIndex, &[]),
        V::Coverage => (DxOp::Coverage, &[]),
        V::InnerCoverage => (DxOp::InnerCoverage, &[]),
        V::ViewID => (DxOp::ViewID, &[]),
        V::StartVertexLocation => (DxOp::StartVertexLocation, &[]),
        V::StartInstanceLocation => (DxOp::StartInstanceLocation, &[]),
        // A pixel of a culled primitive is never shaded.
        V::CullPrimitive => return code.llvm.zero(register_type(scalar)),
        other => unreachable!("{other:?} is in a signature"),
    };
    let result = code.op(op, list);
    let given = match op {
        DxOp::DomainLocation => Scalar::F32,
        DxOp::StartVertexLocation => Scalar::I32,
        _ => Scalar::U32,
    };
    code.convert(result, given, scalar)
}
