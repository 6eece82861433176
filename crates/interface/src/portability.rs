//! Warnings for data that DXC, and so we, put somewhere else than the source suggests.
//!
//! Only buffers that code names are looked at, so that a shared header does not draw a warning in every shader.

use crate::Settings;
use crate::layout::{Form, Rules};
use hlslc_ir::{
    LOADED_MATRICES, MatrixOrder, Member, Module, Op, ResourceOrigin, Shape, Storage, Target, Type, TypeId,
};
use hlslc_source::{Diagnostic, Interner, Span};
use rustc_hash::FxHashSet;

/// A `row_major`, a `column_major` or a `#pragma pack_matrix` has no effect on this target.
const IGNORED_ORDER: &str = "ignored-matrix-order";
/// The same bytes give other values on the other target.
const TARGET_LAYOUT: &str = "target-layout";

struct Survey<'a> {
    module: &'a Module,
    settings: &'a Settings,
    names: &'a Interner,
    visited: FxHashSet<(Form, Memory)>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    Typed,
    /// A byte-address buffer.
    Raw,
}

/// Looks at a module to which the target's conventions have not been applied yet.
pub fn check(module: &Module, settings: &Settings, names: &Interner, diagnostics: &mut Vec<Diagnostic>) {
    let mut survey = Survey { module, settings, names, visited: FxHashSet::default(), diagnostics };
    let mut has_raw_buffers = false;
    let mut has_matrix_elements = false;
    let mut unplaced_parts = 0;
    for global in module.named_globals().map(|id| &module.globals[id]) {
        let Type::Resource(buffer) = module.types[module.types.innermost(global.ty)] else { continue };
        has_raw_buffers |= buffer.kind.shape() == Shape::ByteAddressBuffer;
        has_matrix_elements |= has_order(module, buffer.element);
        let rules = settings.vulkan_layout.rules_of(buffer);
        if buffer.order != settings.matrix_order && has_order(module, buffer.element) {
            survey.element_order(global.span, buffer.order);
        }
        survey.data(Form::in_buffer(&module.types, buffer.element, buffer, rules), Memory::Typed, global.span);
        if let Storage::Resource(binding) = &global.storage
            && (binding.is_in_block || matches!(binding.origin, ResourceOrigin::Part { .. }))
            && binding.register.is_none_or(|register| register.slot.is_none())
        {
            unplaced_parts += 1;
            if unplaced_parts == 2 && settings.target == Target::Dxil {
                let message = "resources inside structs and blocks may get other registers than with DXC";
                survey.warn(global.span, TARGET_LAYOUT, message, "give them registers, or read those from reflection");
            }
        }
    }
    if has_raw_buffers {
        survey.raw_accesses();
    }
    if has_matrix_elements {
        survey.loaded_matrices();
    }
}

/// Whether `ty` is a matrix, or an array of them, that looks different in the two orders.
fn has_order(module: &Module, ty: TypeId) -> bool {
    matches!(module.types[module.types.innermost(ty)], Type::Matrix { rows: 2.., columns: 2.., .. })
}

fn lines(order: MatrixOrder) -> &'static str {
    match order {
        MatrixOrder::RowMajor => "rows",
        MatrixOrder::ColumnMajor => "columns",
    }
}

impl Survey<'_> {
    fn warn(&mut self, span: Span, group: &'static str, message: impl Into<String>, help: &str) {
        self.diagnostics.push(Diagnostic::warning(span, group, message).with_help(help));
    }

    /// Reports a matrix that lies in two orders, of which `declared` is the one that the source asks for.
    fn orders_differ(&mut self, span: Span, declared: MatrixOrder, [vulkan, direct3d]: [MatrixOrder; 2], help: &str) {
        let own = if self.settings.target == Target::Spirv { vulkan } else { direct3d };
        let group = if own == declared { TARGET_LAYOUT } else { IGNORED_ORDER };
        let message =
            format!("this matrix lies by {} on Vulkan, but by {} on Direct3D", lines(vulkan), lines(direct3d));
        if vulkan != direct3d {
            self.warn(span, group, message, help);
        }
    }

    fn element_order(&mut self, span: Span, declared: MatrixOrder) {
        let help = "make it the member of a struct, or choose the order with -Zpr or -Zpc";
        self.orders_differ(span, declared, [declared, self.settings.matrix_order], help);
    }

    fn loaded_matrices(&mut self) {
        let module = self.module;
        for function in module.functions.values() {
            for (id, inst) in &function.insts {
                if inst.op == Op::BufferContents
                    && inst.immediate == LOADED_MATRICES
                    && let Type::Resource(buffer) = module.types[module.type_of(function, function.operands(id)[0])]
                    && has_order(module, buffer.element)
                {
                    let help = "on Direct3D, 'Load' reads rows; a subscript keeps to the order of -Zpr or -Zpc";
                    self.orders_differ(inst.span, buffer.order, [buffer.order, MatrixOrder::RowMajor], help);
                }
            }
        }
    }

    fn raw_accesses(&mut self) {
        for function in self.module.functions.values() {
            for (id, inst) in &function.insts {
                let (Op::Load | Op::Store, Some(&pointer)) = (inst.op, function.operands(id).first()) else { continue };
                let Some(place) = function.definition(pointer).filter(|place| place.op == Op::BufferAt) else {
                    continue;
                };
                let ty = self.module.types.pointee(place.ty).expect("a place is a pointer");
                let order = if place.immediate == 1 { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor };
                if inst.op == Op::Load
                    && matches!(self.module.types[ty], Type::Matrix { .. })
                    && has_order(self.module, ty)
                {
                    let orders = [self.settings.vulkan_raw_order, MatrixOrder::RowMajor];
                    self.orders_differ(inst.span, order, orders, "load its rows or columns as vectors");
                } else {
                    self.data(Form::stored(ty, Rules::Scalar, order), Memory::Raw, inst.span);
                }
            }
        }
    }

    /// `span` is that of the declaration or the access that has this form.
    fn data(&mut self, form: Form, memory: Memory, span: Span) {
        let types = &self.module.types;
        match types[form.ty] {
            Type::Array(..) => self.data(form.part(types, 0), memory, span),
            Type::Struct(id) if self.visited.insert((form, memory)) => {
                for (index, member) in (0..).zip(&types.structs[id].members) {
                    self.bit_fields(member);
                    self.data(form.part(types, index), memory, member.span);
                }
            }
            Type::Matrix { rows: 2.., columns: 2.., .. } if memory == Memory::Raw => {
                let help = "Vulkan ignores the order in a byte-address buffer; declare its rows or columns as vectors";
                self.orders_differ(span, form.order, [self.settings.vulkan_raw_order, form.order], help);
            }
            Type::Matrix { .. } if form.ignores_order(types) => {
                let help = "declare a matrix of integers or bools as row_major";
                self.orders_differ(span, form.order, [MatrixOrder::RowMajor, form.order], help);
            }
            _ => {}
        }
    }

    fn bit_fields(&mut self, word: &Member) {
        if let Some((name, span)) = word.unportable_bit_field {
            let name = self.names.name(name);
            let message = format!("the bit-field '{name}' lies in another word on Vulkan than on Direct3D");
            self.warn(span, TARGET_LAYOUT, message, "give neighbouring bit-fields one type");
        }
    }
}
