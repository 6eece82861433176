//! Which globals may have which of Vulkan's attributes, and where `packoffset` may put them.

use super::Rules;
use crate::error::Error;
use crate::*;
use AttributeKind as Kind;
use hlslc_ir::Shape;

/// Each of these says where a global comes from, so it has at most one.
const SOURCES: [Kind; 7] = [
    Kind::PushConstant,
    Kind::ShaderRecordNv,
    Kind::ShaderRecordExt,
    Kind::ConstantId,
    Kind::Binding,
    Kind::SpirvBuiltinInput,
    Kind::SpirvBuiltinOutput,
];

pub(super) fn check(rules: &mut Rules) {
    let program = rules.program;
    for block in program.blocks.values() {
        check_sources(rules, &block.annotations.attributes);
    }
    let mut has_push_constants = false;
    for variable in
        program.globals.iter().map(|&id| &program.variables[id]).filter(|variable| variable.ty != TypeId::ERROR)
    {
        check_pack_offset(rules, variable);
        let inner = program.types.innermost(variable.ty);
        let is_uniform = matches!(variable.storage, Storage::Uniform(_));
        if rules.object(inner).is_some_and(|object| matches!(object.kind.shape(), Shape::SubpassInput(_))) {
            rules.require(is_uniform, variable.span, "a subpass input", "cannot be static");
        }
        let Some(source) = check_sources(rules, &variable.annotations.attributes) else { continue };
        let (holds, subject) = match source.kind {
            Kind::Binding => (!is_uniform || !program.types.is_data(variable.ty), "resources and buffer blocks"),
            Kind::ConstantId => {
                let is_scalar = matches!(program.types.as_numeric(variable.ty), Some((_, Form::Scalar)));
                (
                    is_uniform && is_scalar && variable.initializer.is_some(),
                    "a scalar that is not static and has a default value",
                )
            }
            Kind::SpirvBuiltinInput => {
                (variable.storage == Storage::Static && variable.is_const, "a static const variable")
            }
            Kind::SpirvBuiltinOutput => (variable.storage == Storage::Static, "a static variable"),
            _ => {
                let is_struct = matches!(program.types[variable.ty], Type::Struct(_))
                    || rules.object(variable.ty).is_some_and(Object::is_block);
                (is_struct, "a struct or a constant buffer")
            }
        };
        if !holds {
            let span = if source.kind == Kind::PushConstant { source.span } else { variable.span };
            rules.report(span, Error::AttributeOnlyOn(source.kind.name(), subject));
        }
        if source.kind == Kind::PushConstant {
            rules.require(
                !std::mem::replace(&mut has_push_constants, true),
                source.span,
                "a shader",
                "has only one block of push constants",
            );
        }
    }
}

fn check_sources<'a>(rules: &mut Rules, attributes: &'a Attributes) -> Option<&'a Attribute> {
    let mut sources = attributes.0.iter().filter(|attribute| SOURCES.contains(&attribute.kind));
    let first = sources.next()?;
    if let Some(second) = sources.find(|other| other.kind != first.kind) {
        rules.report(second.span, Error::AttributesConflict(first.kind.name(), second.kind.name()));
    }
    Some(first)
}

fn check_pack_offset(rules: &mut Rules, variable: &Variable) {
    let Some(within @ 1..) = variable.annotations.pack_offset.map(|offset| offset % 16) else { return };
    let fits = match rules.program.types.as_numeric(variable.ty) {
        Some((kind, form @ (Form::Scalar | Form::Vector(_)))) => within + form.count() * kind.ir().bits() / 8 <= 16,
        _ => false,
    };
    rules.require(
        fits,
        variable.span,
        "what 'packoffset' starts inside a register",
        "must be a scalar or vector that fits there",
    );
}
