//! Checks attributes against their table.

use super::Resolver;
use crate::error::{Error, Warning, count_of_arguments};
use crate::program::Subjects;
use crate::*;
use hlslc_ir::Target;
use hlslc_source::sym;
use hlslc_syntax as ast;

impl Resolver<'_, '_> {
    pub fn attributes(&mut self, written: ast::List<ast::Attribute>, subject: Subjects) -> Attributes {
        let mut attributes = Attributes::default();
        for id in written {
            let Some(attribute) = self.attribute(self.cx.tree()[id], subject) else { continue };
            if attribute.kind.replaces_earlier() {
                attributes.0.retain(|earlier| earlier.kind != attribute.kind);
            }
            attributes.0.push(attribute);
        }
        if let (Some(builtin), Some(location)) =
            (attributes.get(AttributeKind::Builtin), attributes.get(AttributeKind::Location))
        {
            self.cx.report(builtin.span, Error::AttributesConflict(builtin.kind.name(), location.kind.name()));
        }
        attributes
    }

    fn attribute(&mut self, written: ast::Attribute, subject: Subjects) -> Option<Attribute> {
        let span = written.span;
        let is_vulkan = written.namespace == Some(sym::vk);
        let kind = self.cx.attribute_kind(written.namespace, written.name.symbol);
        let kind = kind.filter(|kind| self.cx.env.is_library || kind.is_public());
        if is_vulkan && self.cx.options().target != Target::Spirv {
            return None;
        }
        let Some(kind) = kind else {
            let parts = written.namespace.into_iter().chain([written.name.symbol]);
            let name = parts.map(|part| self.cx.names().name(part)).collect::<Vec<_>>().join("::");
            // Ignoring a Vulkan attribute could change the shader's meaning or its interface.
            if is_vulkan {
                self.cx.report(span, Error::AttributeUnsupported(name));
            } else {
                self.cx.warn(span, Warning::UnknownAttribute(name));
            }
            return None;
        };
        if kind.is_public() && !kind.subjects().intersects(subject) {
            // Only hints about control flow are harmless where they do not belong.
            let is_hint = kind.subjects().intersects(Subjects::LOOP | Subjects::BRANCH);
            if !is_vulkan && (is_hint || subject.contains(Subjects::FUNCTION)) {
                self.cx.warn(span, Warning::IgnoredAttribute(kind.name()));
            } else {
                self.cx.report(span, Error::AttributeMisplaced(kind.name()));
            }
            return None;
        }
        let signature = kind.signature();
        let least = signature.bytes().filter(u8::is_ascii_lowercase).count();
        let most = signature.len();
        if !(least..=most).contains(&written.args.len()) {
            self.cx.report(span, Error::AttributeArity(kind.name(), count_of_arguments(least, most)));
            return None;
        }
        let arguments = written.args.into_iter().zip(signature.bytes());
        let arguments = arguments.map(|(argument, letter)| self.attribute_argument(kind, argument, letter));
        Some(Attribute { kind, span, arguments: arguments.collect::<Option<_>>()? })
    }

    fn attribute_argument(&mut self, attribute: AttributeKind, syntax: ast::ExprId, letter: u8) -> Option<Argument> {
        const WHAT: &str = "an attribute's argument";
        let ast::Expr { kind, span } = self.cx.tree()[syntax];
        let expected = match (letter.to_ascii_lowercase(), kind) {
            (b'i', _) => {
                let (ty, bits) = self.constant(syntax, WHAT)?;
                let scalar = self.cx.program.types.as_numeric(ty)?.0.ir();
                if scalar.is_float() || attribute == AttributeKind::Unroll && scalar.to_i64(bits) < 0 {
                    self.cx.warn(span, Warning::AttributeArgument(attribute.name()));
                    return None;
                }
                match scalar.to_i64(bits) {
                    value @ -0x8000_0000..=0xffff_ffff => return Some(Argument::Integer(value as u32)),
                    _ => "a 32-bit integer",
                }
            }
            (b't', ast::ExprKind::String(text))
                if let choices @ [_, ..] = attribute.choices()
                    && !choices.iter().any(|choice| *choice == self.cx.names().name(text)) =>
            {
                self.cx.report(span, Error::AttributeChoice(attribute.name(), choices.join(", ")));
                return None;
            }
            (b'f', _) => {
                let (ty, bits) = self.constant(syntax, WHAT)?;
                let scalar = self.cx.program.types.as_numeric(ty)?.0.ir();
                let bits = convert_bits(bits, scalar, hlslc_ir::Scalar::F32)?;
                return Some(Argument::Float(f32::from_bits(bits as u32)));
            }
            (b't', ast::ExprKind::String(text)) | (b'n', ast::ExprKind::Name(text)) => {
                return Some(Argument::Text(text));
            }
            (b't', _) => "a string",
            (b'n', _) => "a name",
            _ => return Some(Argument::Expr(self.cx.standalone_expression(syntax))),
        };
        self.cx.report(span, Error::AttributeArgument(attribute.name(), expected));
        None
    }
}
