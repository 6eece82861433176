//! Converts device addresses between their forms, which [`crate::address`] describes.

use super::Body;
use crate::binary::Id;
use hlslc_ir::{Op, Scalar, TypeId, Value};
use spirv::Op as Spv;

const U64: TypeId = TypeId::scalar(Scalar::U64);

/// An address in some form.
struct Address {
    id: Id,
    ty: Id,
    is_integer: bool,
    is_pointer: bool,
}

impl Body<'_, '_> {
    /// `value` as it was before any casts, in whichever form costs nothing.
    fn original_address(&mut self, mut value: Value) -> Address {
        while let Some(&[source]) = self.function.operands_if(Op::CastAddress, value) {
            value = source;
        }
        // A constant, such as the null pointer, should not ask for 64-bit integers.
        if let Some(bits) = self.module.constants.bits(value) {
            let ty = self.writer.vector(Scalar::U32, 2);
            let halves = [self.u32(bits as u32), self.u32((bits >> 32) as u32)];
            let id = self.writer.binary.intern(Spv::ConstantComposite, Some(ty), &halves);
            return Address { id, ty, is_integer: false, is_pointer: false };
        }
        let (id, form) = self.as_loaded(value);
        Address { id, ty: self.writer.form(form), is_integer: form.ty == U64, is_pointer: form.rules.is_some() }
    }

    /// An address as a pointer of type `ty`.
    pub(super) fn device_pointer(&mut self, value: Value, ty: Id) -> Id {
        let address = self.original_address(value);
        match address {
            _ if address.ty == ty => address.id,
            Address { is_integer: true, .. } => self.emit_as(Spv::ConvertUToPtr, ty, &[address.id]),
            _ => self.emit_as(Spv::Bitcast, ty, &[address.id]),
        }
    }

    /// An address as a value of type `ty`: an integer, or two words.
    pub(super) fn cast_address(&mut self, value: Value, ty: TypeId) -> Id {
        let address = self.original_address(value);
        match address {
            _ if address.ty == self.writer.ty(ty) => address.id,
            Address { is_pointer: true, .. } if ty == U64 => self.emit(Spv::ConvertPtrToU, ty, &[address.id]),
            _ => self.emit(Spv::Bitcast, ty, &[address.id]),
        }
    }
}
