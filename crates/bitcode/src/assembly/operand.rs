//! How types, values and metadata are spelt where something refers to them.

use std::fmt::{self, Display, Formatter, from_fn};

use crate::constant::{Constant, sign_extend};
use crate::metadata::{Item, Metadata};
use crate::module::{Function, Module, Value};
use crate::numbering::Numbers;
use crate::types::{Type, TypeId};

pub(super) struct Syntax<'a> {
    pub module: &'a Module,
    /// The `%n` of parameters, blocks and results.
    pub slots: Numbers<Value>,
    /// The `!n` of nodes.
    pub nodes: Numbers<Metadata>,
}

impl Syntax<'_> {
    pub fn number_locals(&mut self, function: &Function) {
        let module = self.module;
        let body = function.blocks.iter().flat_map(|&block| {
            std::iter::once(block.0).chain(module.block_instructions(block).map(|instruction| instruction.0))
        });
        let locals = module.parameters(function).chain(body.filter(|&value| module.type_of(value) != TypeId::VOID));
        for (value, slot) in locals.zip(0..) {
            self.slots.set(value, slot);
        }
    }

    pub fn ty(&self, ty: TypeId) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    pub fn pointee(&self, pointer: Value) -> impl Display {
        self.ty(self.module.types.element(self.module.type_of(pointer)))
    }

    pub fn fields(&self, fields: &[TypeId]) -> impl Display {
        from_fn(move |f| match fields {
            [] => f.write_str("{}"),
            _ => write!(f, "{{ {} }}", list(fields, |&field| self.ty(field))),
        })
    }

    fn write_type(&self, f: &mut Formatter, ty: TypeId) -> fmt::Result {
        match &self.module.types[ty] {
            Type::Void => f.write_str("void"),
            Type::Label => f.write_str("label"),
            Type::Metadata => f.write_str("metadata"),
            Type::Half => f.write_str("half"),
            Type::Float => f.write_str("float"),
            Type::Double => f.write_str("double"),
            Type::Int(width) => write!(f, "i{width}"),
            Type::Pointer { pointee, address_space: 0 } => write!(f, "{}*", self.ty(*pointee)),
            Type::Pointer { pointee, address_space } => write!(f, "{} addrspace({address_space})*", self.ty(*pointee)),
            Type::Array { element, length } => write!(f, "[{length} x {}]", self.ty(*element)),
            Type::Vector { element, length } => write!(f, "<{length} x {}>", self.ty(*element)),
            Type::Struct { name: Some(text), .. } => write!(f, "%{}", name(text)),
            Type::Struct { name: None, fields } => self.fields(fields).fmt(f),
            Type::Function(parts) => write!(f, "{} ({})", self.ty(parts[0]), list(&parts[1..], |&ty| self.ty(ty))),
        }
    }

    pub fn value(&self, value: Value) -> impl Display {
        from_fn(move |f| match (self.module.constant(value), self.module.name_of(value)) {
            (Some(constant), _) => self.write_constant(f, value, constant),
            (None, Some(text)) => write!(f, "@{}", name(text)),
            (None, None) => write!(f, "%{}", self.slots.get(value)),
        })
    }

    /// A value with its type in front.
    pub fn typed(&self, value: Value) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.ty(self.module.type_of(value)), self.value(value)))
    }

    pub fn typed_list(&self, values: &[Value]) -> impl Display {
        list(values, |&value| self.typed(value))
    }

    fn write_constant(&self, f: &mut Formatter, value: Value, constant: Constant) -> fmt::Result {
        let ty = self.module.type_of(value);
        let parts = self.module.operands(value);
        let members = self.typed_list(parts);
        match (constant, &self.module.types[ty]) {
            (Constant::Undef, _) => f.write_str("undef"),
            (Constant::Bits(bits), Type::Int(1)) => write!(f, "{}", bits != 0),
            (Constant::Bits(bits), &Type::Int(width)) => write!(f, "{}", sign_extend(bits, width)),
            (Constant::Bits(bits), Type::Half) => write!(f, "0xH{bits:04X}"),
            (Constant::Bits(bits), Type::Float) => write_float(f, f32::from_bits(bits as u32).into()),
            (Constant::Bits(bits), Type::Double) => write_float(f, f64::from_bits(bits)),
            (Constant::Bits(_), Type::Pointer { .. }) => f.write_str("null"),
            (Constant::Bits(_), _) => f.write_str("zeroinitializer"),
            (Constant::Aggregate, Type::Array { .. }) => write!(f, "[{members}]"),
            (Constant::Aggregate, Type::Vector { .. }) => write!(f, "<{members}>"),
            (Constant::Aggregate, _) => write!(f, "{{ {members} }}"),
            (Constant::Cast(op), _) => write!(f, "{} ({members} to {})", op.word(), self.ty(ty)),
            (Constant::GetElementPtr { in_bounds }, _) => {
                write!(f, "{} ({}, {members})", element_pointer(in_bounds), self.pointee(parts[0]))
            }
        }
    }

    pub fn metadata(&self, id: Metadata) -> impl Display {
        from_fn(move |f| match self.module.metadata.get(id) {
            Item::Null => f.write_str("null"),
            Item::String(text) => write!(f, "!\"{}\"", escaped(text)),
            Item::Value(value) => self.typed(value).fmt(f),
            Item::Number(number) => number.fmt(f),
            Item::Node { .. } | Item::Debug { .. } => write!(f, "!{}", self.nodes.get(id)),
        })
    }

    pub fn tuple(&self, operands: &[Metadata]) -> impl Display {
        from_fn(move |f| write!(f, "!{{{}}}", list(operands, |&operand| self.metadata(operand))))
    }
}

/// C's `%e` if its six decimals are exact, and otherwise the bits of the value as a double.
fn write_float(f: &mut Formatter, value: f64) -> fmt::Result {
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').map(|(mantissa, exponent)| (mantissa, exponent.parse::<i32>())) {
        Some((mantissa, Ok(exponent))) if decimal.parse() == Ok(value) => write!(f, "{mantissa}e{exponent:+03}"),
        _ => write!(f, "0x{:X}", value.to_bits()),
    }
}

pub(super) fn element_pointer(in_bounds: bool) -> &'static str {
    if in_bounds { "getelementptr inbounds" } else { "getelementptr" }
}

pub(super) fn alignment(bytes: u32) -> impl Display {
    from_fn(move |f| if bytes == 0 { Ok(()) } else { write!(f, ", align {bytes}") })
}

pub(super) fn list<'a, T, D: Display>(items: &'a [T], show: impl Fn(&'a T) -> D) -> impl Display {
    from_fn(move |f| {
        let mut items = items.iter().enumerate();
        items.try_for_each(|(index, item)| write!(f, "{}{}", if index == 0 { "" } else { ", " }, show(item)))
    })
}

pub(super) fn escaped(text: &str) -> impl Display {
    from_fn(move |f| {
        text.bytes().try_for_each(|byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte)),
            _ => write!(f, "\\{byte:02X}"),
        })
    })
}

/// A name without its sigil, in quotes unless it is an identifier.
pub(super) fn name(text: &str) -> impl Display {
    let is_identifier = !text.starts_with(|first: char| first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    from_fn(move |f| if is_identifier { f.write_str(text) } else { write!(f, "\"{}\"", escaped(text)) })
}
