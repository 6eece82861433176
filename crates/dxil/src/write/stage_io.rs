//! Reads and writes of a stage's inputs and outputs.

use super::arguments::{Argument, Arguments, arguments};
use super::code::Code;
use super::facts::Fact;
use super::linear::Linear;
use crate::entry::{Port, Side, row_stride};
use crate::ops::{DxOp, Returns};
use crate::pointer::{Axis, Orientation};
use crate::scalars::{register_type, stored};
use hlslc_bitcode::Value;
use hlslc_interface::direct3d::Role;
use hlslc_ir::{MatrixOrder, Scalar, Stage, SystemValue, TypeId, Types};

#[derive(Clone, Copy)]
pub struct StagePlace {
    port: Port,
    orientation: Orientation,
    /// The vertex, control point or primitive, once the variable's outermost array has been indexed.
    vertex: Option<Value>,
    row: Linear,
    column: u32,
}

impl StagePlace {
    pub fn new(port: Port, order: MatrixOrder) -> Self {
        let row = Linear::default().plus(port.first_row);
        Self { port, orientation: Orientation::new(order), vertex: None, row, column: 0 }
    }

    /// The place of a part of the `ty` that is here.
    pub fn access(mut self, code: &mut Code, types: &Types, ty: TypeId, index: Value) -> Self {
        if self.port.is_arrayed() && self.vertex.is_none() {
            return Self { vertex: Some(index), ..self };
        }
        match self.orientation.step(types, ty, 0) {
            Axis::Row => self.row = self.row.plus_scaled(code, index, row_stride(types, ty, self.orientation.order)),
            Axis::Column => self.column = code.constant(index).expect("columns are constant"),
        }
        self
    }

    /// Calls an operation that takes the element's id, the row, the column and then `rest`.
    fn call(&self, code: &mut Code, op: DxOp, scalar: Scalar, rest: &[Argument]) -> Value {
        let (port, constant_row) = self.port.at_row(self.row.as_constant());
        let mut list = Arguments::default();
        list.push(port.element);
        list.push(constant_row.map_or_else(|| self.row.value(code).into(), Argument::I32));
        list.push(self.column as u8);
        list.extend(rest);
        let call = code.op_as(op, register_type(stored(scalar)), &list);
        // As with DXC, an input's masks leave out what is only evaluated, and an output's tell only what is written.
        if matches!(op, DxOp::LoadInput | DxOp::LoadPatchConstant) || op.row().returns == Returns::Void {
            code.facts.record(call, Fact::Column { port, column: self.column, is_indexed: constant_row.is_none() });
        }
        call
    }

    pub fn read(&self, code: &mut Code, op: DxOp, scalar: Scalar, rest: &[Argument]) -> Value {
        let value = self.call(code, op, scalar, rest);
        code.convert(value, stored(scalar), scalar)
    }

    pub fn load(&self, code: &mut Code, scalar: Scalar) -> Value {
        match (self.port.side, self.vertex, self.row.as_constant()) {
            (Side::Input, None, Some(row)) => {
                code.input(self.port.global, row, self.column, |code| self.load_anew(code, scalar))
            }
            _ => self.load_anew(code, scalar),
        }
    }

    fn load_anew(&self, code: &mut Code, scalar: Scalar) -> Value {
        if let (Role::Unlisted | Role::Shadow, Some(value)) = (self.port.role, self.port.system_value) {
            return system_value(code, value, self.column, scalar);
        }
        match self.port.side {
            Side::Input => self.read(code, DxOp::LoadInput, scalar, arguments![self.vertex]),
            Side::Output => self.read(code, DxOp::LoadOutputControlPoint, scalar, arguments![self.vertex]),
            Side::Patch => self.read(code, DxOp::LoadPatchConstant, scalar, &[]),
        }
    }

    pub fn store(&self, code: &mut Code, scalar: Scalar, value: Value) {
        let value = code.convert(value, scalar, stored(scalar));
        let is_patch = self.port.side == Side::Patch;
        if code.stage == Some(Stage::Mesh) {
            let op = if is_patch { DxOp::StorePrimitiveOutput } else { DxOp::StoreVertexOutput };
            self.call(code, op, scalar, arguments![value, self.vertex]);
        } else {
            let op = if is_patch { DxOp::StorePatchConstant } else { DxOp::StoreOutput };
            self.call(code, op, scalar, arguments![value]);
        }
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
