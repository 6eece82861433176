//! Loads and stores of what looks different in a buffer than in a value: bools, and some matrices.

use super::{Subject, gather, scatter};
use crate::Options;
use crate::form::{Form, is_empty, is_scattered, is_true_matrix, needs_rebuilding};
use crate::path::{Path, Root};
use hlslc_interface::layout::Layouts;
use hlslc_ir::{Builder, Op, Type, Value};

pub(super) fn stride(builder: &mut Builder, layouts: &mut Layouts, buffer: Value, options: &Options) -> Option<Value> {
    let types = &builder.module.types;
    let Type::Resource(buffer) = types[builder.type_of(buffer)] else { return None };
    let stride = layouts.array_stride(types, buffer.element, options.layout.rules_of(buffer), buffer.order);
    Some(builder.u32(stride))
}

/// A place in a buffer.
#[derive(Clone, Copy)]
struct Site {
    pointer: Value,
    form: Form,
    /// Whether it is a row whose components are not neighbours.
    is_scattered_row: bool,
    /// Whether it is a whole block, whose type no value has.
    is_block: bool,
    /// At a device address, a pointer to an array of matrices has lost their order, which is the member's.
    is_at_address: bool,
}

impl Site {
    fn is_split(self, builder: &Builder) -> bool {
        let types = &builder.module.types;
        match types[self.form.ty] {
            Type::Scalar(_) => false,
            Type::Struct(_) if types.spirv(self.form.ty).is_some() => false,
            Type::Vector(..) => self.is_scattered_row,
            Type::Array(..) if self.is_at_address && is_true_matrix(types, self.form) => true,
            _ => self.is_block || is_empty(types, self.form.ty) || needs_rebuilding(types, self.form),
        }
    }

    fn part(self, builder: &mut Builder, index: u32) -> Self {
        let pointer = builder.access_at(self.pointer, index);
        let types = &builder.module.types;
        Self {
            pointer,
            form: self.form.part(types, index),
            is_scattered_row: is_scattered(types, self.form),
            is_block: false,
            ..self
        }
    }

    fn load(self, builder: &mut Builder) -> Value {
        if !self.is_split(builder) {
            return builder.load(self.pointer);
        }
        if is_empty(&builder.module.types, self.form.ty) {
            return builder.module.zero(self.form.ty);
        }
        gather(builder, self.form.ty, |builder, index| self.part(builder, index).load(builder))
    }

    fn store(self, builder: &mut Builder, value: Value) {
        if !self.is_split(builder) {
            return builder.store(self.pointer, value);
        }
        if !is_empty(&builder.module.types, self.form.ty) {
            scatter(builder, value, |builder, index, part| self.part(builder, index).store(builder, part));
        }
    }
}

/// Splits a load or store until the writer can convert each piece.
pub(super) fn split(builder: &mut Builder, subject: &Subject, path: &Path, options: &Options) -> Option<Value> {
    let module = &*builder.module;
    let form = path.root_form(module, &builder.function, options);
    form.rules?;
    let is_at_address = matches!(path.root, Root::Address { .. });
    let is_block = path.indices.is_empty() && !is_at_address;
    let mut site = Site { pointer: subject.operands[0], form, is_scattered_row: false, is_block, is_at_address };
    for &index in &path.indices {
        site.is_scattered_row = is_scattered(&module.types, site.form);
        site.form = site.form.part(&module.types, module.constants.bits(index).unwrap_or(0) as u32);
    }
    match subject.op {
        _ if !site.is_split(builder) => None,
        Op::Load => Some(site.load(builder)),
        _ => {
            site.store(builder, subject.operands[1]);
            Some(Value::ABSENT)
        }
    }
}
