//! Which globals may have which registers and which of Vulkan's attributes, and where `packoffset` may put them.

use super::Rules;
use crate::error::Error;
use crate::*;
use AttributeKind as Kind;
use hlslc_ir::{RegisterClass, Shape};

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
        let class = if block.is_texture_buffer { RegisterClass::ShaderResource } else { RegisterClass::ConstantBuffer };
        if has_other_class(&block.annotations, &[class]) {
            rules.report(block.span, Error::RegisterClass(block.name, class.letter().into()));
        }
    }
    let mut has_push_constants = false;
    let mut built_ins: Vec<&Attribute> = Vec::new();
    for variable in
        program.globals.iter().map(|&id| &program.variables[id]).filter(|variable| variable.ty != TypeId::ERROR)
    {
        check_pack_offset(rules, variable);
        check_registers(rules, variable);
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
        if matches!(source.kind, Kind::SpirvBuiltinInput | Kind::SpirvBuiltinOutput) {
            let agrees = |earlier: &&Attribute| earlier.integer(0) != source.integer(0) || earlier.kind == source.kind;
            rules.require(built_ins.iter().all(agrees), source.span, "a built-in", "cannot be an input and an output");
            built_ins.push(source);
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

fn check_registers(rules: &mut Rules, variable: &Variable) {
    use RegisterClass::*;
    let types = &rules.program.types;
    let classes: &[_] = match types[types.innermost(variable.ty)] {
        Type::Object(object) => match (object.kind.shape(), object.kind.register_class()) {
            (Shape::AccelerationStructure | Shape::SubpassInput(_) | Shape::SampledTexture(_), _) => return,
            // Textures and samplers shared registers in Direct3D 9, and each still takes the other's letter.
            (Shape::Texture(_), ShaderResource) => &[ShaderResource, Sampler],
            (_, Sampler) => &[Sampler, ShaderResource],
            (_, class) => &[class],
        },
        // There `b` stood for a bool.
        Type::Numeric(..) => &[ConstantBuffer],
        _ => return,
    };
    let is_resource = !types.is_data(variable.ty);
    let has_constant_register =
        variable.storage == Storage::Uniform(None) && variable.annotations.pack_offset.is_some();
    if has_other_class(&variable.annotations, classes) || is_resource && has_constant_register {
        let letter = if is_resource { classes[0].letter() } else { 'c' };
        rules.report(variable.span, Error::RegisterClass(variable.name, letter.into()));
    }
}

fn has_other_class(annotations: &Annotations, classes: &[RegisterClass]) -> bool {
    annotations.registers.iter().filter_map(|register| register.slot).any(|(class, _)| !classes.contains(&class))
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
