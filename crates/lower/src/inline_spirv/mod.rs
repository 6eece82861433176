//! The attributes with which a shader spells out SPIR-V.
//!
//! They are only translated here. The back end checks them against SPIR-V's grammar.

mod instruction;
mod variable;

pub use variable::{PRIVATE, declare_variable, decorate};

use crate::body::constant_value;
use crate::context::Context;
use crate::error::Error;
use hlslc_ir::{DecorationOperands, Module, SpirvDecoration};
use hlslc_sema::{Argument, Attribute, AttributeKind, Attributes};

/// Records the capabilities and extensions of something that is reached.
#[inline]
pub fn note_needs(context: &mut Context, attributes: &Attributes) {
    let needs = &mut context.spirv;
    for attribute in &attributes.0 {
        match (attribute.kind, attribute.arguments.first()) {
            (AttributeKind::SpirvCapability, Some(&Argument::Integer(number)))
                if needs.capabilities.iter().all(|&(known, _)| known != number) =>
            {
                needs.capabilities.push((number, attribute.span));
            }
            (AttributeKind::SpirvExtension, Some(Argument::Text(name))) if !needs.extensions.contains(name) => {
                needs.extensions.push(*name);
            }
            _ => {}
        }
    }
}

/// The same for every type and field so far.
pub fn note_types(context: &mut Context) {
    for attributes in context.types.attributes.clone() {
        note_needs(context, attributes);
    }
}

/// The decoration that `attribute` is, if its operands are literals or strings.
fn constant_decoration(attribute: &Attribute) -> Option<SpirvDecoration> {
    let rest = 1..attribute.arguments.len();
    let operands = match attribute.kind {
        AttributeKind::SpirvDecoration => {
            DecorationOperands::Literals(rest.filter_map(|at| attribute.integer(at)).collect())
        }
        AttributeKind::SpirvDecorationText => {
            DecorationOperands::Texts(rest.filter_map(|at| attribute.text(at)).collect())
        }
        _ => return None,
    };
    Some(SpirvDecoration { number: attribute.integer(0)?, operands, span: attribute.span })
}

/// The decorations of a type or a member. SPIR-V gives a member none whose operands are ids.
pub fn constant_decorations(attributes: &Attributes) -> Vec<SpirvDecoration> {
    attributes.0.iter().filter_map(constant_decoration).collect()
}

/// The decorations of something that is reached.
pub fn decorations(context: &mut Context, module: &mut Module, attributes: &Attributes) -> Vec<SpirvDecoration> {
    note_needs(context, attributes);
    let decoration = |attribute: &Attribute| {
        if attribute.kind != AttributeKind::SpirvDecorationId {
            return constant_decoration(attribute);
        }
        let id = |argument: &Argument| match *argument {
            Argument::Expr(expr) => constant_value(context, module, expr),
            _ => None,
        };
        let Some(ids) = attribute.arguments[1..].iter().map(id).collect() else {
            context.fail(attribute.span, Error::NotConstant("a decoration's operand"));
            return None;
        };
        let operands = DecorationOperands::Ids(ids);
        Some(SpirvDecoration { number: attribute.integer(0)?, operands, span: attribute.span })
    };
    attributes.0.iter().filter_map(decoration).collect()
}
