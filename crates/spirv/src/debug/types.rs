//! The types of the rich form. Their parts are numbered as those of the SPIR-V types of the same values are.

use super::rich::{IS_PUBLIC, Rich, describe};
use crate::binary::{Id, Words};
use crate::form::{Form, is_true_matrix};
use crate::writer::Writer;
use hlslc_ir::{ResourceKind, Scalar, Type, TypeId, Types};
use hlslc_source::Span;
use spirv::NonsemanticShaderDebuginfo100Op as DebugOp;

const CLASS: u32 = 0;
const STRUCTURE: u32 = 1;

/// The struct in a constant buffer, which is what its variable holds; any other type itself.
pub(super) fn contents(types: &Types, ty: TypeId) -> TypeId {
    match types[ty] {
        Type::Resource(resource) if resource.kind == ResourceKind::ConstantBuffer => resource.element,
        _ => ty,
    }
}

fn encoding(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 2,
        _ if scalar.is_float() => 3,
        _ if scalar.is_signed() => 4,
        _ => 6,
    }
}

/// A vector or an array.
fn sequence(writer: &mut Writer, op: DebugOp, element: Id, count: u32) -> Id {
    let count = writer.binary.u32(count);
    describe(writer, op, &[element, count])
}

impl Rich<'_> {
    /// With `as_rows`, a matrix is an array of its rows. RenderDoc misreads a matrix that is given in parts.
    pub(super) fn ty(&mut self, writer: &mut Writer, ty: TypeId, as_rows: bool) -> Id {
        let types = &writer.module.types;
        let as_rows = as_rows && !matches!(types[ty], Type::Scalar(_) | Type::Vector(..));
        if let Some(&id) = self.types.get(&(ty, as_rows)) {
            return id;
        }
        let mut element = |writer: &mut Writer| self.ty(writer, types.element(ty, 0), as_rows);
        let id = match types[ty] {
            Type::Scalar(scalar) => {
                let name = writer.binary.string(scalar.name());
                let [bits, encoding, flags] = [scalar.bits(), encoding(scalar), 0].map(|it| writer.binary.u32(it));
                describe(writer, DebugOp::DebugTypeBasic, &[name, bits, encoding, flags])
            }
            Type::Matrix { rows: 1, .. } => element(writer),
            Type::Matrix { rows, .. } if !as_rows && is_true_matrix(types, Form::plain(ty)) => {
                // As in the module's own types, HLSL's rows are SPIR-V's columns.
                let operands = [element(writer), writer.binary.u32(rows.into()), writer.splat(TypeId::BOOL, 1)];
                describe(writer, DebugOp::DebugTypeMatrix, &operands)
            }
            Type::Vector(_, ..=4) | Type::Matrix { columns: 1, .. } => {
                let component = element(writer);
                sequence(writer, DebugOp::DebugTypeVector, component, types.element_count(ty).unwrap_or(0))
            }
            Type::Vector(..) | Type::Matrix { .. } | Type::Array(..) => {
                let element = element(writer);
                sequence(writer, DebugOp::DebugTypeArray, element, types.element_count(ty).unwrap_or(0))
            }
            Type::Struct(_) => self.structure(writer, ty, as_rows),
            Type::Resource(resource) => self.opaque(writer, resource.kind.name()),
            Type::Void | Type::Pointer(_) => self.opaque(writer, "void"),
        };
        self.types.insert((ty, as_rows), id);
        id
    }

    fn structure(&mut self, writer: &mut Writer, ty: TypeId, as_rows: bool) -> Id {
        let types = &writer.module.types;
        let Type::Struct(id) = types[ty] else { unreachable!("only a struct has members") };
        let structure = &types.structs[id];
        let flags = writer.binary.u32(IS_PUBLIC);
        let name = self.string(writer, structure.name);
        let mut operands = Words::from_slice(&[name, writer.binary.u32(STRUCTURE)]);
        operands.extend(self.position(writer, structure.members.first().map_or(Span::NONE, |member| member.span)));
        operands.extend([self.unit, name, writer.binary.u32(self.extents.of(types, ty).bits), flags]);
        for (index, member) in (0..).zip(&structure.members) {
            let name = writer.binary.string(&types.shown_name(member, writer.names));
            let mut fields = Words::from_slice(&[name, self.ty(writer, member.ty, as_rows)]);
            fields.extend(self.position(writer, member.span));
            let extent = [self.extents.position(types, ty, index).bit, self.extents.of(types, member.ty).bits];
            fields.extend(extent.map(|bits| writer.binary.u32(bits)));
            fields.push(flags);
            operands.push(describe(writer, DebugOp::DebugTypeMember, &fields));
        }
        describe(writer, DebugOp::DebugTypeComposite, &operands)
    }

    /// A type with no members and no size. The format marks the name of one with `@`.
    fn opaque(&mut self, writer: &mut Writer, name: &str) -> Id {
        let mut operands = Words::from_slice(&[writer.binary.string(&format!("@{name}")), writer.binary.u32(CLASS)]);
        operands.extend(self.position(writer, Span::NONE));
        operands.extend([self.unit, writer.binary.string(name), self.none, writer.binary.u32(IS_PUBLIC)]);
        describe(writer, DebugOp::DebugTypeComposite, &operands)
    }
}
