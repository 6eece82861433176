//! The types of `vk::BufferPointer`s.
//!
//! Like a bool, a device address has two forms. In memory with a layout it is a real pointer, which is what reflection
//! tools look for. Anywhere else it is two 32-bit words, because a pointer has no null constant and a 64-bit integer
//! needs a feature that the device may lack. A pointer that is loaded and followed at once is never converted.

use crate::binary::Id;
use crate::form::Form;
use crate::writer::Writer;
use hlslc_ir::{MatrixOrder, Type, TypeId, Types};
use spirv::{Capability, Op, StorageClass};

/// Whether `ty` is a device address or has one in it.
pub fn holds_address(types: &Types, ty: TypeId) -> bool {
    let ty = types.innermost(ty);
    types.address_target(ty).is_some() || types.members(ty).iter().any(|member| holds_address(types, member.ty))
}

/// The form of a `ty` that lies at a device address.
pub fn form_at_address(ty: TypeId, options: &crate::Options) -> Form {
    Form { has_integer_rows: true, ..Form::stored(ty, options.layout.storage_buffers(), MatrixOrder::default()) }
}

impl Writer<'_> {
    /// The type of a pointer to `target`.
    pub fn address_type(&mut self, target: TypeId) -> Id {
        self.require(Capability::PhysicalStorageBufferAddresses);
        let form = form_at_address(target, self.options);
        if let Some(&id) = self.forward_pointers.get(&form) {
            return id;
        }
        let types = &self.module.types;
        // The target may be a struct that is being declared, or hold one. It then has to wait until that is complete.
        let is_struct = matches!(types[target], Type::Struct(_)) && types.spirv(target).is_none();
        if is_struct && self.open_types > 0 && holds_address(types, target) && !self.is_declared(form) {
            let id = self.binary.id();
            self.binary.declarations.write(Op::TypeForwardPointer, &[id, StorageClass::PhysicalStorageBuffer as u32]);
            self.forward_pointers.insert(form, id);
            self.unfinished_pointers.push(form);
            return id;
        }
        let pointee = self.form(form);
        self.binary.pointer_type(StorageClass::PhysicalStorageBuffer, pointee)
    }

    /// Declares the targets of the pointers that were declared ahead of them. No type may be open.
    pub fn finish_pointers(&mut self) {
        // A long chain of pointers is followed by this loop, and not by recursion.
        self.open_types += 1;
        while let Some(form) = self.unfinished_pointers.pop() {
            let pointee = self.form(form);
            self.binary.define_pointer(self.forward_pointers[&form], StorageClass::PhysicalStorageBuffer, pointee);
        }
        self.open_types -= 1;
    }
}
