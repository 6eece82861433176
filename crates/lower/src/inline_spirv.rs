//! The attributes with which a shader spells out SPIR-V.

use crate::body::constant_value;
use crate::context::Context;
use crate::error::Error;
use hlslc_ir::{DecorationOperands, Module, SpirvDecoration};
use hlslc_sema::{Argument, Attribute, AttributeKind, Attributes};

/// The decoration that only allows less precision, so that leaving it out changes nothing.
const RELAXED_PRECISION: u32 = 0;

/// The storage class of resources.
const UNIFORM_CONSTANT: u32 = 0;

fn is_decoration(attribute: &Attribute) -> bool {
    use AttributeKind::*;
    matches!(attribute.kind, SpirvDecoration | SpirvDecorationId | SpirvDecorationText)
}

/// Records the capabilities and extensions of something that is reached.
pub fn note_needs(context: &mut Context, attributes: &Attributes) {
    fn add<T: PartialEq>(list: &mut Vec<T>, item: Option<T>) {
        let new = item.filter(|item| !list.contains(item));
        list.extend(new);
    }
    for attribute in &attributes.0 {
        match attribute.kind {
            AttributeKind::SpirvCapability => add(&mut context.spirv.capabilities, attribute.integer(0)),
            AttributeKind::SpirvExtension => add(&mut context.spirv.extensions, attribute.text(0)),
            AttributeKind::SpirvStorageClass if attribute.integer(0) != Some(UNIFORM_CONSTANT) => {
                context.fail(attribute.span, Error::Unsupported("a storage class other than a resource's"));
            }
            _ => {}
        }
    }
}

/// [`note_needs`], for a function or a variable that does not outlive optimisation, and so cannot be decorated.
pub fn note_undecorated(context: &mut Context, attributes: &Attributes) {
    note_needs(context, attributes);
    refuse_decorations(context, attributes, &[RELAXED_PRECISION]);
}

/// The same for every type and field so far. Only a stage variable or an offset takes a field's decorations.
pub fn note_types(context: &mut Context) {
    for attributes in context.types.attributes.clone() {
        note_needs(context, attributes);
        refuse_decorations(context, attributes, &[RELAXED_PRECISION, SpirvDecoration::OFFSET]);
    }
}

fn refuse_decorations(context: &mut Context, attributes: &Attributes, allowed: &[u32]) {
    for attribute in attributes.0.iter().filter(|attribute| is_decoration(attribute)) {
        let is_allowed = attribute.integer(0).is_some_and(|number| allowed.contains(&number));
        if !is_allowed && !context.applied_decorations.contains(&attribute.span) {
            context.fail(attribute.span, Error::Unsupported("decorating anything but a resource or a stage variable"));
        }
    }
}

pub fn decorations(context: &mut Context, module: &mut Module, attributes: &Attributes) -> Vec<SpirvDecoration> {
    note_needs(context, attributes);
    let decoration = |attribute: &Attribute| {
        context.applied_decorations.push(attribute.span);
        let rest = 1..attribute.arguments.len();
        let operands = match attribute.kind {
            AttributeKind::SpirvDecoration => {
                DecorationOperands::Literals(rest.filter_map(|at| attribute.integer(at)).collect())
            }
            AttributeKind::SpirvDecorationText => {
                DecorationOperands::Texts(rest.filter_map(|at| attribute.text(at)).collect())
            }
            _ => {
                let id = |at: usize| match attribute.arguments[at] {
                    Argument::Expr(expr) => constant_value(context, module, expr),
                    _ => None,
                };
                let Some(ids) = rest.map(id).collect() else {
                    context.fail(attribute.span, Error::NotConstant("a decoration's operand"));
                    return None;
                };
                DecorationOperands::Ids(ids)
            }
        };
        Some(SpirvDecoration { number: attribute.integer(0)?, operands })
    };
    attributes.0.iter().filter(|attribute| is_decoration(attribute)).filter_map(decoration).collect()
}
